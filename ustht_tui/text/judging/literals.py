"""The parts of a sentence in which every character counts: code, flags, identifiers, paths and units."""

import re
from functools import lru_cache
from typing import NamedTuple

from ustht_tui.text.patterns import regex
from ustht_tui.text.terms import terms, word_count
from ustht_tui.text.words import LONGEST

_CODE = r"`[^`\n]+`|(?<![\w-])--?[A-Za-z][\w-]*|[$@%~./]*\w+(?:(?:[_/\\=]+|\.|::)[\w*-]+)+|[$@%./]\w+|\w+\(\)"
_PATH = regex(r"[\w.@*-]*(?:/[\w.*-]+){2,}|[\w.@*-]+/[\w*-]*\.\w+", re.ASCII)
_LITERAL = regex(_CODE, re.ASCII)
_CASED = regex(
    rf"""{_CODE}
    |"[^"\n]+"|“[^”\n]+”|(?<!\w)'[^'\n]+'
    |(?<![\w\#])\d[\d.]*\ ?(?:[KMGTPkmgtp]i?)?(?:[BbWwMmSsAaVv]|[Bb]ps|[Hh]z|[Ww]h|[Pp]a)\b  # 5 Mb, 10m
    |\b(?:[KMGTkmgt]i?[Bb](?:ps)?|[YyMmDdHhSs]{{2,4}}(?:[-:][YyMmDdHhSs]{{2}})+)\b  # MB, YYYY-MM-DD
    |\b\w*[a-z][A-Z][a-z]\w*|\b[a-z]+[A-Z]\w*  # UserName, userID
    """,
    re.ASCII | re.VERBOSE,
)

_LABEL = regex(r"(.{2,40}?)(?::\*{0,2} |：| [-—] )")
_PLAIN_WORDS = 7


class Wording(NamedTuple):
    """A text's own words and code, as against the `Reading` that the word lists give of it."""

    terms: frozenset[str]  # a path is one, or any two files of a folder would look alike
    prose: frozenset[str]  # those outside the code
    code: list[str]
    label: list[str]  # the terms before a colon or a dash
    is_plain: bool  # short, and without backticks


@lru_cache(maxsize=256)
def wording(text: str) -> Wording:
    text = text[:LONGEST]
    code = [found.strip("`") for found in _LITERAL.findall(text) if found not in ("e.g", "i.e")]
    if code:
        whole = frozenset(terms(_PATH.sub(" ", text)) + _PATH.findall(text))
        prose = frozenset(terms(_LITERAL.sub(" ", text)))
    else:
        whole = prose = frozenset(terms(text))
    labelled = _LABEL.match(text)
    label = terms(labelled[1]) if labelled else []
    return Wording(whole, prose, code, label, word_count(whole) <= _PLAIN_WORDS and "`" not in text)


def lower_prose(text: str) -> str:
    """The text in lower case, but for where case may change the meaning."""
    lowered = text.lower()
    if lowered[1:] == text[1:] and not _CASED.match(text):
        return lowered
    pieces: list[str] = []
    done = 0
    for found in _CASED.finditer(text):
        pieces += (text[done : found.start()].lower(), found[0])
        done = found.end()
    return "".join([*pieces, text[done:].lower()])
