"""What is worth a look when tidying the library: contradictions, duplicates, and what may have gone stale."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.library import sources
from ustht_tui.library.answers import Mutes
from ustht_tui.library.item import Item, Listing
from ustht_tui.library.memory.upkeep.age import DEAD_NAMES, OLD_AFTER_DAYS, last_known
from ustht_tui.messages import Message, Problem

_CONTRADICTIONS = ("memory.conflict", "judgement.contradicts")
_DUPLICATES = (
    "memory.duplicate",
    "cards.duplicate",
    "skills.duplicate",
    "skills.also_in_rule",
    "memory.repeats_instructions",
)
LABELS = {
    "contradiction": Message("tidy.contradiction"),
    "duplicate": Message("tidy.duplicate"),
    "stale": Message("tidy.stale"),
}


class Case(NamedTuple):
    kind: str  # `contradiction`, `duplicate` or `stale`
    item: Item
    other: Item | None
    reason: Message
    problem: Problem | None = None  # what to dismiss, so that it doesn't come back

    def to_json(self, mutes: Mutes) -> dict[str, Any]:
        other = self.other and {"source": self.other.source, "id": self.other.id}
        own = {"source": self.item.source, "id": self.item.id, "path": str(self.item.path)}
        key = self.problem and mutes.key(self.problem)
        return {"kind": self.kind, **own, "other": other, "reason": self.reason, "key": key}


def read_cases(settings: Settings, source: str | None = None) -> list[Case]:
    names = (source, *sources.SOURCES[source].compared_with) if source else sources.SOURCES
    listings, mutes = {name: sources.load(name, settings) for name in names}, Mutes()
    for listing in listings.values():
        listing.mute(mutes.hide)
    return [
        case
        for case in cases(listings)
        if source in (None, case.item.source, case.other and case.other.source)
    ]


def cases(listings: Mapping[str, Listing]) -> list[Case]:
    """In the order in which to go through them. The listings have been muted."""
    pairs = sorted(_pairs(listings), key=lambda case: case.kind)
    memories = listings["memory"].items if "memory" in listings else []
    return [*pairs, *_stale_memories(memories), *_stale_cards(listings.get("cards", Listing()))]


def _pairs(listings: Mapping[str, Listing]) -> Iterator[Case]:
    items = [item for listing in listings.values() for item in listing.items]
    named = {(item.source, name): item for item in items for name in (str(item.path), item.id)}
    seen: set[object] = set()
    for listing in listings.values():
        listing.all_problems()
    for item, problem in ((each, problem) for each in items for problem in each.problems):
        code, values = problem.message.code, problem.message.values
        if code not in (*_CONTRADICTIONS, *_DUPLICATES):
            continue
        homes = (
            ("rules", "skills")
            if code in ("judgement.contradicts", "skills.also_in_rule")
            else (item.source,)
        )
        name = str(values.get("other") or values.get("id"))
        other = next((named[home, name] for home in homes if named.get((home, name), item) is not item), None)
        if (pair := values.get("pair") or (code, frozenset((item, other)))) not in seen:
            seen.add(pair)
            kind = "contradiction" if code in _CONTRADICTIONS else "duplicate"
            yield Case(kind, item, other, problem.message, problem)


def _stale_memories(items: list[Item]) -> Iterator[Case]:
    """Those that name what is gone, then the rest; each from the oldest. A day's log is meant to grow old."""
    days = last_known(item for item in items if item.type or item.fields["layout"] != "dated")
    gone = {
        item: next((p.message for p in item.problems if p.message.code in DEAD_NAMES), None) for item in days
    }
    for item in sorted(days, key=lambda item: (not gone[item], days[item])):
        age = (date.today() - days[item]).days
        if gone[item] or age > OLD_AFTER_DAYS:
            yield Case(
                "stale", item, None, gone[item] or Message("tidy.old", date=str(days[item]), count=age)
            )


def _stale_cards(listing: Listing) -> Iterator[Case]:
    mutes = Mutes()
    for item in listing.items:
        if reason := item.fields["retire_reason"]:
            problem = Problem("warning", reason, item.path)
            if not mutes.hide(problem):
                yield Case("stale", item, None, reason, problem)
