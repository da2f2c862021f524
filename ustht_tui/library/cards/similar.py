"""Finding the lessons that say what another one says."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from ustht_tui.text.markup import without_styling
from ustht_tui.text.terms import terms

_SIMILAR = 0.45  # the cosine of two sets of terms


class Lesson(Protocol):
    """A card, a draft, or the record of a verdict on a draft."""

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
    """The cosine similarity of two sets of terms. One shared term counts as none."""
    shared = len(a & b)
    if shared < 2:
        return 0.0
    return shared / math.sqrt(len(a) * len(b))


def _all_terms(lesson: Lesson) -> frozenset[str]:
    return _terms(f"{lesson.id} {lesson.title} {lesson.description}")


def similar(lesson: Lesson, others: Iterable[L], limit: int = 3) -> list[tuple[L, float]]:
    """The lessons most like this one, with their scores, best first.

    A score is the higher of two: for the id, title and description together, and for the description alone.
    """
    all_terms = _all_terms(lesson)
    description_terms = _terms(lesson.description)
    scores = []
    for other in others:
        overall = _cosine(all_terms, _all_terms(other))
        if not overall:
            continue
        score = max(overall, _cosine(description_terms, _terms(other.description)))
        if score >= _SIMILAR:
            scores.append((other, score))
    scores.sort(key=lambda scored: scored[1], reverse=True)
    return scores[:limit]
