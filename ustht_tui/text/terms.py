"""The terms by which a text is found: stems without accents, the parts of identifiers, and Chinese in pairs."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from ustht_tui.text.display import fold, plain_forms
from ustht_tui.text.lexicon import sections
from ustht_tui.text.words import FIRST_UNSPACED, stem

_MAY_HAVE_ACCENT = re.compile("[À-ԯḀ-῿]")
_ACCENT = re.compile("[\u0300-\u036f]")
# Negated, because a class that lists the Chinese characters takes milliseconds to compile.
_RUN = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-ԯ]+(?:'[a-z]{1,2}\b|\+\+|(?<=[CFcf])#)?|[^\W\x00-ԯ]+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PARTICLE = re.compile("[的了吗呢吧啊呀嘛嗯哦]")


def without_accents(text: str) -> str:
    if text.isascii() or not _MAY_HAVE_ACCENT.search(text):
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


def searchable(text: str) -> str:
    """Without case, full-width letters or accents."""
    return without_accents(fold(text))


@cache
def listed(name: str) -> frozenset[str]:
    """The words under one heading of `data/common.txt`."""
    return frozenset(" ".join(sections("common")[name]).split())


def terms(text: str) -> list[str]:
    """In their order, with repeats."""
    if not text.isascii():
        text = without_accents(plain_forms(text)).replace("’", "'")
    return [term for run in _RUN.findall(text) for term in _terms_of(run)]


def word_count(found: Iterable[str]) -> float:
    """Chinese has about two pairs for each word."""
    return sum(1 if term < FIRST_UNSPACED else 0.5 for term in found)


@lru_cache(maxsize=1 << 14)
def _terms_of(run: str) -> tuple[str, ...]:
    common = listed("common")
    if run >= FIRST_UNSPACED:
        pieces = _PARTICLE.split(run)
        pairs = (piece[at : at + 2] for piece in pieces for at in range(len(piece) - 1 or 1))
        return tuple(pair for pair in pairs if pair not in common)
    parts = _PART.findall(run) if run.isascii() and not run.islower() and "'" not in run else []
    words = map(str.casefold, [run, *parts] if len(parts) > 1 else [run])
    return tuple(stem(word.partition("'")[0]) for word in words if word not in common)
