"""Characters that take no room on a screen, which a model reads and a person doesn't."""

import re
import unicodedata
from collections.abc import Iterator

from ustht_tui.text.patterns import regex

# Unicode's Default_Ignorable_Code_Point, and the marks of interlinear annotation.
_IGNORABLE = regex(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
_TAGS = 0xE0000  # this block mirrors ASCII
_BLACK_FLAG = "\U0001f3f4"
_FLAGS = ("gbeng\x7f", "gbsct\x7f", "gbwls\x7f")  # any other would be a way to spell six letters unseen
_JOINERS = "\u200c\u200d"
_DIRECTIONS = "\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"  # but not the overrides
_BREAKS = "\u200b\u2060\ufeff"
_UNSPACED = ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "JAVANESE", "BALINESE")
_STRAYS_ALLOWED = 2  # copying from a web page leaves one or two on a line, too few to say anything

Span = tuple[int, int]


def find_invisible(text: str) -> list[Span]:
    """The runs of invisible characters that no emoji or script accounts for, in order."""
    if text.isascii() or not _IGNORABLE.search(text):
        return []
    found = []
    at = 0
    for line in text.split("\n"):
        spans = list(_unexplained(line))
        if len(spans) > _STRAYS_ALLOWED or not all(_is_stray(line, *span) for span in spans):
            found += [(at + start, at + end) for start, end in spans]
        at += len(line) + 1
    return found


def has_invisible(text: str) -> bool:
    return bool(find_invisible(text))


def spelled(run: str) -> str:
    """What the tag characters in a run say."""
    return "".join(chr(ord(each) - _TAGS) for each in run if 0x20 <= ord(each) - _TAGS < 0x7F)


def without_invisible(text: str) -> str:
    for start, end in reversed(find_invisible(text)):
        text = text[:start] + text[end:]
    return text


def _unexplained(line: str) -> Iterator[Span]:
    """The runs in one line that neither shape an emoji nor do a job in their script."""
    right_to_left = None
    for match in _IGNORABLE.finditer(line):
        start, end = match.span()
        before = line[start - 1] if start else " "
        after = line[end : end + 1] or " "
        start += _belonging_to(before, match[0])
        run = line[start:end]
        if not run or (len(run) == 1 and _does_a_job(before, run, after)):
            continue
        sets_direction = len(run) <= 2 and not run.strip(_DIRECTIONS + _JOINERS) and run.strip(_JOINERS)
        if sets_direction:
            if right_to_left is None:
                right_to_left = any(unicodedata.bidirectional(c) in ("R", "AL") for c in line if c.isalpha())
            if right_to_left:
                continue
        yield start, end


def _belonging_to(base: str, run: str) -> int:
    """How many of the run's first characters choose the look of the one before them."""
    first = run[0]
    if base == _BLACK_FLAG and run[:6] in map(_in_tags, _FLAGS):
        return 6
    if first in "\ufe0e\ufe0f":  # shown as text, or as an emoji
        return base in "#*0123456789" or _is_emoji(base)
    if "\ufe00" <= first <= "\ufe06":  # a standard variant
        return not base.isascii()
    if "\U000e0100" <= first <= "\U000e011f":  # no ideograph has more variants than these
        return _script(base) == "CJK"
    return "\u180b" <= first <= "\u180f" and _script(base) == "MONGOLIAN"


def _in_tags(text: str) -> str:
    return "".join(chr(_TAGS + ord(character)) for character in text)


def _does_a_job(before: str, character: str, after: str) -> bool:
    """Whether one invisible character is needed between these two, as a joiner is in Persian or in an emoji."""
    if character in _JOINERS:
        return _joins(before) or _joins(after) or (_is_emoji(before) and _is_emoji(after))
    if character in _BREAKS:
        return _script(before) in _UNSPACED or _script(after) in _UNSPACED
    if character == "\xad":  # where a word may be hyphenated
        return before.isalpha() and after.isalpha()
    if character == "\u034f":  # the combining grapheme joiner
        return unicodedata.category(after).startswith("M")
    if character in "\u115f\u1160":  # Hangul fillers
        return "\u1100" <= before <= "\u11ff" or "\u1100" <= after <= "\u11ff"
    return "\u180b" <= character <= "\u180f" and _script(after) == "MONGOLIAN"


def _is_stray(line: str, start: int, end: int) -> bool:
    """Whether a run is a lone leftover of copying. Inside a word it is not: there it makes two names look alike."""
    if end - start > 1 or line[start] not in _BREAKS + _JOINERS + "\u200e\u200f\ufe0f":
        return False
    return not (start and re.fullmatch(r"\w.\w", line[start - 1 : end + 1], re.ASCII))


def _is_emoji(character: str) -> bool:
    if character >= "\U0001f000":  # by range, because Python's tables lag behind new emoji
        return character <= "\U0001faff"
    return not character.isascii() and (unicodedata.category(character)[0] in "SP" or character == "\u2139")


def _joins(character: str) -> bool:
    """Whether it is a letter of a script in which joiners shape words, such as Arabic or Devanagari."""
    is_letter = unicodedata.category(character)[0] in "LM"
    return is_letter and character >= "\u0590" and _script(character) not in ("CJK", "LATIN", "FULLWIDTH")


def _script(character: str) -> str:
    """The first word of a character's Unicode name, which for a letter is its script."""
    return unicodedata.name(character, "").partition(" ")[0]
