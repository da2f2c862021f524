"""Keeping a thought's way back to its message when its words are changed. Only a checksum of them is kept."""

import time
from contextlib import suppress
from pathlib import Path

from ustht_tui.features.capture.capture_log import gist_checksum
from ustht_tui.features.conversations.log import Heard, HookLog
from ustht_tui.store.entry import Entry

_EDITS = "edits"  # in place of a conversation's id


def note_edited(state: Path, entry: Entry, new_id: str) -> None:
    """Let the new id stand for the words that were said. The record has no tool unless a hook heard them."""
    if entry.shape.original or not entry.date or new_id == entry.id:
        return
    log = HookLog(state)
    said = Heard(entry.id, entry.date, "", time.time(), gist_checksum(entry.text))
    heard = {each.id: each for each in log.heard()}.get(entry.id, said)
    with suppress(OSError):  # the edit itself is made
        log.note_heard(_EDITS, heard._replace(id=new_id))
