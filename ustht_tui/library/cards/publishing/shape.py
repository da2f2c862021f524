"""A draft in the shape that its library uses. The body is never touched."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ustht_tui.library.access import as_document
from ustht_tui.library.cards.card import VERIFY_FIELDS, Card, utc_today
from ustht_tui.library.cards.checks import Check, checklist, summary_zh_demand
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.frontmatter import scalar
from ustht_tui.messages import Message

_DOMAIN_OF = {"engineering": "coding"}
_TYPE_OF = {"coding": "engineering", "writing": "engineering"}
_RENAMED = {"name", "description", "summary", "type", "domain", "kind", "verify", "metadata", *VERIFY_FIELDS}


class Shaped(NamedTuple):
    card: Card
    remark: Message | None = None  # what the conversion did, if there was one


class Conventions:
    """What a library's cards have in common."""

    def __init__(self, library: CardLibrary, cards: list[Card]) -> None:
        self._cards = [card for card in cards if card.head.present]
        self._summary_zh = summary_zh_demand(cards, repository=library.nested)
        self._validated = library.nested

    def _namesake(self, draft: Card) -> Card | None:
        return next((card for card in self._cards if card.id == draft.id), None)

    def wants_flat(self, draft: Card) -> bool:
        """As the card that it replaces, else as most cards; with no majority, as it is."""
        if replaced := self._namesake(draft):
            return replaced.flat
        lead = sum(1 if card.flat else -1 for card in self._cards)
        return lead > 0 if lead else draft.flat

    def checklist(self, draft: Card) -> list[Check]:
        strict_tags = self._validated and self.wants_flat(draft)
        return checklist(draft, summary_zh=self._summary_zh, strict_tags=strict_tags)

    def shaped(self, draft: Card) -> Shaped:
        flat = self.wants_flat(draft)
        if flat == draft.flat or not draft.head.present:
            return Shaped(draft)
        head = self._flat_head(draft) if flat else self._version_3_head(draft)
        lines = ["---", *_spelled(head), "---", *draft.lines[draft.head.end :]]
        kept = {*_RENAMED, *head.get("metadata", head)}
        own = draft.head.data if draft.flat else draft.head.get("metadata") or {}
        dropped = ", ".join(str(key) for key in own if key not in kept) or "–"
        card = Card(as_document(draft.path, lines))
        if flat:
            visibility = card.field("visibility")
            return Shaped(
                card, Message("publish.to_flat", id=card.id, visibility=visibility, dropped=dropped)
            )
        return Shaped(card, Message("publish.to_version_3", id=card.id, dropped=dropped))

    def holds(self, draft: Card) -> bool:
        """Whether the library has this draft already, published on whichever day."""
        card = self._namesake(draft)
        return card is not None and self.shaped(draft).card.is_published_as(card)

    def _usual(self, draft: Card, name: str) -> list[str]:
        """The draft's own value, else that of the card that it replaces, else the commonest."""
        replaced = self._namesake(draft)
        peers: Iterable[Card] = [replaced] if replaced else (card for card in self._cards if card.flat)
        counted = Counter(tuple(card.listed(name)) for card in peers)
        return draft.listed(name) or list(max(sorted(counted), key=counted.__getitem__))

    def _flat_head(self, draft: Card) -> dict[str, Any]:
        return {
            "id": draft.id,
            "kind": "card",
            "domain": _DOMAIN_OF.get(draft.type, draft.type),
            "visibility": next(iter(self._usual(draft, "visibility")), "team"),
            "status": draft.status,
            "title": draft.title,
            "summary": draft.description,
            "summary_zh": draft.field("summary_zh"),
            "tags": draft.listed("tags"),
            "context_cost": draft.field("context_cost"),
            "routes": self._usual(draft, "routes"),
            "verify": {name.removeprefix("verify_"): draft.field(name) for name in VERIFY_FIELDS},
        }

    def _version_3_head(self, draft: Card) -> dict[str, Any]:
        before = (self._namesake(draft) or draft).field
        metadata = {
            "id": draft.id,
            "type": _TYPE_OF.get(draft.type, draft.type),
            "title": draft.title,
            "summary_zh": draft.field("summary_zh"),
            "tags": ",".join(draft.listed("tags")),
            "created": before("created") or utc_today(),
            "last_verified": utc_today(),
            "status": draft.status,
            "context_cost": draft.field("context_cost"),
            "produces": before("produces") or "guidance",
            **{name: draft.field(name) for name in VERIFY_FIELDS},
            **({"visibility": draft.field("visibility")} if draft.is_hidden else {}),
        }
        return {"name": draft.id, "description": draft.description, "metadata": metadata}


def _spelled(fields: Mapping[str, Any]) -> Iterator[str]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from (f"{key}:", *(f"  {line}" for line in _spelled(value)))
        elif value and isinstance(value, list):
            yield from (f"{key}:", *(f"  - {scalar(item)}" for item in value))
        elif value:
            yield f"{key}: {scalar(value)}"
