"""Proposals, and the person's answers to them. Of those rejected only the keys are kept, which hold no text."""

from collections.abc import Callable, Iterable, Sequence

from ustht_tui.features.importing.proposals import from_sources
from ustht_tui.features.resort.model import dismissed_path, read_dismissed
from ustht_tui.features.resort.proposals import Progress, Proposal, plan_proposals, propose, snapshot
from ustht_tui.features.resort.suggestions import waiting
from ustht_tui.files import disk
from ustht_tui.files.document import cause_of
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Refusal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store


def dismissed(session: Session) -> set[str]:
    try:
        return read_dismissed(session.store)
    except Refusal as refusal:
        session.notices.append(refusal.message)
        return set()


def gatherer(session: Session) -> Callable[[Progress], list[Proposal]]:
    """Takes what it needs from the store now. The long part, which it returns, may run on another thread."""
    seen, rejected = snapshot(session.store), dismissed(session)
    from_agents = list(waiting(session.store, rejected))
    behind = list(from_sources(session.store, rejected))
    asked = {(frozenset(proposal.entries), proposal.kind == "move") for proposal in from_agents}

    def gather(progress: Progress) -> list[Proposal]:
        own = propose(seen, rejected, progress)
        return (
            behind
            + from_agents
            + [p for p in own if p.safe or (frozenset(p.entries), p.kind == "move") not in asked]
        )

    return gather


def answer(session: Session, accepted: Sequence[Proposal], rejected: Iterable[str]) -> Plan:
    plan = change_store(session, lambda store: plan_proposals(store, accepted))
    _update(session, set(rejected), keep=True)
    return plan


def reconsider(session: Session) -> None:
    """Let every rejected proposal come back."""
    _update(session, set(), keep=False)


def _update(session: Session, keys: set[str], *, keep: bool) -> None:
    session.require_writable()
    if session.dry or (keep and not keys):
        return
    with session.read_store().journal.writing():
        keys |= dismissed(session) if keep else set()
        try:
            disk.write_state(
                dismissed_path(session.store), "".join(f"{key}\n" for key in sorted(keys)).encode()
            )
        except OSError as error:
            raise Refusal(
                "files.write_failed", path=dismissed_path(session.store), cause=cause_of(error)
            ) from error
