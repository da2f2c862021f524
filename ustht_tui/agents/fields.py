"""Reading an agent's variables and JSON, which may hold anything. A file that is missing or damaged holds nothing.

Hooks use this on every prompt, so it is cheap to import.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

Record = dict[str, "Any"]  # a JSON object


def path_in_variable(variable: str) -> str | None:
    """The absolute path that an environment variable names, if it is set."""
    value = os.environ.get(variable)
    if not value:
        return None
    return os.path.abspath(os.path.expanduser(value))


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (OSError, ValueError):
        return b""


class _JsonOptions:
    """What the standard library's scanner asks of a decoder."""

    strict = True
    array_hook = None  # from Python 3.15
    object_hook = None
    object_pairs_hook = None
    parse_int = int
    parse_float = float
    parse_constant = float


def parse_json(data: bytes | str) -> object:
    """The value, or None if it isn't JSON."""
    try:
        return _scan_json(data)
    except Exception:  # the scanner can't spell its errors without `json`
        import json

    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _scan_json(data: bytes | str) -> object:
    """Parse with the scanner alone. Importing all of `json` would take a tenth of a hook's time."""
    from _json import make_scanner

    text = data.decode() if isinstance(data, bytes) else data
    if not text:
        return None
    value, end = make_scanner(_JsonOptions)(text, 0)  # type: ignore[arg-type]
    if text[end:].strip(" \t\r\n"):
        raise ValueError("more follows the value")
    return value


def as_record(value: object) -> Record:
    """The value if it is a JSON object, and otherwise an empty one."""
    if isinstance(value, dict):
        return value
    return {}


def record_at(record: Record, name: str) -> Record:
    """A field that should hold an object, or an empty one."""
    return as_record(record.get(name))


def string_at(record: Record, name: str) -> str:
    """A field that should hold a string, or ""."""
    value = record.get(name)
    if isinstance(value, str):
        return value
    return ""


def time_at(record: Record, name: str = "timestamp") -> float | None:
    """A field that should hold an ISO time, in seconds since 1970."""
    from datetime import datetime

    try:
        moment = datetime.fromisoformat(string_at(record, name))
        return moment.timestamp() if 1970 < moment.year < 9999 else None
    except (ValueError, OverflowError, OSError):
        return None


def records_in(value: object) -> list[Record]:
    """The objects in a JSON list."""
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def text_of(content: object) -> str:
    """The text of a message's content: a string, or a list of strings and parts. Images and tool results have none."""
    if not isinstance(content, list):
        content = [content]
    texts = []
    for part in content:
        if isinstance(part, dict):
            texts.append(string_at(part, "text"))
        elif isinstance(part, str):
            texts.append(part)
    return "\n".join(text for text in texts if text)


def first_record(path: str) -> Record:
    """The object on a log's first line."""
    try:
        with open(path, "rb") as file:
            return as_record(parse_json(file.readline()))
    except (OSError, ValueError):
        return {}


def records_from_end(path: str, holding: bytes = b"{") -> Iterator[Record]:
    """A log's records, the last first. Only lines that have `holding` in them are parsed."""
    import mmap

    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            found = data.rfind(holding, 0)
            while found >= 0:
                line_start = data.rfind(b"\n", 0, found) + 1
                data.seek(line_start)
                record = parse_json(data.readline())
                if isinstance(record, dict):
                    yield record
                found = data.rfind(holding, 0, line_start)
    except (OSError, ValueError):  # an empty file can't be mapped
        return
