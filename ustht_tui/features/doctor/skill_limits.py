"""Where the skill's own scripts, which are stricter than ustht, would crash on a file or misread it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.files.encoding import UTF8, first_stray, without_strays
from ustht_tui.messages import Message, Problem, Severity
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw, shape
from ustht_tui.store.format.dialect import DIALECTS, PROCESSED, Dialect
from ustht_tui.store.format.layout import ATTRIBUTES, DEFINE, TRAIL, is_raw_file
from ustht_tui.store.races.day import on_record
from ustht_tui.store.store import Store
from ustht_tui.text.secrets import mask

_STRICT_START = re.compile(r"- \[[0-9]{2}:[0-9]{2}\] ")


class Fault(NamedTuple):
    """`lines` are replacements by position; the fix also saves the file as plain UTF-8."""

    problem: Problem
    lines: dict[int, str] | None = None  # None where no fix is safe


def excerpt(entry: Entry) -> str:
    """Masked before it is cut, since half a secret may not be recognised."""
    return " ".join(mask(entry.text).split())[:200]


def faults_in(store: Store, name: str) -> Iterator[Fault]:
    document = store.document(name)
    if name in (ATTRIBUTES, TRAIL) or document.refusal or not document.encoding.certain:
        return
    yield from _encoding_faults(document, name)
    if name == DEFINE:
        for index, line in store.define.respelled().items():
            yield _fault("warning", Message("health.switch_spelling", wanted=line), document, index, line)
    elif name.startswith("raw/") and store.raw_file(name).processed:
        yield from _marker_faults(document)
    elif name.startswith("raw/"):
        yield from _line_faults(store, name)


def _fault(severity: Severity, message: Message, document: Document, index: int, line: str | None) -> Fault:
    problem = Problem(severity, message, document.path, index + 1)
    return Fault(problem, None if line is None else {index: line})


def _encoding_faults(document: Document, name: str) -> Iterator[Fault]:
    if document.encoding.name != UTF8.name:
        message = Message("health.not_utf8", encoding=document.encoding.name.upper())
        yield Fault(Problem("error", message, document.path, 1), {})
    elif document.stray_line:
        lines = enumerate(document.lines())
        mended = {index: without_strays(line) for index, line in lines if first_stray(line) is not None}
        yield Fault(
            Problem("error", Message("health.invalid_byte"), document.path, document.stray_line), mended
        )
    elif document.encoding.bom and (name == DEFINE or is_raw_file(name)):
        first = document.text[:200].lstrip(" \t")
        if first and first[0] not in "#\r\n":  # a title or a comment means nothing to the scripts anyway
            yield Fault(Problem("warning", Message("health.behind_bom"), document.path, 1), {})


def _marker_faults(document: Document) -> Iterator[Fault]:
    first = next(iter(document.lines()), PROCESSED)
    if first.strip() != PROCESSED:
        mended = (
            PROCESSED if raw.is_marker(first) else f"{PROCESSED}{document.newline}{without_strays(first)}"
        )
        yield _fault("warning", Message("health.marker_spelling", wanted=PROCESSED), document, 0, mended)


def _line_faults(store: Store, name: str) -> Iterator[Fault]:
    file, dialect, time = store.raw_file(name), store.dialect, "00:00"
    lines = file.document.lines()
    leftovers = set(store.day(file.name.day).leftovers)
    decided = None
    for entry in file.entries:
        time = entry.time or time  # a line without one keeps its place behind the line above
        code = entry not in leftovers and _misreading(without_strays(lines[entry.start]), entry, dialect)
        if not code:
            continue
        decided = on_record(store, file.name.day) if decided is None else decided
        # The strict form has no room for a date, and a line that matched a decided one would be dropped.
        safe = (
            entry.length == 1
            and entry.date == file.name.date
            and not entry.marks.warning
            and (entry.date, time, entry.text, entry.dimension) not in decided
        )
        mended = (
            raw.render(entry.text, time, entry.dimension, dialect, shape=entry.shape)[0] if safe else None
        )
        yield _fault("warning", Message(code, what=excerpt(entry)), file.document, entry.start, mended)


def _misreading(line: str, entry: Entry, dialect: Dialect) -> str | None:
    if entry.length > 1:
        return "health.several_lines"
    line = line.strip()
    if not (start := _STRICT_START.match(line)):
        return "health.skipped_line"
    rest = line[start.end() :]
    text, found, dimension = rest.rpartition(f" | {dialect.suffix}:")
    if not found:
        text = rest
    if shape.read(text.strip())[0] == entry.text and (
        not entry.dimension or dimension.strip() == entry.dimension
    ):
        return None
    others = (other.suffix for other in DIALECTS.values() if other is not dialect)
    return "health.other_dialect" if any(suffix in rest for suffix in others) else "health.suffix_spelling"
