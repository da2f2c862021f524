"""The part of a message that a person typed, and the block by which a hook's own words are known."""

import re
from collections.abc import Iterable, Iterator

from ustht_tui.text.patterns import regex

OPENING, CLOSING = "[ustht]", "[/ustht]"  # around all that a hook tells

_MARK = regex(r"\[(/?ustht)\]", re.IGNORECASE)
_BLOCK = regex(
    rf"(?:^|(?<=>)){re.escape(OPENING)}\r?\n(.*?)(?:^{re.escape(CLOSING)}|\Z)", re.DOTALL | re.MULTILINE
)
# Claude Code puts these above what no person wrote. Nothing marks where that ends.
_AUTOMATED = regex(
    r"^[ \t]*(?:\[(?:SCHEDULED TASK|SYSTEM NOTIFICATION)\b"
    r"|(?:Another Claude|A peer) session sent a message|Activity was observed in the bound conversation"
    r"|A message arrived from .{1,200}:$)",
    re.MULTILINE,
)
_CHANNEL = regex(r"^[ \t]*<channel[\s>]", re.MULTILINE)  # a message from a chat or a webhook
_CHANNEL_END = "</channel>"
_TOOL_TAG = regex(r"^[ \t]*<([a-z]+[_-][\w-]{1,40})[\s>]", re.MULTILINE)  # <ide_selection>
_TAG = regex(r"<(/?)([a-z][\w-]{1,80})[\s>]")


def escape_marks(text: str) -> str:
    """Escape `[ustht]` and `[/ustht]` as markdown would, so that they can't open or close a block."""
    return _MARK.sub(r"\\[\1\\]", text)


def as_block(lines: Iterable[str]) -> str:
    """Wrap what a hook tells in the marks by which it is known when it comes back in a prompt or a log."""
    return "\n".join([OPENING, *map(escape_marks, lines), CLOSING])


def lines_in_blocks(text: str) -> list[str]:
    """The lines that `as_block` was given, for each block in the text."""
    inside = "".join(_BLOCK.findall(text))
    return re.sub(r"(?i)\\\[(/?ustht)\\\]", r"[\1]", inside).splitlines()


def typed_part(message: str) -> str:
    """Remove what we, the agent's tool or an editor put into a message."""
    message = _BLOCK.sub("", message)
    message = _without_channels(message)
    message = "".join(_outside_tool_tags(message))
    automated = _AUTOMATED.search(message)
    if automated:
        message = message[: automated.start()]
    return message.strip("\r\n").rstrip()


def ends_of(message: str, characters: int) -> str:
    """Leave out the middle of a long message, which is pasted. People type above or below a paste."""
    if len(message) <= 2 * characters:
        return message
    return f"{message[:characters]}\n{message[-characters:]}"


def _without_channels(message: str) -> str:
    """Cut from the first `<channel>` to the last end tag, since a stranger's text may hold one too."""
    opening = _CHANNEL.search(message)
    if not opening:
        return message
    _, closing, after = message[opening.start() :].rpartition(_CHANNEL_END)
    before = message[: opening.start()]
    if not closing:
        return before
    return before + after


def _outside_tool_tags(message: str) -> Iterator[str]:
    """The pieces between elements such as `<hook_context>`, found in one pass. An unclosed tag is text."""
    unclosed: dict[str, list[int]] = {name: [] for name in _TOOL_TAG.findall(message)}
    elements: list[tuple[int, int]] = []
    for tag in _TAG.finditer(message):
        is_closing, name = tag.groups()
        if name not in unclosed:
            continue
        if not is_closing:
            unclosed[name].append(tag.start())
        elif unclosed[name]:
            elements.append((unclosed[name].pop(), tag.end()))
    position = 0
    for start, end in sorted(elements):
        yield message[position:start]
        position = max(position, end)
    yield message[position:]
