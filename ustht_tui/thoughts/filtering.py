"""Filtering entries as fast as a person types."""

from ustht_tui.text.display import fold
from ustht_tui.thoughts.entry import Entry


def containing(entries: list[Entry], term: str) -> list[Entry]:
    """Those whose text or dimension has the term, which is already folded."""
    return [entry for entry in entries if term in fold(entry.text) or term in (entry.dimension or "")]
