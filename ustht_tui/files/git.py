"""What git's own files say about a checkout. Reading them is quick, so `add` and the hooks can ask."""

import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from ustht_tui import system
from ustht_tui.files.disk import names_in
from ustht_tui.files.document import Signature, read_bytes, signature_of
from ustht_tui.messages import Refusal

# Each exists while an operation is under way, or has stopped for a conflict.
_UNDER_WAY = ("rebase-merge", "rebase-apply", "MERGE_HEAD")
_UNDER_WAY_REFS = ("CHERRY_PICK_HEAD", "REVERT_HEAD")  # files too, unless the repository uses reftables
_ABANDONED_LOCK_SECONDS = 60  # a git that crashed leaves its lock for ever
_MAX_INDEX_BYTES = 512 * 1024 * 1024
_WHOLE_NAMES = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # version 4 of the index abbreviates names


class Checkout(NamedTuple):
    top: Path  # of the working tree
    git_dir: Path  # its HEAD and index
    common_dir: Path  # what all worktrees share: refs, config and info/exclude

    @property
    def is_linked(self) -> bool:
        """Whether `git worktree add` made it."""
        return self.git_dir != self.common_dir

    @property
    def main(self) -> Path | None:
        """The main checkout, if this is a linked worktree of a repository that has one."""
        linked = self.is_linked and self.common_dir.name == ".git"
        return self.common_dir.parent if linked else None

    @property
    def is_at_work(self) -> bool:
        """Whether git is writing to the checkout, or has stopped in a merge, rebase, cherry-pick or revert."""
        lock = signature_of(self.git_dir / "index.lock")
        if lock and time.time() - lock.modified_ns / 1e9 < _ABANDONED_LOCK_SECONDS:
            return True
        if any(self._has(name) for name in (*_UNDER_WAY, *_UNDER_WAY_REFS)):
            return True
        # Only git can read a reftable. It writes MERGE_MSG before either ref, so it is seldom asked.
        if not (self._has("reftable") and self._has("MERGE_MSG")):
            return False
        from ustht_tui.files.git_command import read_git

        found = read_git(self.top, "rev-list", "--ignore-missing", "--max-count=1", *_UNDER_WAY_REFS, "--")
        return bool(found.output)

    def _has(self, name: str) -> bool:
        return os.path.lexists(self.git_dir / name)

    def has_seen(self, file: Signature) -> bool:
        """Whether git wrote or staged a file, and nobody has written to it since.

        Every version of the index keeps a file's time, device and inode side by side; on Windows the inode is 0.
        """
        index = signature_of(self.git_dir / "index")
        if not index or index.modified_ns < file.modified_ns:
            return False
        seconds, nanoseconds, inode = (
            re.escape((number % 2**32).to_bytes(4, "big"))
            for number in (*divmod(file.modified_ns, 10**9), file.inode)
        )
        entry = re.compile(b"%b%b.{4}(?:%b|\0{4})" % (seconds, nanoseconds, inode), re.DOTALL)
        return bool(entry.search(_bytes_in(self.git_dir / "index", _MAX_INDEX_BYTES)))

    def may_track(self, path: Path) -> bool:
        """Whether git's index may have this file. Also true if git can't say, and at times for a namesake elsewhere."""
        if not os.path.lexists(self.git_dir / "index"):
            return False
        index = _bytes_in(self.git_dir / "index", _MAX_INDEX_BYTES)
        is_split = any(name.startswith("sharedindex.") for name in names_in(self.git_dir))
        if index.startswith(_WHOLE_NAMES) and not is_split:
            return os.fsencode(f"/{path.name}\0") in index
        from ustht_tui.files.git_command import read_git

        listed = read_git(path.parent, "--literal-pathspecs", "ls-files", "--", path.name)
        return bool(listed.output) or not listed.ok


def find_checkout(start: Path) -> Checkout | None:
    """The innermost checkout that holds `start`."""
    return next(filter(None, map(checkout_at, (start, *start.parents))), None)


def checkout_at(folder: Path) -> Checkout | None:
    """The checkout whose top is this very folder, or None."""
    git_dir = folder / ".git"
    if os.path.isfile(git_dir):  # a linked worktree or a submodule
        git_dir = Path(system.real_path(folder / line_in(git_dir).removeprefix("gitdir: ")))
    if not os.path.isfile(git_dir / "HEAD"):
        return None
    common = line_in(git_dir / "commondir")
    return Checkout(folder, git_dir, Path(system.real_path(git_dir / common)) if common else git_dir)


def in_every_worktree(folder: Path) -> list[Path]:
    """`folder` first, then the same place in each other checkout that git has on record."""
    if not (checkout := find_checkout(folder)):
        return [folder]
    tops = [checkout.top, *filter(None, [checkout.main]), *worktree_records(checkout).values()]
    return list(dict.fromkeys(top / folder.relative_to(checkout.top) for top in tops))


def worktree_records(checkout: Checkout) -> dict[Path, Path]:
    """Git's record of each linked worktree, with the worktree's folder, which may be gone."""
    records = checkout.common_dir / "worktrees"
    links = {records / name: line_in(records / name / "gitdir") for name in sorted(names_in(records))}
    return {record: Path(system.real_path(record / link)).parent for record, link in links.items() if link}


def line_in(path: Path) -> str:
    """The text of one of git's one-line files, or "" if it can't be read."""
    return os.fsdecode(_bytes_in(path, 8192).partition(b"\0")[0]).strip()


def _bytes_in(path: Path, limit: int) -> bytes:
    try:
        return read_bytes(path, limit)[0] or b""
    except Refusal:
        return b""
