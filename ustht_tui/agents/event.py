"""What an agent sends a hook, and the reply that it wants. Cheap to import, since every hook call does."""

from __future__ import annotations

import os
from functools import cached_property

from ustht_tui import system
from ustht_tui.agents.adapter import Agent, load_adapter
from ustht_tui.agents.fields import Record, parse_json, record_at, string_at, time_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.agents.tool_call import ToolCall

_SUBAGENT_FIELDS = ("agent_id", "agentId", "parent_agent_id", "parentAgentId")
_TOOL_KINDS = ("before_tool", "after_tool")


class HookEvent:
    """The start of a conversation or of a subagent, a prompt, or a call of one of the agent's tools."""

    def __init__(self, agent: Agent, fields: Record, *, is_borrowed: bool = False) -> None:
        self.agent = agent
        self.is_borrowed = is_borrowed  # the hook was installed for another agent
        self.name = string_at(fields, "hook_event_name")  # as the agent calls it
        self.kind = agent.hooks.kind_of(self.name)  # "" if we don't answer it
        self.conversation = string_at(fields, "conversation_id") or string_at(fields, "session_id")
        self.folder = _current_folder(fields)
        self.source = string_at(fields, "source")  # of a start: startup, resume, clear, compact or fork
        # JSON can spell half of a surrogate pair, which no file can hold.
        self.prompt = string_at(fields, "prompt").encode(errors="replace").decode()
        self.transcript = string_at(fields, "transcript_path") or None
        self.subagent = string_at(fields, "agent_id")  # then `conversation` is its parent's
        self.subagent_type = string_at(fields, "agent_type")
        self.in_subagent = any(string_at(fields, name) for name in _SUBAGENT_FIELDS)
        self.call_id = string_at(fields, "tool_use_id") or string_at(fields, "timestamp")  # of a tool's call
        self._fields = fields

    @property
    def sent_at(self) -> float | None:
        """When it happened, if the agent says. All hooks of one event get the same time."""
        return time_at(self._fields)

    @property
    def sent_prompt(self) -> str:
        """The prompt as the model is about to get it, at `Hooks.sent_event`."""
        return string_at(self._fields, "sent_prompt")

    @property
    def is_of_tool(self) -> bool:
        return self.kind in _TOOL_KINDS

    @cached_property
    def tool_call(self) -> ToolCall:
        """What the tool is asked to do, at an event of one."""
        name = string_at(self._fields, "tool_name")
        return self.agent.read_call(name, self._arguments, os.path.abspath(self.folder or "."))

    @property
    def _arguments(self) -> Record:
        return record_at(self._fields, "tool_input")

    @property
    def has_failed(self) -> bool:
        """Whether it tells that a shell command has failed."""
        return self.kind == "after_tool" and self.agent.hooks.tells_of_failure(self._fields)

    @property
    def needs_naming(self) -> bool:
        """Whether the call may run ustht, for an agent that doesn't tell its commands their conversation."""
        return "ustht" in self.tool_call.command and not self.agent.signs.conversation

    @property
    def hands_over_task(self) -> bool:
        """Whether it comes just before a subagent that has no start event, and gets our text in its prompt."""
        return self.kind == "before_tool" and bool(self.tool_call.task)

    @property
    def can_tell(self) -> bool:
        """Whether a reply to this event reaches a model."""
        if self.kind == "prompt":
            return self.agent.hooks.prompt_can_tell
        if self.kind == "before_tool":
            return self.agent.hooks.before_tool_can_tell or self.hands_over_task
        return True

    @property
    def continues(self) -> bool:
        """Whether it starts with earlier messages, as a resume, a fork and a compaction do."""
        return self.kind == "start" and self.source not in ("", "startup", "clear")

    @property
    def project_folder(self) -> str | None:
        """The folder where the conversation began, if the agent tells its hooks."""
        return system.native_path(os.environ.get(self.agent.hooks.project_variable or "", "")) or None

    def persons_message(self, origin: str | os.PathLike[str]) -> str:
        """The prompt without what the agent added to it, or "" if no person sent it.

        `origin` is the folder where the conversation began.
        """
        if self.kind != "prompt" or is_run_by_another_agent(self.agent):
            return ""
        return self.agent.typed_message(self.prompt, self.conversation, self.transcript, os.fspath(origin))

    def reply(self, for_agent: str, for_person: str, *, stopping: bool = False) -> str:
        """The JSON for stdout, or "" if there is nothing to say. `stopping` keeps the tool from running."""
        hooks = self.agent.hooks
        marks_reasons = self.kind == "turn_end" and hooks.reason_mark
        if not (for_agent or for_person or marks_reasons):
            return ""
        import json

        if marks_reasons:
            return json.dumps({"reason": hooks.reason_mark, **hooks.reply(self.name, "", for_person)})
        if stopping:
            return json.dumps(hooks.reply_to_stop(self.name, for_agent, for_person))
        if for_agent and self.hands_over_task:
            return json.dumps(hooks.reply_in_task(self.name, self._arguments, for_agent))
        return json.dumps(hooks.reply(self.name, for_agent, for_person))


def read_event(installed_for: Agent, data: bytes) -> HookEvent:
    """Parse the stdin of `ustht hook TOOL`. Raises `Refusal` for an event that we install no hook for."""
    fields = parse_json(data.decode(errors="replace").removeprefix("\ufeff"))
    if not isinstance(fields, dict):
        raise _refusal("hooks.not_json")
    borrowers = map(load_adapter, installed_for.hooks.also_run_by)
    agent = next((agent for agent in borrowers if agent.hooks.is_sender(fields)), installed_for)
    event = HookEvent(agent, agent.hooks.usual_fields(fields), is_borrowed=agent is not installed_for)
    if not event.kind and agent is installed_for:
        raise _refusal("hooks.unknown_event", name=event.name[:40])
    if not event.conversation:
        raise _refusal("hooks.no_conversation")
    return event


def _refusal(code: str, **values: object) -> Exception:
    from ustht_tui.messages import Refusal

    return Refusal(code, **values)


def _current_folder(fields: Record) -> str | None:
    """The folder in which the agent works: its first workspace root, or else its `cwd`."""
    roots = fields.get("workspace_roots")
    if isinstance(roots, list) and roots:
        return system.native_path(str(roots[0]))
    return system.native_path(string_at(fields, "cwd")) or None


def is_run_by_another_agent(agent: Agent) -> bool:
    """Whether the agent that called this hook was itself started by an agent's command."""
    from ustht_tui.agents.registry import KNOWN_AGENTS

    for parent in KNOWN_AGENTS.values():
        if not parent.signs.are_set() or parent.signs.seen_in_hooks is None:
            continue
        if not parent.signs.seen_in_hooks:
            return True
        # The parent's own hooks get the same variables, so they count only in an agent that is known to differ.
        if parent is not agent and agent.signs.seen_in_hooks is not None and parent.signs.conversation_id():
            return True
    return False
