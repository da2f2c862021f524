"""Approving the whole inbox at once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.edit.verdicts import file_pending
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import filed
from ustht_tui.store.store import Store
from ustht_tui.text.secrets import is_withheld
from ustht_tui.text.withheld import held_notices


def plan_sortin(store: Store) -> Plan:
    """All but what looks like a secret or holds invisible text."""
    edits = StoreEdit(store, Message("thoughts.nothing_to_sort"))
    sort_inbox(edits, store.pending())
    return edits.finish()


def sort_inbox(edits: StoreEdit, entries: Sequence[Entry]) -> None:
    counts: Counter[str] = Counter()
    held, route = [], edits.store.router.route
    for date, run in groupby(entries, attrgetter("date")):
        routes = {}
        for entry in run:
            if is_withheld(entry.all_text):
                held.append((entry.id, entry.all_text))
            else:
                routes[entry] = route(entry).dimension
        counts.update(routes.values())
        _file_day(edits, date, routes)
    edits.mark_emptied = True
    edits.plan.result.update(
        sorted=sum(counts.values()), dimensions=dict(counts), held=[id for id, _ in held]
    )
    if counts:
        spread = ", ".join(f"{dimension} +{count}" for dimension, count in sorted(counts.items()))
        edits.plan.summary = Message("thoughts.sorted", count=sum(counts.values()), dimensions=spread)
    edits.plan.notices += held_notices(held, "thoughts.held_back", "invisible.held_back")


def _file_day(edits: StoreEdit, date: str | None, routes: dict[Entry, str]) -> None:
    """`file_pending` for each, but all at once where none can have a copy. That saves 5% of a large sortin."""
    if edits.filed_on(date) or not routes:
        for entry, dimension in routes.items():
            file_pending(edits, entry, dimension)
        return
    edits.record(*routes)
    edits.sorted_in = True
    lines: dict[str, list[str]] = defaultdict(list)
    for entry, dimension in routes.items():
        edits.note_filing(entry, dimension)
        lines[dimension] += filed.new_lines(entry.text, edits.dialect, None, entry.marks.shape)
    for dimension, added in lines.items():
        edits.file(dimension, date, added)
