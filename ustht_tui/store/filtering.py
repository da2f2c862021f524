"""Filtering entries as fast as a person types."""

from collections.abc import Iterable

from ustht_tui.store.entry import NO_MARKS, Entry
from ustht_tui.store.format.shape import PLAIN
from ustht_tui.text.display import narrow_commas
from ustht_tui.text.terms import searchable, without_accents


def prepare(entries: Iterable[Entry]) -> None:
    """Fold ahead of time what is slow to fold. ASCII is quick, and not worth the memory."""
    for entry in entries:
        _folded(entry)


def _folded(entry: Entry) -> str:
    if entry.marks.shape is not PLAIN:
        return searchable(entry.all_text)
    if entry.text.isascii():
        return entry.text.lower()
    if not entry.folded:
        folded = searchable(entry.text)
        # Most Chinese differs from its folded form only in commas, which isn't worth a copy of it.
        entry.folded = entry.text if folded == narrow_commas(entry.text) else folded
    return entry.folded


def containing(entries: list[Entry], term: str) -> list[Entry]:
    """Those whose text or dimension has the term, which is already folded. Accents don't count."""
    term = without_accents(term)
    if "," in term or ":" in term:
        return [e for e in entries if term in narrow_commas(_folded(e)) or term in (e.dimension or "")]
    return [
        entry
        for entry in entries
        if term
        in (
            entry.folded
            or (entry.text.lower() if entry.marks is NO_MARKS and entry.text.isascii() else _folded(entry))
        )
        or term in (entry.dimension or "")
    ]
