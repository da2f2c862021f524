"""The entries that git isn't to store: this checkout's private thoughts, filed in mdbase and not yet reviewed.

Git takes a file with such an entry for unchanged, and may overwrite it. So each is listed, beside the backup, until it
is reviewed or back in the inbox.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from ustht_tui.files import disk
from ustht_tui.files.document import signature_of
from ustht_tui.files.git import Checkout
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.messages import Message
from ustht_tui.review.mdbase.look import Look
from ustht_tui.review.mdbase.versions import Version, versions_of_bytes
from ustht_tui.store.backups import withheld_list
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw
from ustht_tui.store.merging import sharing
from ustht_tui.store.merging.git_filter import ALL_REVIEWED
from ustht_tui.store.merging.trail import fingerprint
from ustht_tui.store.store import Store

_COMPARED = (
    "compared"  # in `.tui/`: the files with withheld entries, as they were when git was told to look again
)
_STORED_AS = ("HEAD:", ":0:", ":2:", ":3:")  # the last two are the sides of a conflict


def find(store: Store, look: Look) -> dict[Version, Entry]:
    """Each version that is withheld, with its thought's line in a private folder."""
    checkout = store.checkout
    unreviewed = {v for v in look.entries if v.standing != "prose" and not look.ledger.has(v)}
    if not (checkout and unreviewed) or sharing.level_of(store) == sharing.ALL:
        return {}
    private = _private_thoughts(store)
    found = {}
    for version in _newly_filed(store, look, unreviewed):
        thought = private.get(version.text) or private.get(version.shape.original or "")
        if thought and version.id not in look.ledger.taken_by_git:
            found[version] = thought
    stored = _stored_by_git(store, checkout, {version.file for version in found})
    return {version: thought for version, thought in found.items() if version.text not in stored}


def _private_thoughts(store: Store) -> dict[str, Entry]:
    """The lines of `raw/` and `ignored/`, by each of their wordings."""
    roles = (raw.IGNORED, raw.AGENT, raw.OURS, raw.RECORD)
    entries = (entry for day in store.days() for entry in store.entries_on(day, *roles))
    return {wording: entry for entry in entries for wording in entry.wordings}


def _newly_filed(store: Store, look: Look, unreviewed: set[Version]) -> set[Version]:
    """Leave out the versions that stand for a reviewed entry, which git would otherwise see as deleted.

    Only the trail shows a rewording. A private thought may well look like one.
    """
    if not look.waiting.gone:
        return unreviewed
    reviewed = {version.text for version in look.waiting.gone}
    wordings = store.trail.with_later_wordings(reviewed)
    return {v for v in unreviewed if fingerprint(v.text) not in wordings and v.shape.original not in reviewed}


def _stored_by_git(store: Store, checkout: Checkout, names: Iterable[str]) -> set[str]:
    """The wordings that git has in these files already. Leaving one out would make a fresh checkout look edited."""
    from ustht_tui.files.git_objects import read_objects

    wanted = {f"{place}{_path_in(store, checkout, name)}": name for name in names for place in _STORED_AS}
    stored = read_objects(checkout.top, list(wanted))
    return {version.text for key, data in stored.items() for version in versions_of_bytes(wanted[key], data)}


def _path_in(store: Store, checkout: Checkout, name: str) -> str:
    return (store.root / name).relative_to(checkout.top).as_posix()


def left_out_of(store: Store, look: Look, name: str) -> bytes:
    """A dimension file without its withheld entries, which are listed first."""
    from ustht_tui.store.edit.placement import place_lines

    file = store.dimension_file(name)
    found = {version: thought for version, thought in find(store, look).items() if version.file == name}
    if not found:
        return file.document.contents or b""
    withheld_list.write(store, [*withheld_list.read(store), *found.values()])
    change = FileChange(file.document, "list")
    place_lines(
        change, file, {}, [entry for version in found for entry in look.entries[version]], store.dialect
    )
    return change.result() or b""


def keep_up(store: Store, look: Look) -> None:
    """After a look: update the list, and have git compare the files again whose stored form may have changed.

    That runs git, which may run the filter, so the caller must not hold the ledger's lock.
    """
    checkout = store.checkout
    if not checkout or store.is_personal or store.git_is_at_work or look.unreadable:
        return
    found = find(store, look)
    mark_all_reviewed(store, not (found or look.waiting.came))
    listed = withheld_list.read(store)
    if not (found or listed):
        return
    staying = [*found.values(), *_dropped(store, look, listed)]
    released = {thought.text for thought in listed} - {thought.text for thought in staying}
    names = {version.file for version in found}
    names.update(entry.block.name for entry in store.filed() if not released.isdisjoint(entry.wordings))
    if _compare_again(store, checkout, names, even_if_unchanged=bool(released)):
        withheld_list.write(store, staying)
    else:
        withheld_list.write(store, [*listed, *staying])


def mark_all_reviewed(store: Store, is_so: bool = True) -> None:
    """Tell the filter whether it can pass the dimension files as they were last read."""
    path = store.journal.state / ALL_REVIEWED
    newest = max(
        (file.modified_ns for name, file in store.files.items() if name.startswith("mdbase/")), default=0
    )
    marked = signature_of(path)
    if not store.checkout or store.journal.state.is_symlink() or not store.journal.state.is_dir():
        return
    with suppress(OSError):
        if not is_so:
            disk.remove(path)
        elif not marked or marked.modified_ns != newest + 1:
            disk.write_state(path, b"")
            os.utime(path, ns=(newest + 1, newest + 1))


def _compare_again(store: Store, checkout: Checkout, names: set[str], *, even_if_unchanged: bool) -> bool:
    """Have git read these files anew, and say whether that worked.

    By their sizes and times alone it would miss a kept entry, or list a file in which it then finds no change.
    """
    from ustht_tui.files.git_index import clear_file_times

    path = store.journal.state / _COMPARED
    signatures = ascii([store.files.get(name) for name in sorted(names)]).encode()
    with suppress(OSError):
        if not even_if_unchanged and path.read_bytes() == signatures:
            return True
    if not clear_file_times(checkout.top, [_path_in(store, checkout, name) for name in names]):
        return False
    with suppress(OSError):
        disk.write_state(path, signatures)
    return True


def _dropped(store: Store, look: Look, listed: Iterable[Entry]) -> list[Entry]:
    """The records of the listed thoughts that have left mdbase without a verdict."""
    filed = {wording for entry in store.filed() for wording in entry.wordings}
    records = []
    for thought in listed:
        ignored = {entry.text for entry in store.entries_on(thought.date, raw.IGNORED)}
        if thought.text in filed or thought.text in ignored or thought.id in look.ledger.taken_by_git:
            continue
        if not any(version.text == thought.text for version in look.waiting.gone):
            records += [record for record in store.records(thought.date) if record.text == thought.text]
    return list(dict.fromkeys(records))


def dropped(store: Store, look: Look) -> list[Entry]:
    """The records of the withheld thoughts that git has overwritten, once it has finished."""
    if store.git_is_at_work or look.unreadable:
        return []
    return _dropped(store, look, withheld_list.read(store))


def plan_return(store: Store, look: Look) -> Plan:
    """Put the withheld thoughts that git has overwritten back in the inbox."""
    from ustht_tui.store.edit.store_edit import StoreEdit

    records = dropped(store, look)
    edits = StoreEdit(store, Message("withheld.returned", count=len(records)))
    for record in records:
        edits.rewrite(record, [])
        edits.put_back(record)
    return edits.finish()
