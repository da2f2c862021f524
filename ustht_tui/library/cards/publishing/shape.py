"""Converting a draft's frontmatter to the shape that its library uses: flat or version 3. The body stays.

Flat frontmatter has its fields at the top level. Version 3 has `name` and `description` there, and the rest under
`metadata`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ustht_tui.library.access import as_document
from ustht_tui.library.cards.card import VERIFY_FIELDS, Card, utc_today
from ustht_tui.library.cards.checks import Check, checklist, summary_zh_demand
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.frontmatter import scalar
from ustht_tui.messages import Message

_DOMAIN_OF = {"engineering": "coding"}
_TYPE_OF = {"coding": "engineering", "writing": "engineering"}
# Keys that a conversion moves or renames, so that they don't count as dropped.
_RENAMED = {"name", "description", "summary", "type", "domain", "kind", "verify", "metadata", *VERIFY_FIELDS}


class Shaped(NamedTuple):
    """A draft in its library's shape."""

    card: Card
    remark: Message | None = None  # what the conversion did, if there was one


class Conventions:
    """What a library's cards have in common."""

    def __init__(self, library: CardLibrary, cards: list[Card]) -> None:
        self._cards = [card for card in cards if card.head.present]
        self._summary_zh = summary_zh_demand(cards, repository=library.nested)
        self._has_validator = library.nested

    def _replaced_by(self, draft: Card) -> Card | None:
        """The library's card with the draft's id."""
        return next((card for card in self._cards if card.id == draft.id), None)

    def wants_flat(self, draft: Card) -> bool:
        """Whether a draft should have flat frontmatter.

        It follows the card that it replaces, or else most of the library's cards. On a tie it stays as it is.
        """
        replaced = self._replaced_by(draft)
        if replaced:
            return replaced.flat
        flat = sum(card.flat for card in self._cards)
        others = len(self._cards) - flat
        if flat == others:
            return draft.flat
        return flat > others

    def checklist(self, draft: Card) -> list[Check]:
        """A draft's checklist, as strict as this library needs it."""
        strict_tags = self._has_validator and self.wants_flat(draft)
        return checklist(draft, summary_zh=self._summary_zh, strict_tags=strict_tags)

    def shaped(self, draft: Card) -> Shaped:
        """Convert a draft to the library's shape, if it has the other one."""
        to_flat = self.wants_flat(draft)
        if to_flat == draft.flat or not draft.head.present:
            return Shaped(draft)
        if to_flat:
            head = self._flat_head(draft)
            card = _with_head(draft, head)
            dropped = _dropped_keys(draft.head.get("metadata") or {}, head)
            visibility = card.field("visibility")
            remark = Message("publish.to_flat", id=card.id, visibility=visibility, dropped=dropped)
        else:
            head = self._version_3_head(draft)
            card = _with_head(draft, head)
            dropped = _dropped_keys(draft.head.data, head["metadata"])
            remark = Message("publish.to_version_3", id=card.id, dropped=dropped)
        return Shaped(card, remark)

    def holds(self, draft: Card) -> bool:
        """Whether the library has this draft already, published on whichever day."""
        card = self._replaced_by(draft)
        return card is not None and self.shaped(draft).card.is_published_as(card)

    def _usual_value(self, draft: Card, name: str) -> list[str]:
        """A list field's value: the draft's own, else that of the card that it replaces, else the commonest."""
        replaced = self._replaced_by(draft)
        if draft.listed(name):
            return draft.listed(name)
        if replaced:
            return replaced.listed(name)
        counts = Counter(tuple(card.listed(name)) for card in self._cards if card.flat)
        commonest = max(sorted(counts), key=lambda value: counts[value])  # sorted, to settle a tie
        return list(commonest)

    def _flat_head(self, draft: Card) -> dict[str, Any]:
        """A draft's frontmatter fields, rearranged in the flat shape."""
        return {
            "id": draft.id,
            "kind": "card",
            "domain": _DOMAIN_OF.get(draft.type, draft.type),
            "visibility": next(iter(self._usual_value(draft, "visibility")), "team"),
            "status": draft.status,
            "title": draft.title,
            "summary": draft.description,
            "summary_zh": draft.field("summary_zh"),
            "tags": draft.listed("tags"),
            "context_cost": draft.field("context_cost"),
            "routes": self._usual_value(draft, "routes"),
            "verify": {name.removeprefix("verify_"): draft.field(name) for name in VERIFY_FIELDS},
        }

    def _version_3_head(self, draft: Card) -> dict[str, Any]:
        """A draft's frontmatter fields, rearranged in the version 3 shape and marked as verified today."""
        before = self._replaced_by(draft) or draft
        metadata = {
            "id": draft.id,
            "type": _TYPE_OF.get(draft.type, draft.type),
            "title": draft.title,
            "summary_zh": draft.field("summary_zh"),
            "tags": ",".join(draft.listed("tags")),
            "created": before.field("created") or utc_today(),
            "last_verified": utc_today(),
            "status": draft.status,
            "context_cost": draft.field("context_cost"),
            "produces": before.field("produces") or "guidance",
            **{name: draft.field(name) for name in VERIFY_FIELDS},
        }
        if draft.is_hidden:
            metadata["visibility"] = draft.field("visibility")
        return {"name": draft.id, "description": draft.description, "metadata": metadata}


def _with_head(draft: Card, head: Mapping[str, Any]) -> Card:
    """The draft with other frontmatter."""
    body = draft.lines[draft.head.end :]
    return Card(as_document(draft.path, ["---", *_yaml_lines(head), "---", *body]))


def _dropped_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """The keys that a conversion loses, as a list for people to read."""
    return ", ".join(str(key) for key in old if key not in _RENAMED and key not in new) or "–"


def _yaml_lines(fields: Mapping[str, Any]) -> Iterator[str]:
    """A map in YAML's block style. Empty texts and lists are left out."""
    for key, value in fields.items():
        if isinstance(value, dict):
            yield f"{key}:"
            yield from (f"  {line}" for line in _yaml_lines(value))
        elif value and isinstance(value, list):
            yield f"{key}:"
            yield from (f"  - {scalar(item)}" for item in value)
        elif value:
            yield f"{key}: {scalar(value)}"
