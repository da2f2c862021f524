"""Choosing the cards that bear on a task, within a budget of tokens."""

import math
from typing import Any, NamedTuple

from ustht_tui.library.cards.card import VERIFY_FIELDS, Card, without_comments
from ustht_tui.library.cards.lookup import LibraryCard
from ustht_tui.library.cards.stats import Counts
from ustht_tui.messages import Message
from ustht_tui.text.invisible import has_invisible
from ustht_tui.text.ranking import scores_of
from ustht_tui.text.secrets import mask
from ustht_tui.text.terms import terms
from ustht_tui.text.tokens import estimate_tokens

# By the repository's mode, and then the card's type.
_TYPE_WEIGHTS = {
    "engineering": {"engineering": 1.25, "coding": 1.25, "environment": 1.1, "research": 0.8},
    "research": {"research": 1.25, "environment": 1.1, "engineering": 0.8, "coding": 0.8},
    "general": {"principle": 1.1},
}
_STALE_WEIGHT = 0.6
_DRAFT_WEIGHT = 0.9
_FEEDBACK_EFFECT = 0.25  # the most by which feedback raises or lowers relevance
_FEEDBACK_SCALE = 4  # the score at which about three quarters of that is reached
_MAX_FEEDBACK_SCORE = 99  # a file may hold a number too large for a float
_SUMMARY_REPEATS = 3  # times that the title, description and trigger count, since a word in passing says less
_MIN_BODY_TERMS = 3  # of the query, for a card that matches only in its body
_SHARE_OF_BEST = 0.3  # below this, a match is noise beside the best one


class Match(NamedTuple):
    """A card or draft that was found for a query."""

    id: str
    card: Card
    published: bool
    relevance: float
    whole: bool = True  # otherwise there was room only for its description

    @property
    def body(self) -> str:
        """The card's body, with secrets masked and without the comment on a draft's source."""
        if not self.whole:
            return ""
        card = self.card
        indexes = range(card.head.end, len(card.lines))
        kept = [card.lines[index] for index in indexes if index not in card.source_lines]
        return mask("\n".join(kept).strip("\n"))

    def lines(self) -> list[str | Message]:
        """The lines that are printed for it: a heading, its description and, if it is `whole`, its body and check."""
        card = self.card
        if self.published:
            state = Message("cards.state", status=card.status)
            source = "cards"
        else:
            state = Message("cards.unpublished")
            source = "drafts"
        heading = Message("cards.match", id=self.id, type=card.type or "–", state=state)
        if not self.whole:
            return [heading, card.description, Message("cards.match_cut", source=source, id=self.id), ""]
        lines: list[str | Message] = [heading, card.description, "", self.body, ""]
        command, expected, next_step = map(card.field, VERIFY_FIELDS)
        if command:
            lines += [Message("cards.match_verify", command=command, expected=expected, next=next_step), ""]
        return lines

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


class _Candidate(NamedTuple):
    """A card that may be found, with its searchable text in two parts."""

    match: Match  # with no relevance yet
    counts: Counts
    summary: str
    prose: str


def rank(query: str, cards: list[LibraryCard], drafts: list[Card], mode: str) -> list[Match]:
    """The cards and drafts that match a query, best first.

    Rare words count for more. The mode and feedback only reorder what the words have matched.
    """
    candidates = _candidates(cards, drafts)
    texts = [f"{candidate.summary}\n" * _SUMMARY_REPEATS + candidate.prose for candidate in candidates]
    wanted = set(terms(query))
    matches = []
    for candidate, score in zip(candidates, scores_of(query, texts), strict=True):
        if score and _has_enough_terms(candidate, wanted):
            relevance = score * _weight(candidate.match, candidate.counts, mode)
            matches.append(candidate.match._replace(relevance=relevance))
    matches.sort(key=lambda match: (-match.relevance, match.id))
    return _without_copies(
        [match for match in matches if match.relevance >= matches[0].relevance * _SHARE_OF_BEST]
    )


def _without_copies(matches: list[Match]) -> list[Match]:
    """The matches, with only the first copy of a card that is in several libraries."""
    first: dict[tuple[str, ...], Match] = {}
    for match in matches:
        first.setdefault((match.card.id, match.card.description, match.body), match)
    return list(first.values())


def _candidates(cards: list[LibraryCard], drafts: list[Card]) -> list[_Candidate]:
    """All cards and drafts, except those that are retired or have invisible characters."""
    pool = [(Match(entry.id, entry.card, entry.card.status != "draft", 0), entry.counts) for entry in cards]
    pool += [(Match(draft.id, draft, False, 0), Counts()) for draft in drafts]
    candidates = []
    for match, counts in pool:
        card = match.card
        if card.status == "retired" or any(map(has_invisible, card.lines)):
            continue
        fields = (card.id, card.title, card.description, card.field("summary_zh"), *card.listed("tags"))
        summary = " ".join((*fields, card.section("trigger"), card.section("symptoms")))
        prose = "\n".join(section.text for section in card.sections.values()) or without_comments(card.body)
        candidates.append(_Candidate(match, counts, summary, prose))
    return candidates


def _has_enough_terms(candidate: _Candidate, wanted: set[str]) -> bool:
    """Whether the summary has a term of the query, or the body has several. One word in passing is no answer."""
    if wanted.intersection(terms(candidate.summary)):
        return True
    return len(wanted.intersection(terms(candidate.prose))) >= min(_MIN_BODY_TERMS, len(wanted))


def _weight(match: Match, counts: Counts, mode: str) -> float:
    """The factor by which a card's type, feedback and status change its relevance."""
    weight = _TYPE_WEIGHTS[mode].get(match.card.type, 1.0)
    feedback = max(-_MAX_FEEDBACK_SCORE, min(_MAX_FEEDBACK_SCORE, counts.score))
    weight *= 1 + _FEEDBACK_EFFECT * math.tanh(feedback / _FEEDBACK_SCALE)
    if match.card.status == "stale":
        weight *= _STALE_WEIGHT
    if not match.published:
        weight *= _DRAFT_WEIGHT
    return weight


def fit(matches: list[Match], budget: int, limit: int) -> list[Match]:
    """Fill a budget of tokens, best first: each card whole if it fits, else by its description, else not at all."""
    chosen = []
    for match in matches[:limit]:
        for form in (match, match._replace(whole=False)):
            tokens = form.tokens
            if tokens <= budget:
                chosen.append(form)
                budget -= tokens
                break
    return chosen
