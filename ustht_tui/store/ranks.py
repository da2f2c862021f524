"""Which entries get room first when a brief can't hold them all."""

from enum import IntEnum

from ustht_tui.store.entry import Entry
from ustht_tui.store.format.names import BACKLOG, PLANS
from ustht_tui.store.format.shape import Shape


class Rank(IntEnum):
    """The lower, the sooner an entry gets room."""

    PINNED = 0
    OWN = 1
    IMPORTED = 2
    PLAN = 3
    BACKLOG = 4
    UNREVIEWED = 5


_LAST = {PLANS: Rank.PLAN, BACKLOG: Rank.BACKLOG}  # no other dimension bears on a rank


def rank_of(entry: Entry) -> Rank:
    """The rank of a reviewed entry. One that only a guess put among the plans may well be a rule."""
    if entry.shape.pinned:
        return Rank.PINNED
    last = _LAST.get(_top_of(entry.dimension or ""))
    if last and not entry.shape.guessed:
        return last
    if entry.marks.source:
        return Rank.IMPORTED
    return Rank.OWN


def shape_to_file(pending: Entry, dimension: str, *, is_chosen: bool) -> Shape:
    """The shape that a thought is filed with. It notes a guessed dimension where that would put the entry last.

    The dimension is a guess unless the person chose it just now, or the thought names it.
    """
    is_named = pending.dimension == dimension and not pending.shape.guessed
    guessed = not (is_chosen or is_named) and _top_of(dimension) in _LAST
    if guessed == pending.shape.guessed:
        return pending.shape
    return pending.shape._replace(guessed=guessed)


def _top_of(dimension: str) -> str:
    return dimension.partition("/")[0]
