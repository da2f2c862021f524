"""Publishing: straight into a local library, or by branch and pull request into a remote one.

What is published is draft cards, and "edits": the status changes and feedback in the library's checkout. A gate is a
command that must succeed before the push.
"""

import math
import platform
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.files import stopping
from ustht_tui.files.diff import short_path
from ustht_tui.files.history import UNLISTED
from ustht_tui.files.plan import Plan
from ustht_tui.library.cards.card import Card, read_card
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.publishing import pushes
from ustht_tui.library.cards.publishing.branch import Branch
from ustht_tui.library.cards.publishing.edits import NO_CHANGES, Edits
from ustht_tui.library.cards.publishing.github import CheckState, PullRequests, has_gh
from ustht_tui.library.cards.publishing.publication import Publication
from ustht_tui.library.cards.publishing.repository import Repository
from ustht_tui.library.cards.reviews import close_draft
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session

POLL_SECONDS = (1, 2, 4, 8, 10)  # the last one repeats
NO_CHECKS_SECONDS = 45  # checks take a moment to appear on a new pull request
_MIN_GIT_SECONDS = 30
_CHECK_SCRIPTS = ("build:registry", "validate", "check:registry")  # in a card repository's package.json
_INSTALL = "npm ci --ignore-scripts"  # a new worktree has no packages


class PublishRequest(NamedTuple):
    """What the person asked to publish."""

    drafts: list[Card]
    edits: bool  # the checkout's status changes and feedback
    checks: bool  # run the repository's own checks as gates: commands that must succeed before the push
    include: Sequence[str]  # more files that a gate regenerates


class LocalPublisher:
    """Publishes into a library's folder, as one undoable change. Making one only reads; `run` writes."""

    def __init__(self, session: Session, publication: Publication) -> None:
        self.session = session
        self.publication = publication
        self.library = publication.library
        self.drafts = [placed.draft for placed in publication.placed]
        self.ids = [draft.id for draft in self.drafts]
        self.subject: Message | str = ", ".join(self.ids)  # what messages call the things being published
        self.plan = self._plan(publication)
        self.output: list[str] = []  # of a gate that failed
        self.notices: list[Message] = []  # the preview shows those that there are before the run
        self.fields: dict[str, Any] = {**self.plan.result, "state": "planned", "remote": None}  # for the JSON
        if self.library.builds_registry:
            self.notices.append(Message("cards.own_registry"))

    def _plan(self, publication: Publication) -> Plan:
        """The publication's plan, which also removes the drafts."""
        plan = publication.plan()
        for placed in publication.placed:
            close_draft(plan, placed.draft, "accepted")
        return plan

    def _short(self, path: Path) -> str:
        """A path as messages show it, relative to the project."""
        return short_path(path, self.session.project)

    def _file_steps(self) -> list[Message]:
        """The steps that change the library's files."""
        steps = []
        for placed in self.publication.placed:
            if placed.conversion:
                steps.append(placed.conversion)
            code = "publish.will_replace" if placed.replaced else "publish.will_write"
            steps.append(Message(code, path=self._short(placed.card.path)))
        for card, _ in self.publication.superseded:
            steps.append(Message("publish.will_retire", id=card.id))
        for path, values in self.publication.changes.fields.items():
            named = ", ".join(f"{name}: {value}" for name, value in values.items())
            steps.append(Message("publish.will_set", path=self._short(path), values=named))
        for path in (self.library.registry, self.library.stats):
            if self.plan.touches(path):
                steps.append(Message("publish.will_update", path=self._short(path)))
        return steps

    def _draft_steps(self) -> list[Message]:
        return [Message("publish.will_remove_draft", path=self._short(draft.path)) for draft in self.drafts]

    def steps(self) -> list[Message]:
        """What `run` will do, in order, for the preview."""
        return [*self._file_steps(), *self._draft_steps()]

    def caveat(self) -> Message:
        """The preview's closing remark."""
        if self.session.settings.commands("publish.gates"):
            return Message("publish.local_no_gates")
        return Message("publish.local")

    def offers(self) -> list[Message]:
        """What else could go with this publication, and how to ask for it."""
        return []

    def run(self) -> Message:
        """Publish, and return the summary."""

        def planner() -> Plan:
            drafts = [read_card(draft.path) for draft in self.drafts]
            return self._plan(Publication(drafts, self.library))

        self._report(Message("publish.writing"))
        self.plan = change_files(self.session, planner)
        self.fields["state"] = "published"
        return self.plan.summary

    def _report(self, message: Message) -> None:
        """Show progress."""
        self.session.progress(message, 0, 0)


class RemotePublisher(LocalPublisher):
    """Publishes by branch and pull request. A second run finds out from the remote how far the first one got."""

    def __init__(self, session: Session, request: PublishRequest, repository: Repository) -> None:
        self.request = request
        self.repository = repository
        self.edits = Edits(repository)
        last_fetched = repository.git.commit_of(repository.tracking_ref(repository.base))
        if last_fetched:
            publication = self._publication_at(last_fetched)
        else:
            publication = Publication(request.drafts, repository.library)
        super().__init__(session, publication)
        if not (self.ids or self.edits.count):
            raise Refusal("publish.no_edits", path=self.library.root)
        if request.edits and self.ids:
            self.subject = Message("publish.with_edits", id=self.subject)
        elif request.edits:
            self.subject = Message("publish.edits")
        self.base = f"{repository.remote}/{repository.base}"
        self.timeout = session.settings.number("publish.timeout")
        self.own_checks = _own_checks(self.library)
        gates = self._gates()
        self.generated: list[str] = []  # files that the gates may change, and that are committed too
        if gates:
            self.generated = [*map(self._short, self.library.own_registry), *request.include]
        self.branch = Branch(repository, self._branch_name(), gates, self.timeout, self._report)
        self.notices = self._warnings()
        self.fields.update(remote=repository.url, branch=self.branch.name, gates=gates, pull_request=None)
        self.fields.update(own_checks=list(self.own_checks), edits=self.edits.count, generated=self.generated)

    def _publication_at(self, commit: str) -> Publication:
        """The request, applied to the library as it is in a commit."""
        changes = self.edits.missing_at(commit) if self.request.edits else NO_CHANGES
        return Publication(self.request.drafts, self.repository.library_at(commit), changes)

    def _gates(self) -> list[str]:
        """The repository's own checks if they were asked for, and then the configured gates, each once."""
        gates: list[str] = []
        if self.request.checks:
            if not self.own_checks:
                raise Refusal("publish.no_own_checks")
            gates += self.own_checks
        gates += self.session.settings.commands("publish.gates")
        return list(dict.fromkeys(gates))

    def _branch_name(self) -> str:
        """A name that is the same for the same request, so that a second run finds the branch again."""
        ids = sorted(self.ids)
        if len(ids) == 1 and not self.request.edits:
            return f"card/{ids[0]}"
        identity = list(ids)
        if self.request.edits:  # edits belong to one checkout, so another's must get another branch
            identity += [platform.node(), str(self.library.root)]
        checksum = zlib.crc32(repr(identity).encode())
        stem = f"{ids[0]}-and-more" if ids else "updates"
        return f"card/{stem}-{checksum:08x}"

    def _warnings(self) -> list[Message]:
        """What the person should know before saying yes."""
        found = []
        if self.library.builds_registry and not self.branch.gates:
            found.append(Message("publish.registry_behind"))
        earlier_pushes = pushes.read_pushes(self.library.root)
        for placed in self.publication.placed:
            card = placed.card
            if card.is_hidden:
                found.append(Message("publish.hidden", id=card.id, visibility=card.field("visibility")))
            push = pushes.waiting_in(earlier_pushes, placed.draft)
            if push and push.branch != self.branch.name:
                found.append(Message("publish.waits_elsewhere", id=card.id, branch=push.branch))
        if self.request.edits:
            found += [Message("publish.reworded", id=id) for id in self.edits.reworded]
        return found

    def _short(self, path: Path) -> str:
        """A path relative to the library's root."""
        return short_path(path, self.library.root)

    def _gate_steps(self) -> list[Message]:
        """A preview line for each gate, or one that says that there are none."""
        steps = []
        for gate in self.branch.gates:
            script = self.own_checks.get(gate)
            steps.append(Message("publish.will_gate", command=f"{gate} ({script})" if script else gate))
        return steps or [Message("publish.no_gates")]

    def steps(self) -> list[Message]:
        """What `run` will do, in order, for the preview. Without the `gh` program it stops after the push."""
        names = {"branch": self.branch.name, "base": self.base}
        steps = [
            Message("publish.will_fetch", url=self.repository.url, **names),
            *self._file_steps(),
            *self._gate_steps(),
            *(Message("publish.will_include", path=name) for name in self.generated),
            Message("publish.will_push", remote=self.repository.remote, **names),
        ]
        if not has_gh():
            return [*steps, Message("publish.will_stop")]
        return [
            *steps,
            Message("publish.will_open", base=self.repository.base),
            Message("publish.will_merge", seconds=f"{self.timeout:g}", branch=self.branch.name),
            *self._draft_steps(),
        ]

    def caveat(self) -> Message:
        """The preview's closing remark, about the local checkout."""
        code = "publish.remote_with_edits" if self.request.edits else "publish.remote"
        return Message(code, path=short_path(self.library.root, None))

    def offers(self) -> list[Message]:
        """The repository's own checks and the checkout's edits, if it has any that weren't asked for."""
        found = []
        unused_checks = [check for check in self.own_checks if check not in self.branch.gates]
        if unused_checks:
            how = self._how_to_ask(key="c", flag="--checks")
            found.append(Message("publish.offer_checks", commands="; ".join(unused_checks), how=how))
        if self.edits.count and not self.request.edits:
            how = self._how_to_ask(key="e", flag="--edits")
            found.append(Message("publish.offer_edits", count=self.edits.count, how=how))
        return found

    def _how_to_ask(self, *, key: str, flag: str) -> Message:
        """The key to press in the app, or the flag to add in a shell."""
        if self.session.caller.has_panes:
            return Message("publish.press", key=key)
        return Message("publish.add_flag", flag=flag)

    def run(self) -> Message:
        """Fetch, push the branch and, if `gh` is installed, merge it by pull request. Returns the summary."""
        repository = self.repository
        branch = self.branch
        self._report(Message("publish.fetching", base=self.base))
        base = repository.fetch(repository.base)
        current = self._publication_at(base)
        if current.is_done:
            self.notices = []
            return self._finish()
        if self._terms_of_consent(current) != self._terms_of_consent(self.publication):
            raise Refusal("publish.moved_on", id=self.subject, base=self.base)
        try:
            head = branch.push(base, current, self.generated, self._title(), self._is_published_in)
        finally:
            self.output = branch.output
        if branch.left_out:
            self.notices.append(Message("publish.left_out", names=", ".join(branch.left_out[:5])))
        self.fields["state"] = "pushed"
        self._log_push(head, current)
        if not has_gh():
            self.notices.append(Message("publish.remains", branch=branch.name, base=repository.base))
            return Message("publish.pushed", branch=branch.name)
        self._merge(head, current)
        with suppress(Refusal):  # tidying up: it is published whatever happens here
            branch.delete(head)
            repository.fetch(repository.base)
        return self._finish()

    def _is_published_in(self, commit: str) -> bool:
        """Whether the library in this commit already has all that was requested."""
        return self._publication_at(commit).is_done

    def _terms_of_consent(self, publication: Publication) -> dict[str, object]:
        """The parts of a publication that the person agreed to. If the fetch changed any, they need a new preview."""
        terms: dict[str, object] = {
            "cards": [placed.card.lines for placed in publication.placed],
            "replaced": [placed.replaced and placed.replaced.lines for placed in publication.placed],
        }
        if self.request.checks:
            terms["checks"] = _own_checks(publication.library)
        if self.branch.gates:
            terms["generated"] = publication.library.own_registry
        return terms

    def _title(self) -> str:
        """The title of the commit, and of the pull request."""
        if not self.ids:
            return "Update card statuses and feedback"
        verb = "Update" if all(placed.replaced for placed in self.publication.placed) else "Add"
        if len(self.ids) == 1:
            return f"{verb} card {self.ids[0]}"
        return f"{verb} {len(self.ids)} cards"

    def _merge(self, head: str, current: Publication) -> None:
        """Open the branch's pull request unless it has one, wait for its checks, and merge it."""
        requests = PullRequests(self.repository)
        url = requests.find_open(self.branch.name)
        if not url:
            self._report(Message("publish.opening"))
            url = requests.create(self.branch.name, self._title(), _description_of(current))
        self.fields.update(state="open", pull_request=url)
        self._log_push(head, current)
        self._report(Message("publish.waiting", url=url))
        if self._wait_for_checks(requests, url, head):
            self._report(Message("publish.merging"))
            requests.merge(url, head)
            if requests.view(url).get("state") != "MERGED":  # with a merge queue, it is only queued so far
                raise Refusal("publish.queued", url=url)

    def _wait_for_checks(self, requests: PullRequests, url: str, head: str) -> bool:
        """Poll a pull request until its checks pass (True) or someone merges it (False). Anything else refuses."""
        started = time.monotonic()
        pauses = chain(POLL_SECONDS, repeat(POLL_SECONDS[-1]))
        while True:
            seen = requests.view(url)
            if seen.get("state") == "MERGED":
                return False
            if seen.get("state") == "CLOSED":
                self._change_log(lambda plan: pushes.forget(plan, self.library.root, self.ids, counts=False))
                raise Refusal("publish.closed", url=url)
            checks: CheckState = "pending"
            failed: list[str] = []
            # Just after a push, the checks can still be those of the commit before.
            if seen.get("headRefOid", head) == head:
                checks, failed = requests.checks(url)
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
            stopping.pause(min(next(pauses), self.timeout - waited))

    def _change_log(self, add_edit: Callable[[Plan], None]) -> None:
        """Apply an edit to the log of pushes. Undo doesn't list it."""

        def planner() -> Plan:
            plan = Plan(Message("publish.pushed", branch=self.branch.name))
            add_edit(plan)
            return plan

        change_files(self.session, planner, stack=UNLISTED)

    def _log_push(self, head: str, current: Publication) -> None:
        """Record what the branch carries, so that lists can show it, and its feedback is never sent twice."""
        stats_blob = None
        counts = {}
        if current.changes.counts:
            stats_blob = self.repository.git.run("rev-parse", f"{head}:{self._short(self.library.stats)}")
            counts = self.edits.increases
        push = pushes.Push(
            root=str(self.library.root),
            branch=self.branch.name,
            pull_request=self.fields["pull_request"],
            drafts={draft.id: pushes.fingerprint(draft) for draft in self.drafts},
            with_edits=self.request.edits,
            stats_blob=stats_blob,
            counts=counts,
        )
        self._change_log(lambda plan: pushes.remember(plan, push))

    def _finish(self) -> Message:
        """After the merge, remove the drafts and revert the checkout's edits, unless they have changed again."""
        self.fields["state"] = "published"

        def planner() -> Plan:
            plan = Plan(Message("publish.merged", id=self.subject, base=self.base))
            for pushed in self.drafts:
                draft = read_card(pushed.path)
                if draft.document.data == pushed.document.data:
                    close_draft(plan, draft, "accepted")
                elif draft.document.exists:
                    plan.notices.append(Message("publish.draft_edited", path=draft.path))
            reverted = self.request.edits and self.edits.plan_reverting(plan)
            if self.request.edits and not reverted:
                plan.notices.append(Message("publish.edits_stay"))
            pushes.forget(plan, self.library.root, self.ids, counts=reverted)
            return plan

        self.plan = change_files(self.session, planner, stack=UNLISTED)
        self.notices += self.plan.notices
        self.notices.append(Message("publish.pull_to_see", path=short_path(self.library.root, None)))
        return self.plan.summary


def _own_checks(library: CardLibrary) -> dict[str, str]:
    """The commands for the checks that a card repository defines, in order, each with the script that it runs."""
    scripts = library.scripts
    checks = {f"npm run {name}": str(scripts[name]) for name in _CHECK_SCRIPTS if name in scripts}
    if checks and library.read(library.root / "package-lock.json").exists:
        return {_INSTALL: "", **checks}
    return checks


def _description_of(publication: Publication) -> str:
    """The body of a pull request: a line for each card."""
    lines = [
        f"- {card.id} ({card.status}): {card.description}" for card in publication.cards_after().values()
    ]
    lines += [f"- {id}: feedback" for id in publication.changes.counts]
    return "\n".join(lines)


def publisher_for(session: Session, request: PublishRequest, library: CardLibrary) -> LocalPublisher:
    """A remote publisher if the library is a repository with a remote, and otherwise a local one."""
    git_seconds = max(_MIN_GIT_SECONDS, session.settings.number("publish.timeout"))
    repository = Repository.of(library, git_seconds)
    if repository:
        return RemotePublisher(session, request, repository)
    if request.edits or request.checks or request.include:
        raise Refusal("publish.no_remote", path=library.root)
    return LocalPublisher(session, Publication(request.drafts, library))
