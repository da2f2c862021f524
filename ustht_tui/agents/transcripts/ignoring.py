"""Whether a logged conversation is inside `/ustht ignore start`, counting what it was forked from."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from ustht_tui.agents.tools import CLAUDE, CODEX, GEMINI
from ustht_tui.agents.transcripts import claude, codex, gemini
from ustht_tui.agents.transcripts.events import Event, Forgot, Forked, Typed
from ustht_tui.agents.transcripts.records import Logs, Record
from ustht_tui.text.ignoring import ignoring_in

_READERS = {CLAUDE.name: claude.events, CODEX.name: codex.events, GEMINI.name: gemini.events}
_MAX_ANCESTORS = 100


def ends_ignoring(tool: str, log: Path) -> bool | None:
    """Whether an interval is open at the end of a log; None if the log doesn't tell."""
    if tool not in _READERS:
        return None
    return _is_open_after(_READERS[tool](_records(log)), depth=0)


def ignoring_at(fork: Forked, depth: int = 0) -> bool | None:
    """Whether an interval was open where Codex forked; None if the parent's log is gone."""
    log = codex.find_log(fork.parent)
    if log is None or depth > _MAX_ANCESTORS:
        return None
    shared = takewhile(lambda record: codex.is_before(record, fork), _records(log))
    return _is_open_after(codex.events(shared), depth + 1)


def _records(log: Path) -> Iterable[Record]:
    return Logs([log], lambda done, total: None).records(log)


def _is_open_after(events: Iterable[Event], depth: int) -> bool | None:
    is_open = None
    is_whole = True  # the log goes back to the first message
    for event in events:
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
