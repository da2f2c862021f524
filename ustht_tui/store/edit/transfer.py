"""Moving entries from one store to the other, as a plan for each. Neither function writes."""

from collections.abc import Mapping, Sequence, Set

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.edit import verdicts
from ustht_tui.store.edit.erase import exported
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import filed
from ustht_tui.store.merging import trail
from ustht_tui.store.ranks import shape_to_file
from ustht_tui.store.store import Store


def with_copies(store: Store, entries: Sequence[Entry]) -> list[Entry]:
    """The entries, and all others in mdbase with their wording. Those move too, so that the wording leaves whole."""
    texts = {entry.text for entry in entries}
    return list(dict.fromkeys([*entries, *(entry for entry in store.filed() if entry.text in texts)]))


def plan_arrival(
    target: Store,
    source: Store,
    dimensions: Mapping[Entry, str],
    summary: Message,
    *,
    is_chosen: bool,
    unreviewed: Set[Entry],
) -> Plan:
    """File entries of `source` in `target`, each in its dimension, with their dates and all their marks.

    `is_chosen` says that the person named the dimensions. An `unreviewed` entry takes its inbox record along, by
    which a revert puts it back in the inbox.
    """
    edits = StoreEdit(target, summary)
    reading = StoreEdit(source, summary)
    for entry, dimension in dimensions.items():
        dimension = verdicts.target_dimension(target, dimension)
        if entry.in_mdbase:
            lines = reading.lines_of(entry)
        else:
            shape = shape_to_file(entry, dimension, is_chosen=is_chosen)
            lines = filed.new_lines(entry.text, edits.dialect, shape=shape)
        edits.file_lines_of(entry, dimension, lines, entry.marks.state)
        if entry in unreviewed:
            records = [record for record in source.records(entry.date) if record.key == entry.key]
            for record in records[:1]:
                edits.add_record(record)
        if target.is_merged_by_union and target.trail.knows(entry):
            edits.note_return(entry, dimension)
    return edits.finish()


def plan_departure(store: Store, entries: Sequence[Entry], summary: Message) -> Plan:
    """Remove entries, with their inbox records and their copies in `export/`.

    The trail gets only their fingerprints, by which a line that a merge brings back is known to be gone.
    """
    edits = StoreEdit(store, summary)
    for entry in entries:
        edits.note_step(entry, entry.text, trail.IGNORED)
        edits.remove(entry)
        if entry.status == "pending":
            verdicts.note_racing_copy(edits, entry)
    texts = {entry.text for entry in entries}
    for day in store.days():
        for record in store.records(day):
            if record.text in texts:
                edits.remove(record)
    plan = edits.finish()
    for file in exported(store):
        for entry in file.entries:
            if entry.text in texts:
                plan.edit(file.document, "list").remove(entry.start, entry.length)
    return plan
