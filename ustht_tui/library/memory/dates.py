"""Finding relative dates in English and Chinese, such as "next Friday", and working out the dates they stood for.

They mean nothing once the day of writing is forgotten.
"""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from ustht_tui.library.memory import markdown
from ustht_tui.library.memory.reading import Memory, date_in

# Dates the text below it, where that was added to an older memory.
DATE_MARKER = "<!-- written {} -->"
_MARKER_START = "<!-- written"
_MARKER = re.compile(DATE_MARKER.format(r"(\S+)"))
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# Days from the day of writing.
_DAYS = {
    "the day before yesterday": -2, "the day after tomorrow": 2, "yesterday": -1, "last night": -1, "today": 0,
    "tonight": 0, "this morning": 0, "this afternoon": 0, "tomorrow": 1,
    "大前天": -3, "前天": -2, "昨天": -1, "昨晚": -1, "今天": 0, "今晚": 0, "明天": 1, "后天": 2, "大后天": 3,
}  # fmt: skip
# Weeks, months or years from the current one.
_STEPS = {
    "last": -1, "this": 0, "next": 1,
    "上上": -2, "上": -1, "去": -1, "本": 0, "这": 0, "今": 0, "下": 1, "明": 1, "下下": 2,
}  # fmt: skip
_COUNTS = {
    "a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7,
    "一": 1, "二": 2, "两": 2, "三": 3, "四": 4, "五": 5, "六": 6, "七": 7, "八": 8, "九": 9, "十": 10,
}  # fmt: skip
_CHINESE_WEEKDAYS = {"一": 0, "二": 1, "三": 2, "四": 3, "五": 4, "六": 5, "日": 6, "天": 6}
_UNITS = {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year"}
_WEEKDAY = "|".join(_WEEKDAYS)
# Both patterns match four forms, with the same groups:
#   day                     "yesterday"
#   step, unit or weekday   "last month", "next Friday"
#   count, span, way        "two weeks ago"
#   bare_weekday            "by Friday"
_ENGLISH = re.compile(
    r"(?<![\w/.=-])(?<!\bthe )(?<!\bits )(?<!'s )(?:"
    rf"(?P<day>{'|'.join(filter(str.isascii, _DAYS))})"
    rf"|(?P<step>last|this|next) (?:(?P<unit>week|month|year)(?! of\b)|(?P<weekday>{_WEEKDAY}))"
    rf"|(?P<count>\d{{1,3}}|{'|'.join(filter(str.isascii, _COUNTS))})"
    r" (?P<span>day|week|month|year)s? (?P<way>ago|from now)"
    rf"|(?:(?<=\bby )|(?<=\buntil )|(?<=\bdue )|(?<=\bbefore )|(?<=\bafter )|(?<=\bon )|(?<=\bis )|(?<=\bstarts ))"
    rf"(?P<bare_weekday>{_WEEKDAY})"
    r")(?![\w/(=-]|\.\w|['’]s)",
    re.IGNORECASE,
)
# Chinese has no spaces, so the guards rule out words that merely overlap: 当前天气, 线上周期, 说明年份.
_CHINESE = re.compile(
    r"(?P<day>大?(?<![当目之以提此])前天|大?(?<![之以然最此])后天|昨[天晚]|(?<![如至])今[天晚]|(?<![说证声表])明天)"
    r"|(?<![线以如加一版成基脚文样日过说证声表])(?P<step>上上|下下|[上下本这]|[去今明](?=年))"
    r"(?:个?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天](?![直起定些般次共]))"
    r"|个?(?P<unit>周|星期|礼拜|月|年)(?![期围边报度份末]))"
    r"|(?<![\d每第前提十])(?P<count>\d{1,3}|[一两二三四五六七八九十])"
    r" ?个?(?P<span>天|周|星期|月(?<=个月)|年)(?P<way>前)(?![端的])"
    r"|(?<![每上下本这个一两\d到至])(?:周|星期)(?P<bare_weekday>[一二三四五六日])(?![直起定些般次共到至志])"
)
_QUOTED = re.compile(
    r'"[^"]{1,200}"|“[^”]{1,200}”|「[^」]{1,200}」|(?<!\w)\'[^\']{1,60}\'(?!\w)|https?://\S+'
)
_ABSOLUTE = re.compile(
    r"\d{4}[-/.年]\d|\d月\d|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d|\d{1,2}/\d{1,2}"
)
_HABIT = re.compile(
    r"\b(?:every|each|never|always|usually|weekly|no|not|don't|avoid)\b|每|从不|不要|禁止|通常", re.I
)
_PAST = re.compile(
    r"\b(?:was|were|had|did|broke|went|(?!need|speed|feed|schedul|plann|expect)\w{3,}ed)\b|了", re.I
)
# Every relative date has one of these, and looking for them is much faster.
_HINT = re.compile("day|week|month|year|night|morning|afternoon|tomorrow|[天晚周期拜月年]")
_NEAR = 30  # characters: an absolute date this close explains the relative one


class RelativeDate(NamedTuple):
    """A relative date in a text, and what to write in its place."""

    line: int  # from 0
    start: int  # the column of its first character
    end: int
    phrase: str
    absolute: str  # the phrase itself, where the day of writing isn't known
    written: date | None  # the day of writing


def has_marker(text: str) -> bool:
    """Whether the text has a `DATE_MARKER`."""
    return _MARKER_START in text


def in_memory(memory: Memory, written: date | None = None) -> Iterator[RelativeDate]:
    """Find the relative dates in a memory's body, outside quotations.

    `written` is the day of writing, if the person gave one. A `DATE_MARKER` overrules it.
    """
    marked = None
    for number, line in memory.prose:
        marker = _MARKER.fullmatch(line)
        if marker:
            marked = date_in(marker[1])
        elif not line.startswith(">"):
            yield from on_line(memory, line, number, marked or written)


def on_line(memory: Memory, text: str, number: int, written: date | None = None) -> list[RelativeDate]:
    """Find the relative dates in `text`, which is on line `number` of the memory's file.

    Without `written`, the day of writing is looked up. That may run git, so it waits until a date is found.
    """
    deadlines = memory.type == "project"
    found = in_text(text, written, number, deadlines=deadlines)
    if found and not written:
        return in_text(text, memory.written(number), number, deadlines=deadlines)
    return found


def in_text(text: str, written: date | None, line: int = 0, *, deadlines: bool = True) -> list[RelativeDate]:
    """Find the relative dates in one line of text, outside code and quotation marks.

    A bare weekday counts only where `deadlines` are expected: elsewhere it is nearly always a habit.
    """
    if not _HINT.search(text.lower()):
        return []
    without_code = markdown.blanked(text)
    visible = markdown.blanked(without_code, _QUOTED).replace("\xa0", " ")
    found = []
    for match in [*_ENGLISH.finditer(visible), *_CHINESE.finditer(visible)]:
        around = text[max(0, match.start() - _NEAR) : match.end() + _NEAR]
        if _ABSOLUTE.search(around):
            continue
        if match["bare_weekday"] and (not deadlines or _HABIT.search(around)):
            continue
        absolute = _absolute(match, written, around) if written else match[0]
        found.append(RelativeDate(line, match.start(), match.end(), match[0], absolute, written))
    return sorted(found)


def rewritten(text: str, found: list[RelativeDate]) -> str:
    """Replace the relative dates that were found in `text` with absolute ones."""
    for relative in sorted(found, reverse=True):
        text = text[: relative.start] + relative.absolute + text[relative.end :]
    return text


def _weekday(word: str) -> int:
    """Return a weekday's number, from 0 for Monday."""
    if word in _CHINESE_WEEKDAYS:
        return _CHINESE_WEEKDAYS[word]
    return _WEEKDAYS.index(word)


def _absolute(match: re.Match[str], written: date, around: str) -> str:
    """Work out the date or period that a match meant on the day `written`. `around` is the text near it."""
    part = {name: value.casefold() for name, value in match.groupdict().items() if value}
    english = match.re is _ENGLISH
    if "day" in part:
        return str(written + timedelta(_DAYS[part["day"]]))
    if "count" in part:
        count = _COUNTS.get(part["count"]) or int(part["count"])
        if part["way"] != "from now":
            count = -count
        return _period(written, part["span"], count, english)
    if "unit" in part:
        return _period(written, part["unit"], _STEPS[part["step"]], english)

    days_ahead = _weekday(part.get("weekday") or part["bare_weekday"]) - written.weekday()
    is_bare = "bare_weekday" in part
    if part.get("step") == "last" or (is_bare and _is_past(match, around)):
        days_back = -days_ahead % 7 or 7  # never the day of writing itself
        return str(written - timedelta(days_back))
    if is_bare:
        return str(written + timedelta(days_ahead % 7))
    return str(written + timedelta(days_ahead + 7 * _STEPS[part["step"]]))


def _is_past(match: re.Match[str], around: str) -> bool:
    """Whether a bare weekday means the previous one: it is no deadline, and a past tense is near it."""
    before = match.string[: match.start()].lower()
    after = match.string[match.end() :]
    if before.endswith(("by ", "until ", "due ", "before ", "is ")) or after.startswith(("前", "之前")):
        return False
    return bool(_PAST.search(around))


def _period(written: date, unit: str, steps: int, english: bool) -> str:
    """Name the day, week, month or year that lies `steps` of them after the day `written`."""
    unit = _UNITS.get(unit, unit)
    if unit == "day":
        return str(written + timedelta(steps))
    if unit == "week":
        monday = written + timedelta(7 * steps - written.weekday())
        return f"the week of {monday}" if english else f"{monday} 那周"
    if unit == "month":
        year, month = divmod(written.year * 12 + written.month - 1 + steps, 12)
        return f"{year}-{month + 1:02}"
    year = written.year + steps
    return str(year) if english else f"{year} 年"
