"""Knowing words again that the prompt hook has captured."""

import time
import zlib
from collections.abc import Callable

from ustht_tui.features.conversations.log import HookLog
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.store.format import raw
from ustht_tui.store.store import Store
from ustht_tui.text.gist import gist

_SAME_TURN_SECONDS = 15 * 60  # within which the agent's `add` is of the same utterance


def gist_checksum(text: str) -> int:
    return zlib.crc32(gist(text).encode(errors="replace"))


def _is(entry: Entry, id: str) -> bool:
    return any(make_id(entry.date, wording) == id for wording in entry.wordings)


def heard_already(read_store: Callable[[], Store], log: HookLog, text: str) -> Entry | None:
    """The thought that the hook made of these words, if it is still current, or was heard and ignored a moment ago."""
    checksum = gist_checksum(text)
    if not (heard := next((heard for heard in reversed(log.heard()) if heard.gist == checksum), None)):
        return None
    store = read_store()
    if pending := [entry for entry in store.day(heard.date).pending if _is(entry, heard.id)]:
        return pending[0]
    filed = (entry for copies in store.filed_on(heard.date).values() for entry in copies)
    ignored = store.entries_on(heard.date, raw.IGNORED) if time.time() - heard.at < _SAME_TURN_SECONDS else []
    return next(
        (entry for entry in (*(e for e in filed if e.in_force), *ignored) if _is(entry, heard.id)), None
    )
