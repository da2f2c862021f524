"""Copilot CLI's `session-state/<id>/events.jsonl`. A subagent's records lie among its parent's, and are passed over."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ustht_tui.agents.copilot import COPILOT, LOG_NAME, LOGS_FOLDER, log_path
from ustht_tui.agents.copilot.calls import read_call
from ustht_tui.agents.copilot.prompts import reason_to_go_on
from ustht_tui.agents.fields import Record, record_at, string_at, time_at
from ustht_tui.agents.transcripts.events import (
    Began,
    Branched,
    Called,
    Event,
    Forgot,
    Injected,
    Replied,
    TurnEnded,
    Typed,
)
from ustht_tui.agents.transcripts.reader import LogParser, LogReader


class CopilotParser(LogParser):
    def __init__(self) -> None:
        self._folder = ""
        self._reason = ""  # that a hook gave for going on; it is logged again as the person's message
        self._is_starting = False  # its start hooks are running
        self._held: list[Event] = []  # a message logged meanwhile, which the model gets after their text

    def read(self, record: Record) -> Iterator[Event]:
        if record.get("agentId"):
            return
        kind = string_at(record, "type")
        data = record_at(record, "data")
        at = time_at(record)
        if kind.startswith("session."):
            yield from self._of_session(kind, data, at)
        elif kind == "user.message":
            self._held += self._message(data, string_at(record, "id"), at)
        elif kind == "assistant.message":
            if string_at(data, "content"):
                yield Replied(data["content"], at)
            if not data.get("toolRequests"):
                yield TurnEnded(at)
        elif kind == "tool.execution_start":
            arguments = record_at(data, "arguments") or {"input": string_at(data, "arguments")}
            yield Called(string_at(data, "toolName"), arguments, self._folder, at, read_call)
        elif kind == "hook.end" and data.get("hookType") == "agentStop":
            self._reason = reason_to_go_on(record)
        elif kind == "hook.end" and data.get("hookType") != "subagentStart":
            yield Injected(string_at(record_at(data, "output"), "additionalContext"), at)
        elif kind == "abort":
            yield TurnEnded(at)
        if data.get("hookType") == "sessionStart" or kind == "assistant.turn_start":
            self._is_starting = kind == "hook.start"
        if not self._is_starting:
            yield from self._held
            self._held = []

    def _of_session(self, kind: str, data: Record, at: float | None) -> Iterator[Event]:
        context = record_at(data, "context")
        if kind == "session.context_changed":
            context = data
        self._folder = string_at(context, "cwd") or self._folder
        if kind == "session.start":
            yield Began(string_at(data, "sessionId"), self._folder, at=at)
        elif kind == "session.resume":
            yield Forgot(at, by_resuming=True)
        elif kind == "session.compaction_complete" and data.get("success"):
            yield Forgot(at)
        elif kind == "session.shutdown":
            yield TurnEnded(at)
        if string_at(context, "branch"):
            yield Branched(context["branch"])

    def _message(self, data: Record, turn: str, at: float | None) -> Iterator[Event]:
        text = string_at(data, "content")
        is_automatic = data.get("isAutopilotContinuation") or data.get("source") not in (None, "user")
        if not is_automatic and text.strip() != self._reason:
            yield Typed(text, at, turn)


class CopilotLogs(LogReader):
    tool = COPILOT.name
    call_marks = (b'"tool.execution_start"', b'"session.start"')
    editing_tools = ("create", "edit", "apply_patch")

    def find(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> Iterator[Path]:
        """Yield every log, whatever its project: only its first record names that."""
        return (COPILOT.home / LOGS_FOLDER).glob(f"*/{LOG_NAME}")

    def parser(self, log: Path | None = None) -> LogParser:
        return CopilotParser()

    def log_of(self, conversation: str) -> Path | None:
        path = log_path(conversation)
        if os.path.isfile(path):
            return Path(path)
        return None


READER = CopilotLogs()
