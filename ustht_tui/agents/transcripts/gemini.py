"""Gemini CLI's `chats/session-*.jsonl`, and the single document of the older `.json`.

A message is written again whenever it changes. `$patch` and `$set` trim the model's history, as on resuming, but
the person did say those things: only `$rewindTo` takes anything back.
"""

from collections.abc import Iterable, Iterator

from ustht_tui.agents.tools import GEMINI
from ustht_tui.agents.transcripts.events import (
    Began,
    Event,
    Forgot,
    Injected,
    Rewound,
    Typed,
    Unknown,
    inner,
    text_of,
    time_of,
    word,
)
from ustht_tui.agents.transcripts.records import Record

_BEFORE_FILES = "--- Content from referenced files ---"  # what `@file` pulls in


def without_additions(message: str) -> str:
    """Remove the hooks' text from around a message, and the text of `@file`s from below it."""
    if message.startswith("<hook_context>"):
        message = message.partition("</hook_context>")[2]
    message = message.partition(_BEFORE_FILES)[0]
    return message.partition("\n<hook_context>")[0].strip("\n")


def events(records: Iterable[Record]) -> Iterator[Event]:
    typed_before: dict[str, int] = {}  # how many messages the person had typed, by each message's id
    typed = 0
    last_text = ""
    for record in _with_messages(records):
        id, kind = word(record, "id"), word(record, "type")
        if "$rewindTo" in record:
            kept = min(typed, typed_before.get(word(record, "$rewindTo"), typed))
            yield Rewound(typed - kept)
            typed = kept
        elif kind in ("user", "gemini", "info", "warning", "error"):
            if id and id in typed_before:
                continue
            typed_before[id] = typed
            content = text_of(record.get("content")) if kind == "user" else ""
            if GEMINI.hooks.compaction_mark.decode() in content:
                yield Forgot()
            elif content:
                yield Injected(content.partition(_BEFORE_FILES)[0].replace("&lt;", "<").replace("&gt;", ">"))
                text = without_additions(text_of(record.get("displayContent")) or content)
                # A hook's reason to go on is displayed as the message before it.
                if text != last_text or text in content:
                    typed += 1
                    yield Typed(text, time_of(record), "")
                last_text = text
        elif "sessionId" in record:
            if record.get("kind") == "subagent":
                return
            yield Began(word(record, "sessionId"), "")
        elif "sessionId" in inner(record, "$set"):  # resumed, without what hooks had told it
            yield Forgot()
        elif not ("$set" in record or "$patch" in record):
            yield Unknown()


def _with_messages(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        yield record
        messages = record.get("messages") or inner(record, "$set").get("messages")
        if isinstance(messages, list):
            yield from (message for message in messages if isinstance(message, dict))
