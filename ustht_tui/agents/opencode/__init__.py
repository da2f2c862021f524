"""OpenCode. It has plugins and no hooks, so our plugin runs the hooks in a file of ours as Claude Code would."""

from __future__ import annotations

import os

from ustht_tui.agents.adapter import AGENTS_FILE, NO_CAP, Agent, Handler, Hooks, Signs
from ustht_tui.agents.fields import Record, path_in_variable, string_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings


class OpenCodeHooks(Hooks):
    shared_file = ".opencode/ustht.json"
    command_keys = (("command", "sh"), ("powershell", "powershell"))
    cap = NO_CAP
    resume_keeps_context = False  # the plugin holds the brief in memory, and adds it to each system prompt
    needs_trust = False

    def handlers(self, settings: Settings) -> list[Handler]:
        return [
            *super().handlers(settings),
            Handler(self.subagent_event),
            Handler(self.before_tool_event, matcher="bash|read|write|edit|apply_patch"),
        ]

    def usual_fields(self, event: Record) -> Record:
        """The event, without the quotes that `opencode run` puts around each argument that has a space."""
        arguments = event.get("arguments")
        if not isinstance(arguments, list):
            return event
        prompt = string_at(event, "prompt")
        for argument in map(str, arguments):
            if " " in argument:
                escaped = argument.replace('"', '\\"')
                prompt = prompt.replace(f'"{escaped}"', argument, 1)
        return {**event, "prompt": prompt}

    def entry(self, handler: Handler, command: str) -> Record:
        entry = {"command": command, **handler.keys}
        if handler.matcher:
            entry["matcher"] = handler.matcher
        return entry


class OpenCode(Agent):
    name = "opencode"
    title = "OpenCode"
    folder = ".opencode"
    # The plugin sets the id.
    signs = Signs("OPENCODE", conversation="OPENCODE_SESSION_ID", seen_in_hooks=True)
    hooks = OpenCodeHooks()
    user_files = (AGENTS_FILE,)
    in_library = False
    skills_folder = ".opencode/skills"
    parts = ("prompts", "calls")

    @property
    def home_path(self) -> str:
        config = path_in_variable("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        return os.path.join(config, "opencode")


OPENCODE = OpenCode()
