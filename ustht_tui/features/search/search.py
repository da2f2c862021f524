"""Searching the store and the library for what has every word, best first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.places import bundled
from ustht_tui.library.item import Item
from ustht_tui.library.loading import each_once
from ustht_tui.library.locating import line_holding
from ustht_tui.store.entry import Entry
from ustht_tui.store.filtering import containing
from ustht_tui.store.format import spans
from ustht_tui.store.lookup import Ids
from ustht_tui.store.store import Store
from ustht_tui.text.query import Query
from ustht_tui.text.ranking import scores_of
from ustht_tui.text.secrets import mask
from ustht_tui.text.terms import searchable
from ustht_tui.text.words import LONGEST

_SOURCE_OF_STATUS = {"pending": "inbox", "ignored": "ignored"}  # any other is in mdbase
_OUT_OF_FORCE_WEIGHT = 0.5  # history ranks below what holds
_IN_BODY_WEIGHT = 0.6  # a passing mention ranks below a name
_EXCERPT_LENGTH = 160
_CHUNK = 2000  # entries that are filtered at a time
_ID = re.compile("[0-9a-f]{8}")
# Cached, since each key that is typed in the app's search asks for the same bodies.
_masked = lru_cache(1024)(mask)
_folded = lru_cache(1024)(searchable)


class Hit(NamedTuple):
    """An entry or a library item that matches, with the text to show for it."""

    source: str  # inbox, mdbase, ignored, or one of the library's
    id: str
    text: str
    path: Path
    line: int
    target: Entry | Item


class Passage(NamedTuple):
    """A line of prose, a table or code in a dimension file. It is no entry, and has no id."""

    dimension: str
    text: str
    path: Path
    line: int
    date: str | None


class _Candidate(NamedTuple):
    """A match that is yet to be ranked."""

    target: Entry | Item
    text: str  # to score
    weight: float
    caption: str = ""  # of an item, if it has been worked out already


def search(
    query: str, entries: Sequence[Entry], items: Iterable[Item], limit: int | None = None
) -> list[Hit]:
    """The entries and items that have every word of the query, best first.

    Give the entries in the order of `Store.entries`, which numbers repeats. With a `limit`, only that many entries
    are ranked: the last ones that match.
    """
    query = query.strip()
    if not query:
        return []
    wanted = Query(query)
    matching = list(islice(_matching_entries(query, wanted, entries), limit))
    oldest_first = sorted(matching, key=lambda entry: entry.date or "")
    candidates = []
    for entry in reversed(oldest_first):  # of two that score the same, the newer wins
        weight = 1 if entry.is_current else _OUT_OF_FORCE_WEIGHT
        candidates.append(_Candidate(entry, entry.all_text[:LONGEST], weight))
    candidates += _matching_items(wanted, items)
    ids = Ids(reversed(matching))
    hits = []
    for candidate in _best_first(query, candidates)[:limit]:
        target = candidate.target
        if isinstance(target, Entry):
            source = _SOURCE_OF_STATUS.get(target.status, "mdbase")
            hits.append(Hit(source, ids.of(target), target.text, target.path, target.line, target))
        else:
            caption = candidate.caption or _caption(target, wanted)
            hits.append(Hit(target.source, target.id, caption, target.path, target.line, target))
    return hits


def _best_first(query: str, candidates: list[_Candidate]) -> list[_Candidate]:
    """Sort by weighted score, and then by weight."""
    scores = scores_of(query, [candidate.text for candidate in candidates])

    def rank(scored: tuple[_Candidate, float]) -> tuple[float, float]:
        candidate, score = scored
        return score * candidate.weight, candidate.weight

    ranked = sorted(zip(candidates, scores, strict=True), key=rank, reverse=True)
    return [candidate for candidate, _ in ranked]


def _matching_entries(query: str, wanted: Query, entries: Sequence[Entry]) -> Iterator[Entry]:
    """The entries that match, or whose id is the query: from the last one back, and only as far as the caller reads."""
    may_be_id = bool(_ID.fullmatch(query))
    for end in range(len(entries), 0, -_CHUNK):
        chunk = list(entries[max(0, end - _CHUNK) : end])
        if not may_be_id:
            for part in wanted.required:  # a quick first cut
                chunk = containing(chunk, part)
        for entry in reversed(chunk):
            if wanted.matches(entry.all_text) or (may_be_id and entry.id == query):
                yield entry


def _matching_items(wanted: Query, items: Iterable[Item]) -> Iterator[_Candidate]:
    """The items that match by name, description or id, and with less weight those that need their body."""
    for item in each_once(items):
        head = f"{item.name}\n{item.description}\n{item.id}"
        if wanted.matches(head):
            yield _Candidate(item, head, 1)
        elif wanted.is_in(f"{searchable(head)}\n{_folded(item.body)}"):
            caption = _caption(item, wanted)
            yield _Candidate(item, caption, _IN_BODY_WEIGHT, caption)


def _caption(item: Item, wanted: Query) -> str:
    """An item's name and description; or, where the match is in the body, its name and that line."""
    detail = item.description
    if not wanted.matches(f"{item.name}\n{detail}"):
        body = _masked(item.body)  # before it is cut, or half a secret would show
        detail = _excerpt(body, wanted.required) or detail
    detail = " ".join(detail.split())
    if item.name and detail and detail != item.name:
        return f"{item.name}: {detail}"
    return item.name or detail


def matching_line(item: Item, query: str) -> int:
    """The number of the line in an item's file that its caption quotes."""
    wanted = Query(query)
    if wanted.matches(f"{item.name}\n{item.description}"):
        return line_holding(item.path, item.description, item.line)
    return line_holding(item.path, _best_line(item.body, wanted.required), item.line)


def _count(words: list[str], text: str) -> int:
    """How many of the words a text has."""
    folded = searchable(text)
    return sum(word in folded for word in words)


def _best_line(body: str, words: list[str]) -> str:
    """The first line that has the most of these words. "" if no line has any."""
    lines = body.splitlines()
    with_all = (line for line in lines if _count(words, line) == len(words))
    best = next(with_all, "") or max(lines, key=partial(_count, words), default="")
    if not _count(words, best):
        return ""
    return best


def _excerpt(body: str, words: list[str]) -> str:
    """The best line for these words, cut down if it is long."""
    best = _best_line(body, words)
    if len(best) <= _EXCERPT_LENGTH:
        return best
    starts = range(0, len(best), _EXCERPT_LENGTH // 2)  # they overlap, so that no word is cut in all of them
    windows = [best[start : start + _EXCERPT_LENGTH] for start in starts]
    return f"…{max(windows, key=partial(_count, words))}…"


def passages_of(store: Store) -> Iterator[Passage]:
    """The lines that people wrote between the entries. Those that every new store starts with don't count."""
    templates = bundled("templates/store").rglob("*.md")
    template_lines = {line for path in templates for line in path.read_text(encoding="utf-8").splitlines()}
    for file in store.dimension_files():
        sections = [section for section in file.sections if not section.bare]
        if not sections:
            continue
        file_lines = file.document.lines()
        for section in sections:
            lines = file_lines[section.start : section.start + section.length]
            for index in _passage_indexes(lines):
                if lines[index] not in template_lines:
                    number = section.start + index + 1
                    text = lines[index].strip()
                    yield Passage(file.dimension, text, file.document.path, number, section.context.date)


def _passage_indexes(lines: list[str]) -> Iterator[int]:
    """The indexes of a section's lines of prose, tables and code."""
    for kind, start, end in spans.scan(lines):
        if kind in ("prose", "table", "code"):
            yield from range(start, end)
