"""Publishing a draft: straight into a local library, or by branch and pull request into a remote one."""

import math
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ustht_tui.files.diff import short_path
from ustht_tui.files.history import UNLISTED
from ustht_tui.files.journal import Journal
from ustht_tui.files.plan import Plan
from ustht_tui.library.cards import process, stopping
from ustht_tui.library.cards.card import Card, read_card
from ustht_tui.library.cards.github import PullRequests, has_gh
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.publication import Publication
from ustht_tui.library.cards.repository import Git, Repository, unattended
from ustht_tui.library.cards.reviews import close_draft
from ustht_tui.messages import Message, Refusal
from ustht_tui.workspace.session import Session

POLL_SECONDS = (1, 2, 4, 8, 10)  # the last one repeats
NO_CHECKS_SECONDS = 45  # checks take a moment to appear on a new pull request
_TRAILER = "Published-with: ustht"  # marks the branches that may be replaced


class LocalPublisher:
    """One undoable change. Making a publisher only reads, and `steps` say what `run` will do."""

    def __init__(self, session: Session, draft: Card, library: CardLibrary) -> None:
        self.session, self.draft, self.library = session, draft, library
        self.publication = Publication(draft, library)
        self.plan = self._plan(self.publication)
        self.output: list[str] = []  # of a gate that failed
        self.notices: list[Message] = []
        self.fields: dict[str, Any] = {**self.plan.result, "state": "planned", "remote": None}

    def _plan(self, publication: Publication) -> Plan:
        plan = publication.plan()
        close_draft(plan, publication.draft, "accepted")
        return plan

    def _short(self, path: Path) -> str:
        return short_path(path, self.session.project)

    def _file_steps(self) -> list[Message]:
        publication, library = self.publication, self.library
        code = "publish.will_replace" if publication.replaced else "publish.will_write"
        changed = [path for path in (library.registry, library.stats) if self.plan.touches(path)]
        return [
            Message(code, path=self._short(publication.path)),
            *(Message("publish.will_retire", id=card.id) for card in publication.superseded),
            *(Message("publish.will_update", path=self._short(path)) for path in changed),
        ]

    def steps(self) -> list[Message]:
        last = Message("publish.will_remove_draft", path=self._short(self.draft.path))
        return [*self._file_steps(), last]

    def caveat(self) -> Message:
        gated = self.session.settings.commands("publish.gates")
        return Message("publish.local_no_gates" if gated else "publish.local")

    def run(self) -> Message:
        self.session.progress(Message("publish.writing"), 0, 0)
        self.plan = self.session.change_files(
            lambda: self._plan(Publication(read_card(self.draft.path), self.library))
        )
        self.fields["state"] = "published"
        return self.plan.summary


class RemotePublisher(LocalPublisher):
    """Keeps no state of its own: a second run finds from the remote how far the first one got."""

    def __init__(self, session: Session, draft: Card, repository: Repository) -> None:
        super().__init__(session, draft, repository.last_fetched())
        self.repository = repository
        self.branch = f"card/{draft.id}"
        self.base = f"{repository.remote}/{repository.base}"
        self.gates = session.settings.commands("publish.gates")
        self.timeout = session.settings.number("publish.timeout")
        self.fields.update(remote=repository.url, branch=self.branch, gates=self.gates, pull_request=None)

    def _short(self, path: Path) -> str:
        return short_path(path, self.library.root)

    def steps(self) -> list[Message]:
        names = {"branch": self.branch, "base": self.base}
        steps = [
            Message("publish.will_fetch", url=self.repository.url, **names),
            *self._file_steps(),
            *(
                [Message("publish.will_gate", command=gate) for gate in self.gates]
                or [Message("publish.no_gates")]
            ),
            Message("publish.will_push", remote=self.repository.remote, **names),
        ]
        if not has_gh():
            return [*steps, Message("publish.will_stop")]
        return [
            *steps,
            Message("publish.will_open", base=self.repository.base),
            Message("publish.will_merge", seconds=f"{self.timeout:g}", branch=self.branch),
            Message("publish.will_remove_draft", path=self._short(self.draft.path)),
        ]

    def caveat(self) -> Message:
        return Message("publish.remote", path=short_path(self.library.root, None))

    def _tell(self, code: str, **values: object) -> None:
        self.session.progress(Message(code, **values), 0, 0)

    def run(self) -> Message:
        repository = self.repository
        self._tell("publish.fetching", base=self.base)
        base = repository.fetch(repository.base)
        current = Publication(self.draft, repository.library_at(base))
        if self.draft.is_published_as(current.replaced):
            return self._finish()
        if _lines(current.replaced) != _lines(self.publication.replaced):
            raise Refusal("publish.moved_on", id=self.draft.id, base=self.base)
        head = self._push(base, current)
        self.fields["state"] = "pushed"
        if not has_gh():
            self.notices.append(Message("publish.remains", branch=self.branch, base=repository.base))
            return Message("publish.pushed", branch=self.branch)
        self._merge(head)
        with suppress(Refusal):  # tidying up: the card is published whatever happens here
            lease = f"--force-with-lease=refs/heads/{self.branch}:{head}"
            repository.git.attempt(
                "push", "--quiet", lease, "--", repository.remote, f":refs/heads/{self.branch}"
            )
            repository.fetch(repository.base)
        return self._finish()

    def _push(self, base: str, current: Publication) -> str:
        """Returns the commit that the branch is at."""
        repository = self.repository
        pushed = repository.fetch_if_there(self.branch)
        resumed = pushed if pushed and self._can_resume(base, pushed, current) else None
        with repository.worktree(resumed or base) as git:
            if resumed:
                self._tell("publish.resuming", branch=self.branch)
            else:
                self._tell("publish.writing")
                library = replace(repository.library, root=git.folder, confined=True)
                Journal(git.folder.parent / "journal").apply(
                    Publication(self.draft, library).plan(), UNLISTED
                )
            self._run_gates(git.folder)
            head = resumed or self._commit(git, current)
            changed = git.names("diff", "--name-only", "--no-renames", "-z", base, head)
            if stray := sorted(set(changed) - set(self._allowed(current))):
                raise Refusal("publish.stray_files", names=", ".join(stray[:5]))
            if not resumed:
                self._tell("publish.pushing", branch=self.branch)
                ref = f"refs/heads/{self.branch}"
                lease = f"--force-with-lease={ref}:{pushed or ''}"
                # Hooks should see the worktree, but a relative remote is found only from the checkout.
                pusher = repository.git if repository.url.startswith(".") else git
                pusher("push", "--quiet", "--no-follow-tags", lease, "--", repository.remote, f"{head}:{ref}")
        return head

    def _can_resume(self, base: str, pushed: str, current: Publication) -> bool:
        """Otherwise the branch is made again, which is refused if that would drop someone's commits."""
        git = self.repository.git
        messages = git.names("log", "-z", "--format=%B", f"{base}..{pushed}")
        if not all(_TRAILER in message for message in messages):
            raise Refusal("publish.foreign_branch", branch=self.branch)
        if git.commit_of(f"{pushed}^") != base:
            return False
        return self.draft.is_published_as(Card(self.repository.library_at(pushed).read(current.path)))

    def _allowed(self, current: Publication) -> list[str]:
        paths = [
            current.path,
            *(card.path for card in current.superseded),
            self.library.registry,
            self.library.stats,
        ]
        return [path.relative_to(self.library.root).as_posix() for path in paths]

    def _run_gates(self, folder: Path) -> None:
        for gate in self.gates:
            self._tell("publish.gating", command=gate)
            finished = process.run(gate, folder, self.timeout, environment=unattended())
            if finished.status != 0:
                self.output = finished.tail()
                if finished.status is None:
                    raise Refusal("publish.gate_timed_out", command=gate, seconds=f"{self.timeout:g}")
                raise Refusal("publish.gate_failed", command=gate, status=finished.status)

    def _commit(self, git: Git, current: Publication) -> str:
        """After the gates, since one may be the repository's own builder of the registry."""
        allowed = self._allowed(current)
        names = git.names("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *allowed)
        if allowed[0] not in names:
            raise Refusal("publish.ignored", path=allowed[0])
        git("add", "--", *names)
        git("commit", "--quiet", "--message", f"{self._title()}\n\n{_TRAILER}", "--", *names)
        return git("rev-parse", "HEAD")

    def _title(self) -> str:
        return f"{'Update' if self.publication.replaced else 'Add'} card {self.draft.id}"

    def _merge(self, head: str) -> None:
        requests = PullRequests(self.repository)
        if not (url := requests.find_open(self.branch)):
            self._tell("publish.opening")
            url = requests.create(self.branch, self._title(), self.draft.description)
        self.fields.update(state="open", pull_request=url)
        self._tell("publish.waiting", url=url)
        if self._await_green(requests, url, head):
            self._tell("publish.merging")
            requests.merge(url, head)
            if requests.view(url).get("state") != "MERGED":  # a merge queue only takes it in
                raise Refusal("publish.queued", url=url)

    def _await_green(self, requests: PullRequests, url: str, head: str) -> bool:
        """False if someone merged it meanwhile."""
        started, pauses = time.monotonic(), list(POLL_SECONDS)
        while True:
            seen = requests.view(url)
            if seen.get("state") == "MERGED":
                return False
            if seen.get("state") == "CLOSED":
                raise Refusal("publish.closed", url=url)
            # Just after a push, the checks can still be those of the commit before.
            checks, failed = requests.checks(url) if seen.get("headRefOid", head) == head else ("pending", [])
            if checks == "green":
                return True
            if checks == "red":
                raise Refusal("publish.red", url=url, names=", ".join(failed))
            waited = time.monotonic() - started
            if checks == "none" and waited >= min(NO_CHECKS_SECONDS, self.timeout):
                raise Refusal("publish.no_checks", url=url)
            if waited >= self.timeout:
                raise Refusal("publish.still_pending", url=url, seconds=f"{self.timeout:g}")
            self.session.progress(Message("publish.waiting", url=url), int(waited), math.ceil(self.timeout))
            stopping.pause(min(pauses.pop(0) if len(pauses) > 1 else pauses[0], self.timeout - waited))

    def _finish(self) -> Message:
        self.fields["state"] = "published"

        def planner() -> Plan:
            plan, draft = (
                Plan(Message("publish.merged", id=self.draft.id, base=self.base)),
                read_card(self.draft.path),
            )
            if draft.document.data == self.draft.document.data:
                close_draft(plan, draft, "accepted")
            elif draft.document.exists:
                plan.notices.append(Message("publish.draft_edited", path=draft.path))
            return plan

        self.plan = self.session.change_files(planner, stack=UNLISTED)
        self.notices += [
            *self.plan.notices,
            Message("publish.pull_to_see", path=short_path(self.library.root, None)),
        ]
        return self.plan.summary


def _lines(card: Card | None) -> list[str] | None:
    return card.lines if card else None


def publisher_for(session: Session, draft: Card, library: CardLibrary) -> LocalPublisher:
    repository = Repository.of(library, max(30, session.settings.number("publish.timeout")))
    return (
        RemotePublisher(session, draft, repository) if repository else LocalPublisher(session, draft, library)
    )
