"""What an agent sends a hook, and the shape of the reply that it wants."""

import json
from typing import Any, Literal, NamedTuple

from ustht_tui.agents.tools import AGENTS, CURSOR, Agent
from ustht_tui.messages import Refusal


class HookEvent(NamedTuple):
    agent: Agent
    kind: Literal["start", "prompt"]
    conversation: str
    folder: str | None
    source: str  # of a start: startup, resume, clear, compact or fork
    prompt: str
    transcript: str | None
    in_subagent: bool

    @property
    def can_tell(self) -> bool:
        return self.kind == "start" or not self.agent.hooks.flat

    @property
    def continues(self) -> bool:
        """Whether it starts with earlier messages, as a resume, a fork and a compaction do."""
        return self.kind == "start" and self.source not in ("", "startup", "clear")

    def reply(self, for_agent: str, for_person: str) -> str:
        """The JSON for stdout, or "" if there is nothing to say."""
        if not (for_agent or for_person):
            return ""
        hooks = self.agent.hooks
        fields: dict[str, object] = {}
        if hooks.flat:
            fields["additional_context"] = for_agent
        else:
            name = hooks.start_event if self.kind == "start" else hooks.prompt_event
            fields["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": for_agent}
        if for_person:
            fields["user_message" if hooks.flat else "systemMessage"] = for_person
        return json.dumps(fields)


def _text(fields: dict[str, Any], *names: str) -> str:
    return next((value for name in names if isinstance(value := fields.get(name), str) and value), "")


def read_event(tool: str, data: bytes) -> HookEvent:
    try:
        fields = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise Refusal("hooks.not_json")
    agent = CURSOR if "cursor_version" in fields else AGENTS[tool]  # Cursor runs Claude Code's hooks too
    name = _text(fields, "hook_event_name")
    if name not in (agent.hooks.start_event, agent.hooks.prompt_event):
        raise Refusal("hooks.unknown_event", name=name[:40])
    if not (conversation := _text(fields, "conversation_id", "session_id")):
        raise Refusal("hooks.no_conversation")
    roots = fields.get("workspace_roots")
    return HookEvent(
        agent,
        "start" if name == agent.hooks.start_event else "prompt",
        conversation,
        str(roots[0]) if isinstance(roots, list) and roots else _text(fields, "cwd") or None,
        _text(fields, "source"),
        _text(fields, "prompt").encode(errors="replace").decode(),  # JSON can spell half of a surrogate pair
        _text(fields, "transcript_path") or None,
        bool(_text(fields, "agent_id", "agentId", "parent_agent_id", "parentAgentId")),
    )
