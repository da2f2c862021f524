"""Finding the lessons that say what another one says."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from ustht_tui.text.display import fold

_SIMILAR = 0.45  # the cosine of two sets of terms
_WORD = re.compile(r"[^\W\u3400-\u9fff_]{2,}|[\u3400-\u9fff]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")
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


def words(text: str) -> list[str]:
    """The words that carry meaning; Chinese, which has no spaces, in overlapping pairs."""
    found: list[str] = []
    for word in _WORD.findall(fold(text)):
        if "\u3400" <= word[0] <= "\u9fff":
            found += [word[i : i + 2] for i in range(max(1, len(word) - 1))]
        elif word not in _FILLER:
            found.append(word)
    return found


@lru_cache(maxsize=16384)
def terms(text: str) -> frozenset[str]:
    return frozenset(map(_stem, set(words(text))))


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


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
