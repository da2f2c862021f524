"""Taking statements out of a document, or rewording them, and leaving every other line as it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from markdown_it.token import Token

from ustht_tui.text.documents.statements import Statement, parse
from ustht_tui.text.sentences import PARAGRAPH, sentences

_OPEN_BOX = "[]"  # without its space


class _Cut(NamedTuple):
    """A part of a paragraph, counted in characters that aren't spaces, and what takes its place."""

    start: int
    stop: int
    new: str


def rewritten(
    lines: list[str], changes: Mapping[Statement, str], staying: Set[int], ticked: Set[int] = frozenset()
) -> list[str]:
    """The lines with each statement's own words replaced. An empty text removes it.

    A list item that is removed takes along what is nested in it, except the statements on the `staying` lines.
    The checkboxes on the `ticked` lines are ticked. Those two count lines from 1.
    """
    draft = _Draft(lines, staying)
    for line in ticked:
        draft.tick(line - 1)
    by_line: dict[int, dict[Statement, str]] = defaultdict(dict)
    for statement, new in changes.items():
        by_line[statement.line - 1][statement] = new
    for index, token in enumerate(draft.tokens):
        if token.map and token.map[0] in by_line:
            if token.type == "paragraph_open":
                draft.change_paragraph(index, by_line[token.map[0]])
            elif token.type == "tr_open":
                draft.remove(token)
    draft.remove_idle_leads()
    draft.restart_numbers()
    return draft.result()


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class _Draft:
    """A document while it is changed. Lines keep their numbers, from 0, until `result`."""

    def __init__(self, lines: list[str], staying: Set[int]) -> None:
        self.tokens = parse(lines)
        self._lines = list(lines)
        self._staying = {line - 1 for line in staying}
        self._removed: set[int] = set()
        self._outdents: Counter[int] = Counter()
        self._replaced: dict[int, list[str]] = {}

    def _span(self, block: Token) -> range:
        """A block's lines, without the empty ones after it."""
        start, stop = block.map or (0, 0)
        while stop > start and not self._lines[stop - 1].strip():
            stop -= 1
        return range(start, stop)

    def remove(self, block: Token) -> None:
        self._removed.update(self._span(block))

    def tick(self, line: int) -> None:
        self._lines[line] = self._lines[line].replace("[ ]", "[x]", 1)

    def change_paragraph(self, index: int, changes: Mapping[Statement, str]) -> None:
        """Change the statements of the paragraph that opens at token `index`."""
        span = self._span(self.tokens[index])
        text = "\n".join(self._lines[span.start : span.stop])
        offsets = self._offsets(span, self.tokens[index + 1].content)
        letters = "".join(text[offset] for offset in offsets)
        cuts = []
        for statement, new in changes.items():
            commands = ""
            if statement.opening:
                commands = statement.own.removeprefix(statement.opening)
            if commands and not new.endswith(commands):
                self.remove(self.tokens[index + 3])
            old = _unspaced(statement.opening or statement.own)
            for found in re.finditer(re.escape(old), letters):
                if _starts_a_sentence(text, offsets, found.start()):
                    cuts.append(_Cut(found.start(), found.end(), new.removesuffix(commands)))
        cuts = _joined(cuts)
        if len(cuts) == 1 and not cuts[0].new:
            rest = letters[: cuts[0].start] + letters[cuts[0].stop :]
            if rest in ("", _OPEN_BOX):
                self._remove_paragraph(index)
                return
        for cut in reversed(cuts):
            start, stop = _with_spaces(text, offsets, cut)
            text = text[:start] + cut.new + text[stop:]
        self._replaced.update((line, []) for line in span)
        self._replaced[span.start] = text.split("\n")

    def _offsets(self, span: range, content: str) -> list[int]:
        """Where in a paragraph's lines each character of its content stands, but for the spaces."""
        offsets: list[int] = []
        line_start = 0
        for number, part in zip(span, map(str.strip, content.split("\n")), strict=False):
            column = self._lines[number].rfind(part)
            if column < 0:
                return []
            offsets += (line_start + column + at for at, letter in enumerate(part) if not letter.isspace())
            line_start += len(self._lines[number]) + 1
        return offsets

    def _remove_paragraph(self, index: int) -> None:
        """Remove a paragraph. If it starts a list item, what stays of that item moves up a level."""
        item = self.tokens[index - 1]
        self.remove(self.tokens[index])
        if not index or item.type != "list_item_open":
            return
        margin = _indent(self._lines[self._span(item).start])
        stays = False
        for block in self._blocks_after(index):
            span = self._span(block)
            if block.type not in ("fence", "code_block"):  # code goes with what stands above it
                stays = not self._staying.isdisjoint(span)
            if stays:
                self._outdents.update(dict.fromkeys(span, _indent(self._lines[span.start]) - margin))
            else:
                self.remove(block)

    def _blocks_after(self, index: int) -> Iterator[Token]:
        """The blocks that follow a paragraph in its list item. Of a list, each item is one."""
        level = self.tokens[index].level
        for at in range(index + 3, len(self.tokens)):
            token = self.tokens[at]
            if token.level < level:
                return
            is_item = token.type == "list_item_open" and token.level == level + 1
            if is_item or (token.map and token.level == level and not token.type.endswith("_list_open")):
                yield token

    def remove_idle_leads(self) -> None:
        """Remove a lead-in such as "Never:" whose list is gone, or it would lead into what follows."""
        for index in reversed(range(len(self.tokens) - 3)):
            paragraph, inline, _, after = self.tokens[index : index + 4]
            if paragraph.type != "paragraph_open" or not after.type.endswith("_list_open"):
                continue
            is_emptied = all(
                line in self._removed or not self._lines[line].strip() for line in self._span(after)
            )
            is_lead = inline.content.rstrip("*_").endswith((":", "："))
            if is_emptied and is_lead and len(sentences(inline.content, PARAGRAPH)) == 1:
                self._remove_paragraph(index)

    def restart_numbers(self) -> None:
        """If the first item goes, number the next 1: right under a paragraph, no other number starts a list."""
        for index, token in enumerate(self.tokens):
            if token.type != "ordered_list_open" or self.tokens[index - 1].type != "paragraph_close":
                continue
            span = self._span(token)
            if span.start not in self._removed or not self._lines[span.start - 1].strip():
                continue
            for line in span:
                if line not in self._removed and self._lines[line].strip():
                    first, *rest = self._replaced.get(line) or [self._lines[line]]
                    self._replaced[line] = [re.sub(r"^(\s*)\d+(?=[.)])", r"\g<1>1", first), *rest]
                    break

    def result(self) -> list[str]:
        """The new lines. Where a removal brings empty lines together, those after it go too."""
        result: list[str] = []
        follows_removal = False
        for number, line in enumerate(self._lines):
            if number in self._removed:
                follows_removal = True
            elif line.strip() or not follows_removal or (result and result[-1].strip()):
                follows_removal = False
                for new in self._replaced.get(number, [line]):
                    result.append(new[min(self._outdents[number], _indent(new)) :])
        while follows_removal and result and not result[-1].strip():
            result.pop()
        return result


def _starts_a_sentence(text: str, offsets: Sequence[int], at: int) -> bool:
    """Whether the words from here on aren't just the end of a longer sentence."""
    return at == 0 or not (text[offsets[at - 1]].isalnum() or text[offsets[at - 1]] in ",，")


def _joined(cuts: list[_Cut]) -> list[_Cut]:
    """The cuts in order, with removals that touch made one."""
    joined: list[_Cut] = []
    for cut in sorted(cuts):
        if joined and (
            cut.start < joined[-1].stop or (cut.start == joined[-1].stop and not cut.new + joined[-1].new)
        ):
            joined[-1] = joined[-1]._replace(stop=max(cut.stop, joined[-1].stop))
        else:
            joined.append(cut)
    return joined


def _with_spaces(text: str, offsets: Sequence[int], cut: _Cut) -> tuple[int, int]:
    """Where a cut is in the text. A removal takes the space on one side along, and a line break only if it must."""
    start = offsets[cut.start]
    stop = offsets[cut.stop - 1] + 1
    if cut.new:
        return start, stop
    if cut.start == 0:
        return start, offsets[cut.stop]
    before = offsets[cut.start - 1] + 1
    if cut.stop < len(offsets) and "\n" not in text[stop : offsets[cut.stop]]:
        return start, offsets[cut.stop]
    return before, stop
