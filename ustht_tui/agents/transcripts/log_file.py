"""Reading any stretch of one log, without reading what comes before it."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from ustht_tui.agents.fields import Record, parse_json, time_at
from ustht_tui.agents.transcripts.events import Began, Event
from ustht_tui.agents.transcripts.reader import LogParser, LogReader
from ustht_tui.agents.transcripts.records import MAX_RECORD_BYTES, read_records

KIB = 1024
_NEAR = 128 * KIB  # how closely a time is looked for
_LEAD_IN = 512 * KIB  # read before a stretch, because a record's meaning can depend on those just before it
_MAX_RECORDS_BEFORE_BEGINNING = 200
_LONE_SURROGATE = re.compile(rb"(\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\\\)|\\u[dD][89a-fA-F]..")


class LogFile:
    """One log. An *offset* is a place in it, in bytes; a record's is where its line begins.

    A packed log, or one that is a single document, can only be read whole: all its records are at offset 0.
    """

    def __init__(self, reader: LogReader, path: Path) -> None:
        self.reader = reader
        self.path = path
        self.is_seekable = path.suffix == ".jsonl"
        self.end = 0  # of the last whole line that `events` read
        self._first_records: list[Record] = []

    def beginning(self) -> list[Event]:
        """The events up to the record that says which conversation it is; none if no record does yet."""
        parser = self.reader.parser(self.path)
        events: list[Event] = []
        for count, record in enumerate(read_records(self.path)):
            events = list(parser.read(record))
            if any(isinstance(event, Began) for event in events):
                self._first_records = [record]
                return events
            if count > _MAX_RECORDS_BEFORE_BEGINNING:
                break
        return []

    def parser_after_gap(self) -> LogParser:
        """A parser that knows the log's beginning, and nothing since."""
        if not self._first_records:
            self.beginning()
        parser = self.reader.parser(self.path)
        for record in self._first_records:
            list(parser.read(record))
        parser.has_gap = True
        return parser

    def parser_at(self, offset: int) -> LogParser:
        """A parser that is ready for the first record at or after `offset`."""
        start = max(0, offset - _LEAD_IN)
        parser = self.reader.parser(self.path)
        if start:
            parser = self.parser_after_gap()
        if offset:
            list(self.events(parser, start, offset))
        return parser

    def events(self, parser: LogParser, start: int, stop: int) -> Iterator[tuple[int, Event]]:
        """The events of the records at offsets from `start` up to `stop`, each with its offset."""
        for offset, record in self._records(start, stop):
            for event in parser.read(record):
                yield offset, event

    def _records(self, start: int, stop: int) -> Iterator[tuple[int, Record]]:
        if not self.is_seekable:
            self.end = stop
            for whole in read_records(self.path):
                yield 0, whole
            return
        for offset, line in self._lines(start, stop):
            record = parse_record(line)
            if record:
                yield offset, record

    def _lines(self, start: int, stop: int) -> Iterator[tuple[int, bytes]]:
        """The lines that begin in a stretch, but for those too long to hold, and one that is still being written."""
        with self.path.open("rb") as file:
            file.seek(max(0, start - 1))
            is_inside_line = start > 0 and file.read(1) != b"\n"
            self.end = start
            while self.end < stop:
                line = file.readline(MAX_RECORD_BYTES)
                is_ended = line.endswith(b"\n")
                if not is_ended and len(line) < MAX_RECORD_BYTES and not parse_record(line):
                    return
                offset = self.end
                self.end += len(line)
                if not is_inside_line:
                    yield offset, line
                is_inside_line = not is_ended

    def offset_after(self, at: float, size: int) -> int:
        """An offset before which lie all the records up to this time, and few later ones."""
        return min(size, self._offsets_around(at, size)[1] + _NEAR)

    def offset_before(self, at: float, size: int) -> int:
        """An offset after which lie all the records since this time, and few earlier ones."""
        return max(0, self._offsets_around(at, size)[0] - _NEAR)

    def _offsets_around(self, at: float, size: int) -> tuple[int, int]:
        """Two offsets near each other, between which the log reaches a time. They are found by halving."""
        low = 0
        high = size
        while self.is_seekable and high - low > _NEAR:
            middle = (low + high) // 2
            times = (time_at(record) for _, record in self._records(middle, high))
            first = next(filter(None, times), None)
            if first is None or first > at:
                high = middle
            else:
                low = middle
        return low, high

    def read_bytes(self, start: int, stop: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read(stop - start)


def parse_record(line: bytes) -> Record:
    """A line's record, or an empty one. Half a surrogate pair, which JSON can spell and no screen show, is replaced."""
    if rb"\ud" in line or rb"\uD" in line:
        line = _LONE_SURROGATE.sub(lambda found: found[1] or rb"\ufffd", line)
    record = parse_json(line.removeprefix(codecs.BOM_UTF8).decode(errors="replace"))
    if isinstance(record, dict):
        return record
    return {}
