"""Matching a query against a text, and how well it matches."""

import re
from functools import cached_property

from ustht_tui.text.display import fold
from ustht_tui.text.lexicon import grammar
from ustht_tui.text.words import UNSPACED, stem

_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')
_ONE_ALPHABET = re.compile(f"[{UNSPACED}]+|[^{UNSPACED}，。、；？！]+")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_WORD = re.compile(f"[^\\W_{UNSPACED}]+[+#]*")
_WHOLE, _PREFIX, _INSIDE, _IN_PIECES = 1.0, 0.8, 0.5, 0.4
_LONGEST_SPLIT = 64


class Query:
    """Terms are split at spaces and where Chinese meets other text; a quoted phrase stays whole."""

    def __init__(self, query: str) -> None:
        self._folded = " ".join(fold(query).split())
        terms: dict[str, bool] = {}
        for phrase, word in _TERM.findall(self._folded):
            if phrase:
                terms[phrase] = False
                continue
            parts = _ONE_ALPHABET.findall(word) or [word]
            for part in [part for part in parts if any(map(str.isalnum, part))] or parts:
                terms[part] = 3 < len(part) <= _LONGEST_SPLIT and bool(_IS_UNSPACED.match(part))
        self._terms = list(terms.items())

    @property
    def required(self) -> list[str]:
        """What the folded text of every match contains, the likely rarest first."""
        parts = (term[:2] if may_split else term for term, may_split in self._terms)
        return sorted(parts, key=len, reverse=True)

    def score(self, text: str) -> float:
        """Above 0 if every term is in the text. Whole words, the whole query and short texts score more."""
        folded, total = fold(text), 0.0
        for term, may_split in self._terms:
            if term in folded:
                total += _fit(term, folded)
            elif may_split and _in_pieces(term, folded):
                total += _IN_PIECES
            else:
                return 0.0
        if not total:
            return 0.0
        coverage = min(1.0, len(self._folded) / len(folded))
        return total / len(self._terms) + 0.5 * (self._folded in folded) + 0.25 * coverage

    def relevance(self, text: str) -> float:
        """From 0 to 1: how much of the query's content the text has, in any order and inflection."""
        words, pairs = self._content
        if not words and not pairs:
            return min(1.0, self.score(text))
        folded = fold(text)
        found = len(words.intersection(map(stem, _WORD.findall(folded)))) if words else 0
        return (found + 0.6 * sum(pair in folded for pair in pairs)) / (len(words) + 0.6 * len(pairs))

    @cached_property
    def _content(self) -> tuple[set[str], set[str]]:
        fillers = {stem(word) for word in grammar()["filler"]}
        words = set(map(stem, _WORD.findall(self._folded))) - fillers
        runs = re.findall(f"[{UNSPACED}]+", self._folded)
        pairs = {run[at : at + 2] for run in runs for at in range(max(1, len(run) - 1))}
        return words, pairs - fillers


def _fit(term: str, text: str) -> float:
    best, at = _INSIDE, text.find(term)
    for _ in range(8):  # the first few places tell enough
        if not (at and _joined(text[at - 1], term[0])):
            if not _joined(term[-1], text[at + len(term) : at + len(term) + 1]):
                return _WHOLE
            best = _PREFIX
        if (at := text.find(term, at + 1)) < 0:
            break
    return best


def _joined(left: str, right: str) -> bool:
    return left.isalnum() and right.isalnum() and not _IS_UNSPACED.search(left + right)


def _in_pieces(term: str, text: str) -> bool:
    """Whether the term can be cut into words of two or more characters that are all in the text."""
    if term[:2] not in text or term[-2:] not in text:
        return False
    reached = {0}
    for start in range(len(term) - 1):
        if start in reached:  # any longer piece is made of twos and threes
            reached.update(start + size for size in (2, 3) if term[start : start + size] in text)
    return len(term) in reached
