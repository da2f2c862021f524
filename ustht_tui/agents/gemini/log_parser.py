"""What the records of Gemini CLI's logs mean.

A message is written again whenever it changes. `$patch` and `$set` trim the model's history, as on resuming, but
the person did say those things: only `$rewindTo` takes anything back.
"""

from collections.abc import Iterator

from ustht_tui.agents.fields import Record, record_at, records_in, string_at, text_of, time_at
from ustht_tui.agents.gemini import GEMINI
from ustht_tui.agents.gemini.calls import read_call
from ustht_tui.agents.gemini.prompts import BEFORE_FILES, is_hooks_reason, without_additions
from ustht_tui.agents.transcripts.events import (
    Assigned,
    Began,
    Called,
    Event,
    Forgot,
    Injected,
    Replied,
    Rewound,
    TurnEnded,
    Typed,
    Unknown,
)
from ustht_tui.agents.transcripts.reader import LogParser

_MESSAGE_TYPES = ("user", "gemini", "info", "warning", "error")


class GeminiParser(LogParser):
    """`folder` is the project's, and `parent` the conversation that started this one, should it be a subagent."""

    def __init__(self, folder: str, parent: str) -> None:
        self._folder = folder
        self._parent = parent
        self._is_subagent = False
        # How many messages the person had typed, by each message's id.
        self._typed_before: dict[str, int] = {}
        self._typed = 0
        self._last_text = ""
        self._seen: set[str] = set()  # the ids of the replies and calls that were told of

    def read(self, record: Record) -> Iterator[Event]:
        yield from self._events_in(record)
        for message in records_in(record.get("messages") or record_at(record, "$set").get("messages")):
            for event in self._events_in(message):
                if not self.has_gap or isinstance(event, Forgot):  # the others may repeat what was skipped
                    yield event

    def _events_in(self, record: Record) -> Iterator[Event]:
        if "$rewindTo" in record:
            kept = min(self._typed, self._typed_before.get(string_at(record, "$rewindTo"), self._typed))
            yield Rewound(self._typed - kept)
            self._typed = kept
        elif string_at(record, "type") in _MESSAGE_TYPES:
            yield from self._message(record)
        elif "sessionId" in record:
            self._is_subagent = record.get("kind") == "subagent"
            began = Began(string_at(record, "sessionId"), self._folder, at=time_at(record, "startTime"))
            if self._is_subagent:
                began = began._replace(parent=self._parent)
            yield began
        elif "sessionId" in record_at(record, "$set"):
            yield Forgot(by_resuming=True)
        elif not ("$set" in record or "$patch" in record):
            yield Unknown()

    def _message(self, record: Record) -> Iterator[Event]:
        id = string_at(record, "id")
        is_new = not id or id not in self._typed_before
        self._typed_before.setdefault(id, self._typed)
        if record["type"] == "gemini":
            yield from self._reply(record, id)
        elif record["type"] == "user" and is_new:
            yield from self._prompt(record)
        elif record["type"] == "error" or text_of(record.get("content")).startswith("Request cancelled"):
            yield TurnEnded(time_at(record))

    def _reply(self, record: Record, id: str) -> Iterator[Event]:
        """A reply's text and calls. No record ends a turn: text does, unless calls are then added to it."""
        at = time_at(record)
        text = text_of(record.get("content"))
        calls = records_in(record.get("toolCalls"))
        if text.strip() and id not in self._seen:
            self._seen.add(id)
            yield Replied(text, at)
            if not calls:
                yield TurnEnded(at)
        for number, call in enumerate(calls):
            if f"{id}:{number}" in self._seen:
                continue
            self._seen.add(f"{id}:{number}")
            yield Called(string_at(call, "name"), record_at(call, "args"), self._folder, at, read_call)
            if call.get("name") == "complete_task" or call.get("status") == "cancelled":
                yield TurnEnded(at)

    def _prompt(self, record: Record) -> Iterator[Event]:
        at = time_at(record)
        content = text_of(record.get("content"))
        if GEMINI.hooks.compaction_mark.decode() in content:
            yield Forgot(at)
            return
        if not content:
            return
        added = content.partition(BEFORE_FILES)[0]
        if "<hook_context>" in added:
            yield Injected(added.replace("&lt;", "<").replace("&gt;", ">"), at)
        if is_hooks_reason(without_additions(content)):
            return
        text = without_additions(text_of(record.get("displayContent")) or content)
        if self._is_subagent:
            yield Assigned(text, at)
        elif text != self._last_text or text in content:
            # A hook's reason to go on is displayed as the last one.
            self._typed += 1
            yield Typed(text, at, "")
        self._last_text = text
