"""What an agent sends a hook, and the reply that it wants. Cheap to import, since every hook call does."""

from __future__ import annotations

import json
import os

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.fields import Record, parse_json, string_at
from ustht_tui.agents.registry import AGENTS, agent_in_environment

_SUBAGENT_FIELDS = ("agent_id", "agentId", "parent_agent_id", "parentAgentId")


class HookEvent:
    """The start of a conversation, or a prompt in it."""

    def __init__(self, agent: Agent, fields: Record) -> None:
        self.agent = agent
        self.name = string_at(fields, "hook_event_name")  # as the agent calls it
        self.kind = "start" if self.name == agent.hooks.start_event else "prompt"
        self.conversation = string_at(fields, "conversation_id") or string_at(fields, "session_id")
        self.folder = _current_folder(fields)
        self.source = string_at(fields, "source")  # of a start: startup, resume, clear, compact or fork
        # JSON can spell half of a surrogate pair, which no file can hold.
        self.prompt = string_at(fields, "prompt").encode(errors="replace").decode()
        self.transcript = string_at(fields, "transcript_path") or None
        self.in_subagent = any(string_at(fields, name) for name in _SUBAGENT_FIELDS)

    @property
    def can_tell(self) -> bool:
        """Whether a reply to this event reaches the model."""
        return self.kind == "start" or self.agent.hooks.prompt_can_tell

    @property
    def continues(self) -> bool:
        """Whether it starts with earlier messages, as a resume, a fork and a compaction do."""
        return self.kind == "start" and self.source not in ("", "startup", "clear")

    @property
    def project_folder(self) -> str | None:
        """The folder where the conversation began, if the agent tells its hooks."""
        return os.environ.get(self.agent.hooks.project_variable or "") or None

    def persons_message(self, origin: str | os.PathLike[str]) -> str:
        """The prompt without what the agent added to it, or "" if no person sent it.

        `origin` is the folder where the conversation began.
        """
        if self.kind != "prompt" or is_run_by_another_agent(self.agent):
            return ""
        return self.agent.typed_message(self.prompt, self.conversation, self.transcript, os.fspath(origin))

    def reply(self, for_agent: str, for_person: str) -> str:
        """The JSON for stdout, or "" if there is nothing to say."""
        if not (for_agent or for_person):
            return ""
        return json.dumps(self.agent.hooks.reply(self.name, for_agent, for_person))


def read_event(tool: str, data: bytes) -> HookEvent:
    """Parse the stdin of `ustht hook TOOL`. Raises `Refusal` for anything but a start or a prompt."""
    fields = parse_json(data.decode("utf-8-sig", "replace"))
    if not isinstance(fields, dict):
        raise _refusal("hooks.not_json")
    senders = (agent for agent in AGENTS.values() if agent.hooks.is_sender(fields))
    agent = next(senders, AGENTS[tool])
    event = HookEvent(agent, fields)
    if event.name not in (agent.hooks.start_event, agent.hooks.prompt_event):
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
        return str(roots[0])
    return string_at(fields, "cwd") or None


def is_run_by_another_agent(agent: Agent) -> bool:
    """Whether the agent that called this hook was itself started by an agent's command."""
    parent = agent_in_environment()
    if parent is None or parent.signs.seen_in_hooks is None:
        return False
    if not parent.signs.seen_in_hooks:
        return True
    # The parent's own hooks get the same variables, so they count only in an agent that is known to differ.
    return parent.signs.conversation_id() is not None and agent.signs.seen_in_hooks is False
