"""Cards, or drafts, that teach the same lesson twice, and joining them."""

import re
from collections.abc import Iterator, Mapping

from ustht_tui.files.plan import Plan
from ustht_tui.library.answers import answered, pair_key
from ustht_tui.library.cards.card import Card
from ustht_tui.library.cards.similar import similar
from ustht_tui.library.merging import merged
from ustht_tui.messages import Message, Problem
from ustht_tui.text.judging.pairing import candidate_pairs
from ustht_tui.text.markup import without_styling
from ustht_tui.text.terms import terms

_SAME = 0.8  # of `similar`'s scale, on which 0.45 is a likeness
_CANDIDATES = 2  # for each card; a duplicate is so close that it ranks first


def duplicates(cards: Mapping[str, Card]) -> Iterator[tuple[str, Problem]]:
    """The id of each card that duplicates an earlier one, with the warning for it.

    It is no duplicate if either is retired or supersedes the other, or if the person chose to keep both.
    """
    live = {id: card for id, card in cards.items() if card.status != "retired" and card.description}
    ids = {card: id for id, card in live.items()}
    accepted_pairs = answered()
    for card, earlier in _earlier_candidates(list(live.values())).items():
        id = ids[card]
        for other, score in similar(card, earlier):
            if score < _SAME:
                break
            replaces = other.id in card.listed("supersedes") or card.id in other.listed("supersedes")
            key = pair_key(*(f"{each.id} {each.description}" for each in (card, other)))
            if not replaces and key not in accepted_pairs:
                message = Message("cards.duplicate", id=id, other=ids[other], pair=key)
                yield id, Problem("warning", message, card.path, card.line_of("description"))
                break


def _earlier_candidates(cards: list[Card]) -> dict[Card, list[Card]]:
    """For each card, those before it whose descriptions are alike enough to be compared with it."""
    subjects = [tuple(dict.fromkeys(terms(without_styling(card.description)))) for card in cards]
    found: dict[Card, list[Card]] = {card: [] for card in cards}
    for earlier, later in sorted(candidate_pairs(subjects, most=_CANDIDATES)):
        found[cards[later]].append(cards[earlier])
    return found


def write_merged(plan: Plan, kept: Card, other: Card, text: str | None) -> None:
    """Plan to replace `kept`'s body with `text`, or else with the two bodies merged.

    The plan's result has the new body, for the person to edit.
    """
    old = kept.lines[kept.head.end :]
    if text is None:
        indexes = range(other.head.end, len(other.lines))
        theirs = [other.lines[index] for index in indexes if index not in other.source_lines]
        lines = merged(old, theirs)
    else:
        lines = re.split(r"\r\n|\r|\n", text.strip("\r\n"))
    # The blank lines above the body's first text stay.
    first = next((index for index, line in enumerate(old) if line.strip()), len(old))
    old_without_blank_ends = "\n".join(old[first:]).rstrip("\n").split("\n")
    if lines != old_without_blank_ends:
        plan.edit(kept.document).replace(kept.head.end + first, len(old) - first, lines)
    plan.result["draft"] = {"text": "\n".join(lines)}
