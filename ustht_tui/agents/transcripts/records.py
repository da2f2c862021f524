"""Streaming the JSON records of logs of any size, a line at a time."""

import codecs
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from ustht_tui.agents.fields import Record, parse_json
from ustht_tui.files.document import cause_of, signature_of
from ustht_tui.messages import Message

PACKED = ".zst"  # Codex packs its older logs
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_MIB = 1024 * 1024
MAX_RECORD_BYTES = 8 * _MIB  # longer ones are outputs or images
_REPORT_EVERY_BYTES = 4 * _MIB


class Logs:
    """Reads several logs, and reports its progress. Iterate for the paths, and call `records` for each.

    `progress` gets mebibytes done and in all, and may raise to cancel.
    """

    def __init__(self, paths: Sequence[Path], progress: Callable[[int, int], None]) -> None:
        self.notices: list[Message] = []
        self.damaged = 0  # lines that aren't a record, or are too long to hold
        self._sizes = {path: _size_of(path) for path in paths}
        self._total = max(1, math.ceil(sum(self._sizes.values()) / _MIB))
        self._progress = progress
        self._done = 0

    def __iter__(self) -> Iterator[Path]:
        for path, size in self._sizes.items():
            self._report(0)
            yield path
            self._done += size
        self._progress(self._total, self._total)

    def _report(self, position: int) -> None:
        self._progress(min((self._done + position) // _MIB, self._total - 1), self._total)

    def records(self, path: Path, holding: Sequence[bytes] = (b"",)) -> Iterator[Record]:
        """A log's records, up to any fault in the file. Only lines with one of `holding` are parsed."""
        zstd = None
        faults: tuple[type[Exception], ...] = (OSError, EOFError)
        if path.suffix == PACKED:
            zstd = import_module(_ZSTD)
            faults += (zstd.ZstdError,)
        try:
            with path.open("rb") as file:
                stream = zstd.open(file) if zstd else file
                for line in self._lines(stream, file, whole=path.suffix == ".json"):
                    if any(word in line for word in holding):
                        record = self._parse(line)
                        if record:
                            yield record
        except OSError as error:
            self.notices.append(Message("files.unreadable", path=path, cause=cause_of(error)))
        except faults as error:
            self.notices.append(Message("files.unreadable", path=path, cause=str(error)))

    def _lines(self, stream: BinaryIO, file: BinaryIO, *, whole: bool) -> Iterator[bytes]:
        """The stream's lines, or with `whole` all of it as one. `file` is what lies under it, for the progress."""
        read = stream.read if whole else stream.readline
        unreported = 0
        in_long_line = False
        while line := read(MAX_RECORD_BYTES):
            unreported += len(line)
            if unreported >= _REPORT_EVERY_BYTES:
                unreported = 0
                self._report(file.tell())
            is_cut = len(line) == MAX_RECORD_BYTES and (whole or not line.endswith(b"\n"))
            if not in_long_line and is_cut:
                self.damaged += 1
            elif not in_long_line and not line.isspace():
                yield line
            in_long_line = is_cut

    def _parse(self, line: bytes) -> Record | None:
        record = parse_json(line.removeprefix(codecs.BOM_UTF8).decode(errors="replace"))
        if isinstance(record, dict):
            return record
        self.damaged += 1  # a log that is being written ends in half a line
        return None


def read_records(log: Path) -> Iterator[Record]:
    """The records of one log, with no report of progress or of faults."""
    return Logs([log], lambda done, total: None).records(log)


def _size_of(path: Path) -> int:
    signature = signature_of(path)
    return signature.size if signature else 0
