"""A guard as the words inside its comment, such as `text "console.log" in "src/" remind`."""

from collections.abc import Callable

from ustht_tui.text.guard import DEFAULT_BEFORE, Guard
from ustht_tui.text.patterns import regex

_WORDS = regex(r'(command|path|text|needs)\s+"([^"]+)"(?:\s+(in|before|unless)\s+"([^"]+)")?(\s+remind)?')
# For each kind that takes a second value, the word before it and its field.
_SECOND = {"command": ("unless", "unless"), "text": ("in", "within"), "needs": ("before", "before")}


def spell(guard: Guard, escape: Callable[[str], str]) -> str:
    """`escape` must leave no quotation mark in a value."""
    words = f'{guard.kind} "{escape(guard.pattern)}"'
    if guard.kind in _SECOND:
        word, field = _SECOND[guard.kind]
        if getattr(guard, field):
            words += f' {word} "{escape(getattr(guard, field))}"'
    if guard.remind:
        words += " remind"
    return words


def read(words: str, unescape: Callable[[str], str]) -> Guard | None:
    """The guard, or None if the words make no sense."""
    found = _WORDS.fullmatch(words)
    if not found:
        return None
    kind, pattern, word, second, remind = found.groups()
    guard = Guard(kind, unescape(pattern), remind=bool(remind))
    if kind == "needs":
        guard = guard._replace(before=DEFAULT_BEFORE)
    if not word:
        return guard
    expected, field = _SECOND.get(kind, ("", ""))
    if word != expected:
        return None
    return guard._replace(**{field: unescape(second)})
