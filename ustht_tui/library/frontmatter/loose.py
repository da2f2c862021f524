"""Reading frontmatter that isn't YAML: key by key, so that one bad line spoils only its own value."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ustht_tui.library.frontmatter.nodes import Node, NotYaml, read_yaml

_MAX_DEPTH = 4
# `key:value` counts too, unless it is a URL; so does the colon that a Chinese input method types.
KEY = re.compile(r"""[ \t]*(\w[\w.-]{0,99}|"[^"]{1,99}"|'[^']{1,99}')[ \t]{0,9}(?::(?!//)|(?<![^ -~])：)""")
_BLOCK_MARKER = re.compile(r"""(["']?)(?P<style>[|>])[+-]?\1""")  # also in quotes, by mistake


def indent_of(line: str) -> int:
    """The number of spaces and tabs that a line begins with."""
    return len(line) - len(line.lstrip(" \t"))


def is_content(line: str) -> bool:
    """Whether a line is neither blank nor a comment."""
    return line.lstrip(" \t")[:1] not in ("", "#")


def read_loosely(lines: Sequence[str], first: int, stop: int, depth: int = 0) -> Node:
    """The map in `lines[first:stop]`. A line that starts no key continues the value above it."""
    starts = _key_lines(lines, first, stop)
    if not starts:
        return Node({}, "block", (first, 0), (first, 0))
    corner = (starts[0], indent_of(lines[starts[0]]))
    root = Node({}, "block", corner, corner)
    for start, end in pairwise([*starts, stop]):
        pairs = _valid_pairs(lines, start, end) or [_loose_pair(lines, start, end, depth)]
        for key, value in pairs:
            root.put(key, value)
    return root


def _key_lines(lines: Sequence[str], first: int, stop: int) -> list[int]:
    """The lines that start a key, and are indented no further than the first of them."""
    numbers = [number for number in range(first, stop) if KEY.match(lines[number])]
    return [number for number in numbers if indent_of(lines[number]) <= indent_of(lines[numbers[0]])]


def _valid_pairs(lines: Sequence[str], first: int, stop: int) -> list[tuple[Node, Node]]:
    """The keys and values in these lines if they are valid YAML, and otherwise none."""
    try:
        node = read_yaml(lines, first, stop)
    except NotYaml:
        return []
    return node.pairs if node else []


def _loose_pair(lines: Sequence[str], first: int, stop: int, depth: int) -> tuple[Node, Node]:
    """The key on `lines[first]`, and what follows it as a map, a list or a text."""
    match = KEY.match(lines[first])
    assert match
    key = Node(match[1].strip("\"'"), "plain", (first, match.start(1)), (first, match.end(1)))
    while stop > first + 1 and _is_between_keys(lines[stop - 1], key.column):
        stop -= 1
    inline = lines[first][match.end() :].strip(" \t")
    below = [line.strip(" \t") for line in lines[first + 1 : stop]]
    content = [line for line in below if is_content(line)]
    is_all_below = bool(content) and not is_content(inline)
    if is_all_below and KEY.match(content[0]) and depth < _MAX_DEPTH:
        return key, read_loosely(lines, first + 1, stop, depth + 1)
    marker = _BLOCK_MARKER.fullmatch(inline)
    value: str | list[str]
    if is_all_below and all(line.startswith("- ") for line in content):
        value = [_unquoted(line.removeprefix("- ").strip()) for line in content]
    elif marker and below:
        separator = "\n" if marker["style"] == "|" else " "
        value = separator.join(below).strip()
    else:
        value = _unquoted(" ".join(line for line in (inline, *below) if line))
    last = stop - 1
    return key, Node(value, "loose", (first, match.end()), (last, len(lines[last])))


def _is_between_keys(line: str, indent: int) -> bool:
    """Whether a line is blank, or a comment that isn't indented below the key."""
    return not line.strip(" \t") or (not is_content(line) and indent_of(line) <= indent)


def _unquoted(text: str) -> str:
    """The text without the quotes around it, if it has them, and without their escapes."""
    if len(text) < 2 or text[0] not in "\"'" or text[-1] != text[0]:
        return text
    return re.sub(r"""\\(["'\\])""", r"\1", text[1:-1])
