"""Resolving *rivals*: the several entries that a git merge made of one thought."""

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import stamps
from ustht_tui.store.merging.rivals import Rivals, outcome_of
from ustht_tui.store.merging.trail import DECLINED, place_of
from ustht_tui.store.store import Store


def keep_one(edits: StoreEdit, rivals: Rivals, kept: Entry) -> None:
    """Remove the rivals of `kept`, and the records of their other wordings."""
    for entry in rivals.entries:
        if entry is not kept:
            edits.remove(entry)
    # Declined, not changed into the kept one. Of two different answers, the one merged last would win unasked.
    for entry in rivals.choices:
        if entry is not kept:
            edits.note_step(entry, entry.text, DECLINED)
    if kept.status != "ignored" and any(entry.status == "ignored" for entry in rivals.entries):
        edits.note_no_longer_ignored(kept)
    # Another person's answer may remove the line, and so may a rebase that replays an earlier step away from it.
    if rivals.is_question or (kept.in_mdbase and edits.store.trail.was_ever_left(kept)):
        _hold_in_place(edits, kept)
    _settle_records(edits, rivals, kept)


def _hold_in_place(edits: StoreEdit, kept: Entry) -> None:
    """Add a comment after an entry. A union merge keeps a removed line if the other side has a change beside it."""
    comment = f"<!-- kept after a merge, {stamps.today()} -->"
    edits.change(kept.block.name).insert(kept.start + kept.length, [comment])


def _settle_records(edits: StoreEdit, rivals: Rivals, kept: Entry) -> None:
    """Remove the records of the wordings that lost. If `kept` is filed and has no record, it gets one of theirs."""
    # Left there, the inbox line of a rejected wording would be reported as a thought that went missing.
    lost = {entry.key for entry in rivals.entries if entry.text != kept.text}
    records = [record for date in {date for date, _ in lost} for record in edits.store.records(date)]
    lacks_record = kept.in_mdbase and all(record.key != kept.key for record in records)
    for record in records:
        if record.key not in lost:
            continue
        if lacks_record and record.date == kept.date:
            edits.rewrite_record(record, kept.text, kept.shape)
            lacks_record = False
        else:
            edits.remove(record)


def answer(store: Store, rivals: Rivals, kept: Entry | None) -> Plan:
    """Settle a merge's question by keeping one entry. With none to keep, all stay, as separate thoughts."""
    if kept is None:
        edits = StoreEdit(store, Message("git.kept_all", what=rivals.choices[0].text))
        for entry in rivals.choices:
            if entry.in_mdbase:
                edits.note_repeat(entry.date, entry.text)
            else:
                edits.note_said_again(entry.date, entry.text)
        return edits.finish()
    edits = StoreEdit(store, Message("git.kept", outcome=outcome_of(kept), what=kept.text))
    keep_one(edits, rivals, kept)
    if store.trail.is_outdated(kept):
        edits.note_step(kept, kept.text, place_of(kept))
    return edits.finish()
