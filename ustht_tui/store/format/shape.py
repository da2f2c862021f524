"""What a person adds to a thought without losing it, spelled as comments at the end of its line.

The skill's sortin copies one line a thought, so everything must fit on that line.
"""

import re
from typing import NamedTuple

from ustht_tui.store.format.stamps import find_date

_OPENING = "<!-- ustht:"
UNTIL = f"{_OPENING}until"
_NAMES = "(paths|until|original|lines|escaped)"
_MARK = re.compile(rf"{_OPENING}{_NAMES}(?: (.*?))? ?-->")
_BREAK = "⏎"
# What would end a comment or a line, or pass for one of our own signs. Patterns compile on first use.
_UNSAFE = rf"[{_BREAK}\r\v\f\x1c-\x1e\x85\u2028\u2029]|&(?=#\d+;)"
_UNSAFE_IN_TEXT = rf"{_UNSAFE}|<(?=!-- ustht:)"
_UNSAFE_IN_MARK = rf"{_UNSAFE}|<(?=!--)|(?<=--)>|(?<=--!)>"


class Shape(NamedTuple):
    original: str | None = None  # the words as they were said, once it has been restated
    paths: tuple[str, ...] = ()  # globs; with none, it applies everywhere
    until: str | None = None  # the last day on which it holds

    @property
    def is_scoped(self) -> bool:
        return bool(self.paths or self.until)


PLAIN = Shape()


def _escape(text: str, unsafe: str) -> str:
    return re.sub(unsafe, lambda found: f"&#{ord(found[0])};", text).replace("\n", _BREAK)


def _unescape(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        return chr(code) if 0 < (code := int(found[1])) < 0xD800 else found[0]

    return re.sub(r"&#([0-9]{1,5});", character, text.replace(_BREAK, "\n"))


def looks_marked(text: str) -> bool:
    return _OPENING in text and bool(re.search(_OPENING + _NAMES, text))


def original_mark(original: str) -> str:
    return f"{_OPENING}original {_escape(original, _UNSAFE_IN_MARK)} -->"


def spell(text: str, shape: Shape = PLAIN) -> str:
    """One line, from which `read` gives both back."""
    if "\n" in text or looks_marked(text):
        name = "lines" if "\n" in text else "escaped"
        text = f"{_escape(text, _UNSAFE_IN_TEXT)} {_OPENING}{name} -->"
    if shape.paths:
        globs = (_escape(glob, rf"{_UNSAFE_IN_MARK}|\s") for glob in shape.paths)
        text += f" {_OPENING}paths {' '.join(globs)} -->"
    if shape.until:
        text += f" {UNTIL} {shape.until} -->"
    return f"{text} {original_mark(shape.original)}" if shape.original else text


def read(line: str) -> tuple[str, Shape]:
    """The text and its shape. A mark that makes no sense stays in the text, where the person sees it."""
    shape = PLAIN
    while line.endswith("-->") and (opening := line.rfind(_OPENING)) > 0:
        if not (mark := _MARK.fullmatch(line, opening)):
            break
        name, value, before = mark[1], (mark[2] or "").strip(), line[:opening].rstrip()
        if name in ("lines", "escaped"):
            return line if value else _unescape(before).strip(), shape
        if not value or "-->" in value or getattr(shape, name):
            break
        if name == "paths":
            shape = shape._replace(paths=tuple(map(_unescape, value.split())))
        elif name == "original":
            shape = shape._replace(original=_unescape(value))
        elif (found := find_date(value)) and found.date and not found.rest:
            shape = shape._replace(until=found.date)
        else:
            break
        line = before
    return line, shape


def take_original(following: list[str], shape: Shape) -> tuple[list[str], Shape]:
    """In mdbase the original has a line of its own, among an entry's indented ones."""
    for index, line in enumerate(following):
        if not shape.original and line.lstrip().startswith(f"{_OPENING}original "):
            rest, found = read(f"- {line.strip()}")
            if rest == "-" and not found.is_scoped:
                others = following[:index] + following[index + 1 :]
                return others if "".join(others).strip() else [], shape._replace(original=found.original)
    return following, shape
