"""The files that one agent takes in, one after another, each with what it imports."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.loading.row import Part, Row, When
from ustht_tui.agents.loading.settings import read, repository_of
from ustht_tui.agents.loading.syntax import Import, looks_like_file
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document
from ustht_tui.messages import Message


class Dialect(NamedTuple):
    """The default is an agent that takes a file as it is."""

    shown: Callable[[list[str]], Iterable[str]] = list
    imports: Callable[[list[str]], Iterable[Import]] = lambda lines: ()
    depth: int = 0
    sees_through_links: bool = False  # an import in a linked file starts from where the original is
    barred: Callable[[Path, Path], Message | None] = lambda first, target: None  # by the file that began it


class FailedImport(NamedTuple):
    path: Path  # of the file that has it
    written: Import
    target: Path
    reason: Message


class Chain:
    def __init__(
        self, start: Path, below: Sequence[Path] = (), planned: Mapping[Path, bytes] | None = None
    ) -> None:
        """`below` are the deeper folders to consider. `planned` stands in for the disk."""
        self.start = start
        self.top = repository_of(start) or start
        self.below = [folder for folder in below if folder != start and folder.is_relative_to(start)]
        self.dialect = Dialect()
        self.failed: list[FailedImport] = []
        self._planned = planned or {}
        self._rows: dict[str, Row] = {}  # by real path: a file is loaded once, under whatever name

    @property
    def rows(self) -> list[Row]:
        return list(self._rows.values())

    def has(self, path: Path) -> bool:
        return path in self._planned or os.path.isfile(path)

    def read(self, path: Path) -> Document:
        return Document(path, self._planned[path]) if path in self._planned else read(path)

    def short(self, path: Path) -> str:
        return short_path(path, self.top)

    def place(self, folder: Path) -> Message:
        if folder == self.start:
            return Message("context.here")
        if folder in self.below:
            return Message("context.below", folder=self.short(folder))
        return Message("context.above")

    def put(self, row: Row) -> bool:
        """False if the file is loaded already, and as early."""
        real, order = os.path.realpath(row.path), ("start", "on-demand", "never")
        if real in self._rows and order.index(self._rows[real].loaded) <= order.index(row.loaded):
            return False
        self._rows.pop(real, None)
        self._rows[real] = row
        return True

    def skip(self, path: Path, reason: Message, kind: Part = "instructions") -> None:
        if self.has(path):
            self.put(Row(path, kind, "never", reason, self.read(path).text))

    def add(
        self,
        path: Path,
        reason: Message,
        loaded: When = "start",
        kind: Part = "instructions",
        through: tuple[Path, ...] = (),
    ) -> None:
        if not self.has(path):
            return
        document = self.read(path)
        lines = document.lines()
        shown = "\n".join(self.dialect.shown(lines))
        if document.refusal:
            self.put(Row(path, kind, "never", document.refusal.message))
        elif self.put(Row(path, kind, loaded, reason, shown, imported_by=next(iter(through), None))):
            for written in self.dialect.imports(lines) if b"@" in document.data else ():
                self._follow(written, (*through, path), loaded)

    def _follow(self, written: Import, through: tuple[Path, ...], loaded: When) -> None:
        path, name = through[-1], written.name
        if not name.isprintable():
            return
        beside = (
            Path(os.path.realpath(path)).parent
            if self.dialect.sees_through_links and os.path.islink(path)
            else path.parent
        )
        target = Path(os.path.normpath(beside / (os.path.expanduser(name) if name[:2] == "~/" else name)))
        place = f"{self.short(path)}:{written.line}"
        reason: Message | None
        if not self.has(target):
            if os.path.isdir(target) or not looks_like_file(name):
                return
            reason = Message("context.dead_import", name=name)
        elif not written.followed:
            reason = Message("context.unseen_import", name=name)
        elif os.path.realpath(target) in map(os.path.realpath, through):
            reason = Message("context.circular_import", name=name)
        elif len(through) > self.dialect.depth:
            reason = Message("context.deep_import", name=name, limit=self.dialect.depth)
        else:
            reason = self.dialect.barred(through[0], target)
        if reason:
            self.failed.append(FailedImport(path, written, target, reason))
            self.put(Row(target, "import", "never", reason))
        else:
            self.add(target, Message("context.imported", place=place), loaded, "import", through)
