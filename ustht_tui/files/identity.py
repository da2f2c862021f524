"""Recognising a folder after it was renamed or moved, and telling it from a new folder in its place."""

import os
import stat
from pathlib import Path
from typing import Any

from ustht_tui import system

_LASTING_FILES = (".git/description", ".git/config", ".ustht/define.ini")
_MAX_NAMES = 24


def identity_of(folder: Path) -> dict[str, Any]:
    """The facts by which a folder is recognised later.

    `inode` lasts through a rename. `times`, those of a few files, also last through a move to another disk.
    """
    try:
        names = sorted(os.listdir(folder))[:_MAX_NAMES]
        return {"inode": _inode_of(folder), "times": _times_of(folder, [*_LASTING_FILES, *names])}
    except OSError:
        return {"inode": None, "times": {}}


def has_inode(folder: Path, identity: dict[str, Any]) -> bool:
    try:
        return _inode_of(folder) == identity.get("inode")
    except OSError:
        return False


def lasting_name(folder: Path) -> str:
    """A name that lasts through a rename, and that a new folder in the same place doesn't have."""
    return "-".join(map(str, _inode_of(folder)))


def created_at(folder: Path) -> int | None:
    """The folder's time of creation in nanoseconds, if the system keeps one."""
    seconds = getattr(os.stat(folder), "st_birthtime", None)
    if seconds:
        return int(seconds * 10**9)
    return system.created_on_linux(folder)


def share_of_files_kept(folder: Path, identity: dict[str, Any]) -> float:
    """The share of the identity's files that are in this folder, unchanged."""
    before = identity.get("times")
    if not before or not isinstance(before, dict):
        return 0
    now = _times_of(folder, list(before))
    return sum(now.get(name) == time for name, time in before.items()) / len(before)


def _times_of(folder: Path, names: list[str]) -> dict[str, int]:
    """The modification time of each of these names that is a regular file, unless it is a whole second."""
    times = {}
    for name in names:
        try:
            status = os.lstat(folder / name)
        except (OSError, ValueError):
            continue
        # Archives and build tools give the same whole second to unrelated files.
        if stat.S_ISREG(status.st_mode) and status.st_mtime_ns % 10**9:
            times[name] = status.st_mtime_ns
    return times


def _inode_of(folder: Path) -> list[float]:
    """The folder's inode number and its time of creation, or else its device.

    The number alone won't do, since that of a deleted folder is soon used again.
    """
    status = os.stat(folder)
    created = getattr(status, "st_birthtime", None) or system.created_on_linux(folder)
    return [status.st_ino, created or status.st_dev]
