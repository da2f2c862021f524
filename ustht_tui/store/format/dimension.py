"""A dimension file, read a section at a time so that a change parses only the sections it touched."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.files.encoding import without_strays
from ustht_tui.messages import Message, Problem, Severity
from ustht_tui.store.entry import NO_MARKS, Block, Entry, Marks, Status, too_long
from ustht_tui.store.format import filed, spans
from ustht_tui.store.format import shape as shapes
from ustht_tui.store.format.dialect import DIALECTS
from ustht_tui.store.format.layout import dimension_of
from ustht_tui.store.format.names import BACKLOG
from ustht_tui.store.format.stamps import find_date
from ustht_tui.text import markdown
from ustht_tui.text.display import fold
from ustht_tui.text.patterns import regex

DEPRECATED = "<!-- deprecated -->"
_DEPRECATED = regex(r"<!--\s*deprecated\b[^>]{0,80}-->", re.IGNORECASE)
_BEFORE_HEADING = regex(rf"\n(?={markdown.HEADING_MARK})")
_MAX_TITLE = 200  # folding a long run of combining marks takes quadratic time
_STATE_WORDS = {
    **{fold(title): state for dialect in DIALECTS.values() for state, title in dialect.backlog.items()},
    "todo": "pending",
    "to do": "pending",
    "待办": "pending",
    "doing": "doing",
    "completed": "done",
}
_STATE_MARKS = {state: Marks(state=state) for state in _STATE_WORDS.values()}


class Heading(NamedTuple):
    level: int = 0
    title: str = ""
    date: str | None = None
    state: str | None = None
    ambiguous: bool = False


class Context(NamedTuple):
    """What the headings above say about a section's entries."""

    date: str | None = None
    date_level: int = 0
    state: str | None = None
    state_level: int = 0

    def under(self, heading: Heading) -> Context:
        """The context below a further heading.

        The heading sets the date or backlog state that it names. It clears one that it doesn't name, if that came
        from a heading of the same or a deeper level. An ambiguous date clears the date too.
        """
        context = self
        if heading.date:
            context = context._replace(date=heading.date, date_level=heading.level)
        elif heading.ambiguous or heading.level <= self.date_level:
            context = context._replace(date=None, date_level=0)
        if heading.state:
            context = context._replace(state=heading.state, state_level=heading.level)
        elif heading.level <= self.state_level:
            context = context._replace(state=None, state_level=0)
        return context


@lru_cache(maxsize=4096)
def read_heading(line: str) -> Heading:
    """What a line says as a heading. Any other line gives one of level 0."""
    match = markdown.HEADING.match(line)
    if not match:
        return Heading()
    title = match[2].strip()[:_MAX_TITLE]
    found = find_date(title)
    state = _STATE_WORDS.get(re.sub(r"[\W\d_]+", " ", fold(title)).strip())
    return Heading(len(match[1]), title, found and found.date, state, bool(found and not found.date))


@lru_cache(maxsize=2048)
def _context_under(above: Context, line: str) -> Context:
    return above.under(read_heading(line))


class Section(Block):
    """A heading and the lines up to the next one. `retired` says that the whole dimension is deprecated."""

    __slots__ = (
        "bare",
        "context",
        "dates",
        "end",
        "entries",
        "faults",
        "heading",
        "length",
        "marker",
        "unclosed",
    )

    def __init__(self, path: Path, name: str, lines: list[str], context: Context, retired: bool) -> None:
        super().__init__(path, name)
        self.heading = read_heading(lines[0])
        self.context = context
        self.length = len(lines)
        self.entries: list[Entry] = []
        self.faults: list[tuple[Severity, str, int, str]] = []
        self.marker: int | None = None  # the line that deprecates the dimension
        self.bare = True  # nothing here but the heading and entries
        self.unclosed = False
        self.end = 0  # where a new entry goes
        self._parse(lines, dimension_of(name), retired)
        self.dates = {entry.date for entry in self.entries}

    def _parse(self, lines: list[str], dimension: str, retired: bool) -> None:
        """Find the section's entries, its faults, and where a new entry goes."""
        if self.heading.ambiguous:
            self.faults.append(("warning", "ambiguous_date", 0, self.heading.title))
        past_rule = False
        for kind, start, end in spans.scan(lines):
            if kind == "item":
                entry = self._read_item(lines, start, end, dimension, retired)
                if too_long(entry.text):
                    self.faults.append(("error", "entry_too_long", start, ""))
                    self.bare = False
                elif entry.text:
                    self.entries.append(entry)
                self.end = end
                continue
            self.bare &= kind == "heading"
            if not (self.entries or past_rule):
                past_rule = any(map(markdown.is_rule, lines[self.end : start]))
                if not past_rule:
                    self.end = end
            if kind == "comment" and _DEPRECATED.fullmatch(lines[start].strip()):
                self.marker = start
            elif kind == "conflict":
                self.faults.append(("error", "conflict_marker", start, lines[start]))
            elif kind == "unclosed":
                self.unclosed = True
                self.faults.append(("warning", "unclosed", start, lines[start].strip()[:200]))

    def _read_item(self, lines: list[str], start: int, end: int, dimension: str, retired: bool) -> Entry:
        """Make an entry of one list item. `retired` says that the whole dimension is deprecated."""
        line = lines[start]
        date = self.context.date
        time = None
        marks = NO_MARKS
        if dimension == BACKLOG:
            marks = _STATE_MARKS[self.context.state or "pending"]
        status: Status = "deprecated" if retired else "active"
        text = line[2:].strip()
        if not (line.startswith("- ") and text and filed.is_plain(text)):
            read = filed.read_line(line)
            text, shape = shapes.read(read.wording)
            if read.stamp:
                date = read.stamp.date or date
                time = read.stamp.time
            if read.retired is not None:
                status = "deprecated" if read.superseded_by is None else "superseded"
            state = marks.state
            if state and (read.done is not None or read.checked):
                state = "done"
            marks = Marks(read.source, read.retired, read.superseded_by, state, read.done, shape=shape)
        if end > start + 1:
            following, shape = shapes.take_original(lines[start + 1 : end], marks.shape)
            text = spans.join_text(text, following)
            marks = marks._replace(shape=shape)
        return Entry(text, date, time, dimension, status, self, start, end - start, marks)


class DimensionFile:
    """A parsed file. Given the `earlier` parse of the same file, it keeps the sections that haven't changed."""

    def __init__(self, document: Document, name: str, earlier: DimensionFile | None = None) -> None:
        self.document = document
        self.name = name
        self.dimension = dimension_of(name)
        text = document.text if document.encoding.certain else ""
        if b"\r" in document.data:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if document.stray_line:
            text = without_strays(text)
        chunks = []
        if text:
            chunks = _BEFORE_HEADING.split(text)
            chunks[-1] = chunks[-1].removesuffix("\n")
        self._known: dict[tuple[int, Context, bool], Section] = {}
        self.deprecated: bool = bool(earlier and earlier.deprecated)
        reusable = dict(earlier._known) if earlier else {}
        self.sections = list(self._read_sections(chunks, reusable))
        if self.deprecated != any(section.marker is not None for section in self.sections):
            self.deprecated = not self.deprecated
            self._known = {}
            self.sections = list(self._read_sections(chunks, {}))
        self.entries: list[Entry] = []
        for section in self.sections:
            self.entries += section.entries
        self._by_date: dict[str | None, list[Section]] | None = None

    def _read_sections(
        self, chunks: list[str], known: dict[tuple[int, Context, bool], Section]
    ) -> Iterator[Section]:
        """Make a section of each chunk of text, reusing those that are `known`."""
        context = Context()
        start = 0
        index = 0
        seek_closers = True
        while index < len(chunks):
            chunk = chunks[index]
            context = _context_under(context, chunk.partition("\n")[0])
            key = (hash(chunk), context, self.deprecated)
            section = known.pop(key, None)
            section = section or Section(
                self.document.path, self.name, chunk.split("\n"), context, self.deprecated
            )
            if section.unclosed and seek_closers:
                # The next heading may be inside a code block or comment: cut the rest by a real scan.
                chunks = _cut_at_headings("\n".join(chunks[index:]).split("\n"))
                index = 0
                seek_closers = False
                continue
            self._known[key] = section
            section.start = start
            start += section.length
            index += 1
            yield section

    def sections_on(self, date: str | None) -> list[Section]:
        """The sections that hold an entry of this date."""
        if self._by_date is None:
            self._by_date = {}
            for section in self.sections:
                for day in section.dates:
                    self._by_date.setdefault(day, []).append(section)
        return self._by_date.get(date, [])

    def on(self, date: str | None) -> Iterator[Entry]:
        """The entries of this date."""
        return (
            entry for section in self.sections_on(date) for entry in section.entries if entry.date == date
        )

    def expired(self) -> list[Entry]:
        if not self.document.may_contain(shapes.UNTIL):
            return []
        return [entry for entry in self.entries if entry.is_expired]

    @property
    def problems(self) -> list[Problem]:
        """What can't be read, a deprecation mark below the first entry, and the entries that have expired."""
        path = self.document.path
        problems = self.document.problems()
        for section in self.sections:
            if section.marker is not None and self.entries:
                at = section.start + section.marker
                if at > self.entries[0].start:
                    problems.append(
                        Problem("warning", Message("thoughts.late_marker", name=self.dimension), path, at + 1)
                    )
        for entry in self.expired():
            message = Message("shaping.expired", id=entry.id, date=entry.shape.until)
            problems.append(Problem("warning", message, entry.path, entry.line))
        for section in self.sections:
            for severity, code, offset, text in section.faults:
                message = Message(f"thoughts.{code}", text=text)
                problems.append(Problem(severity, message, path, section.start + offset + 1))
        return problems


def _cut_at_headings(lines: list[str]) -> list[str]:
    """Cut lines into chunks of text at real headings, and not at those inside code or comments."""
    starts = sorted({0, *(start for kind, start, _ in spans.scan(lines) if kind == "heading")})
    return ["\n".join(lines[start:end]) for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]
