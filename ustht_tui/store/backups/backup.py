"""A checkout's pending thoughts, backed up in the repository's `.git/ustht/`, which git never cleans.

An agent's sandbox may allow writing only to the working tree. So the backup is hard-linked into the store's `.tui/`,
and is rewritten in place. Git's record of a linked worktree holds the backup's id, and goes when the worktree does.

A backup has one row of JSON a thought, so that a write that was cut short spoils only one. Its last row is a stamp
of the raw files that it was made from.
"""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ustht_tui.files import disk
from ustht_tui.files.document import Signature, cause_of, read_bytes
from ustht_tui.files.git import Checkout, line_in, worktree_records
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.entry import UNDATED
from ustht_tui.store.format import raw
from ustht_tui.store.format.layout import is_raw_file, list_files
from ustht_tui.store.store import Store

_FOLDER = "ustht"  # in the repository's git folder
_ID_FILE = "ustht-id"  # in git's record of a worktree; git gives the record's own name to later worktrees
_MAIN_ID = "main"
_EARLIER = "earlier.jsonl"  # beside the backups: what was pending in a store that was deleted whole
_LINK = "pending.jsonl"  # in the store's `.tui/`
LOST = "lost.jsonl"  # in the store's `.tui/`: rows whose lines git took away, until they are rescued
_MAX_BYTES = 512 * 1024 * 1024


class Row(NamedTuple):
    """A pending thought in a backup."""

    file: str  # the raw file that held it
    day: str
    lines: tuple[str, ...]


def read_rows(path: Path) -> list[Row]:
    """A backup's thoughts. A line that can't be read is passed over."""
    rows = []
    for line in _read(path).splitlines():
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            row = json.loads(line)
            rows.append(Row(str(row["file"]), str(row["day"]), tuple(map(str, row["lines"]))))
    return rows


def _read(path: Path) -> bytes:
    return read_bytes(path, _MAX_BYTES)[0] or b""


def _spelled(rows: Iterable[Row]) -> bytes:
    return "".join(f"{json.dumps(row._asdict())}\n" for row in rows).encode()


def _stamp(files: dict[str, Signature]) -> bytes:
    """The last line of a backup that is up to date with these files. A hash of numbers is the same in each run."""
    signatures = frozenset(signature for name, signature in files.items() if name.startswith("raw/"))
    return b'{"stamp": %d}\n' % hash(signatures)


def _folder(store: Store, checkout: Checkout) -> Path:
    """Where this store's backups are. A repository can have several stores."""
    place = store.root.relative_to(checkout.top)
    return checkout.common_dir / _FOLDER / f"{zlib.crc32(bytes(place)):08x}"


def _path(store: Store, checkout: Checkout) -> Path:
    """This checkout's backup. Raises OSError if a linked worktree has no id and can't be given one."""
    return _folder(store, checkout) / f"{_id_of(checkout)}.jsonl"


def _id_of(checkout: Checkout) -> str:
    if not checkout.is_linked:
        return _MAIN_ID
    path = checkout.git_dir / _ID_FILE
    if not line_in(path).isalnum():
        disk.write_state(path, os.urandom(8).hex().encode())
    return line_in(path)


@contextmanager
def updated_after(store: Store, notices: list[Message]) -> Iterator[None]:
    """Bring the backup up to date after a change. The caller holds the lock, and has read the store.

    If it can't be written, a linked worktree refuses the change, since it may be removed before any hook runs.
    The main checkout goes on, and the next hook or command outside the sandbox catches up.
    """
    checkout = store.checkout
    file = None
    if checkout:
        try:
            rows = _caught_up(store, _path(store, checkout))
            file = _open(store, checkout)
        except OSError as error:
            if checkout.is_linked:
                raise Refusal("git.no_backup", path=checkout.common_dir, cause=cause_of(error)) from error
    if not (checkout and file):
        yield
        return
    with file:
        before = store.files
        yield
        changed = {name for name, _ in before.items() ^ store.files.items()}
        days = {raw.read_name(name).day for name in changed if is_raw_file(name)}
        rows = [row for row in rows if raw.read_name(row.file).day not in days]
        rows += _pending_rows(store, sorted(days))
        try:
            _write_and_close(file, _spelled(rows) + _stamp(store.files))
        except OSError as error:
            notices.append(Message("git.backup_failed", path=checkout.common_dir, cause=cause_of(error)))


def update(store: Store, notices: list[Message]) -> None:
    """Start the backup, or catch up with git and the skill's scripts. Where it can't be written, do nothing."""
    with suppress(OSError, Refusal):
        if store.checkout and _is_behind(store, store.checkout):
            with store.journal.writing():
                store.refresh()
                with updated_after(store, notices):
                    pass


def _is_behind(store: Store, checkout: Checkout) -> bool:
    """Whether `update` has anything to do. It takes no lock, and parses nothing."""
    backup = _path(store, checkout)
    files, _ = list_files(store.root)
    if not backup.exists():
        return checkout.is_linked or store.journal.state.is_dir() or any(map(is_raw_file, files))
    return not (_read(backup).endswith(_stamp(files)) and _is_link_to(store.journal.state / _LINK, backup))


def _caught_up(store: Store, backup: Path) -> list[Row]:
    """The rows of the inbox as it is now. Those of the backup that git took away are set apart for rescue.

    A line that has left a file which git didn't write was removed on purpose, by hand or by the skill.
    """
    saved = read_rows(backup)
    if _read(backup).endswith(_stamp(store.files)):
        return saved
    rows = _pending_rows(store, store.days())
    present = set(rows)
    missing = [row for row in saved if row not in present]
    from_git = set(filter(store.is_from_git, {row.file for row in missing}))
    lost = [row for row in missing if row.file in from_git]
    if lost and _is_writable(store, backup):  # rows that can't be dropped would be rescued again and again
        _add_lost(store, lost)
    return rows


def _is_writable(store: Store, backup: Path) -> bool:
    return _is_link_to(store.journal.state / _LINK, backup) or os.access(backup, os.W_OK)


def _add_lost(store: Store, rows: list[Row]) -> None:
    path = store.journal.state / LOST
    waiting = read_rows(path)
    known = set(waiting)
    disk.write_state(path, _spelled([*waiting, *(row for row in rows if row not in known)]))


def _pending_rows(store: Store, days: list[str]) -> list[Row]:
    rows = []
    for day in days:
        for entry in store.day(day).pending:
            lines = raw.render(entry.text, entry.time, entry.dimension, store.dialect, shape=entry.shape)
            rows.append(Row(entry.block.name, entry.date or UNDATED, tuple(lines)))
    return rows


def _open(store: Store, checkout: Checkout) -> BinaryIO:
    backup = _path(store, checkout)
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


def _is_link_to(link: Path, backup: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(link.lstat(), backup.lstat())
    return False


def _write_and_close(file: BinaryIO, contents: bytes) -> None:
    with file:
        if file.read(len(contents) + 1) != contents:
            file.seek(0)
            file.write(contents)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())


def set_aside(store: Store) -> list[Message]:
    """For a new store: keep the backup of the one that was deleted out of its inbox. Returns the notices."""
    with suppress(OSError, Refusal):
        if store.checkout:
            backup = _path(store, store.checkout)
            count = len(read_rows(backup))
            if count:
                backup.replace(backup.with_name(_EARLIER))
                return [Message("git.set_aside", count=count)]
    return []


def take_back(store: Store) -> None:
    """Have the thoughts that were set aside rescued."""
    if not store.checkout:
        return
    earlier = _folder(store, store.checkout) / _EARLIER
    try:
        with store.journal.writing():
            _add_lost(store, read_rows(earlier))
            earlier.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal("files.write_failed", path=earlier, cause=cause_of(error)) from error


def drop_set_aside(store: Store) -> None:
    """Delete the thoughts that were set aside."""
    if store.checkout:
        with suppress(OSError):
            (_folder(store, store.checkout) / _EARLIER).unlink()


def all_backups(store: Store) -> list[Path]:
    """This store's backups, of every checkout."""
    if not store.checkout:
        return []
    folder = _folder(store, store.checkout)
    return [folder / name for name in disk.names_in(folder)]


def left_behind(store: Store) -> list[Path]:
    """The files of rows that this store is to rescue: its own lost ones, and removed worktrees' backups."""
    lost = store.journal.state / LOST
    found = _of_removed_worktrees(store)
    if os.path.isfile(lost):
        found.append(lost)
    return found


def _of_removed_worktrees(store: Store) -> list[Path]:
    """The backups of removed worktrees, if this store takes them over.

    The main checkout's does. A bare repository has none, so there any worktree's does.
    """
    checkout = store.checkout
    if not checkout or checkout.main:
        return []
    backups = _of_linked_worktrees(store)  # first: an id is older than its backup
    # One that can't be deleted would be taken again.
    if not backups or not os.access(_folder(store, checkout), os.W_OK):
        return []
    living = set()
    for record, top in worktree_records(checkout).items():
        if os.path.lexists(top / ".git") or os.path.lexists(record / "locked"):
            living.add(line_in(record / _ID_FILE))
    return [backup for backup in backups if backup.stem not in living]


def _of_linked_worktrees(store: Store) -> list[Path]:
    return [path for path in all_backups(store) if path.stem != _MAIN_ID and path.name != _EARLIER]


def paths_behind(store: Store) -> list[Path]:
    """The files whose change could give `update` or `left_behind` something to do."""
    checkout = store.checkout
    if not checkout:
        return []
    inbox = [store.root / name for day in store.days() for name in store.open_names(day)]
    folders = {store.root / "raw", *(path.parent for path in inbox)}
    paths = [_folder(store, checkout), *sorted(folders), *inbox]
    if not checkout.main and _of_linked_worktrees(store):
        for record, top in worktree_records(checkout).items():
            paths += [top / ".git", record / "locked", record / _ID_FILE]
    return paths
