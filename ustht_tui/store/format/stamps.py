"""Dates and times, however they are spelled."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

from ustht_tui.text.display import fold

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_DATE_FORMS = (
    r"(?P<y>\d{4}) ?[-/._年] ?(?P<m>\d\d?) ?[-/._月] ?(?P<d>\d\d?)(?: ?[日号])?",
    r"(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)",
    rf"{_MONTH}[ -]{_DAY},?[ -](?P<y>\d{{4}})",
    rf"{_DAY}[ -]{_MONTH},?[ -](?P<y>\d{{4}})",
    r"(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<y>\d{4})",
)
_TIME = (
    r"(?P<zh>上午|早上|凌晨|中午|下午|晚上)? ?(?P<h>\d\d?)(?:[:时点h](?P<m>\d\d)分?(?::\d\d(?:\.\d{1,9})?)?|点)?"
    r" ?(?P<en>[ap])?(?(en)\.?m\.?)(?: ?(?:z|utc|[+-]\d\d:?\d\d))?"
)
_MAX_STAMP = 120


class FoundDate(NamedTuple):
    date: str | None  # None where day and month could be either way round
    rest: str


def now() -> datetime.datetime:
    return datetime.datetime.now()


def today() -> str:
    return now().date().isoformat()


def clock() -> str:
    """The time now, as `14:30`."""
    return f"{now():%H:%M}"


def minute() -> str:
    """The date and time now, as `2026-06-01 14:30`."""
    return f"{today()} {clock()}"


def is_iso_date(text: str) -> bool:
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


@lru_cache(maxsize=4096)
def find_date(text: str) -> FoundDate | None:
    """The first date in a text, in any usual spelling, and the rest of the text."""
    if is_iso_date(text):
        return FoundDate(text, "")
    folded = fold(text[:_MAX_STAMP])
    for form in _DATE_FORMS:
        match = re.search(rf"(?<!\d){form}(?!\d)", folded)
        if not match:
            continue
        parts = match.groupdict()
        rest = (folded[: match.start()] + folded[match.end() :]).strip()
        if "a" in parts:
            month, day = sorted((int(parts["a"]), int(parts["b"])))
            if month != day and day <= 12:
                return FoundDate(None, rest)
        else:
            month = _MONTHS.index(parts["m"]) + 1 if parts["m"] in _MONTHS else int(parts["m"])
            day = int(parts["d"])
        try:
            return FoundDate(datetime.date(int(parts["y"]), month, day).isoformat(), rest)
        except ValueError:
            continue
    return None


def read_time(text: str) -> str | None:
    """A time in any usual spelling as `14:30`, or None if the text is no time."""
    match = re.fullmatch(_TIME, text.strip())
    if not match or not (match["m"] or match["en"] or "点" in text):
        return None
    hour = int(match["h"])
    minutes = int(match["m"] or 0)
    if match["en"] == "p" or match["zh"] in ("下午", "晚上") or (match["zh"] == "中午" and hour < 6):
        hour = hour % 12 + 12
    elif match["en"] == "a" or match["zh"] == "凌晨":
        hour %= 12
    if hour >= 24 or minutes >= 60:
        return None
    return f"{hour:02}:{minutes:02}"


class Stamp(NamedTuple):
    """What stands in a line's leading brackets. `until` is the end of a range of times."""

    date: str | None
    time: str | None
    until: str | None = None


@lru_cache(maxsize=4096)
def read_stamp(inside: str) -> Stamp | None:
    """Read what stands between a line's brackets: a time, a date, both, or a range of times."""
    date = None
    rest = fold(inside)
    found = find_date(inside)
    if found:
        if not found.date:
            return None
        date = found.date
        rest = found.rest.lstrip("t, ")
        if not rest:
            return Stamp(date, None)
    time = read_time(rest)
    if time:
        return Stamp(date, time)
    times = [read_time(part) for part in re.split(r"[~–—]", rest)]
    if len(times) == 2 and all(times):
        return Stamp(date, *times)
    return None


def take_stamp(text: str) -> tuple[Stamp | None, str]:
    """Split a leading `[14:30]` from the text."""
    match = re.match(r"(\*\*|`)?[\[［【]([^\]］】]{3,40})[\]］】](?(1)\1)(?!\()\s*", text)
    stamp = match and read_stamp(match[2])
    if match and stamp:
        return stamp, text[match.end() :]
    return None, text
