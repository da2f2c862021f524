"""Whether a markdown file says a wording, without parsing it: a hook has no time for that."""

from functools import cached_property
from itertools import accumulate

from ustht_tui.text.leads import CONDITION, DISAPPROVES, NEGATIVE
from ustht_tui.text.markdown import BULLET, HEADING, prose, split_bullet
from ustht_tui.text.patterns import regex

_COMMENT = regex(r"(?s)<!--.*?-->")
_EMPHASIS = regex(r"[*_`]")
_BLOCK_MARK = regex(r"(?<!\S)(?:#+|[->+\\]|\[ \])(?!\S)")
_FENCE = regex(r"\s*(?:```|~~~)[^`]*$")
_PROMOTED = "\n<!-- source: ustht thought "  # follows a rule that `promote` wrote
_LEAD_IN = 7  # counts as a heading below the deepest
_CLAUSE_END = regex(r"[.!?:;]+(?=\s|$)|[。！？：；›]|(?<=\d)\)(?=\s)")


def _clauses(line: str) -> list[str]:
    """A line's sentences and labels, without markup or spaces."""
    parts = _CLAUSE_END.split(_BLOCK_MARK.sub("", _EMPHASIS.sub("", line)))
    return ["".join(part.split()) for part in parts if part.strip()]


def _changes_meaning(lead: str) -> bool:
    """Whether a heading or a lead-in negates or limits what stands under it."""
    words = _EMPHASIS.sub("", lead).strip(" :：")
    return any(cues.search(words) for cues in (NEGATIVE, DISAPPROVES, CONDITION))


def _is_label(paragraph: str) -> bool:
    """Whether a paragraph is a bold line that serves as such a heading."""
    return paragraph.startswith("**") and paragraph.endswith("**") and _changes_meaning(paragraph)


def _blocks(lines: list[str]) -> list[str]:
    """The headings, paragraphs and outermost list items, each with its further lines."""
    blocks: list[list[str]] = []
    is_open = False
    for _, line in prose(lines):
        is_heading = bool(HEADING.match(line))
        is_wrapped = is_open and not (is_heading or BULLET.match(line))
        if blocks and line.strip() and (is_wrapped or line[0].isspace()):
            blocks[-1].append(line)
        elif line.strip():
            blocks.append([line])
        is_open = bool(line.strip()) and not is_heading
    return [" ".join(" ".join(block).split()) for block in blocks]


class Passages:
    """A text, however it is wrapped and marked up. What is commented out doesn't count."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _lines(self) -> list[str]:
        head, closer, tail = self._text.rpartition("-->")  # a comment that is never closed hides nothing
        return (_COMMENT.sub("", head + closer) + tail).splitlines()

    @cached_property
    def standing_alone(self) -> set[str]:
        """The paragraphs and list items whose meaning no heading or lead-in changes, with single spaces.

        That is how `promote` writes a rule.
        """
        found = set()
        leads: dict[int, bool] = {}  # whether each one above changes it, by its heading's level
        for block in _blocks(self._lines):
            heading = HEADING.match(block)
            if heading:
                level = len(heading[1])
                leads = {above: changes for above, changes in leads.items() if above < level}
                leads[level] = _changes_meaning(heading[2])
                continue
            if not any(leads.values()):
                found.add(split_bullet(block)[1])
            if not BULLET.match(block):
                leads[_LEAD_IN] = block.rstrip("*_").endswith((":", "：")) or _is_label(block)
        for before in self._text.split(_PROMOTED)[:-1]:  # its heading is made of its own words
            found.update(_blocks(before.splitlines())[-1:])
        return found

    @cached_property
    def _flattened(self) -> tuple[str, set[int]]:
        """All clauses as one string, and the positions at which one starts or ends."""
        clauses = []
        for line in self._lines:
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
