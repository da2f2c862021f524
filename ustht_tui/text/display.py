"""Making any text safe to put on a terminal."""

import re
import unicodedata

from ustht_tui.text.invisible import find_invisible, spelled
from ustht_tui.text.patterns import regex
from ustht_tui.text.secrets import mask

_UNSAFE = regex("[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400
_SURROGATES = range(0xD800, 0xE000)
_MAX_QUOTED = 120


def _visible(match: re.Match[str]) -> str:
    """What is shown for an unsafe character."""
    point = ord(match[0])
    if match[0] == "\t":
        return "    "
    if point < 0x20:
        return chr(_CONTROL_PICTURES + point)
    if point in _SURROGATES:
        return "\ufffd"
    return f"<U+{point:04X}>"


def unsafe_characters(text: str) -> set[str]:
    """The control characters, direction marks and lone surrogates in a text, but for tabs and newlines."""
    return set(_UNSAFE.findall(text)) - {"\t"}


def unveiled(run: str) -> str:
    """A run of invisible characters, in brackets: what it spells, or else what it is made of."""
    said = spelled(run)
    if said:
        return f"⟦{mask(said)}⟧"
    if len(run) == 1:
        return f"<U+{ord(run):04X}>"
    return f"⟦U+{ord(run[0]):04X} +{len(run) - 1}⟧"


def hidden_part(text: str) -> str:
    """The invisible text alone, made visible, and short enough to quote."""
    shown = " ".join(unveiled(text[start:end]) for start, end in find_invisible(text))
    if len(shown) > _MAX_QUOTED:
        return f"{shown[:_MAX_QUOTED]}…"
    return shown


def displayable(text: str) -> str:
    """Show escapes, controls, direction overrides and invisible text for what they are. Newlines stay."""
    pieces = []
    done = 0
    for start, end in find_invisible(text):
        pieces += [text[done:start], unveiled(text[start:end])]
        done = end
    text = "".join(pieces) + text[done:]
    if text.replace("\n", "").isprintable():
        return text
    return _UNSAFE.sub(_visible, text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Like `displayable`, with each line break shown as ↵."""
    return displayable(text).replace("\n", " ↵ ")


def bar(done: int, total: int, width: int = 16) -> str:
    """A progress bar."""
    filled = min(width, width * done // total)
    return "█" * filled + "░" * (width - filled)


def narrow_commas(text: str) -> str:
    """Replace full-width commas and colons with ASCII ones."""
    return text.replace("，", ",").replace("：", ":")


def plain_forms(text: str) -> str:
    """The text in NFKC. Most Chinese needs only its commas changed, and can then skip the slow part."""
    return unicodedata.normalize("NFKC", narrow_commas(text))


def fold(text: str) -> str:
    """The form in which text is matched: no case, no full-width letters."""
    if text.isascii():
        return text.lower()
    return plain_forms(text).casefold()


def letters_of(text: str) -> str:
    """Only the folded letters and digits. They survive a capture, which may join lines or change a list's marks."""
    return "".join(filter(str.isalnum, fold(text)))
