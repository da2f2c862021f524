"""Where a store's backups are. Git's record of a linked worktree holds its backup's id, and goes when it does."""

import os
import zlib
from pathlib import Path

from ustht_tui.files import disk
from ustht_tui.files.git import Checkout, line_in, worktree_records
from ustht_tui.store.store_files import FOLDER, StoreFiles

_FOLDER = "ustht"  # in the repository's git folder
_ID_FILE = "ustht-id"  # in git's record of a worktree; git gives the record's own name to later worktrees
_MAIN_ID = "main"
_EARLIER_ID = "earlier"  # of a store that was deleted whole
WITHHELD = ".withheld"  # ends the name of a second file of rows: see `withheld_list.py`


def folder(store: StoreFiles, checkout: Checkout) -> Path:
    """Where this store's backups are. A repository can have several stores."""
    place = store.root.relative_to(checkout.top)
    return checkout.common_dir / _FOLDER / f"{zlib.crc32(bytes(place)):08x}"


def own_rows(store: StoreFiles, checkout: Checkout) -> Path:
    """This checkout's file of rows. Raises OSError if a linked worktree has no id and can't be given one."""
    return folder(store, checkout) / f"{_id_of(checkout)}.jsonl"


def earlier_rows(store: StoreFiles, checkout: Checkout) -> Path:
    """The file of rows of a store that was deleted whole."""
    return folder(store, checkout) / f"{_EARLIER_ID}.jsonl"


def copies_beside(rows: Path) -> Path:
    """The folder of copies that belongs to a file of rows. It can be read as a store."""
    return rows.with_suffix("") / FOLDER


def _id_of(checkout: Checkout) -> str:
    if not checkout.is_linked:
        return _MAIN_ID
    path = checkout.git_dir / _ID_FILE
    if not line_in(path).isalnum():
        disk.write_state(path, os.urandom(8).hex().encode())
    return line_in(path)


def of_removed_worktrees(store: StoreFiles) -> list[Path]:
    """The rows of removed worktrees, if this store takes them over.

    The main checkout's does. A bare repository has none, so there any worktree's does.
    """
    checkout = store.checkout
    if not checkout or checkout.main:
        return []
    backups = _of_linked_worktrees(store, checkout)  # first: an id is older than its backup
    # One that can't be deleted would be taken again.
    if not backups or not os.access(folder(store, checkout), os.W_OK):
        return []
    living = set()
    for record, top in worktree_records(checkout).items():
        if os.path.lexists(top / ".git") or os.path.lexists(record / "locked"):
            living.add(line_in(record / _ID_FILE))
    return [backup for backup in backups if backup.stem not in living]


def _of_linked_worktrees(store: StoreFiles, checkout: Checkout) -> list[Path]:
    backups = folder(store, checkout)
    rows = (backups / name for name in disk.names_in(backups) if name.endswith((".jsonl", WITHHELD)))
    return [path for path in rows if path.stem not in (_MAIN_ID, _EARLIER_ID)]


def signs_of_removal(store: StoreFiles, checkout: Checkout) -> list[Path]:
    """The files whose change could make `of_removed_worktrees` find more."""
    paths = [folder(store, checkout)]
    if not checkout.main and _of_linked_worktrees(store, checkout):
        for record, top in worktree_records(checkout).items():
            paths += [top / ".git", record / "locked", record / _ID_FILE]
    return paths
