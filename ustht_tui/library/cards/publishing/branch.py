"""The branch that carries a publication: made in a temporary worktree, gated, committed and pushed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ustht_tui.files.history import UNLISTED
from ustht_tui.files.journal import Journal
from ustht_tui.library.cards import process
from ustht_tui.library.cards.publishing.publication import Publication
from ustht_tui.library.cards.publishing.repository import Git, Repository, unattended
from ustht_tui.messages import Message, Refusal

_TRAILER = "Published-with: ustht"  # marks the branches that may be replaced


class Branch:
    def __init__(
        self,
        repository: Repository,
        name: str,
        gates: list[str],
        timeout: float,
        tell: Callable[[Message], None],
    ) -> None:
        self.repository, self.name, self.gates = repository, name, gates
        self.timeout, self.tell = timeout, tell
        self.output: list[str] = []  # of a gate that failed
        self.left_out: list[str] = []  # tracked files that a gate changed, and the preview didn't list

    def _named(self, paths: Sequence[Path]) -> list[str]:
        return [path.relative_to(self.repository.library.root).as_posix() for path in paths]

    def push(
        self, base: str, current: Publication, generated: list[str], title: str, holds: Callable[[str], bool]
    ) -> str:
        """Returns the commit that it is at. `holds` tells whether a commit has the publication already."""
        repository, library = self.repository, current.library
        cards = self._named(list(current.cards_after()))
        # With its own registry, so that a resumed branch keeps what an earlier run's gates rebuilt.
        allowed = [*cards, *self._named([library.registry, library.stats, *library.own_registry]), *generated]
        pushed = repository.fetch_if_there(self.name)
        ours = pushed and self._is_ours_on(base, pushed) and not self._strays(base, pushed, allowed)
        resumed = pushed if pushed and ours and holds(pushed) else None
        with repository.worktree(resumed or base) as git:
            if resumed:
                self.tell(Message("publish.resuming", branch=self.name))
            else:
                self.tell(Message("publish.writing"))
                self._write(git.folder, current)
            self._run_gates(git.folder)
            head = self._commit(git, cards, allowed, title, amend=bool(resumed))
            if stray := self._strays(base, head, allowed):
                raise Refusal("publish.stray_files", names=", ".join(stray[:5]))
            self.left_out = git.names("diff", "--name-only", "--diff-filter=MD", "-z", "HEAD")
            if head != pushed:
                self.tell(Message("publish.pushing", branch=self.name))
                ref = f"refs/heads/{self.name}"
                lease = f"--force-with-lease={ref}:{pushed or ''}"
                # Hooks should see the worktree, but a relative remote is found only from the checkout.
                pusher = repository.git if repository.url.startswith(".") else git
                pusher("push", "--quiet", "--no-follow-tags", lease, "--", repository.remote, f"{head}:{ref}")
        return head

    def delete(self, head: str) -> None:
        ref, repository = f"refs/heads/{self.name}", self.repository
        lease = f"--force-with-lease={ref}:{head}"
        repository.git.attempt("push", "--quiet", lease, "--", repository.remote, f":{ref}")

    def _is_ours_on(self, base: str, pushed: str) -> bool:
        """Otherwise the branch is made again, which is refused if that would drop someone's commits."""
        git = self.repository.git
        if not all(_TRAILER in text for text in git.names("log", "-z", "--format=%B", f"{base}..{pushed}")):
            raise Refusal("publish.foreign_branch", branch=self.name)
        return git.commit_of(f"{pushed}^") == base

    def _strays(self, base: str, head: str, allowed: list[str]) -> list[str]:
        changed = self.repository.git.names("diff", "--name-only", "--no-renames", "-z", base, head)
        return sorted(set(changed) - set(allowed))

    def _write(self, folder: Path, current: Publication) -> None:
        library = replace(self.repository.library, root=folder, confined=True)
        fields = current.changes.fields
        moved = {
            folder / name: fields[path] for name, path in zip(self._named(list(fields)), fields, strict=True)
        }
        drafts = [placed.draft for placed in current.placed]
        plan = Publication(drafts, library, current.changes._replace(fields=moved)).plan()
        Journal(folder.parent / "journal").apply(plan, UNLISTED)

    def _run_gates(self, folder: Path) -> None:
        for gate in self.gates:
            self.tell(Message("publish.gating", command=gate))
            finished = process.run(gate, folder, self.timeout, environment=unattended())
            if finished.status != 0:
                self.output = finished.tail()
                if finished.status is None:
                    raise Refusal("publish.gate_timed_out", command=gate, seconds=f"{self.timeout:g}")
                raise Refusal("publish.gate_failed", command=gate, status=finished.status)

    def _commit(self, git: Git, cards: list[str], allowed: list[str], title: str, *, amend: bool) -> str:
        """After the gates, since one may be the repository's own builder of the registry."""
        literal = [f":(literal){name}" for name in allowed]
        found = git.names("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *literal)
        if missing := [name for name in cards if name not in found]:
            raise Refusal("publish.ignored", path=missing[0])
        names = [f":(literal){name}" for name in found]
        git("add", "--", *names)
        if not amend or git("diff", "--cached", "--name-only", "--", *names):
            message = f"{title}\n\n{_TRAILER}"
            git("commit", "--quiet", *(["--amend"] if amend else []), "--message", message, "--", *names)
        return git("rev-parse", "HEAD")
