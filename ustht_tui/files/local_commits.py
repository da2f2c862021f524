"""Telling the commits that were made in this repository from those that came from elsewhere.

Removing a worktree and its branch removes git's record of what was committed there. So a commit counts as made here
if its author is someone who has run git here, and no clone, fetch, pull or patch brought it.
"""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ustht_tui.files.document import read_bytes
from ustht_tui.files.git import Checkout
from ustht_tui.files.git_command import read_git
from ustht_tui.files.reflog import NO_COMMIT
from ustht_tui.messages import Refusal

_MAX_ORIGINALS = 200
_MAX_PUSHES = 20
_PUSHED = "update by push"
_FROM_ITSELF = re.compile(r"(?:pull|fetch)(?: -\S+)* \.[ :]")
_BROUGHT = re.compile(r"clone:|fetch|push$|pull.*(?:: [Ff]ast-forward|: storing|\(start\): )")
_MERGED_BY_PULL = re.compile(r"pull.*: Merge made")


class Commit(NamedTuple):
    id: str
    parents: list[str]  # `NO_COMMIT` for the first commit
    author: str
    time: int


class _Logged(NamedTuple):
    """A line in the log of any ref."""

    commit: str
    parents: list[str]
    ref: str
    user: str
    action: str


class LocalCommits:
    """Finds the commits that were made here since a time, and that change one of some paths."""

    def __init__(self, checkout: Checkout, paths: Sequence[str], since: float) -> None:
        self._checkout = checkout
        self._paths = paths
        self._since = int(since)

    def between(self, old: Collection[str], new: Collection[str]) -> list[Commit]:
        """Those in the history of `new` but not of `old`, oldest first."""
        recent = [commit for commit in self._log(new, old) if commit.time >= self._since]
        if not recent:
            return []
        patches = {line.commit for line in self._logged if line.action.startswith("am:")}
        ours = [commit for commit in recent if self.is_by_us(commit) and commit.id not in patches]
        if not ours:
            return []
        not_brought = {commit.id for commit in self._log(new, [*old, *self._brought])}
        if any(commit.id not in not_brought for commit in ours):
            not_brought |= self._pushed_first(old)
        return [commit for commit in reversed(ours) if commit.id in not_brought]

    def from_elsewhere(self, old: str, new: str) -> list[Commit]:
        """The commits in the history of `new` but not of `old` that another repository made, oldest first."""
        commits = self._log([new], [old], "--full-history")  # or a change that both sides made is left out
        if not commits:
            return []
        ours = {*self._history([new], [old, *self._brought]), *self._pushed_first([old])}
        return [commit for commit in reversed(commits) if commit.id not in ours]

    def is_by_us(self, commit: Commit) -> bool:
        """Whether its author is someone who has run git here."""
        return commit.author in self._users

    @cached_property
    def _users(self) -> set[str]:
        return {line.user for line in self._logged}

    def _pushed_first(self, old: Collection[str]) -> set[str]:
        """The commits outside the history of `old` that were pushed from here before a fetch brought them back."""
        pushes = {line.commit for line in self._logged if line.action == _PUSHED}
        new_pushes = [commit for commit in self._history(pushes, old) if commit in pushes]
        found: set[str] = set()
        for push in new_pushes[:_MAX_PUSHES]:
            later = {push, *self._history(self._brought, [push], "--ancestry-path")}
            found.update(commit.id for commit in self._log([push], [*old, *(self._brought - later)]))
        return found

    def _history(self, tips: Iterable[str], without: Iterable[str], *flags: str) -> list[str]:
        """The id of every commit in the history of `tips` but not of `without`, newest first."""
        given = _revisions(tips, without)
        return [id for (id,) in self._rows("rev-list", "--ignore-missing", *flags, "--stdin", given=given)]

    def originals(self, commits: Sequence[Commit], known: Iterable[str]) -> list[Commit]:
        """The commits that a rebase or a cherry-pick may have copied to make these.

        They are the newest that came from elsewhere or are in the history of `known`, and aren't in that of `commits`.
        """
        ids = [commit.id for commit in commits]
        return self._log([*known, *self._brought], ids, f"--max-count={_MAX_ORIGINALS}")

    def _log(self, tips: Iterable[str], without: Iterable[str], *flags: str) -> list[Commit]:
        """The commits that change the paths, in the history of `tips` but not of `without`, newest first."""
        wanted = set(tips) - {NO_COMMIT}
        if not wanted:  # git would take HEAD
            return []
        given = _revisions(wanted, without) + os.fsencode("\n".join(["--", *self._paths, ""]))
        words = ("log", "--topo-order", "--no-follow", "--no-show-signature", "--ignore-missing", *flags)
        shown = ("--format=%H%x00%P%x00%ae%x00%ct", "--stdin")
        return [
            Commit(id, parents.split() or [NO_COMMIT], author.lower(), int(time or 0))
            for id, parents, author, time in self._rows("--literal-pathspecs", *words, *shown, given=given)
        ]

    @cached_property
    def _logged(self) -> list[_Logged]:
        shown = "--format=%H%x00%P%x00%gD%x00%ge%x00%gs"
        rows = self._rows("log", "--walk-reflogs", "--all", "--no-show-signature", shown, "--")
        return [
            _Logged(commit, parents.split(), ref.partition("@{")[0], user.lower(), action)
            for commit, parents, ref, user, action in rows
        ]

    @cached_property
    def _brought(self) -> set[str]:
        """The ends of the histories that came from another repository. What was pushed from here didn't."""
        logged_refs = {line.ref for line in self._logged}
        remote_refs = self._rows("for-each-ref", "--format=%(objectname)%00%(refname)", "refs/remotes")
        found = {commit for commit, ref in remote_refs if ref not in logged_refs}
        for line in self._logged:
            if _FROM_ITSELF.match(line.action):
                continue
            if _MERGED_BY_PULL.match(line.action):
                found.update(line.parents[1:])
            elif _BROUGHT.match(line.action) or (
                line.ref.startswith("refs/remotes/") and line.action != _PUSHED
            ):
                found.add(line.commit)
        return found | self._last_fetched()

    def _last_fetched(self) -> set[str]:
        try:
            lines = os.fsdecode(read_bytes(self._checkout.git_dir / "FETCH_HEAD")[0] or b"").splitlines()
        except Refusal:
            return set()
        return {line.partition("\t")[0] for line in lines if not line.endswith((" of .", "\t."))}

    def _rows(self, *words: str, given: bytes = b"") -> list[list[str]]:
        output = os.fsdecode(read_git(self._checkout.top, *words, given=given).output)
        return [line.split("\0") for line in output.split("\n") if line]


def _revisions(tips: Iterable[str], without: Iterable[str]) -> bytes:
    """A range of commits, as git reads it from its input."""
    lines = [*tips, *(f"^{commit}" for commit in set(without) - {NO_COMMIT})]
    return os.fsencode("".join(f"{line}\n" for line in lines))
