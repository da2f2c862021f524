"""Whether a logged conversation is inside `/ustht ignore start`, counting what it was forked from.

An *interval* runs from that command until ignoring is ended, and nothing typed in it is recorded.
"""

from collections.abc import Iterable
from pathlib import Path

from ustht_tui.agents.fields import Record
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.transcripts.events import Forgot, Forked, Typed
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.agents.transcripts.records import read_records
from ustht_tui.text.ignoring import ignoring_in

_MAX_ANCESTORS = 100


def ends_ignoring(tool: str, log: Path) -> bool | None:
    """Whether an interval is open at the end of a log; None if the log doesn't tell."""
    reader = KNOWN_AGENTS[tool].logs
    if reader is None:
        return None
    return _is_open_after(reader, read_records(log), depth=0)


def ignoring_at(fork: Forked, depth: int = 0) -> bool | None:
    """Whether an interval was open where a conversation was forked; None if the parent's log is gone."""
    reader = KNOWN_AGENTS[fork.tool].logs
    if reader is None or depth > _MAX_ANCESTORS:
        return None
    shared = reader.records_before(fork)
    if shared is None:
        return None
    return _is_open_after(reader, shared, depth + 1)


def _is_open_after(reader: LogReader, records: Iterable[Record], depth: int) -> bool | None:
    """Whether an interval is open after these records; None if they don't go back far enough to tell.

    `depth` counts the forks that were followed to get here.
    """
    is_open = None
    is_whole = True  # the log goes back to the first message
    for event in reader.events(records):
        if isinstance(event, Forked):
            is_open = ignoring_at(event, depth)
            is_whole = False
        elif isinstance(event, Forgot) and is_open is None:  # a fork's copy may begin at a compaction
            is_whole = False
        elif isinstance(event, Typed):
            onward = ignoring_in(event.text).onward
            if onward is not None:
                is_open = onward
            elif is_open is None and is_whole:
                is_open = False
    return is_open
