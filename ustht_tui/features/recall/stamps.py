"""Telling cheaply whether files have changed since they were read. Every hook call imports this."""

from __future__ import annotations

import os
import time
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_TICK_NS = 20_000_000  # two writes this close together can leave a file with the same times
_COARSE_TICK_NS = 2_000_000_000  # where a file system keeps whole seconds
_MAX_DEPTH = 8
_SKIPPED_FOLDERS = (".git", "node_modules")


def stamp_of(paths: Iterable[str], context: str, read_at: int = 0) -> str:
    """A checksum of `context` and of the files' inodes, sizes and times.

    It is empty if a file changed after `read_at`, or so shortly before that a write could leave its times alone.
    """
    now = time.time_ns()
    lines = [context]
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            lines.append(path)
            continue
        changed = status.st_ctime_ns
        tick = _TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
        if read_at and read_at - tick < changed < now + tick:
            return ""
        lines.append(f"{path} {status.st_ino} {status.st_size} {status.st_mtime_ns} {changed}")
    data = "\n".join(lines).encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def folders_below(top: str | os.PathLike[str], depth: int = _MAX_DEPTH) -> list[str]:
    """`top` and the folders under it. A folder's times change when a file comes or goes."""
    folders = [os.fspath(top)]
    if not depth:
        return folders
    try:
        with os.scandir(top) as entries:
            inner = [entry.path for entry in entries if entry.is_dir() and entry.name not in _SKIPPED_FOLDERS]
    except OSError:
        return folders
    for folder in inner:
        folders += folders_below(folder, depth - 1)
    return folders
