"""A file as it was found: its bytes, encoding and line ends."""

import io
import os
import stat
import time
import zlib
from pathlib import Path
from typing import NamedTuple

from ustht_tui import system
from ustht_tui.files import encoding as encodings
from ustht_tui.messages import Message, Problem, Refusal

MAX_FILE_BYTES = 32 * 1024 * 1024
_HEAD_BYTES = 400
_MID_WRITE_SECONDS = 0.05


class Signature(NamedTuple):
    """A file's inode, size and time, which change whenever the file does."""

    inode: int
    size: int
    modified_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Signature":
        return cls(status.st_ino, status.st_size, status.st_mtime_ns)


def signature_of(path: Path | str) -> Signature | None:
    """The signature of a file, or of a link itself. None if there is none."""
    try:
        return Signature.of(os.lstat(path))
    except OSError:
        return None


def checksum(data: bytes | None) -> str | None:
    """A short text that stands for some contents. None stands for a missing file."""
    if data is None:
        return None
    return f"{len(data)}:{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only CR and LF end a line."""
    return io.StringIO(text, newline="").readlines()


class Document:
    """A file's contents as they were read.

    To save memory only the bytes are kept after the first use of `text` or `lines()`, so hold on to their result.
    """

    __slots__ = (
        "_checksum",
        "_text",
        "data",
        "encoding",
        "exists",
        "newline",
        "path",
        "refusal",
        "signature",
        "stray_line",
    )

    def __init__(self, path: Path, data: bytes | None, signature: Signature | None = None) -> None:
        self.path = path
        self.exists = data is not None
        self.data = data or b""
        self.signature = signature
        self.refusal: Refusal | None = None
        self._checksum: str | None = None
        text, self.encoding, stray = encodings.decode(self.data)
        self._text: str | None = text
        self.newline = _usual_newline(text) if b"\r" in self.data else "\n"
        self.stray_line: int | None = None  # the first line with an invalid byte
        if stray is not None:
            self.stray_line = len(split_lines(text[: stray + 1]))

    @classmethod
    def unreadable(cls, path: Path, refusal: Refusal) -> "Document":
        """Stands in for a file that can't be read: it is empty, reports why, and can't be planned on."""
        document = cls(path, b"")
        document.refusal = refusal
        return document

    @property
    def contents(self) -> bytes | None:
        """The bytes, or None where the file doesn't exist."""
        return self.data if self.exists else None

    def may_contain(self, word: str) -> bool:
        """A quick test, without decoding, for a lower-case ASCII word. It finds the word in any case."""
        return word.encode(self.encoding.name) in self.data.lower()

    @property
    def text(self) -> str:
        """The text without its byte order mark, line ends as in the file."""
        text = self._text
        if text is None:
            return self.encoding.decode(self.data)
        self._text = None
        return text

    @property
    def checksum(self) -> str | None:
        """The checksum of the contents, or None where the file doesn't exist."""
        if self.exists and self._checksum is None:
            self._checksum = checksum(self.data)
        return self._checksum

    def head(self) -> str:
        """The start of the text, without decoding the rest."""
        return self.data[len(self.encoding.bom) : _HEAD_BYTES].decode(self.encoding.name, "replace")

    def lines(self) -> list[str]:
        """Lines without their ends, the form in which plans take them."""
        text = self.text
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return text.removesuffix("\n").split("\n") if text else []

    def problems(self) -> list[Problem]:
        """What is wrong with reading or decoding the file."""
        if self.refusal:
            return [Problem("error", self.refusal.message, self.path)]
        if not self.encoding.certain:
            return [Problem("error", Message("files.undecodable"), self.path, self.stray_line or 1)]
        if self.stray_line:
            return [Problem("warning", Message("files.stray_byte"), self.path, self.stray_line)]
        return []


def _usual_newline(text: str) -> str:
    """The line end that the text has most."""
    both = text.count("\r\n")
    counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
    return max(counts, key=counts.__getitem__)


def read_document(path: Path, *, patient: bool = False, limit: int = MAX_FILE_BYTES) -> Document:
    """Read a file; a missing one gives an empty document whose `exists` is false.

    A patient read waits briefly while the file looks half-written by a truncating writer.
    """
    data, signature = read_bytes(path, limit)
    while patient and signature and not (data or b"").endswith(b"\n") and _just_written(signature):
        time.sleep(0.002)
        patient = _just_written(signature)
        data, signature = read_bytes(path, limit)
    return Document(path, data, signature)


def _just_written(signature: Signature) -> bool:
    return 0 <= time.time() - signature.modified_ns / 1e9 < _MID_WRITE_SECONDS


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> tuple[bytes | None, Signature | None]:
    """A file's contents and signature, or two Nones if it is missing.

    It refuses what isn't a regular file without opening it, since a FIFO would block for ever.
    """
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise Refusal("files.not_regular", path=path)
        if status.st_size > limit:
            raise Refusal("files.too_large", path=path, limit=f"{limit / 1024 / 1024:g} MiB")
        with system.patiently(lambda: open(path, "rb", buffering=0)) as file:
            # Taken before reading, so that a write in between shows up as a change later.
            signature = Signature.of(os.fstat(file.fileno()))
            return file.read(), signature
    except (FileNotFoundError, NotADirectoryError):
        return None, None
    except OSError as error:
        raise Refusal("files.unreadable", path=path, cause=cause_of(error)) from error


def cause_of(error: OSError) -> str:
    """The system's own words for an error."""
    return error.strerror or str(error)


def checksum_of_file(path: Path) -> str | None:
    """None if it can't be read."""
    try:
        return checksum(path.read_bytes())
    except OSError:
        return None
