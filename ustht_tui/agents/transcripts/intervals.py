"""Finding where `/ustht ignore`, with or without `start` or `end`, was typed in a log, without parsing all of it."""

import re
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.transcripts.events import Typed
from ustht_tui.agents.transcripts.log_file import KIB, LogFile, parse_record
from ustht_tui.agents.transcripts.records import MAX_RECORD_BYTES
from ustht_tui.agents.transcripts.shown import says_ignore
from ustht_tui.text.ignoring import ignoring_in
from ustht_tui.text.typed import typed_part

_SLICE = 4096 * KIB
_OVERLAP = 256  # so that a slice's ends cut no command in two
_MAX_REMEMBERED = 200
# In lowercased JSON. Between the words may be any space, plain or escaped.
_WORD = re.compile(rb"ignore(?![a-z0-9])((?:[ \x80-\xff]|\\[nrt]|\\u....){1,40}(?:start|end|\xef|\\uff))?")
_OUR_NAME = re.compile(rb"ustht|user-thoughts|&&")
_WIDE_G = re.compile(rb"\xef(?:\xbd\x87|\xbc\xa7)")  # as an input method for Chinese may type "ignore"
_ESCAPED_WIDE_G = re.compile(rb"\\uff[24]7")


class Edge(NamedTuple):
    """Where an interval opens or closes."""

    offset: int
    at: float | None
    opens: bool


class Ignored(NamedTuple):
    """A message that asks to be ignored."""

    at: float
    takes_back: bool  # the message before it too


class _Searched(NamedTuple):
    """How far a log has been searched, and what was found."""

    done: int
    ending: bytes  # of that part, by which a log that was replaced is known
    edges: tuple[Edge, ...]
    ignored: tuple[Ignored, ...]


_searched: dict[Path, _Searched] = {}  # logs only grow, so one that is opened again is searched from there on


class EdgeSearch:
    """Searches a log's first `stop` bytes, or more, a slice at a time."""

    def __init__(self, log: LogFile, stop: int) -> None:
        self.edges: list[Edge] = []
        self._log = log
        self._stop = stop
        self._done = 0
        self._ignored: list[Ignored] = []
        earlier = _searched.get(log.path)
        if stop and earlier and earlier.ending == self._bytes_before(earlier.done):
            self._done = earlier.done
            self.edges += earlier.edges
            self._ignored += earlier.ignored

    @property
    def is_done(self) -> bool:
        return self._done >= self._stop

    def advance(self) -> None:
        """Search the next slice, which takes a few milliseconds."""
        start = self._done
        if not self._log.is_seekable:
            for _, event in self._log.events(self._log.parser_at(0), 0, self._stop):
                self._note(0, event)
            self._done = self._stop
            return
        stop = min(start + _SLICE, self._stop)
        first = max(0, start - _OVERLAP)
        line_end = start
        for place in _places_in(self._log.read_bytes(first, stop + _OVERLAP).lower()):
            if line_end <= first + place < stop:
                line_end = self._read_line_at(first + place)
        self._done = stop
        if not self.is_done:  # the last slice may end in a line that is still being written
            self._remember()

    def _remember(self) -> None:
        if len(_searched) > _MAX_REMEMBERED:
            _searched.clear()
        ending = self._bytes_before(self._done)
        _searched[self._log.path] = _Searched(self._done, ending, tuple(self.edges), tuple(self._ignored))

    def _bytes_before(self, offset: int) -> bytes:
        return self._log.read_bytes(max(0, offset - 4 * KIB), offset)

    def hides_turn_at(self, at: float) -> bool:
        """Whether the turn that went on at this time answers a message that is ignored, or was taken back."""
        before = [message for message in self._ignored if message.at <= at]
        if before and not self._has_message_between(before[-1].at, at):
            return True
        after = [message for message in self._ignored if message.at > at and message.takes_back]
        return bool(after) and not self._has_message_between(at, after[0].at)

    def _has_message_between(self, since: float, until: float) -> bool:
        """Whether a message began a turn between two times."""
        size = self._log.path.stat().st_size
        start = self._log.offset_before(since, size)
        for _, event in self._log.events(self._log.parser_at(start), start, size):
            at = getattr(event, "at", None) or 0
            if at > until:
                break
            if at > since and isinstance(event, Typed) and _begins_shown_turn(event):
                return True
        return False

    def _read_line_at(self, place: int) -> int:
        """Note the edges in the line that has this byte. Returns where the line ends."""
        offset, line = self._line_at(place)
        record = parse_record(line)
        if not record:
            return offset + len(line)
        parser = self._log.parser_after_gap()
        for event in parser.read(record):
            self._note(offset, event)
        if any(ignoring_in(text).onward for text in parser.queued()):
            self.edges.append(Edge(offset, None, opens=True))
        return offset + len(line)

    def _line_at(self, place: int) -> tuple[int, bytes]:
        """The line that has this byte, and its offset. Of one that is too long to hold, only a part."""
        reach = 8 * KIB
        while True:
            start = max(0, place - reach)
            data = self._log.read_bytes(start, place + reach)
            _, newline_before, head = data[: place - start].rpartition(b"\n")
            tail, newline_after, _ = data[place - start :].partition(b"\n")
            is_whole = (newline_before or start == 0) and (newline_after or len(tail) < reach)
            if is_whole or reach >= MAX_RECORD_BYTES:
                return place - len(head), head + tail
            reach *= 4

    def _note(self, offset: int, event: object) -> None:
        if not isinstance(event, Typed):
            return
        ignoring = ignoring_in(event.text)
        if ignoring.onward is not None:
            self.edges.append(Edge(offset, event.at, ignoring.onward))
        if says_ignore(event.text):
            self._ignored.append(Ignored(event.at or 0, ignoring.last))


def _begins_shown_turn(message: Typed) -> bool:
    return bool(typed_part(message.text).strip()) and not (message.is_aside or says_ignore(message.text))


def _places_in(lowered: bytes) -> list[int]:
    """Where the command may stand, in order."""
    places = [found.start() for sign in (_WIDE_G, _ESCAPED_WIDE_G) for found in sign.finditer(lowered)]
    for found in _WORD.finditer(lowered):
        if found[1] or _OUR_NAME.search(lowered, max(0, found.start() - _OVERLAP), found.start()):
            places.append(found.start())
    return sorted(places)
