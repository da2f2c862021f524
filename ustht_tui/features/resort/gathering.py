"""Gathering every open proposal: for changed documents, from agents, and from resort's own search."""

from collections.abc import Callable

from ustht_tui.features.assist.proposals import advised
from ustht_tui.features.importing.proposals import from_sources
from ustht_tui.features.personal.answers import PERSONAL_KEY
from ustht_tui.features.personal.offers import prepare_offers
from ustht_tui.features.resort.proposals import propose
from ustht_tui.features.resort.snapshot import snapshot
from ustht_tui.features.resort.suggestions import waiting
from ustht_tui.messages import Message, Refusal, say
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
    """Read what the search needs from both stores, and return the search itself, which may run on another thread."""
    in_store = _prepare_in_store(session)
    if session.store.is_personal:
        return in_store
    offers = prepare_offers(session, rejected_keys(session))
    in_personal = [_prepare_in_store(part) for part in session.each_store()[1:]]

    def search(progress: Progress) -> list[Proposal]:
        found = in_store(progress)
        for search_personal in in_personal:
            found += map(_marked_personal, search_personal(lambda message, done, total: None))
        return found + offers()

    return search


def _marked_personal(proposal: Proposal) -> Proposal:
    """A proposal within the personal store, as a project lists it. None of them is applied unasked there."""
    title = f"{say('personal.label')} · {proposal.title}"
    return proposal._replace(key=PERSONAL_KEY + proposal.key, title=title, safe=False)


def _prepare_in_store(session: Session) -> Callable[[Progress], list[Proposal]]:
    """Like `prepare_search`, within the session's own store."""
    entries = snapshot(session.store)
    rejected = rejected_keys(session)
    from_agents = [*waiting(session.store, rejected), *advised(session, rejected)]
    from_documents = []
    if not session.store.is_personal:  # whose entries may have come from any project's documents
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
