"""Whether a markdown file says a wording that was imported, without parsing it: a hook has no time for that."""

from ustht_tui.text.patterns import regex

_COMMENT = regex(r"(?s)<!--.*?-->")
_MARKUP = regex(r"[*_`]|(?<!\S)(?:#+|[->+\\]|\[ \])(?!\S)")
_FENCE = regex(r"\s*(?:```|~~~)[^`]*$")
_CLAUSE_END = regex(r"[.!?:;]+(?=\s|$)|[。！？：；›]|(?<=\d)\)(?=\s)")


def _clauses(line: str) -> list[str]:
    """A line's sentences and labels, without markup or spaces."""
    parts = _CLAUSE_END.split(_MARKUP.sub("", line))
    return ["".join(part.split()) for part in parts if part.strip()]


class Passages:
    """A text, however it is wrapped and marked up. What is commented out doesn't count."""

    def __init__(self, text: str) -> None:
        head, closer, tail = text.rpartition("-->")
        clauses = []
        for line in (_COMMENT.sub("", head + closer) + tail).splitlines():
            if not _FENCE.match(line):
                clauses += _clauses(line)
        self._text = "".join(clauses)
        self._breaks = {0}
        length = 0
        for clause in clauses:
            length += len(clause)
            self._breaks.add(length)

    def say(self, wording: str) -> bool:
        """Whether each clause of the wording stands here whole, and in order. Import puts headings before a rule."""
        clauses = _clauses(wording)
        end = 0
        for clause in clauses:
            start = self._text.find(clause, end)
            while start >= 0 and not {start, start + len(clause)} <= self._breaks:
                start = self._text.find(clause, start + 1)
            if start < 0:
                return False
            end = start + len(clause)
        return bool(clauses)
