"""Links and inline marks in a memory, with exact lines and columns."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from ustht_tui.text.markdown import BULLET

WIKI_LINK = re.compile(r"\[\[([^\s\[\]|#\"'$,][^\[\]|#\"$]{0,150})(?:[|#][^\[\]]{0,150})?\]\](?!\()")
_LINK = re.compile(
    r"""(?<![!\\])\[((?:\\.|[^\[\]\\]|\[[^\[\]]{0,99}\]){0,400})\]"""
    r"""\((?:<([^<>]{1,400})>|((?:[^()"]|\([^()]{0,99}\)){1,400}?))(?: "[^"]{0,200}")?\)"""
)
_MARKS = re.compile(rf"^(?:{BULLET.pattern}|\s*>\s+)|\*\*")
_LITERAL = re.compile(r"``[^`].{0,400}?``|`[^`]{1,400}`|<!--.{0,400}?-->")


class Link(NamedTuple):
    """A link to a local markdown file."""

    line: int  # from 0
    span: tuple[int, int]
    title: str
    written: str
    target: Path


def blanked(line: str, pattern: re.Pattern[str] = _LITERAL) -> str:
    """Without inline code and comments, and with every column where it was."""
    return pattern.sub(lambda match: " " * len(match[0]), line)


def links_in(line: str, number: int, base: Path) -> Iterator[Link]:
    for match in _LINK.finditer(blanked(line)) if "](" in line else ():
        written = (match[2] or match[3]).strip()
        name = unquote(written.partition("#")[0], errors="surrogateescape").replace("\\", "/")
        if name.lower().endswith(".md") and "\0" not in name and not re.match(r"[A-Za-z][\w+.-]*:|//", name):
            target = Path(os.path.normpath(base / os.path.expanduser(name)))
            yield Link(number, match.span(), line[slice(*match.span(1))], written, target)


def link_to(title: str, target: Path, base: Path) -> str:
    """`title` is markdown already."""
    relative = Path(os.path.relpath(target, base)).as_posix()
    unsafe = r"[\s()<>#%\"|`:\\\udc80-\udcff]"
    return f"[{title}]({re.sub(unsafe, lambda m: quote(m[0], errors='surrogateescape'), relative)})"


def plain(line: str) -> str:
    """A line's words, without its bullet or emphasis."""
    return _MARKS.sub("", line).strip()


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))
