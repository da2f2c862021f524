"""What happened in a conversation besides its tellings, such as a compaction or a failure. It holds no prompt.

Each is a line of a file beside the conversation's log. Writing takes no lock, so a hook that failed to get one can too.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress

from ustht_tui.config.user_folders import HAPPENINGS
from ustht_tui.files.state import append_line, read_state, write_state

_MAX_BYTES = 64 * 1024  # past it, the older half goes


class Happening:
    """One such thing. `features/watching/timeline.py` lists the kinds."""

    def __init__(self, at: float, kind: str, values: dict[str, object]) -> None:
        self.at = float(at)
        self.kind = str(kind)
        self.values = dict(values)


def note_happening(stem: str, kind: str, values: dict[str, object]) -> None:
    """Add one for the conversation whose files have this stem. If it can't be written, it is left out."""
    path = stem + HAPPENINGS
    with suppress(OSError):
        append_line(path, json.dumps([time.time(), kind, values]))
        if os.path.getsize(path) > _MAX_BYTES:
            write_state(path, read_state(path)[-_MAX_BYTES // 2 :])


def read_happenings(stem: str) -> list[Happening]:
    """The oldest first. A damaged line is skipped."""
    found = []
    for line in read_state(stem + HAPPENINGS).splitlines():
        with suppress(TypeError, ValueError, RecursionError):
            found.append(Happening(*json.loads(line)))
    return found
