"""Decision records that aren't in force: only proposed, or rejected, or replaced since."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.token import Token

from ustht_tui.text.leads import cues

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
_IS_LABEL = re.compile(rf"[\W\d_]*{_LABEL}[\W_]*", re.IGNORECASE)
_LABELLED = re.compile(rf"(?:^|[|·•,;，] ?)[\W_]*{_LABEL}(?:[*_ ]*[:：]|[*_]+ | [-–—] )(.*)", re.IGNORECASE)
_BANNER = re.compile(
    r"[\W_]*(?:this (?:adr|decision|record|document) (?:is|was|has been) (\w+.*)|(super[sc]eded by.*))",
    re.IGNORECASE,
)
_IN_TITLE = re.compile(r"[\[(（【](\w+)(?: by [^\])]*)?[\])）】]")
_ABOUT = cues(
    r"^(?:meta(?:data)?|info(?:rmation)?|date|updated|authors?|deciders?|owners?|by|notes?|version)$",
    r"^(?:元数据|基本信息|日期|作者|决策者|负责人|备注|版本)$",
)
_DECISION = cues(r"^\W*(?:the )?decision(?: outcome)?$", r"^(?:决策|决定|结论|决策结果)$")
_NEAR_TOP = 30  # lines


class Lapsed(NamedTuple):
    """Lines from 0, without `end`."""

    start: int
    end: int
    status: str

    @property
    def is_undecided(self) -> bool:
        return not _WITHDRAWN.search(self.status)

    @property
    def was_replaced(self) -> bool:
        """So it was in force once."""
        return bool(re.search(r"(?i)super[sc]eded|replaced|取代|替代", self.status))


class _Heading(NamedTuple):
    line: int
    level: int
    title: str


def lapsed_records(frontmatter: list[str], tokens: list[Token], length: int) -> list[Lapsed]:
    """A status speaks for the section that it stands in, so one file may hold many records."""
    headings = [
        _Heading(_line(token), int(token.tag[1]), tokens[index + 1].content[:200])
        for index, token in enumerate(tokens)
        if token.type == "heading_open"
    ]
    said: dict[_Heading | None, list[str]] = {}
    for line in frontmatter:
        if line[:1].isalpha() and (match := _LABELLED.match(line[:200])):
            said.setdefault(None, []).append(match[1])
    for owner, status in _statuses(tokens, iter(headings)):
        said.setdefault(owner, []).append(status)
    lapsed = []
    for owner, statuses in said.items():
        if not (status := _lapsed_status(statuses)):
            continue
        if owner is None:
            return [Lapsed(0, length, status)]
        end = next((h.line for h in headings if h.line > owner.line and h.level <= owner.level), length)
        decided_later = any(h.line >= end and _DECISION.search(h.title) for h in headings)
        is_whole = len(said) == 1 and owner.line < _NEAR_TOP and decided_later
        lapsed.append(Lapsed(0, length, status) if is_whole else Lapsed(owner.line, end, status))
    return lapsed


def _line(token: Token) -> int:
    return (token.map or [0])[0]


def _statuses(tokens: list[Token], headings: Iterator[_Heading]) -> Iterator[tuple[_Heading | None, str]]:
    above: list[_Heading] = []
    owner, announced = None, False
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = next(headings)
            above = [*(h for h in above if h.level < heading.level), heading]
            labelled, announced = _LABELLED.match(heading.title), False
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
            for line in (line[:200] for line in tokens[index + 1].content.split("\n")):
                match = _LABELLED.search(line) or _BANNER.match(line)
                status = match[match.lastindex or 0] if match else line if announced or in_section else ""
                if _is_status(status):
                    yield owner, status
                announced = bool(_IS_LABEL.fullmatch(line))


def _in_table(tokens: list[Token], index: int) -> Iterator[str]:
    rows: list[list[str]] = []
    while (token := tokens[index := index + 1]).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content[:200])
    yield from (row[1] for row in rows if len(row) > 1 and _IS_LABEL.fullmatch(row[0]) and _is_status(row[1]))
    head, *body = rows
    about = [bool(_ABOUT.search(title.strip("*_ "))) for title in head if not _IS_LABEL.fullmatch(title)]
    # A table of features or of other records has a status column too.
    if all(about) or (len(body) == 1 and any(about)):
        for column, title in enumerate(head):
            yield from (row[column] for row in body if _IS_LABEL.fullmatch(title))


def _stages(status: str) -> list[str]:
    parts = re.split(r"→|->|=>", re.sub(r"~~.*?~~", "", status))
    return [re.sub(r"^(?:[\W\d_]|\[[xX]\])+", "", part).rstrip("*_`\"' ") for part in parts]


def _is_status(text: str) -> bool:
    return any(kind.search(stage) for stage in _stages(text) for kind in (_WITHDRAWN, _UNDECIDED, _ACCEPTED))


def _lapsed_status(statuses: list[str]) -> str:
    """A record may list every stage that it went through, in either order."""
    stages = [stage for status in statuses for stage in _stages(status)]
    undecided = [] if any(map(_ACCEPTED.search, stages)) else filter(_UNDECIDED.search, stages)
    return next(iter([*filter(_WITHDRAWN.search, stages), *undecided]), "")
