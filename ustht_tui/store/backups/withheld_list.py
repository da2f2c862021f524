"""The list of the thoughts that wait in mdbase, withheld from git.

It is beside the checkout's backup, and is rescued like that when a worktree is removed. In a sandbox it is in `.tui/`.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ustht_tui.files import disk
from ustht_tui.store.backups import places
from ustht_tui.store.backups.rows import contents_of, read_rows, row_of, spelled
from ustht_tui.store.entry import Block, Entry
from ustht_tui.store.format import raw
from ustht_tui.store.store_files import StoreFiles


def _paths(store: StoreFiles) -> list[Path]:
    """Where the list can be, the better place first."""
    paths = []
    if store.checkout:
        with suppress(OSError):
            paths.append(places.own_rows(store, store.checkout).with_suffix(places.WITHHELD))
        if not store.journal.state.is_symlink():
            paths.append(store.journal.state / f"pending{places.WITHHELD}")
    return paths


def exists(store: StoreFiles) -> bool:
    return any(path.exists() for path in _paths(store))


def read(store: StoreFiles) -> list[Entry]:
    thoughts = []
    for path in _paths(store):
        for row in read_rows(path):
            entries, _ = raw.parse(list(row.lines), Block(path, f"raw/{row.day}.md"), "pending")
            thoughts += entries
    return thoughts


def write(store: StoreFiles, thoughts: Iterable[Entry]) -> None:
    """Replace the list, in the first place that can be written."""
    rows = (row_of(store, thought)._replace(file=places.WITHHELD) for thought in thoughts)
    contents = spelled(sorted(set(rows)))
    for path in _paths(store):
        with suppress(OSError):
            if not contents:
                disk.remove(path)
            elif contents_of(path) != contents:
                disk.write_state(path, contents)
                path.chmod(0o600)
            contents = b""
