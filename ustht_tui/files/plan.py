"""A plan: what an operation would do to files. Making one writes nothing."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ustht_tui.files.document import Document, split_lines
from ustht_tui.files.encoding import UTF8
from ustht_tui.files.lines import Lines
from ustht_tui.messages import Message, Refusal

# How an undo treats a file that was changed again since:
#   text     every edited block must still be there, whole
#   list     list items are found one by one, and headings around them may stay
#   derived  like text, but a conflict is skipped, because the content can be computed again
Kind = Literal["text", "list", "derived"]


class Edit(NamedTuple):
    """Replace `length` lines from `start` (from 0, in the file as it was read) by `new`."""

    start: int
    length: int
    new: list[str]


def _parts(lines: Sequence[str], kind: Kind) -> list[tuple[str, ...]]:
    """Cut lines into the parts that are compared: single lines, or in a list each with those indented under it."""
    starts: list[int] = []
    for index, line in enumerate(lines):
        if kind == "list" and starts and line.strip() and line[0].isspace():
            while len(starts) > 1 and not lines[starts[-1]].strip():  # blank lines within the item
                starts.pop()
        else:
            starts.append(index)
    return [tuple(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]


class FileChange:
    """Edits to one file. Positions never shift: they all refer to the document as it was read."""

    def __init__(self, document: Document, kind: Kind) -> None:
        self.document = document
        self.kind: Kind = kind
        self.encoding = document.encoding
        self.delete = False
        self.data: bytes | None = None  # whole new content, for what isn't made of lines
        self.mode: int | None = None  # permission bits of a new file
        self.open_end: bool | None = None  # no final newline; None keeps an untouched last line as it is
        self.swept = False  # keep the replaced file, to rescue what another writer adds to it meanwhile
        self.contended = False  # written so often that a forced write may replace it although it changed
        self._edits: list[Edit] = []
        self.ended_lines = Lines(document)
        self.was_open_ended = self.ended_lines.open_ended

    @property
    def path(self) -> Path:
        return self.document.path

    def replace(self, start: int, count: int, new: Iterable[str]) -> None:
        """Replace `count` lines. A new line without its end takes that of the replaced one, or the file's usual."""
        newline = self.document.newline
        if count:
            old = self.ended_lines[start]
            newline = old[len(old.rstrip("\r\n")) :]
        ended = [line if line.endswith(("\n", "\r")) else line + newline for line in new]
        if ended != self.ended_lines[start : start + count]:
            self._edits.append(Edit(start, count, ended))

    def insert(self, before: int, new: Iterable[str]) -> None:
        self.replace(before, 0, new)

    def append(self, new: Iterable[str]) -> None:
        self.replace(len(self.ended_lines), 0, new)

    def remove(self, start: int, count: int = 1) -> None:
        """Remove lines. Neighbouring removals become one edit."""
        if self._edits:
            last = self._edits[-1]
            if not last.new and last.start + last.length == start:
                self._edits[-1] = Edit(last.start, last.length + count, [])
                return
        self._edits.append(Edit(start, count, []))

    def set_lines(self, new: Sequence[str]) -> None:
        """Make the file read `new`, editing only the lines that differ.

        In a list an item is edited whole, since undo and repair read the edited lines as items.
        """
        from difflib import SequenceMatcher

        old_parts = _parts(self.document.lines(), self.kind)
        new_parts = _parts(new, self.kind)
        starts = list(accumulate(map(len, old_parts), initial=0))
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old_parts, new_parts).get_opcodes():
            if tag != "equal":
                lines = [line for part in new_parts[new_start:new_end] for line in part]
                self.replace(starts[start], starts[end] - starts[start], lines)

    @property
    def edits(self) -> list[Edit]:
        """The edits in file order. Insertions at one place keep the order in which they were made."""
        return sorted(self._edits, key=lambda edit: (edit.start, edit.length))

    @property
    def is_empty(self) -> bool:
        """Whether applying it would leave the file as it is."""
        if self.delete:
            return not self.document.exists
        if not self.document.exists:
            return not self._edits and self.data is None
        if self.data is not None:
            return self.data == self.document.data
        same_end = self.open_end in (None, self.was_open_ended)
        return not self._edits and self.encoding == self.document.encoding and same_end

    def result(self) -> bytes | None:
        """The file's bytes afterwards, or None if it is deleted."""
        if self.delete:
            return None
        if self.data is not None:
            return self.data
        try:
            data = b"".join(self._spliced())
            if self.encoding.name == UTF8.name:
                return self.encoding.bom + data
            return self.encoding.encode(UTF8.decode(data))
        except UnicodeEncodeError as error:
            raise Refusal("files.unencodable", path=self.path, encoding=self.encoding.name) from error

    def _spliced(self) -> list[bytes]:
        """The file after the edits, in UTF-8, as pieces of which the last is the last line."""
        old = self.ended_lines
        pieces: list[bytes] = []
        done = 0
        for start, count, new in self.edits:
            if start < done:
                raise Refusal("files.overlap", path=self.path, line=start + 1)
            pieces += _last_apart(old, done, start)
            if new:
                pieces.append(UTF8.encode("".join(new[:-1])))
                pieces.append(UTF8.encode(new[-1]))
            done = start + count
        pieces += _last_apart(old, done, len(old))
        open_end = self.open_end
        if open_end is None:
            open_end = self.was_open_ended and done < len(old)
        if pieces and open_end:
            pieces[-1] = pieces[-1].rstrip(b"\r\n")
        return pieces


def _last_apart(lines: Lines, start: int, end: int) -> list[bytes]:
    """Some lines as two pieces, so that the last line can lose its end without the empty lines above it."""
    end = min(end, len(lines))
    if start >= end:
        return []
    return [lines.encoded(start, end - 1), lines.encoded(end - 1, end)]


class Plan:
    """Changes to any number of files, applied wholly or not at all, in the order they were named."""

    def __init__(self, summary: Message) -> None:
        self.summary = summary  # what was done, for the message, the log and undo
        self.notices: list[Message] = []  # what else the person should hear
        self.result: dict[str, Any] = {}  # fields for the command's JSON
        self.notes: dict[str, Any] = {}  # kept with the journalled change
        self.followers: list[Plan] = []  # plans that go with it but are applied separately, to other files
        self._changes: dict[Path, FileChange] = {}

    @property
    def changes(self) -> list[FileChange]:
        """The changes that would alter a file."""
        return [change for change in self._changes.values() if not change.is_empty]

    @property
    def paths(self) -> list[Path]:
        """The files for which a change was planned, even one that leaves a file as it is."""
        return list(self._changes)

    def bears_on(self, path: Path) -> bool:
        """Whether a change to this file was planned, even one that leaves it as it is."""
        return path in self._changes

    def edit(self, document: Document, kind: Kind = "text") -> FileChange:
        """The change to this file, which is created if the document doesn't exist."""
        if not document.encoding.certain:
            raise Refusal("files.never_rewritten", path=document.path)
        return self._change(document, kind)

    def write(self, document: Document, text: str, kind: Kind = "text") -> None:
        """Make the file read `text`, keeping its encoding, its line ends and every line that is the same."""
        change = self.edit(document, kind)
        change.set_lines([line.rstrip("\r\n") for line in split_lines(text)])
        if not document.exists and not text:
            change.data = b""

    def write_bytes(self, document: Document, data: bytes, mode: int | None = None) -> None:
        """Give a file exactly these contents: for copies, and files that aren't text."""
        change = self._change(document, "text")
        change.data = data
        change.mode = mode

    def convert_to_utf8(self, document: Document, kind: Kind = "text") -> None:
        self.edit(document, kind).encoding = UTF8

    def delete(self, document: Document) -> None:
        self._change(document, "text").delete = True

    def sweep(self, path: Path) -> None:
        """If the plan changes this file, keep the old one for a moment, to rescue what another writer adds to it."""
        if path in self._changes:
            self._changes[path].swept = True

    def prune(self, folder: Path) -> None:
        """Remove this folder afterwards if nothing but empty folders is left in it."""
        self.notes.setdefault("prune", []).append(str(folder))

    def rename(self, document: Document, target: Document) -> None:
        if target.exists:
            raise Refusal("files.exists", path=target.path)
        self.write_bytes(target, document.data, document.path.stat().st_mode & 0o777)
        self.delete(document)

    def effect(self) -> list[object]:
        """The lines that come and go, without their positions, to compare with a preview that the person agreed to.

        Files of the kind "derived" are left out.
        """
        return [
            (
                c.path,
                c.delete,
                c.data,
                [(c.ended_lines[e.start : e.start + e.length], e.new) for e in c.edits],
            )
            for c in self.changes
            if c.kind != "derived"
        ]

    def touches(self, path: Path) -> bool:
        return path in self._changes and not self._changes[path].is_empty

    def _change(self, document: Document, kind: Kind) -> FileChange:
        """The plan's one change to this file, begun if there is none. Refuses a file that couldn't be read."""
        if document.refusal:
            raise document.refusal
        if document.path not in self._changes:
            self._changes[document.path] = FileChange(document, kind)
        return self._changes[document.path]
