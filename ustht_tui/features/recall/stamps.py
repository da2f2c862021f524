"""Telling cheaply whether files have changed since they were indexed."""

import os
import time
import zlib
from collections.abc import Iterable
from pathlib import Path

_TICK_NS, _COARSE_TICK_NS = 20_000_000, 2_000_000_000
_MAX_DEPTH = 8


def stamp_of(paths: Iterable[str], context: str, read_at: int = 0) -> str:
    """Empty if a file changed after `read_at`, or so shortly before that a write could leave its times alone."""
    now, seen = time.time_ns(), [context]
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            seen.append(path)
            continue
        changed = status.st_ctime_ns
        tick = _TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
        if read_at and read_at - tick < changed < now + tick:
            return ""
        seen.append(f"{path} {status.st_ino} {status.st_size} {status.st_mtime_ns} {changed}")
    data = "\n".join(seen).encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def folders_below(top: Path | str, depth: int = _MAX_DEPTH) -> list[str]:
    """`top` too. A folder's times change when a file comes or goes."""
    try:
        with os.scandir(top) as scan:
            inner = [e.path for e in scan if depth and e.is_dir() and e.name not in (".git", "node_modules")]
    except OSError:
        inner = []
    return [str(top), *(path for folder in inner for path in folders_below(folder, depth - 1))]
