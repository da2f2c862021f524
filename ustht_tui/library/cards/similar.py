"""Finding the lessons that say what another one says."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from ustht_tui.text.display import fold
from ustht_tui.text.words import UNSPACED, stem

_SIMILAR = 0.45  # the cosine of two sets of terms
_WORD = re.compile(f"([{UNSPACED}]+)|([^\\W{UNSPACED}_]{{2,}})")
# Shorter than the list for thoughts, because `make`, `go` and `set` can be a card's subject.
_FILLER = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be before after by do for from if in into is it its load not of on or that the "
        "then this to use when with you your how what why can does my me we",
    )
)


class Lesson(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def description(self) -> str: ...


L = TypeVar("L", bound=Lesson)


@lru_cache(maxsize=16384)
def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning; Chinese, which has no spaces, in overlapping pairs."""
    found: set[str] = set()
    for unspaced, word in set(_WORD.findall(fold(text))):
        if unspaced:
            found.update(unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1)))
        elif word not in _FILLER:
            found.add(stem(word))
    return frozenset(found)


def _cosine(a: frozenset[str], b: frozenset[str]) -> float:
    shared = len(a & b)
    return shared / math.sqrt(len(a) * len(b)) if shared > 1 else 0.0


def similar(lesson: Lesson, others: Iterable[L], limit: int = 3) -> list[tuple[L, float]]:
    """Best first."""
    whole, described = terms(f"{lesson.id} {lesson.title} {lesson.description}"), terms(lesson.description)
    scored = []
    for other in others:
        score = _cosine(whole, terms(f"{other.id} {other.title} {other.description}"))
        if score and (score := max(score, _cosine(described, terms(other.description)))) >= _SIMILAR:
            scored.append((other, score))
    return sorted(scored, key=lambda pair: -pair[1])[:limit]
