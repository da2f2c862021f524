"""The last reviewed copy of each watched file. Projects share them, as they share the user's own files.

Hooks import this at every prompt, so it imports next to nothing.
"""

import json
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.config.places import state_folder
from ustht_tui.files.document import checksum, read_bytes
from ustht_tui.messages import Refusal

MAX_FILE_BYTES = 1024 * 1024
MAX_TOTAL_BYTES = 64 * 1024 * 1024


class Copy(NamedTuple):
    """A file as it was last reviewed. The fields are stored under these names."""

    checksum: str | None = None  # None: there was no such file
    data: bytes | None = None  # None also where the file was too large to keep
    mode: int | None = None
    committed: str | None = None  # the checksum of an edit that was committed while it waited
    shelved_from: str | None = None  # the commit at which git took reviewed, uncommitted work away
    shelved: bytes = b""  # that work, so that it is known when a stash brings it back
    left_at: Sequence[str] = ()  # the last commits that held the file as reviewed when HEAD left them

    @classmethod
    def of(cls, data: bytes | None, mode: int | None = None) -> "Copy":
        return cls(mode=mode).holding(data)

    def holding(self, data: bytes | None) -> "Copy":
        """This copy with other contents. Of a large file, only the checksum is kept."""
        fits = data is not None and len(data) <= MAX_FILE_BYTES
        return self._replace(checksum=checksum(data), data=data if fits else None)

    @property
    def is_whole(self) -> bool:
        """Whether the file can be reverted to it: it has the contents, or says that there was no file."""
        return self.data is not None or self.checksum is None

    def to_bytes(self) -> bytes:
        """A line of JSON, then the contents as they are, where a purge can find a wording."""
        size = None if self.data is None else len(self.data)
        head = self._asdict() | {"data": size, "shelved": None}
        return json.dumps(head).encode() + b"\n" + (self.data or b"") + self.shelved


def folder() -> Path:
    """Where the copies and their tables are kept."""
    return state_folder() / "reviewed"


def place_of(real: Path) -> Path:
    """Where a file's copy is kept, named by cheap hashes of its real path."""
    name = bytes(real)
    return folder() / "copies" / f"{zlib.crc32(name):08x}{zlib.adler32(name):08x}{zlib.crc32(name[::-1]):08x}"


def load(place: Path) -> Copy | None:
    """Read a copy, or None. Of a damaged one only the checksum is trusted, so that it can never be reverted to."""
    with suppress(Refusal, ValueError, LookupError, TypeError):
        line, _, rest = (read_bytes(place)[0] or b"").partition(b"\n")
        head = json.loads(line)
        size = head["data"] or 0
        data = rest[:size]
        sound = head["data"] is not None and checksum(data) == head["checksum"]
        return Copy(**head | {"data": data if sound else None, "shelved": rest[size:]})
    return None


def save(place: Path, data: bytes) -> None:
    """Write a copy or a table, which only the user can read."""
    from ustht_tui.files import disk

    if not place.parent.is_dir():
        folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        place.parent.mkdir(exist_ok=True, mode=0o700)
    disk.write_state(place, data)
    place.chmod(0o600)


def mode_of(path: Path) -> int | None:
    """The file's permission bits, if it can be reached."""
    try:
        return path.stat().st_mode & 0o777
    except OSError:
        return None


def read_table(name: str) -> dict[str, dict[str, Any]]:
    """Read one of three tables. One that is missing or damaged is empty.

    `roots`: the folders and single files that are watched. `files`: what was found in them.
    `projects`: how to recognise each project's folder.
    """
    with suppress(Refusal, ValueError):
        table = json.loads(read_bytes(folder() / f"{name}.json")[0] or b"")
        if isinstance(table, dict) and all(isinstance(row, dict) for row in table.values()):
            return table
    return {}


def write_table(name: str, table: dict[str, dict[str, Any]]) -> None:
    save(folder() / f"{name}.json", json.dumps(table).encode())


def room_left(files: dict[str, dict[str, Any]]) -> int:
    """How many more bytes of copies may be kept, given the table of files."""
    return int(MAX_TOTAL_BYTES - sum(row.get("size", 0) for row in files.values()))


def root_of(real: Path, roots: dict[str, Any]) -> str | None:
    """The innermost watched root that holds the file."""
    name = str(real)
    while name not in roots:
        parent = os.path.dirname(name)
        if parent == name:
            return None
        name = parent
    return name


def has_looked_at(project: Path) -> bool:
    """Whether the first reviewed copies were taken in this project."""
    return any(root.get("project") == str(project) for root in read_table("roots").values())
