"""Filtering entries as fast as a person types."""

from collections.abc import Iterable

from ustht_tui.store.entry import Entry
from ustht_tui.store.format.shape import PLAIN
from ustht_tui.text.terms import searchable, without_accents


def prepare(entries: Iterable[Entry]) -> None:
    """Cache the entries' searchable text ahead of time. ASCII is quick to convert, and not worth the memory."""
    for entry in entries:
        _folded(entry)


def _folded(entry: Entry) -> str:
    """The entry's text as the filter compares it. What is slow to work out is kept on the entry."""
    if entry.marks.shape is not PLAIN:
        return searchable(entry.all_text)
    if entry.text.isascii():
        return entry.text.lower()
    if not entry.folded:
        entry.folded = searchable(entry.text)
    return entry.folded


def containing(entries: list[Entry], term: str) -> list[Entry]:
    """The entries whose text or dimension has the term, which is already folded. Accents don't count."""
    term = without_accents(term)
    return [entry for entry in entries if term in _folded(entry) or term in (entry.dimension or "")]
