"""Which part of a change through ustht counts as reviewed: the person's does, and an agent's doesn't.

The *ledger* holds the `Version`s of entries that the person has reviewed, and a *look* compares mdbase with it;
what differs *waits* for review. *Lost* verdicts are the person's decisions that a git reset undid.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter

from ustht_tui.config.places import project_state
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.files.record import Damaged
from ustht_tui.files.reflog import current_branch
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.mdbase import withheld
from ustht_tui.review.mdbase.look import Look, look_at
from ustht_tui.review.mdbase.notes import LET_GO, LOST_AGAIN, REVIEWED, SKILL_KEPT
from ustht_tui.review.mdbase.requests import Request, Requests
from ustht_tui.review.mdbase.reviewer import Reviewer
from ustht_tui.review.mdbase.versions import Delta, Standing, Version, parse, versions_in, versions_of_bytes
from ustht_tui.store.backups import backup
from ustht_tui.store.format.layout import is_dimension_file
from ustht_tui.store.store import Store


@contextmanager
def agents_change(reviewer: Reviewer, plan: Plan) -> Iterator[None]:
    """A context for applying an agent's plan, which is left unreviewed and gets a notice of that.

    Refuses a plan that changes no file, since that can only be a review, which is the person's to give.
    """
    if not plan.changes:
        raise Refusal("reviewed.persons_only")
    reviewer.look()  # the first look accepts all of mdbase, so it must come before the change
    plan.notes[REVIEWED] = Delta().to_json()
    yield
    _say_if_waiting(reviewer, plan)


@contextmanager
def persons_change(reviewer: Reviewer, plan: Plan, request: Request | None) -> Iterator[None]:
    """A context for applying the person's plan, after which the ledger has its changes as reviewed.

    `request` is the typed command that an agent is running for them. Then thoughts that the person couldn't have
    known of when typing it stay unreviewed.
    """
    with reviewer.looking() as look:
        changes = _dimension_changes(reviewer.store, plan)
        is_purge = plan.notes.get("forget")
        is_plain = not (request or is_purge or REVIEWED in plan.notes)
        if is_plain and reviewer.can_take_copies(look, changes):
            yield
            for name, change in changes.items():
                look.ledger.take_copy(name, change.result())
            withheld.mark_all_reviewed(reviewer.store)
            return
        delta = _reviewed_part(reviewer.store, look, plan, request)
        plan.notes[REVIEWED] = delta.to_json()
        lost = _lost_afterwards(reviewer.store, look, plan)
        # A purge is noted first, or after a kill its entries would still be told, as if an agent had removed them.
        if is_purge:
            backup.forget(reviewer.store)  # which may refuse
            reviewer.accept(look.ledger, Delta(gone=delta.gone))
        yield
        look.ledger.lost.update(lost)
        if SKILL_KEPT in plan.notes:
            look.ledger.switches["skill"] = str(plan.notes[SKILL_KEPT])
        reviewer.accept(look.ledger, delta)
    if request:
        _say_if_waiting(reviewer, plan)
    elif reviewer.store.checkout:
        reviewer.look()  # so that git sees what was kept


@contextmanager
def persons_switch(reviewer: Reviewer) -> Iterator[None]:
    """A context for applying the person's plan for `define.ini`, after which its switches count as reviewed."""
    yield
    reviewer.store.refresh()
    with reviewer.looking() as look:
        look.ledger.switches = reviewer.store.define.switches


def _lost_afterwards(store: Store, look: Look, plan: Plan) -> dict[str, Delta]:
    """This branch's lost verdicts after a plan that dismisses some, or undoes that. Empty for any other plan."""
    if not store.checkout or plan.notes.keys().isdisjoint((LET_GO, LOST_AGAIN)):
        return {}
    branch = current_branch(store.checkout.top)
    lost = look.ledger.lost.get(branch, Delta())
    return {branch: lost.difference(_noted(plan, LET_GO)).union(_noted(plan, LOST_AGAIN))}


def _noted(plan: Plan, name: str) -> Delta:
    """The delta in one of a plan's notes. An undo passes on notes from the journal, which may be damaged."""
    try:
        return Delta.from_json(plan.notes[name]) if name in plan.notes else Delta()
    except (ValueError, LookupError, TypeError) as error:
        raise Damaged("files.bad_journal", path=".ustht/.tui/history") from error


def imagined_look(store: Store, after: Store, persons_plan: Plan | None) -> Look:
    """What would be unreviewed if the store were `after`, counting the person's plan as reviewed. Writes nothing."""
    look = Reviewer(store, write=False).look()
    if persons_plan:
        look.ledger.apply(_reviewed_part(store, look, persons_plan, None))
    return look_at(after, look.ledger, Requests(project_state(store.project)))


def _reviewed_part(store: Store, look: Look, plan: Plan, request: Request | None) -> Delta:
    """What the person's plan changes about the reviewed versions."""
    if REVIEWED in plan.notes:
        delta = _noted(plan, REVIEWED)
    else:
        delta = delta_of(store, plan).union(_filed_again(store, plan, look))
        delta = _apart_from_waiting(delta, look.waiting)
        delta = delta.union(_shelved_too(store, plan, look.waiting))
    unknown = set()
    if request:
        unknown = {entry.text for entry in request.unknown_among(store.pending())}
    gone = frozenset(filter(look.ledger.has, delta.gone))
    came = frozenset(v for v in delta.came if v.text not in unknown and not look.ledger.has(v))
    return Delta(gone, came)


def _filed_again(store: Store, plan: Plan, look: Look) -> Delta:
    """The waiting versions of which a plan files one more line."""
    came = set()
    for name, change in _dimension_changes(store, plan).items():
        if name not in look.waiting.files:
            continue
        for version, entries in versions_in(parse(name, change.result())).items():
            if version in look.waiting.came and len(entries) > len(look.entries[version]):
                came.add(version)
    return Delta(came=frozenset(came))


def _apart_from_waiting(delta: Delta, waiting: Delta) -> Delta:
    """The part of the person's change that counts as their review.

    Moving or tidying an unreviewed entry doesn't approve it. Dropping one also drops its reviewed version.
    """
    touched = {version.text for version in delta.gone & waiting.came if version.standing != "struck"}
    still_waiting = {v for v in delta.came if v.text in touched and v.standing != "struck"}
    still_waiting -= _of_reviewed_twins(delta, waiting)
    dropped = touched - {version.text for version in still_waiting}
    earlier = {version for version in waiting.gone if version.text in dropped}
    return Delta(delta.gone | earlier, delta.came - still_waiting)


def _of_reviewed_twins(delta: Delta, waiting: Delta) -> set[Version]:
    """The new versions that come from a reviewed entry, as their date or shape shows, and not from a waiting one."""
    found: set[Version] = set()
    for identity in (attrgetter("text", "date"), attrgetter("text", "date", "shape")):
        reviewed = set(map(identity, delta.gone - waiting.came))
        reviewed -= set(map(identity, delta.gone & waiting.came))
        found.update(version for version in delta.came if identity(version) in reviewed)
    return found


def _shelved_too(store: Store, plan: Plan, waiting: Delta) -> Delta:
    """What deprecating or restoring a dimension does to its reviewed versions that the file no longer holds."""
    moved = {}
    for name, change in _dimension_changes(store, plan).items():
        if name not in waiting.files:
            continue
        was_shelved = parse(name, change.document.data).deprecated
        if was_shelved == parse(name, change.result()).deprecated:
            continue
        standing: Standing = "active" if was_shelved else "shelved"
        for version in waiting.gone:
            if version.file == name and version.standing in {"active", "shelved"} - {standing}:
                moved[version] = version._replace(standing=standing)
    return Delta(frozenset(moved), frozenset(moved.values()))


def _dimension_changes(store: Store, plan: Plan) -> dict[str, FileChange]:
    named = {store.name_of(change.path): change for change in plan.changes}
    return {name: change for name, change in named.items() if is_dimension_file(name)}


def delta_of(store: Store, plan: Plan) -> Delta:
    """The versions that a plan takes from mdbase, and those that it adds."""
    delta = Delta()
    for name, change in _dimension_changes(store, plan).items():
        before = versions_of_bytes(name, change.document.data)
        after = versions_of_bytes(name, change.result())
        delta = delta.union(Delta.between(before, after))
    return delta


def _say_if_waiting(reviewer: Reviewer, plan: Plan) -> None:
    """Add a notice to an applied plan if any of it waits for review."""
    if reviewer.look().waiting.intersection(delta_of(reviewer.store, plan)):
        plan.notices.append(Message("reviewed.waits"))
