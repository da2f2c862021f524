"""Approving the whole inbox at once."""

from collections import Counter
from collections.abc import Sequence

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.edit.verdicts import file_pending
from ustht_tui.store.entry import Entry
from ustht_tui.store.store import Store
from ustht_tui.text.secrets import is_withheld
from ustht_tui.text.withheld import held_notices


def plan_sortin(store: Store) -> Plan:
    """Approve every pending thought, but for what looks like a secret or holds invisible text."""
    edits = StoreEdit(store, Message("thoughts.nothing_to_sort"))
    sort_inbox(edits, store.pending())
    return edits.finish()


def sort_inbox(edits: StoreEdit, entries: Sequence[Entry]) -> None:
    """File these pending thoughts where they are routed, and put the counts in the plan."""
    counts: Counter[str] = Counter()
    held = []
    for entry in entries:
        if is_withheld(entry.all_text):
            held.append((entry.id, entry.all_text))
        else:
            dimension = edits.store.router.route(entry).dimension
            counts[dimension] += 1
            file_pending(edits, entry, dimension)
    edits.mark_emptied = True
    edits.plan.result.update(
        sorted=sum(counts.values()), dimensions=dict(counts), held=[id for id, _ in held]
    )
    if counts:
        spread = ", ".join(f"{dimension} +{count}" for dimension, count in sorted(counts.items()))
        edits.plan.summary = Message("thoughts.sorted", count=sum(counts.values()), dimensions=spread)
    edits.plan.notices += held_notices(held, "thoughts.held_back", "invisible.held_back")
