"""A brief between its marks, in a file such as AGENTS.md."""

import re
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import LANGUAGES, Message, Refusal
from ustht_tui.store.format import spans

if TYPE_CHECKING:
    from ustht_tui.store.brief import Brief

START = "<!-- ustht:brief:start -->"
END = "<!-- ustht:brief:end -->"
_KEEP = re.compile(r"<!-- ustht:brief:keep(?: budget=(\d{1,9}))? -->")


class Keeping(NamedTuple):
    """Marks a block as one to rewrite whenever the entries in force change, within this budget of tokens."""

    budget: int | None


class Block(NamedTuple):
    """What a written brief holds."""

    line: int
    items: list[str]  # the `item_key` of each entry
    left_out: int  # for its budget, as it says itself
    keeping: Keeping | None


def item_key(text: str) -> str:
    """The first line of an entry's text, by which it is known in a block."""
    return text.partition("\n")[0].strip()


def read_block(document: Document) -> Block | None:
    """The brief in a file, or None unless it has exactly one, with both marks."""
    if not document.may_contain(START):
        return None
    lines = document.lines()
    marks = _marks(lines)
    if [mark for _, mark in marks] != [START, END]:
        return None
    inner = lines[marks[0][0] + 1 : marks[1][0]]
    doing = "|".join(re.escape(Message("thoughts.state_doing").render(language)) for language in LANGUAGES)
    items = [
        item_key(re.sub(rf"^- (?:\[(?:{doing})\] )?", "", line)) for line in inner if line.startswith("- ")
    ]
    closing = list(takewhile(str.strip, reversed(inner)))
    kept = next(filter(None, (_KEEP.fullmatch(line.strip()) for line in closing)), None)
    counted = re.search(r"\d[\d,]*", "".join(line for line in closing if not line.startswith(("<", "-"))))
    left_out = int(counted[0].replace(",", "")) if counted else 0
    keeping = None
    if kept:
        keeping = Keeping(int(kept[1]) if kept[1] else None)
    return Block(marks[0][0] + 1, items, left_out, keeping)


def write_block(plan: Plan, document: Document, brief: "Brief", keeping: Keeping | None) -> None:
    """Bring the marked block up to date, or add it at the end. No other line changes."""
    lines = document.lines()
    said = [Message("upkeep.brief_generated"), *filter(None, [brief.omission])]
    inner = [*brief.lines, "", *(message.render(brief.language) for message in said)]
    if keeping:
        budget = f" budget={keeping.budget}" if keeping.budget else ""
        inner.append(f"<!-- ustht:brief:keep{budget} -->")
    marks = _marks(lines)
    if [mark for _, mark in marks] not in ([], [START, END]):
        raise Refusal("upkeep.broken_block", path=document.path, line=marks[-1][0] + 1, start=START, end=END)
    change = plan.edit(document)
    if marks:
        change.set_lines([*lines[: marks[0][0] + 1], *inner, *lines[marks[1][0] :]])
    elif lines and lines[-1].strip():
        change.append(["", START, *inner, END])
    else:
        change.append([START, *inner, END])


def _marks(lines: list[str]) -> list[tuple[int, str]]:
    """The position and text of each start and end mark. A pair inside a code block is only an example."""
    marks = [(index, line.rstrip()) for index, line in enumerate(lines) if line.rstrip() in (START, END)]
    if not marks:
        return []
    for kind, start, end in spans.scan(lines):
        if kind == "code" and {mark for index, mark in marks if start <= index < end} == {START, END}:
            marks = [(index, mark) for index, mark in marks if not start <= index < end]
    return marks


def without_block(lines: list[str]) -> list[str]:
    """The lines with the brief's own blanked, so that importing a file doesn't bring the brief back in."""
    marks = _marks(lines)
    lines = list(lines)
    for (start, opening), (end, _) in pairwise(marks):
        if opening == START:
            lines[start:end] = [""] * (end - start)
    return lines
