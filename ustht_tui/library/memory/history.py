"""Asking git when lines and files were written. A file's own time says only when it was cloned or copied."""

import os
import re
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache
from pathlib import Path

from ustht_tui.files.git import find_checkout
from ustht_tui.files.git_command import read_git
from ustht_tui.files.reflog import log_stamp

_TIMEOUT_SECONDS = 10
# One line in `git blame --line-porcelain`: its time, its zone's hours and minutes, other headers, and its text.
_BLAMED = re.compile(
    r"^author-time (\d+)\nauthor-tz ([+-]\d\d)(\d\d)\n((?:[^\t\n].*\n)*)\t(.*)", re.MULTILINE
)


def line_dates(path: Path) -> dict[str, date]:
    """Map the text of each committed line to the day on which it was written.

    A shallow clone doesn't know that for the lines of its oldest commit, so those are left out.
    """
    path = Path(os.path.realpath(path))
    checkout = find_checkout(path.parent)
    shallow = checkout and os.path.exists(checkout.common_dir / "shallow")
    blame = _git(path.parent, "blame", "--line-porcelain", "--no-textconv", "-w", "HEAD", "--", path.name)
    found: dict[str, date] = {}
    for seconds, hours, minutes, headers, line in _BLAMED.findall(blame):
        if shallow and "boundary" in headers.splitlines():
            continue
        sign = hours[0]
        zone = timezone(timedelta(hours=int(hours), minutes=int(sign + minutes)))
        found.setdefault(line.strip(), datetime.fromtimestamp(int(seconds), zone).date())
    return found


def last_commits(folder: Path) -> dict[str, date]:
    """Map the path of each file below a folder to the day of its last commit."""
    options = ("--no-show-signature", "--format=%x01%as", "--name-only", "--no-renames", "--relative", "-z")
    return _parse_log(_git(folder, "log", *options, "--", "."))


@lru_cache(maxsize=16)
def _parse_log(log: str) -> dict[str, date]:
    """Parse commits, newest first, that start with U+0001 and have NULs between the date and the files."""
    found: dict[str, date] = {}
    for commit in log.split("\x01")[1:]:
        day, *names = commit.split("\0")
        for name in names:
            found.setdefault(name.lstrip("\n"), date.fromisoformat(day[:10]))
    return found


def _git(folder: Path, *words: str) -> str:
    """Return a git command's output, or "" if it fails. It is cached until HEAD moves."""
    checkout = find_checkout(Path(os.path.realpath(folder)))
    if not checkout:
        return ""
    return _cached_git(folder, words, log_stamp(checkout))


@lru_cache(maxsize=512)
def _cached_git(folder: Path, words: tuple[str, ...], stamp: object) -> str:
    """Run git. `stamp` is only there to be part of the cache's key."""
    answer = read_git(folder, *words, seconds=_TIMEOUT_SECONDS)
    return answer.output.decode(errors="replace") if answer.ok else ""
