"""The stored form of a change: enough to finish it after a crash, and to undo it later."""

from __future__ import annotations

import json
import zlib
from binascii import a2b_base64, b2a_base64
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.files.document import read_bytes
from ustht_tui.files.plan import FileChange, Kind
from ustht_tui.messages import Message, Refusal

FORMAT_VERSION = 1
_MAX_RECORD_BYTES = 512 * 1024 * 1024


class Hunk(NamedTuple):
    """One edit, with what is needed to find its place once other lines have moved."""

    old_start: int
    new_start: int
    old: list[str]
    new: list[str]
    heading: str  # the nearest heading above
    previous: str  # the nearest line above that isn't blank

    def reversed(self) -> Hunk:
        return Hunk(self.new_start, self.old_start, self.new, self.old, self.heading, self.previous)


class FileState(NamedTuple):
    """One side of a change. `checksum` is None where the file doesn't exist."""

    checksum: str | None
    encoding: str
    bom: str
    open_end: bool
    content: str | None  # base64, where the change isn't made of line edits

    @property
    def data(self) -> bytes | None:
        return None if self.content is None else a2b_base64(self.content)


class FileRecord(NamedTuple):
    path: Path
    kind: Kind
    mode: int | None
    before: FileState
    after: FileState
    hunks: list[Hunk]

    def reversed(self) -> FileRecord:
        hunks = [hunk.reversed() for hunk in self.hunks]
        return self._replace(before=self.after, after=self.before, hunks=hunks)


class Record(NamedTuple):
    stamp: int  # nanoseconds since the epoch; also the change's name
    summary: Message
    stack: str  # where it goes in the history: see `history.py`
    replaces: str | None  # the history file that this change undoes or redoes
    files: list[FileRecord]
    notes: dict[str, Any]


def checksum(data: bytes | None) -> str | None:
    return None if data is None else f"{len(data)}:{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def describe(change: FileChange, result: bytes | None, mode: int | None) -> FileRecord:
    document = change.document
    whole = change.data is not None or (change.delete and change.kind == "text")
    original = document.data if document.exists else None

    def state(data: bytes | None, encoding: Any, open_end: bool) -> FileState:
        content = b2a_base64(data, newline=False).decode() if whole and data is not None else None
        return FileState(checksum(data), encoding.name, encoding.bom.hex(), open_end, content)

    ends = tuple(end.encode(change.encoding.name) for end in "\r\n")
    return FileRecord(
        change.path,
        change.kind,
        mode,
        state(original, document.encoding, change.was_open_ended),
        state(result, change.encoding, bool(result and not result.endswith(ends))),
        [] if whole else _hunks(change),
    )


def _hunks(change: FileChange) -> list[Hunk]:
    lines, hunks = change.ended_lines, []
    shift, scanned, heading, previous = 0, 0, "", ""
    for start, count, new in change.edits:
        above = range(start - 1, scanned - 1, -1)
        heading = next((lines[i].strip() for i in above if lines[i].startswith("#")), heading)
        previous = next((lines[i].strip() for i in above if lines[i].strip()), previous)
        hunks.append(Hunk(start, start + shift, lines[start : start + count], new, heading, previous))
        shift += len(new) - count
        scanned = start + count
    return hunks


def dump(record: Record, root: Path | None) -> bytes:
    files = [
        {
            **file._asdict(),
            "path": file.path.relative_to(root).as_posix() if root else str(file.path),
            "before": file.before._asdict(),
            "after": file.after._asdict(),
        }
        for file in record.files
    ]
    stored = {"version": FORMAT_VERSION, **record._asdict(), "summary": record.summary.to_json()}
    return json.dumps({**stored, "files": files}, ensure_ascii=False).encode("utf-8", "surrogatepass")


def load(path: Path, root: Path | None) -> Record:
    """A record may come from a cloned repository, so its shape and its paths are checked."""
    try:
        stored = json.loads((read_bytes(path, _MAX_RECORD_BYTES)[0] or b"").decode("utf-8", "surrogatepass"))
        if stored["version"] > FORMAT_VERSION:
            raise Refusal("files.newer_format", path=path)
        files = [_load_file(file, root) for file in stored["files"]]
        replaces = stored["replaces"] and Path(stored["replaces"]).name
        if not (stored["stack"] or "none").isalpha():
            raise ValueError(stored["stack"])
        summary = Message.from_json(stored["summary"])
        return Record(int(stored["stamp"]), summary, stored["stack"], replaces, files, dict(stored["notes"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Damaged("files.bad_journal", path=path) from error


class Damaged(Refusal):
    """A record that can't be trusted."""


def _load_file(stored: dict[str, Any], root: Path | None) -> FileRecord:
    path = Path(stored["path"])
    if root and (path.anchor or ".." in path.parts or not path.parts or "\0" in stored["path"]):
        raise ValueError(path)
    hunks = [Hunk(int(a), int(b), old, new, str(c), str(d)) for a, b, old, new, c, d in stored["hunks"]]
    for hunk in hunks:
        "".join(hunk.old + hunk.new)  # raises unless these are lists of strings
    before, after = FileState(**stored["before"]), FileState(**stored["after"])
    for state in (before, after):
        "".encode(state.encoding), bytes.fromhex(state.bom), state.data
    mode = stored["mode"] and stored["mode"] & 0o777
    return FileRecord(root / path if root else path, stored["kind"], mode, before, after, hunks)
