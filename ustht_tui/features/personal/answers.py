"""Applying the person's answers to proposals, whichever stores they are about, as one step of undo."""

from collections.abc import Callable, Sequence
from functools import partial

from ustht_tui.features.personal.moving import move_to_other_store
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.review.accepting import plan_proposals, summary_of_answers
from ustht_tui.review.proposal import EntryEdit, Proposal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import StorePlanner, change_store
from ustht_tui.session.together import together
from ustht_tui.session.undo import joined
from ustht_tui.store.edit.verdicts import strike_as_superseded
from ustht_tui.store.store import Store

PERSONAL_KEY = "p"  # in a project, before the key of a proposal within the personal store


Changer = Callable[[Session, StorePlanner], Plan]


def apply_answers(
    session: Session, accepted: Sequence[Proposal], rejected: Sequence[str], change: Changer = change_store
) -> Plan:
    """Apply the accepted proposals, and remember the keys of the rejected ones. `change` applies a store's share."""
    moves = [proposal for proposal in accepted if proposal.kind == "everywhere"]
    rest = [proposal for proposal in accepted if proposal.kind != "everywhere"]
    if not moves:
        return _answer(session, rest, rejected, change, after_move=False)
    plan = move_to_other_store(session, [proposal.entries[0] for proposal in moves])
    plan.result = {"applied": [proposal.key for proposal in moves], "skipped": []}
    if rest or rejected:
        _take_in(plan, _answer(session, rest, rejected, change, after_move=True), len(rejected))
    return plan


def _answer(
    session: Session,
    accepted: Sequence[Proposal],
    rejected: Sequence[str],
    change: Changer,
    *,
    after_move: bool,
) -> Plan:
    """Give each store its share of the answers."""
    shares: dict[Store, list[Proposal]] = {session.store: [], session.personal: []}
    for proposal in accepted:
        store, own = _within_one_store(session, proposal)
        shares[store].append(own)
    keys: dict[Store, list[str]] = {session.store: [], session.personal: []}
    for key in rejected:
        keys[_store_of_key(session, key)].append(key.removeprefix(PERSONAL_KEY))

    def planner(store: Store) -> Plan:
        plan = plan_proposals(store, shares[store], keys[store])
        return joined(plan) if after_move else plan

    stores = [store for store in shares if shares[store] or keys[store]] or [session.store]
    if len(stores) == 1:
        return change(session.on(stores[0]), planner)
    with together(session):
        other = change(session.on(session.personal), planner)
        plan = change(session, planner)  # last, since it may be joined to a change to other files
    _take_in(plan, other, len(rejected))
    return plan


def _store_of_key(session: Session, key: str) -> Store:
    return session.personal if key.startswith(PERSONAL_KEY) else session.store


def _within_one_store(session: Session, proposal: Proposal) -> tuple[Store, Proposal]:
    """The store that a proposal changes, and the proposal for it. A pair across the two strikes out its first."""
    stores = [session.store_of(entry.path) for entry in proposal.entries]
    if len(set(stores)) < 2:
        return _store_of_key(session, proposal.key), proposal
    old, new = proposal.entries
    edit = EntryEdit(Message("upkeep.kind_conflict"), partial(strike_as_superseded, new.id))
    return stores[0], proposal._replace(entries=(old,), edit=edit, target=None)


def _take_in(plan: Plan, other: Plan, rejected: int) -> None:
    """Have one plan report for another that went with it."""
    plan.followers += [other, *other.followers]
    plan.notices += other.notices
    for name in ("applied", "skipped"):
        plan.result[name] += other.result[name]
    plan.summary = summary_of_answers(len(plan.result["applied"]), rejected)
