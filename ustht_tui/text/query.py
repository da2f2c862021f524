"""Whether a text has every word of a search."""

import re
from os.path import commonprefix

from ustht_tui.text.patterns import regex
from ustht_tui.text.terms import searchable
from ustht_tui.text.words import UNSPACED, stem

_TERM = regex(r'["“]([^"“”]+)["”]|(\S+)')
_ONE_ALPHABET = regex(f"[{UNSPACED}]+|[^{UNSPACED}，。、；？！]+")
_IS_UNSPACED = regex(f"[{UNSPACED}]")
_LONGEST_SPLIT = 64


class Query:
    """The words of a search. They are split at spaces and where Chinese meets other text; a quoted phrase is one."""

    def __init__(self, query: str) -> None:
        self._roots: dict[str, str] = {}  # for each term, the part that every match has
        for phrase, word in _TERM.findall(" ".join(searchable(query).split())):
            if phrase:
                self._roots[phrase] = phrase
                continue
            parts = _ONE_ALPHABET.findall(word) or [word]
            with_letters = [part for part in parts if any(map(str.isalnum, part))]
            for part in with_letters or parts:
                self._roots[part] = _root_of(part)

    @property
    def required(self) -> list[str]:
        """What the `searchable` form of every match contains, the likely rarest first."""
        return sorted(self._roots.values(), key=len, reverse=True)

    def matches(self, text: str) -> bool:
        return self.is_in(searchable(text))

    def is_in(self, form: str) -> bool:
        """Like `matches`, for a text that is `searchable` already."""
        for term, root in self._roots.items():
            if term in form:
                continue
            if root == term or root not in form or not _in_another_form(term, root, form):
                return False
        return bool(self._roots)


def _root_of(term: str) -> str:
    """The start of a term, which all its other forms have too."""
    if _IS_UNSPACED.match(term) and 3 < len(term) <= _LONGEST_SPLIT:
        return term[:2]
    if not (term.isascii() and term.isalpha()):
        return term
    root = commonprefix([term, stem(term)])  # noqa: RUF071 (by character, as is meant)
    if len(root) > 3:
        root = root.removesuffix("y")  # "query", "queries"
    return root or term


def _in_another_form(term: str, root: str, text: str) -> bool:
    """Whether the text has an English term with another ending, or a Chinese one in pieces."""
    if term.isascii():
        return stem(term) in map(stem, re.findall(rf"(?<![a-z]){root}[a-z]*", text))
    # Cut into words of two or more characters; any longer piece is made of twos and threes.
    reached = {0}
    for start in range(len(term) - 1):
        if start in reached:
            reached.update(start + size for size in (2, 3) if term[start : start + size] in text)
    return len(term) in reached
