"""Imported entries that are gone. They have no raw line, so the undo history is the only witness."""

from collections.abc import Iterator
from contextlib import suppress

from ustht_tui.files.history import DONE
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.thoughts.doctor.skill_limits import excerpt
from ustht_tui.thoughts.edit.erase import earlier_wordings
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.races.unsettled import hunk_entries
from ustht_tui.thoughts.store import Store

_SUMMARY_BYTES = 300  # a record begins with its summary


def lost_imports(store: Store) -> Iterator[Problem]:
    imported = {entry.text: entry for entry in _imported(store)}
    present = {e.text for e in (*store.filed(), *store.ignored(), *store.pending())} if imported else set()
    if gone := imported.keys() - present:
        for text in sorted(gone - earlier_wordings(store, present)):
            entry = imported[text]
            message = Message("health.import_gone", source=entry.marks.source, what=excerpt(entry))
            yield Problem("warning", message, entry.path)


def _imported(store: Store) -> Iterator[Entry]:
    journal = store.journal
    for path in journal.history.stack(DONE) if (journal.state / "imported").is_file() else ():
        with suppress(OSError, Refusal):
            if not path.is_file():
                continue
            with path.open("rb") as stored:
                if b'"upkeep.imported"' not in stored.read(_SUMMARY_BYTES):
                    continue
            for file in journal.load(path).files:
                for hunk in file.hunks:
                    found = hunk_entries(store.name_of(file.path), file, hunk.heading, hunk.new)
                    yield from (entry for entry, _ in found if entry.marks.source)
