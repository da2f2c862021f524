"""Reading the forms of `/ustht ignore` in a message."""

import re
from typing import NamedTuple

from ustht_tui.text.display import fold
from ustht_tui.text.patterns import regex
from ustht_tui.text.typed import typed_part

_PREFIX = r"[/$](?:ustht|user-thoughts)(?![a-z0-9])"  # Codex calls a skill with `$`
_COMMAND = regex(rf"(?:{_PREFIX}|^ustht\b).*", re.MULTILINE)
_IGNORE = regex(r"(?:ustht|user-thoughts|&&)\s*ignore(?![a-z0-9])(?:\s+(start|end)(?![a-z0-9]))?")


class Ignoring(NamedTuple):
    """What a message says about capture."""

    this: bool  # nothing in it is to be captured
    onward: bool | None  # it starts (True) or ends (False) an interval in which nothing is
    last: bool  # it takes back the last thought


def ignoring_in(message: str) -> Ignoring:
    """Read a message's `ignore` commands. One that stops capture counts even if pasted; only a typed one resumes."""
    folded = fold(message)
    if "ustht" not in folded and "user-thoughts" not in folded:
        return Ignoring(this=False, onward=None, last=False)
    typed = fold(typed_part(message)).strip()
    forms = _forms(folded)
    edges = [form for form in forms if form]
    typed_edges = [form for form in _forms(typed) if form]
    onward = None
    if edges[-1:] == ["end"] and typed_edges[-1:] == ["end"]:
        onward = False
    elif "start" in edges:
        onward = True
    is_command = bool(re.match(_PREFIX, typed))  # the skill passes it on, `/ustht add …` included
    takes_back = bool(re.fullmatch(rf"{_PREFIX}\s+ignore(?:\s+--last)?\W*", typed))
    return Ignoring(is_command or bool(forms), onward, takes_back)


def _forms(text: str) -> list[str]:
    """For each `ignore`: "start", "end", or "" where it is bare."""
    return [form for command in _COMMAND.findall(text) for form in _IGNORE.findall(command)]
