"""Quick looks into an agent's files. One that is missing or damaged holds nothing."""

import json
import mmap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.transcripts.records import Record


def read_bytes(path: Path) -> bytes:
    with suppress(OSError, ValueError):
        return path.read_bytes()
    return b""


def parse(data: bytes) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(data)
    return None


def records_in(value: object) -> list[Record]:
    """The objects in a JSON list."""
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def records_from_end(path: Path, holding: bytes = b"{") -> Iterator[Record]:
    """A log's records, the last first. Only lines that have `holding` in them are parsed."""
    with (
        suppress(OSError, ValueError),  # an empty file can't be mapped
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        start = len(data)
        while (found := data.rfind(holding, 0, start)) >= 0:
            start = data.rfind(b"\n", 0, found) + 1
            data.seek(start)
            record = parse(data.readline())
            if isinstance(record, dict):
                yield record
