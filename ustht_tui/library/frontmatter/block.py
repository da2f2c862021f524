"""Finding a frontmatter block, and saying what is odd about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ustht_tui.library.frontmatter.loose import KEY, is_content, read_loosely
from ustht_tui.library.frontmatter.nodes import Node, NotYaml, read_yaml
from ustht_tui.messages import Message, Problem

_MAX_LINES = 4000
_NEVER_CUT = frozenset({"description", "summary", "summary_zh"})
_PROSE = frozenset({"title", "when_to_use", "produces", "verify_expected", "verify_failure_next"})


@dataclass
class Frontmatter:
    """`data` holds dicts, lists and strings only: `no`, `3` and dates stay as they were written."""

    path: Path
    start: int  # index of the opening line
    end: int  # index of the body's first line
    present: bool = False
    strict: bool = True  # closed, and valid YAML
    data: dict[str, Any] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    root: Node | None = None

    def get(self, *keys: str) -> Any:
        """None if it is missing. A key with no value gives an empty string."""
        value: Any = self.data
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, *keys: str) -> str:
        """The value as text, whatever its shape."""
        return _as_text(self.get(*keys)).strip()

    def line_of(self, *keys: str) -> int | None:
        node, line = self.root, None
        for name in keys:
            if not (pair := node and node.pair(name)):
                return None
            node, line = pair[1], pair[0].start[0] + 1
        return line

    def warn(self, index: int, code: str, **values: Any) -> None:
        self.problems.append(Problem("warning", Message(code, **values), self.path, index + 1))


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_as_text(item)}" for key, item in value.items())
    return ", ".join(map(_as_text, value)) if isinstance(value, list) else value or ""


def is_opener(line: str) -> bool:
    return line.lstrip("\ufeff").rstrip() == "---"


def parse(lines: Sequence[str], path: Path, start: int = 0) -> Frontmatter:
    """The block that opens at `lines[start]`. Lines come without their ends. Never raises."""
    opener = start
    while not start and opener < len(lines) and not lines[opener].lstrip("\ufeff").strip():
        opener += 1
    if opener >= len(lines) or not is_opener(lines[opener]):
        return Frontmatter(path, start, start)
    first, limit = opener + 1, min(len(lines), opener + _MAX_LINES)
    closer = next((n for n in range(first, limit) if _is_closer(lines[n])), None)
    if closer is not None and _ran_into_body(lines, first, closer):
        closer = None
    stop = _end_of_keys(lines, first, limit) if closer is None else closer
    found = Frontmatter(path, opener, stop if closer is None else stop + 1, present=True)
    root = _read(found, lines, first, stop)
    if not root.pairs and (closer is None or not found.strict):  # a rule above some prose
        return Frontmatter(path, start, start)
    found.root, found.data = root, root.value
    if opener != start:
        found.warn(opener, "frontmatter.late_opener")
    if closer is None:
        found.strict = False
        found.warn(opener, "frontmatter.unclosed")
    elif lines[closer].rstrip() != "---":
        found.strict = found.strict and lines[closer].rstrip() == "..."
        found.warn(closer, "frontmatter.odd_closer")
    _restore_cut_text(found, lines, root)
    return found


def _is_closer(line: str) -> bool:
    return line.startswith("---") or line.rstrip() == "..."


def _belongs(line: str) -> bool:
    return line.startswith((" ", "\t", "- ", "#")) or bool(KEY.match(line))


def _ran_into_body(lines: Sequence[str], first: int, closer: int) -> bool:
    """Whether the closer is missing, and what looks like one is a rule further down, after paragraphs."""
    if lines[closer - 1].strip():
        return False
    after_keys = lines[_end_of_keys(lines, first, closer) : closer]
    return any(line.strip() and not _belongs(line) and line[0] not in "]}" for line in after_keys)


def _end_of_keys(lines: Sequence[str], first: int, limit: int) -> int:
    stop = first
    for number in range(first, limit):
        line = lines[number]
        if line.strip() and not _belongs(line):
            break
        if number > stop and line[:1].strip() and not lines[number - 1].strip():
            break  # a new paragraph
        if is_content(line):
            stop = number + 1
    return stop


def _read(found: Frontmatter, lines: Sequence[str], first: int, stop: int) -> Node:
    try:
        root = read_yaml(lines, first, stop)
        if root is None:
            return Node({}, "block", (first, 0), (first, 0))
        if isinstance(root.value, dict):
            return root
        raise NotYaml(root.start[0], "expected `key: value`")
    except NotYaml as error:
        found.strict = False
        if error.cause:
            found.warn(error.line, "frontmatter.not_yaml", cause=error.cause)
        else:
            found.warn(error.line, "frontmatter.too_complex")
        return read_loosely(lines, first, stop)


def _restore_cut_text(found: Frontmatter, lines: Sequence[str], node: Node) -> None:
    """YAML drops what follows ` #` and a leading `!word`. In prose, both are far more likely to be text."""
    seen = set()
    for key, child in node.pairs:
        if key.value in seen:
            found.warn(key.start[0], "frontmatter.repeated_key", key=key.value)
        seen.add(key.value)
        if child.pairs:
            _restore_cut_text(found, lines, child)
        elif child.style == "plain" and node.style == "block" and child.end[0] < len(lines):
            line, column = child.end
            rest = lines[line][column:].rstrip()
            cut = bool(rest) and _is_text(key.value, child.value, rest.lstrip())
            if child.marked and child.start[0] == line and key.value in _NEVER_CUT:
                child.value, cut = lines[line][child.start[1] : column], True
            if cut:
                child.value = (child.value + rest).strip()
                child.style, child.end = "loose", (line, len(lines[line]))
                found.warn(line, "frontmatter.cut_text", key=key.value)
        node.value[key.value] = child.value


def _is_text(key: str, before: str, comment: str) -> bool:
    """`status: valid # checked` has a comment; `title: Fix for #12` hasn't."""
    if not comment.startswith("#"):
        return False
    attached = bool(comment[1:2].strip())
    return key in _NEVER_CUT or comment[1:2].isdigit() or (attached and (key in _PROSE or " " in before))
