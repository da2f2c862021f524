"""When and how often each agent was told each entry, recalled it, or broke it. This outlasts the conversations' logs.

It is kept in their folder, and holds only ids, times and counts.
Hooks append to it without a lock. They import this, so it leaves `typing` and `pathlib` alone.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress

from ustht_tui import system
from ustht_tui.files.state import (
    AnyPath,
    append_line,
    make_private_folder,
    newest_first,
    read_state,
    remove_file,
    write_state,
)

TOLD = "told"
RECALLED = "recalled"
STOPPED = "stopped"  # by one of its guards
LET_THROUGH = "let_through"
SAID_AGAIN = "said_again"  # by the person, word for word; it is noted for no tool
_PREFIX = "usage"
_RECENT = f"{_PREFIX}.jsonl"
_FOLDED = f"{_PREFIX}-"  # and the time at which it was folded
_MAX_RECENT_BYTES = 256 * 1024
_MAX_TIMES = 50_000  # past it the oldest go, which are mostly those of entries that are gone

Usage = dict[tuple[str, str, str], float]  # the latest time, by what happened, tool and `source:id`
Counts = dict[tuple[str, str, str], int]  # how often, by the same


def note_usage(folder: AnyPath, how: str, tool: str, keys: Iterable[str]) -> None:
    """Record that a tool got these entries just now. In a sandbox that forbids the write, nothing is recorded."""
    entries = [key for key in keys if key.startswith("mdbase:")]
    if not entries:
        return
    recent = os.path.join(folder, _RECENT)
    with suppress(OSError):
        make_private_folder(folder)
        append_line(recent, json.dumps([time.time(), how, tool, entries]))
        if os.path.getsize(recent) > _MAX_RECENT_BYTES:
            _fold(folder)


def read_usage(folder: AnyPath) -> Usage:
    return _read(newest_first(folder, _PREFIX))[0]


def read_counts(folder: AnyPath) -> Counts:
    return _read(newest_first(folder, _PREFIX))[1]


def clear_usage(folder: AnyPath) -> None:
    for path in newest_first(folder, _PREFIX):
        remove_file(path)


def _read(paths: list[str]) -> tuple[Usage, Counts]:
    """The latest times and the counts in these files, whose lines may come in any order. A damaged line is skipped."""
    usage: Usage = {}
    counts: Counts = {}
    for path in paths:
        for line in read_state(path).splitlines():
            with suppress(TypeError, ValueError, RecursionError):
                at, how, tool, keys, *folded = json.loads(line)
                count = sum(folded) or 1  # only a folded line has one
                for key in keys:
                    if 0 < at < 2**32:
                        usage[how, tool, key] = max(at, usage.get((how, tool, key), 0))
                        counts[how, tool, key] = count + counts.get((how, tool, key), 0)
    return usage, counts


def _fold(folder: AnyPath) -> None:
    """Set the recent lines aside, and rewrite them and the older files as one, with each entry's times and counts.

    Only older files are removed, so that two processes that fold at once don't remove each other's.
    """
    own = os.path.join(folder, f"{_FOLDED}{time.time_ns()}.jsonl")
    system.replace(os.path.join(folder, _RECENT), own)
    older = [path for path in newest_first(folder, _FOLDED) if path < own]
    usage, counts = _read([own, *older])
    lines: dict[tuple[float, str, str, int], list[str]] = {}
    for (how, tool, key), at in sorted(usage.items(), key=lambda item: item[1])[-_MAX_TIMES:]:
        lines.setdefault((at, how, tool, counts[how, tool, key]), []).append(key)
    folded = (json.dumps([*head, keys, count]) for (*head, count), keys in lines.items())
    write_state(own, "\n".join(folded).encode())
    for path in older:
        remove_file(path)
