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

_CHECKBOX = re.compile(r"\[([ xX])\]\s+")
_SOURCE = re.compile(r"\[(?:source|来源)\s?[:：]\s?([^\n]{1,500}?)\](?!\()\s+")
_NOTE = re.compile(r"<!--\s*(deprecated|superseded|done)\b\s*([\d/.-]*)\s*(?:by\s+(\S+)\s*)?-->")
# Around wording that would otherwise be read as one of the marks.
_OPEN, _CLOSE = "<!-- verbatim -->", "<!-- /verbatim -->"
_SPECIAL_STARTS = "[［【*`~<-_=+"


class FiledLine(NamedTuple):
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
    return wording[:1] not in _SPECIAL_STARTS and wording[-1] != ">"


def read_line(line: str) -> FiledLine:
    rest = markdown.split_bullet(line)[1]
    end = len(line.rstrip())
    if checkbox := _CHECKBOX.match(rest):
        rest = rest[checkbox.end() :]
    stamp, rest = take_stamp(rest)
    if source := _SOURCE.match(rest):
        rest = rest[source.end() :]
    head = line[: end - len(rest)]
    retired = superseded_by = done = None
    rest, note = _take_note(rest)
    if note and note[1] == "done":
        done = note[2]
        rest, note = _take_note(rest, skip="done")
    struck = len(rest) > 4 and rest.startswith("~~") and rest.endswith("~~")
    if note:
        retired, superseded_by = note[2], (note[3] or "") if note[1] == "superseded" else None
    elif struck and "~~" not in rest[2:-2]:
        retired = ""
    if struck and retired is not None:
        rest = rest[2:-2]
    if verbatim := rest.startswith(_OPEN) and rest.endswith(_CLOSE):
        rest = rest[len(_OPEN) : -len(_CLOSE)]
    checked = bool(checkbox and checkbox[1] != " ")
    return FiledLine(
        rest, head, stamp, source[1] if source else None, checked, retired, superseded_by, done, verbatim
    )


def _take_note(text: str, skip: str = "") -> tuple[str, re.Match[str] | None]:
    opening = text.rfind("<!--", -120)
    note = _NOTE.fullmatch(text, opening) if opening > 0 else None
    return (text[:opening].rstrip(), note) if note and note[1] != skip else (text, None)


def write_line(filed: FiledLine) -> str:
    line = _compose(filed, filed.wording)
    if not filed.verbatim and (
        is_plain(filed.wording) or (read_line(line).wording == filed.wording and not markdown.is_rule(line))
    ):
        return line
    return _compose(filed, f"{_OPEN}{filed.wording}{_CLOSE}")


def _compose(filed: FiledLine, wording: str) -> str:
    if filed.superseded_by is not None:
        by = f" by {filed.superseded_by}" if filed.superseded_by else ""
        wording = f"~~{wording}~~ <!-- superseded {filed.retired}{by} -->"
    elif filed.retired is not None:
        wording = f"~~{wording}~~ <!-- deprecated {filed.retired} -->"
    return filed.head + wording + ("" if filed.done is None else f" <!-- done {filed.done} -->")


def _item_lines(filed: FiledLine, text: str, shape: Shape, margin: int = 2) -> list[str]:
    """Several lines are indented, unless they wouldn't read back as they are. The original goes beneath."""
    as_typed = "\n" in text and spans.storable(text) == text and not shapes.looks_marked(text)
    first, *following = text.split("\n") if as_typed else (text,)
    following += [shapes.original_mark(shape.original)] if shape.original else []
    wording = shapes.spell(first, shape._replace(original=None))
    return [write_line(filed._replace(wording=wording)), *spans.indented(following, margin)]


def new_lines(text: str, dialect: Dialect, source: str | None = None, shape: Shape = PLAIN) -> list[str]:
    if not source and shape is PLAIN and "\n" not in text and is_plain(text):
        return [f"- {text}"]
    return _item_lines(FiledLine("", f"- [{dialect.source}:{source}] " if source else "- "), text, shape)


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
    """Without a `shape`, the one that the lines have stays."""
    filed = read_line(lines[0])._replace(verbatim=all(split_suffix(text)))  # or the doctor would drop its end
    shape = shape or shapes.take_original(lines[1:], shapes.read(filed.wording)[1])[1]
    return _item_lines(filed, text, shape, markdown.indent_of(lines[0]) + 2)
