"""Making one entry again of those that a merge made of a thought."""

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.thoughts.edit.store_edit import StoreEdit
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.merging.rivals import Rivals, outcome_of
from ustht_tui.thoughts.merging.trail import place_of
from ustht_tui.thoughts.store import Store


def keep_one(edits: StoreEdit, rivals: Rivals, kept: Entry) -> None:
    for entry in rivals.entries:
        if entry is kept:
            continue
        if entry.in_mdbase:
            edits.unfile(entry)
        elif entry.status == "pending":
            edits.withdraw(entry)
        else:
            edits.rewrite(entry, [])
    # Or the raw line of a wording that lost would pass for a lost thought.
    lost = {entry.key for entry in rivals.entries if entry.text != kept.text}
    for date in {date for date, _ in lost}:
        for record in edits.store.records(date):
            if record.key in lost:
                edits.rewrite(record, [])


def answer(store: Store, rivals: Rivals, kept: Entry | None) -> Plan:
    """With no entry to keep, all stay, as separate thoughts."""
    if kept is None:
        edits = StoreEdit(store, Message("git.kept_all", what=rivals.choices[0].text))
        for entry in rivals.choices:
            edits.note_repeat(entry.date, entry.text)
        return edits.finish()
    edits = StoreEdit(store, Message("git.kept", outcome=outcome_of(kept), what=kept.text))
    keep_one(edits, rivals, kept)
    for entry in rivals.choices:
        if entry is not kept:
            edits.note_step(entry, kept.text, place_of(kept))
    return edits.finish()
