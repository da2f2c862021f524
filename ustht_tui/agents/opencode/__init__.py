"""OpenCode. It has plugins and no hooks, so our plugin runs the hooks in a file of ours as Claude Code would."""

from __future__ import annotations

import os

from ustht_tui.agents.adapter import AGENTS_FILE, NO_CAP, Agent, Handler, Hooks, Signs
from ustht_tui.agents.fields import Record, as_record, path_in_variable, string_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings

_IDLE = "session.idle"
_SUBAGENT_END = "SubagentStop"


class OpenCodeHooks(Hooks):
    shared_file = ".opencode/ustht.json"
    after_tool_event = "PostToolUseFailure"
    pauses = (
        (_IDLE, "turn_end"),
        ("permission.asked", "asking"),
        ("question.asked", "asking"),
        ("SessionEnd", "end"),
    )
    command_keys = (("command", "sh"), ("powershell", "powershell"))
    cap = NO_CAP
    resume_keeps_context = False  # the plugin holds the brief in memory, and adds it to each system prompt
    needs_trust = False

    def handlers(self, settings: Settings) -> list[Handler]:
        return [
            *super().handlers(settings),
            Handler(self.before_tool_event, matcher="bash|read|write|edit|apply_patch"),
            Handler(self.after_tool_event, matcher="bash"),
        ]

    def tells_of_failure(self, event: Record) -> bool:
        return True

    def kind_of(self, event_name: str) -> str:
        if event_name == _SUBAGENT_END:
            return "subagent_end"
        return super().kind_of(event_name)

    def usual_fields(self, event: Record) -> Record:
        """The event with its prompt as typed. A subagent is a session, whose start and end get their own names."""
        fields = {**event, "prompt": _as_typed(event)}
        name = event.get("hook_event_name")
        if event.get("agent_id") and name == self.start_event and event.get("source") == "startup":
            fields.update(hook_event_name=self.subagent_event, source="")
        if event.get("agent_id") and name == _IDLE:
            fields["hook_event_name"] = _SUBAGENT_END
        return fields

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


def _as_typed(event: Record) -> str:
    """A command as typed, or else the message without the parts and the quotes that OpenCode added."""
    prompt = string_at(event, "prompt")
    if not prompt:
        parts = map(as_record, _list_at(event, "parts"))
        typed = [part for part in parts if part.get("type") == "text" and not part.get("synthetic")]
        prompt = "\n".join(string_at(part, "text") for part in typed)
    for argument in map(str, _list_at(event, "arguments")):
        if " " in argument:  # `opencode run` quotes such a one
            escaped = argument.replace('"', '\\"')
            prompt = prompt.replace(f'"{escaped}"', argument, 1)
    return prompt


def _list_at(event: Record, key: str) -> list[object]:
    value = event.get(key)
    if isinstance(value, list):
        return value
    return []
