"""What happens to a card after it is published: status, supersession, feedback and verification."""

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.batch import for_all
from ustht_tui.library.cards.card import Card, utc_today
from ustht_tui.library.cards.duplicates import write_merged
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.registry import Registry
from ustht_tui.library.cards.source import LibraryCard
from ustht_tui.library.cards.stats import Stats, why_retire
from ustht_tui.messages import Message, Refusal


def edit_card(plan: Plan, library: CardLibrary, card: Card, **fields: str) -> Card:
    """Returns the card as it will be."""
    library.guard(card.path)
    card.set_fields(plan, **fields)
    return Card(Document(card.path, plan.edit(card.document).result()))


def retirement(card: Card, successor: str) -> dict[str, str]:
    verified = {} if card.status == "retired" else {"last_verified": utc_today()}
    return {"status": "retired", "superseded_by": successor, **verified}


def plan_status(entries: list[LibraryCard], status: str) -> Plan:
    first = entries[0]
    plan = Plan(
        Message(
            "cards.marked" if first.card.status != status else "cards.already", id=first.id, status=status
        )
    )
    edited: dict[CardLibrary, list[Card]] = {}
    for entry in entries:
        if entry.card.status != status:
            card = edit_card(plan, entry.library, entry.card, status=status, last_verified=utc_today())
            edited.setdefault(entry.library, []).append(card)
    for library, cards in edited.items():
        Registry(library).follow(plan, cards)
    plan.result = {"id": first.id, "path": str(first.card.path), "status": status}
    several = Message("cards.marked_several", count=len(entries), status=status)
    return for_all(plan, [entry.id for entry in entries], several)


def plan_supersede(old: LibraryCard, new: LibraryCard) -> Plan:
    if old.card.path == new.card.path:
        raise Refusal("cards.supersedes_itself", id=old.id)
    if new.card.status == "retired":
        raise Refusal("cards.successor_retired", id=new.id)
    plan = Plan(Message("cards.superseded", old=old.id, new=new.id))
    retired = edit_card(plan, old.library, old.card, **retirement(old.card, new.card.id))
    predecessors = dict.fromkeys([*new.card.listed("supersedes"), old.card.id])
    edit_card(plan, new.library, new.card, supersedes=",".join(predecessors))
    Registry(old.library).follow(plan, [retired])
    if old.card.flat or new.card.flat:
        plan.notices.append(Message("cards.flat_no_link"))
    plan.result = {"id": old.id, "status": "retired", "superseded_by": new.id}
    return plan


def plan_merge(old: LibraryCard, new: LibraryCard, text: str | None) -> Plan:
    """`new` takes the text, or else what `old` adds to its own, and supersedes it."""
    plan = plan_supersede(old, new)
    write_merged(plan, new.card, old.card, text)
    return plan


def plan_feedback(entries: list[LibraryCard], *, helped: bool) -> Plan:
    plan, code = Plan(Message("files.some_change")), "cards.helped" if helped else "cards.no_effect"
    for library in dict.fromkeys(entry.library for entry in entries):
        stats, new = Stats(library), {}
        for entry in (entry for entry in entries if entry.library == library):
            old = stats.of(entry.card.id)
            counts = old._replace(helped=old.helped + helped, no_effect=old.no_effect + (not helped))
            new[entry.card.id] = counts
            plan.summary = Message(code, id=entry.id, helped=counts.helped, no_effect=counts.no_effect)
            if not helped and (why := why_retire(entry.card, counts)):
                plan.notices.append(Message("cards.candidate_line", reason=why))
            plan.result = {"id": entry.id, **counts._asdict(), "score": counts.score}
        stats.set(plan, new)
    return for_all(
        plan, [entry.id for entry in entries], Message("cards.feedback_several", count=len(entries))
    )


def plan_verified(entry: LibraryCard) -> Plan:
    card, today = entry.card, utc_today()
    plan = Plan(Message("cards.verified_flat" if card.flat else "cards.verified", id=entry.id, date=today))
    edited = edit_card(plan, entry.library, card, last_verified=today)
    if plan.changes:
        Registry(entry.library).follow(plan, [edited])
    if card.status in ("stale", "retired"):
        plan.notices.append(Message("cards.still", id=entry.id, status=card.status))
    plan.result = {"id": entry.id, "passed": True, "last_verified": edited.field("last_verified") or None}
    return plan
