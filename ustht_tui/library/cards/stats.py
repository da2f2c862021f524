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
    consulted: int = 0
    helped: int = 0
    no_effect: int = 0

    @property
    def score(self) -> int:
        return self.helped - self.no_effect


def _is_whole(value: object) -> bool:
    return type(value) is int or (isinstance(value, float) and value.is_integer())


class Stats(Table):
    def __init__(self, library: CardLibrary) -> None:
        super().__init__(library.read(library.stats), columns=Counts._fields, new_as_list=False)
        self.library = library
        for id, row in self.rows.items():
            if not all(_is_whole(row.get(name, 0)) for name in Counts._fields):
                self.problem = Problem("error", Message("cards.bad_count", id=id), library.stats)
                self.rows = {}
                break

    def of(self, id: str) -> Counts:
        row = self.rows.get(id)
        return Counts(*(int(row.get(name, 0)) for name in Counts._fields)) if row else Counts()

    def set(self, plan: Plan, counts: Mapping[str, Counts], kind: Kind = "text") -> None:
        self.library.guard(self.library.stats)
        rows = dict(self.rows)
        for id, new in counts.items():
            row = rows.get(id, {})
            rows[id] = row | {name: count for name, count in new._asdict().items() if row.get(name) != count}
        self.write(plan, rows, kind)


def why_retire(card: Card, counts: Counts) -> Message | None:
    """Evidence only: age alone never makes a candidate."""
    if card.status == "retired":
        return None
    if successor := card.field("superseded_by"):
        return Message("cards.retire_superseded", id=successor)
    if counts.score < 0:
        return Message("cards.retire_no_effect", helped=counts.helped, no_effect=counts.no_effect)
    if counts.consulted >= _CONSULTS_WITHOUT_HELP and not counts.helped:
        return Message("cards.retire_never_helped", consulted=counts.consulted)
    return Message("cards.retire_stale") if card.status == "stale" and not counts.score else None
