"""Telling what git deleted of a store from what the person did, and putting back the files that git took.

A person deletes the file that they mean. `git clean -x` takes all that is ignored, so also a marker in `.tui/`.
"""

import os
import time
from pathlib import Path

from ustht_tui.files.document import signature_of
from ustht_tui.files.git import Checkout
from ustht_tui.store.backups import copies
from ustht_tui.store.backups.places import copies_beside
from ustht_tui.store.format import raw
from ustht_tui.store.format.layout import DEFINE, IGNORE_FILE, is_raw_file
from ustht_tui.store.merging import sharing
from ustht_tui.store.store_files import StoreFiles

MARKER = "backed-up"  # in the store's `.tui/`
_CLEAN_SECONDS = 0.2  # for a clean that has taken the marker to take the rest
_REFS = ("--ignore-missing", "--branches", "--remotes", "HEAD", "refs/stash")


class Deletions:
    """Who deleted what, since the backup whose rows are in the file `backup` was written."""

    def __init__(self, store: StoreFiles, checkout: Checkout, backup: Path) -> None:
        self._store = store
        self._copies = copies_beside(backup)
        self._is_marked = os.path.lexists(store.journal.state / MARKER)
        if not self._is_marked:
            time.sleep(_CLEAN_SECONDS)
            store.refresh()
        self.was_cleaned = not self._is_marked or self._lost_what_git_sees()
        is_recorded = sharing.recorded_level(store) in (sharing.APPROVED, sharing.NONE)
        self._is_private = is_recorded or sharing.is_guarded(store)
        reset = signature_of(checkout.git_dir / "ORIG_HEAD")
        written = signature_of(backup)
        self._was_reset = bool(reset and written and reset.modified_ns >= written.modified_ns)

    def _is_missing(self, name: str) -> bool:
        return os.path.lexists(self._copies / name) and not os.path.lexists(self._store.root / name)

    def _lost_what_git_sees(self) -> bool:
        """Whether a store that was never committed is left with only its ignored files, as by `git clean -fd`."""
        if not self._is_missing(DEFINE):
            return False
        return self._is_missing(IGNORE_FILE) or sharing.is_guarded(self._store)

    def is_new_store(self) -> bool:
        """Whether another store has been made in the place of the one that was backed up."""
        settings = self._store.files.get(DEFINE)
        copied = signature_of(self._copies / DEFINE)
        if self._is_marked or not (settings and copied) or copies.is_same(settings, copied):
            return False
        return DEFINE not in _ever_committed(self._store)

    def is_by_git(self, name: str) -> bool:
        """Whether it was git that deleted a file, or last wrote it."""
        if self.was_cleaned:
            return True
        if name in self._store.files:
            return self._store.is_from_git(name)
        if not is_raw_file(name):
            return False
        # A file that git sees can go without any other sign. The skill's may have been staged before it was private.
        return not self._is_private or (self._was_reset and raw.read_name(name).role == raw.AGENT)

    def files_to_put_back(self) -> list[str]:
        """The missing files that git deleted and doesn't have. Those that it has come with their branch or stash."""
        missing = filter(self._is_missing, copies.listing(self._copies))
        names = list(filter(self.is_by_git, missing))
        if not names:
            return []
        committed = _ever_committed(self._store)
        return [name for name in names if name not in committed]


def _ever_committed(store: StoreFiles) -> set[str]:
    """The names of the store's files in the history of any branch, or in the latest stash."""
    from ustht_tui.files.git_command import read_git  # not on the usual path of `add`

    names = ("--name-only", "--relative", "--no-renames", "--root", "-z", "--format=", "--no-show-signature")
    listed = read_git(store.root, "log", "--full-history", *names, *_REFS, "--", ".").output
    return set(os.fsdecode(listed).split("\0"))
