"""Making any text safe to put on a terminal."""

import re
import unicodedata

from ustht_tui.text.invisible import find_invisible, spelled
from ustht_tui.text.secrets import mask

_UNSAFE = "[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_CONTROL_PICTURES = 0x2400
_MAX_QUOTED = 120


def _visible(match: re.Match[str]) -> str:
    point = ord(match[0])
    if match[0] == "\t":
        return "    "
    if point < 0x20:
        return chr(_CONTROL_PICTURES + point)
    return "\ufffd" if 0xD800 <= point <= 0xDFFF else f"<U+{point:04X}>"


def unsafe_characters(text: str) -> set[str]:
    return set(re.findall(_UNSAFE, text)) - {"\t"}


def unveiled(run: str) -> str:
    """A run of invisible characters, in brackets: what it spells, or else what it is made of."""
    if said := spelled(run):
        return f"⟦{mask(said)}⟧"
    if len(run) == 1:
        return f"<U+{ord(run):04X}>"
    return f"⟦U+{ord(run[0]):04X} +{len(run) - 1}⟧"


def hidden_part(text: str) -> str:
    """The invisible text alone, made visible, and short enough to quote."""
    shown = " ".join(unveiled(text[start:end]) for start, end in find_invisible(text))
    return shown if len(shown) <= _MAX_QUOTED else f"{shown[:_MAX_QUOTED]}…"


def displayable(text: str) -> str:
    """Show escapes, controls, direction overrides and invisible text for what they are. Newlines stay."""
    pieces, done = [], 0
    for start, end in find_invisible(text):
        pieces += [text[done:start], unveiled(text[start:end])]
        done = end
    text = "".join(pieces) + text[done:]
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
