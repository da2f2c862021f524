"""Which hooks Gemini CLI runs, and how it is told to allow our commands.

They are allowed by a policy. With a command in `tools.allowed`, it would refuse every other one, even in yolo mode.
"""

import json
from collections.abc import Callable
from pathlib import Path

from ustht_tui.agents.adapter import Handler
from ustht_tui.agents.gemini import GEMINI
from ustht_tui.agents.gemini.settings import settings_at
from ustht_tui.agents.loading.settings import strings
from ustht_tui.agents.setup import AgentSetup, InstalledHook, Listed, OwnFile, Stop, allowed_prefixes
from ustht_tui.config.settings import Settings
from ustht_tui.messages import Message

_POLICY = ".gemini/policies/ustht.toml"
_USER_POLICIES = "~/.gemini/policies"  # it reads these only while `policyPaths` is empty or names them

# A reply that follows any other output is dropped. Without these, bash may run `.bashrc` first: it takes the socket
# that it is given as input for a remote login's.
_QUIET_SHELL = {"SHLVL": "1", "BASH_ENV": ""}


class GeminiSetup(AgentSetup):
    def handlers(self, settings: Settings) -> list[Handler]:
        handlers = super().handlers(settings)
        for handler in handlers:
            handler.keys = {**handler.keys, "env": dict(_QUIET_SHELL)}
        return handlers

    def stops(self, start: Path) -> Callable[[InstalledHook], Stop | None]:
        settings = settings_at(start)

        def stop_of(hook: InstalledHook) -> Stop | None:
            if settings.get("hooksConfig", "enabled") is False:
                path = next(iter(settings.each("hooksConfig", "enabled")))
                return self.switched_off("hooksConfig.enabled", path)
            for path, names in settings.each("hooksConfig", "disabled").items():
                if (hook.keys.get("name") or hook.keys["command"]) in strings(names):
                    return Stop(Message("reach.disabled", title=GEMINI.title), path)
            return None

        return stop_of

    def is_trusted(self, hook: InstalledHook) -> bool:
        """The folder's trust covers all hooks, the person's own too."""
        return True

    def allowing_lists(self, by_path: str, *, in_home: bool) -> list[Listed]:
        if in_home:
            return []
        return [Listed(("policyPaths",), [_POLICY, _USER_POLICIES])]

    def allowing_files(self, by_path: str) -> list[OwnFile]:
        lines = [
            "[[rule]]",
            'toolName = "run_shell_command"',
            f"commandPrefix = {json.dumps(allowed_prefixes(by_path), ensure_ascii=False, indent=2)}",
            'decision = "allow"',
            "priority = 0",  # any rule of the person's wins
        ]
        return [OwnFile(_POLICY, "\n".join(lines))]


SETUP = GeminiSetup(GEMINI)
