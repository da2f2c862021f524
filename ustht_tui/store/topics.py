"""The headings and prose around the entries of a dimension file.

An entry's *topic* is the headings above it and its *lead-in*, a line such as "Avoid:". It can turn the meaning:
`use eval` under `## Never do` is no advice.
"""

import re
from collections.abc import Iterator
from functools import cache

from ustht_tui.config.places import bundled
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import spans
from ustht_tui.store.format.dialect import UNDATED_TITLES
from ustht_tui.store.format.dimension import DimensionFile, Heading, Section
from ustht_tui.store.format.names import BACKLOG
from ustht_tui.store.format.stamps import find_date
from ustht_tui.store.store import Store
from ustht_tui.text.leads import DISAPPROVES, NEGATIVE

# Headings of the skill's own starter files, and what may stand beside a date.
_SAYS_NOTHING = re.compile(
    r"current (?:decisions|details|direction|notes|plans|rules)|notes"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:星期|周).|[\d\W]*",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r".*[:：][*_]*|(\*\*|__)[^*_]+\1")
_UNDERLINE = re.compile(r"-{3,}|={3,}")


def topics_of(store: Store) -> dict[Entry, str]:
    """The headings and lead-in above each entry that has any, other than dates and backlog states."""
    topics: dict[Entry, str] = {}
    for file in store.dimension_files():
        topics.update(topics_in(file))
    return topics


def topics_in(file: DimensionFile) -> dict[Entry, str]:
    """Like `topics_of`, for one file."""
    topics: dict[Entry, str] = {}
    above: list[tuple[int, str]] = []
    lines: list[str] = []
    for section in file.sections:
        level = section.heading.level
        above = [heading for heading in above if 0 < heading[0] < level]
        above.append((level, _topic(section.heading, file)))
        titles = [title for _, title in above if title]
        if section.entries and not section.bare:
            lines = lines or file.document.lines()
            leads = {start: lead for start, _, lead in _prose(section, lines)}
            lead = ""
            for offset, entry in _in_order(section, leads):
                if entry is None:
                    lead = leads[offset] or lead
                elif titles or lead:
                    topics[entry] = " › ".join(filter(None, [*titles, lead]))
        elif titles:
            topics.update(dict.fromkeys(section.entries, " › ".join(titles)))
    return topics


def _in_order(section: Section, leads: dict[int, str]) -> list[tuple[int, Entry | None]]:
    """The offsets of a section's entries and prose, in order. Prose has None for an entry."""
    return sorted((dict.fromkeys(leads) | {entry.offset: entry for entry in section.entries}).items())


def _topic(heading: Heading, file: DimensionFile) -> str:
    """What a heading says about its entries, or "".

    A date, a backlog state or a template's title says nothing. Nor does the file's own title, unless it is
    negative.
    """
    title = heading.title
    if (heading.state and file.dimension == BACKLOG) or title in UNDATED_TITLES:
        return ""
    found = find_date(title)
    if found:
        title = found.rest.strip(" -–—:：,，()（）[]")
    elif heading.level == 1 and heading is next(s.heading for s in file.sections if s.heading.level):
        turns_meaning = NEGATIVE.search(title) or DISAPPROVES.search(title)
        return title if turns_meaning else ""  # the file's own title
    if _SAYS_NOTHING.fullmatch(title):
        return ""
    return title


def _prose(section: Section, lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """The start and end of each span that is no entry, with its words if it introduces the entries after it."""
    own = lines[section.start : section.start + section.length]
    for kind, start, end in spans.scan(own):
        line = own[start].strip()
        if kind not in ("prose", "table", "code") or line in _starter_lines():
            continue
        if section.heading.level == 1 and line.startswith(">"):
            continue  # what the dimension is for
        underlined = end < len(own) and _UNDERLINE.fullmatch(own[end].strip())
        leads = kind == "prose" and (underlined or _LEAD_IN.fullmatch(line))
        introduces = leads and section.entries and section.entries[-1].offset > start
        lead = line.strip("*_:： ") if introduces else ""
        yield start, end, lead


@cache
def _starter_lines() -> set[str]:
    """The lines of a new store's files, which say nothing about a project."""
    starters = bundled("templates/store").rglob("*.md")
    return {line for path in starters for line in path.read_text(encoding="utf-8").splitlines()}


def loose_spans(file: DimensionFile) -> Iterator[tuple[int, str]]:
    """The line number and text of the prose, tables and code that are part of no entry and introduce none."""
    lines: list[str] = []
    for section in file.sections:
        if section.bare:
            continue
        lines = lines or file.document.lines()
        for start, end, lead in _prose(section, lines):
            if not lead:
                yield (
                    section.start + start + 1,
                    "\n".join(lines[section.start + start : section.start + end]).strip(),
                )
