"""How a scope, an original and several lines are written, and that all of it reads back."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ustht_tui.files.document import Document
from ustht_tui.store.edit.capture import checked_lines
from ustht_tui.store.format import filed, raw
from ustht_tui.store.format.dialect import ENGLISH
from ustht_tui.store.format.shape import Shape
from ustht_tui.store.races.unsettled import read_entries
from ustht_tui.text.guard import Guard

CODE = "def total(rows):\n    for row in rows:\n\n        yield row | 1  # <!-- a --> ⏎ &#10;"
PIECES = [
    *[
        "a",
        "中",
        "⏎",
        "&#10;",
        "&",
        "|",
        "~~",
        "```",
        "-",
        ">",
        "<!--",
        "-->",
        "[14:30]",
        "<br>",
        "suggested-dim:rules",
    ],
    *(" ", "\n", "\n    ", "<!-- ustht:lines -->", "<!-- ustht:until 2020-01-01 -->"),
    *("<!-- ustht:original x -->", "<!-- ustht:paths a -->", "<!-- deprecated 2020-01-01 -->"),
]
TEXTS = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=7)
    .map("".join)
    .filter(str.strip)
    .map(checked_lines)
)
GLOBS = st.lists(st.sampled_from(["api/**", "my docs/*.md", "a-->b", "文档/"]), max_size=2).map(tuple)
GUARDS = st.lists(TEXTS.map(lambda pattern: Guard("text", pattern)), max_size=2).map(tuple)
KEYWORDS = st.lists(TEXTS, max_size=2).map(tuple)
SHAPES = st.builds(
    Shape, st.none() | TEXTS, GLOBS, st.sampled_from([None, "2030-01-31"]), guards=GUARDS, keywords=KEYWORDS
)


def read(name, lines):
    entries = read_entries(name, Document(Path(name), "\n".join(lines).encode()))
    return [(entry.text, entry.shape) for entry in entries]


@given(TEXTS, SHAPES)
def test_any_text_and_shape_read_back_wherever_they_are(text, shape):
    for name, reason in (("raw/2026-06-01.md", ""), ("ignored/2026-06-01.md", "triage")):
        (line,) = raw.render(text, "14:30", None, ENGLISH, reason, shape)
        assert read(name, line.splitlines()) == [(text, shape)]
    lines = filed.new_lines(text, ENGLISH, shape=shape)
    struck = filed.with_marks(lines, retired="2026-06-02", done="2026-06-03")
    for spelled in (lines, struck, filed.with_text(struck, text)):
        assert read("mdbase/backlog.md", spelled) == [(text, shape)]


@pytest.mark.parametrize(
    "text",
    [
        "a<br>b ⏎ &#10;",
        "a <!-- until 2020-01-01 -->",
        "a <!-- ustht:until soon -->",
        "a <!-- ustht:paths x --> b",
    ],
)
def test_what_only_resembles_a_mark_is_text(project, text):
    project.capture("14:30", text)
    project.file("rules", text, day="2026-05-01")
    assert [(item["text"], item["until"], item["paths"]) for item in project.items()] == [
        (text, None, [])
    ] * 2


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "  \n"), ("utf-8", "\r")]
)
def test_marks_are_read_however_the_file_was_saved(project, encoding, line_end):
    lines = [
        "## 2026-06-01",
        "* 不用蓝色 <!-- ustht:until 2020/1/5-->",
        "\t<!-- ustht:original 烦死了 -->",
        "",
    ]
    project.write("mdbase/details/rules.md", line_end.join(lines).encode(encoding))
    (item,) = project.items()
    assert (item["text"], item["original"], item["until"]) == ("不用蓝色", "烦死了", "2020-01-05")
    assert project.ok("status")["expired"] == 1


def test_the_original_stands_beneath(project):
    project.file("rules", "ugh, no more blue")
    project.ok("scope", project.id_of("ugh, no more blue"), "--paths", "ui/**", "--until", "2999-01-31")
    project.ok("restate", project.id_of("ugh, no more blue"), "Never use blue")
    assert project.read("mdbase/details/rules.md").splitlines()[-2:] == [
        "- Never use blue <!-- ustht:paths ui/** --> <!-- ustht:until 2999-01-31 -->",
        "  <!-- ustht:original ugh, no more blue -->",
    ]


def test_add_says_that_it_joined_lines_and_can_keep_them(project):
    joined = project.ok("add", "one\ntwo")
    assert joined["text"] == "one two" and "--keep-lines" in joined["notices"][0]["message"]
    assert "notices" not in project.ok("add", "three\n")
    project.ok("approve", project.ok("add", "--keep-lines", CODE)["id"])
    assert project.filed() == [CODE]
    project.ok("edit", project.id_of(CODE), CODE + "!")
    assert "- def total(rows):\n      for row in rows:\n" in project.ok("brief")["text"]


def sortin_by_the_skill(project):
    """Its own script where USTHT_SKILL_SCRIPTS names it; otherwise what that does to a line."""
    if scripts := os.environ.get("USTHT_SKILL_SCRIPTS"):
        subprocess.run([sys.executable, "-B", f"{scripts}/sortin.py"], cwd=project.path, check=True)
        return
    for path in project.store.glob("raw/*.md"):
        texts = re.findall(r"^- \[\d\d:\d\d\] (.*) \| suggested-dim:rules$", path.read_text(), re.MULTILINE)
        project.file("rules", *texts, day=path.name[:10])
        path.write_text("<!-- processed -->\n" + path.read_text())


def test_the_skills_sortin_carries_everything_whole(project):
    lookalike = "end with <!-- ustht:until 2020-01-01 -->"
    for text in (CODE, lookalike, "气死了\n别再用蓝色 | suggested-dim:x"):
        added = project.ok("add", "--keep-lines", "--dim", "rules", text)["id"]
    restated = project.ok("restate", added, "按钮不用蓝色")["id"]
    project.ok("scope", restated, "--paths", "ui/**", "my docs/*.md", "--until", "2999-01-31")

    def seen():
        return [
            [item[name] for name in ("id", "text", "original", "paths", "until")] for item in project.items()
        ]

    before = seen()
    sortin_by_the_skill(project)
    assert seen() == before and project.filed("rules") == [CODE, lookalike, "按钮不用蓝色"]
    assert before[-1][2:] == ["气死了\n别再用蓝色 | suggested-dim:x", ["ui/**", "my docs/*.md"], "2999-01-31"]
