"""The row for an edit to a file of the library."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.files.diff import change_lines, short_path
from ustht_tui.files.document import Document, checksum
from ustht_tui.files.plan import FileChange
from ustht_tui.messages import say
from ustht_tui.review.change import Change

if TYPE_CHECKING:
    from ustht_tui.review.library.compare import Difference


class IndexLines(NamedTuple):
    """A memory's own lines in its index."""

    real: Path  # of the index
    reviewed: list[str]
    now: list[str]


class FileEdit(Change):
    """An edit to a file of the library, or to the files that only make sense together."""

    def __init__(
        self, files: list[Difference], base: Path, index: IndexLines | None = None, folder: Path | None = None
    ) -> None:
        """The first file is the main one. With `folder`, they are many skills or rules in it."""
        self.main = files[0]
        super().__init__(self.main.kind, folder or Path(self.main.watched.path), base)
        self.files = files
        self.index = index
        self.is_bulk = folder is not None
        self.library_kind = self.main.watched.library_kind
        self.source = self.library_kind.name

    @property
    def paths(self) -> list[str]:
        return [file.watched.path for file in self.files]

    @cached_property
    def id(self) -> str:
        from hashlib import sha256

        states = [(str(file.real), file.reviewed.checksum, checksum(file.data)) for file in self.files]
        index_lines = (self.index.reviewed, self.index.now) if self.index else None
        return sha256(ascii((states, index_lines)).encode()).hexdigest()[:8]

    @property
    def name(self) -> str:
        """The row's title: a count for many files, a path from a skill's folder, a file name, or else the path."""
        if self.is_bulk:
            return say("changes.many_files", count=len(self.files), folder=self.place)
        if self.library_kind.edits_named_by_path:
            return self.place
        owner = self.main.watched.owner
        if self.library_kind.has_index or not owner:
            return self.path.name
        item_folder = Path(owner).parent
        if self.main.real.is_relative_to(item_folder):
            return self.main.real.relative_to(item_folder.parent).as_posix()
        return self.place

    @cached_property
    def _added_and_removed(self) -> tuple[list[str], list[str]]:
        """The lines that were added and those that were removed, in all its files and in the index."""
        versions = [(_lines_of(file.reviewed.data), _lines_of(file.data)) for file in self.files]
        if self.index:
            versions.append((self.index.reviewed, self.index.now))
        added = []
        removed = []
        for old, new in versions:
            added += _lines_not_in(new, old)
            removed += _lines_not_in(old, new)
        return added, removed

    @property
    def counts(self) -> tuple[int, int]:
        """How many lines were added, and how many removed."""
        added, removed = self._added_and_removed
        return len(added), len(removed)

    @cached_property
    def added(self) -> str:
        added, _ = self._added_and_removed
        return "\n".join(added)

    @cached_property
    def body(self) -> str:
        """The main file's added lines, without frontmatter. If there are none, its removed lines."""
        old = _lines_after_frontmatter(self.main.reviewed.data)
        new = _lines_after_frontmatter(self.main.data)
        added = "\n".join(_lines_not_in(new, old)).strip()
        return added or "\n".join(_lines_not_in(old, new)).strip()

    @cached_property
    def line(self) -> int:
        """The number of the main file's first line that differs from what was reviewed."""
        old = _lines_of(self.main.reviewed.data)
        for position, line in enumerate(_lines_of(self.main.data)):
            if position == len(old) or line != old[position]:
                return position + 1
        return 1

    def diff(self) -> Iterator[str]:
        for file in self.files:
            yield from _file_diff(file, self.base)
        if self.index and self.index.reviewed != self.index.now:
            name = short_path(self.index.real, self.base)
            yield from (f"--- {name}", f"+++ {name}", f"@@ {say('changes.index_line')} @@")
            yield from (f"-{line}" for line in self.index.reviewed)
            yield from (f"+{line}" for line in self.index.now)


def _file_diff(file: Difference, project: Path) -> list[str]:
    """One file's unified diff; or its two header lines, and why there is nothing more to show."""
    before = file.reviewed.data if file.reviewed.is_whole else b""
    change = FileChange(Document(Path(file.watched.path), before), "text")
    change.data = file.data
    change.delete = file.data is None
    lines = change_lines(change, project)
    header = [next(lines), next(lines)]
    if not file.reviewed.is_whole:
        return [*header, f"@@ {say('changes.no_copy_short')} @@"]
    if _is_binary(before) or _is_binary(file.data):
        return [*header, f"@@ {say('changes.not_text')} @@"]
    hunks = list(lines) or [f"@@ {say('changes.no_lines')} @@"]
    return [*header, *hunks]


def _is_binary(data: bytes | None) -> bool:
    document = Document(Path(), data)
    return not document.encoding.certain or "\0" in document.text


def _lines_of(data: bytes | None) -> list[str]:
    """The lines of a text file. A binary or absent one has none."""
    if _is_binary(data):
        return []
    return Document(Path(), data).lines()


def _lines_after_frontmatter(data: bytes | None) -> list[str]:
    from ustht_tui.library.frontmatter import parse

    lines = _lines_of(data)
    return lines[parse(lines, Path()).end :]


def _lines_not_in(lines: list[str], others: list[str]) -> list[str]:
    """The lines that `others` lacks, in order. A repeated line counts each time."""
    unmatched = Counter(others)
    found = []
    for line in lines:
        unmatched[line] -= 1
        if unmatched[line] < 0:
            found.append(line)
    return found
