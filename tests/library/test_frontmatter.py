import json
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ustht_tui.library.frontmatter import nodes, parse, scalar, set_value
from ustht_tui.messages import Refusal


def block(text):
    return ["---", *text.split("\n"), "---", "Body"]


def read(text):
    return parse(block(text), Path("a.md"))


def codes(found):
    return [(problem.message.code.removeprefix("frontmatter."), problem.line) for problem in found.problems]


@pytest.fixture(params=["c", "python"])
def either_loader(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setattr(nodes, "_Loader", yaml.BaseLoader)


def test_values_stay_as_written(either_loader):
    found = read("name: no\nat: 2026-01-02T03:04:05Z # c\ndescription: >-\n  a\n  b\nmetadata:\n  n: [01, ~]")
    assert found.data == {
        "name": "no", "at": "2026-01-02T03:04:05Z", "description": "a b", "metadata": {"n": ["01", "~"]},
    }  # fmt: skip
    assert (found.strict, found.problems, found.end) == (True, [], 9)
    assert (found.line_of("metadata", "n"), found.line_of("name", "x")) == (8, None)
    assert found.text("metadata", "n") == "01, ~"


@pytest.mark.parametrize(
    ("written", "meant", "code"),
    [
        ("Rule: use tabs", "Rule: use tabs", "not_yaml"),
        ("@me first", "@me first", "not_yaml"),
        ("`make` first", "`make` first", "not_yaml"),
        ("*always* ask", "*always* ask", "not_yaml"),
        ("[verb] [file]", "[verb] [file]", "not_yaml"),
        ('"it\\\'s"', "it's", "not_yaml"),
        ('"|"\n  one\n  two', "one\ntwo", "not_yaml"),
        ("按钮\udce4", "按钮\udce4", "not_yaml"),
        ("see #1\n  and #2", "see #1 and #2", "not_yaml"),
        ("fixed in PR #12 today", "fixed in PR #12 today", "cut_text"),
        ("lines with # are skipped", "lines with # are skipped", "cut_text"),
        ("#12 is fixed", "#12 is fixed", "cut_text"),
        ("!important wins", "!important wins", "cut_text"),
    ],
)
def test_an_odd_description_is_read_whole_with_a_warning(written, meant, code, either_loader):
    found = read(f"tags: [a, b] # kept\ndescription: {written}\nmetadata:\n  type: user")
    assert found.data == {"tags": ["a", "b"], "description": meant, "metadata": {"type": "user"}}
    assert [name for name, _ in codes(found)] == [code]


def test_a_bad_nested_value_spoils_only_itself():
    found = read("metadata:\n  title: a: b\n  tags:\n    - @x\n    - y\n  type: user # c")
    assert found.data == {"metadata": {"title": "a: b", "tags": ["@x", "y"], "type": "user"}}
    assert codes(found) == [("not_yaml", 3)]


@pytest.mark.parametrize(
    ("text", "end", "code"),
    [
        ("---\nname: a\n------\nBody", 3, ("odd_closer", 3)),
        ("---\nname: a\n--- MIT\nBody", 3, ("odd_closer", 3)),
        ("---\nname: a\n\n# Title\nBody", 2, ("unclosed", 1)),
        ("---\nname: a\n\nSome prose.\n\n---\n\nMore", 2, ("unclosed", 1)),
        ("\n---\nname: a\n---", 4, ("late_opener", 2)),
        ("---\nname: b\nname: a\n---", 4, ("repeated_key", 3)),
    ],
)
def test_odd_fences(text, end, code):
    found = parse(text.split("\n"), Path("a.md"))
    assert (found.data, found.end, codes(found)) == ({"name": "a"}, end, [code])


@pytest.mark.parametrize("text", ["", "# Title", "---", "---\nJust prose.\n---"])
def test_no_frontmatter(text):
    found = parse(text.split("\n"), Path("a.md"))
    assert (found.present, found.end, found.data, found.problems) == (False, 0, {}, [])


def test_only_real_line_ends_count():
    found = read("a: x\u2028y\x85z\nb: 1")
    assert (found.get("a"), found.line_of("b")) == ("x\u2028y\x85z", 3)


@pytest.mark.parametrize(
    "text",
    [
        "x: " + "[" * 50_000 + "]" * 50_000,
        "\n".join(" " * depth + "k:" for depth in range(400)),
        "a0: &a0 [x, x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(20)),
        "a0: &a0 [x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}]" for n in range(1500)),
        "x: " + "y" * 1_000_000,
    ],
    ids=["brackets", "indents", "alias bomb", "alias chain", "size"],
)
def test_extremes_are_read_line_by_line(text, either_loader):
    found = read(f"name: a\n{text}")
    assert (found.get("name"), found.strict, len(found.problems)) == ("a", False, 1)
    assert len(json.dumps(found.data)) < 2 * len(text) + 1000


@pytest.mark.parametrize(
    ("before", "key", "value", "after"),
    [
        ("a:   old  # why\nb: 1", "a", "new", "a:   new  # why\nb: 1"),
        ("a: 'old'", "a", "it's", "a: 'it''s'"),
        ("a: 2026-01-01", "a", "2026-02-02", "a: 2026-02-02"),
        ("a: x", "a", "2026-02-02", 'a: "2026-02-02"'),
        ("a: >-\n  one\n  two\n\n# b\nb: 1", "a", "x: y", 'a: "x: y"\n\n# b\nb: 1'),
        ("a: # why\n- x\nb: 1", "a", ["y", "z"], "a: # why\n- y\n- z\nb: 1"),
        ("a: [x]", "a", ["y", "z,"], 'a: [y, "z,"]'),
        ("description: PR #12", "description", "PR #12", 'description: "PR #12"'),
        ("a: b: c\nd: 1 # e", "d", 2, "a: b: c\nd: 2 # e"),
        ("a: b: c\n# d\nd: 1", "a", None, "# d\nd: 1"),
        ("m:\n    a: 1\n# z\nz: 1", "m.b", True, "m:\n    a: 1\n    b: true\n# z\nz: 1"),
        ("a: 1", "m.b", "x", "a: 1\nm:\n  b: x"),
        ("m: # none\na: 1", "m.b", "x", "m: # none\n  b: x\na: 1"),
        ("m:\n  b: x\na: 1", "m.b", None, "a: 1"),
        ("m: {a: 1, b: 2} # c", "m.a", "x, y", 'm: {a: "x, y", b: 2} # c'),
        ("m: { a: 1 }", "m.b", 2, "m: { a: 1, b: 2 }"),
        ("m: {}", "m.b", 2, "m: {b: 2}"),
        ("m: {a: 1, b: 2}", "m.a", None, "m: {b: 2}"),
        ("m: {a: 1, b: 2}", "m.b", None, "m: {a: 1}"),
        ("m: {\n  a: 1,\n  b: 2 # c\n}", "m.a", None, "m: {\n  b: 2 # c\n}"),
        ("a: 1\nb: 1\na: 2", "a", None, "b: 1"),
    ],
)
def test_an_edit_touches_only_its_own_value(before, key, value, after, either_loader):
    assert set_value(block(before), tuple(key.split(".")), value) == block(after)


def test_a_block_is_added_where_there_is_none_and_a_later_block_can_be_edited():
    assert set_value(["Body"], ("a",), "x") == block("a: x")
    assert set_value(block("a: x") * 2, ("a",), "y", start=4) == block("a: x") + block("a: y")


@pytest.mark.parametrize(("text", "keys"), [("a: &x 1\nb: *x", ("a",)), ("a: text", ("a", "b"))])
def test_an_edit_that_would_lose_something_is_refused(text, keys):
    with pytest.raises(Refusal, match="line 2"):
        set_value(block(text), keys, "new")


TRICKY = st.text(st.sampled_from("ab1 :#-'\"\\[]{},&*!|>?%@.\n\t\x85\u2028\ufeff按"), max_size=12)
TEXTS = (
    TRICKY
    | st.text(st.characters(codec="utf-8", max_codepoint=0x2FFFF))
    | st.sampled_from(["no", "~", "1e3"])
)
NAMES = st.sampled_from(["a", "b", "name", "description"])
VALUES = TEXTS | st.integers() | st.booleans() | st.lists(TEXTS, max_size=3)
PIECES = [
    "a:",
    "b: ",
    " ",
    "  ",
    "\n",
    "\n",
    "- ",
    "? ",
    "---",
    "#",
    "&x ",
    "*x",
    "!",
    "x",
    "\udc80",
    *"[]{},'\"|>\t",
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


@settings(deadline=None)
@given(TEXTS)
def test_any_text_is_quoted_so_that_yaml_reads_it_back(text):
    assert yaml.safe_load(f"a: {scalar(text)}") == {"a": text}
    assert read(f"description: {scalar(text)}").data == {"description": text}


@settings(deadline=None)
@given(st.dictionaries(NAMES, VALUES, min_size=1), st.booleans(), NAMES, st.none() | VALUES)
def test_any_edit_means_to_yaml_what_was_asked(inner, flow, name, value):
    text = yaml.safe_dump({"m": inner}, default_flow_style=None if flow else False, width=30)
    lines = block(f"first: 1 # one\n{text}# two\nlast: 2")
    edited = set_value(lines, ("m", name), value)
    loaded = yaml.safe_load("\n".join(edited[1:-2]))
    expected = {key: item for key, item in {**inner, name: value}.items() if item is not None}
    if isinstance(value, str) and not isinstance(inner.get(name, ""), str):  # a bare number may stay bare
        assert parse(edited, Path()).get("m", name) == value
    else:
        assert loaded.get("m", {}) == expected
    assert (edited[:2], edited[-4:]) == (lines[:2], lines[-4:])


@settings(deadline=None, max_examples=300)
@given(SOUP, st.sampled_from([("a",), ("b",), ("a", "b")]), st.sampled_from([None, "new", ["x"]]))
def test_any_input_is_read_and_then_edited_or_refused(text, keys, value):
    lines = block(text)
    assert 0 <= parse(lines, Path()).end <= len(lines)
    with suppress(Refusal):
        edited = set_value(lines, keys, value)
        assert (parse(edited, Path()).get(*keys), edited[-1]) == (value, "Body")
