"""Filtering entries as fast as a person types."""

from collections.abc import Iterable

from ustht_tui.text.display import fold
from ustht_tui.thoughts.entry import Entry


def prepare(entries: Iterable[Entry]) -> None:
    """Fold ahead of time what is slow to fold. ASCII is quick, and not worth the memory."""
    for entry in entries:
        _folded(entry)


def _folded(entry: Entry) -> str:
    if entry.text.isascii():
        return entry.text.lower()
    entry.folded = entry.folded or fold(entry.text)
    return entry.folded


def containing(entries: list[Entry], term: str) -> list[Entry]:
    """Those whose text or dimension has the term, which is already folded."""
    return [
        entry
        for entry in entries
        if term in (entry.folded or (entry.text.lower() if entry.text.isascii() else _folded(entry)))
        or term in (entry.dimension or "")
    ]
