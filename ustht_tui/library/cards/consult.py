"""Choosing the cards that bear on a task, within a budget of tokens."""

import math
from typing import Any, NamedTuple

from ustht_tui.library.cards.card import VERIFY_FIELDS, Card, without_comments
from ustht_tui.library.cards.source import LibraryCard
from ustht_tui.library.cards.stats import Counts
from ustht_tui.messages import Message
from ustht_tui.text.invisible import has_invisible
from ustht_tui.text.ranking import scores_of
from ustht_tui.text.secrets import mask
from ustht_tui.text.terms import terms
from ustht_tui.text.tokens import estimate_tokens

_TYPE_WEIGHTS = {
    "engineering": {"engineering": 1.25, "coding": 1.25, "environment": 1.1, "research": 0.8},
    "research": {"research": 1.25, "environment": 1.1, "engineering": 0.8, "coding": 0.8},
    "general": {"principle": 1.1},
}
_STALE_WEIGHT, _DRAFT_WEIGHT = 0.6, 0.9
_PROMINENT = 3  # times that the title, description and trigger count, since a word in passing says less
_SHARE_OF_BEST = 0.3  # below this, a match is noise beside the best one


class Match(NamedTuple):
    id: str
    card: Card
    published: bool
    relevance: float
    whole: bool = True  # otherwise there was room only for its description

    @property
    def body(self) -> str:
        lines = self.card.lines
        kept = (lines[i] for i in range(self.card.head.end, len(lines)) if i not in self.card.source_lines)
        return mask("\n".join(kept).strip("\n")) if self.whole else ""

    def lines(self) -> list[str | Message]:
        card = self.card
        state = Message("cards.state", status=card.status) if self.published else Message("cards.unpublished")
        head = Message("cards.match", id=self.id, type=card.type or "–", state=state)
        if not self.whole:
            more = Message("cards.match_cut", source="cards" if self.published else "drafts", id=self.id)
            return [head, card.description, more, ""]
        command, expected, next_step = map(card.field, VERIFY_FIELDS)
        verify = Message("cards.match_verify", command=command, expected=expected, next=next_step)
        lines: list[str | Message] = [head, card.description, "", self.body, ""]
        return [*lines, verify, ""] if command else lines

    @property
    def tokens(self) -> int:
        return estimate_tokens("\n".join(map(str, self.lines())))

    def to_json(self) -> dict[str, Any]:
        card = self.card
        verify = {name.removeprefix("verify_"): mask(card.field(name)) for name in VERIFY_FIELDS}
        return {
            "id": self.id,
            "title": mask(card.title),
            "description": mask(card.description),
            "type": card.type or None,
            "status": card.status if self.published else "unpublished",
            "published": self.published,
            "path": str(card.path),
            "relevance": round(self.relevance, 3),
            "tokens": self.tokens,
            "body": self.body if self.whole else None,
            "verify": verify if self.whole else None,
        }


def rank(query: str, cards: list[LibraryCard], drafts: list[Card], mode: str) -> list[Match]:
    """Rare words count for more, and mode and record only reorder what the words have matched."""
    pool = [(Match(entry.id, entry.card, entry.card.status != "draft", 0), entry.counts) for entry in cards]
    pool += [(Match(draft.id, draft, False, 0), Counts()) for draft in drafts]
    pool = [(match, counts) for match, counts in pool if match.card.status != "retired"]
    pool = [(match, counts) for match, counts in pool if not any(map(has_invisible, match.card.lines))]
    wanted, parts = set(terms(query)), [_parts(match.card) for match, _ in pool]
    scores = scores_of(query, [f"{head}\n" * _PROMINENT + prose for head, prose in parts])
    matches = []
    for (match, counts), (head, prose), score in zip(pool, parts, scores, strict=True):
        # One word in passing is no answer to a question of several.
        if score and (
            wanted.intersection(terms(head))
            or len(wanted.intersection(terms(prose))) >= min(_PROMINENT, len(wanted))
        ):
            matches.append(match._replace(relevance=score * _weight(match, counts, mode)))
    matches.sort(key=lambda match: (-match.relevance, match.id))
    return [match for match in matches if match.relevance >= matches[0].relevance * _SHARE_OF_BEST]


def _parts(card: Card) -> tuple[str, str]:
    about = (card.id, card.title, card.description, card.field("summary_zh"), *card.listed("tags"))
    prose = "\n".join(text for _, text in card.sections.values()) or without_comments(card.body)
    return " ".join((*about, card.section("trigger"), card.section("symptoms"))), prose


def _weight(match: Match, counts: Counts, mode: str) -> float:
    weight = _TYPE_WEIGHTS[mode].get(match.card.type, 1.0) * (
        1 + 0.25 * math.tanh(max(-99, min(99, counts.score)) / 4)
    )
    weight *= _STALE_WEIGHT if match.card.status == "stale" else 1
    return weight if match.published else weight * _DRAFT_WEIGHT


def fit(matches: list[Match], budget: int, limit: int) -> list[Match]:
    """Best first: each card whole if it fits, else by its description, else not at all."""
    chosen = []
    for match in matches[:limit]:
        if form := next((m for m in (match, match._replace(whole=False)) if m.tokens <= budget), None):
            chosen.append(form)
            budget -= form.tokens
    return chosen
