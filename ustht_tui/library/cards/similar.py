"""Finding the lessons that say what another one says."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from ustht_tui.text.markup import without_styling
from ustht_tui.text.terms import terms

_SIMILAR = 0.45  # the cosine of two sets of terms


class Lesson(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def description(self) -> str: ...


L = TypeVar("L", bound=Lesson)


@lru_cache(maxsize=16384)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(without_styling(text)))


def _cosine(a: frozenset[str], b: frozenset[str]) -> float:
    shared = len(a & b)
    return shared / math.sqrt(len(a) * len(b)) if shared > 1 else 0.0


def similar(lesson: Lesson, others: Iterable[L], limit: int = 3) -> list[tuple[L, float]]:
    """Best first."""
    whole, described = _terms(f"{lesson.id} {lesson.title} {lesson.description}"), _terms(lesson.description)
    scored = []
    for other in others:
        score = _cosine(whole, _terms(f"{other.id} {other.title} {other.description}"))
        if score and (score := max(score, _cosine(described, _terms(other.description)))) >= _SIMILAR:
            scored.append((other, score))
    return sorted(scored, key=lambda pair: -pair[1])[:limit]
