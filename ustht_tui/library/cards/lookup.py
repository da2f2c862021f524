"""Reading published cards with their feedback, and finding the cards and drafts that a command names."""

from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.library.cards.card import VERIFY_FIELDS, Card, read_card
from ustht_tui.library.cards.location import (
    CardLibrary,
    card_libraries,
    read_folder,
    unique_ids,
)
from ustht_tui.library.cards.stats import Counts, Stats, why_retire
from ustht_tui.library.item import Detail, find_id
from ustht_tui.messages import Message, Problem


class LibraryCard(NamedTuple):
    """A published card, with its library and its feedback."""

    id: str  # what commands take: the card's own, unless that repeats
    card: Card
    library: CardLibrary
    counts: Counts


def read_cards(libraries: list[CardLibrary]) -> tuple[list[LibraryCard], list[Problem]]:
    """Every card of these libraries, and what couldn't be read."""
    entries = []
    problems = []
    for library in libraries:
        stats = Stats(library)
        if stats.problem:
            problems.append(stats.problem)
        for card in library.cards(problems):
            entries.append(LibraryCard(card.id, card, library, stats.of(card.id)))
    ids = unique_ids([entry.card for entry in entries])
    return [entry._replace(id=id) for id, entry in zip(ids, entries, strict=True)], problems


def find_cards(settings: Settings, root: Path | None, typed: list[str]) -> list[LibraryCard]:
    """The cards that the typed ids name, each once. Their files are read afresh, for a plan."""
    entries, _ = read_cards(card_libraries(settings, root))
    by_id = {entry.id: entry for entry in entries}
    names = {entry.id: entry.card.name for entry in entries}
    ids = dict.fromkeys(find_id(one, names) for one in typed)
    return [by_id[id]._replace(card=read_card(by_id[id].card.path)) for id in ids]


def find_card(settings: Settings, root: Path | None, typed: str) -> LibraryCard:
    return find_cards(settings, root, [typed])[0]


def find_drafts(folder: Path, typed: list[str], *, whole: bool = False) -> list[Card]:
    """Like `find_cards`, for the drafts in a folder. With `whole`, a part of an id isn't enough."""
    drafts = read_folder(folder)
    by_id = dict(zip(unique_ids(drafts), drafts, strict=True))
    names = {id: draft.name for id, draft in by_id.items()}
    ids = dict.fromkeys(find_id(one, names, whole=whole) for one in typed)
    return [read_card(by_id[id].path) for id in ids]


def find_draft(folder: Path, typed: str, *, whole: bool = False) -> Card:
    return find_drafts(folder, [typed], whole=whole)[0]


def retirable(cards: list[LibraryCard]) -> list[tuple[LibraryCard, Message]]:
    """The candidates for retirement, each with the reason: lowest score first, and then the most consulted."""
    found = []
    for entry in sorted(cards, key=lambda entry: (entry.counts.score, -entry.counts.consulted)):
        reason = why_retire(entry.card, entry.counts)
        if reason:
            found.append((entry, reason))
    return found


def verify_detail(card: Card) -> Detail:
    """A card's check in three lines: the command, what it should show, and what to do if it doesn't."""
    command, expected, next_step = (card.field(name) or "–" for name in VERIFY_FIELDS)
    lines = (
        Message("cards.verify_command", text=command),
        Message("cards.verify_expected", text=expected),
        Message("cards.verify_next", text=next_step),
    )
    return Detail(Message("cards.title_verify"), lines)
