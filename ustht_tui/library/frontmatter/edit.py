"""Changing one value of a frontmatter block, and no other byte."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import yaml

from ustht_tui.library.frontmatter.block import Frontmatter, parse
from ustht_tui.library.frontmatter.loose import indent_of
from ustht_tui.library.frontmatter.nodes import Node, Position
from ustht_tui.messages import Refusal

_NOT_PLAIN = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@` ]|: | #|[: ]$|---|^\.\.\.|^[+.]?\d[\d.eE+_o-]*$""")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_TEXT = "tag:yaml.org,2002:str"


def scalar(value: Any) -> str:
    """The value on one line, such that YAML reads it back as it is: the text `no` is quoted, False is not."""
    return _inline(value, in_flow=False)


def _inline(value: Any, in_flow: bool) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline(k, True)}: {_inline(v, True)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_inline(item, True) for item in value) + "]"
    if isinstance(value, bool | int | float | date):
        return str(value).lower()
    text = str(value)
    plain = text.isprintable() and not _NOT_PLAIN.search(text) and _tag(text) == _TEXT
    return text if plain and not (in_flow and re.search(r"[,\[\]{}:?]", text)) else _quoted(text)


def _tag(text: str) -> str:
    return str(yaml.resolver.Resolver().resolve(yaml.ScalarNode, text, (True, False)))  # type: ignore[no-untyped-call]


def _quoted(text: str) -> str:
    # Some loaders end the block at the first `---`, wherever it stands.
    return '"' + "".join(map(_escaped, text)).replace("---", "-\\x2d-").replace("---", "-\\x2d-") + '"'


def _escaped(character: str) -> str:
    if character in _ESCAPES or character.isprintable() or character in "\u3000\u200d":
        return _ESCAPES.get(character, character)
    code = 0xFFFD if "\ud800" <= character <= "\udfff" else ord(character)  # a byte that was no character
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def set_value(lines: Sequence[str], keys: tuple[str, ...], value: Any, start: int = 0) -> list[str]:
    """The lines with this value set, or removed if it is None. Missing maps, or a missing block, are added.

    Raises Refusal rather than change any other value, as replacing an anchor that is in use would.
    """
    lines = list(lines)
    before = parse(lines, Path(), start)
    if value is None and before.get(*keys) is None:
        return lines
    if before.root is None:
        return [*lines[:start], "---", *_block(keys[0], _nested(keys[1:], value), ""), "---", *lines[start:]]
    edited = _edit(lines, before, before.root, keys, value)
    after = parse(edited, Path(), start)
    if value is None and after.line_of(*keys) and edited != lines:  # the key was there twice
        return set_value(edited, keys, None, start)
    took = (after.get(*keys) is None) == (value is None) and (after.strict or not before.strict)
    if not took or _without(before.data, keys) != _without(after.data, keys):
        raise _refusal(before, keys)
    return edited


def _refusal(found: Frontmatter, keys: tuple[str, ...]) -> Refusal:
    return Refusal(
        "frontmatter.cannot_edit", key=".".join(keys), line=found.line_of(keys[0]) or found.start + 1
    )


def _without(data: Any, keys: tuple[str, ...]) -> dict[str, Any]:
    rest = dict(data) if isinstance(data, dict) else {}
    inner = rest.pop(keys[0], None)
    if keys[1:] and (others := _without(inner, keys[1:])):
        rest[keys[0]] = others
    return rest


def _nested(keys: tuple[str, ...], value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _edit(lines: list[str], found: Frontmatter, parent: Node, keys: tuple[str, ...], value: Any) -> list[str]:
    pair = parent.pair(keys[0])
    if pair is None:
        return _add(lines, found, parent, keys[0], _nested(keys[1:], value))
    key, old = pair
    if keys[1:]:
        is_map = isinstance(old.value, dict) and old.style != "alias"
        if not is_map and (value is None or old.value not in ("", "~", "null")):
            raise _refusal(found, keys)
        # A block map without its last key would be null, which some loaders refuse: it goes too.
        if is_map and not (value is None and old.style == "block" and not _without(old.value, keys[1:])):
            return _edit(lines, found, old, keys[1:], value)
    if value is None:
        return _remove(lines, parent, key, old)
    return _replace(lines, parent, key, old, _nested(keys[1:], value))


def _splice(lines: list[str], start: Position, end: Position, text: str) -> list[str]:
    spliced = lines[start[0]][: start[1]] + text + lines[end[0]][end[1] :]
    return [*lines[: start[0]], spliced, *lines[end[0] + 1 :]]


def _block(name: str, value: Any, indent: str) -> list[str]:
    below = _lines_below(value, indent + "  ")
    return [f"{indent}{scalar(name)}:" + ("" if below else f" {scalar(value)}"), *below]


def _lines_below(value: Any, indent: str) -> list[str]:
    """Collections are written as blocks, because the Agent Skills validator refuses brackets."""
    if isinstance(value, dict):
        return [line for name, item in value.items() for line in _block(name, item, indent)]
    return [f"{indent}- {scalar(item)}" for item in value] if isinstance(value, list | tuple) else []


def _add(lines: list[str], found: Frontmatter, parent: Node, name: str, value: Any) -> list[str]:
    if parent.style == "flow":
        text = _inline({name: value}, True)[1:-1]
        if parent.pairs:
            end = parent.pairs[-1][1].end
            return _splice(lines, end, end, f"{' ' * lines[end[0]][: end[1]].endswith(':')}, {text}")
        brace = (parent.end[0], parent.end[1] - 1)
        return _splice(lines, brace, brace, text)
    at, indent = found.start + 1, ""
    if parent.pairs:
        line, column = parent.pairs[-1][0].start
        at, indent = parent.end[0] + 1, lines[line][:column]
    return [*lines[:at], *_block(name, value, indent), *lines[at:]]


def _remove(lines: list[str], parent: Node, key: Node, old: Node) -> list[str]:
    if parent.style != "flow":
        return [*lines[: key.start[0]], *lines[old.end[0] + 1 :]]
    start, end = key.start, old.end
    position = parent.pairs.index((key, old))
    if comma := re.match(r"\s*,\s*", lines[end[0]][end[1] :]):
        end = (end[0], end[1] + comma.end())
    elif position and (previous := parent.pairs[position - 1][1].end)[0] == start[0]:
        start = previous
    edited = _splice(lines, start, end, "")
    if not edited[start[0]].strip():
        del edited[start[0]]
    return edited


def _replace(lines: list[str], parent: Node, key: Node, old: Node, value: Any) -> list[str]:
    in_flow = parent.style == "flow"
    line = key.start[0]
    indent = lines[line][: key.start[1]] + "  "
    if old.style == "block" and isinstance(old.value, list) and isinstance(value, list | tuple):
        indent = " " * indent_of(lines[old.start[0]])
    below = [] if in_flow or old.style == "flow" else _lines_below(value, indent)
    text = "" if below else _in_style_of(old, lines, value, in_flow)
    if text and old.start[0] == line and old.start != old.end and old.style != "loose":
        return _splice(lines, old.start, old.end, text)
    comment = re.match(r"\s*:(\s+#.*)", lines[line][key.end[1] :]) if old.start[0] > line else None
    edited = _splice(lines, key.end, old.end, f": {text}".rstrip(" ") + (comment[1] if comment else ""))
    return [*edited[: line + 1], *below, *edited[line + 1 :]]


def _in_style_of(old: Node, lines: list[str], value: Any, in_flow: bool) -> str:
    """Quotes stay, and a bare date or number that is replaced by another stays bare."""
    if isinstance(value, str) and old.style == "quoted":
        single = lines[old.end[0]][old.end[1] - 1] == "'" and value.isprintable() and "---" not in value
        return "'" + value.replace("'", "''") + "'" if single else _quoted(value)
    bare = isinstance(value, str) and old.style == "plain" and re.fullmatch(r"\w[\w.-]*", value)
    return str(value) if bare and _TEXT != _tag(value) == _tag(old.value) else _inline(value, in_flow)
