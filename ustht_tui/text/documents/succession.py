"""Which decision records a newer one says that it replaces."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ustht_tui.text import markdown
from ustht_tui.text.leads import cues

_REPLACES = re.compile(
    r"(?:\b(?:super[sc]edes|replaces|obsoletes)\b|(?:取代|替代|废止)了?)[\s*_:：\"']*(?=\S)(.{1,300})",
    re.IGNORECASE,
)
_NUMBER = r"(?:(?:ADR|RFC|DR|decision|record|决策)[-_ #]*)"
_ONE = re.compile(
    rf"[\s*_`\"',，、\[]*(?:(?:and|和|与|及) ?)?(?:\[?[^\[\]]*\]\(<?(?P<link>[^)>#]+)[^)]*\)"
    rf"|(?P<file>[\w./-]+\.md)|(?:{_NUMBER}|(?=0\d))(?P<number>\d+))",
    re.IGNORECASE,
)
_NUMBERED = re.compile(rf"[\W_]*(?:{_NUMBER}|(?=0\d))(\d+)", re.IGNORECASE)
_DENIED = re.compile(
    r"(?:\b(?:not|never|if|nothing|which)\b|不|未|如果|若|被)[^.。,，;；]{0,12}$", re.IGNORECASE
)
_PARTLY = cues(r"part(?:ly|ially|s? of)|in part|only|section|clause|'s", r"部分|仅|第 ?\d|\d ?[的中]")


class Claim(NamedTuple):
    line: int  # from 1
    name: str  # of the older record: its file's name, or its number
    partly: bool


def claims(lines: list[str]) -> Iterator[Claim]:
    """A table row is left out: in an index of records it speaks for another."""
    for index, line in markdown.prose(lines):
        if not (said := _REPLACES.search(line)) or _DENIED.search(line[: said.start()]):
            continue
        if line.count("|") > 3 or _NUMBERED.match(line):
            continue
        at, names = 0, []
        while one := _ONE.match(said[1], at):
            file, at = one["link"] or one["file"], one.end()
            names.append(unquote(file).rpartition("/")[2] if file else str(int(one["number"])))
        around = line[max(0, said.start() - 20) : said.start()] + said[1][max(0, at - 1) : at + 40]
        yield from (Claim(index + 1, name, bool(_PARTLY.search(around))) for name in names)


def names_of(file_name: str, lines: list[str]) -> dict[str, range]:
    """What other records may call this one, or each in a log, with the lines that the name covers."""
    names = {file_name: range(len(lines) + 1)}
    if number := re.match(rf"{_NUMBER}?(\d+)(?!\d|-\d\d-)", file_name, re.IGNORECASE):
        names[str(int(number[1]))] = names[file_name]
    headings = [
        (index + 1, len(match[1]), match[2])
        for index, line in markdown.prose(lines)
        if (match := re.match(r"(#+) (.*)", line))
    ]
    for start, level, title in headings:
        if number := _NUMBERED.match(title):
            end = next((at for at, other, _ in headings if at > start and other <= level), len(lines) + 1)
            names.setdefault(str(int(number[1])), range(start, end))
    return names
