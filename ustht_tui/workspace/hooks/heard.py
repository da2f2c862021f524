"""Knowing words again that the prompt hook has captured."""

import time
import zlib

from ustht_tui.text.gist import gist
from ustht_tui.thoughts.entry import Entry, make_id
from ustht_tui.thoughts.store import Store
from ustht_tui.workspace.hooks.log import HookLog

_SAME_TURN_SECONDS = 24 * 3600  # within which the agent's `add` is taken to be of the same utterance


def gist_checksum(text: str) -> int:
    return zlib.crc32(gist(text).encode(errors="replace"))


def _is(entry: Entry, id: str) -> bool:
    return any(make_id(entry.date, wording) == id for wording in entry.wordings)


def heard_already(store: Store, log: HookLog, text: str, within: float = _SAME_TURN_SECONDS) -> Entry | None:
    """The thought that the hook made of these words, wherever it is by now."""
    checksum, now = gist_checksum(text), time.time()
    for heard in reversed(log.heard()):
        if heard.gist == checksum and now - heard.at < within:
            if pending := [entry for entry in store.day(heard.date).pending if _is(entry, heard.id)]:
                return pending[0]
            filed = (entry for copies in store.filed_on(heard.date).values() for entry in copies)
            return next((entry for entry in (*filed, *store.ignored()) if _is(entry, heard.id)), None)
    return None
