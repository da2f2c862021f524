"""The record of what was reviewed in one store.

It is in the user's state folder, where neither git nor a sandboxed agent can change it. For each dimension file it
holds a copy from the last time that no change there waited for review, and the versions accepted or dropped since.
A version is one entry in one state: its wording, its place and whether it is struck out. It is stored as
[file, text, standing, date, topic, backlog state, source, [original, paths, until, pinned, guessed, guards, keywords]],
where the standing is active, struck, shelved (its dimension is deprecated) or prose. A *pair* is {"gone", "came"}.

    checksums, beyond_copies  each file's copy, and the pair by which the reviewed versions differ from the copies
    token, identity           by which the store is known again
    began, switches           the time of the first look; `skill` and `instant` as last reviewed
    git_mark, git_stamp       how far the reflog has been followed
    committed                 the pair that was committed while it waited
    contested                 the reviewed versions that were seen missing, and that nobody has decided about
    proposed                  the ids of the entries that were seen waiting
    lost                      for each branch, the pair that a reset made of the person's verdicts
    taken_by_git, pulled      the ids that git took away; the day on which a pull brought each id
    overruled                 the versions that a merge had put out of force
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ustht_tui.config.places import ledger_path
from ustht_tui.files import disk
from ustht_tui.files.document import checksum
from ustht_tui.messages import Refusal
from ustht_tui.review.mdbase.versions import (
    Delta,
    Version,
    dump_versions,
    load_versions,
    versions_of_bytes,
)

_FORMAT = 1
_RECORD = ledger_path(Path()).name


def ledger_folder(state: Path) -> Path:
    return ledger_path(state).parent


class Ledger:
    """Changes stay in memory until `save`."""

    def __init__(self, folder: Path, stored: dict[str, Any] | None = None) -> None:
        """Without `stored`, a new ledger in which nothing is reviewed."""
        stored = stored or {}
        self.folder = folder  # where its copies are
        self.token = str(stored.get("token") or os.urandom(16).hex())  # the store holds it too
        self.identity = dict[str, Any](stored.get("identity", {}))  # of the project's folder
        self.began = float(stored.get("began", 0))  # when this ledger was started
        self.switches = dict[str, str](stored.get("switches", {}))  # the reviewed `skill` and `instant`
        self.checksums = dict[str, str](stored.get("checksums", {}))  # of the copies, by name in the store
        self._beyond_copies = _load_delta(stored.get("beyond_copies"))
        self.git_mark: list[Any] = list(stored.get("git_mark", (0, "")))  # how far the reflog was followed
        self.git_stamp = str(stored.get("git_stamp", ""))  # changes when the reflog does
        # Changes that were committed to git without review.
        self.committed = _load_delta(stored.get("committed"))
        # Reviewed versions that an edit took out of mdbase, and that the person hasn't decided about.
        self.contested = load_versions(stored.get("contested", ()))
        self.proposed = set[str](stored.get("proposed", ()))  # ids of entries that waited at the last look
        # For each branch, the person's verdicts that `git reset` took back.
        self.lost = {branch: _load_delta(delta) for branch, delta in stored.get("lost", {}).items()}
        self.taken_by_git = set[str](stored.get("taken_by_git", ()))  # ids of entries that git removed
        self.pulled = dict[str, str](stored.get("pulled", {}))  # the day that a pull brought each id
        self.overruled = load_versions(stored.get("overruled", ()))  # old lines that a merge revived
        self._stored = json.dumps(stored)
        self._new_copies: dict[str, bytes] = {}  # by checksum
        self._reviewed: dict[str, set[Version]] = {}  # of the files that have been needed

    @classmethod
    def load(cls, folder: Path) -> "Ledger | None":
        """Read the ledger in a folder. None if there is none, or it is damaged."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            stored = json.loads((folder / _RECORD).read_bytes())
            if stored["version"] > _FORMAT:
                raise Refusal("files.newer_format", path=folder / _RECORD)
            ledger = cls(folder, stored)
            if set(map(_copy_name, ledger.checksums.values())) <= set(os.listdir(folder)):
                return ledger
        return None

    @property
    def saved_checksum(self) -> str | None:
        """That of the record as it was loaded, or last saved."""
        return checksum(self._stored.encode())

    def copy_of(self, name: str) -> bytes | None:
        """A dimension file's contents from the last time that nothing waited in it. None if it didn't exist."""
        if name not in self.checksums:
            return None
        key = self.checksums[name]
        if key in self._new_copies:
            return self._new_copies[key]
        return (self.folder / _copy_name(key)).read_bytes()

    @property
    def files_beyond_copies(self) -> set[str]:
        """The files whose reviewed versions may differ from their copy."""
        return self._beyond_copies.files | self._reviewed.keys()

    def reviewed(self, name: str) -> set[Version]:
        """The reviewed versions of a file. Changing the set changes the ledger."""
        if name not in self._reviewed:
            versions = set(versions_of_bytes(name, self.copy_of(name))) - self._beyond_copies.gone
            versions.update(version for version in self._beyond_copies.came if version.file == name)
            self._reviewed[name] = versions
        return self._reviewed[name]

    def has(self, version: Version) -> bool:
        """Whether a version is reviewed."""
        return version in self.reviewed(version.file)

    def apply(self, delta: Delta) -> Delta:
        """Count a change as reviewed, and return the part of it that wasn't already."""
        gone = frozenset(filter(self.has, delta.gone))
        came = frozenset(version for version in delta.came if not self.has(version))
        for version in gone:
            self.reviewed(version.file).remove(version)
        for version in came:
            self.reviewed(version.file).add(version)
        return Delta(gone, came)

    def accept(self, delta: Delta) -> Delta:
        """Apply the person's change, which is then neither committed unreviewed nor lost. Returns what was new."""
        self.committed = self.committed.difference(delta).undated_difference(Delta(came=delta.came))
        self.contested -= delta.gone
        self.proposed -= {version.id for version in delta.came}
        self.lost = {branch: lost.difference(delta.reversed()) for branch, lost in self.lost.items()}
        return self.apply(delta)

    def found_again(self, delta: Delta) -> Delta:
        """The part of a change that brings back what a reset or a stash took."""
        found = Delta()
        for lost in self.lost.values():
            found = found.union(delta.intersection(lost.reversed()))
        return found

    def take_copy(self, name: str, data: bytes | None) -> None:
        """Count exactly these contents of a file as reviewed."""
        self._reviewed.pop(name, None)
        self._beyond_copies = _outside(self._beyond_copies, {name})
        if data is None:
            self.checksums.pop(name, None)
            return
        key = str(checksum(data))
        self.checksums[name] = key
        self._new_copies[key] = data

    def renew_copy(self, name: str, data: bytes | None) -> None:
        """Replace a file's copy, without changing which of its versions are reviewed."""
        versions = self.reviewed(name)
        self.take_copy(name, data)
        self._reviewed[name] = versions

    def forget(self, wordings: set[str]) -> None:
        """For a purge: erase these wordings from every list in the record. The caller renews the copies."""
        deltas = (self.committed, *self.lost.values())
        known = (
            {version for delta in deltas for version in delta.gone | delta.came}
            | self.overruled
            | self.contested
        )
        for name in self.files_beyond_copies:
            known |= self.reviewed(name)
        doomed = frozenset(v for v in known if v.text in wordings or v.shape.original in wordings)
        self.apply(Delta(gone=doomed))
        self.overruled -= doomed
        self.contested -= doomed
        self.committed = self.committed.difference(Delta(doomed, doomed))
        self.lost = {branch: lost.difference(Delta(doomed, doomed)) for branch, lost in self.lost.items()}

    def move_to(self, folder: Path) -> None:
        """Have the next save write everything to another folder."""
        for name, key in self.checksums.items():
            self._new_copies[key] = self.copy_of(name) or b""
        self.folder = folder
        self._stored = ""

    def save(self) -> None:
        """Write what has changed. The record goes last, so that a kill leaves the earlier ledger whole."""
        record = json.dumps(self._to_json())
        if record == self._stored:
            return
        wanted = set(self.checksums.values())
        for key in wanted & self._new_copies.keys():
            disk.write_state(self.folder / _copy_name(key), self._new_copies[key])
        disk.write_state(self.folder / _RECORD, record.encode())
        self._stored = record
        kept = set(map(_copy_name, wanted))
        for name in disk.names_in(self.folder):
            if name.endswith(".copy") and name not in kept:
                disk.remove(self.folder / name)

    def _to_json(self) -> dict[str, Any]:
        beyond = _outside(self._beyond_copies, self._reviewed)
        for name, versions in self._reviewed.items():
            beyond = beyond.union(Delta.between(versions_of_bytes(name, self.copy_of(name)), versions))
        return {
            "version": _FORMAT,
            "token": self.token,
            "identity": self.identity,
            "began": self.began,
            "switches": self.switches,
            "checksums": self.checksums,
            "beyond_copies": beyond.to_json(),
            "git_mark": self.git_mark,
            "git_stamp": self.git_stamp,
            "committed": self.committed.to_json(),
            "contested": dump_versions(self.contested),
            "proposed": sorted(self.proposed),
            "lost": {branch: delta.to_json() for branch, delta in self.lost.items() if delta},
            "taken_by_git": sorted(self.taken_by_git),
            "pulled": self.pulled,
            "overruled": dump_versions(self.overruled),
        }


def _copy_name(key: str) -> str:
    return f"{key.replace(':', '-')}.copy"


def _load_delta(stored: Any) -> Delta:
    return Delta.from_json(stored) if stored else Delta()


def _outside(delta: Delta, names: Iterable[str]) -> Delta:
    """The part of a change that is in none of these files."""
    files = set(names)
    gone = frozenset(version for version in delta.gone if version.file not in files)
    came = frozenset(version for version in delta.came if version.file not in files)
    return Delta(gone, came)
