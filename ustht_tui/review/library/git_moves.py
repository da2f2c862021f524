"""Telling what git did to a file from what was edited, by the log of where HEAD has been.

A file's *reviewed copy* has its contents as the person last accepted them. What git did is applied to that copy
too, so that only edits are left to review. A *mark* is how far a checkout's log has been applied.
"""

import time
from pathlib import Path
from typing import Any

from ustht_tui.files.document import checksum, signature_of
from ustht_tui.files.git import Checkout
from ustht_tui.files.git_objects import read_objects
from ustht_tui.files.reflog import Move, Reflog, log_file
from ustht_tui.review.library.carry import same_text, with_edit
from ustht_tui.review.library.copies import Copy
from ustht_tui.review.library.local_edits import LocalEdits

_STASHED_UNTRACKED = "refs/stash^3"  # the commit in which a stash keeps untracked files
_MAX_LEFT_AT = 50

Versions = dict[str, bytes | None]  # one file's contents, by commit


class Moves:
    """The moves of a checkout's HEAD, and what they did to files.

    Make it before reading the files, so that no move counts as handled whose files weren't seen.
    """

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.is_at_work = checkout.is_at_work
        self.log = log_file(checkout)
        self._reflog = Reflog(checkout)
        self._moves = self._reflog.moves

    @property
    def mark(self) -> list[Any]:
        """How far the log has been followed."""
        return self._reflog.mark

    def follow(self, files: dict[Path, tuple[Copy, bytes | None]], root: dict[str, Any]) -> dict[Path, Copy]:
        """Apply to each reviewed copy what git has done to its file since this checkout's mark.

        `files` has each file's reviewed copy and its present contents. `root` is their root's row in the table.
        """
        if not self._moves:
            return {path: copy for path, (copy, _) in files.items()}
        moves = self._reflog.since(*root.get("marks", {}).get(str(self.checkout.top), (0, "")))
        commits = {self._moves[-1].new, _STASHED_UNTRACKED}
        for move in moves:
            commits.update((move.old, move.new))
        commits.update(copy.shelved_from for copy, _ in files.values() if copy.shelved_from)
        stored = self._read([(commit, path) for path in files for commit in commits])
        local = LocalEdits(self.checkout, list(files), root.get("began", time.time()))
        followed = {}
        for path, (copy, data) in files.items():
            at_commit = {commit: stored.get((commit, path)) for commit in commits}
            copy, reviewed = _after_moves(path, copy, moves, at_commit, local)
            followed[path] = self._after_put_back(path, copy, reviewed, data, at_commit)
        return followed

    def _after_put_back(
        self, path: Path, copy: Copy, reviewed: bytes | None, data: bytes | None, at_commit: Versions
    ) -> Copy:
        """One file's reviewed copy after a stash or a restore, which aren't in the log. `data` is the file now.

        If git put the file back as in HEAD, the copy follows, and keeps its former contents as `shelved`. When a
        stash brings those back, they count as reviewed again.
        """
        head = self._moves[-1].new
        if copy.is_whole and same_text(reviewed, data):
            return copy.holding(data)
        if copy.shelved_from:
            unstashed = with_edit(reviewed, at_commit[copy.shelved_from], copy.shelved)
            if same_text(unstashed, data):
                return Copy.of(data, copy.mode)._replace(left_at=copy.left_at)
        if not same_text(at_commit[head], data) or copy.committed == str(checksum(at_commit[head])):
            return copy
        # The file is as in HEAD. That counts as reviewed only if it was git that made it so.
        if data is None:
            stashed = at_commit[_STASHED_UNTRACKED]
            is_gits_doing = stashed is not None and same_text(stashed, reviewed)
        else:
            signature = signature_of(path)
            is_gits_doing = bool(signature and self.checkout.has_seen(signature))
        if not is_gits_doing:
            return copy
        if reviewed is None:
            return copy.holding(data)
        return copy.holding(data)._replace(shelved_from=head, shelved=reviewed)

    def _read(self, wanted: list[tuple[str, Path]]) -> dict[tuple[str, Path], bytes]:
        """Read files as they are in commits. Without git nothing is found, and every difference waits."""
        top = self.checkout.top
        names = {(commit, path): f"{commit}:{path.relative_to(top).as_posix()}" for commit, path in wanted}
        stored = read_objects(top, list(names.values()))
        return {key: stored[name] for key, name in names.items() if name in stored}


def _after_moves(
    path: Path, copy: Copy, moves: list[Move], at_commit: Versions, local: LocalEdits
) -> tuple[Copy, bytes | None]:
    """Apply what checkouts, merges and the like did to a file.

    Committing an unreviewed edit doesn't make it reviewed: its checksum is noted as `committed`, and a later move
    to those contents isn't applied. Nor is an edit that was committed in another worktree, or on a branch that no
    look saw. Returns the copy and the reviewed contents, which may have grown too large for a copy to hold.
    """
    reviewed = copy.data
    for move in moves:
        old = at_commit[move.old]
        new = at_commit[move.new]
        if old == new:
            continue
        new_checksum = str(checksum(new))
        if move.kind == "commit":
            if not same_text(new, reviewed):
                copy = copy._replace(committed=new_checksum)
        elif copy.is_whole and copy.committed != new_checksum:
            if same_text(old, reviewed):
                copy = copy._replace(left_at=[*copy.left_at, move.old][-_MAX_LEFT_AT:])
            from_git = local.taken_out(path, move, new, copy.left_at)
            reviewed = with_edit(reviewed, old, from_git)
            copy = copy.holding(reviewed)
            carries_an_edit = from_git != new or copy.committed == str(checksum(old))
            if carries_an_edit and not same_text(new, reviewed):
                copy = copy._replace(committed=new_checksum)
    return copy, reviewed
