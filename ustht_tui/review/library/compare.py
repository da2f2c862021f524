"""Comparing the watched files with their reviewed copies. Whoever lets it write holds the user's lock.

A *reviewed copy* is a file as the person last accepted it; a file that differs from it *waits* for review. A *root*
is a watched folder or file, and a *sparse* one is a repository of which only a few files are watched. Roots and
files each have a row in a stored table. `real` is a path with its links resolved.
"""

import json
import os
import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.files import disk
from ustht_tui.files.document import checksum, read_bytes, signature_of
from ustht_tui.files.git import checkout_at
from ustht_tui.messages import Refusal
from ustht_tui.review.library import copies
from ustht_tui.review.library.copies import Copy
from ustht_tui.review.library.git_moves import Moves
from ustht_tui.review.library.tables import Tables
from ustht_tui.review.library.watched import Survey, Watched

_SAME_TICK_NS = 2 * 10**9  # a file this fresh can be written again without its times changing
_ABSENCE_KEPT_NS = 30 * 86400 * 10**9  # so that keeping a deletion can be undone
_MISSING_PROJECT_KEPT_SECONDS = 180 * 86400  # it may have been moved, or be on a disk that is unplugged


class Difference(NamedTuple):
    """A watched file that isn't as it was reviewed."""

    real: Path
    watched: Watched
    reviewed: Copy
    data: bytes | None  # the file now

    @property
    def kind(self) -> str:
        if self.data is None:
            return "deleted"
        if self.reviewed.checksum:
            return "edited"
        return "added"

    @property
    def is_owner(self) -> bool:
        """Whether it is an index, or the main file of a skill or rule that has a folder."""
        return str(self.real) == self.watched.owner


class Comparison:
    """Compares, as it is made, every surveyed file with its reviewed copy.

    What is in a root that is seen for the first time, and what git did, count as reviewed. With `write`, the copies
    and tables are updated accordingly.
    """

    def __init__(self, survey: Survey, *, write: bool) -> None:
        self.differences: list[Difference] = []
        self.git_is_at_work = False  # some files were passed over, and are worth another look soon
        self._survey = survey
        self._write = write
        self._tables = Tables(survey.project, write=write)
        self._roots = self._tables.roots
        self._files = self._tables.files
        before = json.dumps([self._roots, self._files])
        self._room = copies.room_left(self._files)
        self._checkout_at = cache(checkout_at)
        self._moves_of = cache(Moves)
        self._moves_in = cache(self._find_moves)
        files = self._known_files()
        # Git's logs are read before any file is.
        checkouts = {(watched.root, self._moves_in(real.parent)) for real, watched in files.items()}
        checkouts.update((root, self._moves_in(Path(root))) for root in survey.roots)
        self._find_differences(files)
        self._record_roots(checkouts)
        self._forget_deleted_projects()
        self.git_logs = sorted({git.log for _, git in checkouts if git})
        if write and json.dumps([self._roots, self._files]) != before:
            copies.write_table("files", self._files)
            copies.write_table("roots", self._roots)  # last: a first look that is killed starts again

    def _find_moves(self, folder: Path) -> Moves | None:
        """The moves of HEAD in the checkout that holds the folder, if one does."""
        for place in (folder, *folder.parents):
            checkout = self._checkout_at(place)
            if checkout:
                return self._moves_of(checkout)
        return None

    def _known_files(self) -> dict[Path, Watched]:
        """The files that the survey found, and those found before in its roots, which may have been deleted."""
        survey = self._survey
        files = dict(survey.files)
        for name, row in list(self._files.items()):
            if row.get("root") not in survey.roots:
                continue
            real = Path(name)
            if real in files:
                continue
            is_sparse = survey.roots[row["root"]]
            if is_sparse and signature_of(real) and real.lstat().st_ctime_ns < survey.began:
                self._forget(name)  # an ordinary file of the repository
            else:
                files[real] = Watched(row["path"], row["source"], row["root"], row["owner"])
        return files

    def _find_differences(self, files: dict[Path, Watched]) -> None:
        """Fill `differences`, and note each differing file's checksum in its row, for `_was_waiting`."""
        by_checkout: dict[tuple[str, Moves | None], list[Difference]] = defaultdict(list)
        # Support files come last, in case there is no room for all.
        for real in sorted(files, key=lambda real: real.suffix != ".md"):
            difference = self._compare(real, files[real])
            if difference:
                by_checkout[files[real].root, self._moves_in(real.parent)].append(difference)
        for (root, git), differences in by_checkout.items():
            if git:
                differences = self._without_git(root, git, differences)
            self.differences += differences
        for difference in self.differences:
            self._files[str(difference.real)]["waits"] = str(checksum(difference.data))

    def _compare(self, real: Path, watched: Watched) -> Difference | None:
        """Compare one file with its reviewed copy, and return None if they agree or the file can't be read.

        A first copy is taken if the root is new or the copy is damaged. The row's `alike` has the stamp at which
        the two last agreed, so that neither is read again until one changes.
        """
        row = self._files.setdefault(str(real), {})
        place = self._tables.place_of(real)
        is_new_root = watched.root not in self._roots and row.get("root") not in self._roots
        row.update(watched._asdict())
        stamp = _stamp(real, place)
        if stamp and row.get("alike") == stamp:
            return None
        try:
            data = read_bytes(real)[0]
        except Refusal:  # the library lists it with the cause
            return None
        copy = copies.load(place)
        if copy is None and (is_new_root or place.exists()):
            copy = self._keep(real, Copy.of(data, copies.mode_of(real)))
        if (copy or Copy()).checksum != checksum(data):
            return Difference(real, watched, copy or Copy(), data)
        if copy and not copy.is_whole and len(data or b"") <= min(self._room, copies.MAX_FILE_BYTES):
            copy = self._keep(real, copy.holding(data))
        signature = signature_of(place)
        row.update(alike=stamp, size=signature.size if signature else 0)
        if data is None:
            row["alike"] = None
            if not signature or time.time_ns() - signature.modified_ns > _ABSENCE_KEPT_NS:
                self._forget(str(real))
        return None

    def _keep(self, real: Path, copy: Copy) -> Copy:
        """Make this the file's reviewed copy, without the contents if there is no room for them."""
        size = len(copy.data or b"")
        if size > self._room:
            copy = copy._replace(data=None)
        else:
            self._room -= size
        if self._write:
            copies.save(copies.place_of(real), copy.to_bytes())
        return copy

    def _forget(self, name: str) -> None:
        """Drop a file's row and its reviewed copy."""
        del self._files[name]
        if self._write:
            disk.remove(copies.place_of(Path(name)))

    def _without_git(self, root: str, git: Moves, group: list[Difference]) -> list[Difference]:
        """The differences that are left once git's changes are applied to the reviewed copies.

        While a git command is under way that can't be told, so only those that were known before are returned.
        """
        if git.is_at_work:
            self.git_is_at_work = True
            return list(filter(self._was_waiting, group))
        row = self._roots.get(root, {"marks": {str(git.checkout.top): git.mark}})
        followed = git.follow({each.real: (each.reviewed, each.data) for each in group}, row)
        left = []
        for difference in group:
            copy = followed[difference.real]
            if copy != difference.reviewed:
                mode = copy.mode or copies.mode_of(difference.real)
                copy = self._keep(difference.real, copy._replace(mode=mode))
            if copy.checksum != checksum(difference.data):
                left.append(difference._replace(reviewed=copy))
        return left

    def _was_waiting(self, difference: Difference) -> bool:
        """Whether the file already waited with these contents at an earlier comparison."""
        return self._files[str(difference.real)].get("waits") == str(checksum(difference.data))

    def _record_roots(self, checkouts: set[tuple[str, Moves | None]]) -> None:
        """Record the survey's roots, and for each how far the logs of its checkouts have been followed."""
        survey = self._survey
        for root, sparse in survey.roots.items():
            row: dict[str, Any] = self._roots.setdefault(root, {"marks": {}})
            if not os.path.isdir(row.get("project", "")):
                row["project"] = str(survey.project)
            row["sparse"] = sparse
            row.setdefault("began", time.time())
        for root, git in checkouts:
            marks = self._roots[root].setdefault("marks", {})
            if git and not (git.is_at_work and str(git.checkout.top) in marks):
                marks[str(git.checkout.top)] = git.mark

    def _forget_deleted_projects(self) -> None:
        """Drop the roots and copies of projects that have been missing for long."""
        now = time.time()
        projects = {row.get("project", "") for row in self._roots.values()}
        deleted = {project for project in projects if not os.path.isdir(project)}
        gone = set()
        for root, row in self._roots.items():
            if row.get("project") not in deleted or os.path.exists(root):
                row.pop("missing_since", None)
            elif now - row.setdefault("missing_since", now) > _MISSING_PROJECT_KEPT_SECONDS:
                gone.add(root)
        for name in [name for name, row in self._files.items() if row.get("root") in gone]:
            self._forget(name)
        for root in gone:
            del self._roots[root]
        if gone:
            self._tables.forget_missing_projects()


def _stamp(real: Path, place: Path) -> list[int] | None:
    """Numbers that change whenever the file or its copy does. None if the file is too fresh to trust them."""
    try:
        file = os.stat(real)
        copy = os.stat(place)
    except OSError:
        return None
    if time.time_ns() - max(file.st_ctime_ns, file.st_mtime_ns) < _SAME_TICK_NS:
        return None
    return [file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns, copy.st_ino, copy.st_mtime_ns]
