"""Where HEAD has been, which tells what git brought from what was edited here and then committed."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ustht_tui.files.document import signature_of
from ustht_tui.files.git import Checkout

# `commit` records what was edited here, and `merge commit` ends a merge that had stopped.
# `pull` is any other way to get commits.
Kind = Literal["commit", "merge commit", "checkout", "reset", "pull"]
NO_COMMIT = "0" * 40
_KINDS: dict[str, Kind] = {
    "commit": "commit",
    "commit (amend)": "commit",
    "commit (initial)": "commit",
    "commit (merge)": "merge commit",
    "checkout": "checkout",
    "clone": "checkout",
    "reset": "reset",
}
_LEFT_BRANCH = re.compile(r"checkout: moving from (\S+) to ")
_REBASE_STEP = re.compile(r"(?:pull|rebase).*? \((\w+)\): ")


class Move(NamedTuple):
    """One change of HEAD, from one commit to another."""

    old: str
    new: str
    kind: Kind
    branch: str = ""  # that was checked out afterwards
    is_revert: bool = False
    rebase_step: str = ""  # git's word for it, such as start, pick or finish


class Rebase(NamedTuple):
    """A finished rebase, as three commits."""

    before: str
    onto: str
    after: str


def log_file(checkout: Checkout) -> Path:
    """The file that changes whenever HEAD moves."""
    tables = checkout.git_dir / "reftable/tables.list"
    return tables if tables.exists() else checkout.git_dir / "logs/HEAD"


def log_stamp(checkout: Checkout) -> str:
    """A text that changes whenever HEAD moves. It starts no git."""
    signature = signature_of(log_file(checkout))
    return " ".join(map(str, signature or ()))


class Reflog:
    """The moves of a checkout's HEAD, as they were when this was made."""

    def __init__(self, checkout: Checkout) -> None:
        self.stamp = log_stamp(checkout)
        self.moves = _read_moves(checkout.top, self.stamp)

    @property
    def mark(self) -> list[Any]:
        """The end of the log, to go on from later."""
        return [len(self.moves), self.moves[-1].new if self.moves else ""]

    def since(self, count: int, commit: str, *, apart: tuple[Kind, ...] = ("merge commit",)) -> list[Move]:
        """The moves after a mark, which is the number of moves then and the last one's commit.

        Those of one kind in a row are joined, unless it is kept `apart`, since a rebase takes commits away and brings
        them back. If the log no longer has the commit, the result is one checkout from it to the present HEAD.
        """
        joined: list[Move] = []
        for move in self.each_since(count, commit):
            if joined and joined[-1].kind == move.kind and move.kind not in apart:
                joined[-1] = move._replace(old=joined[-1].old)
            else:
                joined.append(move)
        return joined

    def each_since(self, count: int, commit: str) -> list[Move]:
        """The same moves, not joined."""
        ends = [move.new for move in self.moves]
        if count and ends[count - 1 : count] != [commit]:  # git has pruned the log, or it is a new clone
            if commit not in ends:
                return [last._replace(old=commit, kind="checkout") for last in self.moves[-1:]]
            count = len(ends) - ends[::-1].index(commit)
        return self.moves[count:]

    def rebases_since(self, count: int, commit: str) -> list[Rebase]:
        """The rebases that finished after a mark, wherever they started."""
        first_new = len(self.moves) - len(self.each_since(count, commit))
        rebases = []
        start = None
        for position, move in enumerate(self.moves):
            if move.rebase_step == "start":
                start = move
            elif move.rebase_step == "finish" and start and position >= first_new:
                rebases.append(Rebase(start.old, start.new, move.new))
        return rebases

    def committed(self) -> set[str]:
        """The commits that `git commit` made in this checkout."""
        return {move.new for move in self.moves if move.kind in ("commit", "merge commit")}

    def reverts(self) -> set[str]:
        """The commits that `git revert` made in this checkout."""
        return {move.new for move in self.moves if move.is_revert}


def current_branch(top: Path) -> str:
    """The branch's short name, or "" where HEAD is detached."""
    from ustht_tui.files.git_command import read_git  # most hooks start no git

    return os.fsdecode(read_git(top, "symbolic-ref", "--quiet", "--short", "HEAD").output).strip()


@lru_cache(maxsize=16)
def _read_moves(top: Path, stamp: str) -> list[Move]:
    """Ask git for the moves of HEAD, oldest first. `stamp` is there only to outdate the cache."""
    from ustht_tui.files.git_command import read_git

    if not stamp:
        return []
    log = read_git(top, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
    lines = [line.partition(" ") for line in os.fsdecode(log.output).split("\n") if line]
    olds = [commit for commit, _, _ in lines[1:]] + [NO_COMMIT]
    branch = current_branch(top)
    moves = []
    for (new, _, subject), old in zip(lines, olds, strict=False):
        action = subject.partition(":")[0]
        move = Move(old, new, _KINDS.get(action, "pull"), branch, is_revert=action == "revert")
        step = _REBASE_STEP.match(subject)
        if step:
            move = move._replace(rebase_step=step[1])
        moves.append(move)
        left = _LEFT_BRANCH.match(subject)
        if left:
            branch = left[1]
    return moves[::-1]
