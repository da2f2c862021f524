"""Raw files exactly as the scripts write them, which nearly all are, read with one pattern.

These are shortcuts for `raw.parse`, and give up on anything unusual. A property test holds them equal.
"""

import re
from sys import intern

from ustht_tui.thoughts.entry import MAX_THOUGHT_BYTES, Block, Entry, Status
from ustht_tui.thoughts.format.names import valid_name

_START = r"- \[((?:[01][0-9]|2[0-3]):[0-5][0-9])\] "
_LINE = rf"(?m)^{_START}([^\s|｜][^|｜\n]*)(?:\| (?:suggested-dim|待归入):([a-z0-9/-]+))?$"
_OTHER_LINE = rf"\n(?!{_START}[^\s|｜])"
_MAX_CHARACTERS = MAX_THOUGHT_BYTES // 4


def read_tidy(
    lines: list[str], first: int, date: str | None, block: Block, status: Status
) -> list[Entry] | None:
    """The entries from line `first` on."""
    found = re.findall(_LINE, "\n".join(lines[first:]))
    if len(found) != len(lines) - first or max(map(len, lines), default=0) > _MAX_CHARACTERS:
        return None
    names = {name: valid_name(name) for name in {name for _, _, name in found}}
    if any(name and not valid for name, valid in names.items()):
        return None
    return [
        Entry(text.rstrip(), date, intern(time), names[name], status, block, offset)
        for offset, (time, text, name) in enumerate(found, first)
    ]


def count_tidy(data: bytes) -> int | None:
    """How many entries a file has, without making them."""
    if b"\r" in data or b"\0" in data:
        return None
    if len(data) > MAX_THOUGHT_BYTES and max(map(len, data.split(b"\n"))) > MAX_THOUGHT_BYTES:
        return None
    data = b"\n" + data.removesuffix(b"\n")
    try:
        return None if re.search(_OTHER_LINE, data.decode()) else data.count(b"\n")
    except UnicodeDecodeError:
        return None
