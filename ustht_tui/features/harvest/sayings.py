"""Finding in the agents' logs each time that the person typed a lasting decision. Nothing else of a log is kept.

Decisions are recognised by the same rule as in the hook that captures them from prompts.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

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
from ustht_tui.agents.transcripts.ignoring import ignoring_at
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.agents.transcripts.records import Logs
from ustht_tui.features.harvest.sources import Territory, find_logs
from ustht_tui.files.document import signature_of
from ustht_tui.messages import LANGUAGES, Message
from ustht_tui.session.session import Progress
from ustht_tui.text.decisions import decisions_in
from ustht_tui.text.ignoring import ignoring_in
from ustht_tui.text.secrets import mask
from ustht_tui.text.typed import OPENING, ends_of, lines_in_blocks, typed_part

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell one, and no file can hold it
_READ_AT_EACH_END = (
    100_000  # the rule reads no further into a paste, and each copy of all of it could take megabytes
)
_MAX_MASKED = 40_000  # characters; in a longer message the rule leaves out a sentence with a secret


class Saying(NamedTuple):
    """One time that the person typed a decision."""

    at: float  # a timestamp
    text: str
    tool: str
    conversation: str
    turn: str
    told: tuple[str, ...]  # the lines that our hooks had given the agent, and that it still had


class Reading:
    """One pass over the project's logs, and what it found. It touches no store, so it can run beside the app."""

    def __init__(
        self, territory: Territory, progress: Progress, since: float = 0, only_tool: str | None = None
    ) -> None:
        self.conversations = 0
        self.unknown_records = 0  # damaged, or of a kind that we don't know
        readers = {
            path: reader for path, reader in find_logs(territory).items() if _modified_at(path) >= since
        }
        self.left_out_tools = False  # others than `only_tool` have logs that may be of this project
        if only_tool:
            self.left_out_tools = any(reader.tool != only_tool for reader in readers.values())
            readers = {path: reader for path, reader in readers.items() if reader.tool == only_tool}
        logs = Logs(list(readers), lambda done, total: progress(Message("harvest.reading"), done, total))
        found: list[Saying] = []
        for path in logs:
            reader = readers[path]
            damaged_before = logs.damaged
            conversation = _Conversation(reader, territory, _modified_at(path))
            is_foreign = not conversation.follow(reader.events(logs.records(path)))
            if conversation.id is not None:
                self.conversations += 1
            if is_foreign:
                continue
            self.unknown_records += conversation.unknown_records + logs.damaged - damaged_before
            found += conversation.sayings()
        self.sayings = [saying for saying in _without_copies(found) if saying.at >= since]  # oldest first
        self.notices = list(logs.notices)
        if self.unknown_records:
            self.notices.append(Message("harvest.unknown", count=self.unknown_records))


class _Said(NamedTuple):
    message: int  # which of the person's messages, counting from 1
    saying: Saying


class _Conversation:
    """Follows the events of one log, and keeps the decisions that the person typed and didn't take back."""

    def __init__(self, reader: LogReader, territory: Territory, modified_at: float) -> None:
        self.id: str | None = None  # known once the log has named a folder of the project
        self.unknown_records = 0
        self._reader = reader
        self._territory = territory
        self._modified_at = modified_at  # stands in for the time of a message that has none
        self._said: list[_Said] = []
        self._messages = 0
        self._told: tuple[str, ...] = ()
        self._is_ignoring = False  # under `/ustht ignore start`

    def follow(self, events: Iterable[Event]) -> bool:
        """Take in the events. Stops and returns False as soon as the log proves to be another project's."""
        for event in events:
            if isinstance(event, Began):
                if event.parent:  # a subagent's prompts are another agent's
                    return False
                if not (self._reader.found_by_project or self._territory.holds(event.folder)):
                    return False
                self.id = event.conversation
            elif isinstance(event, Forked):
                self._is_ignoring = ignoring_at(event) is not False
            elif isinstance(event, Typed):
                self._take_message(event)
            elif isinstance(event, Rewound):
                self._messages -= max(0, event.messages)
                while self._said and self._said[-1].message > self._messages:
                    self._said.pop()
            elif isinstance(event, Injected):
                self._told = _after_telling(self._told, event.text)
            elif isinstance(event, Forgot):
                self._told = ()
            elif isinstance(event, Unknown):
                self.unknown_records += 1
        return True

    def sayings(self) -> list[Saying]:
        """What was said; nothing, if the log never showed that it is of this project."""
        if self.id is None and not self._reader.found_by_project:
            return []
        return [said.saying for said in self._said]

    def _take_message(self, event: Typed) -> None:
        """Keep a message's decisions, and obey any `/ustht ignore` in it."""
        self._messages += 1
        ignoring = ignoring_in(event.text)
        if ignoring.onward is not None:
            self._is_ignoring = ignoring.onward
        if ignoring.last:
            while self._said and self._said[-1].message == self._messages - 1:
                self._said.pop()
        if self._is_ignoring or ignoring.this:
            return
        at = event.at or self._modified_at
        for text in _decisions(ends_of(typed_part(event.text), _READ_AT_EACH_END)):
            saying = Saying(at, text, self._reader.tool, self.id or "", event.turn, self._told)
            self._said.append(_Said(self._messages, saying))


def _modified_at(path: Path) -> float:
    """When the file was last written, as a timestamp; 0 if it is gone."""
    signature = signature_of(path)
    if not signature:
        return 0
    return signature.modified_ns / 1e9


def _decisions(message: str) -> list[str]:
    """The lasting decisions in a message, with secrets masked. They are interned, since many are repeats."""
    message = _LONE_SURROGATE.sub("\ufffd", message)
    if len(message) < _MAX_MASKED:
        message = mask(message)
    return [sys.intern(text) for text in decisions_in(message)]


def _after_telling(told: tuple[str, ...], text: str) -> tuple[str, ...]:
    """The lines that the agent has once a hook has injected `text`, which may add some and retire others."""
    if OPENING not in text:
        return told
    retired_headings = {Message("hooks.retired").render(language) for language in LANGUAGES}
    lines = dict.fromkeys(told)
    under_retired = False
    for line in lines_in_blocks(text):
        if not line.lstrip().startswith("- "):
            under_retired = line in retired_headings
        elif under_retired:
            lines.pop(line, None)
        else:
            lines[sys.intern(line)] = None
    return tuple(lines)


def _without_copies(sayings: list[Saying]) -> Iterator[Saying]:
    """The sayings, oldest first, without those from a message that was copied into another log.

    A copy has its original's turn or its time, and is never the earlier of the two.
    """
    seen: set[int] = set()
    for saying in sorted(sayings, key=lambda saying: saying.at):
        fingerprints = {hash((saying.tool, saying.text, mark)) for mark in (saying.turn, saying.at) if mark}
        if seen.isdisjoint(fingerprints):
            yield saying
        seen |= fingerprints
