"""The part of a message that a person typed."""

import re
from collections.abc import Iterable

OPENING, CLOSING = "[ustht]", "[/ustht]"  # around all that a hook tells
_MAX_TAGS = 20

_MARK = re.compile(r"\[(/?ustht)\]", re.IGNORECASE)
_INJECTED = re.compile(rf"{re.escape(OPENING)}.*?(?:{re.escape(CLOSING)}|\Z)", re.DOTALL)
_TAG = re.compile(r"^[ \t]*<([a-z]+[_-][\w-]{1,40})[ >]", re.MULTILINE)  # <hook_context>, <ide_selection>


def escape_marks(text: str) -> str:
    """Escape `[ustht]` and `[/ustht]` as markdown would, so that they can't open or close a block."""
    return _MARK.sub(r"\\[\1\\]", text)


def as_block(lines: Iterable[str]) -> str:
    """Wrap what a hook tells in the marks by which it is known when it comes back in a prompt or a log."""
    return "\n".join([OPENING, *map(escape_marks, lines), CLOSING])


def typed_part(message: str) -> str:
    """Without what we, the agent's tool or the editor put into it."""
    message = _INJECTED.sub("", message)
    for name in list(dict.fromkeys(_TAG.findall(message)))[:_MAX_TAGS]:
        while (start := message.find(f"<{name}")) >= 0 and (end := message.find(f"</{name}>", start)) >= 0:
            message = message[:start] + message[end + len(name) + 3 :]
    return message.strip("\r\n").rstrip()
