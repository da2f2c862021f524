"""The rows that wait for a verdict."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.files.diff import change_lines, short_path
from ustht_tui.files.document import Document, checksum
from ustht_tui.files.plan import FileChange
from ustht_tui.messages import say
from ustht_tui.text.secrets import is_withheld, mask

if TYPE_CHECKING:
    from ustht_tui.review.library.compare import Difference

_SUMMARY_CHARACTERS = 20_000
_KINDS = {
    "added": "changes.added",
    "edited": "changes.edited",
    "deleted": "changes.deleted",
    "lost": "reviewed.lost_label",
}


class IndexLines(NamedTuple):
    """A memory's own lines in its index."""

    real: Path
    reviewed: list[str]
    now: list[str]


class Change(ABC):
    """A row that waits for a verdict."""

    source: str
    is_bulk = False  # many skills or rules in one folder

    def __init__(self, kind: str, path: Path, base: Path) -> None:
        self.kind = kind
        self.path = path
        self.base = base  # the project
        self.place = short_path(path, base)

    @property
    @abstractmethod
    def id(self) -> str:
        """Changes with the contents, so that it names only what was shown."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def paths(self) -> list[str]: ...

    @property
    @abstractmethod
    def counts(self) -> tuple[int, int]:
        """How much was added, and how much removed."""

    @property
    @abstractmethod
    def added(self) -> str:
        """All the text that keeping it would accept."""

    @property
    @abstractmethod
    def body(self) -> str:
        """What it now says that it didn't; or else what it no longer says."""

    @property
    @abstractmethod
    def line(self) -> int:
        """The first that differs."""

    @abstractmethod
    def diff(self) -> Iterator[str]: ...

    @property
    def kind_label(self) -> str:
        return say(_KINDS[self.kind])

    @property
    def caveat(self) -> str:
        """What agents see of it meanwhile."""
        return say("changes.caveat")

    @cached_property
    def is_withheld(self) -> bool:
        return is_withheld(self.added)

    @cached_property
    def summary(self) -> str:
        """Its first line that isn't a heading, masked."""
        lines = [] if self.is_bulk else mask(self.body[:_SUMMARY_CHARACTERS]).splitlines()
        return next(
            (line.strip().removeprefix("- ") for line in lines if line.strip() and not line.startswith("#")),
            "",
        )


class FileEdit(Change):
    """An edit to a file of the library, or to the files that only make sense together."""

    def __init__(
        self, files: list[Difference], base: Path, index: IndexLines | None = None, folder: Path | None = None
    ) -> None:
        """The first file is the main one. With `folder`, they are many skills or rules in it."""
        super().__init__(files[0].kind, folder or Path(files[0].watched.path), base)
        self.files = files
        self.index = index
        self.is_bulk = folder is not None
        self.source = files[0].watched.source or "instructions"

    @property
    def paths(self) -> list[str]:
        return [file.watched.path for file in self.files]

    @cached_property
    def id(self) -> str:
        from hashlib import sha256

        states = [(str(file.real), file.reviewed.checksum, checksum(file.data)) for file in self.files]
        return sha256(ascii((states, self.index and self.index[1:])).encode()).hexdigest()[:8]

    @property
    def name(self) -> str:
        if self.is_bulk:
            return say("changes.many_files", count=len(self.files), folder=self.place)
        owner = self.files[0].watched.owner
        if self.source == "memory" or not owner:
            return self.place if self.source in ("instructions", "cards") else self.path.name
        folder, real = Path(owner).parent, self.files[0].real
        return real.relative_to(folder.parent).as_posix() if real.is_relative_to(folder) else self.place

    @cached_property
    def _lines(self) -> tuple[list[str], list[str]]:
        pairs = [(_lines_of(file.reviewed.data), _lines_of(file.data)) for file in self.files]
        pairs += [(self.index.reviewed, self.index.now)] if self.index else []
        return (
            [line for old, new in pairs for line in _beyond(new, old)],
            [line for old, new in pairs for line in _beyond(old, new)],
        )

    @property
    def counts(self) -> tuple[int, int]:
        """Lines added and removed."""
        return len(self._lines[0]), len(self._lines[1])

    @cached_property
    def added(self) -> str:
        return "\n".join(self._lines[0])

    @cached_property
    def body(self) -> str:
        old, new = (_prose_of(data) for data in (self.files[0].reviewed.data, self.files[0].data))
        return "\n".join(_beyond(new, old)).strip() or "\n".join(_beyond(old, new)).strip()

    @cached_property
    def line(self) -> int:
        pairs = zip(
            _lines_of(self.files[0].data), [*_lines_of(self.files[0].reviewed.data), None], strict=False
        )
        return next((number for number, (new, old) in enumerate(pairs, 1) if new != old), 1)

    def diff(self) -> Iterator[str]:
        for file in self.files:
            before = file.reviewed.data if file.reviewed.is_whole else b""
            change = FileChange(Document(Path(file.watched.path), before), "text")
            change.data, change.delete = file.data, file.data is None
            lines = change_lines(change, self.base)
            yield from (next(lines), next(lines))
            if not file.reviewed.is_whole:
                yield f"@@ {say('changes.no_copy_short')} @@"
            elif any(_is_binary(data) for data in (before, file.data)):
                yield f"@@ {say('changes.not_text')} @@"
            else:
                yield from list(lines) or [f"@@ {say('changes.no_lines')} @@"]
        if self.index and self.index.reviewed != self.index.now:
            name = short_path(self.index.real, self.base)
            yield from (f"--- {name}", f"+++ {name}", f"@@ {say('changes.index_line')} @@")
            yield from (f"-{line}" for line in self.index.reviewed)
            yield from (f"+{line}" for line in self.index.now)


def _is_binary(data: bytes | None) -> bool:
    document = Document(Path(), data)
    return not document.encoding.certain or "\0" in document.text


def _lines_of(data: bytes | None) -> list[str]:
    return [] if _is_binary(data) else Document(Path(), data).lines()


def _prose_of(data: bytes | None) -> list[str]:
    from ustht_tui.library.frontmatter import parse

    lines = _lines_of(data)
    return lines[parse(lines, Path()).end :]


def _beyond(lines: list[str], others: list[str]) -> list[str]:
    left, found = Counter(others), []
    for line in lines:
        left[line] -= 1
        if left[line] < 0:
            found.append(line)
    return found
