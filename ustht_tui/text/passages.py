"""Whether a markdown file says a wording that was imported, without parsing it: a hook has no time for that."""

from functools import cached_property
from itertools import accumulate

from ustht_tui.text.patterns import regex

_COMMENT = regex(r"(?s)<!--.*?-->")
_EMPHASIS = regex(r"[*_`]")
_BLOCK_MARK = regex(r"(?<!\S)(?:#+|[->+\\]|\[ \])(?!\S)")
_FENCE = regex(r"\s*(?:```|~~~)[^`]*$")
_CLAUSE_END = regex(r"[.!?:;]+(?=\s|$)|[。！？：；›]|(?<=\d)\)(?=\s)")


def _clauses(line: str) -> list[str]:
    """A line's sentences and labels, without markup or spaces."""
    parts = _CLAUSE_END.split(_BLOCK_MARK.sub("", _EMPHASIS.sub("", line)))
    return ["".join(part.split()) for part in parts if part.strip()]


class Passages:
    """A text, however it is wrapped and marked up. What is commented out doesn't count."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _flattened(self) -> tuple[str, set[int]]:
        """All clauses as one string, and the positions at which one starts or ends."""
        head, closer, tail = self._text.rpartition("-->")  # a comment that is never closed hides nothing
        clauses = []
        for line in (_COMMENT.sub("", head + closer) + tail).splitlines():
            if not _FENCE.match(line):
                clauses += _clauses(line)
        return "".join(clauses), {0, *accumulate(map(len, clauses))}

    def say(self, wording: str) -> bool:
        """Whether each clause of the wording stands here whole, and in order. Import puts headings before a rule."""
        text, breaks = self._flattened
        end = 0
        for clause in _clauses(wording):
            start = text.find(clause, end)
            while start >= 0 and not {start, start + len(clause)} <= breaks:
                start = text.find(clause, start + 1)
            if start < 0:
                return False
            end = start + len(clause)
        return end > 0
