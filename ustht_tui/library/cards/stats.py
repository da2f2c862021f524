"""How often each card was consulted, helped or had no effect."""

from collections.abc import Mapping
from typing import NamedTuple

from ustht_tui.files.plan import Kind, Plan
from ustht_tui.library.cards.card import Card
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.table import Table
from ustht_tui.messages import Message, Problem

_CONSULTS_WITHOUT_HELP = 5


class Counts(NamedTuple):
    """The feedback on one card. The field names are the keys in `stats.json`."""

    consulted: int = 0
    helped: int = 0
    no_effect: int = 0

    @property
    def score(self) -> int:
        return self.helped - self.no_effect


def _is_whole_number(value: object) -> bool:
    return type(value) is int or (isinstance(value, float) and value.is_integer())


class Stats(Table):
    """A library's `stats.json`. If any count in it isn't a whole number, it has no rows, and a problem."""

    def __init__(self, library: CardLibrary) -> None:
        super().__init__(library.read(library.stats), columns=Counts._fields, new_as_list=False)
        self.library = library
        for id, row in self.rows.items():
            if not all(_is_whole_number(row.get(name, 0)) for name in Counts._fields):
                self.problem = Problem("error", Message("cards.bad_count", id=id), library.stats)
                self.rows = {}
                break

    def of(self, id: str) -> Counts:
        """A card's counts, which are zero if it has no row."""
        row = self.rows.get(id)
        if not row:
            return Counts()
        return Counts(*(int(row.get(name, 0)) for name in Counts._fields))

    def set(self, plan: Plan, counts: Mapping[str, Counts], kind: Kind = "text") -> None:
        """Plan to store these cards' counts. Other keys stay, and so does the spelling of an unchanged count.

        `kind` says what an undo does if the file has changed again: "text" refuses, and "derived" skips the file.
        """
        self.library.guard(self.library.stats)
        rows = dict(self.rows)
        for id, new in counts.items():
            row = rows.get(id, {})
            changed = {name: count for name, count in new._asdict().items() if row.get(name) != count}
            rows[id] = row | changed
        self.write(plan, rows, kind)


def why_retire(card: Card, counts: Counts) -> Message | None:
    """The reason to suggest retiring a card, if there is one. Age alone is never a reason."""
    if card.status == "retired":
        return None
    successor = card.field("superseded_by")
    if successor:
        return Message("cards.retire_superseded", id=successor)
    if counts.score < 0:
        return Message("cards.retire_no_effect", helped=counts.helped, no_effect=counts.no_effect)
    if counts.consulted >= _CONSULTS_WITHOUT_HELP and not counts.helped:
        return Message("cards.retire_never_helped", consulted=counts.consulted)
    if card.status == "stale" and counts.score == 0:
        return Message("cards.retire_stale")
    return None
