"""When things were written, as git knows it. A file's own time says only when it was cloned or copied."""

import os
import re
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache
from pathlib import Path

from ustht_tui.files.git import find_checkout
from ustht_tui.files.git_command import read_git
from ustht_tui.files.reflog import log_stamp

_SECONDS = 10
_BLAMED = re.compile(
    r"^author-time (\d+)\nauthor-tz ([+-]\d\d)(\d\d)\n((?:[^\t\n].*\n)*)\t(.*)", re.MULTILINE
)


def line_dates(path: Path) -> dict[str, date]:
    """The day on which each committed line was written, by its text. A shallow clone doesn't know its oldest."""
    path = Path(os.path.realpath(path))
    checkout = find_checkout(path.parent)
    shallow = checkout and os.path.exists(checkout.common_dir / "shallow")
    blame = _git(path.parent, "blame", "--line-porcelain", "--no-textconv", "-w", "HEAD", "--", path.name)
    found: dict[str, date] = {}
    for seconds, hours, minutes, headers, line in _BLAMED.findall(blame):
        if not (shallow and "boundary" in headers.splitlines()):
            zone = timezone(timedelta(hours=int(hours), minutes=int(hours[0] + minutes)))
            found.setdefault(line.strip(), datetime.fromtimestamp(int(seconds), zone).date())
    return found


@lru_cache(maxsize=16)
def _last_commits(log: str) -> dict[str, date]:
    found: dict[str, date] = {}
    for commit in log.split("\x01")[1:]:
        day, *names = commit.split("\0")
        for name in names:
            found.setdefault(name.lstrip("\n"), date.fromisoformat(day[:10]))
    return found


def last_commits(folder: Path) -> dict[str, date]:
    """By each file's path below the folder."""
    words = (
        "log",
        "--no-show-signature",
        "--format=%x01%as",
        "--name-only",
        "--no-renames",
        "--relative",
        "-z",
        "--",
        ".",
    )
    return _last_commits(_git(folder, *words))


def _git(folder: Path, *words: str) -> str:
    checkout = find_checkout(Path(os.path.realpath(folder)))
    return _answer(folder, words, log_stamp(checkout)) if checkout else ""


@lru_cache(maxsize=512)
def _answer(folder: Path, words: tuple[str, ...], until_changed: object) -> str:
    answer = read_git(folder, *words, seconds=_SECONDS)
    return answer.output.decode(errors="replace") if answer.ok else ""
