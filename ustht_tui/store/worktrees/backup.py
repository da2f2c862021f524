"""A linked worktree's pending thoughts, backed up in the repository's `.git/ustht/`.

An agent's sandbox may allow writing only to the worktree. So the backup is hard-linked into the store's `.tui/`,
and is rewritten in place. Git's record of the worktree holds the backup's id, and goes when the worktree does.
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ustht_tui.files import disk
from ustht_tui.files.document import cause_of
from ustht_tui.files.git import Checkout, line_in, worktree_records
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.entry import UNDATED
from ustht_tui.store.format import raw
from ustht_tui.store.format.layout import is_raw_file
from ustht_tui.store.store import Store

_FOLDER = "ustht"  # in the repository's git folder
_ID_FILE = "ustht-id"  # in git's record of a worktree; git gives the record's own name to later worktrees
_LINK = "pending.jsonl"  # in the store's `.tui/`


def _folder(store: Store, checkout: Checkout) -> Path:
    """Where this store's backups are. A repository can have several stores."""
    place = store.root.relative_to(checkout.top)
    return checkout.common_dir / _FOLDER / f"{zlib.crc32(bytes(place)):08x}"


@contextmanager
def updated_after(store: Store, notices: list[Message]) -> Iterator[None]:
    """Bring the backup up to date after a change. If it can't be written, refuse before the change is made.

    The caller holds the store's lock.
    """
    checkout = store.checkout
    if not (checkout and checkout.is_linked):
        yield
        return
    try:
        file = _open(store, checkout)
    except OSError as error:
        raise Refusal("git.no_backup", path=checkout.common_dir, cause=cause_of(error)) from error
    with file:
        yield
        try:
            _write_and_close(file, _contents(store))
        except OSError as error:
            notices.append(Message("git.backup_failed", path=checkout.common_dir, cause=cause_of(error)))


def update(store: Store, notices: list[Message]) -> None:
    """Start the backup, or catch up with the skill's scripts. Where it can't be written, only a change is refused."""
    if store.checkout and store.checkout.is_linked:
        with suppress(Refusal), store.journal.writing(), updated_after(store, notices):
            store.refresh()


def _open(store: Store, checkout: Checkout) -> BinaryIO:
    backup = _folder(store, checkout) / f"{_id_of(checkout)}.jsonl"
    if not backup.exists():
        backup.parent.mkdir(parents=True, exist_ok=True)
        backup.touch(mode=0o600)
    link = store.journal.state / _LINK
    if not _is_link_to(link, backup):
        try:
            link.unlink(missing_ok=True)
            os.link(backup, link)
        except OSError:  # the worktree is on another disk
            return open(backup, "r+b")
    return open(link, "r+b")


def _id_of(checkout: Checkout) -> str:
    path = checkout.git_dir / _ID_FILE
    if not line_in(path).isalnum():
        disk.write_state(path, os.urandom(8).hex().encode())
    return line_in(path)


def _is_link_to(link: Path, backup: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(link.lstat(), backup.lstat())
    return False


def _contents(store: Store) -> bytes:
    """One line of JSON a thought, so that a write that was cut short spoils only one."""
    rows = []
    for entry in store.pending():
        lines = raw.render(entry.text, entry.time, entry.dimension, store.dialect, shape=entry.shape)
        rows.append(json.dumps({"file": entry.block.name, "day": entry.date or UNDATED, "lines": lines}))
    return "".join(f"{row}\n" for row in rows).encode()


def _write_and_close(file: BinaryIO, contents: bytes) -> None:
    with file:
        if file.read(len(contents) + 1) != contents:
            file.seek(0)
            file.write(contents)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())


def left_behind(store: Store) -> list[Path]:
    """The backups of removed worktrees, if this store takes them over.

    The main checkout's does. A bare repository has none, so there any worktree's does.
    """
    checkout = store.checkout
    if not checkout or checkout.main:
        return []
    folder = _folder(store, checkout)
    backups = [folder / name for name in disk.names_in(folder)]  # first: an id is older than its backup
    if not backups or not os.access(folder, os.W_OK):  # one that can't be deleted would be taken again
        return []
    living = set()
    for record, top in worktree_records(checkout).items():
        if os.path.lexists(top / ".git") or os.path.lexists(record / "locked"):
            living.add(line_in(record / _ID_FILE))
    return [backup for backup in backups if backup.stem not in living]


def paths_behind(store: Store) -> list[Path]:
    """The files whose change could give `update` or `left_behind` something to do."""
    checkout = store.checkout
    if not checkout:
        return []
    folder = _folder(store, checkout)
    paths = [folder]
    if checkout.is_linked:
        raw_files = [store.root / name for name in store.files if is_raw_file(name)]
        paths += [store.root / "raw", *raw_files, *{path.parent for path in raw_files}]
    if not checkout.main and disk.names_in(folder):
        for record, top in worktree_records(checkout).items():
            paths += [top / ".git", record / "locked", record / _ID_FILE]
    return paths
