"""Taking over what a person did to a copy of a file, so that it is undoable and keeps an agent's writes."""

from contextlib import suppress

from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.files.record import describe
from ustht_tui.files.replay import replay
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store import lookup
from ustht_tui.store.edit import verdicts
from ustht_tui.store.edit.index import update_index
from ustht_tui.store.entry import Entry, Key
from ustht_tui.store.format.layout import is_dimension_file
from ustht_tui.store.races.unsettled import read_entries
from ustht_tui.store.store import Store


def follow(store: Store, key: Key, shown: Entry | None = None) -> Entry | None:
    """A thought wherever it is now: an agent may have sorted it in, perhaps under another date."""
    with suppress(Refusal):
        if shown:
            return lookup.current(store, [shown])[0]
    same = [entry for entry in store.entries() if entry.text == key[1]]
    return max(same, key=lambda entry: (entry.key == key, entry.is_current), default=None)


def apply_hand_edit(
    session: Session, original: Document, edited: list[str], thought: Key | None = None
) -> Plan:
    """`thought` is the one that the person set out to edit."""
    if not original.encoding.certain:
        raise Refusal("files.never_rewritten", path=original.path)
    change = FileChange(original, "text")
    change.set_lines(edited)
    if not original.path.is_relative_to(session.store.root):
        return change_files(session, lambda: _merged(change, read_document(original.path)))
    if thought and (reworded := _only_reworded(session.store, change, thought)):
        return change_store(session, lambda store: _reword(store, *reworded))
    return change_store(session, lambda store: _merged_in_store(store, change))


def _reword(store: Store, old: Entry, text: str) -> Plan:
    if not (entry := follow(store, old.key, old)):
        raise Refusal("thoughts.changed", what=old.text)
    return verdicts.edit(store, entry, text)


def _merged(change: FileChange, current: Document) -> Plan:
    plan = Plan(Message("app.file_edited", path=change.path.name))
    replay(plan, describe(change, change.result(), None), current)
    return plan


def _merged_in_store(store: Store, change: FileChange) -> Plan:
    name = store.name_of(change.path)
    plan = _merged(change, store.document(name) if name in store.files else read_document(change.path))
    for merged in plan.changes:
        merged.swept = True
    if plan.changes and is_dimension_file(name):
        update_index(store, plan)
    return plan


def _only_reworded(store: Store, change: FileChange, thought: Key) -> tuple[Entry, str] | None:
    """The entry and its new wording, if that is all that changed; then its record and references follow it."""
    name = store.name_of(change.path)
    before, after = (
        read_entries(name, change.document),
        read_entries(name, Document(change.path, change.result())),
    )
    pairs = [(old, new) for old, new in zip(before, after, strict=False) if old.text != new.text]
    if len(before) != len(after) or len(pairs) != 1 or pairs[0][0].key != thought:
        return None
    old, new = pairs[0]
    inside = all(old.start <= edit.start <= old.start + old.length - edit.length for edit in change.edits)
    same = (old.date, old.time, old.dimension, old.marks) == (new.date, new.time, new.dimension, new.marks)
    return (old, new.text) if inside and same else None
