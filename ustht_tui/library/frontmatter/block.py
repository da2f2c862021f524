"""Finding and parsing a frontmatter block, with a warning for each flaw in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ustht_tui.library.frontmatter.loose import KEY, is_content, read_loosely
from ustht_tui.library.frontmatter.nodes import Node, NotYaml, read_yaml
from ustht_tui.messages import Message, Problem

_MAX_LINES = 4000
# In these keys a `#` never starts a comment. In the next it doesn't if text follows it with no space.
_NEVER_CUT = frozenset({"description", "summary", "summary_zh"})
_PROSE = frozenset({"title", "when_to_use", "produces", "verify_expected", "verify_failure_next"})


@dataclass
class Frontmatter:
    """A parsed block. `data` holds only dicts, lists and strings: `no`, `3` and dates stay as they were written."""

    path: Path
    start: int  # index of the opening line
    end: int  # index of the body's first line
    present: bool = False
    strict: bool = True  # closed, and valid YAML
    data: dict[str, Any] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    root: Node | None = None  # the same as `data`, with positions

    def get(self, *keys: str) -> Any:
        """The value at a path of keys, or None if it is missing. A key with no value gives an empty string."""
        value: Any = self.data
        for key in keys:
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        return value

    def text(self, *keys: str) -> str:
        """The value as text, whatever its shape."""
        return _as_text(self.get(*keys)).strip()

    def line_of(self, *keys: str) -> int | None:
        """The line of the last of these keys, counting from 1, or None if it is missing."""
        node = self.root
        line = None
        for name in keys:
            pair = node.pair(name) if node else None
            if not pair:
                return None
            key, node = pair
            line = key.first_line + 1
        return line

    def warn(self, index: int, code: str, **values: Any) -> None:
        """Add a warning about the line with this index."""
        self.problems.append(Problem("warning", Message(code, **values), self.path, index + 1))


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    return value or ""


def is_opener(line: str) -> bool:
    return line.lstrip("\ufeff").rstrip() == "---"


def parse(lines: Sequence[str], path: Path, start: int = 0) -> Frontmatter:
    """Parse the block that opens at `lines[start]`. Lines come without their ends. Never raises."""
    opener = start
    if start == 0:  # a file may have blank lines above its block
        while opener < len(lines) and not lines[opener].lstrip("\ufeff").strip():
            opener += 1
    if opener >= len(lines) or not is_opener(lines[opener]):
        return Frontmatter(path, start, start)
    first = opener + 1
    limit = min(len(lines), opener + _MAX_LINES)
    closer = _find_closer(lines, first, limit)
    if closer is None:
        stop = _end_of_keys(lines, first, limit)
        block = Frontmatter(path, opener, stop, present=True)
    else:
        stop = closer
        block = Frontmatter(path, opener, closer + 1, present=True)
    root = _read_map(block, lines, first, stop)
    if not root.pairs and (closer is None or not block.strict):  # only a horizontal rule above some prose
        return Frontmatter(path, start, start)
    block.root = root
    block.data = root.value
    if opener != start:
        block.warn(opener, "frontmatter.late_opener")
    if closer is None:
        block.strict = False
        block.warn(opener, "frontmatter.unclosed")
    elif lines[closer].rstrip() != "---":
        block.strict = block.strict and lines[closer].rstrip() == "..."
        block.warn(closer, "frontmatter.odd_closer")
    _check_map(block, lines, root)
    return block


def _find_closer(lines: Sequence[str], first: int, limit: int) -> int | None:
    """The index of the line that closes the block, or None if it was left open."""
    for number in range(first, limit):
        if lines[number].startswith("---") or lines[number].rstrip() == "...":
            if _is_rule_in_body(lines, first, number):
                return None
            return number
    return None


def _looks_like_yaml(line: str) -> bool:
    return line.startswith((" ", "\t", "- ", "#")) or bool(KEY.match(line))


def _is_rule_in_body(lines: Sequence[str], first: int, closer: int) -> bool:
    """Whether what looks like the closer is a horizontal rule further down, after paragraphs."""
    if lines[closer - 1].strip():
        return False
    after_keys = lines[_end_of_keys(lines, first, closer) : closer]
    return any(line.strip() and not _looks_like_yaml(line) and line[0] not in "]}" for line in after_keys)


def _end_of_keys(lines: Sequence[str], first: int, limit: int) -> int:
    """Guess where a block with no closer ends: the index after its last key or value."""
    stop = first
    for number in range(first, limit):
        line = lines[number]
        if line.strip() and not _looks_like_yaml(line):
            break
        starts_paragraph = number > stop and line[:1].strip() and not lines[number - 1].strip()
        if starts_paragraph:
            break
        if is_content(line):
            stop = number + 1
    return stop


def _read_map(block: Frontmatter, lines: Sequence[str], first: int, stop: int) -> Node:
    """Read the lines as a YAML map. Failing that, warn and read them loosely."""
    try:
        root = read_yaml(lines, first, stop)
        if root is None:
            return Node({}, "block", (first, 0), (first, 0))
        if isinstance(root.value, dict):
            return root
        raise NotYaml(root.first_line, "expected `key: value`")
    except NotYaml as error:
        block.strict = False
        if error.cause:
            block.warn(error.line, "frontmatter.not_yaml", cause=error.cause)
        else:
            block.warn(error.line, "frontmatter.too_complex")
        return read_loosely(lines, first, stop)


def _check_map(block: Frontmatter, lines: Sequence[str], node: Node) -> None:
    """Warn of repeated keys, and put back text that YAML cut off, in a map and in the maps within it."""
    seen = set()
    for key, child in node.pairs:
        if key.value in seen:
            block.warn(key.first_line, "frontmatter.repeated_key", key=key.value)
        seen.add(key.value)
        if child.pairs:
            _check_map(block, lines, child)
        elif child.style == "plain" and node.style == "block":
            _restore_cut_text(block, lines, key.value, child)
        node.value[key.value] = child.value


def _restore_cut_text(block: Frontmatter, lines: Sequence[str], key: str, node: Node) -> None:
    """Put back what follows ` #`, and a leading `!word`. YAML drops both, but in prose they are likely to be text."""
    line, column = node.end
    if line >= len(lines):
        return
    rest = lines[line][column:].rstrip()
    if node.tagged and node.first_line == line and key in _NEVER_CUT:
        kept = lines[line][node.column : column]
    elif rest and _comment_is_text(key, node.value, rest.lstrip()):
        kept = node.value
    else:
        return
    node.value = (kept + rest).strip()
    node.style = "loose"
    node.end = (line, len(lines[line]))
    block.warn(line, "frontmatter.cut_text", key=key)


def _comment_is_text(key: str, before: str, comment: str) -> bool:
    """Whether a YAML comment was meant as text: it is in `title: Fix for #12`, but not in `status: valid # checked`."""
    if not comment.startswith("#"):
        return False
    after_hash = comment[1:2]
    if key in _NEVER_CUT or after_hash.isdigit():
        return True
    return bool(after_hash.strip()) and (key in _PROSE or " " in before)
