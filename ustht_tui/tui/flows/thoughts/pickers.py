"""What the supersede and merge pickers offer: the nearest first."""

from collections.abc import Callable
from itertools import chain, islice

from ustht_tui.library.item import Item
from ustht_tui.messages import say
from ustht_tui.store.entry import Entry
from ustht_tui.text.query import Query
from ustht_tui.text.ranking import scores_of
from ustht_tui.text.words import LONGEST
from ustht_tui.tui.dialogs.picker import Choice
from ustht_tui.tui.host import Host

_MAX_OFFERED = 100
_MAX_RANKED = 20


def older_finder(app: Host, newer: Entry) -> Callable[[str], list[Choice]]:
    """Make a picker's `find` for the entry that `newer` replaces.

    With nothing typed, its nearest entries come first. Otherwise those that match do, and then those that are near.
    """
    neighbours = app.store_sync.neighbours
    stores = reversed(app.session.stores)
    entries = [entry for store in stores for entry in (*store.pending(), *store.filed())]
    latest_first = [entry for entry in reversed(entries) if entry.is_current]
    shown_in_detail = []
    if neighbours:
        shown_in_detail = [other for other, _ in neighbours.nearest(newer)]

    def find(typed: str) -> list[Choice]:
        ranked = []
        if neighbours:
            ranked = neighbours.ranked(typed.strip() or newer.text, _MAX_RANKED)
        query = Query(typed)
        if typed.strip():
            matching = (entry for entry in chain(ranked, latest_first) if query.matches(entry.text))
            found = chain(matching, ranked)
        else:
            found = chain(shown_in_detail, ranked, latest_first)
        offered = [entry for entry in islice(found, _MAX_OFFERED) if entry is not newer]
        unique = {(entry.line_key, entry.status, entry.store_folder): entry for entry in offered}
        return [_as_choice(app, entry) for entry in unique.values()]

    return find


def _as_choice(app: Host, entry: Entry) -> Choice:
    place = entry.dimension if entry.in_mdbase else say("app.inbox")
    if app.mdbase.is_personal(entry):
        place = f"{say('personal.label')} · {place}"
    return Choice(entry, entry.text, f"{place} {entry.date or ''}")


def nearest_first(item: Item, others: list[Item]) -> list[Item]:
    """Sort library items by how much their words have in common with `item`."""
    scores = scores_of(_ranked_text(item), [_ranked_text(other) for other in others])
    score_of = dict(zip(others, scores, strict=True))
    return sorted(others, key=lambda other: -score_of[other])


def _ranked_text(item: Item) -> str:
    return f"{item.name}\n{item.description}\n{item.body[:LONGEST]}"
