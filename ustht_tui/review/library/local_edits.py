"""The edits to watched files that a checkout or a merge only carries: committed in this repository, never reviewed."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.document import checksum
from ustht_tui.files.git import Checkout
from ustht_tui.files.git_objects import read_objects
from ustht_tui.files.local_commits import Commit, LocalCommits
from ustht_tui.files.reflog import Move, Reflog
from ustht_tui.review.library import copies
from ustht_tui.review.library.carry import with_edit


class _Edit(NamedTuple):
    """What one commit did to a file. None stands for no file."""

    before: bytes | None
    after: bytes | None

    @property
    def changed_lines(self) -> tuple[Counter[bytes], Counter[bytes]]:
        """The lines that went and those that came, which a rebase or a cherry-pick keeps."""
        before = Counter((self.before or b"").splitlines())
        after = Counter((self.after or b"").splitlines())
        return before - after, after - before


class LocalEdits:
    """Finds such edits in some files of a checkout. `since` is the time of the first look at them."""

    def __init__(self, checkout: Checkout, paths: Sequence[Path], since: float) -> None:
        self._checkout = checkout
        self._names = {path: path.relative_to(checkout.top).as_posix() for path in paths}
        self._local = LocalCommits(checkout, list(self._names.values()), since)
        self._between = cache(self._local.between)  # most files ask the same

    def taken_out(self, path: Path, move: Move, new: bytes | None, left_at: Sequence[str]) -> bytes | None:
        """A file's contents after a move, `new`, without such edits. It was as reviewed in the commits `left_at`."""
        known = frozenset((move.old, *left_at))
        reverts = Reflog(self._checkout).reverts()
        commits = [commit for commit in self._between(known, (move.new,)) if commit.id not in reverts]
        edits = self._edits(path, commits)
        if not edits:
            return new
        copied = [edit.changed_lines for edit in self._edits(path, self._local.originals(commits, known))]
        kept = self._reviewed_in_other_checkouts(path)
        for edit in reversed(edits):
            if kept & _checksums(edit.after):  # and so was all that came before
                break
            if edit.changed_lines not in copied:
                new = with_edit(new, edit.after, edit.before)
        return new

    def _edits(self, path: Path, commits: Sequence[Commit]) -> list[_Edit]:
        """What these commits, other than merges, did to the file."""
        name = self._names[path]
        pairs = [(f"{c.parents[0]}:{name}", f"{c.id}:{name}") for c in commits if len(c.parents) == 1]
        stored = read_objects(self._checkout.top, [wanted for pair in pairs for wanted in pair])
        edits = (_Edit(stored.get(before), stored.get(after)) for before, after in pairs)
        return [edit for edit in edits if edit.before != edit.after]

    def _reviewed_in_other_checkouts(self, path: Path) -> set[str | None]:
        """The checksums of the reviewed copies of the file's namesakes. A removed worktree's are still there."""
        ending = f"/{self._names[path]}"
        twins = (twin for twin in self._watched if twin != path and twin.as_posix().endswith(ending))
        return {copy.checksum for copy in map(copies.load, map(copies.place_of, twins)) if copy}

    @cached_property
    def _watched(self) -> list[Path]:
        return list(map(Path, copies.read_table("files")))


def _checksums(data: bytes | None) -> set[str | None]:
    """The checksums that a committed file can have in a checkout, where git may convert its line ends."""
    if data is None:
        return {None}
    return {checksum(data), checksum(data.replace(b"\n", b"\r\n"))}
