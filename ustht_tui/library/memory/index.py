"""MEMORY.md: how much of it an agent loads, and what it points to."""

import os
import re
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.loading.syntax import visible_lines
from ustht_tui.files.document import Document
from ustht_tui.library.memory import markdown
from ustht_tui.library.memory.markdown import Link
from ustht_tui.text.markdown import prose

# How much of MEMORY.md an agent loads.
MAX_LINES = 200
MAX_UNITS = 25_000  # UTF-16 code units, as JavaScript measures text
MAX_LINE_LENGTH = 200
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.md\b")


class Page:
    """One file of an index: MEMORY.md, or the overflow file that continues it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path
        self.lines = document.lines()

    @cached_property
    def seen(self) -> dict[int, str]:
        """The lines that an agent sees and counts towards the limits, by number from 0.

        That leaves out frontmatter, block comments, and blank lines at either end.
        """
        lines = visible_lines(self.lines)
        filled = [number for number, line in lines.items() if line.strip()]
        if not filled:
            return {}
        return {number: line for number, line in lines.items() if filled[0] <= number <= filled[-1]}

    @cached_property
    def _running_sizes(self) -> list[int]:
        """The size of the seen text up to the end of each of its lines, without that line's newline."""
        sizes = (_utf16_length(line) + 1 for line in self.seen.values())
        return [total - 1 for total in accumulate(sizes)]

    @property
    def size(self) -> int:
        """The size of the seen text, in UTF-16 code units."""
        return max(self._running_sizes, default=0)

    @property
    def end(self) -> int:
        """The number, from 1, of the last seen line."""
        return max(self.seen, default=-1) + 1

    def fitting(self) -> int:
        """Count the lines at the start of the file that an agent loads before it reaches a limit."""
        loaded = sum(size <= MAX_UNITS for size in self._running_sizes[:MAX_LINES])
        if loaded == len(self.seen):
            return self.end
        return list(self.seen)[loaded]

    @property
    def past_cut(self) -> list[int]:
        """The numbers, from 1, of the lines that an agent doesn't load because they are past a limit."""
        return list(range(self.fitting() + 1, self.end + 1))

    @cached_property
    def links(self) -> list[Link]:
        return links_of(self.lines, self.path)

    def named_files(self) -> set[Path]:
        """Find the files that it links, or merely names as in ``see `testing.md` ``: an agent finds both."""
        names = _FILE_NAME.findall("\n".join(self.lines))
        named = {Path(os.path.normpath(self.path.parent / name)) for name in names}
        return named | {link.target for link in self.links}


class Pages(NamedTuple):
    """The two files of a folder's index. Neither needs to exist."""

    main: Page
    overflow: Page


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def links_of(lines: list[str], path: Path) -> list[Link]:
    """Find the links to local markdown files, outside code blocks, in the lines of the file at `path`."""
    base = path.parent
    return [link for number, line in prose(lines) for link in markdown.links_in(line, number, base)]


def is_overlong(line: str) -> bool:
    """Whether an index line is too long. The spaces that align a table don't count."""
    return len(" ".join(line.split())) > MAX_LINE_LENGTH


def is_dead(link: Link, project: Path | None) -> bool:
    """Whether a link's file is missing. It may be relative to the project's root, since agents follow those too."""
    if os.path.lexists(link.target):
        return False
    if project is None:
        return True
    without_anchor = link.written.partition("#")[0]
    return not os.path.exists(project / without_anchor.lstrip("/"))
