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
    r"""(?<![!\\])\[(?P<title>(?:\\.|[^\[\]\\]|\[[^\[\]]{0,99}\]){0,400})\]"""
    r"""\((?:<(?P<bracketed>[^<>]{1,400})>|(?P<bare>(?:[^()"]|\([^()]{0,99}\)){1,400}?))"""
    r"""(?: "[^"]{0,200}")?\)"""
)
_MARKS = re.compile(rf"^(?:{BULLET.pattern}|\s*>\s+)|\*\*")
_LITERAL = re.compile(r"``[^`].{0,400}?``|`[^`]{1,400}`|<!--.{0,400}?-->")

_URL_START = re.compile(r"[A-Za-z][\w+.-]*:|//")
_UNSAFE_IN_LINK = re.compile(r"[\s()<>#%\"|`:\\\udc80-\udcff]")


class Link(NamedTuple):
    """A link to a local markdown file."""

    line: int  # from 0
    start: int  # the column of its first character
    end: int
    title: str
    written: str  # the destination, as it stands in the text
    target: Path

    def replaced(self, line: str, text: str) -> str:
        """Return the link's line with `text` in the link's place."""
        return line[: self.start] + text + line[self.end :]

    def retargeted(self, line: str, target: Path, base: Path) -> str:
        """Return the link's line with the link pointing to `target`, relative to the folder `base`."""
        return self.replaced(line, link_to(self.title, target, base))


def blanked(line: str, pattern: re.Pattern[str] = _LITERAL) -> str:
    """Overwrite inline code and comments, or what `pattern` matches, with spaces, so that no column moves."""
    return pattern.sub(lambda match: " " * len(match[0]), line)


def links_in(line: str, number: int, base: Path) -> Iterator[Link]:
    """Find the links to local markdown files in line `number` of a file in the folder `base`."""
    if "](" not in line:
        return
    for match in _LINK.finditer(blanked(line)):
        written = (match["bracketed"] or match["bare"]).strip()
        without_anchor = written.partition("#")[0]
        name = unquote(without_anchor, errors="surrogateescape").replace("\\", "/")
        if name.lower().endswith(".md") and "\0" not in name and not _URL_START.match(name):
            title = line[match.start("title") : match.end("title")]
            target = Path(os.path.normpath(base / os.path.expanduser(name)))
            yield Link(number, match.start(), match.end(), title, written, target)


def wiki_links_in(line: str) -> Iterator[re.Match[str]]:
    """Find each `[[name]]` outside inline code and comments. Group 1 is the name."""
    if "[[" in line:
        yield from WIKI_LINK.finditer(blanked(line))


def link_to(title: str, target: Path, base: Path) -> str:
    """Write a link to `target`, relative to the folder `base`. `title` must be escaped already."""
    relative = Path(os.path.relpath(target, base)).as_posix()
    destination = _UNSAFE_IN_LINK.sub(lambda match: quote(match[0], errors="surrogateescape"), relative)
    return f"[{title}]({destination})"


def plain(line: str) -> str:
    """Strip a line's bullet, quotation mark and bold marks."""
    return _MARKS.sub("", line).strip()


def slug(name: str) -> str:
    """Join a name's words with dashes, in lower case."""
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))
