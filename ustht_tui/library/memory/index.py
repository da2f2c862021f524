"""MEMORY.md: how much of it an agent loads, and what it points to."""

import os
import re
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from ustht_tui.agents.loading.syntax import as_claude_sees
from ustht_tui.files.document import Document
from ustht_tui.library.memory import markdown
from ustht_tui.library.memory.markdown import Link
from ustht_tui.text.markdown import prose

MAX_LINES = 200
MAX_UNITS = 25_000
MAX_LINE_LENGTH = 200
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.md\b")


class Page:
    """MEMORY.md, or the file that continues it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path
        self.lines = document.lines()

    @cached_property
    def seen(self) -> dict[int, str]:
        """The lines that count, by number from 0: no frontmatter, block comment or blank line at either end."""
        lines = as_claude_sees(self.lines)
        filled = [number for number, line in lines.items() if line.strip()]
        return {
            number: line for number, line in lines.items() if filled and filled[0] <= number <= filled[-1]
        }

    @cached_property
    def _totals(self) -> list[int]:
        """UTF-16 units up to the end of each line that counts, as JavaScript measures text."""
        units = (len(line.encode("utf-16-le", "replace")) // 2 + 1 for line in self.seen.values())
        return [total - 1 for total in accumulate(units)]

    @property
    def size(self) -> int:
        return self._totals[-1] if self._totals else 0

    @property
    def end(self) -> int:
        """The number, from 1, of the last line that counts."""
        return max(self.seen, default=-1) + 1

    def fitting(self, lines: int = MAX_LINES, size: int = MAX_UNITS) -> int:
        """How many of the file's lines come before the first that passes a limit."""
        within = sum(total <= size for total in self._totals[:lines])
        return [*self.seen, self.end][within]

    @property
    def past_cut(self) -> list[int]:
        return list(range(self.fitting() + 1, self.end + 1))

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
