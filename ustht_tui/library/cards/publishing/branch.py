"""The git branch on which cards are published: made in a temporary worktree, checked, committed and pushed.

A *publication* is the set of cards and edits to publish. A *gate* is a shell command that must succeed in that
worktree before anything is pushed.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ustht_tui.files import process
from ustht_tui.files.history import UNLISTED
from ustht_tui.files.journal import Journal
from ustht_tui.library.cards.publishing.publication import Publication
from ustht_tui.library.cards.publishing.repository import Git, Repository, unattended_environment
from ustht_tui.messages import Message, Refusal

_TRAILER = "Published-with: ustht"  # marks the branches that may be replaced


class Branch:
    """A branch on the remote, with one commit of ours on top of the base branch."""

    def __init__(
        self,
        repository: Repository,
        name: str,
        gates: list[str],
        timeout: float,
        report: Callable[[Message], None],
    ) -> None:
        self.repository = repository
        self.name = name
        self.gates = gates
        self.timeout = timeout  # for each gate
        self.report = report  # shows progress
        self.output: list[str] = []  # of a gate that failed
        self.left_out: list[str] = []  # tracked files that a gate changed, and the preview didn't list

    def push(
        self,
        base: str,
        publication: Publication,
        generated: list[str],
        title: str,
        is_published_in: Callable[[str], bool],
    ) -> str:
        """Commit the publication on the commit `base`, run the gates, push, and return the branch's commit.

        `generated` names more files that a gate may change. If an earlier run pushed a commit for which
        `is_published_in` is true, the gates run on that commit, and the cards aren't written again.
        """
        library = publication.library
        cards = [self._relative(path) for path in publication.cards_after()]
        # With its own registry, so that a resumed branch keeps what an earlier run's gates rebuilt.
        indexes = [self._relative(path) for path in (library.registry, library.stats, *library.own_registry)]
        allowed = [*cards, *indexes, *generated]
        pushed = self.repository.fetch_if_exists(self.name)
        resumed = None
        if pushed:
            self._require_only_our_commits(base, pushed)
            if self._can_build_on(pushed, base, allowed) and is_published_in(pushed):
                resumed = pushed
        with self.repository.worktree(resumed or base) as git:
            if resumed:
                self.report(Message("publish.resuming", branch=self.name))
            else:
                self.report(Message("publish.writing"))
                self._write(git.folder, publication)
            self._run_gates(git.folder)
            head = self._commit(git, cards, allowed, title, amend=bool(resumed))
            strays = self._stray_files(base, head, allowed)
            if strays:
                raise Refusal("publish.stray_files", names=", ".join(strays[:5]))
            self.left_out = git.items("diff", "--name-only", "--diff-filter=MD", "-z", "HEAD")
            if head != pushed:
                self._push_commit(git, head, replacing=pushed or "")
        return head

    def delete(self, head: str) -> None:
        """Try to delete the branch on the remote, if it is still at `head`."""
        ref = f"refs/heads/{self.name}"
        lease = f"--force-with-lease={ref}:{head}"
        self.repository.git.attempt("push", "--quiet", lease, "--", self.repository.remote, f":{ref}")

    def _relative(self, path: Path) -> str:
        return path.relative_to(self.repository.library.root).as_posix()

    def _require_only_our_commits(self, base: str, pushed: str) -> None:
        """Refuse if making the branch again would drop someone's commits."""
        messages = self.repository.git.items("log", "-z", "--format=%B", f"{base}..{pushed}")
        if not all(_TRAILER in message for message in messages):
            raise Refusal("publish.foreign_branch", branch=self.name)

    def _can_build_on(self, pushed: str, base: str, allowed: list[str]) -> bool:
        """Whether a commit sits directly on `base`, and changes only allowed files."""
        parent = self.repository.git.commit_of(f"{pushed}^")
        return parent == base and not self._stray_files(base, pushed, allowed)

    def _stray_files(self, base: str, head: str, allowed: list[str]) -> list[str]:
        """The files that differ between two commits, apart from the allowed ones."""
        changed = self.repository.git.items("diff", "--name-only", "--no-renames", "-z", base, head)
        return sorted(set(changed) - set(allowed))

    def _write(self, folder: Path, publication: Publication) -> None:
        """Apply the publication to the worktree in `folder`."""
        library = replace(self.repository.library, root=folder, confined=True)
        changes = publication.changes
        fields = {folder / self._relative(path): values for path, values in changes.fields.items()}
        drafts = [placed.draft for placed in publication.placed]
        plan = Publication(drafts, library, changes._replace(fields=fields)).plan()
        Journal(folder.parent / "journal").apply(plan, UNLISTED)

    def _run_gates(self, folder: Path) -> None:
        """Run each gate in turn, and refuse at the first that fails."""
        for gate in self.gates:
            self.report(Message("publish.gating", command=gate))
            finished = process.run(gate, folder, self.timeout, environment=unattended_environment())
            if finished.ok:
                continue
            self.output = finished.tail()
            if finished.status is None:
                raise Refusal("publish.gate_timed_out", command=gate, seconds=f"{self.timeout:g}")
            raise Refusal("publish.gate_failed", command=gate, status=finished.status)

    def _commit(self, git: Git, cards: list[str], allowed: list[str], title: str, *, amend: bool) -> str:
        """Commit the allowed files, and return the commit. Refuses if git ignores one of the `cards`.

        With `amend`, changes go into the last commit, if there are any. Committing comes after the gates, since one
        of them may regenerate the library's list of cards.
        """
        not_ignored = ("--cached", "--others", "--exclude-standard")
        found = git.items("ls-files", "-z", *not_ignored, "--", *_pathspecs(allowed))
        for name in cards:
            if name not in found:
                raise Refusal("publish.ignored", path=name)
        paths = _pathspecs(found)
        git.run("add", "--", *paths)
        message = f"{title}\n\n{_TRAILER}"
        if not amend:
            git.run("commit", "--quiet", "--message", message, "--", *paths)
        elif git.run("diff", "--cached", "--name-only", "--", *paths):
            git.run("commit", "--quiet", "--amend", "--message", message, "--", *paths)
        return git.run("rev-parse", "HEAD")

    def _push_commit(self, worktree: Git, head: str, *, replacing: str) -> None:
        """Point the remote's branch at `head`, if it is still at `replacing`. "" means that it doesn't exist."""
        self.report(Message("publish.pushing", branch=self.name))
        ref = f"refs/heads/{self.name}"
        lease = f"--force-with-lease={ref}:{replacing}"
        # Hooks should see the worktree, but a relative remote is found only from the checkout.
        git = self.repository.git if self.repository.url.startswith(".") else worktree
        git.run("push", "--quiet", "--no-follow-tags", lease, "--", self.repository.remote, f"{head}:{ref}")


def _pathspecs(names: list[str]) -> list[str]:
    """File names as git should take them: with no wildcards."""
    return [f":(literal){name}" for name in names]
