"""Valid YAML as values that remember where they stand.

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
# YAML ends a line at the first three and skips the last. Editors do neither, so they pass in disguise.
_ODD, _DISGUISED = "\x85\u2028\u2029\ufeff", "\U0010fff0\U0010fff1\U0010fff2\U0010fff3"
_DISGUISE, _REVEAL = str.maketrans(_ODD, _DISGUISED), str.maketrans(_DISGUISED, _ODD)

Position = tuple[int, int]  # line and column, from 0
Style = Literal["plain", "quoted", "block", "flow", "alias", "loose"]


class NotYaml(Exception):
    def __init__(self, line: int, cause: str = "") -> None:
        self.line = line
        self.cause = cause  # none if it is only too large, deep or repetitive


class Node:
    """A value from `start` to `end`. `pairs` holds a map's keys and values as written, repeats included."""

    __slots__ = ("end", "height", "marked", "pairs", "start", "style", "value", "weight")

    def __init__(self, value: Any, style: Style, start: Position, end: Position) -> None:
        self.value = value
        self.style: Style = style
        self.start = start
        self.end = end
        self.pairs: list[tuple[Node, Node]] = []
        self.marked = False  # starts with a `!tag`, which is not part of the value
        self.weight = 1 + len(value)
        self.height = 0

    def pair(self, name: str) -> tuple[Node, Node] | None:
        return next((pair for pair in reversed(self.pairs) if pair[0].value == name), None)

    def put(self, key: Node, child: Node) -> None:
        self.pairs.append((key, child))
        self.value[key.value] = child.value
        self.end = max(key.end, child.end)


def read_yaml(lines: Sequence[str], first: int, stop: int) -> Node | None:
    """The one value in `lines[first:stop]`, or None if there are only comments. Raises NotYaml."""
    text = "\n".join(lines[first:stop]) + "\n"
    if len(text) > MAX_CHARACTERS:
        raise NotYaml(first)
    disguised = not text.isascii() and any(odd in text for odd in _ODD)
    try:
        loader = _Loader(text.translate(_DISGUISE) if disguised else text)
        return _Builder(lines, first, loader.get_event, disguised).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if error.context_mark and (
            not mark or first + mark.line >= stop or "simple key" in str(error.context)
        ):
            mark = error.context_mark
        raise NotYaml(min(first + (mark.line if mark else 0), stop - 1), error.problem or "syntax") from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        line = next((n for n in range(first, stop) if not lines[n].replace("\t", "").isprintable()), first)
        raise NotYaml(line, "unacceptable character") from error


class _Builder:
    def __init__(self, lines: Sequence[str], first: int, take: Callable[[], Any], disguised: bool) -> None:
        self.lines, self.first, self.take, self.disguised = lines, first, take, disguised
        self.anchors: dict[str, Node] = {}
        self.aliased = 0

    def document(self) -> Node | None:
        self.take()
        if type(self.take()) is yaml.StreamEndEvent:
            return None
        root = self._node(self.take(), 0)
        self.take()
        if type(self.take()) is not yaml.StreamEndEvent:
            raise NotYaml(root.end[0], "more than one document")
        return root

    def _node(self, event: Any, depth: int) -> Node:
        start = (self.first + event.start_mark.line, event.start_mark.column)
        end = (self.first + event.end_mark.line, event.end_mark.column)
        kind = type(event)
        if kind is yaml.ScalarEvent:
            value = event.value.translate(_REVEAL) if self.disguised else event.value
            node = Node(value, "plain", start, end)
            node.marked = bool(event.tag) and event.tag.startswith("!")
            if event.style in ("|", ">"):
                node.style, node.end = "block", self._before_blank_lines(start, end)
            elif event.style:
                node.style = "quoted"
        elif kind is yaml.AliasEvent:
            return self._alias(event.anchor, start, end, depth)
        elif depth >= MAX_DEPTH:
            raise NotYaml(start[0])
        else:
            empty: Any = {} if kind is yaml.MappingStartEvent else []
            node = Node(empty, "flow" if event.flow_style else "block", start, end)
            self._fill(node, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _fill(self, node: Node, depth: int) -> None:
        is_map = isinstance(node.value, dict)
        closer: Any = yaml.MappingEndEvent if is_map else yaml.SequenceEndEvent
        while not isinstance(event := self.take(), closer):
            child = self._node(event, depth)
            if is_map:
                key, child = child, self._node(self.take(), depth)
                if not isinstance(key.value, str):
                    raise NotYaml(key.start[0], "a key is not text")
                node.put(key, child)
                node.weight += key.weight
            else:
                node.value.append(child.value)
                node.end = child.end
            node.weight += child.weight
            if child.height >= node.height:
                node.height = child.height + 1
        if node.style == "flow":
            node.end = (self.first + event.end_mark.line, event.end_mark.column)
        elif node.end[0] >= len(self.lines) or not node.end[1]:  # `? key` has its empty value on a later line
            node.end = self._before_blank_lines(node.start, node.end)

    def _alias(self, anchor: str, start: Position, end: Position, depth: int) -> Node:
        if (target := self.anchors.get(anchor)) is None:
            raise NotYaml(start[0], "found undefined alias")
        self.aliased += target.weight
        if self.aliased > _MAX_ALIASED or depth + target.height > MAX_DEPTH:
            raise NotYaml(start[0])
        node = Node(target.value, "alias", start, end)
        node.weight, node.height = target.weight, target.height
        return node

    def _before_blank_lines(self, start: Position, end: Position) -> Position:
        line = max(start[0], end[0] - 1)
        while line > start[0] and not self.lines[line].strip(" \t"):
            line -= 1
        return line, len(self.lines[line])
