"""Finding where `/ustht ignore start` and `end` were typed in a log, without parsing all of it."""

import re
from typing import NamedTuple

from ustht_tui.agents.transcripts.events import Typed
from ustht_tui.agents.transcripts.log_file import KIB, LogFile, parse_record
from ustht_tui.agents.transcripts.records import MAX_RECORD_BYTES
from ustht_tui.text.ignoring import ignoring_in

_SLICE = 4096 * KIB
_OVERLAP = 256  # so that a slice's end cuts no command in two
# In lowercased JSON. Between the words may be any space, plain or escaped.
_EDGE = re.compile(rb"ignore(?:[ \x80-\xff]|\\[nrt]|\\u....){1,40}(?:start|end|\xef|\\uff)")
_WIDE_G = re.compile(rb"\xef(?:\xbd\x87|\xbc\xa7)")  # as an input method for Chinese may type "ignore"
_ESCAPED_WIDE_G = re.compile(rb"\\uff[24]7")


class Edge(NamedTuple):
    """Where an interval opens or closes."""

    offset: int
    at: float | None
    opens: bool


class EdgeSearch:
    """Searches a log's first `stop` bytes, a slice at a time."""

    def __init__(self, log: LogFile, stop: int) -> None:
        self.edges: list[Edge] = []
        self._log = log
        self._stop = stop
        self._done = 0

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
        data = self._log.read_bytes(start, stop + _OVERLAP)
        lowered = data.lower()
        places = [
            found.start() for sign in (_EDGE, _WIDE_G, _ESCAPED_WIDE_G) for found in sign.finditer(lowered)
        ]
        line_end = 0
        for place in sorted(places):
            if line_end <= place < stop - start:
                line_end = self._read_line_at(start + place) - start
        self._done = stop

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
        if isinstance(event, Typed):
            onward = ignoring_in(event.text).onward
            if onward is not None:
                self.edges.append(Edge(offset, event.at, onward))
