"""Publishing: straight into a local library, or by branch and pull request into a remote one."""

import math
import platform
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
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
from ustht_tui.library.cards.publishing.github import PullRequests, has_gh
from ustht_tui.library.cards.publishing.own_checks import own_checks
from ustht_tui.library.cards.publishing.publication import Publication
from ustht_tui.library.cards.publishing.repository import Repository
from ustht_tui.library.cards.reviews import close_draft
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session

POLL_SECONDS = (1, 2, 4, 8, 10)  # the last one repeats
NO_CHECKS_SECONDS = 45  # checks take a moment to appear on a new pull request


class Wanted(NamedTuple):
    drafts: list[Card]
    edits: bool  # the checkout's status changes and feedback
    checks: bool  # the repository's own, as gates
    include: Sequence[str]  # more files that a gate regenerates


class LocalPublisher:
    """One undoable change. Making a publisher only reads, and `steps` say what `run` will do."""

    def __init__(self, session: Session, publication: Publication) -> None:
        self.session, self.publication, self.library = session, publication, publication.library
        self.drafts = [placed.draft for placed in publication.placed]
        self.ids = [draft.id for draft in self.drafts]
        self.subject: Message | str = ", ".join(self.ids)
        self.plan = self._plan(publication)
        self.output: list[str] = []  # of a gate that failed
        self.notices: list[Message] = []  # the preview shows those that there are before the run
        self.fields: dict[str, Any] = {**self.plan.result, "state": "planned", "remote": None}
        if self.library.builds_registry:
            self.notices.append(Message("cards.own_registry"))

    def _plan(self, publication: Publication) -> Plan:
        plan = publication.plan()
        for placed in publication.placed:
            close_draft(plan, placed.draft, "accepted")
        return plan

    def _short(self, path: Path) -> str:
        return short_path(path, self.session.project)

    def _file_steps(self) -> list[Message]:
        publication, library, steps = self.publication, self.library, []
        for placed in publication.placed:
            code = "publish.will_replace" if placed.replaced else "publish.will_write"
            steps += [*filter(None, [placed.conversion]), Message(code, path=self._short(placed.card.path))]
        steps += [Message("publish.will_retire", id=card.id) for card, _ in publication.superseded]
        for path, values in publication.changes.fields.items():
            named = ", ".join(f"{name}: {value}" for name, value in values.items())
            steps.append(Message("publish.will_set", path=self._short(path), values=named))
        changed = [path for path in (library.registry, library.stats) if self.plan.touches(path)]
        return [*steps, *(Message("publish.will_update", path=self._short(path)) for path in changed)]

    def _draft_steps(self) -> list[Message]:
        return [Message("publish.will_remove_draft", path=self._short(draft.path)) for draft in self.drafts]

    def steps(self) -> list[Message]:
        return [*self._file_steps(), *self._draft_steps()]

    def caveat(self) -> Message:
        gated = self.session.settings.commands("publish.gates")
        return Message("publish.local_no_gates" if gated else "publish.local")

    def offers(self) -> list[Message]:
        return []

    def run(self) -> Message:
        self.session.progress(Message("publish.writing"), 0, 0)
        self.plan = change_files(
            self.session,
            lambda: self._plan(Publication([read_card(draft.path) for draft in self.drafts], self.library)),
        )
        self.fields["state"] = "published"
        return self.plan.summary


class RemotePublisher(LocalPublisher):
    """A second run finds from the remote how far the first one got."""

    def __init__(self, session: Session, wanted: Wanted, repository: Repository) -> None:
        self.wanted, self.repository, self.edits = wanted, repository, Edits(repository)
        known = repository.git.commit_of(repository.tracking_ref(repository.base))
        super().__init__(
            session, self._at(known) if known else Publication(wanted.drafts, repository.library)
        )
        if wanted.edits:
            self.subject = (
                Message("publish.with_edits", id=self.subject) if self.ids else Message("publish.edits")
            )
        if not (self.ids or self.edits.count):
            raise Refusal("publish.no_edits", path=self.library.root)
        self.base = f"{repository.remote}/{repository.base}"
        self.timeout = session.settings.number("publish.timeout")
        self.own_checks = own_checks(self.library)
        if wanted.checks and not self.own_checks:
            raise Refusal("publish.no_own_checks")
        configured = session.settings.commands("publish.gates")
        gates = list(dict.fromkeys([*(self.own_checks if wanted.checks else ()), *configured]))
        self.generated = [*map(self._short, self.library.own_registry), *wanted.include] if gates else []
        self.branch = Branch(repository, self._branch_name(), gates, self.timeout, self._tell)
        self.notices = self._warnings()
        self.fields.update(remote=repository.url, branch=self.branch.name, gates=gates, pull_request=None)
        self.fields.update(own_checks=list(self.own_checks), edits=self.edits.count, generated=self.generated)

    def _at(self, commit: str) -> Publication:
        changes = self.edits.missing_at(commit) if self.wanted.edits else NO_CHANGES
        return Publication(self.wanted.drafts, self.repository.library_at(commit), changes)

    def _branch_name(self) -> str:
        """The same request finds the same branch again. Edits are one checkout's own."""
        ids = sorted(self.ids)
        if len(ids) == 1 and not self.wanted.edits:
            return f"card/{ids[0]}"
        own = [platform.node(), str(self.library.root)] if self.wanted.edits else []
        mark = zlib.crc32(repr([*ids, *own]).encode())
        return f"card/{f'{ids[0]}-and-more' if ids else 'updates'}-{mark:08x}"

    def _warnings(self) -> list[Message]:
        found = (
            [Message("publish.registry_behind")]
            if self.library.builds_registry and not self.branch.gates
            else []
        )
        waiting = pushes.read_pushes(self.library.root)
        for draft, card, _, _ in self.publication.placed:
            if card.is_hidden:
                found.append(Message("publish.hidden", id=card.id, visibility=card.field("visibility")))
            if (push := pushes.waiting_in(waiting, draft)) and push.branch != self.branch.name:
                found.append(Message("publish.waits_elsewhere", id=card.id, branch=push.branch))
        reworded = self.edits.reworded if self.wanted.edits else []
        return [*found, *(Message("publish.reworded", id=id) for id in reworded)]

    def _short(self, path: Path) -> str:
        return short_path(path, self.library.root)

    def _gate_step(self, gate: str) -> Message:
        script = self.own_checks.get(gate)
        return Message("publish.will_gate", command=f"{gate} ({script})" if script else gate)

    def steps(self) -> list[Message]:
        names = {"branch": self.branch.name, "base": self.base}
        steps = [
            Message("publish.will_fetch", url=self.repository.url, **names),
            *self._file_steps(),
            *([*map(self._gate_step, self.branch.gates)] or [Message("publish.no_gates")]),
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
        code = "publish.remote_with_edits" if self.wanted.edits else "publish.remote"
        return Message(code, path=short_path(self.library.root, None))

    def offers(self) -> list[Message]:
        """What else could go with it, and how this way in asks for that."""
        found, in_app = [], self.session.caller.has_panes
        if unasked := [check for check in self.own_checks if check not in self.branch.gates]:
            how = (
                Message("publish.press", key="c") if in_app else Message("publish.add_flag", flag="--checks")
            )
            found.append(Message("publish.offer_checks", commands="; ".join(unasked), how=how))
        if self.edits.count and not self.wanted.edits:
            how = Message("publish.press", key="e") if in_app else Message("publish.add_flag", flag="--edits")
            found.append(Message("publish.offer_edits", count=self.edits.count, how=how))
        return found

    def _tell(self, message: Message) -> None:
        self.session.progress(message, 0, 0)

    def run(self) -> Message:
        repository, branch = self.repository, self.branch
        self._tell(Message("publish.fetching", base=self.base))
        base = repository.fetch(repository.base)
        current = self._at(base)
        if current.is_done:
            self.notices = []
            return self._finish()
        if self._agreed(current) != self._agreed(self.publication):
            raise Refusal("publish.moved_on", id=self.subject, base=self.base)
        try:
            head = branch.push(base, current, self.generated, self._title(), self._is_in)
        finally:
            self.output = branch.output
        if branch.left_out:
            self.notices.append(Message("publish.left_out", names=", ".join(branch.left_out[:5])))
        self.fields["state"] = "pushed"
        self._remember(head, current)
        if not has_gh():
            self.notices.append(Message("publish.remains", branch=branch.name, base=repository.base))
            return Message("publish.pushed", branch=branch.name)
        self._merge(head, current)
        with suppress(Refusal):  # tidying up: it is published whatever happens here
            branch.delete(head)
            repository.fetch(repository.base)
        return self._finish()

    def _is_in(self, commit: str) -> bool:
        return self._at(commit).is_done

    def _agreed(self, publication: Publication) -> list[object]:
        """What the yes was for, and what only a new preview may change."""
        library = publication.library
        return [
            [(placed.card.lines, placed.replaced and placed.replaced.lines) for placed in publication.placed],
            own_checks(library) if self.wanted.checks else None,
            library.own_registry if self.branch.gates else None,
        ]

    def _title(self) -> str:
        verb = "Update" if all(placed.replaced for placed in self.publication.placed) else "Add"
        if len(self.ids) > 1:
            return f"{verb} {len(self.ids)} cards"
        return f"{verb} card {self.ids[0]}" if self.ids else "Update card statuses and feedback"

    def _merge(self, head: str, current: Publication) -> None:
        requests = PullRequests(self.repository)
        if not (url := requests.find_open(self.branch.name)):
            self._tell(Message("publish.opening"))
            lines = [
                f"- {card.id} ({card.status}): {card.description}" for card in current.cards_after().values()
            ]
            lines += [f"- {id}: feedback" for id in current.changes.counts]
            url = requests.create(self.branch.name, self._title(), "\n".join(lines))
        self.fields.update(state="open", pull_request=url)
        self._remember(head, current)
        self._tell(Message("publish.waiting", url=url))
        if self._await_green(requests, url, head):
            self._tell(Message("publish.merging"))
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
                self._note(lambda plan: pushes.forget(plan, self.library.root, self.ids, counts=False))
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

    def _note(self, change: Callable[[Plan], None]) -> None:
        def planner() -> Plan:
            change(plan := Plan(Message("publish.pushed", branch=self.branch.name)))
            return plan

        change_files(self.session, planner, stack=UNLISTED)

    def _remember(self, head: str, current: Publication) -> None:
        stats = f"{head}:{self._short(self.library.stats)}"
        blob = self.repository.git.run("rev-parse", stats) if current.changes.counts else None
        drafts = {draft.id: pushes.fingerprint(draft) for draft in self.drafts}
        place = (str(self.library.root), self.branch.name, self.fields["pull_request"])
        push = pushes.Push(*place, drafts, self.wanted.edits, blob, self.edits.rises if blob else {})
        self._note(lambda plan: pushes.remember(plan, push))

    def _finish(self) -> Message:
        self.fields["state"] = "published"

        def planner() -> Plan:
            plan = Plan(Message("publish.merged", id=self.subject, base=self.base))
            for pushed in self.drafts:
                draft = read_card(pushed.path)
                if draft.document.data == pushed.document.data:
                    close_draft(plan, draft, "accepted")
                elif draft.document.exists:
                    plan.notices.append(Message("publish.draft_edited", path=draft.path))
            taken_back = self.wanted.edits and self.edits.plan_taking_back(plan)
            if self.wanted.edits and not taken_back:
                plan.notices.append(Message("publish.edits_stay"))
            pushes.forget(plan, self.library.root, self.ids, counts=taken_back)
            return plan

        self.plan = change_files(self.session, planner, stack=UNLISTED)
        self.notices += [
            *self.plan.notices,
            Message("publish.pull_to_see", path=short_path(self.library.root, None)),
        ]
        return self.plan.summary


def publisher_for(session: Session, wanted: Wanted, library: CardLibrary) -> LocalPublisher:
    if repository := Repository.of(library, max(30, session.settings.number("publish.timeout"))):
        return RemotePublisher(session, wanted, repository)
    if wanted.edits or wanted.checks or wanted.include:
        raise Refusal("publish.no_remote", path=library.root)
    return LocalPublisher(session, Publication(wanted.drafts, library))
