import resource
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.races.faults import in_child
from ustht_tui.files.document import Document
from ustht_tui.store.edit import index
from ustht_tui.store.edit.capture import checked_text
from ustht_tui.store.format import filed, raw, spans
from ustht_tui.store.format.define import Define
from ustht_tui.store.format.dialect import DIALECTS, ENGLISH
from ustht_tui.store.format.dimension import DimensionFile

PIECES = [
    "- ", "* ", "1. ", "  ", "\t", "\n", "\r\n", "\n  ", "[09:00] ", "[9:5]", "[2026-06-01 14:00] ", "[x] ",
    " | suggested-dim:", "｜待归入：", "rules", "（手动忽略）", " (ignored with --last)",
    "【9：05】", "<!--", "-->", "~~", "```", "---",
    "<!-- processed -->", "<!-- deprecated -->", "<!-- done 2026-01-01 -->", "<!-- verbatim -->", "<!-- /verbatim -->",
    "## ", "2026-06-01", "Done", "[source:a] ", "<<<<<<< ", "|", "=", "## Document Index\n", "Last updated:", "按钮",
]  # fmt: skip
MARKUP = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=12).map("".join)
ANY_FILE = st.binary() | st.lists(MARKUP).map(lambda parts: "\n".join(parts).encode())
WORDINGS = MARKUP.filter(str.strip).map(lambda text: spans.storable(checked_text(text)))
DIALECT = st.sampled_from(list(DIALECTS.values()))
many = settings(max_examples=300, deadline=None)


def document(content):
    return Document(Path("a.md"), content if isinstance(content, bytes) else "\n".join(content).encode())


def read_every_way(data):
    found = document(data)
    files = [
        raw.RawFile(found, "raw/2026-06-01.md"),
        raw.RawFile(found, "ignored/notes.md"),
        DimensionFile(found, "mdbase/backlog.md"),
    ]
    index.with_date(index.with_table(found.lines(), {"backlog.md": 1}, ENGLISH), ENGLISH)
    return found, files, [problem for file in (*files, Define(found)) for problem in file.problems]


@many
@given(ANY_FILE)
def test_any_bytes_parse_into_spans_that_lie_apart_inside_the_file(data):
    found, files, problems = read_every_way(data)
    for file in files:
        edges = [edge for entry in file.entries for edge in (entry.start, entry.start + entry.length)]
        assert edges == sorted(edges) and all(0 <= edge <= len(found.lines()) for edge in edges)
    assert all(problem.message.render("zh") and problem.line for problem in problems)


@many
@given(WORDINGS, st.sampled_from([None, "09:00"]), st.sampled_from([None, "rules"]), DIALECT, st.data())
def test_a_raw_line_gives_its_wording_back(text, time, dimension, dialect, data):
    reason = data.draw(st.sampled_from(["", *dialect.reasons]))
    lines = raw.render(text, time, dimension, dialect, reason)
    file = raw.RawFile(document(lines), "ignored/2026-06-01.md" if reason else "raw/2026-06-01.md")
    assert [entry.text for entry in file.entries] == [text]


@many
@given(WORDINGS, DIALECT, st.sampled_from([{}, {"retired": "2026-06-02"}, {"done": "2026-06-02"}]))
def test_an_entry_gives_its_wording_back(text, dialect, marks):
    lines = filed.with_marks(filed.new_lines(text, dialect), **marks)
    file = DimensionFile(document(["## 2026-06-01", *lines, "- Next"]), "mdbase/backlog.md")
    status = "deprecated" if "retired" in marks else "active"
    assert [(entry.text, entry.status) for entry in file.entries] == [(text, status), ("Next", "active")]


REPEATED = {
    "openers": ("", "<!--\n"),
    "fences": ("", "```a\n~~~b\n"),
    "openers under headings": ("", "## a\n<!--\n"),
    "prose after a rule": ("# a\n---\n", "b\n"),
    "blank lines in an item": ("- a\n", "\n"),
    "nested lines": ("- a\n", "  b\n"),
    "wrapped lines": ("- a\n", "b | suggested-dim:\n"),
    "spaces": ("", "  "),
    "spaces in an item": ("- a", "  "),
    "dashes": ("", "- "),
    "brackets": ("- ", "[["),
    "backticks": ("", "``"),
    "combining marks": ("## a", "\u0301\u0316"),
    "combining marks in a suffix": ("- a | suggested-dim:a", "\u0301\u0316"),
    "table cells": ("## Document Index\n| ", "]("),
}


@pytest.mark.parametrize(("start", "piece"), REPEATED.values(), ids=REPEATED)
def test_parsing_is_linear(start, piece):
    """At this size a linear parser needs seconds, and a quadratic one many minutes of processor."""

    def parse():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        repeats = 1_000_000 if "\n" not in piece else 30_000 if len(piece) > 5 else 150_000
        return {"lines": len(read_every_way(f"{start}{piece * repeats}x".encode())[0].lines())}

    assert in_child(parse)["lines"]
