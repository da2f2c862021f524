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

from ustht_tui.files.git_command import read_git
from ustht_tui.library.cards import process, stopping
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.messages import Message, Refusal

_WORKTREE_PREFIX = "ustht-publish-"
_ABANDONED_SECONDS = 24 * 3600
# Set when ustht is called from a git hook; they would turn every command on that other repository.
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_INHERITED = (
    *_OTHER_REPOSITORY,
    "GH_REPO",
    "GH_FORCE_TTY",
    "CLICOLOR_FORCE",
)  # the last two change gh's output
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "GH_PROMPT_DISABLED": "1",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "NO_COLOR": "1",
}


def unattended(**more: str) -> dict[str, str]:
    return {**{k: v for k, v in os.environ.items() if k not in _INHERITED}, **_UNATTENDED, **more}


def require_success(name: str, finished: process.Finished, timeout: float) -> str:
    if finished.status is None:
        raise Refusal("publish.timed_out", command=name, seconds=f"{timeout:g}")
    if finished.status:
        said = [line.strip() for line in finished.tail(8) if line.strip() and not line.startswith("hint:")]
        raise Refusal("publish.command_failed", command=name, cause=" ".join(said) or finished.status)
    return finished.text


class Git:
    def __init__(self, folder: Path, timeout: float) -> None:
        self.folder, self.timeout = folder, timeout

    def attempt(self, *words: str, feed: bytes = b"", **environment: str) -> process.Finished:
        command = ["git", *words]
        return process.run(
            command, self.folder, self.timeout, environment=unattended(**environment), feed=feed
        )

    def __call__(self, *words: str) -> str:
        return require_success(f"git {words[0]}", self.attempt(*words), self.timeout)

    def names(self, *words: str) -> list[str]:
        """For commands that list paths; `words` include `-z`."""
        return [name for name in self(*words).split("\0") if name]

    def commit_of(self, ref: str) -> str | None:
        answer = read_git(self.folder, "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
        return answer.output.decode().strip() or None


class Repository:
    def __init__(self, library: CardLibrary, git: Git, remotes: list[str]) -> None:
        self.library, self.git = library, git
        self.remote = "origin" if "origin" in remotes else remotes[0]
        self.has_other_remotes = len(remotes) > 1
        self.url = re.sub(r"(?<=://)[^/]*@", "", git("remote", "get-url", "--", self.remote))
        self.base = self._base_branch()
        self._has_fetched = False

    @classmethod
    def of(cls, library: CardLibrary, timeout: float) -> Repository | None:
        """None unless the library is the top of a repository that has a remote."""
        if not (library.root / ".git").exists():
            return None
        git = Git(library.root, timeout)
        remotes = git("remote").split()
        return cls(library, git, remotes) if remotes else None

    def tracking(self, branch: str) -> str:
        return f"refs/remotes/{self.remote}/{branch}"

    def _base_branch(self) -> str:
        head = self.git.attempt("symbolic-ref", "--quiet", self.tracking("HEAD")).text
        names = (head.removeprefix(self.tracking("")), "main", "master")
        return next((name for name in names if name and self.git.commit_of(self.tracking(name))), "main")

    def fetch(self, branch: str) -> str:
        refspec = f"+refs/heads/{branch}:{self.tracking(branch)}"
        self.git("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", self.remote, refspec)
        self._has_fetched = True
        return self.git("rev-parse", self.tracking(branch))

    def fetch_if_there(self, branch: str) -> str | None:
        return (
            self.fetch(branch) if self.git("ls-remote", "--", self.remote, f"refs/heads/{branch}") else None
        )

    def _read(self, *words: str, feed: bytes = b"") -> bytes:
        """A partial clone gets the objects that it lacks only in a run that has fetched anyway."""
        if self._has_fetched:
            finished = self.git.attempt(*words, feed=feed)
            require_success(f"git {words[0]}", finished, self.git.timeout)
            return finished.out
        answer = read_git(self.git.folder, *words, given=feed, seconds=self.git.timeout)
        if not answer.ok:
            raise Refusal(
                "publish.command_failed", command=f"git {words[0]}", cause=Message("cards.not_fetched")
            )
        return answer.output

    def library_at(self, commit: str) -> CardLibrary:
        library, blobs = self.library, {}
        for entry in os.fsdecode(self._read("ls-tree", "-r", "-z", commit)).split("\0")[:-1]:
            facts, _, name = entry.partition("\t")
            path = library.root / name
            if facts.startswith("100") and library.is_read(path):
                blobs[path] = facts.split()[2]
        feed = "".join(f"{blob}\n" for blob in blobs.values()).encode()
        output = self._read("cat-file", "--batch", feed=feed)
        snapshot, position = {}, 0
        for path in blobs:
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            position = start + int(size) + 1 if size.isdigit() else start
            snapshot[path] = output[start : position - 1]
        return replace(library, snapshot=snapshot, confined=False)

    @contextmanager
    def worktree(self, commit: str) -> Iterator[Git]:
        """Its parent folder is scratch space, and goes with it."""
        self._remove_abandoned_worktrees()
        with stopping.orderly():
            tree = Path(os.path.realpath(tempfile.mkdtemp(prefix=_WORKTREE_PREFIX))) / "ustht-card"
            try:
                self.git("worktree", "add", "--quiet", "--detach", str(tree), commit)
                yield Git(tree, self.git.timeout)
            finally:
                self._remove_worktree(tree)

    @stopping.shielded()
    def _remove_worktree(self, tree: Path) -> None:
        shutil.rmtree(tree.parent, ignore_errors=True)
        self.git.attempt("worktree", "remove", "--force", str(tree))

    def _remove_abandoned_worktrees(self) -> None:
        """Left by a killed run. `git worktree prune` would also forget the person's own unmounted ones."""
        for line in self.git("worktree", "list", "--porcelain").splitlines():
            tree = Path(line.removeprefix("worktree "))
            if tree.name == "ustht-card" and tree.parent.name.startswith(_WORKTREE_PREFIX):
                with suppress(OSError):
                    if time.time() - tree.stat().st_mtime < _ABANDONED_SECONDS:
                        continue
                self._remove_worktree(tree)
