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

# Text that YAML would read as syntax or as a number, or at which some loaders end the block.
_NEEDS_QUOTES = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@` ]|: | #|[: ]$|---|^\.\.\.|^[+.]?\d[\d.eE+_o-]*$""")
_FLOW_SYNTAX = re.compile(r"[,\[\]{}:?]")
_KEPT_UNESCAPED = "\u3000\u200d"  # the ideographic space, and the joiner in emoji
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_TEXT_TAG = "tag:yaml.org,2002:str"


def scalar(value: Any) -> str:
    """The value on one line, such that YAML reads it back as it is: the text `no` is quoted, False is not."""
    return _inline(value, in_flow=False)


def _inline(value: Any, in_flow: bool) -> str:
    """Like `scalar`. `in_flow` means that it will stand between brackets or braces."""
    if isinstance(value, dict):
        return "{" + ", ".join(_flow_pair(key, item) for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_inline(item, in_flow=True) for item in value) + "]"
    if isinstance(value, bool | int | float | date):
        return str(value).lower()
    text = str(value)
    if not text.isprintable() or _NEEDS_QUOTES.search(text) or _tag(text) != _TEXT_TAG:
        return _quoted(text)
    if in_flow and _FLOW_SYNTAX.search(text):
        return _quoted(text)
    return text


def _flow_pair(key: Any, value: Any) -> str:
    return f"{_inline(key, in_flow=True)}: {_inline(value, in_flow=True)}"


def _tag(text: str) -> str:
    """The type that YAML gives this text if it stands without quotes."""
    return str(yaml.resolver.Resolver().resolve(yaml.ScalarNode, text, (True, False)))


def _quoted(text: str) -> str:
    """The text in double quotes, with escapes."""
    escaped = "".join(map(_escaped, text))
    while "---" in escaped:  # some loaders end the block at the first `---`, wherever it stands
        escaped = escaped.replace("---", "-\\x2d-")
    return f'"{escaped}"'


def _escaped(character: str) -> str:
    """One character as it is written between double quotes."""
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable() or character in _KEPT_UNESCAPED:
        return character
    if "\ud800" <= character <= "\udfff":  # a byte that was no character
        return "\\ufffd"
    if ord(character) <= 0xFFFF:
        return f"\\u{ord(character):04x}"
    return f"\\U{ord(character):08x}"


def set_value(lines: Sequence[str], keys: tuple[str, ...], value: Any, start: int = 0) -> list[str]:
    """The lines with this value set, or removed if it is None. Missing maps, or a missing block, are added.

    Raises Refusal rather than change any other value, as replacing an anchor that is in use would.
    """
    lines = list(lines)
    removing = value is None
    before = parse(lines, Path(), start)
    if removing and before.get(*keys) is None:
        return lines
    if before.root is None:
        new_block = ["---", *_key_lines(keys[0], _nested(keys[1:], value), ""), "---"]
        return [*lines[:start], *new_block, *lines[start:]]
    edited = _edit(lines, before, before.root, keys, value)
    after = parse(edited, Path(), start)
    if removing and after.line_of(*keys) and edited != lines:  # the key was there twice
        return set_value(edited, keys, None, start)
    is_absent = after.get(*keys) is None
    broke_yaml = before.strict and not after.strict
    changed_others = _without(before.data, keys) != _without(after.data, keys)
    if is_absent != removing or broke_yaml or changed_others:
        raise _cannot_edit(before, keys)
    return edited


def _cannot_edit(block: Frontmatter, keys: tuple[str, ...]) -> Refusal:
    line = block.line_of(keys[0]) or block.start + 1
    return Refusal("frontmatter.cannot_edit", key=".".join(keys), line=line)


def _without(data: Any, keys: tuple[str, ...]) -> dict[str, Any]:
    """A copy of a map without the value at this path, and without the maps that this leaves empty."""
    if not isinstance(data, dict):
        return {}
    rest = dict(data)
    inner = rest.pop(keys[0], None)
    if len(keys) > 1:
        siblings = _without(inner, keys[1:])
        if siblings:
            rest[keys[0]] = siblings
    return rest


def _nested(keys: tuple[str, ...], value: Any) -> Any:
    """The value inside one map for each key: ("a", "b") and 1 give {"a": {"b": 1}}."""
    for key in reversed(keys):
        value = {key: value}
    return value


def _edit(lines: list[str], block: Frontmatter, parent: Node, keys: tuple[str, ...], value: Any) -> list[str]:
    """Follow the keys down from the map `parent`, and add, replace or remove the value there."""
    name = keys[0]
    deeper = keys[1:]
    pair = parent.pair(name)
    if pair is None:
        return _add(lines, block, parent, name, _nested(deeper, value))
    key, old = pair
    if deeper and isinstance(old.value, dict) and old.style != "alias":
        # A block map without its last key would be null, which some loaders refuse: it goes too.
        would_be_null = value is None and old.style == "block" and not _without(old.value, deeper)
        if not would_be_null:
            return _edit(lines, block, old, deeper, value)
    elif deeper and (value is None or old.value not in ("", "~", "null")):  # only a null may become a map
        raise _cannot_edit(block, keys)
    if value is None:
        return _remove(lines, parent, key, old)
    return _replace(lines, parent, key, old, _nested(deeper, value))


def _text_before(lines: list[str], position: Position) -> str:
    """The part of its line that precedes a position."""
    line, column = position
    return lines[line][:column]


def _text_after(lines: list[str], position: Position) -> str:
    """The part of its line that follows a position."""
    line, column = position
    return lines[line][column:]


def _splice(lines: list[str], start: Position, end: Position, text: str) -> list[str]:
    """The lines with `text` in place of all between two positions."""
    first_line, _ = start
    last_line, _ = end
    spliced = _text_before(lines, start) + text + _text_after(lines, end)
    return [*lines[:first_line], spliced, *lines[last_line + 1 :]]


def _key_lines(name: str, value: Any, indent: str) -> list[str]:
    """The lines of one key and its value, in block style."""
    below = _lines_below(value, indent + "  ")
    if below:
        return [f"{indent}{scalar(name)}:", *below]
    return [f"{indent}{scalar(name)}: {scalar(value)}"]


def _lines_below(value: Any, indent: str) -> list[str]:
    """The lines that a map or list takes below its key. The Agent Skills validator refuses brackets."""
    if isinstance(value, dict):
        return [line for name, item in value.items() for line in _key_lines(name, item, indent)]
    if isinstance(value, list | tuple):
        return [f"{indent}- {scalar(item)}" for item in value]
    return []


def _add(lines: list[str], block: Frontmatter, parent: Node, name: str, value: Any) -> list[str]:
    """Add a key at the end of the map `parent`."""
    if parent.style == "flow":
        return _add_in_braces(lines, parent, _flow_pair(name, value))
    if parent.pairs:
        last_key, _ = parent.pairs[-1]
        at = parent.last_line + 1
        indent = _text_before(lines, last_key.start)
    else:
        at = block.start + 1
        indent = ""
    return [*lines[:at], *_key_lines(name, value, indent), *lines[at:]]


def _add_in_braces(lines: list[str], parent: Node, text: str) -> list[str]:
    """Add `text`, a key with its value, at the end of a map that is written as `{…}`."""
    if not parent.pairs:
        line, column = parent.end
        closing_brace = (line, column - 1)
        return _splice(lines, closing_brace, closing_brace, text)
    _, last_value = parent.pairs[-1]
    separator = ", "
    if _text_before(lines, last_value.end).endswith(":"):  # a colon with no value needs a space after it
        separator = " , "
    return _splice(lines, last_value.end, last_value.end, separator + text)


def _remove(lines: list[str], parent: Node, key: Node, old: Node) -> list[str]:
    """Remove a key and its value. Between braces, one comma goes with them."""
    if parent.style != "flow":
        return [*lines[: key.first_line], *lines[old.last_line + 1 :]]
    start = key.start
    end = old.end
    index = parent.pairs.index((key, old))
    comma_after = re.match(r"\s*,\s*", _text_after(lines, old.end))
    if comma_after:
        line, column = old.end
        end = (line, column + comma_after.end())
    elif index > 0:
        _, previous = parent.pairs[index - 1]
        if previous.last_line == key.first_line:
            start = previous.end
    edited = _splice(lines, start, end, "")
    if not edited[key.first_line].strip():
        del edited[key.first_line]
    return edited


def _replace(lines: list[str], parent: Node, key: Node, old: Node, value: Any) -> list[str]:
    """Give a key another value, keeping the old one's style and a comment beside the key."""
    line = key.first_line
    in_flow = parent.style == "flow"
    below = []
    if not in_flow and old.style != "flow":
        indent = _text_before(lines, key.start) + "  "
        if old.style == "block" and isinstance(old.value, list) and isinstance(value, list | tuple):
            indent = " " * indent_of(lines[old.first_line])
        below = _lines_below(value, indent)
    after_key = ":"
    if not below:
        text = _in_style_of(old, lines, value, in_flow)
        if old.first_line == line and old.start != old.end and old.style != "loose":
            return _splice(lines, old.start, old.end, text)
        after_key = f": {text}"
    comment = re.match(r"\s*:(\s+#.*)", _text_after(lines, key.end))
    if comment and old.first_line > line:
        after_key += comment[1]
    edited = _splice(lines, key.end, old.end, after_key)
    return [*edited[: line + 1], *below, *edited[line + 1 :]]


def _in_style_of(old: Node, lines: list[str], value: Any, in_flow: bool) -> str:
    """Write a value as the old one was: quotes stay, and a bare date or number that replaces another stays bare."""
    if isinstance(value, str) and old.style == "quoted":
        had_single_quotes = _text_before(lines, old.end).endswith("'")
        if had_single_quotes and value.isprintable() and "---" not in value:
            return "'" + value.replace("'", "''") + "'"
        return _quoted(value)
    if isinstance(value, str) and old.style == "plain" and re.fullmatch(r"\w[\w.-]*", value):
        tag = _tag(value)
        if tag != _TEXT_TAG and tag == _tag(old.value):
            return value
    return _inline(value, in_flow)
