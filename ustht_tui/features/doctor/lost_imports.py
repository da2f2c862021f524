"""Imported entries that are gone. They have no raw line, so the undo history is the only witness."""

from collections.abc import Iterator

from ustht_tui.features.doctor.skill_limits import excerpt
from ustht_tui.features.importing.past import imported_here
from ustht_tui.messages import Message, Problem
from ustht_tui.store.edit.erase import earlier_wordings
from ustht_tui.store.store import Store


def lost_imports(store: Store) -> Iterator[Problem]:
    imported = {entry.text: entry for entry in imported_here(store)}
    kept = (*store.filed(), *store.ignored(), *store.pending()) if imported else ()
    present = {text for entry in kept for text in entry.wordings}
    if gone := imported.keys() - present:
        for text in sorted(gone - earlier_wordings(store, present)):
            entry = imported[text]
            message = Message("health.import_gone", source=entry.marks.source, what=excerpt(entry))
            yield Problem("warning", message, entry.path)
