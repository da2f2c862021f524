"""Streaming the JSON records of logs of any size, a line at a time."""

import codecs
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from ustht_tui.files.document import cause_of, signature_of
from ustht_tui.messages import Message

Record = dict[str, Any]

PACKED = ".zst"  # Codex packs its older logs
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_MIB = 1024 * 1024
_MAX_RECORD_BYTES = 8 * _MIB  # longer ones are outputs or images
_REPORT_EVERY_BYTES = 4 * _MIB


class Logs:
    """`progress` gets mebibytes done and in all, and may raise to cancel."""

    def __init__(self, paths: Sequence[Path], progress: Callable[[int, int], None]) -> None:
        self.notices: list[Message] = []
        self.damaged = 0  # lines that aren't a record, or are too long to hold
        self._sizes = {path: found.size if (found := signature_of(path)) else 0 for path in paths}
        self._total = max(1, -(-sum(self._sizes.values()) // _MIB))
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
        """Only lines with one of `holding` are parsed. What precedes a fault in the file is still given."""
        zstd = import_module(_ZSTD) if path.suffix == PACKED else None
        faults = (OSError, EOFError, zstd.ZstdError) if zstd else (OSError,)
        try:
            with path.open("rb") as file:
                for line in self._lines(
                    zstd.open(file) if zstd else file, file, whole=path.suffix == ".json"
                ):
                    if any(word in line for word in holding) and (record := self._parse(line)):
                        yield record
        except faults as error:
            cause = cause_of(error) if isinstance(error, OSError) else str(error)
            self.notices.append(Message("files.unreadable", path=path, cause=cause))

    def _lines(self, stream: BinaryIO, file: BinaryIO, *, whole: bool) -> Iterator[bytes]:
        read, unreported, in_long_one = stream.read if whole else stream.readline, 0, False
        while line := read(_MAX_RECORD_BYTES):
            if (unreported := unreported + len(line)) >= _REPORT_EVERY_BYTES:
                unreported = 0
                self._report(file.tell())
            is_cut = len(line) == _MAX_RECORD_BYTES and (whole or not line.endswith(b"\n"))
            if not in_long_one and is_cut:
                self.damaged += 1
            elif not in_long_one and not line.isspace():
                yield line
            in_long_one = is_cut

    def _parse(self, line: bytes) -> Record | None:
        try:
            record = json.loads(line.removeprefix(codecs.BOM_UTF8).decode(errors="replace"))
        except (ValueError, RecursionError):  # a log that is being written ends in half a line
            record = None
        if isinstance(record, dict):
            return record
        self.damaged += 1
        return None
