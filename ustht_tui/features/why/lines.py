"""The lines of the instruction files that an agent loads: where they say a thought, and where they say otherwise."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.loading.row import Row
from ustht_tui.features.doctor.clashes import POLICY, Statement, may_contradict, statements_in
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.answers import answered, pair_key
from ustht_tui.library.privacy import may_show
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.text.judging.identity import wording_key
from ustht_tui.text.judging.related import RelatedIndex
from ustht_tui.text.markdown import split_bullet
from ustht_tui.text.sentences import prose_sentences


class Line(NamedTuple):
    """A line of a file that an agent loads at its start."""

    path: Path
    number: int
    cut_at: int | None = None  # if the agent stops reading before the line's end: at which line


class LoadedLines:
    """One agent's instruction files, in which a wording can be looked up. Only a whole line or sentence counts."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = [row for row in rows if row.loaded == "start" or row.cut_line]

    def find(self, *wordings: str) -> Line | None:
        """The first line that says one of these wordings."""
        if not self.rows:
            return None
        return next(filter(None, (self.wordings.get(wording_key(text)) for text in wordings)), None)

    def arrives(self, text: str) -> bool:
        """Whether the agent reads this wording in one of the files."""
        line = self.find(text)
        return line is not None and line.cut_at is None

    @cached_property
    def wordings(self) -> dict[str, Line]:
        """By wording key. A line that arrives goes before one that is cut off."""
        found = [pair for row in self.rows for pair in _wordings_in(row)]
        found.sort(key=lambda pair: pair[1].cut_at is not None)
        return {wording_key(text): line for text, line in reversed(found)}


def _wordings_in(row: Row) -> Iterator[tuple[str, Line]]:
    """Each sentence of a file's prose, and each whole line of it, but for what the agent drops as a comment."""
    lines = read_or_stand_in(row.path).lines()
    arriving = {line.strip() for line in row.text.splitlines()}
    previous = 0
    for number, sentence in prose_sentences(lines):
        whole = lines[number - 1].strip()
        if row.cut_line and number >= row.cut_line:
            line = Line(row.path, number, row.cut_line)
        elif whole in arriving:
            line = Line(row.path, number)
        else:
            continue
        yield sentence, line
        if number != previous:
            yield split_bullet(whole)[1], line
        previous = number


class Contradictions:
    """Finds the loaded line that surely contradicts an entry, by the doctor's rules. Run `indexing` first."""

    def __init__(self, loaded: Mapping[str, LoadedLines], session: Session) -> None:
        self._loaded = loaded  # by tool
        self._folder = session.folder
        self._settings = session.readers_settings()
        self._index = RelatedIndex()
        self._statements: dict[str, dict[str, Statement]] = {}  # by text, and then by tool
        self._both_stand = answered()

    def indexing(self) -> Iterator[None]:
        """Take in the files' sentences, one at each step."""
        for tool, lines in self._loaded.items():
            for row in lines.rows:
                if not may_show(self._settings, "instructions", row.path):
                    continue
                for statement in statements_in(row.path, frozenset([tool])):
                    if row.cut_line and statement.line >= row.cut_line:
                        break
                    if statement.text not in self._statements:
                        self._index.add(statement.text)
                    self._statements.setdefault(statement.text, {}).setdefault(tool, statement)
                    yield

    def of(self, entry: Entry) -> dict[str, Statement]:
        """For each tool that loads one, the line that says otherwise."""
        found: dict[str, Statement] = {}
        if not (self._statements and entry.is_current):
            return found
        for text, relation in self._index.related(entry.text, POLICY):
            if relation.kind != "conflict" or not relation.sure:
                continue
            if pair_key(entry.text, text) in self._both_stand:
                continue
            for tool, statement in self._statements[text].items():
                if may_contradict(self._as_statement(entry, statement), statement):
                    found.setdefault(tool, statement)
        return found

    def _as_statement(self, entry: Entry, other: Statement) -> Statement:
        """An imported entry counts as a line of its source, where two lines that differ are about two cases."""
        source = entry.marks.source
        if source and os.path.realpath(self._folder / source) == os.path.realpath(other.path):
            return Statement(entry.text, other.path, 0, "file", other.tools)
        return Statement(entry.text, entry.path, entry.line, "thought", other.tools)
