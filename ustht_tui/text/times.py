"""A time, given in seconds since the epoch, as local text."""

import time
from datetime import datetime


def when(seconds: float) -> str:
    """The date, and the time to the second."""
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))


def short_when(seconds: float) -> str:
    """The time to the minute, with its date unless that is today."""
    to_the_minute = time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
    today = time.strftime("%Y-%m-%d ", time.localtime(time.time()))
    return to_the_minute.removeprefix(today)


def iso_time(seconds: float) -> str:
    """The form for JSON: ISO 8601, with the zone's offset."""
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec="seconds")
