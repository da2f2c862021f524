"""Which words of a text another one lacks."""

import re
from difflib import SequenceMatcher

from ustht_tui.text.judging.literals import lower_prose
from ustht_tui.text.words import LONGEST, UNSPACED

_WORD = re.compile(f"-{{0,2}}[^\\W{UNSPACED}]+(?:['’]\\w+)?|[{UNSPACED}]")


def differing(text: str, other: str) -> list[tuple[int, int]]:
    """Spans of `text`. A word that has moved differs too, since the order may be the whole point."""
    words = list(_WORD.finditer(text, 0, LONGEST))
    theirs = [lower_prose(word) for word in _WORD.findall(other, 0, LONGEST)]
    matcher = SequenceMatcher(None, [lower_prose(word[0]) for word in words], theirs, autojunk=False)
    return [
        (words[start].start(), words[end - 1].end())
        for tag, start, end, _, _ in matcher.get_opcodes()
        if tag in ("replace", "delete")
    ]
