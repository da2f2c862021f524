import pytest

from ustht_tui.text import markdown


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("a\n```Python x\nb\n```\nc", [(1, 4, "python")]),
        ("````\n```\nb\n```\n````", [(0, 5, "")]),
        ("- a\n  ~~~\n  ```\n  ~~~~ ", [(1, 4, "")]),
        ("```\n            ```\n```", [(0, 3, "")]),
        ("```inline``` code\nb\n```", []),
        ("~~~\nnever closed\n```\nb\n```", [(2, 5, "")]),
    ],
)
def test_fences(text, found):
    assert markdown.fences(text.split("\n")) == found


def test_prose_keeps_the_numbers_of_the_whole_file():
    assert list(markdown.prose(["a", "b", "```", "c", "```", "d", "e"], 1, 6)) == [(1, "b"), (5, "d")]


@pytest.mark.parametrize(
    ("line", "read"),
    [("## Rules", ("##", "Rules")), ("##规则", ("##", "规则")), ("#tag", None), ("####### Deep", None)],
)
def test_headings(line, read):
    match = markdown.HEADING.match(line)
    assert (match and match.groups()) == read
