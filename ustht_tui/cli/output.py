"""A result as text or JSON."""

import errno
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from ustht_tui.commands.result import Result
from ustht_tui.files.document import cause_of
from ustht_tui.messages import Message, say
from ustht_tui.text.display import bar, displayable
from ustht_tui.text.secrets import mask

_BAR_WIDTH = 24


class OutputLost(Exception):
    """Stdout is full or closed, and stderr has been told."""


class Output:
    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.reveal = False
        self.base: Path | None = None
        self._bar_shown = False

    def show(self, result: Result) -> None:
        if self._bar_shown:
            self._bar_shown = False
            _aside("\r\x1b[K")
        if self.as_json:
            self._put(f"{result.to_json(self.base, reveal=self.reveal)}\n", result)
            return
        dry = result.data.get("dry")
        self._put(self._safe([*result.diff(self.base), *result.lines] if dry else result.lines), result)
        remarks = [*result.remarks, *map(str, result.notices), *([say("cli.dry_run")] if dry else [])]
        self.remark(*remarks, *([f"ustht: {result.error}"] if result.error else []))

    def remark(self, *lines: str | Message) -> None:
        _aside(self._safe(lines))

    def _put(self, text: str, result: Result) -> None:
        try:
            _write(text, sys.stdout)
        except BrokenPipeError:
            raise
        except OSError as error:
            changed = result.data.get("changed") and not result.data.get("dry")
            lost = Message("cli.output_lost" if changed else "cli.output_failed", cause=cause_of(error))
            self.remark(f"ustht: {result.error or lost}")
            raise OutputLost from error

    def _safe(self, lines: Iterable[str | Message]) -> str:
        text = "".join(f"{line}\n" for line in lines)  # as one, because a private key spans lines
        return displayable(text if self.reveal or not text else mask(text))

    def progress(self, message: Message, done: int, total: int) -> None:
        """Steps are always told; a bar is drawn only on a terminal."""
        if not total and not self.as_json:
            self.remark(message)
        elif total and sys.stderr and sys.stderr.isatty():
            line = f"{bar(done, total, _BAR_WIDTH)} {done}/{total} {displayable(str(message))}"
            _aside(f"\r\x1b[K{line}")
            self._bar_shown = True


def _aside(text: str) -> None:
    """With stderr gone there is nobody to tell, and the command's own outcome stands."""
    with suppress(OSError):
        _write(text, sys.stderr)


def _write(text: str, stream: TextIO | None) -> None:
    """Python has None for a stream that was closed before it started."""
    if not text:
        return
    if stream is None:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python tries again on leaving
        raise
