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
    store, neighbours = app.session.store, app.store_sync.neighbours
    others = [entry for entry in (*store.pending(), *store.filed()) if entry.is_current][::-1]
    shown_in_detail = [other for other, _ in neighbours.nearest(newer)] if neighbours else []

    def find(typed: str) -> list[Choice]:
        ranked = neighbours.ranked(typed.strip() or newer.text, _MAX_RANKED) if neighbours else []
        query = Query(typed)
        if typed.strip():
            found = chain((entry for entry in chain(ranked, others) if query.matches(entry.text)), ranked)
        else:
            found = chain(shown_in_detail, ranked, others)
        unique = {(e.line_key, e.status): e for e in islice(found, _MAX_OFFERED) if e is not newer}
        return [
            Choice(
                entry,
                entry.text,
                f"{entry.dimension if entry.in_mdbase else say('app.inbox')} {entry.date or ''}",
            )
            for entry in unique.values()
        ]

    return find


def nearest_first(item: Item, others: list[Item]) -> list[Item]:
    def gist(each: Item) -> str:
        return f"{each.name}\n{each.description}\n{each.body[:LONGEST]}"

    scores = dict(zip(others, scores_of(gist(item), list(map(gist, others))), strict=True))
    return sorted(others, key=lambda other: -scores[other])
