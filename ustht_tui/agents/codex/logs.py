"""Codex's `rollout-*.jsonl`.

A message is logged both as an event and as an item for the model. Only the event tells what the person typed
from what Codex added.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from ustht_tui.agents.codex import CODEX
from ustht_tui.agents.codex.prompts import without_additions
from ustht_tui.agents.fields import Record, parse_json, record_at, string_at, text_of, time_at
from ustht_tui.agents.transcripts.events import (
    Began,
    Event,
    Forgot,
    Forked,
    Injected,
    Rewound,
    Typed,
    Unknown,
)
from ustht_tui.agents.transcripts.reader import LogReader, ToolCall
from ustht_tui.agents.transcripts.records import PACKED, read_records
from ustht_tui.files.depth import files_below

_BOOKKEEPING = ("turn_context", "world_state", "inter_agent_communication_metadata")


class CodexLogs(LogReader):
    tool = CODEX.name
    call_marks = (b'_call"', b'"session_meta"')

    def find(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> Iterator[Path]:
        """Yield every log, whatever its project: they are filed by date, and only their first record names it."""
        return _all_logs()

    def events(self, records: Iterable[Record]) -> Iterator[Event]:
        """Turn a log's records into the events of its conversation. A subagent's log gives none."""
        ancestor = None
        turns = 0
        for record in records:
            kind = string_at(record, "type")
            payload = record_at(record, "payload")
            if kind == "session_meta":
                if ancestor is None:
                    if "subagent" in record_at(payload, "source"):  # its prompts are another agent's
                        return
                    yield from _beginning(payload)
                ancestor = string_at(payload, "forked_from_id") or string_at(payload, "id")
            elif kind == "event_msg":
                text = _user_message(payload)
                if text is not None:
                    turns += 1
                    turn = string_at(record_at(payload, "item"), "id")
                    if ancestor and not turn:  # an older fork copies its ancestors' records, with no ids
                        turn = f"{ancestor}:{turns}"
                    yield Typed(without_additions(text), time_at(record), turn)
                elif payload.get("type") == "thread_rolled_back" and isinstance(
                    payload.get("num_turns"), int
                ):
                    yield Rewound(payload["num_turns"])
            elif kind == "response_item":
                if payload.get("role") == "developer":
                    yield Injected(text_of(payload.get("content")))
            elif kind == "compacted":
                yield Forgot()
            elif kind not in _BOOKKEEPING:
                yield Unknown()

    def reading_calls(self, record: Record) -> Iterator[ToolCall]:
        """Yield the tool call in a record, unless it is `apply_patch`, which edits files."""
        item = record_at(record, "payload")
        if record.get("type") != "response_item" or item.get("name") == "apply_patch":
            return
        if item.get("type") == "function_call":
            arguments = item.get("arguments")
            if isinstance(arguments, str):  # usually JSON in a string
                arguments = parse_json(arguments) or arguments
            yield ToolCall(arguments)
        elif item.get("type") in ("custom_tool_call", "local_shell_call"):
            yield ToolCall([item.get("input"), item.get("action")])

    def id_in_header(self, record: Record) -> str | None:
        """The conversation's id if this record is a log's header, and otherwise None."""
        if record.get("type") != "session_meta":
            return None
        return string_at(record_at(record, "payload"), "id")

    def records_before(self, fork: Forked) -> Iterable[Record] | None:
        """The parent conversation's records up to the fork, or None if its log is gone."""

        def is_shared(record: Record) -> bool:
            ordinal = record.get("ordinal")
            return not isinstance(ordinal, int) or ordinal < fork.records

        for log in _all_logs():
            if f"-{fork.parent}." in log.name:
                return takewhile(is_shared, read_records(log))
        return None


def _all_logs() -> Iterator[Path]:
    for folder in CODEX.log_folders:
        for path in files_below(CODEX.home / folder):
            if path.name.endswith((".jsonl", f".jsonl{PACKED}")):
                yield path


def _beginning(meta: Record) -> Iterator[Event]:
    """Yield the events in a log's header: the conversation began, and perhaps was forked from another."""
    yield Began(string_at(meta, "id"), string_at(meta, "cwd"))
    base = record_at(meta, "history_base")
    shared = base.get("end_ordinal_exclusive")
    if isinstance(shared, int):
        yield Forked(CODEX.name, string_at(base, "thread_id"), shared)


def _user_message(event: Record) -> str | None:
    """The text of an event that is the person's message, in the older form or the present one."""
    if event.get("type") == "user_message":
        return text_of(event.get("message"))
    item = record_at(event, "item")
    if event.get("type") == "item_completed" and item.get("type") == "UserMessage":
        return text_of(item.get("content"))
    return None


READER = CodexLogs()
