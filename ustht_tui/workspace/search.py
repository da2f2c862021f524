"""One ranked search over the store and the library."""

import re
from collections.abc import Iterable, Iterator
from heapq import nlargest
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.places import bundled
from ustht_tui.library.item import Item
from ustht_tui.text.rank import Query
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.filtering import containing
from ustht_tui.thoughts.format import spans
from ustht_tui.thoughts.lookup import Ids
from ustht_tui.thoughts.store import Store

_PANES = {"pending": "inbox", "ignored": "ignored"}
_OUT_OF_FORCE = 0.5  # history ranks below what holds
_IN_BODY = 0.6  # a passing mention ranks below a name
_EXCERPT = 160
_ID = re.compile("[0-9a-f]{8}")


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


def search(
    query: str, entries: Iterable[Entry], items: Iterable[Item], limit: int | None = None
) -> list[Hit]:
    """Best first. Give the entries in the order of `Store.entries`, which numbers repeats."""
    if not (query := query.strip()):
        return []
    wanted, entries = Query(query), list(entries)
    may_be_id = bool(_ID.fullmatch(query))
    for part in () if may_be_id else wanted.required:
        entries = containing(entries, part)
    scored = _scored(wanted, query if may_be_id else None, entries, items)
    score = itemgetter(0)
    best = [
        target
        for _, target in (
            nlargest(limit, scored, score) if limit else sorted(scored, key=score, reverse=True)
        )
    ]
    texts = {target.text for target in best if isinstance(target, Entry)}
    ids = Ids(entry for entry in entries if entry.text in texts)
    return [
        Hit(_PANES.get(found.status, "mdbase"), ids.of(found), found.text, found.path, found.line, found)
        if isinstance(found, Entry)
        else Hit(found.source, found.id, _about(found, wanted), found.path, found.line, found)
        for found in best
    ]


def _scored(
    wanted: Query, wanted_id: str | None, entries: list[Entry], items: Iterable[Item]
) -> Iterator[tuple[float, Entry | Item]]:
    """In the order that settles ties."""
    for entry in sorted(entries, key=lambda entry: entry.date or "", reverse=True):
        if score := wanted.score(entry.text) or float(bool(wanted_id) and entry.id == wanted_id):
            yield score if entry.is_current else score * _OUT_OF_FORCE, entry
    for item in items:
        head = f"{item.name}\n{item.description}\n{item.id}"
        if score := wanted.score(head) or wanted.score(f"{head}\n{item.body}") * _IN_BODY:
            yield score, item


def _about(item: Item, wanted: Query) -> str:
    """Its name and description; or, where the match is in the body, its name and that line."""
    about = item.description
    if not wanted.score(f"{item.name}\n{about}"):
        line = max(item.body.splitlines(), key=wanted.relevance, default="")
        pieces = [line[start : start + _EXCERPT] for start in range(0, len(line), _EXCERPT // 2)]
        if wanted.relevance(line):
            about = line if len(line) <= _EXCERPT else f"…{max(pieces, key=wanted.relevance)}…"
    return ": ".join(dict.fromkeys(filter(None, (item.name, " ".join(about.split())))))


def search_passages(query: str, store: Store) -> Iterator[Passage]:
    """Matches in what people wrote between the entries. The words that every new store starts with don't count."""
    wanted = Query(query)
    starters = bundled("templates/store").rglob("*.md")
    given = {line for path in starters for line in path.read_text(encoding="utf-8").splitlines()}
    for file in store.dimension_files():
        mixed = [section for section in file.sections if not section.bare]
        lines = file.document.lines() if mixed else []
        for section in mixed:
            own = lines[section.start : section.start + section.length]
            for kind, start, end in spans.scan(own):
                for index in range(start, end) if kind in ("prose", "table", "code") else ():
                    if own[index] not in given and wanted.score(own[index]):
                        line = section.start + index + 1
                        yield Passage(file.dimension, own[index].strip(), file.document.path, line)
