"""Which hooks Codex runs, and how it is told to allow our commands."""

import json
import re
import shlex
from collections.abc import Callable
from pathlib import Path

from ustht_tui import system
from ustht_tui.agents.codex import CODEX
from ustht_tui.agents.codex.settings import REQUIREMENTS, project_folders, settings_at, user_settings
from ustht_tui.agents.fields import Record, record_at
from ustht_tui.agents.loading.settings import table_in
from ustht_tui.agents.setup import ALLOWED_COMMANDS, AgentSetup, InstalledHook, OwnFile, Stop
from ustht_tui.files.git import find_checkout
from ustht_tui.messages import Message

_DEFAULT_TIMEOUT = 600
_SHORT_TIMEOUTS = {"Interrupt": 1, "SessionEnd": 1}  # these events have another default
_HASHED_KEYS = ("type", "command", "timeout", "async", "statusMessage", "additionalContextLimit")


class CodexSetup(AgentSetup):
    leaves_sandbox = True
    may_lose_path = True
    rules_match_tilde = False

    def hook_folder(self, folder: Path) -> Path:
        """For a folder of a linked worktree, it is the same folder of the main checkout."""
        checkout = find_checkout(folder)
        if checkout and checkout.main:
            return checkout.main / folder.relative_to(checkout.top)
        return folder

    def hook_files(self, start: Path) -> list[Path]:
        folders = [folder for folder in project_folders(start) if (folder / CODEX.folder).is_dir()]
        in_project = [self.hook_folder(folder) / CODEX.hooks.shared_file for folder in folders]
        return [*in_project, CODEX.home / CODEX.hooks.user_file]

    def stops(self, start: Path) -> Callable[[InstalledHook], Stop | None]:
        stop_of_all = self._stop_of_all(start)
        user = table_in(user_settings())
        states = record_at(record_at(user, "hooks"), "state")

        def stop_of(hook: InstalledHook) -> Stop | None:
            if stop_of_all:
                return stop_of_all
            project = record_at(record_at(user, "projects"), str(hook.path.parent.parent))
            if hook.path.parent != CODEX.home and project.get("trust_level") == "untrusted":
                return Stop(Message("reach.distrusted", title=CODEX.title), user_settings())
            return _unapproved(hook, states)

        return stop_of

    def is_trusted(self, hook: InstalledHook) -> bool:
        """Whether the person approved this very hook under /hooks."""
        states = record_at(record_at(table_in(user_settings()), "hooks"), "state")
        return state_key(hook) in states and not _unapproved(hook, states)

    def _stop_of_all(self, start: Path) -> Stop | None:
        if table_in(REQUIREMENTS).get("allow_managed_hooks_only") is True:
            return self.forbidden("allow_managed_hooks_only", REQUIREMENTS)
        settings = settings_at(start)
        if settings.get("features", "hooks") is False:
            return self.switched_off("features.hooks", next(iter(settings.each("features", "hooks"))))
        return None

    def allowing_files(self, by_path: str) -> list[OwnFile]:
        """The rule for the name can be committed, so that new worktrees have it. A rule can't say `~`."""
        only_by_name = [
            "# Without this, the rule would let any program that is called ustht out of the sandbox.",
            'host_executable(name="ustht", paths=[])',
        ]
        return [
            OwnFile(".codex/rules/ustht.rules", "\n".join([_rule(["ustht"]), *only_by_name])),
            OwnFile(".codex/rules/ustht.local.rules", _rule(shlex.split(by_path)), is_personal=True),
        ]


def _rule(words: list[str]) -> str:
    pattern = json.dumps([*words, ALLOWED_COMMANDS], ensure_ascii=False)
    return f'prefix_rule(pattern={pattern}, decision="allow")'


def _unapproved(hook: InstalledHook, states: Record) -> Stop | None:
    """Why the person's answers under /hooks keep a hook from running.

    With no answer for any hook of the file, nothing is known: a flag may be standing in for them.
    """
    if not any(key.startswith(f"{hook.path}:") for key in states):
        return None
    state = record_at(states, state_key(hook))
    if state.get("enabled") is False:
        return Stop(Message("reach.disabled", title=CODEX.title), user_settings())
    if state.get("trusted_hash") != fingerprint(hook):
        return Stop(Message("reach.unapproved", title=CODEX.title), hook.path)
    return None


def _event_label(hook: InstalledHook) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", hook.event).lower()


def state_key(hook: InstalledHook) -> str:
    """The name under which Codex keeps the person's answer about a hook."""
    group, index = hook.position
    return f"{hook.path}:{_event_label(hook)}:{group}:{index}"


def fingerprint(hook: InstalledHook) -> str:
    """What Codex records when the person approves a hook. Any change to the hook voids it."""
    import hashlib  # loads OpenSSL, which is not needed until the person has answered

    handler: Record = {"timeout": _SHORT_TIMEOUTS.get(hook.event, _DEFAULT_TIMEOUT), "async": False}
    handler.update({key: value for key, value in hook.keys.items() if key in _HASHED_KEYS})
    if system.WINDOWS and "commandWindows" in hook.keys:
        handler["command"] = hook.keys["commandWindows"]
    identity: Record = {"event_name": _event_label(hook), "hooks": [handler]}
    if hook.matcher:
        identity["matcher"] = hook.matcher
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()


SETUP = CodexSetup(CODEX)
