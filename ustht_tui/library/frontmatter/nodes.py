"""Parsing valid YAML into nodes that know their line and column.

Built from the parser's events: loading would recurse without limit, expand aliases, and turn `no` into False.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

import yaml

MAX_DEPTH = 24
MAX_CHARACTERS = 128 * 1024
_MAX_ALIASED = 50_000  # values and characters that aliases may repeat, in all

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# YAML ends a line at the first three of these and skips the last. Editors do neither, so the parser is given
# private-use characters in their place.
_SPECIAL = "\x85\u2028\u2029\ufeff"
_STAND_INS = "\U0010fff0\U0010fff1\U0010fff2\U0010fff3"
_TO_STAND_INS = str.maketrans(_SPECIAL, _STAND_INS)
_FROM_STAND_INS = str.maketrans(_STAND_INS, _SPECIAL)

Position = tuple[int, int]  # line and column, from 0
# As in YAML, where "block" is an indented collection or a `|` or `>` text. "loose" is what we read in spite of YAML.
Style = Literal["plain", "quoted", "block", "flow", "alias", "loose"]


class NotYaml(Exception):
    """The text can't be read as YAML. `line` counts from 0."""

    def __init__(self, line: int, cause: str = "") -> None:
        self.line = line
        self.cause = cause  # none if it is only too large, deep or repetitive


class Node:
    """A value from `start` to `end`. `pairs` holds a map's keys and values as written, repeats included."""

    __slots__ = ("end", "height", "pairs", "size", "start", "style", "tagged", "value")

    def __init__(self, value: Any, style: Style, start: Position, end: Position) -> None:
        self.value = value
        self.style: Style = style
        self.start = start
        self.end = end
        self.pairs: list[tuple[Node, Node]] = []
        self.tagged = False  # starts with a `!tag`, which is not part of the value
        self.size = 1 + len(value)  # in values and characters, with all that it holds
        self.height = 0  # the levels of nesting below it

    @property
    def first_line(self) -> int:
        return self.start[0]

    @property
    def column(self) -> int:
        """The column at which it starts."""
        return self.start[1]

    @property
    def last_line(self) -> int:
        return self.end[0]

    def pair(self, name: str) -> tuple[Node, Node] | None:
        """The key of this name and its value. Of repeated keys, the last counts."""
        for key, child in reversed(self.pairs):
            if key.value == name:
                return key, child
        return None

    def put(self, key: Node, child: Node) -> None:
        """Add a key and its value at the end of this map."""
        self.pairs.append((key, child))
        self.value[key.value] = child.value
        self.end = max(key.end, child.end)


def read_yaml(lines: Sequence[str], first: int, stop: int) -> Node | None:
    """The one value in `lines[first:stop]`, or None if there are only comments. Raises NotYaml."""
    text = "\n".join(lines[first:stop]) + "\n"
    if len(text) > MAX_CHARACTERS:
        raise NotYaml(first)
    has_stand_ins = not text.isascii() and any(character in text for character in _SPECIAL)
    if has_stand_ins:
        text = text.translate(_TO_STAND_INS)
    try:
        return _Builder(lines, first, _Loader(text).get_event, has_stand_ins).document()
    except yaml.MarkedYAMLError as error:
        raise NotYaml(_line_of_error(error, first, stop), error.problem or "syntax") from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        unprintable = (n for n in range(first, stop) if not lines[n].replace("\t", "").isprintable())
        raise NotYaml(next(unprintable, first), "unacceptable character") from error


def _line_of_error(error: yaml.MarkedYAMLError, first: int, stop: int) -> int:
    """The line to blame: where the parser gave up, or, if that was only further on, where the value began."""
    mark = error.problem_mark
    noticed_late = not mark or first + mark.line >= stop or "simple key" in str(error.context)
    if noticed_late and error.context_mark:
        mark = error.context_mark
    offset = mark.line if mark else 0
    return min(first + offset, stop - 1)


class _Builder:
    """Builds nodes from the events of a parser that was given the text from `lines[first]` on."""

    def __init__(
        self, lines: Sequence[str], first: int, next_event: Callable[[], Any], has_stand_ins: bool
    ) -> None:
        self.lines = lines
        self.first = first
        self.next_event = next_event
        self.has_stand_ins = has_stand_ins
        self.anchors: dict[str, Node] = {}
        self.aliased_size = 0

    def document(self) -> Node | None:
        """The root of the stream's only document, or None if it has none."""
        self.next_event()  # the stream starts
        if type(self.next_event()) is yaml.StreamEndEvent:  # otherwise a document starts
            return None
        root = self._node(self.next_event(), 0)
        self.next_event()  # the document ends
        if type(self.next_event()) is not yaml.StreamEndEvent:
            raise NotYaml(root.last_line, "more than one document")
        return root

    def _node(self, event: Any, depth: int) -> Node:
        """The whole value that begins with this event."""
        start = (self.first + event.start_mark.line, event.start_mark.column)
        end = (self.first + event.end_mark.line, event.end_mark.column)
        kind = type(event)
        if kind is yaml.ScalarEvent:
            value = event.value
            if self.has_stand_ins:
                value = value.translate(_FROM_STAND_INS)
            node = Node(value, "plain", start, end)
            node.tagged = bool(event.tag) and event.tag.startswith("!")
            if event.style in ("|", ">"):
                node.style = "block"
                node.end = self._end_of_last_text_line(node)
            elif event.style:
                node.style = "quoted"
        elif kind is yaml.AliasEvent:
            return self._alias(event.anchor, start, end, depth)
        elif depth >= MAX_DEPTH:
            raise NotYaml(self.first + event.start_mark.line)
        else:
            empty: Any = {} if kind is yaml.MappingStartEvent else []
            node = Node(empty, "flow" if event.flow_style else "block", start, end)
            self._fill(node, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _fill(self, node: Node, depth: int) -> None:
        """Read the contents of a map or list that has just started, up to its end."""
        is_map = isinstance(node.value, dict)
        event = self.next_event()
        while not isinstance(event, yaml.CollectionEndEvent):
            if is_map:
                key = self._node(event, depth)
                child = self._node(self.next_event(), depth)
                if not isinstance(key.value, str):
                    raise NotYaml(key.first_line, "a key is not text")
                node.put(key, child)
                node.size += key.size
            else:
                child = self._node(event, depth)
                node.value.append(child.value)
                node.end = child.end
            node.size += child.size
            if child.height >= node.height:
                node.height = child.height + 1
            event = self.next_event()
        end_line, end_column = node.end
        if node.style == "flow":
            bracket: Any = event.end_mark
            node.end = (self.first + bracket.line, bracket.column)
        elif end_line >= len(self.lines) or end_column == 0:  # `? key` has its empty value on a later line
            node.end = self._end_of_last_text_line(node)

    def _alias(self, anchor: str, start: Position, end: Position, depth: int) -> Node:
        """A node that shares the value of `&anchor`. Raises NotYaml if aliases would repeat or nest too much."""
        line, _ = start
        target = self.anchors.get(anchor)
        if target is None:
            raise NotYaml(line, "found undefined alias")
        self.aliased_size += target.size
        if self.aliased_size > _MAX_ALIASED or depth + target.height > MAX_DEPTH:
            raise NotYaml(line)
        node = Node(target.value, "alias", start, end)
        node.size = target.size
        node.height = target.height
        return node

    def _end_of_last_text_line(self, node: Node) -> Position:
        """Where a node really ends, when the parser has run on over blank lines to the start of the next."""
        line = max(node.first_line, node.last_line - 1)
        while line > node.first_line and not self.lines[line].strip(" \t"):
            line -= 1
        return line, len(self.lines[line])
