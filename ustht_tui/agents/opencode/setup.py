"""OpenCode runs our hooks through a plugin. By default it runs any command unasked, so it is told to allow none."""

import os
from collections.abc import Callable
from pathlib import Path

from ustht_tui.agents.opencode import OPENCODE
from ustht_tui.agents.setup import AgentSetup, InstalledHook, OwnFile, Stop
from ustht_tui.config.places import template
from ustht_tui.files.git import find_checkout
from ustht_tui.messages import Message

_PLUGIN = "plugins/ustht.js"  # from the folder of the hooks' file


class OpenCodeSetup(AgentSetup):
    def hook_files(self, start: Path) -> list[Path]:
        """It loads the plugins of each folder up to the top of the repository."""
        folders = [start, *start.parents]
        checkout = find_checkout(start)
        if checkout:
            folders = [folder for folder in folders if folder.is_relative_to(checkout.top)]
        in_project = [folder / OPENCODE.hooks.shared_file for folder in folders]
        return [*in_project, OPENCODE.home / OPENCODE.hooks.user_file]

    def plugins(self) -> list[OwnFile]:
        return [OwnFile(f"{OPENCODE.folder}/{_PLUGIN}", template("agent/opencode.js").rstrip(), comment="//")]

    def stops(self, start: Path) -> Callable[[InstalledHook], Stop | None]:
        return _missing_plugin


def _missing_plugin(hook: InstalledHook) -> Stop | None:
    plugin = hook.path.parent / _PLUGIN
    if os.path.isfile(plugin):
        return None
    command = "agent install"
    if hook.path.parent == OPENCODE.home:
        command = "setup"
    message = Message("reach.no_plugin", title=OPENCODE.title, command=f"ustht {command} {OPENCODE.name}")
    return Stop(message, plugin)


SETUP = OpenCodeSetup(OPENCODE)
