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
_CLEAR_LINE = "\r\x1b[K"


class OutputLost(Exception):
    """Stdout is full or closed, and stderr has been told."""


class Output:
    """Writes results to stdout, and remarks and progress to stderr."""

    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.reveal = False  # show secrets unmasked
        self.base: Path | None = None  # paths in a diff are relative to it
        self._bar_shown = False

    def show(self, result: Result) -> None:
        if self._bar_shown:
            self._bar_shown = False
            _aside(_CLEAR_LINE)
        if self.as_json:
            self._put(f"{result.to_json(self.base, reveal=self.reveal)}\n", result)
            return
        lines = result.lines
        remarks: list[str | Message] = [*result.remarks, *result.notices]
        if result.data.get("dry"):
            lines = [*result.diff(self.base), *lines]
            remarks.append(say("cli.dry_run"))
        if result.error:
            remarks.append(f"ustht: {result.error}")
        self._put(self._safe(lines), result)
        self.remark(*remarks)

    def remark(self, *lines: str | Message) -> None:
        _aside(self._safe(lines))

    def _put(self, text: str, result: Result) -> None:
        """Write to stdout. If that fails, say on stderr whether the command's change was made all the same."""
        try:
            _write(text, sys.stdout)
        except BrokenPipeError:
            raise
        except OSError as error:
            code = "cli.output_failed"
            if result.data.get("changed") and not result.data.get("dry"):
                code = "cli.output_lost"
            lost = Message(code, cause=cause_of(error))
            self.remark(f"ustht: {result.error or lost}")
            raise OutputLost from error

    def _safe(self, lines: Iterable[str | Message]) -> str:
        """The lines as one text, with secrets masked and nothing that a terminal would act on."""
        text = "".join(f"{line}\n" for line in lines)  # as one, because a private key spans lines
        if text and not self.reveal:
            text = mask(text)
        return displayable(text)

    def progress(self, message: Message, done: int, total: int) -> None:
        """Show a step as a remark, or with a `total` as a bar. A bar is drawn only on a terminal."""
        if not total and not self.as_json:
            self.remark(message)
        elif total and sys.stderr and sys.stderr.isatty():
            line = f"{bar(done, total, _BAR_WIDTH)} {done}/{total} {displayable(str(message))}"
            _aside(_CLEAR_LINE + line)
            self._bar_shown = True


def _aside(text: str) -> None:
    """Write to stderr. With that gone there is nobody to tell, and the command's own outcome stands."""
    with suppress(OSError):
        _write(text, sys.stderr)


def _write(text: str, stream: TextIO | None) -> None:
    """Write and flush. Python has None for a stream that was closed before it started."""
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
