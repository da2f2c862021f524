"""The first line of an entry in mdbase: its wording, and the marks around it."""

import re
from typing import NamedTuple

from ustht_tui.store.format import shape as shapes
from ustht_tui.store.format import spans
from ustht_tui.store.format.dialect import Dialect
from ustht_tui.store.format.raw import split_suffix
from ustht_tui.store.format.shape import PLAIN, Shape
from ustht_tui.store.format.stamps import Stamp, take_stamp
from ustht_tui.text import markdown
from ustht_tui.text.patterns import regex

_CHECKBOX = regex(r"\[([ xX])\]\s+")
_SOURCE = regex(r"\[(?:source|来源)\s?[:：]\s?([^\n]{1,500}?)\](?!\()\s+")
_NOTE = regex(r"<!--\s*(deprecated|superseded|done)\b\s*([\d/.-]*)\s*(?:by\s+(\S+)\s*)?-->")
# Around wording that would otherwise be read as one of the marks.
_OPEN = "<!-- verbatim -->"
_CLOSE = "<!-- /verbatim -->"
_SPECIAL_STARTS = "[［【*`~<-_=+"


class FiledLine(NamedTuple):
    """An entry's first line, in parts. `retired` and `done` are dates: "" if the mark has none, None if unmarked."""

    wording: str
    head: str = "- "  # the bullet, and any checkbox, stamp and source, as written
    stamp: Stamp | None = None
    source: str | None = None
    checked: bool = False
    retired: str | None = None
    superseded_by: str | None = None
    done: str | None = None
    verbatim: bool = False


def is_plain(wording: str) -> bool:
    """Whether a wording can't be mistaken for one with marks, so that it needs no parsing."""
    return wording[:1] not in _SPECIAL_STARTS and wording[-1] != ">"


def read_line(line: str) -> FiledLine:
    """Part an entry's first line into its wording and its marks."""
    _, rest = markdown.split_bullet(line)
    checkbox = _CHECKBOX.match(rest)
    if checkbox:
        rest = rest[checkbox.end() :]
    stamp, rest = take_stamp(rest)
    source = _SOURCE.match(rest)
    if source:
        rest = rest[source.end() :]
    head = line[: len(line.rstrip()) - len(rest)]
    retired = superseded_by = done = None
    rest, note = _take_note(rest)
    if note and note[1] == "done":
        done = note[2]
        rest, note = _take_note(rest, skip="done")
    struck = len(rest) > 4 and rest.startswith("~~") and rest.endswith("~~")
    if note:
        retired = note[2]
        if note[1] == "superseded":
            superseded_by = note[3] or ""
    elif struck and "~~" not in rest[2:-2]:
        retired = ""
    if struck and retired is not None:
        rest = rest[2:-2]
    verbatim = rest.startswith(_OPEN) and rest.endswith(_CLOSE)
    if verbatim:
        rest = rest[len(_OPEN) : -len(_CLOSE)]
    checked = bool(checkbox and checkbox[1] != " ")
    imported_from = source[1] if source else None
    return FiledLine(rest, head, stamp, imported_from, checked, retired, superseded_by, done, verbatim)


def _take_note(text: str, skip: str = "") -> tuple[str, re.Match[str] | None]:
    """Take a closing `deprecated`, `superseded` or `done` comment off a text, unless it is of the kind to skip."""
    opening = text.rfind("<!--", -120)
    note = opening > 0 and _NOTE.fullmatch(text, opening)
    if not note or note[1] == skip:
        return text, None
    return text[:opening].rstrip(), note


def write_line(filed: FiledLine) -> str:
    """Spell a line. A wording that would read back differently is put between verbatim marks."""
    line = _compose(filed, filed.wording)
    if not filed.verbatim and (
        is_plain(filed.wording) or (read_line(line).wording == filed.wording and not markdown.is_rule(line))
    ):
        return line
    return _compose(filed, f"{_OPEN}{filed.wording}{_CLOSE}")


def _compose(filed: FiledLine, wording: str) -> str:
    """Put a line together around this wording, struck out and with closing comments as its marks say."""
    if filed.superseded_by is not None:
        by = f" by {filed.superseded_by}" if filed.superseded_by else ""
        wording = f"~~{wording}~~ <!-- superseded {filed.retired}{by} -->"
    elif filed.retired is not None:
        wording = f"~~{wording}~~ <!-- deprecated {filed.retired} -->"
    if filed.done is not None:
        wording += f" <!-- done {filed.done} -->"
    return filed.head + wording


def _item_lines(filed: FiledLine, text: str, shape: Shape, margin: int = 2) -> list[str]:
    """An entry's lines, with the original words, if any, in a comment beneath.

    A text of several lines is written as indented lines if those read back the same, and else escaped on one line.
    """
    as_typed = "\n" in text and spans.storable(text) == text and not shapes.looks_marked(text)
    first = text
    following: list[str] = []
    if as_typed:
        first, *following = text.split("\n")
    if shape.original:
        following.append(shapes.original_mark(shape.original))
    wording = shapes.spell(first, shape._replace(original=None))
    return [write_line(filed._replace(wording=wording)), *spans.indented(following, margin)]


def new_lines(text: str, dialect: Dialect, source: str | None = None, shape: Shape = PLAIN) -> list[str]:
    """The lines of a new entry, with the file that it was imported from, if any."""
    if not source and shape is PLAIN and "\n" not in text and is_plain(text):
        return [f"- {text}"]
    prefix = "- "
    if source:
        prefix += f"[{dialect.source}:{source}] "
    return _item_lines(FiledLine("", prefix), text, shape)


def with_source(line: str, source: str | None, dialect: Dialect) -> str:
    """An entry's first line with another source mark, or with none."""
    head = read_line(line).head
    mark = ""
    if source:
        mark = f"[{dialect.source}:{source}] "
    return _SOURCE.sub("", head) + mark + line[len(head) :]


def one_line_each(lines: list[str]) -> list[str]:
    """Spell each entry among these lines as a single line, which reads back the same."""
    if not any(map(markdown.indent_of, lines[1:])):
        return lines
    joined: list[str] = []
    done = 0
    for kind, start, end in spans.scan(lines):
        if kind == "item" and end > start + 1:
            joined += lines[done:start]
            joined.append(_on_one_line(lines[start:end]))
            done = end
    return joined + lines[done:]


def _on_one_line(lines: list[str]) -> str:
    filed = read_line(lines[0])
    first, shape = shapes.read(filed.wording)
    following, shape = shapes.take_original(lines[1:], shape)
    text = spans.join_text(first, following)
    return write_line(filed._replace(wording=shapes.spell(text, shape)))


def with_marks(lines: list[str], **marks: str | None) -> list[str]:
    """The entry's lines with `retired`, `superseded_by` or `done` changed."""
    filed = read_line(lines[0])._replace(**marks)  # type: ignore[arg-type]
    if "done" in marks:
        box = "[ ]" if filed.done is None else "[x]"
        filed = filed._replace(head=re.sub(r"\[[ xX]\]", box, filed.head, count=1))
    return [write_line(filed), *lines[1:]]


def with_text(lines: list[str], text: str, shape: Shape | None = None) -> list[str]:
    """An entry's lines with another text. Without a `shape`, the one that they have stays."""
    filed = read_line(lines[0])._replace(verbatim=all(split_suffix(text)))  # or the doctor would drop its end
    shape = shape or shapes.take_original(lines[1:], shapes.read(filed.wording)[1])[1]
    return _item_lines(filed, text, shape, markdown.indent_of(lines[0]) + 2)
