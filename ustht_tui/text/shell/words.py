"""The words that a shell makes of one argument: unquoted, with its braces and the line's own variables expanded."""

from __future__ import annotations

from ustht_tui.text.shell.grammar import text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

_VARIABLES = ("simple_expansion", "expansion")
_PROGRAM_LOOKUPS = (["which"], ["command", "-v"])  # `$(which npm)` is npm
_MAX_VALUE = 4096  # characters of an expanded variable, since `A=$A$A` doubles at each step


def words_of(node: Node, variables: dict[str, str]) -> list[str]:
    """An argument's words. There are several for `{a,b}`, and for an unquoted variable with spaces."""
    value = value_of(node, variables)
    if node.type in _VARIABLES:
        return value.split()
    if node.type == "concatenation" and any(child.text == b"{" for child in node.children):
        return _with_braces_expanded(value)
    return [value]


def value_of(node: Node, variables: dict[str, str]) -> str:
    """A word without its quoting. What can't be known without running the line stands as it was typed."""
    text = text_of(node)
    if node.type == "word":
        return _unescaped(text.lstrip("\n"))
    if node.type == "raw_string":
        return text[1:-1]
    if node.type == "ansi_c_string":
        return text[2:-1].replace("\\n", "\n")
    if node.type == "string":
        return _string_value(node, variables)
    if node.type == "concatenation":
        return "".join(value_of(child, variables) for child in node.children)
    if node.type in _VARIABLES:
        return variables.get(text.strip("${} "), text)[:_MAX_VALUE]
    if node.type == "command_substitution":
        words = text.strip("$()`").split()
        if words[:-1] in _PROGRAM_LOOKUPS:
            return words[-1]
    return text


def _string_value(node: Node, variables: dict[str, str]) -> str:
    """The text between double quotes. Its line breaks are in no child, so the gaps are taken from the source."""
    source = node.text or b""
    pieces = []
    done = 1
    for child in node.named_children:
        if child.type != "string_content":
            gap = source[done : child.start_byte - node.start_byte]
            pieces += [_quoted_value(gap), value_of(child, variables)]
            done = child.end_byte - node.start_byte
    return "".join([*pieces, _quoted_value(source[done:-1])])


def _quoted_value(source: bytes) -> str:
    return _unescaped(source.decode(errors="replace"), only='$`"\\\n')


def _unescaped(text: str, only: str = "") -> str:
    """The text without the backslashes that escape a character, or one of the characters in `only`."""
    if "\\" not in text:
        return text
    pieces = []
    characters = iter(text)
    for character in characters:
        if character == "\\":
            character = next(characters, "")
            if only and character not in only:
                pieces.append("\\")
            elif character == "\n":
                continue
        pieces.append(character)
    return "".join(pieces)


def _with_braces_expanded(word: str) -> list[str]:
    """The words that the first `{a,b}` stands for."""
    before, _, rest = word.partition("{")
    choices, closed, after = rest.partition("}")
    if not closed or "," not in choices:
        return [word]
    return [before + choice + after for choice in choices.split(",", 100)]
