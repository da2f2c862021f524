"""Gathering every open proposal: for changed documents, from agents, and from resort's own search."""

from collections.abc import Callable

from ustht_tui.features.importing.proposals import from_sources
from ustht_tui.features.resort.proposals import propose
from ustht_tui.features.resort.snapshot import snapshot
from ustht_tui.features.resort.suggestions import waiting
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.answers import REJECTED_PROPOSALS
from ustht_tui.review.proposal import Proposal
from ustht_tui.session.session import Progress, Session


def rejected_keys(session: Session) -> set[str]:
    """The keys of the rejected proposals. If their file can't be read there are none, and a notice says why."""
    try:
        return REJECTED_PROPOSALS.read(session.store).keys
    except Refusal as refusal:
        session.notices.append(refusal.message)
        return set()


def prepare_search(session: Session) -> Callable[[Progress], list[Proposal]]:
    """Read what the search needs from the store, and return the search itself, which may run on another thread."""
    entries = snapshot(session.store)
    rejected = rejected_keys(session)
    from_agents = list(waiting(session.store, rejected))
    from_documents = list(from_sources(session.store, rejected))
    asked_by_agents = {_question(proposal) for proposal in from_agents}

    def search(progress: Progress) -> list[Proposal]:
        def report(done: int, total: int) -> None:
            if total:
                progress(Message("upkeep.comparing"), done, total)

        found = propose(entries, rejected, report)
        own = [proposal for proposal in found if proposal.safe or _question(proposal) not in asked_by_agents]
        return from_documents + from_agents + own

    return search


def _question(proposal: Proposal) -> object:
    """What a proposal asks about. Two with the same entries ask the same, unless only one is a move."""
    return (frozenset(proposal.entries), proposal.kind == "move")
