"""Reversing a recorded change on the store as it is now."""

from pathlib import Path

from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.files.record import FileRecord, Record
from ustht_tui.files.replay import Conflict, is_unchanged, replay
from ustht_tui.messages import Message
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry, LineKey
from ustht_tui.store.format import raw
from ustht_tui.store.format.layout import INDEX, is_dimension_file, is_raw_file
from ustht_tui.store.merging import sharing
from ustht_tui.store.races.unsettled import adds_marker, hunk_entries, is_inbox_file
from ustht_tui.store.store import Store


def reverse(store: Store, record: Record, summary: Message) -> Plan:
    """Plan the undoing of a recorded change. Raises Conflict if a line that it needs has changed.

    The index is put back only if it and the dimension files are as the change left them, and is otherwise
    recomputed. The `.gitignore` files that the change added to keep the inbox private stay.
    """
    edits = StoreEdit(store, summary)
    files = {store.name_of(file.path): file.reversed() for file in record.files}
    if record.notes.get(sharing.KEEPS_GUARDS):
        files = {name: file for name, file in files.items() if name not in sharing.GUARDS}
    index = files.pop(INDEX, None)
    exact = all(
        is_unchanged(file, store.document(name)) for name, file in files.items() if is_dimension_file(name)
    )
    if index and exact and is_unchanged(index, store.document(INDEX)):
        replay(edits.plan, index, store.document(INDEX))
    taken: set[Entry] = set()
    for name, file in files.items():
        if file.kind != "list":
            listed = name in store.files or is_raw_file(name) or is_dimension_file(name)
            document = store.document(name) if listed else read_document(file.path)
            replay(edits.plan, file, document)
            if is_raw_file(name) or is_dimension_file(name):
                edits.plan.sweep(file.path)
        elif name.startswith("export/"):  # a copy, which may have been exported anew or deleted since
            if file.path.exists():
                replay(edits.plan, file._replace(kind="derived"), read_document(file.path))
        elif not is_inbox_file(name):
            _replay_entries(edits, name, file)
        elif not _replayed_in_place(edits, name, file):
            _redirect(edits, name, file, taken)
    for folder in record.notes.get("folders", ()):
        edits.plan.prune(Path(folder))
    return edits.finish()


def _replay_entries(edits: StoreEdit, name: str, file: FileRecord) -> None:
    """Replay a change to a file of entries, and note the thoughts that it touches.

    A conflict in a record file, which only keeps the inbox lines of approved thoughts, is ignored.
    """
    is_record = is_raw_file(name) and raw.read_name(name).role == raw.RECORD
    try:
        replay(edits.plan, file, edits.store.document(name))
    except Conflict:
        if not is_record:  # someone may have tidied raw/, which needn't stop the undo
            raise
    else:
        edits.change(name)
    if is_record:
        return
    for hunk in file.hunks:
        for lines in (hunk.old, hunk.new):
            edits.keys.update(entry.key for entry, _ in hunk_entries(name, file, hunk.heading, lines))


def _replayed_in_place(edits: StoreEdit, name: str, file: FileRecord) -> bool:
    """Try to undo a change in the inbox file itself, and say whether that worked.

    The file must be ustht's own and not the agent's. If it is or was marked as processed, it must be unchanged
    since.
    """
    store = edits.store
    if raw.read_name(name).role != raw.OURS:
        return False
    marked = store.is_processed(name) or adds_marker(file.reversed()) or adds_marker(file)
    if marked and not is_unchanged(file, store.document(name)):
        return False
    try:
        _replay_entries(edits, name, file)
    except Conflict:
        return False
    return True


def _redirect(edits: StoreEdit, name: str, file: FileRecord, taken: set[Entry]) -> None:
    """Undo a change to an inbox file that can't be edited in place. `file` is already reversed.

    Lines that come back are appended to ustht's own file for the day. Lines that go are removed from whichever file
    has them now, and added to `taken` so that none is removed twice.
    """
    store = edits.store
    pending: dict[LineKey, list[Entry]] = {}
    for entry in store.day(raw.read_name(name).day).pending:
        if entry not in taken:
            pending.setdefault(entry.line_key, []).append(entry)
    for hunk in file.hunks:
        for entry, lines in hunk_entries(name, file, hunk.heading, hunk.old):
            if not pending.get(entry.line_key):
                line = hunk.old_start + entry.offset
                raise Conflict("files.line_changed", path=file.path, line=line, text=lines[0])
            found = pending[entry.line_key].pop()
            taken.add(found)
            edits.withdraw(found)
        for entry, _ in hunk_entries(name, file, hunk.heading, hunk.new):
            edits.put_back(entry)
    if adds_marker(file.reversed()) and is_unchanged(file, store.document(name)):
        edits.change(name).remove(0)
    edits.mark_emptied |= adds_marker(file)
