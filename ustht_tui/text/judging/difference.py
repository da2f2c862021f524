"""Which words of a text another one lacks."""

from difflib import SequenceMatcher

from ustht_tui.text.judging.literals import lower_prose
from ustht_tui.text.patterns import regex
from ustht_tui.text.words import LONGEST, UNSPACED

_WORD = regex(f"-{{0,2}}[^\\W{UNSPACED}]+(?:['’]\\w+)?|[{UNSPACED}]")


def differing(text: str, other: str) -> list[tuple[int, int]]:
    """The spans of `text` that `other` lacks. A word that has moved counts, since order may be the whole point."""
    words = list(_WORD.finditer(text, 0, LONGEST))
    mine = [lower_prose(word[0]) for word in words]
    theirs = [lower_prose(word) for word in _WORD.findall(other, 0, LONGEST)]
    matcher = SequenceMatcher(None, mine, theirs, autojunk=False)
    return [
        (words[start].start(), words[end - 1].end())
        for tag, start, end, _, _ in matcher.get_opcodes()
        if tag in ("replace", "delete")
    ]
