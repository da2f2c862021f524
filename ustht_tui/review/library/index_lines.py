"""A memory's line in its index shares the memory's verdict."""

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
    def __init__(self, real: Path, data: bytes | None) -> None:
        self.document = Document(real, data)
        self.lines = self.document.lines()
        links = links_of(self.lines, real) if self.document.encoding.certain else []
        self._memory_at = {
            link.line: Path(os.path.realpath(link.target)) for link in links if is_entry(self.lines, link)
        }

    def lines_of(self, memory: Path) -> list[str]:
        return [self.lines[number] for number, target in self._memory_at.items() if target == memory]

    def apart_from(self, memories: Collection[Path]) -> list[str]:
        numbered = enumerate(self.lines)
        return [line for n, line in numbered if line.strip() and self._memory_at.get(n) not in memories]

    def taking(self, other: "Index", memories: Collection[Path]) -> bytes | None:
        """This index, with the other's lines for these memories. Where no more differs, it is the other."""
        if self.apart_from(memories) == other.apart_from(memories):
            return other.document.data if other.document.exists else None
        lines = []
        for tag, start, end, other_start, other_end in SequenceMatcher(
            None, self.lines, other.lines, autojunk=False
        ).get_opcodes():
            for own, theirs in zip_longest(range(start, end), range(other_start, other_end)):
                if own is not None and (tag == "equal" or self._memory_at.get(own) not in memories):
                    lines.append(self.lines[own])
                if theirs is not None and tag != "equal" and other._memory_at.get(theirs) in memories:
                    lines.append(other.lines[theirs])
        return self._reading(lines)

    def without(self, memories: Collection[Path]) -> bytes | None:
        return self._reading(
            [line for n, line in enumerate(self.lines) if self._memory_at.get(n) not in memories]
        )

    def _reading(self, lines: list[str]) -> bytes | None:
        if lines == self.lines:
            return self.document.data if self.document.exists else None
        change = FileChange(self.document, "text")
        change.set_lines(lines)
        return change.result()
