"""The part of a message that a person typed."""

import re

OPENING, CLOSING = "[ustht]", "[/ustht]"  # around all that a hook tells
_MAX_TAGS = 20

_INJECTED = re.compile(rf"{re.escape(OPENING)}.*?(?:{re.escape(CLOSING)}|\Z)", re.DOTALL)
_TAG = re.compile(r"^[ \t]*<([a-z]+[_-][\w-]{1,40})[ >]", re.MULTILINE)  # <hook_context>, <ide_selection>


def typed_part(message: str) -> str:
    """Without what we, the agent's tool or the editor put into it."""
    message = _INJECTED.sub("", message)
    for name in list(dict.fromkeys(_TAG.findall(message)))[:_MAX_TAGS]:
        while (start := message.find(f"<{name}")) >= 0 and (end := message.find(f"</{name}>", start)) >= 0:
            message = message[:start] + message[end + len(name) + 3 :]
    return message.strip("\r\n").rstrip()
