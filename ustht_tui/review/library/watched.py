"""Finding the files that are watched for edits. Each library kind says which of its own those are."""

import os
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.library.interface import LibraryKind, Watchlist
from ustht_tui.library.kinds import KIND_OF_UNLISTED_FILES, KINDS, WATCH_ORDER
from ustht_tui.review.library.copies import root_of


class Watched(NamedTuple):
    """A watched file. Its fields are stored in the table of files, under these names."""

    path: str  # as the library names it, perhaps through a link
    source: str  # the name of its library kind; empty if none lists it
    root: str  # the watched folder or file that holds it
    owner: str = ""  # the index of a memory; the main file of a skill or rule that has a folder

    @property
    def library_kind(self) -> LibraryKind:
        return KINDS.get(self.source, KIND_OF_UNLISTED_FILES)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


class Survey(Watchlist):
    """The watched roots of a project, and the files in them now.

    A root is a folder or a single file. What is in it when it is first seen counts as reviewed.
    """

    def __init__(self, settings: Settings) -> None:
        self.project = settings.project
        self.began = time.time_ns()
        self.roots: dict[str, bool] = {}  # whether it is sparse: a repository, of which few files count
        self.files: dict[Path, Watched] = {}  # by real path
        self._real = cache(_real)  # most files are asked about two or three times
        for kind in WATCH_ORDER:
            kind.watch(self, settings)

    def watch(self, *paths: Path) -> None:
        """Make each path a root, in which any file that is added to the survey counts."""
        for path in paths:
            self.roots[os.path.realpath(path)] = False

    def watch_sparsely(self, folder: Path) -> None:
        """Make a repository a root in which only the files added with `may_be_sparse` count."""
        self.roots.setdefault(os.path.realpath(folder), True)

    def has_file(self, path: Path) -> bool:
        return self._real(path) in self.files

    def add_file(
        self, kind: LibraryKind, path: Path, *, owner: Path | None = None, may_be_sparse: bool = False
    ) -> None:
        """Add a file to the survey. One that no root covers becomes a root itself, or its own folder does.

        `owner` is its index or its skill's main file. `may_be_sparse` lets a sparse root cover it.
        """
        real = self._real(path)
        root = root_of(real, self.roots)
        counts_in_sparse_root = may_be_sparse and real.name == path.name
        if root is None or (self.roots[root] and not counts_in_sparse_root):
            # A link leads here. The file may be much older than the link, and so must not count as added.
            has_own_folder = path == owner and not kind.has_index
            self.watch(real.parent if has_own_folder else real)
            root = root_of(real, self.roots) or str(real)
        known = self.files.get(real)
        # A file that is found both through a link and by its own path goes by the latter.
        if known is None or (path == real and Path(known.path) != real):
            real_owner = str(self._real(owner)) if owner else ""
            self.files[real] = Watched(str(path), kind.name, root, real_owner)
