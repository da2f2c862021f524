"""MEMORY.md: how much of it an agent loads, and what it points to."""

import os
import re
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from ustht_tui.files.document import Document, split_lines
from ustht_tui.library.memory import markdown
from ustht_tui.library.memory.markdown import Link
from ustht_tui.text.markdown import prose

MAX_LINES = 200
MAX_BYTES = 25_000
MAX_LINE_LENGTH = 200
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.md\b")


class Page:
    """MEMORY.md, or the file that continues it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path
        self.lines = document.lines()

    @cached_property
    def sizes(self) -> list[int]:
        """The bytes up to the end of each line. Blank lines at the end don't count."""
        ended = split_lines(self.document.text)
        while ended and not ended[-1].strip():
            ended.pop()
        return list(accumulate(len(line.encode("utf-8", "replace")) for line in ended))

    @property
    def size(self) -> int:
        return self.sizes[-1] if self.sizes else 0

    def fitting(self, lines: int = MAX_LINES, size: int = MAX_BYTES) -> int:
        """How many whole lines are within both limits."""
        return sum(total <= size for total in self.sizes[:lines])

    @property
    def past_cut(self) -> list[int]:
        return list(range(self.fitting() + 1, len(self.sizes) + 1))

    @cached_property
    def links(self) -> list[Link]:
        return links_of(self.lines, self.path)

    def named_files(self) -> set[Path]:
        """Linked, or merely named as in ``see `testing.md` ``: an agent finds both."""
        names = _FILE_NAME.findall("\n".join(self.lines))
        named = {Path(os.path.normpath(self.path.parent / name)) for name in names}
        return named | {link.target for link in self.links}


def links_of(lines: list[str], path: Path) -> list[Link]:
    base = path.parent
    return [link for number, line in prose(lines) for link in markdown.links_in(line, number, base)]


def is_overlong(line: str) -> bool:
    """The spaces that align a table don't count."""
    return len(" ".join(line.split())) > MAX_LINE_LENGTH


def is_dead(link: Link, project: Path | None) -> bool:
    """Agents also write links from the project's root, and can follow those."""
    if os.path.lexists(link.target):
        return False
    return not (project and os.path.exists(project / link.written.partition("#")[0].lstrip("/")))
