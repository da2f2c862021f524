"""Planning a purge: every entry with one of some wordings leaves the store, export included."""

import os
from collections.abc import Iterator
from pathlib import Path

from ustht_tui.files.document import read_document
from ustht_tui.files.history import CAPTURED, DONE, UNDONE
from ustht_tui.files.plan import Plan
from ustht_tui.files.record import Record
from ustht_tui.files.walk import walk
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.edit.verdicts import reword
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import filed, raw
from ustht_tui.store.format.dimension import DimensionFile
from ustht_tui.store.format.layout import is_raw_file
from ustht_tui.store.races.unsettled import hunk_entries
from ustht_tui.store.store import Store

_REWORDINGS = ("thoughts.edited", "shaping.restated", "shaping.was_split")


def plan_purge(store: Store, wordings: set[str], earlier: set[str]) -> Plan:
    """Remove every entry with one of the wordings, and have the undo history cleared.

    `earlier` are what those thoughts read before an edit. They go only from `export/`, which may predate the edit.
    """
    edits = StoreEdit(store, Message("thoughts.already"))
    copies = 0
    in_raw = (entry for name in store.files if is_raw_file(name) for entry in store.raw_file(name).entries)
    for entry in (*store.filed(), *in_raw):
        if _reads(entry, wordings):
            copies += 1
            edits.remove(entry)
        elif entry.shape.original in wordings:  # another part of the same split: its own words stay
            copies += 1
            _drop_original(edits, entry)
    for entry in _old_copies(store, wordings):
        copies += 1
        edits.remove(entry)
    plan = edits.finish()
    for file in exported(store):
        for entry in file.entries:
            if _reads(entry, wordings) or _reads(entry, earlier):
                copies += 1
                plan.edit(file.document, "list").remove(entry.start, entry.length)
            elif entry.shape.original in wordings:
                copies += 1
                lines = file.document.lines()[entry.start : entry.start + entry.length]
                lines = filed.with_text(lines, entry.text, entry.shape._replace(original=None))
                plan.edit(file.document, "list").replace(entry.start, entry.length, lines)
    if copies:
        plan.summary = Message("health.purged", count=len(wordings), copies=copies)
    plan.result["copies"] = copies
    plan.notes["forget"] = True
    return plan


def _old_copies(store: Store, wordings: set[str]) -> Iterator[Entry]:
    """These thoughts in earlier words, which a merge brought back. Left alone, they would be in force again."""
    for rivals in store.rivals():
        if rivals.choices and all(_reads(choice, wordings) for choice in rivals.choices):
            others = (entry for entry in rivals.entries if not _reads(entry, wordings))
            yield from (entry for entry in others if entry.shape.original not in wordings)


def _drop_original(edits: StoreEdit, entry: Entry) -> None:
    """Keep a restated entry, without the original words beside it."""
    shape = entry.shape._replace(original=None)
    if entry.in_mdbase:  # the caller comes to its line in `raw/` separately
        edits.rewrite(entry, filed.with_text(edits.lines_of(entry), entry.text, shape))
    else:
        reword(edits, entry, [entry.text], shape)


def _reads(entry: Entry, wordings: set[str]) -> bool:
    """Whether the entry has one of the wordings, perhaps with a `| suggested-dim:` ending left in its text."""
    return entry.text in wordings or raw.split_suffix(entry.text)[0] in wordings


def regular_files(folder: Path) -> Iterator[Path]:
    """The regular files at any depth below a folder, reached through no symlink."""
    if folder.is_symlink():
        return
    for inner, _, names in walk(folder):
        paths = (Path(inner, name) for name in sorted(names))
        yield from (path for path in paths if not os.path.islink(path) and os.path.isfile(path))


def exported(store: Store) -> Iterator[DimensionFile]:
    """The readable markdown files in `export/`, parsed as dimensions."""
    folder = store.root / "export"
    for path in regular_files(folder):
        try:
            if path.suffix.lower() == ".md":
                yield DimensionFile(read_document(path), f"mdbase/{path.relative_to(folder).as_posix()}")
        except Refusal:
            continue


def earlier_wordings(store: Store, wordings: set[str]) -> set[str]:
    """The wordings that these thoughts had before the edits in the undo history, except any that an entry has now."""
    known = set(wordings)
    for path in reversed(store.journal.history.stack(DONE, UNDONE, CAPTURED)):
        try:
            record = store.journal.load(path)
        except Refusal:
            continue
        change = record.summary.values.get("change", record.summary)
        if isinstance(change, Message) and change.code in _REWORDINGS:
            before = _texts(store, record, "old")
            after = _texts(store, record, "new")
            if not known.isdisjoint(after - before):
                known |= before - after
    return known - wordings - {entry.text for entry in store.entries()}


def _texts(store: Store, record: Record, side: str) -> set[str]:
    """The entries' texts on one side of a recorded change: `old` or `new`."""
    return {
        entry.text
        for file in record.files
        for hunk in file.hunks
        for entry, _ in hunk_entries(store.name_of(file.path), file, hunk.heading, getattr(hunk, side))
    }
