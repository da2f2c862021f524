"""Keeping a checkout's backup in step with its store.

An agent's sandbox may allow writing only to the working tree. So the file of rows is hard-linked into the store's
`.tui/`, and is rewritten in place. It ends in a stamp of the store's files only if the copies are up to date too.
"""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ustht_tui.files import disk
from ustht_tui.files.document import Document, Signature, cause_of
from ustht_tui.files.git import Checkout
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.backups import copies, places
from ustht_tui.store.backups.cleaning import MARKER, Deletions
from ustht_tui.store.backups.rows import LOST, Row, add_lost, contents_of, read_rows, row_of, spelled
from ustht_tui.store.format import raw
from ustht_tui.store.format.layout import is_raw_file, list_files
from ustht_tui.store.store import Store

_LINK = "pending.jsonl"  # in the store's `.tui/`
_STAMP_START = b'{"stamp": '


def _stamp(store: Store, files: dict[str, Signature]) -> bytes:
    """The last line of a backup that is up to date with these files. A hash of numbers is the same in each run."""
    records = zlib.crc32(os.fsencode(" ".join(disk.names_in(store.journal.history.folder))))
    return b"%b%d}\n" % (_STAMP_START, hash((frozenset(files.values()), records)))


def _is_current(store: Store, backup: Path, files: dict[str, Signature]) -> bool:
    is_marked = os.path.lexists(store.journal.state / MARKER)
    return is_marked and contents_of(backup).endswith(_stamp(store, files))


@contextmanager
def updated_after(
    store: Store, plan: Plan, notices: list[Message], *, takes_back: bool = False
) -> Iterator[None]:
    """A context for applying a plan, after which the backup is up to date. The caller holds the lock.

    What a plan `takes_back` leaves the backup first, so that no kill lets it return.

    If the rows can't be written, a linked worktree refuses a change to its inbox, since it may be removed before any
    hook runs. The main checkout goes on, and the next hook or command outside the sandbox catches up.
    """
    checkout = store.checkout
    file = None
    if checkout:
        try:
            backup = places.own_rows(store, checkout)
            rows = _caught_up(store, checkout, notices)
            file = _open(store, backup)
        except OSError as error:
            if checkout.is_linked and any(is_raw_file(store.name_of(change.path)) for change in plan.changes):
                raise Refusal("git.no_backup", path=checkout.common_dir, cause=cause_of(error)) from error
    if plan.notes.get("forget"):
        forget(store, plan)
    if not (checkout and file):
        yield
        return
    with file:
        if takes_back:
            _write_ahead(store, plan, file, rows, backup)
        before = store.files
        yield
        changed = {name for name, _ in before.items() ^ store.files.items()}
        days = {raw.read_name(name).day for name in changed if is_raw_file(name)}
        rows = [row for row in rows if raw.read_name(row.file).day not in days]
        contents = spelled([*rows, *_pending_rows(store, sorted(days))])
        with suppress(OSError):  # in a sandbox
            copies.update(store, places.copies_beside(backup))
            contents += _stamp(store, store.files)
        try:
            _rewrite(file, contents)
        except OSError as error:
            notices.append(Message("git.backup_failed", path=checkout.common_dir, cause=cause_of(error)))


def forget(store: Store, purge: Plan | None = None) -> None:
    """Delete the copied history and a deleted store's backup, and apply a purge to the copies. Refuses if it can't."""
    from ustht_tui.store.backups.deleted_store import drop_set_aside

    checkout = store.checkout
    if not (checkout and places.folder(store, checkout).is_dir()):
        return
    try:
        drop_set_aside(store)
        copied = places.copies_beside(places.own_rows(store, checkout))
        copies.drop_history(copied)
        if purge:
            _overwrite_copies(store, purge, copied)
    except OSError as error:
        raise Refusal("git.backup_unpurged", path=checkout.common_dir, cause=cause_of(error)) from error


def _overwrite_copies(store: Store, plan: Plan, copied: Path) -> None:
    for change in plan.changes:
        copies.overwrite(copied, store.name_of(change.path), change.result())


def _write_ahead(store: Store, plan: Plan, file: BinaryIO, rows: list[Row], backup: Path) -> None:
    """Take out of the backup what a plan is about to take out of the store."""
    results = {store.name_of(change.path): change.result() for change in plan.changes}
    staying: set[Row] = set()
    for name in filter(is_raw_file, results):
        after = raw.RawFile(Document(store.root / name, results[name]), name)
        staying.update(row_of(store, entry) for entry in after.entries)
    with suppress(OSError):
        _rewrite(file, spelled(row for row in rows if row.file not in results or row in staying))
        _overwrite_copies(store, plan, places.copies_beside(backup))


def update(store: Store, notices: list[Message]) -> None:
    """Start the backup, or catch up with git and the skill's scripts. Where it can't be written, do nothing."""
    with suppress(OSError, Refusal):
        if store.checkout and _is_behind(store, store.checkout):
            with store.journal.writing():
                notices += store.journal.recover()  # or half of a purge would be backed up
                store.refresh()
                with updated_after(store, Plan(Message("thoughts.already")), notices):
                    pass


def _is_behind(store: Store, checkout: Checkout) -> bool:
    """Whether `update` has anything to do. It takes no lock, and parses nothing."""
    backup = places.own_rows(store, checkout)
    files, _ = list_files(store.root)
    if not backup.exists():
        return checkout.is_linked or store.journal.state.is_dir() or any(map(is_raw_file, files))
    return not (_is_current(store, backup, files) and _is_link_to(store.journal.state / _LINK, backup))


def _caught_up(store: Store, checkout: Checkout, notices: list[Message]) -> list[Row]:
    """Put back the files that git took, set apart for rescue the rows that it took, and return the inbox's rows.

    What git didn't take was removed on purpose, by hand or by the skill.
    """
    backup = places.own_rows(store, checkout)
    if _is_current(store, backup, store.files):
        return read_rows(backup)
    if not _is_writable(store, backup):  # what can't be dropped from it would be put back again and again
        return _pending_rows(store, store.days())
    deletions = Deletions(store, checkout, backup)
    if deletions.is_new_store():
        from ustht_tui.store.backups.deleted_store import set_aside

        notices += set_aside(store)
        return _pending_rows(store, store.days())
    restored = _put_back_files(store, backup, deletions)
    rows = _pending_rows(store, store.days())
    notices += _notices_of(restored, rows)
    present = set(rows)
    missing = [row for row in read_rows(backup) if row not in present]
    by_git = set(filter(deletions.is_by_git, {row.file for row in missing} - restored))
    lost = [row for row in missing if row.file in by_git]
    if lost:
        add_lost(store, lost)
    return rows


def _put_back_files(store: Store, backup: Path, deletions: Deletions) -> set[str]:
    """Put back the copies of the files that git took, and return their names."""
    names = deletions.files_to_put_back()
    if _STAMP_START not in contents_of(backup)[-40:]:  # the rows are newer than the copies
        names = [name for name in names if not (is_raw_file(name) and name.startswith("raw/"))]
    if names:
        copies.put_back(store, places.copies_beside(backup), names)
        store.refresh()
    return set(names)


def _notices_of(restored: set[str], rows: list[Row]) -> list[Message]:
    """What to say of the files that were put back."""
    notices = []
    pending = sum(row.file in restored for row in rows)
    if pending:
        notices.append(Message("git.restored", count=pending))
    decided = [name for name in restored if name.endswith(".md") and not name.startswith("raw/")]
    if decided:
        notices.append(Message("git.files_restored", count=len(decided)))
    return notices


def _is_writable(store: Store, backup: Path) -> bool:
    return _is_link_to(store.journal.state / _LINK, backup) or os.access(backup, os.W_OK)


def _pending_rows(store: Store, days: list[str]) -> list[Row]:
    return [row_of(store, entry) for day in days for entry in store.day(day).pending]


def _open(store: Store, backup: Path) -> BinaryIO:
    """Open the file of rows for rewriting, and mark the store as backed up."""
    if not backup.exists():
        backup.parent.mkdir(parents=True, exist_ok=True)
        backup.touch(mode=0o600)
    path = store.journal.state / _LINK
    if not _is_link_to(path, backup):
        try:
            path.unlink(missing_ok=True)
            os.link(backup, path)
        except OSError:  # the worktree is on another disk
            path = backup
    marker = store.journal.state / MARKER
    if _is_writable(store, backup) and not os.path.lexists(marker):
        disk.write_state(marker, b"")
    return open(path, "r+b")


def _is_link_to(link: Path, backup: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(link.lstat(), backup.lstat())
    return False


def _rewrite(file: BinaryIO, contents: bytes) -> None:
    file.seek(0)
    if file.read(len(contents) + 1) != contents:
        file.seek(0)
        file.write(contents)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def left_behind(store: Store) -> list[Path]:
    """The files of rows that this store is to rescue: its own lost ones, and removed worktrees'."""
    lost = store.journal.state / LOST
    found = places.of_removed_worktrees(store)
    if os.path.isfile(lost):
        found.append(lost)
    return found


def paths_behind(store: Store) -> list[Path]:
    """The files, besides mdbase, whose change could give `update` or `left_behind` something to do."""
    if not store.checkout:
        return []
    inbox = [store.root / name for day in store.days() for name in store.open_names(day)]
    folders = {store.root / "raw", store.root / "ignored", *(path.parent for path in inbox)}
    marker = store.journal.state / MARKER
    return [marker, *sorted(folders), *inbox, *places.signs_of_removal(store, store.checkout)]
