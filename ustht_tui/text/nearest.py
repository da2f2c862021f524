"""The valid word that a mistyped one most likely means."""

from collections.abc import Iterable


def nearest(word: str, valid: Iterable[str], cutoff: float = 0.0) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word.lower(), list(valid), n=1, cutoff=cutoff)), None)
