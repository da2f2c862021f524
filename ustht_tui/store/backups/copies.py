"""The copies of a store's files and of its undo history, each by its name in the store.

They are hard links where the disk allows. So they take no room, and have at once what the skill's scripts or an
editor write to a file in place.
"""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ustht_tui import system
from ustht_tui.files import disk
from ustht_tui.files.document import Signature
from ustht_tui.store.format.layout import DEFINE, IGNORE_FILE, list_files
from ustht_tui.store.merging.sharing import GUARDS, PRIVATE_FOLDERS
from ustht_tui.store.store_files import StoreFiles

HISTORY = ".tui/history"
LOG = ".tui/log.jsonl"
_OTHERS = (*GUARDS, IGNORE_FILE, "config.toml", LOG)  # that `list_files` leaves out


def listing(root: Path) -> dict[str, Signature]:
    """The files to be copied of a store, or those in a folder of copies. No symlink is followed."""
    files, _ = list_files(root)
    records = [f"{HISTORY}/{name}" for name in disk.names_in(root / HISTORY)]
    linked = tuple(f"{folder}/" for folder in (".tui", *PRIVATE_FOLDERS) if (root / folder).is_symlink())
    for name in (*_OTHERS, *records):
        with suppress(OSError):
            status = os.lstat(f"{root}/{name}")
            if stat.S_ISREG(status.st_mode) and not name.startswith(linked):
                files[name] = Signature.of(status)
    return files


def is_same(one: Signature | None, other: Signature | None) -> bool:
    """Whether a file and its copy agree. On another disk their inodes differ."""
    return bool(one and other and one.size == other.size and one.modified_ns == other.modified_ns)


def update(store: StoreFiles, copies: Path) -> None:
    """Make the copies agree with the store. Raises OSError."""
    files = listing(store.root)
    copied = listing(copies)
    copies.parent.mkdir(mode=0o700, exist_ok=True)
    for name, signature in files.items():
        if not is_same(signature, copied.get(name)):
            _link(store.root / name, copies / name, copies.parent)
    for name in copied.keys() - files.keys():
        disk.remove(copies / name)


def _link(source: Path, target: Path, scratch: Path) -> None:
    """Put a hard link to a file, or else a copy, in the place of `target` at once. `scratch` is on the same disk."""
    staged = scratch / "linking.tmp"
    staged.unlink(missing_ok=True)
    disk.make_folders(target.parent)
    try:
        os.link(source, staged)
    except FileNotFoundError:  # deleted meanwhile
        return
    except OSError:
        import shutil

        shutil.copy2(source, staged)
    system.replace(staged, target)
    staged.unlink(missing_ok=True)  # renaming one link of a file over another leaves both


def put_back(store: StoreFiles, copies: Path, names: Iterable[str]) -> None:
    """Put these copies in the store, whose lock the caller holds. Raises OSError.

    The guards come first, so that git never sees a private file. The settings come last: while they are missing,
    the next process knows to go on.
    """
    for name in sorted(names, key=lambda name: (name not in GUARDS, name == DEFINE, name == IGNORE_FILE)):
        disk.confine(store.root / name, store.root)
        _link(copies / name, store.root / name, store.journal.state)


def overwrite(copies: Path, name: str, contents: bytes | None) -> None:
    """Replace or delete a file's copy, if it has one, ahead of the file itself."""
    if contents is None:
        disk.remove(copies / name)
    elif (copies / name).exists():
        disk.write_state(copies / name, contents)


def drop_history(copies: Path) -> None:
    disk.remove(copies / HISTORY)
    disk.remove(copies / LOG)
