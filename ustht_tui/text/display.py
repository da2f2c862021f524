"""Making any text safe to put on a terminal."""

import re
import unicodedata

_UNSAFE = "[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_CONTROL_PICTURES = 0x2400


def _visible(match: re.Match[str]) -> str:
    point = ord(match[0])
    if match[0] == "\t":
        return "    "
    if point < 0x20:
        return chr(_CONTROL_PICTURES + point)
    return "\ufffd" if 0xD800 <= point <= 0xDFFF else f"<U+{point:04X}>"


def displayable(text: str) -> str:
    """Show escapes, controls and direction overrides instead of obeying them. Newlines stay."""
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNSAFE, _visible, text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return displayable(text).replace("\n", " ↵ ")


def bar(done: int, total: int, width: int = 16) -> str:
    filled = min(width, width * done // total)
    return "█" * filled + "░" * (width - filled)


def narrow_commas(text: str) -> str:
    return text.replace("，", ",").replace("：", ":")


def plain_forms(text: str) -> str:
    """NFKC. Most Chinese needs only its commas changed, and can then skip the slow part."""
    return unicodedata.normalize("NFKC", narrow_commas(text))


def fold(text: str) -> str:
    """The form in which text is matched: no case, no full-width letters."""
    folded = text.lower() if text.isascii() else plain_forms(text).casefold()
    return text if folded == text else folded
