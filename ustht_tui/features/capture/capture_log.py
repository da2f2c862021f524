"""Recognising words that the prompt hook has already captured."""

import time
import zlib
from collections.abc import Callable

from ustht_tui.features.conversations.log import Heard, HookLog
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.store.format import raw
from ustht_tui.store.store import Store
from ustht_tui.text.gist import gist

_SAME_TURN_SECONDS = 15 * 60  # within which the agent's `add` is of the same utterance


def gist_checksum(text: str) -> int:
    """The same for a sentence with and without its lead-in, capitals and closing mark."""
    return zlib.crc32(gist(text).encode(errors="replace"))


def heard_already(read_store: Callable[[], Store], log: HookLog, text: str) -> Entry | None:
    """The thought that the hook made of these words, if it is still current, or was heard and ignored a moment ago.

    The store is read only if the log knows the words.
    """
    captured = log.heard()
    if not captured:
        return None
    checksum = gist_checksum(text)
    records = [heard for heard in captured if heard.gist == checksum]
    if not records:
        return None
    return _entry_for(read_store(), records[-1])


def _entry_for(store: Store, heard: Heard) -> Entry | None:
    for entry in store.day(heard.date).pending:
        if _ever_had_id(entry, heard.id):
            return entry
    candidates = []
    for copies in store.filed_on(heard.date).values():
        candidates += [entry for entry in copies if entry.in_force]
    if time.time() - heard.at < _SAME_TURN_SECONDS:
        candidates += store.entries_on(heard.date, raw.IGNORED)
    return next((entry for entry in candidates if _ever_had_id(entry, heard.id)), None)


def _ever_had_id(entry: Entry, id: str) -> bool:
    """Whether this is the entry's id, or was before it was restated."""
    return any(make_id(entry.date, wording) == id for wording in entry.wordings)
