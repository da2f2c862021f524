"""Which decision records a newer one says that it replaces."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ustht_tui.text import markdown
from ustht_tui.text.leads import cues
from ustht_tui.text.patterns import regex

_REPLACES = regex(
    r"(?:\b(?:super[sc]edes|replaces|obsoletes)\b|(?:取代|替代|废止)了?)[\s*_:：\"']*(?=\S)(.{1,300})",
    re.IGNORECASE,
)
_NUMBER = r"(?:(?:ADR|RFC|DR|decision|record|决策)[-_ #]*)"
_ONE = regex(
    rf"[\s*_`\"',，、\[]*(?:(?:and|和|与|及) ?)?(?:\[?[^\[\]]*\]\(<?(?P<link>[^)>#]+)[^)]*\)"
    rf"|(?P<file>[\w./-]+\.md)|(?:{_NUMBER}|(?=0\d))(?P<number>\d+))",
    re.IGNORECASE,
)
_NUMBERED = regex(rf"[\W_]*(?:{_NUMBER}|(?=0\d))(\d+)", re.IGNORECASE)
_DENIED = regex(r"(?:\b(?:not|never|if|nothing|which)\b|不|未|如果|若|被)[^.。,，;；]{0,12}$", re.IGNORECASE)
_PARTLY = cues(r"part(?:ly|ially|s? of)|in part|only|section|clause|'s", r"部分|仅|第 ?\d|\d ?[的中]")


class Claim(NamedTuple):
    """A record's statement that it replaces an older one."""

    line: int  # from 1
    name: str  # of the older record: its file's name, or its number
    partly: bool


def claims(lines: list[str]) -> Iterator[Claim]:
    """The records that this document says it replaces. A table row doesn't count: in an index it speaks for another."""
    for index, line in markdown.prose(lines):
        said = _REPLACES.search(line)
        if not said or _DENIED.search(line[: said.start()]):
            continue
        if line.count("|") > 3 or _NUMBERED.match(line):
            continue
        names, end = _names_at_start(said[1])
        before = line[max(0, said.start() - 20) : said.start()]
        after = said[1][max(0, end - 1) : end + 40]
        partly = bool(_PARTLY.search(before + after))
        for name in names:
            yield Claim(index + 1, name, partly)


def _names_at_start(text: str) -> tuple[list[str], int]:
    """The file names and numbers of the records that a text starts by listing, and where that list ends."""
    names = []
    end = 0
    while record := _ONE.match(text, end):
        end = record.end()
        file = record["link"] or record["file"]
        if file:
            names.append(unquote(file).rpartition("/")[2])
        else:
            names.append(str(int(record["number"])))
    return names, end


def names_of(file_name: str, lines: list[str]) -> dict[str, range]:
    """What other records may call this one, or each in a log, with the lines that the name covers."""
    names = {file_name: range(len(lines) + 1)}
    number = re.match(rf"{_NUMBER}?(\d+)(?!\d|-\d\d-)", file_name, re.IGNORECASE)
    if number:
        names[str(int(number[1]))] = names[file_name]
    headings = []
    for index, line in markdown.prose(lines):
        heading = re.match(r"(#+) (.*)", line)
        if heading:
            headings.append((index + 1, len(heading[1]), heading[2]))
    for start, level, title in headings:
        number = _NUMBERED.match(title)
        if number:
            end = next((at for at, other, _ in headings if at > start and other <= level), len(lines) + 1)
            names.setdefault(str(int(number[1])), range(start, end))
    return names
