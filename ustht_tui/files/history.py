"""The undo and redo stacks, a file a change, and the activity log."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.files import disk
from ustht_tui.files.document import read_bytes
from ustht_tui.files.record import Record, is_stamp
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.secrets import mask

DONE = "done"
UNDONE = "undone"
CAPTURED = "captured"  # added from the command line, usually by an agent; the app's undo passes over these
UNLISTED = ""  # repairs and purges: logged, never undone

MAX_CHANGES = 200  # on each stack
MAX_BYTES = 64 * 1024 * 1024
_MAX_LOG_BYTES = 512 * 1024


class Logged(NamedTuple):
    stamp: int
    summary: Message


def _log_line(stamp: int, summary: Message) -> bytes:
    return json.dumps({"stamp": stamp, "summary": _masked(summary.to_json())}).encode() + b"\n"


def _masked(stored: Any) -> Any:
    """A stored message with its secrets masked. The log is never replayed, so it has no need of them."""
    if isinstance(stored, str):
        return mask(stored)
    if not isinstance(stored, dict):
        return stored
    return {key: value if key == "code" else _masked(value) for key, value in stored.items()}


class History:
    def __init__(self, state: Path) -> None:
        self.folder = state / "history"
        self.log_file = state / "log.jsonl"

    def _names(self, *stacks: str) -> list[str]:
        """The names of the records on these stacks, oldest first."""
        endings = tuple(f".{stack}.json" for stack in stacks)
        return [name for name in disk.names_in(self.folder) if name.endswith(endings)]

    def stack(self, *stacks: str) -> list[Path]:
        """The records on these stacks, oldest first."""
        return [self.folder / name for name in self._names(*stacks)]

    def top(self, *stacks: str) -> Path | None:
        """The newest record on these stacks."""
        return next((self.folder / name for name in reversed(self._names(*stacks))), None)

    def add(self, record: Record, stored: Path) -> None:
        """Put a finished change on its stack, and drop what it outdates. Recovery may safely repeat this."""
        self.folder.mkdir(exist_ok=True)
        if record.stack:
            target = self.folder / f"{record.stamp}.{record.stack}.json"
            try:
                os.link(stored, target)
            except FileExistsError:
                pass
            except OSError:
                disk.write_state(target, stored.read_bytes())
        obsolete = []
        if record.replaces:
            obsolete = [self.folder / record.replaces]
        elif record.stack == DONE:
            obsolete = self.stack(UNDONE)
        for path in [*obsolete, *self._overflow(record.stack)]:
            self.drop(path)

    def drop(self, path: Path) -> None:
        disk.remove(path)

    def _overflow(self, stack: str) -> list[Path]:
        """The oldest records of a stack, beyond its limits. The newest always stays."""
        names = self._names(stack)
        total = 0
        for kept, name in enumerate(reversed(names)):
            total += os.lstat(f"{self.folder}/{name}").st_size
            if kept and (kept >= MAX_CHANGES or total > MAX_BYTES):
                return [self.folder / name for name in names[:-kept]]
        return []

    def log(self, stamp: int, summary: Message) -> None:
        """Append a line to the log, dropping its older half once it is full."""
        line = _log_line(stamp, summary)
        with suppress(OSError, Refusal):  # the change itself has been made
            if self.log_file.is_symlink() or not self.log_file.is_file():
                disk.write_state(self.log_file, line)
            elif self.log_file.stat().st_size > _MAX_LOG_BYTES:
                newer_half = self._log_bytes()[-_MAX_LOG_BYTES // 2 :].partition(b"\n")[2]
                disk.write_state(self.log_file, newer_half + line)
            else:
                with self.log_file.open("ab") as file:
                    file.write(line)

    def logged(self) -> list[Logged]:
        found = []
        for line in self._log_bytes().splitlines():
            with suppress(ValueError, LookupError, TypeError, RecursionError):  # a line cut short by a kill
                stored = json.loads(line)
                if is_stamp(stored["stamp"]):
                    found.append(Logged(stored["stamp"], Message.from_json(stored["summary"])))
        return found

    def _log_bytes(self) -> bytes:
        if self.log_file.is_symlink() or not self.log_file.is_file():
            return b""
        return read_bytes(self.log_file)[0] or b""

    def unlog(self, unwanted: Callable[[Message], bool]) -> None:
        """Remove the log's lines whose summary is unwanted."""
        logged = self.logged()
        kept = [line for line in logged if not unwanted(line.summary)]
        if len(kept) < len(logged):
            disk.write_state(self.log_file, b"".join(_log_line(*line) for line in kept))

    def clear(self) -> None:
        disk.remove(self.folder)
        disk.remove(self.log_file)
