"""The backup of a store that was deleted whole. That may have been meant, so it comes back only when asked for."""

from contextlib import suppress
from pathlib import Path

from ustht_tui.files import disk
from ustht_tui.files.document import cause_of
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.backups import copies, places
from ustht_tui.store.backups.rows import Row, add_lost, read_rows, row_of
from ustht_tui.store.format.layout import is_dimension_file
from ustht_tui.store.store_files import StoreFiles


def copied_store(rows: Path) -> StoreFiles:
    """The copies that belong to a file of rows, read as a store."""
    copied = StoreFiles(places.copies_beside(rows).parent)
    copied.refresh()
    return copied


def _count(rows: Path) -> int:
    """How many thoughts a backup holds."""
    copied = copied_store(rows)
    return len(read_rows(rows)) + len(copied.ignored()) + len(copied.filed())


def thoughts_left(store: StoreFiles) -> int:
    """How many thoughts are in the backup of a store that is missing."""
    with suppress(OSError, Refusal):
        if store.checkout and places.folder(store, store.checkout).is_dir():
            return _count(places.own_rows(store, store.checkout))
    return 0


def remove_backup(rows: Path) -> None:
    """Delete a file of rows, after the copies that belong to it."""
    disk.remove(places.copies_beside(rows).parent)
    disk.remove(rows)


def set_aside(store: StoreFiles) -> list[Message]:
    """For a new store: keep the backup of the one that was deleted out of it. Returns the notices."""
    if not store.checkout:
        return []
    with suppress(OSError, Refusal):
        rows = places.own_rows(store, store.checkout)
        count = _count(rows)
        if not count:
            remove_backup(rows)
            return []
        earlier = places.earlier_rows(store, store.checkout)
        copied = places.copies_beside(rows).parent
        if copied.exists():
            remove_backup(earlier)
            copied.replace(places.copies_beside(earlier).parent)
        rows.replace(earlier)
        return [Message("git.set_aside", count=count)]
    return []


def take_back(store: StoreFiles) -> Message | None:
    """Bring what was set aside into the store, which may be missing, and say so if there was any.

    No thought that the store has is overwritten: where a dimension has entries in both, the old ones join the inbox.
    """
    if not store.checkout:
        return None
    earlier = places.earlier_rows(store, store.checkout)
    if not earlier.exists():
        return None
    copied = copied_store(earlier)
    try:
        store.root.mkdir(exist_ok=True)
        with store.journal.writing():
            store.refresh()
            present = copies.listing(store.root)
            names = [
                name
                for name in copies.listing(copied.root)
                if name not in present or _is_empty_dimension(store, name)
            ]
            add_lost(store, [*read_rows(earlier), *_rows_outside(copied, names)])
            copies.put_back(store, copied.root, names)
            remove_backup(earlier)
    except OSError as error:
        raise Refusal("files.write_failed", path=earlier, cause=cause_of(error)) from error
    return Message("git.store_restored", path=store.root)


def _is_empty_dimension(store: StoreFiles, name: str) -> bool:
    return is_dimension_file(name) and not store.dimension_file(name).entries


def _rows_outside(copied: StoreFiles, names: list[str]) -> list[Row]:
    """Rows for the entries in force whose files can't be put back."""
    restored = set(names)
    entries = [entry for entry in copied.filed() if entry.in_force and entry.block.name not in restored]
    return [row_of(copied, entry) for entry in entries]


def drop_set_aside(store: StoreFiles) -> None:
    """Delete what was set aside. Raises OSError."""
    if store.checkout:
        remove_backup(places.earlier_rows(store, store.checkout))
