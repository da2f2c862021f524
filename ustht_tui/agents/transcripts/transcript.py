"""One conversation as it may be shown, read from the end of its log. Nothing of it is stored."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from ustht_tui.agents.transcripts.events import Assigned, Began, Event, Forked, Injected, Replied, Typed
from ustht_tui.agents.transcripts.ignoring import ignoring_at
from ustht_tui.agents.transcripts.intervals import EdgeSearch
from ustht_tui.agents.transcripts.log_file import KIB, LogFile
from ustht_tui.agents.transcripts.reader import LogParser, LogReader
from ustht_tui.agents.transcripts.shown import Shown, is_working_after, masked
from ustht_tui.files.document import cause_of
from ustht_tui.messages import Message

_PAGE = 1024 * KIB
_MAX_PAGES = 16  # that one call may read
_MAX_DEPTH = 10  # of subagents


class Transcript:
    """Call `follow` to open it, and again whenever the log may have grown; then `check` until `is_checked`.

    Each call reads about a mebibyte, and none raises. Use it from one thread at a time.
    """

    def __init__(self, reader: LogReader, path: Path) -> None:
        self.path = path
        self.problem: Message | None = None  # why the log can't be read
        self._reader = reader
        self._masked = lru_cache(maxsize=None, typed=True)(masked)
        self._reset()

    def _reset(self) -> None:
        self.events: list[Event] = []  # oldest first; a new list after each change
        self._log = LogFile(self._reader, self.path)
        self._parser: LogParser | None = None
        self._read: list[Event] = []  # as they are in the log
        self._start = 0
        self._end = 0
        self._size = 0
        self._inode = 0
        self._search = EdgeSearch(self._log, 0)
        self._parent_search: EdgeSearch | None = None
        self._began_at: float | None = None
        self._begins_ignoring = False
        self._shown = Shown(None)

    @property
    def has_earlier(self) -> bool:
        return self._start > 0

    @property
    def is_checked(self) -> bool:
        """Whether it is known if what was read lies under `/ustht ignore start`. Until then, it is hidden."""
        return self._unfinished_search() is None

    @property
    def is_working(self) -> bool:
        """Whether the agent is in the middle of a turn, as far as its log tells."""
        return bool(is_working_after(self._read))

    def follow(self) -> bool:
        """Read the log's end, or what was appended since. Returns whether anything changed."""
        events_before = self.events
        problem_before = self.problem
        with self._noting_faults():
            status = self.path.stat()
            is_replaced = status.st_ino != self._inode or status.st_size < self._size
            is_grown = status.st_size > self._size
            if self._parser is None or is_replaced or (is_grown and not self._can_append(status.st_size)):
                self._open(status.st_size)
            elif is_grown:
                self._append(self._parser, status.st_size)
            self._size = status.st_size
            self._inode = status.st_ino
            self.problem = None
        return self.events is not events_before or self.problem != problem_before

    def open_at(self, at: float) -> None:
        """Read the part of the log that ends just after this time. It is then not to be followed."""
        with self._noting_faults():
            self._open(self._log.offset_after(at, self.path.stat().st_size))

    def read_all(self) -> None:
        """Read and check the whole log, however long that takes. It is then not to be followed."""
        with self._noting_faults():
            size = self.path.stat().st_size
            self._open(size, length=size)
        while not self.check():
            pass

    def earlier(self) -> None:
        """Put the part of the log before `events` in front of them, going back until that adds some, or 16 MiB."""
        count = len(self._read)
        with self._noting_faults():
            for _ in range(_MAX_PAGES):
                if not self.has_earlier or len(self._read) > count:
                    break
                start = max(0, self._start - _PAGE)
                found = self._log.events(self._log.parser_at(start), start, self._start)
                self._read[:0] = [event for _, event in found]
                self._start = start
            self._show_all()

    def check(self) -> bool:
        """Search a little more of the log for `/ustht ignore`. Returns whether that is done, and `events` renewed."""
        with self._noting_faults():
            search = self._unfinished_search()
            if search:
                search.advance()
                if self.is_checked:
                    self._show_all()
        return self.is_checked

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if self._parser:
                self._reset()
            self.problem = Message("files.unreadable", path=self.path, cause=cause_of(error))
            if isinstance(error, FileNotFoundError):
                self.problem = Message("transcript.missing", path=self.path)

    def _can_append(self, size: int) -> bool:
        """Whether to read on from the last place. Otherwise it is opened anew: it had no beginning, or grew by much."""
        if not self._log.is_seekable or self._began_at is None:
            return False
        return size - self._end < _MAX_PAGES * _PAGE

    def _open(self, size: int, length: int = _PAGE) -> None:
        self._reset()
        self._read_beginning()
        if self._log.is_seekable:
            self._start = max(0, size - length)
        self._parser = self._log.parser_at(self._start)
        self._read = [event for _, event in self._log.events(self._parser, self._start, size)]
        self._end = self._log.end
        self._search = EdgeSearch(self._log, self._start)
        search = self._unfinished_search()
        if search:
            search.advance()  # enough for most logs
        if self._read:
            self._show_all()
        else:
            self.earlier()

    def _read_beginning(self) -> None:
        """Learn what interval the conversation may have inherited: a fork's, or a subagent's, from its parent."""
        for event in self._log.beginning():
            if isinstance(event, Forked):
                self._begins_ignoring = ignoring_at(event) is not False
            elif isinstance(event, Began):
                self._began_at = event.at or 0
                parent = self._first_ancestor(event.parent)
                if parent:
                    self._parent_search = EdgeSearch(LogFile(self._reader, parent), parent.stat().st_size)

    def _first_ancestor(self, parent: str) -> Path | None:
        """The log in which the person typed. A subagent may be another's."""
        found = None
        for _ in range(_MAX_DEPTH):
            log = parent and self._reader.log_of(parent)
            if not log:
                break
            found = log
            beginning = LogFile(self._reader, log).beginning()
            parent = next((event.parent for event in beginning if isinstance(event, Began)), "")
        return found

    def _append(self, parser: LogParser, size: int) -> None:
        added = [event for _, event in self._log.events(parser, self._end, size)]
        self._end = self._log.end
        if added:
            self._read += added
            self._show(added)

    def _unfinished_search(self) -> EdgeSearch | None:
        for search in (self._search, self._parent_search):
            if search and not search.is_done:
                return search
        return None

    def _is_ignoring_at_start(self) -> bool | None:
        if not self.is_checked:
            return None
        states = [self._begins_ignoring]
        if self._parent_search:
            edges = self._parent_search.edges
            states += [edge.opens for edge in edges if (edge.at or 0) <= (self._began_at or 0)]
        states += [edge.opens for edge in self._search.edges if edge.offset < self._start]
        return states[-1]

    def _hides_first_turn(self) -> bool:
        """Whether what was read begins in the answer to an ignored message, as a subagent's whole log may."""
        if not self.is_checked:
            return False
        if self._parent_search:
            return self._parent_search.hides_turn_at(self._began_at or 0)
        first = next(filter(None, (getattr(event, "at", None) for event in self._read)), math.inf)
        return self.has_earlier and self._search.hides_turn_at(first)

    def _show_all(self) -> None:
        self._shown = Shown(self._is_ignoring_at_start(), hides_turn=self._hides_first_turn())
        self._show(self._read)

    def _show(self, added: list[Event]) -> None:
        self._shown.add(added)
        self.events = [self._mask(event) for event in self._shown.events]

    def _mask(self, event: Event) -> Event:
        if isinstance(event, Typed | Assigned | Replied | Injected):
            return self._masked(event)
        return event
