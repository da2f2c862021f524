"""The valid word that a mistyped one most likely means."""

from collections.abc import Iterable


def nearest(word: str, valid: Iterable[str], cutoff: float = 0.0) -> str | None:
    """The closest of the valid words, or None if its likeness, from 0 to 1, is under `cutoff`."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word.lower(), list(valid), n=1, cutoff=cutoff)), None)
