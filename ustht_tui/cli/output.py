"""A result as text or JSON."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from ustht_tui.commands.result import Result
from ustht_tui.messages import Message, say
from ustht_tui.text.display import bar, displayable
from ustht_tui.text.secrets import mask

_BAR_WIDTH = 24


class Output:
    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.reveal = False
        self.base: Path | None = None
        self._bar_shown = False

    def show(self, result: Result) -> None:
        if self._bar_shown:
            self._bar_shown = False
            print("\r\x1b[K", end="", file=sys.stderr)
        if self.as_json:
            print(result.to_json(self.base), flush=True)
            return
        dry = result.data.get("dry")
        self._write([*result.diff(self.base), *result.lines] if dry else result.lines, sys.stdout)
        remarks = [*result.remarks, *map(str, result.notices), *([say("cli.dry_run")] if dry else [])]
        self._write([*remarks, *([f"ustht: {result.error}"] if result.error else [])], sys.stderr)

    def _write(self, lines: Iterable[str | Message], stream: TextIO) -> None:
        text = "".join(f"{line}\n" for line in lines)  # as one, because a private key spans lines
        if text and not self.reveal:
            text = mask(text)
        stream.write(displayable(text))
        stream.flush()

    def progress(self, message: Message, done: int, total: int) -> None:
        """Steps are always told; a bar is drawn only on a terminal."""
        if not total and not self.as_json:
            self._write([message], sys.stderr)
        elif total and sys.stderr.isatty():
            line = f"{bar(done, total, _BAR_WIDTH)} {done}/{total} {displayable(str(message))}"
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
            self._bar_shown = True
