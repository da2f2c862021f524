"""What happens to a card after it is published: status, supersession, feedback and verification."""

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.batch import for_all
from ustht_tui.library.cards.card import Card, utc_today
from ustht_tui.library.cards.duplicates import write_merged
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.lookup import LibraryCard
from ustht_tui.library.cards.registry import Registry
from ustht_tui.library.cards.stats import Stats, why_retire
from ustht_tui.messages import Message, Refusal


def edit_card(plan: Plan, library: CardLibrary, card: Card, **fields: str) -> Card:
    """Plan to set a card's fields, and return the card as it will be."""
    library.guard(card.path)
    card.set_fields(plan, **fields)
    return Card(Document(card.path, plan.edit(card.document).result()))


def retirement(card: Card, successor: str) -> dict[str, str]:
    """The fields to set on a card that another supersedes."""
    fields = {"status": "retired", "superseded_by": successor}
    if card.status != "retired":
        fields["last_verified"] = utc_today()
    return fields


def plan_status(entries: list[LibraryCard], status: str) -> Plan:
    """Plan to give cards a status. One that changes counts as verified today."""
    first = entries[0]
    code = "cards.already" if first.card.status == status else "cards.marked"
    plan = Plan(Message(code, id=first.id, status=status))
    edited: dict[CardLibrary, list[Card]] = {}
    for entry in entries:
        if entry.card.status != status:
            card = edit_card(plan, entry.library, entry.card, status=status, last_verified=utc_today())
            edited.setdefault(entry.library, []).append(card)
    for library, cards in edited.items():
        Registry(library).update_rows(plan, cards)
    plan.result = {"id": first.id, "path": str(first.card.path), "status": status}
    several = Message("cards.marked_several", count=len(entries), status=status)
    return for_all(plan, [entry.id for entry in entries], several)


def plan_supersede(old: LibraryCard, new: LibraryCard) -> Plan:
    """Plan to retire `old` in favour of `new`, and to make each name the other."""
    if old.card.path == new.card.path:
        raise Refusal("cards.supersedes_itself", id=old.id)
    if new.card.status == "retired":
        raise Refusal("cards.successor_retired", id=new.id)
    plan = Plan(Message("cards.superseded", old=old.id, new=new.id))
    retired = edit_card(plan, old.library, old.card, **retirement(old.card, new.card.id))
    predecessors = dict.fromkeys([*new.card.listed("supersedes"), old.card.id])
    edit_card(plan, new.library, new.card, supersedes=",".join(predecessors))
    Registry(old.library).update_rows(plan, [retired])
    if old.card.flat or new.card.flat:
        plan.notices.append(Message("cards.flat_no_link"))
    plan.result = {"id": old.id, "status": "retired", "superseded_by": new.id}
    return plan


def plan_merge(old: LibraryCard, new: LibraryCard, text: str | None) -> Plan:
    """Plan to merge `old` into `new`, which supersedes it and takes `text`, or else what `old` adds."""
    plan = plan_supersede(old, new)
    write_merged(plan, new.card, old.card, text)
    return plan


def plan_feedback(entries: list[LibraryCard], *, helped: bool) -> Plan:
    """Plan to count that each card helped, or had no effect."""
    plan = Plan(Message("files.some_change"))
    by_library: dict[CardLibrary, list[LibraryCard]] = {}
    for entry in entries:
        by_library.setdefault(entry.library, []).append(entry)
    for library, its_entries in by_library.items():
        stats = Stats(library)
        new_counts = {}
        for entry in its_entries:
            old = stats.of(entry.card.id)
            if helped:
                counts = old._replace(helped=old.helped + 1)
                code = "cards.helped"
            else:
                counts = old._replace(no_effect=old.no_effect + 1)
                code = "cards.no_effect"
                reason = why_retire(entry.card, counts)
                if reason:
                    plan.notices.append(Message("cards.candidate_line", reason=reason))
            new_counts[entry.card.id] = counts
            plan.summary = Message(code, id=entry.id, helped=counts.helped, no_effect=counts.no_effect)
            plan.result = {"id": entry.id, **counts._asdict(), "score": counts.score}
        stats.set(plan, new_counts)
    several = Message("cards.feedback_several", count=len(entries))
    return for_all(plan, [entry.id for entry in entries], several)


def plan_verified(entry: LibraryCard) -> Plan:
    """Plan to record that a card passed its check today. Its status stays."""
    card = entry.card
    today = utc_today()
    code = "cards.verified_flat" if card.flat else "cards.verified"
    plan = Plan(Message(code, id=entry.id, date=today))
    edited = edit_card(plan, entry.library, card, last_verified=today)
    if plan.changes:
        Registry(entry.library).update_rows(plan, [edited])
    if card.status in ("stale", "retired"):
        plan.notices.append(Message("cards.still", id=entry.id, status=card.status))
    plan.result = {"id": entry.id, "passed": True, "last_verified": edited.field("last_verified") or None}
    return plan
