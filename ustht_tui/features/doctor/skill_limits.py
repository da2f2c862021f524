"""Where the skill's own scripts, which are stricter than ustht, would crash on a file or misread it.

Raw files hold the captured thoughts, a line each. A stray byte is one that the file's encoding can't decode.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ustht_tui.features.doctor.finding import excerpt
from ustht_tui.files.document import Document
from ustht_tui.files.encoding import UTF8, first_stray, without_strays
from ustht_tui.messages import Message, Problem, Severity
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw, shape
from ustht_tui.store.format.dialect import DIALECTS, PROCESSED, Dialect
from ustht_tui.store.format.layout import ATTRIBUTES, DEFINE, TRAILS, is_raw_file
from ustht_tui.store.races.day import on_record
from ustht_tui.store.store import Store

_STRICT_START = re.compile(r"- \[[0-9]{2}:[0-9]{2}\] ")


class Fault(NamedTuple):
    """A problem, and the lines that would mend it, by position. The fix also saves the file as plain UTF-8."""

    problem: Problem
    lines: dict[int, str] | None = None  # None where no fix is safe


def faults_in(store: Store, name: str) -> Iterator[Fault]:
    """What the scripts would trip over in one of the store's files."""
    document = store.document(name)
    if name in (ATTRIBUTES, *TRAILS) or document.refusal or not document.encoding.certain:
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
    """A fault on one line. `line` is what mends it, if anything safely does."""
    problem = Problem(severity, message, document.path, index + 1)
    if line is None:
        return Fault(problem)
    return Fault(problem, {index: line})


def _encoding_faults(document: Document, name: str) -> Iterator[Fault]:
    """Another encoding than UTF-8, a stray byte, or a byte order mark that hides the first line."""
    if document.encoding.name != UTF8.name:
        message = Message("health.not_utf8", encoding=document.encoding.name.upper())
        yield Fault(Problem("error", message, document.path, 1), {})
    elif document.stray_line:
        lines = enumerate(document.lines())
        mended = {index: without_strays(line) for index, line in lines if first_stray(line) is not None}
        problem = Problem("error", Message("health.invalid_byte"), document.path, document.stray_line)
        yield Fault(problem, mended)
    elif document.encoding.bom and (name == DEFINE or is_raw_file(name)):
        first = document.text[:200].lstrip(" \t")
        if first and first[0] not in "#\r\n":  # a title or a comment means nothing to the scripts anyway
            yield Fault(Problem("warning", Message("health.behind_bom"), document.path, 1), {})


def _marker_faults(document: Document) -> Iterator[Fault]:
    """A processed raw file whose first line isn't exactly the marker that the scripts look for."""
    first = next(iter(document.lines()), PROCESSED)
    if first.strip() == PROCESSED:
        return
    mended = PROCESSED
    if not raw.is_marker(first):
        mended += document.newline + without_strays(first)
    yield _fault("warning", Message("health.marker_spelling", wanted=PROCESSED), document, 0, mended)


def _line_faults(store: Store, name: str) -> Iterator[Fault]:
    """The pending lines that the scripts would skip or misread, each with its strict form where that is safe."""
    file = store.raw_file(name)
    dialect = store.dialect
    time = "00:00"
    lines = file.document.lines()
    leftovers = set(store.day(file.name.day).leftovers)
    decided = None
    for entry in file.entries:
        time = entry.time or time  # a line without a time takes that of the line above
        if entry in leftovers:
            continue
        code = _misreading(without_strays(lines[entry.start]), entry, dialect)
        if not code:
            continue
        if decided is None:
            decided = on_record(store, file.name.day)
        # The strict form has no room for a date, and a line that matched a decided one would be dropped.
        safe = (
            entry.length == 1
            and entry.date == file.name.date
            and not entry.marks.warning
            and (entry.date, time, entry.text, entry.dimension) not in decided
        )
        mended = None
        if safe:
            mended = raw.render(entry.text, time, entry.dimension, dialect, shape=entry.shape)[0]
        yield _fault("warning", Message(code, what=excerpt(entry)), file.document, entry.start, mended)


def _misreading(line: str, entry: Entry, dialect: Dialect) -> str | None:
    """The code of the message that says how the scripts would misread this line, or None if they read it rightly."""
    if entry.length > 1:
        return "health.several_lines"
    line = line.strip()
    start = _STRICT_START.match(line)
    if not start:
        return "health.skipped_line"
    rest = line[start.end() :]
    text, found, dimension = rest.rpartition(f" | {dialect.suffix}:")
    if not found:
        text = rest
    wording, _ = shape.read(text.strip())
    has_its_dimension = not entry.dimension or dimension.strip() == entry.dimension
    if wording == entry.text and has_its_dimension:
        return None
    if any(other.suffix in rest for other in DIALECTS.values() if other is not dialect):
        return "health.other_dialect"
    return "health.suffix_spelling"
