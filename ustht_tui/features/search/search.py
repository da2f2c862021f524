"""Searching the store and the library for what has every word, best first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.places import bundled
from ustht_tui.library.item import Item
from ustht_tui.library.loading import each_once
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

_PANES = {"pending": "inbox", "ignored": "ignored"}
_OUT_OF_FORCE = 0.5  # history ranks below what holds
_IN_BODY = 0.6  # a passing mention ranks below a name
_EXCERPT = 160
_CHUNK = 2000
_ID = re.compile("[0-9a-f]{8}")
# Each key of a search asks for the same bodies.
_masked, _folded = lru_cache(1024)(mask), lru_cache(1024)(searchable)


class Hit(NamedTuple):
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


def search(
    query: str, entries: Sequence[Entry], items: Iterable[Item], limit: int | None = None
) -> list[Hit]:
    """Give the entries in the order of `Store.entries`, which numbers repeats.

    With a `limit`, only that many entries are ranked: the last ones that match.
    """
    if not (query := query.strip()):
        return []
    wanted = Query(query)
    matching = list(islice(_matching(query, wanted, entries), limit))
    newest_first = sorted(matching, key=lambda entry: entry.date or "")[::-1]
    found: list[tuple[Entry | Item, str, float]] = [
        (entry, entry.all_text[:LONGEST], 1 if entry.is_current else _OUT_OF_FORCE) for entry in newest_first
    ]
    abouts: dict[Item, str] = {}
    for item in each_once(items):
        if wanted.matches(head := f"{item.name}\n{item.description}\n{item.id}"):
            found.append((item, head, 1))
        elif wanted.is_in(f"{searchable(head)}\n{_folded(item.body)}"):
            found.append((item, abouts.setdefault(item, _about(item, wanted)), _IN_BODY))
    scores = scores_of(query, [text for _, text, _ in found])
    order = sorted(range(len(found)), key=lambda at: (-scores[at] * found[at][2], -found[at][2]))
    ids = Ids(reversed(matching))
    return [
        Hit(
            _PANES.get(target.status, "mdbase"), ids.of(target), target.text, target.path, target.line, target
        )
        if isinstance(target, Entry)
        else Hit(
            target.source,
            target.id,
            abouts.get(target) or _about(target, wanted),
            target.path,
            target.line,
            target,
        )
        for target in (found[at][0] for at in order[:limit])
    ]


def _matching(query: str, wanted: Query, entries: Sequence[Entry]) -> Iterator[Entry]:
    """From the last one back, and no further than the caller reads."""
    may_be_id = bool(_ID.fullmatch(query))
    for end in range(len(entries), 0, -_CHUNK):
        chunk = list(entries[max(0, end - _CHUNK) : end])
        for part in () if may_be_id else wanted.required:
            chunk = containing(chunk, part)
        yield from (e for e in reversed(chunk) if wanted.matches(e.all_text) or (may_be_id and e.id == query))


def _about(item: Item, wanted: Query) -> str:
    """Its name and description; or, where the match is in the body, its name and that line."""
    about, required = item.description, wanted.required
    if not wanted.matches(f"{item.name}\n{about}"):

        def has(text: str) -> int:
            return sum(map(searchable(text).__contains__, required))

        lines = _masked(item.body).splitlines()  # before it is cut, or half a secret would show
        whole = (line for line in lines if has(line) == len(required))
        line = next(whole, "") or max(lines, key=has, default="")
        pieces = [line[start : start + _EXCERPT] for start in range(0, len(line), _EXCERPT // 2)]
        if has(line):
            about = line if len(line) <= _EXCERPT else f"…{max(pieces, key=has)}…"
    return ": ".join(dict.fromkeys(filter(None, (item.name, " ".join(about.split())))))


def passages_of(store: Store) -> Iterator[Passage]:
    """What people wrote between the entries. The words that every new store starts with don't count."""
    starters = bundled("templates/store").rglob("*.md")
    given = {line for path in starters for line in path.read_text(encoding="utf-8").splitlines()}
    for file in store.dimension_files():
        mixed = [section for section in file.sections if not section.bare]
        lines = file.document.lines() if mixed else []
        for section in mixed:
            own = lines[section.start : section.start + section.length]
            for kind, start, end in spans.scan(own):
                for index in range(start, end) if kind in ("prose", "table", "code") else ():
                    if own[index] not in given:
                        line, date = section.start + index + 1, section.context.date
                        yield Passage(file.dimension, own[index].strip(), file.document.path, line, date)
