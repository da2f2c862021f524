"""A thought's *shape*: its scope, pin, guards, keywords and original words, spelled as comments at the end of its line.

The agent's script that files thoughts copies one line for each, so everything must fit on that line.
"""

import re
from typing import NamedTuple

from ustht_tui.store.format import guard_mark
from ustht_tui.store.format.stamps import find_date
from ustht_tui.text.guard import Guard
from ustht_tui.text.patterns import regex

_OPENING = "<!-- ustht:"
UNTIL = f"{_OPENING}until"
GUESSED = f"{_OPENING}guessed -->"
MAX_GUARDS = 20  # of one entry
MAX_KEYWORDS = 32
_FLAGS = ("pinned", "guessed")  # the marks without a value
_NAMES = "(paths|until|pinned|guessed|guard|keywords|original|lines|escaped)"
_MARK = regex(rf"{_OPENING}{_NAMES}(?: (.*?))? ?-->")
_BREAK = "⏎"
# What would end a comment or a line, or pass for one of our own signs. Patterns compile on first use.
_UNSAFE = rf"[{_BREAK}\r\v\f\x1c-\x1e\x85\u2028\u2029]|&(?=#\d+;)"
_UNSAFE_IN_TEXT = rf"{_UNSAFE}|<(?=!-- ustht:)"
_UNSAFE_IN_MARK = rf"{_UNSAFE}|<(?=!--)|(?<=--)>|(?<=--!)>"


class Shape(NamedTuple):
    original: str | None = None  # the words as they were said, once it has been restated
    paths: tuple[str, ...] = ()  # globs; with none, it applies everywhere
    until: str | None = None  # the last day on which it holds
    pinned: bool = False  # it comes first in a brief
    guessed: bool = False  # nobody chose its dimension; only noted where that would put it last in a brief
    guards: tuple[Guard, ...] = ()
    keywords: tuple[str, ...] = ()  # they find it, and are never told

    @property
    def is_scoped(self) -> bool:
        return bool(self.paths or self.until)

    @property
    def terms(self) -> tuple[str, ...]:
        """What the person decided about it besides its words, for fingerprints. Empty if nothing."""
        if self.keywords:
            return (*self._replace(keywords=()).terms, "", "keywords", *self.keywords)
        if self.guards:
            guards = (guard_mark.spell(guard, _escape_in_guard) for guard in self.guards)
            return (*self._replace(guards=()).terms, "", *guards)
        if self.pinned:
            return (self.until or "", *self.paths, "", "pinned")  # no glob is empty
        if self.is_scoped:
            return (self.until or "", *self.paths)
        return ()


PLAIN = Shape()


def _escape(text: str, unsafe: str) -> str:
    """Spell unsafe characters as `&#N;`, and line breaks as `⏎`."""
    return re.sub(unsafe, lambda found: f"&#{ord(found[0])};", text).replace("\n", _BREAK)


def _escape_in_guard(text: str) -> str:
    """A `|` could pass for the start of an inbox line's suffix."""
    return _escape(text, rf'{_UNSAFE_IN_MARK}|["|]')


def _unescape(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        code = int(found[1])
        return chr(code) if 0 < code < 0xD800 else found[0]

    return re.sub(r"&#([0-9]{1,5});", character, text.replace(_BREAK, "\n"))


def split_keywords(text: str) -> list[str]:
    """The words or phrases between a text's commas."""
    parts = (part.strip() for part in re.split("[,，、]", text))
    return [part for part in parts if part]


def looks_marked(text: str) -> bool:
    """Whether a text holds something that would be read as one of our marks."""
    return _OPENING in text and bool(re.search(_OPENING + _NAMES, text))


def original_mark(original: str) -> str:
    return f"{_OPENING}original {_escape(original, _UNSAFE_IN_MARK)} -->"


def spell(text: str, shape: Shape = PLAIN) -> str:
    """A text and its shape as one line, from which `read` gives both back."""
    if "\n" in text or looks_marked(text):
        name = "lines" if "\n" in text else "escaped"
        text = f"{_escape(text, _UNSAFE_IN_TEXT)} {_OPENING}{name} -->"
    # The newest kinds of mark come first, since a reader stops at the last one that it doesn't know.
    if shape.keywords:
        words = (_escape(keyword, rf"{_UNSAFE_IN_MARK}|[|,，、]") for keyword in shape.keywords)
        text += f" {_OPENING}keywords {', '.join(words)} -->"
    for guard in shape.guards:
        text += f" {_OPENING}guard {guard_mark.spell(guard, _escape_in_guard)} -->"
    for flag in _FLAGS:
        if getattr(shape, flag):
            text += f" {_OPENING}{flag} -->"
    if shape.paths:
        globs = (_escape(glob, rf"{_UNSAFE_IN_MARK}|\s") for glob in shape.paths)
        text += f" {_OPENING}paths {' '.join(globs)} -->"
    if shape.until:
        text += f" {UNTIL} {shape.until} -->"
    if shape.original:
        text += f" {original_mark(shape.original)}"
    return text


def read(line: str) -> tuple[str, Shape]:
    """Part a line into its text and its shape. A mark that makes no sense stays in the text, where it shows."""
    shape = PLAIN
    while line.endswith("-->"):
        opening = line.rfind(_OPENING)
        mark = opening > 0 and _MARK.fullmatch(line, opening)
        if not mark:
            break
        name = mark[1]
        value = (mark[2] or "").strip()
        before = line[:opening].rstrip()
        if name in ("lines", "escaped"):
            if value:
                break
            return _unescape(before).strip(), shape
        if bool(value) == (name in _FLAGS) or "-->" in value or getattr(shape, name, None):
            break
        if name == "guard":
            guard = guard_mark.read(value, _unescape)
            if not guard or len(shape.guards) == MAX_GUARDS:
                break
            shape = shape._replace(guards=(guard, *shape.guards))
        elif name == "keywords":
            shape = shape._replace(keywords=tuple(map(_unescape, split_keywords(value))))
        elif name == "pinned":
            shape = shape._replace(pinned=True)
        elif name == "guessed":
            shape = shape._replace(guessed=True)
        elif name == "paths":
            shape = shape._replace(paths=tuple(map(_unescape, value.split())))
        elif name == "original":
            shape = shape._replace(original=_unescape(value))
        else:
            found = find_date(value)
            if not found or not found.date or found.rest:
                break
            shape = shape._replace(until=found.date)
        line = before
    return line, shape


def take_original(following: list[str], shape: Shape) -> tuple[list[str], Shape]:
    """Take the line that holds the original out of an entry's indented lines, and add it to the shape."""
    for index, line in enumerate(following):
        if not shape.original and line.lstrip().startswith(f"{_OPENING}original "):
            rest, found = read(f"- {line.strip()}")
            if rest == "-" and found == Shape(found.original):
                others = following[:index] + following[index + 1 :]
                if not "".join(others).strip():
                    others = []
                return others, shape._replace(original=found.original)
    return following, shape
