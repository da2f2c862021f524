"""Whether a text has every word of a search."""

import re
from itertools import takewhile
from operator import eq

from ustht_tui.text.terms import searchable
from ustht_tui.text.words import UNSPACED, stem

_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')
_ONE_ALPHABET = re.compile(f"[{UNSPACED}]+|[^{UNSPACED}，。、；？！]+")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_LONGEST_SPLIT = 64


class Query:
    """Terms are split at spaces and where Chinese meets other text; a quoted phrase stays whole."""

    def __init__(self, query: str) -> None:
        self._roots: dict[str, str] = {}  # for each term, the part that every match has
        for phrase, word in _TERM.findall(" ".join(searchable(query).split())):
            if phrase:
                self._roots[phrase] = phrase
                continue
            parts = _ONE_ALPHABET.findall(word) or [word]
            for part in [part for part in parts if any(map(str.isalnum, part))] or parts:
                self._roots[part] = _root_of(part)

    @property
    def required(self) -> list[str]:
        """What the `searchable` form of every match contains, the likely rarest first."""
        return sorted(self._roots.values(), key=len, reverse=True)

    def matches(self, text: str) -> bool:
        return self.is_in(searchable(text))

    def is_in(self, form: str) -> bool:
        """For a text that is `searchable` already."""
        return bool(self._roots) and all(
            term in form or (root != term and root in form and _in_another_form(term, root, form))
            for term, root in self._roots.items()
        )


def _root_of(term: str) -> str:
    if _IS_UNSPACED.match(term):
        return term[:2] if 3 < len(term) <= _LONGEST_SPLIT else term
    if term.isascii() and term.isalpha():
        root = term[: sum(1 for _ in takewhile(bool, map(eq, term, stem(term))))]
        return (root.removesuffix("y") if len(root) > 3 else root) or term
    return term


def _in_another_form(term: str, root: str, text: str) -> bool:
    if term.isascii():
        return stem(term) in map(stem, re.findall(rf"(?<![a-z]){root}[a-z]*", text))
    # Cut into words of two or more characters; any longer piece is made of twos and threes.
    reached = {0}
    for start in range(len(term) - 1):
        if start in reached:
            reached.update(start + size for size in (2, 3) if term[start : start + size] in text)
    return len(term) in reached
