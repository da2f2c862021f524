"""The lines that memories have in their index. Such a line is kept or reverted with its memory."""

import os
from collections.abc import Collection
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

from ustht_tui.files.document import Document
from ustht_tui.files.plan import FileChange
from ustht_tui.library.memory.entries import is_entry
from ustht_tui.library.memory.index import links_of


class Index:
    """One version of a memory index, which knows the memory that each of its lines is for."""

    def __init__(self, real: Path, data: bytes | None) -> None:
        self.document = Document(real, data)
        self.lines = self.document.lines()
        self._memory_at: dict[int, Path] = {}  # by the line's position
        if self.document.encoding.certain:
            for link in links_of(self.lines, real):
                if is_entry(self.lines, link):
                    self._memory_at[link.line] = Path(os.path.realpath(link.target))

    def lines_of(self, memory: Path) -> list[str]:
        return [self.lines[number] for number, target in self._memory_at.items() if target == memory]

    def apart_from(self, memories: Collection[Path]) -> list[str]:
        """The lines that aren't blank, and aren't for these memories."""
        return [line for line in self._other_lines(memories) if line.strip()]

    def taking(self, other: "Index", memories: Collection[Path]) -> bytes | None:
        """This index's contents, with its lines for these memories replaced by those that `other` has.

        If the two differ in nothing else but blank lines, the other's contents are returned as they are.
        """
        if self.apart_from(memories) == other.apart_from(memories):
            return other._data()
        lines = []
        matcher = SequenceMatcher(None, self.lines, other.lines, autojunk=False)
        for tag, start, end, other_start, other_end in matcher.get_opcodes():
            if tag == "equal":
                lines += self.lines[start:end]
                continue
            for own, theirs in zip_longest(range(start, end), range(other_start, other_end)):
                if own is not None and self._memory_at.get(own) not in memories:
                    lines.append(self.lines[own])
                if theirs is not None and other._memory_at.get(theirs) in memories:
                    lines.append(other.lines[theirs])
        return self._data_with(lines)

    def without(self, memories: Collection[Path]) -> bytes | None:
        """This index's contents, without the lines for these memories."""
        return self._data_with(self._other_lines(memories))

    def _other_lines(self, memories: Collection[Path]) -> list[str]:
        return [line for number, line in enumerate(self.lines) if self._memory_at.get(number) not in memories]

    def _data(self) -> bytes | None:
        """The file's bytes, or None if there is no file."""
        return self.document.data if self.document.exists else None

    def _data_with(self, lines: list[str]) -> bytes | None:
        """The file's bytes if it had these lines, in its own encoding and line ends."""
        if lines == self.lines:
            return self._data()
        change = FileChange(self.document, "text")
        change.set_lines(lines)
        return change.result()
