"""What is worth a look when tidying the library: contradictions, duplicates, and what may have gone stale."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.library.answers import Mutes
from ustht_tui.library.item import Item, Listing
from ustht_tui.library.kinds import KINDS, REVIEW_ORDER
from ustht_tui.library.loading import load_listing
from ustht_tui.messages import Message, Problem

LABELS = {
    "contradiction": Message("tidy.contradiction"),
    "duplicate": Message("tidy.duplicate"),
    "stale": Message("tidy.stale"),
}


class Case(NamedTuple):
    """An item, or a pair of items, for the person to decide on."""

    kind: str  # `contradiction`, `duplicate` or `stale`
    item: Item
    other: Item | None
    reason: Message
    problem: Problem | None = None  # what to dismiss, so that it doesn't come back

    def involves(self, source: str) -> bool:
        """Whether one of its items is of this library kind."""
        return any(item and item.source == source for item in (self.item, self.other))

    def to_json(self, mutes: Mutes) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "source": self.item.source,
            "id": self.item.id,
            "path": str(self.item.path),
            "other": self.other and {"source": self.other.source, "id": self.other.id},
            "reason": self.reason,
            "key": self.problem and mutes.key(self.problem),
        }


def read_cases(settings: Settings, source: str | None = None) -> list[Case]:
    """Read the library and find its cases, or only those that involve one kind."""
    names = (source, *KINDS[source].compared_with) if source else KINDS
    listings = {name: load_listing(name, settings) for name in names}
    mutes = Mutes()
    for listing in listings.values():
        listing.mute(mutes.hide)
    return [case for case in cases(listings) if source is None or case.involves(source)]


def cases(listings: Mapping[str, Listing]) -> list[Case]:
    """Find the contradictions, then the duplicates, then the stale items.

    The caller must have taken the dismissed problems out of the listings, with `Listing.mute`.
    """
    found = sorted(_pairs(listings), key=lambda case: case.kind)
    for kind in REVIEW_ORDER:
        if kind.name not in listings:
            continue
        for stale in kind.stale_items(listings[kind.name]):
            found.append(Case("stale", stale.item, None, stale.reason, stale.problem))
    return found


def _pairs(listings: Mapping[str, Listing]) -> Iterator[Case]:
    """Make a case of each pair of items that a problem names, once even if both items report it."""
    relations: dict[str, str] = {}  # by the problem's code
    other_item_in: dict[str, tuple[str, ...]] = {}
    for kind in KINDS.values():
        relations.update(dict.fromkeys(kind.contradiction_codes, "contradiction"))
        relations.update(dict.fromkeys(kind.duplicate_codes, "duplicate"))
        other_item_in.update(kind.other_item_in)
    items = []
    for listing in listings.values():
        listing.all_problems()  # some are only looked for when they are asked for
        items += listing.items
    by_name = {(item.source, name): item for item in items for name in (str(item.path), item.id)}
    seen: set[object] = set()
    for item in items:
        for problem in item.problems:
            message = problem.message
            if message.code not in relations:
                continue
            name = str(message.values.get("other") or message.values.get("id"))
            named = (by_name.get((source, name)) for source in other_item_in.get(message.code, [item.source]))
            other = next((found for found in named if found and found is not item), None)
            pair = message.values.get("pair") or (message.code, frozenset((item, other)))
            if pair not in seen:
                seen.add(pair)
                yield Case(relations[message.code], item, other, message, problem)
