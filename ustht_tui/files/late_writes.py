"""Keeping what an agent writes to a file outside the store in the moment that ustht replaces it.

Such a write lands in the replaced file, which has no name any more. So that file is held open, and read
once more when its writers are done.
"""

import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ustht_tui import system
from ustht_tui.files.document import Document, cause_of, read_document
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.files.record import describe
from ustht_tui.messages import Message, Refusal

_SHORTEST_WAIT = 0.01  # for a writer that has looked the name up, and not yet opened the file
_BLIND_WAIT = 0.1  # where the system doesn't say whether there is a writer
_LONGEST_WAIT = 2.0
_MAX_HELD = 100  # macOS allows a process 256 open files


class _Held(NamedTuple):
    """A replaced file that is still open, with the change that replaced it."""

    path: Path
    file: BinaryIO
    change: FileChange


class LateWrites:
    """A context around replacing files. On leaving, it adds late writes to the new files, and a notice to the plan."""

    def __init__(self, plan: Plan, apply: Callable[[Plan], object]) -> None:
        self._plan = plan
        self._apply = apply
        self._held: list[_Held] = []

    def __enter__(self) -> "LateWrites":
        return self

    def hold(self, path: Path, change: FileChange) -> None:
        """Open a file that is about to be replaced or deleted. Not on Windows, which does neither to an open file."""
        if not system.WINDOWS and change.document.encoding.certain and len(self._held) < _MAX_HELD:
            with suppress(OSError):
                self._held.append(_Held(path, open(path, "rb", buffering=0), change))  # noqa: SIM115

    def __exit__(self, *raised: object) -> None:
        replaced = time.monotonic()
        for held in self._held:
            with held.file:
                if _is_in_place(held):
                    continue
                _wait_for_writers(held.file, replaced)
                try:
                    if self._rescue(held, held.file.read()):
                        self._plan.notices.append(Message("kept.late_write", path=held.path))
                except OSError as error:
                    lost = Message("kept.late_write_lost", path=held.path, cause=cause_of(error))
                    self._plan.notices.append(lost)

    def _rescue(self, held: _Held, data: bytes) -> bool:
        """Carry over what the replaced file has gained, given its last contents. Returns whether there was any."""
        read = held.change.document
        if read.data.startswith(data):  # unchanged, or cut short by a writer that never finished
            return False
        if not held.path.exists():
            _append(held.path, data, os.fstat(held.file.fileno()).st_mode)
        elif data.startswith(read.data):
            _append(held.path, data[len(read.data) :])
        else:
            self._merge(held, Document(held.path, data))
        return True

    def _merge(self, held: _Held, late: Document) -> None:
        """Merge a file that the agent rewrote whole. If its edits clash with ours, its new lines go at the end."""
        from ustht_tui.files.replay import replay

        read = held.change.document
        theirs = FileChange(read, "text")
        plan = Plan(Message("kept.late_write", path=held.path))
        try:
            theirs.set_lines(late.lines())
            replay(plan, describe(theirs, theirs.result(), None), read_document(held.path))
            if plan.changes:
                self._apply(plan)
        except Refusal:
            added = (Counter(late.lines()) - Counter(read.lines())).elements()
            text = "".join(line + late.newline for line in added)
            _append(held.path, text.encode(late.encoding.name, "surrogateescape"))


def _is_in_place(held: _Held) -> bool:
    """Whether the held file still has its name, and so was never replaced."""
    try:
        return os.path.samestat(os.fstat(held.file.fileno()), os.stat(held.path))
    except OSError:
        return False


def _append(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Append in place, as the agent would have. Replacing the file again would invite another late write."""
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, mode & 0o777)) as file:
        file.write(data)


def _wait_for_writers(file: BinaryIO, replaced: float) -> None:
    """Sleep until nobody has the file open for writing, or the wait since `replaced` is used up."""
    while True:
        waited = time.monotonic() - replaced
        if waited >= _SHORTEST_WAIT:
            is_busy = system.has_writer(file)
            if is_busy is False:
                return
            limit = _BLIND_WAIT if is_busy is None else _LONGEST_WAIT
            if waited >= limit:
                return
        time.sleep(0.002)
