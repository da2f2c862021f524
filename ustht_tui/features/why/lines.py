"""The lines of the instruction files that an agent loads, and where they say a thought."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.loading.row import Row
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.text.markdown import split_bullet
from ustht_tui.text.sentences import prose_sentences


class Line(NamedTuple):
    """A line of a file that an agent loads at its start."""

    path: Path
    number: int
    cut_at: int | None = None  # if the agent stops reading before the line's end: at which line


class LoadedLines:
    """One agent's instruction files, in which a wording can be looked up. Only a whole line or sentence counts."""

    def __init__(self, rows: Sequence[Row], key_of: Callable[[str], str]) -> None:
        """`key_of` is `wording_key`, with a cache that the agents share."""
        self._key_of = key_of
        self.rows = [row for row in rows if row.loaded == "start" or row.cut_line]

    def find(self, *wordings: str) -> Line | None:
        """The first line that says one of these wordings."""
        if not self.rows:
            return None
        return next(filter(None, (self.wordings.get(self._key_of(text)) for text in wordings)), None)

    def arrives(self, text: str) -> bool:
        """Whether the agent reads this wording in one of the files."""
        line = self.find(text)
        return line is not None and line.cut_at is None

    @cached_property
    def wordings(self) -> dict[str, Line]:
        """By wording key. A line that arrives goes before one that is cut off."""
        found = [pair for row in self.rows for pair in _wordings_in(row)]
        found.sort(key=lambda pair: pair[1].cut_at is not None)
        return {self._key_of(text): line for text, line in reversed(found)}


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
