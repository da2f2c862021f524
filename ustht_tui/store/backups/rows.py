"""Pending thoughts as rows of JSON, one a line, so that a write that was cut short spoils only one."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files import disk
from ustht_tui.files.document import read_bytes
from ustht_tui.store.entry import UNDATED, Entry
from ustht_tui.store.format import raw
from ustht_tui.store.store_files import StoreFiles

LOST = "lost.jsonl"  # in the store's `.tui/`: rows whose lines git took away, until they are rescued
_MAX_BYTES = 512 * 1024 * 1024


class Row(NamedTuple):
    """A pending thought in a backup."""

    file: str  # the file that held it
    day: str
    lines: tuple[str, ...]


def row_of(store: StoreFiles, entry: Entry) -> Row:
    lines = raw.render(entry.text, entry.time, entry.dimension, store.dialect, shape=entry.shape)
    return Row(entry.block.name, entry.date or UNDATED, tuple(lines))


def contents_of(path: Path) -> bytes:
    return read_bytes(path, _MAX_BYTES)[0] or b""


def read_rows(path: Path) -> list[Row]:
    """A file's rows. A line that can't be read is passed over."""
    rows = []
    for line in contents_of(path).splitlines():
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            row = json.loads(line)
            rows.append(Row(str(row["file"]), str(row["day"]), tuple(map(str, row["lines"]))))
    return rows


def spelled(rows: Iterable[Row]) -> bytes:
    return "".join(f"{json.dumps(row._asdict())}\n" for row in rows).encode()


def add_lost(store: StoreFiles, rows: list[Row]) -> None:
    """Have these rows rescued into the store's inbox."""
    path = store.journal.state / LOST
    waiting = read_rows(path)
    known = set(waiting)
    disk.write_state(path, spelled([*waiting, *(row for row in rows if row not in known)]))
