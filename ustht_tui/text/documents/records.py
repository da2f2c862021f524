"""Decision records that aren't in force: only proposed, or rejected, or replaced since."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.token import Token

from ustht_tui.text.leads import cues
from ustht_tui.text.patterns import regex

_WITHDRAWN = cues(
    r"^(?:super[sc]eded|rejected|deprecated|withdrawn|obsoleted?|abandoned|declined|replaced|retired|reverted"
    r"|cancell?ed|archived|not (?:accepted|approved|adopted))|(?<!partly )(?<!partially )super[sc]eded by",
    r"^(?:已?被?(?:废弃|弃用|否决|拒绝|作废|撤回|撤销|过时|取代|替代|废止)|已?被.{0,20}(?:取代|替代)|未采纳|不采纳)",
)
_UNDECIDED = cues(
    r"^(?:proposed|proposal|draft|pending|deferred|postponed|on hold|undecided|wip|rfc"
    r"|(?:in|under) (?:review|discussion|consideration))",
    r"^(?:已?提议|提案|拟议|草案|草稿|待定|待评审|待审|评审中|讨论中|搁置|暂缓)",
)
_ACCEPTED = cues(
    r"^(?:accepted|approved|adopted|implemented|decided|active|final)", r"^已?(?:接受|采纳|通过|批准|生效)"
)
# In backticks it is a field of the product that the document describes.
_LABEL = r"(?<!`)(?:(?:decision |adr |current )?status|(?:当前|决策)?状态)"
_IS_LABEL = regex(rf"[\W\d_]*{_LABEL}[\W_]*", re.IGNORECASE)
_LABELLED = regex(rf"(?:^|[|·•,;，] ?)[\W_]*{_LABEL}(?:[*_ ]*[:：]|[*_]+ | [-–—] )(.*)", re.IGNORECASE)
_BANNER = regex(
    r"[\W_]*(?:this (?:adr|decision|record|document) (?:is|was|has been) (\w+.*)|(super[sc]eded by.*))",
    re.IGNORECASE,
)
_IN_TITLE = regex(r"[\[(（【](\w+)(?: by [^\])]*)?[\])）】]")
_ABOUT = cues(
    r"^(?:meta(?:data)?|info(?:rmation)?|date|updated|authors?|deciders?|owners?|by|notes?|version)$",
    r"^(?:元数据|基本信息|日期|作者|决策者|负责人|备注|版本)$",
)
_DECISION = cues(r"^\W*(?:the )?decision(?: outcome)?$", r"^(?:决策|决定|结论|决策结果)$")
_NEAR_TOP = 30  # lines
_LOOKED_AT = 200  # characters of a line or a cell


class Lapsed(NamedTuple):
    """A record that isn't in force. Its lines count from 0, and `end` is the first one after it."""

    start: int
    end: int
    status: str

    @property
    def is_undecided(self) -> bool:
        return not _WITHDRAWN.search(self.status)

    @property
    def was_replaced(self) -> bool:
        """Whether a newer record took its place, so that it was in force once."""
        return bool(re.search(r"(?i)super[sc]eded|replaced|取代|替代", self.status))


class _Heading(NamedTuple):
    line: int
    level: int
    title: str


def lapsed_records(frontmatter: list[str], tokens: list[Token], length: int) -> list[Lapsed]:
    """The records that aren't in force. A status speaks for its own section, so one file may hold many."""
    headings = [
        _Heading(line_of(token), int(token.tag[1]), tokens[index + 1].content[:_LOOKED_AT])
        for index, token in enumerate(tokens)
        if token.type == "heading_open"
    ]
    said: dict[_Heading | None, list[str]] = {}
    for line in frontmatter:
        match = _LABELLED.match(line[:_LOOKED_AT])
        if match and line[:1].isalpha():
            said.setdefault(None, []).append(match[1])
    for owner, status in _statuses(tokens, iter(headings)):
        said.setdefault(owner, []).append(status)
    lapsed = []
    for owner, statuses in said.items():
        status = _lapsed_status(statuses)
        if not status:
            continue
        if owner is None:
            return [Lapsed(0, length, status)]
        end = next((h.line for h in headings if h.line > owner.line and h.level <= owner.level), length)
        decided_later = any(h.line >= end and _DECISION.search(h.title) for h in headings)
        is_whole = len(said) == 1 and owner.line < _NEAR_TOP and decided_later
        if is_whole:
            lapsed.append(Lapsed(0, length, status))
        else:
            lapsed.append(Lapsed(owner.line, end, status))
    return lapsed


def line_of(token: Token) -> int:
    """The line on which a token starts, from 0."""
    return (token.map or [0])[0]


def _statuses(tokens: list[Token], headings: Iterator[_Heading]) -> Iterator[tuple[_Heading | None, str]]:
    """Each status in a document, with the heading of the section that it speaks for; None for the whole file."""
    above: list[_Heading] = []
    owner = None
    announced = False  # the line before was a bare "Status"
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = next(headings)
            above = [*(h for h in above if h.level < heading.level), heading]
            labelled = _LABELLED.match(heading.title)
            announced = False
            if labelled or _IS_LABEL.fullmatch(heading.title) or _ABOUT.search(heading.title):
                owner = above[-2] if len(above) > 1 else None
                if labelled:
                    yield owner, labelled[1]
            else:
                owner = heading
                yield from ((owner, word) for word in _IN_TITLE.findall(heading.title) if _is_status(word))
        elif token.type == "table_open":
            yield from ((owner, status) for status in _in_table(tokens, index))
        elif token.type == "paragraph_open":
            in_section = bool(above and _IS_LABEL.fullmatch(above[-1].title))
            for line in (line[:_LOOKED_AT] for line in tokens[index + 1].content.split("\n")):
                match = _LABELLED.search(line) or _BANNER.match(line)
                status = ""
                if match:
                    status = match[match.lastindex or 0]
                elif announced or in_section:
                    status = line
                if _is_status(status):
                    yield owner, status
                announced = bool(_IS_LABEL.fullmatch(line))


def _in_table(tokens: list[Token], start: int) -> Iterator[str]:
    """The statuses in a table: beside a "Status" cell, or under one."""
    rows: list[list[str]] = []
    for index in range(start, len(tokens)):
        token = tokens[index]
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content[:_LOOKED_AT])
    for row in rows:
        if len(row) > 1 and _IS_LABEL.fullmatch(row[0]) and _is_status(row[1]):
            yield row[1]
    head, *body = rows
    about = [bool(_ABOUT.search(title.strip("*_ "))) for title in head if not _IS_LABEL.fullmatch(title)]
    # A table of features or of other records has a status column too.
    if all(about) or (len(body) == 1 and any(about)):
        for column, title in enumerate(head):
            if _IS_LABEL.fullmatch(title):
                yield from (row[column] for row in body)


def _stages(status: str) -> list[str]:
    """The stages in a status such as "Proposed → Accepted", without marks and without those struck out."""
    parts = re.split(r"→|->|=>", re.sub(r"~~.*?~~", "", status))
    return [re.sub(r"^(?:[\W\d_]|\[[xX]\])+", "", part).rstrip("*_`\"' ") for part in parts]


def _is_status(text: str) -> bool:
    return any(kind.search(stage) for stage in _stages(text) for kind in (_WITHDRAWN, _UNDECIDED, _ACCEPTED))


def _lapsed_status(statuses: list[str]) -> str:
    """The stage that puts a record out of force, or "". A record may list all its stages, in either order."""
    stages = [stage for status in statuses for stage in _stages(status)]
    for stage in stages:
        if _WITHDRAWN.search(stage):
            return stage
    if any(map(_ACCEPTED.search, stages)):
        return ""
    return next(filter(_UNDECIDED.search, stages), "")
