"""The files that one agent takes in, one after another, each with what it imports.

Each file gets a `Row`, which says whether the agent loads it at the start, on demand or never, and why.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.loading.row import EARLIEST_FIRST, Part, Row, When
from ustht_tui.agents.loading.settings import down_to, read, repository_of
from ustht_tui.agents.loading.syntax import Import, looks_like_file
from ustht_tui.files.depth import walk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document
from ustht_tui.messages import Message

YOURS = Message("context.yours")  # the reason for loading a file in the agent's home folder


class Dialect:
    """How an agent reads an instruction file. This default takes it as it is, and knows no imports."""

    max_depth = 0  # of imports
    sees_through_links = False  # an import in a linked file starts from where the original is

    def shown(self, lines: list[str]) -> Iterable[str]:
        """The lines that reach the model."""
        return lines

    def imports(self, lines: list[str]) -> Iterable[Import]:
        return ()

    def why_barred(self, first: Path, target: Path) -> Message | None:
        """Why `target` may not be imported, directly or through other files, by the instruction file `first`."""
        return None


class FailedImport(NamedTuple):
    path: Path  # of the file that has it
    written: Import
    target: Path
    reason: Message


class Chain:
    """The rows of an agent that is started in `start`. Its adapter fills them with `add` and `skip`.

    `below` are the deeper folders to consider. `planned` has contents that stand in for what is on the disk.
    """

    def __init__(
        self, start: Path, below: Sequence[Path] = (), planned: Mapping[Path, bytes] | None = None
    ) -> None:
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

    @property
    def folders(self) -> list[Path]:
        """From the repository's root down to `start`, and then those below it."""
        return [*down_to(self.start), *self.below]

    def has(self, path: Path) -> bool:
        """Whether a file exists, on the disk or among the `planned` contents."""
        return path in self._planned or os.path.isfile(path)

    def read(self, path: Path) -> Document:
        if path in self._planned:
            return Document(path, self._planned[path])
        return read(path)

    def short(self, path: Path) -> str:
        return short_path(path, self.top)

    def place(self, folder: Path) -> Message:
        """Where a folder is from `start`, as the reason for loading its files."""
        if folder == self.start:
            return Message("context.here")
        if folder in self.below:
            return Message("context.below", folder=self.short(folder))
        return Message("context.above")

    def when(self, folder: Path) -> When:
        """When a folder's files are loaded: those further down only once the agent works there."""
        return "on-demand" if folder in self.below else "start"

    def put(self, row: Row) -> bool:
        """Add a row, unless its file has one that is loaded no later. Returns whether it was added."""
        real = os.path.realpath(row.path)
        known = self._rows.get(real)
        if known and EARLIEST_FIRST.index(known.loaded) <= EARLIEST_FIRST.index(row.loaded):
            return False
        self._rows.pop(real, None)
        self._rows[real] = row
        return True

    def skip(
        self, path: Path, reason: Message, kind: Part = "instructions", hidden_by: Path | None = None
    ) -> None:
        """List a file, if it exists, as one that the agent passes over."""
        if self.has(path):
            self.put(Row(path, kind, "never", reason, self.read(path).text, hidden_by=hidden_by))

    def add(
        self,
        path: Path,
        reason: Message,
        loaded: When = "start",
        kind: Part = "instructions",
        through: tuple[Path, ...] = (),
    ) -> None:
        """Load a file, if it exists, and what it imports. `through` are the files whose imports led to it."""
        if not self.has(path):
            return
        document = self.read(path)
        if document.refusal:
            self.put(Row(path, kind, "never", document.refusal.message))
            return
        lines = document.lines()
        shown = "\n".join(self.dialect.shown(lines))
        is_new = self.put(Row(path, kind, loaded, reason, shown, imported_by=next(iter(through), None)))
        if is_new and b"@" in document.data:
            for written in self.dialect.imports(lines):
                self._follow(written, (*through, path), loaded)

    def _follow(self, written: Import, through: tuple[Path, ...], loaded: When) -> None:
        """Load what an import in the last file of `through` names, or record why the agent doesn't."""
        path = through[-1]
        if not written.name.isprintable():
            return
        target = self._target(path, written.name)
        if not self.has(target) and (os.path.isdir(target) or not looks_like_file(written.name)):
            return
        reason = self._why_not_followed(written, target, through)
        if reason:
            self.failed.append(FailedImport(path, written, target, reason))
            self.put(Row(target, "import", "never", reason))
        else:
            place = f"{self.short(path)}:{written.line}"
            self.add(target, Message("context.imported", place=place), loaded, "import", through)

    def _target(self, importer: Path, name: str) -> Path:
        """The file that `@name` means in the file `importer`."""
        if self.dialect.sees_through_links and os.path.islink(importer):
            importer = Path(os.path.realpath(importer))
        if name.startswith("~/"):
            name = os.path.expanduser(name)
        return Path(os.path.normpath(importer.parent / name))

    def _why_not_followed(self, written: Import, target: Path, through: tuple[Path, ...]) -> Message | None:
        """Why the agent doesn't load an import, or None if it does. `through` are the files that led to it."""
        if not self.has(target):
            return Message("context.dead_import", name=written.name)
        if not written.followed:
            return Message("context.unseen_import", name=written.name)
        if os.path.realpath(target) in map(os.path.realpath, through):
            return Message("context.circular_import", name=written.name)
        if len(through) > self.dialect.max_depth:
            return Message("context.deep_import", name=written.name, limit=self.dialect.max_depth)
        return self.dialect.why_barred(through[0], target)


def rule_files(folder: Path, *suffixes: str) -> Iterator[Path]:
    """The files with these suffixes below a folder of rules, in order. Links are followed, each folder once."""
    seen = set()
    for current, folders, names in walk(folder, follow_links=True):
        real = os.path.realpath(current)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders.sort()
        yield from (Path(current, name) for name in sorted(names) if name.endswith(suffixes))
