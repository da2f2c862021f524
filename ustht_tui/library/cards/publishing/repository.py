"""A card library's git repository. Nothing here touches its checkout, index or local branches."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ustht_tui.files import process, stopping
from ustht_tui.files.git_command import GitPolicy, base_environment, read_git, run_git
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.messages import Message, Refusal

_SCRATCH_PREFIX = "ustht-publish-"
_WORKTREE_NAME = "ustht-card"
_ABANDONED_SECONDS = 24 * 3600
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")
_REGULAR_FILE_MODE = "100"  # how 100644 and 100755 begin
# The first would point `gh` at another repository, and the others change its output.
_DROPPED_GH_VARIABLES = ("GH_REPO", "GH_FORCE_TTY", "CLICOLOR_FORCE")
_UNATTENDED_GH = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1"}


def unattended_environment() -> dict[str, str]:
    """The environment for `gh` and the gates: git's own, with no prompts and no colour."""
    kept = {name: value for name, value in base_environment().items() if name not in _DROPPED_GH_VARIABLES}
    return kept | _UNATTENDED_GH


def require_success(name: str, finished: process.Finished, timeout: float) -> str:
    """Return a command's output, or refuse with its last lines if it failed or timed out."""
    if finished.status is None:
        raise Refusal("publish.timed_out", command=name, seconds=f"{timeout:g}")
    if finished.status != 0:
        said = [line.strip() for line in finished.tail(8) if line.strip() and not line.startswith("hint:")]
        raise Refusal("publish.command_failed", command=name, cause=" ".join(said) or finished.status)
    return finished.text


class Git:
    """Runs git in one folder for publishing: it may write and reach the remote, and stops when ustht does."""

    def __init__(self, folder: Path, timeout: float) -> None:
        self.folder = folder
        self.timeout = timeout
        self._policy = GitPolicy(may_reach_remote=True, may_write=True, stoppable=True, seconds=timeout)

    def attempt(self, *words: str, given: bytes = b"") -> process.Finished:
        """Run a command that is allowed to fail."""
        return run_git(self.folder, *words, policy=self._policy, given=given)

    def run(self, *words: str) -> str:
        """Run a command and return its output, or refuse if it fails."""
        return require_success(f"git {words[0]}", self.attempt(*words), self.timeout)

    def items(self, *words: str) -> list[str]:
        """Run a command that has `-z` among its words, and return the items that it lists."""
        return [item for item in self.run(*words).split("\0") if item]

    def commit_of(self, ref: str) -> str | None:
        """The hash of the commit that a ref names, or None if there is no such commit here."""
        return read_git(self.folder, "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}").text or None


class Repository:
    """A library's clone, with the remote and the base branch that cards are published to."""

    def __init__(self, library: CardLibrary, git: Git, remotes: list[str]) -> None:
        self.library = library
        self.git = git
        self.remote = "origin" if "origin" in remotes else remotes[0]
        self.has_other_remotes = len(remotes) > 1
        self.url = _URL_CREDENTIALS.sub("", git.run("remote", "get-url", "--", self.remote))
        self.base = self._base_branch()
        self._has_fetched = False

    @classmethod
    def of(cls, library: CardLibrary, timeout: float) -> Repository | None:
        """The library's repository, or None unless the library is the top of one that has a remote."""
        if not (library.root / ".git").exists():
            return None
        git = Git(library.root, timeout)
        remotes = git.run("remote").split()
        if not remotes:
            return None
        return cls(library, git, remotes)

    def tracking_ref(self, branch: str) -> str:
        return f"refs/remotes/{self.remote}/{branch}"

    def _base_branch(self) -> str:
        """The remote's default branch, as far as this clone knows it."""
        head = self.git.attempt("symbolic-ref", "--quiet", self.tracking_ref("HEAD")).text
        default = head.removeprefix(self.tracking_ref(""))
        for name in (default, "main", "master"):
            if name and self.git.commit_of(self.tracking_ref(name)):
                return name
        return "main"

    def fetch(self, branch: str) -> str:
        """Fetch one branch, and return the commit that it is at."""
        refspec = f"+refs/heads/{branch}:{self.tracking_ref(branch)}"
        self.git.run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", self.remote, refspec)
        self._has_fetched = True
        return self.git.run("rev-parse", self.tracking_ref(branch))

    def fetch_if_exists(self, branch: str) -> str | None:
        """Like `fetch`, but None if the remote has no such branch."""
        if not self.git.run("ls-remote", "--", self.remote, f"refs/heads/{branch}"):
            return None
        return self.fetch(branch)

    def library_at(self, commit: str) -> CardLibrary:
        """A snapshot of the library as it is in a commit."""
        blob_ids = {}
        listing = os.fsdecode(self._read_objects("ls-tree", "-r", "-z", commit))
        for entry in listing.split("\0")[:-1]:
            facts, _, name = entry.partition("\t")
            mode, _, blob_id = facts.split()
            path = self.library.root / name
            if mode.startswith(_REGULAR_FILE_MODE) and self.library.belongs_in_snapshot(path):
                blob_ids[path] = blob_id
        return replace(self.library, snapshot=self._read_blobs(blob_ids), confined=False)

    def _read_blobs(self, blob_ids: dict[Path, str]) -> dict[Path, bytes]:
        """The contents of each blob. A missing one is empty."""
        given = "".join(f"{blob_id}\n" for blob_id in blob_ids.values()).encode()
        # Each answer is "ID blob SIZE\nCONTENTS\n", or "ID missing\n".
        output = self._read_objects("cat-file", "--batch", given=given)
        contents = {}
        position = 0
        for path in blob_ids:
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            if size.isdigit():
                end = start + int(size)
                contents[path] = output[start:end]
                position = end + 1
            else:
                contents[path] = b""
                position = start
        return contents

    def _read_objects(self, *words: str, given: bytes = b"") -> bytes:
        """Run a git command that reads objects, and return its output.

        In a partial clone it may download missing objects only if `fetch` has been called, so that merely reading
        never contacts the remote.
        """
        name = f"git {words[0]}"
        if self._has_fetched:
            finished = self.git.attempt(*words, given=given)
            require_success(name, finished, self.git.timeout)
            return finished.output
        finished = read_git(self.git.folder, *words, given=given, seconds=self.git.timeout)
        if not finished.ok:
            raise Refusal("publish.command_failed", command=name, cause=Message("cards.not_fetched"))
        return finished.output

    @contextmanager
    def worktree(self, commit: str) -> Iterator[Git]:
        """Check a commit out in a temporary worktree. Its parent folder is scratch space, and is removed with it."""
        self._remove_abandoned_worktrees()
        with stopping.deferred_exit():
            scratch = Path(os.path.realpath(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX)))
            tree = scratch / _WORKTREE_NAME
            try:
                self.git.run("worktree", "add", "--quiet", "--detach", str(tree), commit)
                yield Git(tree, self.git.timeout)
            finally:
                self._remove_worktree(tree)

    @stopping.shielded()
    def _remove_worktree(self, tree: Path) -> None:
        shutil.rmtree(tree.parent, ignore_errors=True)
        self.git.attempt("worktree", "remove", "--force", str(tree))

    def _remove_abandoned_worktrees(self) -> None:
        """Remove those that a killed run left. `git worktree prune` would also forget the person's unmounted ones."""
        for line in self.git.run("worktree", "list", "--porcelain").splitlines():
            tree = Path(line.removeprefix("worktree "))
            is_ours = tree.name == _WORKTREE_NAME and tree.parent.name.startswith(_SCRATCH_PREFIX)
            if is_ours and not _is_recent(tree):
                self._remove_worktree(tree)


def _is_recent(tree: Path) -> bool:
    """Whether a worktree exists, and is so new that another run may still be using it."""
    with suppress(OSError):
        return time.time() - tree.stat().st_mtime < _ABANDONED_SECONDS
    return False
