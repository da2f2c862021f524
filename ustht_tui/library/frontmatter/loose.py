"""Reading frontmatter that isn't YAML: key by key, so that one bad line spoils only its own value."""

import re
from collections.abc import Sequence

from ustht_tui.library.frontmatter.nodes import Node, NotYaml, read_yaml

_MAX_DEPTH = 4
# `key:value` counts too, unless it is a URL; so does the colon that a Chinese input method types.
KEY = re.compile(r"""[ \t]*(\w[\w.-]{0,99}|"[^"]{1,99}"|'[^']{1,99}')[ \t]{0,9}(?::(?!//)|(?<![^ -~])：)""")
_BLOCK_MARKER = re.compile(r"""(["']?)([|>])[+-]?\1""")


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def is_content(line: str) -> bool:
    return line.lstrip(" \t")[:1] not in ("", "#")


def read_loosely(lines: Sequence[str], first: int, stop: int, depth: int = 0) -> Node:
    """The map in `lines[first:stop]`. A line that starts no key continues the value above it."""
    starts: list[int] = []
    for number in range(first, stop):
        if KEY.match(lines[number]) and (
            not starts or indent_of(lines[number]) <= indent_of(lines[starts[0]])
        ):
            starts.append(number)
    corner = (starts[0], indent_of(lines[starts[0]])) if starts else (first, 0)
    root = Node({}, "block", corner, corner)
    for start, end in zip(starts, [*starts[1:], stop], strict=False):
        try:
            read = read_yaml(lines, start, end)
        except NotYaml:
            read = None
        for key, value in read.pairs if read and read.pairs else [_pair(lines, start, end, depth)]:
            root.put(key, value)
    return root


def _pair(lines: Sequence[str], first: int, stop: int, depth: int) -> tuple[Node, Node]:
    match = KEY.match(lines[first])
    assert match
    key = Node(match[1].strip("\"'"), "plain", (first, match.start(1)), (first, match.end(1)))
    inline = lines[first][match.end() :].strip(" \t")
    while stop > first + 1 and _is_between_keys(lines[stop - 1], key.start[1]):
        stop -= 1
    below = [line.strip(" \t") for line in lines[first + 1 : stop]]
    content = [line for line in below if is_content(line)]
    value: str | list[str]
    if not is_content(inline) and content and KEY.match(content[0]) and depth < _MAX_DEPTH:
        return key, read_loosely(lines, first + 1, stop, depth + 1)
    if not is_content(inline) and content and all(line.startswith("- ") for line in content):
        value = [_unquoted(line[2:].strip()) for line in content]
    elif below and (marker := _BLOCK_MARKER.fullmatch(inline)):
        value = ("\n" if marker[2] == "|" else " ").join(below).strip()
    else:
        value = _unquoted(" ".join(filter(None, [inline, *below])))
    return key, Node(value, "loose", (first, match.end()), (stop - 1, len(lines[stop - 1])))


def _is_between_keys(line: str, indent: int) -> bool:
    return not line.strip(" \t") or (not is_content(line) and indent_of(line) <= indent)


def _unquoted(text: str) -> str:
    if len(text) < 2 or text[0] not in "\"'" or text[-1] != text[0]:
        return text
    return re.sub(r"""\\(["'\\])""", r"\1", text[1:-1])
