"""Applying a person's edit of a file's copy to the file, so that it can be undone and keeps an agent's writes."""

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
    """Find a thought wherever it is now: an agent may have sorted it in, perhaps under another date.

    `shown` is its entry as it stood on the screen, which is tried first.
    """
    if shown:
        with suppress(Refusal):
            return lookup.current(store, [shown])[0]
    _, text = key
    same_text = [entry for entry in store.entries() if entry.text == text]
    return max(same_text, key=lambda entry: (entry.key == key, entry.is_current), default=None)


def apply_hand_edit(
    session: Session, original: Document, edited: list[str], thought: Key | None = None
) -> Plan:
    """Make the changes from `original` to the `edited` lines in the file as it is now.

    `thought` is the one that the person set out to edit. If only its wording changed, that is applied as an `edit`.
    """
    if not original.encoding.certain:
        raise Refusal("files.never_rewritten", path=original.path)
    change = FileChange(original, "text")
    change.set_lines(edited)
    if not original.path.is_relative_to(session.store.root):
        return change_files(session, lambda: _merged(change, read_document(original.path)))
    reworded = _only_reworded(session.store, change, thought) if thought else None
    if reworded:
        return change_store(session, lambda store: _reword(store, *reworded))
    return change_store(session, lambda store: _merged_in_store(store, change))


def _reword(store: Store, old: Entry, text: str) -> Plan:
    """Plan to give the thought of `old` this text, wherever it is now. Refuses if it is gone."""
    entry = follow(store, old.key, old)
    if not entry:
        raise Refusal("thoughts.changed", what=old.text)
    return verdicts.edit(store, entry, text)


def _merged(change: FileChange, current: Document) -> Plan:
    """Plan the change on the file's current text, which others may have edited meanwhile."""
    plan = Plan(Message("app.file_edited", path=change.path.name))
    replay(plan, describe(change, change.result(), None), current)
    return plan


def _merged_in_store(store: Store, change: FileChange) -> Plan:
    """Like `_merged`, for a file of the store: also guard against agents' writes, and update mdbase's index."""
    name = store.name_of(change.path)
    current = store.document(name) if name in store.files else read_document(change.path)
    plan = _merged(change, current)
    for merged in plan.changes:
        merged.swept = True  # keep the replaced file, to rescue what an agent adds to it meanwhile
    if plan.changes and is_dimension_file(name):
        update_index(store, plan)
    return plan


def _only_reworded(store: Store, change: FileChange, thought: Key) -> tuple[Entry, str] | None:
    """The thought's entry and its new wording, if that is all that changed.

    Such a change is made as an `edit`, so that the thought's record and references follow it.
    """
    name = store.name_of(change.path)
    before = read_entries(name, change.document)
    after = read_entries(name, Document(change.path, change.result()))
    if len(before) != len(after):
        return None
    reworded = [(old, new) for old, new in zip(before, after, strict=True) if old.text != new.text]
    if len(reworded) != 1:
        return None
    old, new = reworded[0]
    if old.key != thought:
        return None
    end = old.start + old.length
    if any(edit.start < old.start or edit.start + edit.length > end for edit in change.edits):
        return None
    if (old.date, old.time, old.dimension, old.marks) != (new.date, new.time, new.dimension, new.marks):
        return None
    return old, new.text
