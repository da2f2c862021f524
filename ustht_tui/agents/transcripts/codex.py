"""Codex's `rollout-*.jsonl`. A message is logged both as an event and as an item for the model; only the event
tells what the person typed from what Codex added."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ustht_tui.agents.tools import CODEX
from ustht_tui.agents.transcripts.events import (
    Began,
    Event,
    Forgot,
    Forked,
    Injected,
    Rewound,
    Typed,
    Unknown,
    inner,
    text_of,
    time_of,
    word,
)
from ustht_tui.agents.transcripts.records import PACKED, Record
from ustht_tui.files.depth import files_below

_AFTER_EDITOR_CONTEXT = "## My request for Codex:"


def without_additions(message: str) -> str:
    """Remove the open files and the selection that an editor puts above a message."""
    _, heading, request = message.rpartition(_AFTER_EDITOR_CONTEXT)
    return request.lstrip(" ") if heading else message


def all_logs() -> Iterator[Path]:
    for folder in CODEX.log_folders:
        found = files_below(CODEX.home / folder)
        yield from (path for path in found if path.name.endswith((".jsonl", f".jsonl{PACKED}")))


def find_log(conversation: str) -> Path | None:
    return next((path for path in all_logs() if f"-{conversation}." in path.name), None)


def is_before(record: Record, fork: Forked) -> bool:
    """Whether a record of the parent's log is one that the fork shares."""
    ordinal = record.get("ordinal")
    return not isinstance(ordinal, int) or ordinal < fork.records


def events(records: Iterable[Record]) -> Iterator[Event]:
    ancestor, turns = None, 0
    for record in records:
        kind, payload = word(record, "type"), inner(record, "payload")
        if kind == "session_meta":
            if ancestor is None:
                if "subagent" in inner(payload, "source"):  # its prompts are another agent's
                    return
                yield Began(word(payload, "id"), word(payload, "cwd"))
                base = inner(payload, "history_base")
                if isinstance(shared := base.get("end_ordinal_exclusive"), int):
                    yield Forked(word(base, "thread_id"), shared)
            ancestor = word(payload, "forked_from_id") or word(payload, "id")
        elif kind == "event_msg":
            item, undone = inner(payload, "item"), payload.get("num_turns")
            is_older = payload.get("type") == "user_message"
            if is_older or (payload.get("type") == "item_completed" and item.get("type") == "UserMessage"):
                text, turns = text_of(payload.get("message") if is_older else item.get("content")), turns + 1
                # An older fork copies its ancestors' records, with new times and no ids.
                turn = word(item, "id") or (f"{ancestor}:{turns}" if ancestor else "")
                yield Typed(without_additions(text), time_of(record), turn)
            elif payload.get("type") == "thread_rolled_back" and isinstance(undone, int):
                yield Rewound(undone)
        elif kind == "response_item":
            if payload.get("role") == "developer":
                yield Injected(text_of(payload.get("content")))
        elif kind == "compacted":
            yield Forgot()
        elif kind not in ("turn_context", "world_state", "inter_agent_communication_metadata"):
            yield Unknown()
