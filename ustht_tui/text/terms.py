"""The terms by which a text is found: stems without accents, the parts of identifiers, and Chinese in pairs."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from ustht_tui.text.display import fold, plain_forms
from ustht_tui.text.lexicon import sections
from ustht_tui.text.patterns import regex
from ustht_tui.text.words import FIRST_UNSPACED, stem

_MAY_HAVE_ACCENT = regex("[À-ԯḀ-῿]")
_ACCENT = regex("[\u0300-\u036f]")
# Negated, because a class that lists the Chinese characters takes milliseconds to compile.
_RUN = regex(r"[0-9A-Za-zÀ-ÖØ-öø-ԯ]+(?:'[a-z]{1,2}\b|\+\+|(?<=[CFcf])#)?|[^\W\x00-ԯ]+")
_PART = regex(r"[A-Z]{2,}s(?![a-z])|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PARTICLE = regex("[的了吗呢吧啊呀嘛嗯哦]")


def without_accents(text: str) -> str:
    if text.isascii() or not _MAY_HAVE_ACCENT.search(text):
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


def searchable(text: str) -> str:
    """The form in which text is searched: without case, full-width letters or accents."""
    return without_accents(fold(text))


@cache
def listed(name: str) -> frozenset[str]:
    """The words under one heading of `data/common.txt`."""
    return frozenset(" ".join(sections("common")[name]).split())


def terms(text: str) -> list[str]:
    """A text's terms, in their order and with repeats. Very common words are left out."""
    if not text.isascii():
        text = without_accents(plain_forms(text)).replace("’", "'")
    return [term for run in _RUN.findall(text) for term in _terms_of(run)]


def word_count(found: Iterable[str]) -> float:
    """How many words these terms stand for. Chinese has about two pairs for each word."""
    return sum(1 if term < FIRST_UNSPACED else 0.5 for term in found)


@lru_cache(maxsize=1 << 14)
def _terms_of(run: str) -> tuple[str, ...]:
    """The terms of one word, or of one run of Chinese."""
    common = listed("common")
    if run >= FIRST_UNSPACED:
        return tuple(pair for pair in _character_pairs(run) if pair not in common)
    words = [run]
    if run.isascii() and not run.islower() and "'" not in run:
        parts = _PART.findall(run)  # of `userName`
        if len(parts) > 1:
            words += parts
    return tuple(stem(word.partition("'")[0]) for word in map(str.casefold, words) if word not in common)


def _character_pairs(run: str) -> Iterator[str]:
    """The overlapping pairs between particles. A character that stands alone is given as it is."""
    for piece in _PARTICLE.split(run):
        if len(piece) == 1:
            yield piece
        for at in range(len(piece) - 1):
            yield piece[at : at + 2]
