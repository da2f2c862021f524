"""The stored form of a change: enough to finish it after a crash, and to undo it later.

A record is one JSON object. A release that meets a higher `version` leaves it alone, and asks to be upgraded.

    version, stamp    1, and nanoseconds since 1970
    summary           {"code", "values"}: the message, in no language yet
    stack             done, undone, captured (by `ustht add`), or empty for what is only logged
    replaces          the history file that this change undoes or redoes, or null
    files[].path      relative to `.ustht/`, or absolute outside a store; `mode` is permission bits or null
    files[].kind      how undo meets a changed file: text needs each block whole, list finds items one by one,
                      and derived skips a conflict
    files[].before    with `after`: checksum (null if absent), encoding, bom, open_end, and base64 content if whole
    files[].hunks     [old start, new start, old lines, new lines, heading above, line above], counting from 0

Its notes are:

    notes.folders       folders that the change created; notes.prune are those to remove if it empties them
    notes.copies        [date, text, count]: how often a touched thought was in mdbase before
    notes.racing        [raw file, date, text]: a copy that the skill's sortin may have filed a moment before
    notes.rescued       [raw file, date, time, text, dimension]: late lines that this change rescued
    notes.overtaken     the stamps of earlier changes after which git had written to the store
    notes.reviewed      {"gone", "came"}: the versions taken from and added to the reviewed ones; by default, all
    notes.let_go        the same, for lost verdicts that are no longer named; notes.lost_again names them again
    notes.skill_kept    off if the change keeps an edit that switched the skill off, and on for its undo
    notes.unreviewed    outside the store: an agent's change, or its undo or redo
    notes.keeps_guards  undo leaves the `.gitignore` files that the change created
    notes.forget        true for a purge: finishing it clears the history and the log
"""

import json
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args

from ustht_tui.files.document import checksum, read_bytes
from ustht_tui.files.encoding import NAMES, UTF8
from ustht_tui.files.plan import FileChange, Kind
from ustht_tui.messages import Message, Refusal

FORMAT_VERSION = 1
_MAX_RECORD_BYTES = 512 * 1024 * 1024
_LAST_STAMP = 9 * 10**18  # in 2255; stamps keep 19 digits, so they sort as text
_TEXT_OR_NONE = str | None
# The notes that are acted on, each a list of this shape.
_NOTES = {
    "folders": str,
    "prune": str,
    "overtaken": int,
    "copies": (_TEXT_OR_NONE, str, int),
    "reworded": (str, str, str),
    "racing": (str, _TEXT_OR_NONE, str),
    "rescued": (str, _TEXT_OR_NONE, _TEXT_OR_NONE, str, _TEXT_OR_NONE),
}


class Hunk(NamedTuple):
    """One edit, with what is needed to find its place once other lines have moved."""

    old_start: int
    new_start: int
    old: list[str]
    new: list[str]
    heading: str  # the nearest heading above
    previous: str  # the nearest line above that isn't blank

    def reversed(self) -> "Hunk":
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
    """What a change did to one file."""

    path: Path
    kind: Kind
    mode: int | None
    before: FileState
    after: FileState
    hunks: list[Hunk]

    def reversed(self) -> "FileRecord":
        hunks = [hunk.reversed() for hunk in self.hunks]
        return self._replace(before=self.after, after=self.before, hunks=hunks)


class Record(NamedTuple):
    """A change as the journal stores it."""

    stamp: int  # nanoseconds since the epoch; also the change's name
    summary: Message
    stack: str  # where it goes in the history: see `history.py`
    replaces: str | None  # the history file that this change undoes or redoes
    files: list[FileRecord]
    notes: dict[str, Any]


def describe(change: FileChange, result: bytes | None, mode: int | None) -> FileRecord:
    """The record of a change to one file, given the file's contents afterwards."""
    document = change.document
    whole = change.data is not None or (change.delete and (change.kind == "text" or not change.edits))
    original = document.contents

    def state(data: bytes | None, encoding: Any, open_end: bool) -> FileState:
        content = b2a_base64(data, newline=False).decode() if whole and data is not None else None
        known = document.checksum if data is original else checksum(data)
        return FileState(known, encoding.name, encoding.bom.hex(), open_end, content)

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
    """A change's edits, each with the heading and the line above it."""
    lines = change.ended_lines
    hunks = []
    shift = 0
    scanned = 0
    heading = ""
    previous = ""
    for start, count, new in change.edits:
        above = range(start - 1, scanned - 1, -1)
        heading = next((lines[i].strip() for i in above if lines[i].startswith("#")), heading)
        previous = next((lines[i].strip() for i in above if lines[i].strip()), previous)
        hunks.append(Hunk(start, start + shift, lines[start : start + count], new, heading, previous))
        shift += len(new) - count
        scanned = start + count
    return hunks


def dump(record: Record, root: Path | None) -> Iterator[bytes]:
    """A record as one JSON object, in pieces. Whole, a large sortin's would take several times its size in memory."""
    head = {"version": FORMAT_VERSION, **record._asdict(), "summary": record.summary.to_json()}
    del head["files"]
    yield _as_json(head).removesuffix(b"}") + b', "files": ['
    for index, file in enumerate(record.files):
        path = file.path.relative_to(root).as_posix() if root else str(file.path)
        states = {"before": file.before._asdict(), "after": file.after._asdict()}
        if index:
            yield b", "
        yield _as_json({**file._asdict(), "path": path, **states})
    yield b"]}"


def _as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "surrogatepass")


def load(path: Path, root: Path | None) -> Record:
    """Read a record. It may come from a cloned repository, so its shape and its paths are checked."""
    try:
        _require(path.is_file())
        stored = json.loads((read_bytes(path, _MAX_RECORD_BYTES)[0] or b"").decode("utf-8", "surrogatepass"))
        if stored["version"] > FORMAT_VERSION:
            raise Refusal("files.newer_format", path=path)
        files = [_load_file(file, root) for file in stored["files"]]
        stamp, stack, replaces, notes = (stored[key] for key in ("stamp", "stack", "replaces", "notes"))
        _require(is_stamp(stamp) and re.fullmatch("[a-z]{0,20}", stack))
        _require(replaces is None or re.fullmatch(r"[0-9]{1,19}\.[a-z]{1,20}\.json", replaces))
        _require(all(_fits(notes.get(key, []), [shape]) for key, shape in _NOTES.items()))
        return Record(stamp, Message.from_json(stored["summary"]), stack, replaces, files, notes)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Damaged("files.bad_journal", path=path) from error


class Damaged(Refusal):
    """A record that can't be trusted."""


def is_stamp(value: object) -> bool:
    return type(value) is int and 0 < value < _LAST_STAMP


def _require(holds: object) -> None:
    """Raise ValueError unless the condition holds."""
    if not holds:
        raise ValueError


def _fits(value: Any, shape: Any) -> bool:
    """Whether a JSON value has a shape: a type, `[shape]` for a list of them, or a tuple for a list of that length."""
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, tuple):
        return isinstance(value, list) and len(value) == len(shape) and all(map(_fits, value, shape))
    return isinstance(value, shape)


def _load_file(stored: dict[str, Any], root: Path | None) -> FileRecord:
    """Read and check one file's part of a record."""
    path = Path(stored["path"])
    _require(b"\0" not in bytes(path) and stored["kind"] in get_args(Kind))
    _require(not root or (path.parts and not path.anchor and ".." not in path.parts))
    hunks = [Hunk(*fields) for fields in stored["hunks"]]
    for hunk in hunks:
        _require(type(hunk.old_start) is type(hunk.new_start) is int and min(hunk[:2]) >= 0)
        # Raises unless these are lines that a file can have held.
        UTF8.encode("".join([hunk.heading, hunk.previous] + hunk.old + hunk.new))  # noqa: RUF005
    before = FileState(**stored["before"])
    after = FileState(**stored["after"])
    for state in (before, after):
        _require(state.encoding in NAMES and isinstance(state.checksum, _TEXT_OR_NONE))
        bytes.fromhex(state.bom)  # both raise unless well formed
        a2b_base64(state.content or "")
    mode = stored["mode"]
    if mode is not None:
        mode &= 0o777
    if root:
        path = root / path
    return FileRecord(path, stored["kind"], mode, before, after, hunks)
