"""Whether a text has enough in common with a prompt to be told unasked.

docs/reference/accuracy.md has the figures.
"""

from collections.abc import Iterable

from ustht_tui.text.ranking import subject_of
from ustht_tui.text.terms import terms, word_count

# Lengths of a prompt's subject, in words. The longer it is, the more it shares with any text by chance.
_SHORT = 4  # one word in common is enough
_MIDDLING = 8  # one keyword is enough
_LONG = 16  # past it, a text with keywords needs three things in common
_FEW_KEYWORDS = 3  # so few were each chosen on purpose, and one is always enough


def keyword_terms(keywords: Iterable[str]) -> str:
    """Keywords in the form that `Prompt.is_about` takes: the terms of each on a line."""
    lines = (" ".join(sorted(set(terms(keyword)))) for keyword in keywords)
    return "\n".join(dict.fromkeys(filter(None, lines)))


class Prompt:
    """A prompt, cut into terms once for all the texts that it is compared with."""

    def __init__(self, text: str) -> None:
        self.subject = set(subject_of(text))
        self._text = text
        self._terms: set[str] = set()  # with its small talk, which can be part of a keyword
        self._length = word_count(self.subject)

    def is_about(self, text: str, keywords: str = "") -> bool:
        """Whether a text, with these `keyword_terms`, shares enough with the prompt."""
        lines = keywords.splitlines()
        named = self._named(lines)
        if named and (self._length <= _MIDDLING or len(lines) <= _FEW_KEYWORDS):
            return True
        shared = self.subject.intersection(terms(text))
        in_common = len(named) + word_count(shared.difference(*named))
        if self._length <= _SHORT:
            return bool(shared)
        if self._length > _LONG and len(lines) > _FEW_KEYWORDS:
            return in_common >= 3
        return len(shared) >= 2 or in_common >= 2

    def _named(self, keywords: list[str]) -> list[list[str]]:
        """The keywords whose every term the prompt has, each as its terms."""
        touched = [found for found in map(str.split, keywords) if not self.subject.isdisjoint(found)]
        if touched and not self._terms:
            self._terms = set(terms(self._text))
        return [found for found in touched if self._terms.issuperset(found)]
