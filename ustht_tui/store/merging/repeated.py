"""Telling words that the person said again from a line that a merge doubled."""

from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw
from ustht_tui.store.merging.trail import repeat_mark
from ustht_tui.store.store_files import StoreFiles


def is_repeated(store: StoreFiles, entry: Entry) -> bool:
    """Whether the trail, or a mark in that day's inbox, says that the person repeated this thought."""
    if store.trail.is_repeated(entry):
        return True
    mark = repeat_mark(entry.text)
    return any(store.document(name).may_contain(mark) for name in store.names_on(entry.date, raw.OURS))
