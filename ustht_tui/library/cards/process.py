"""Running other programs: with no input, no terminal, a time limit and bounded output."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from ustht_tui.files.document import cause_of
from ustht_tui.library.cards import stopping
from ustht_tui.messages import Refusal

_MAX_OUTPUT_BYTES = 256 * 1024 * 1024
_TAIL_BYTES = 16 * 1024
_SHELL_WORDS = frozenset(
    re.findall(r"\S+", "cd test [ [[ ! if for while case command type export set unset . exit : echo printf")
)


class Finished(NamedTuple):
    status: int | None  # None if it had to be stopped
    out: bytes
    err: bytes

    @property
    def text(self) -> str:
        return self.out.decode(errors="replace").strip()

    def tail(self, count: int = 40) -> list[str]:
        both = (self.out[-_TAIL_BYTES:] + self.err[-_TAIL_BYTES:]).decode(errors="replace")
        return both.rstrip().splitlines()[-count:]


@stopping.orderly()
def run(
    command: str | Sequence[str],
    folder: Path,
    timeout: float,
    *,
    environment: Mapping[str, str] | None = None,
    feed: bytes = b"",
) -> Finished:
    """A string goes to the shell, and its two streams come back as one."""
    shell = isinstance(command, str)
    # Files rather than pipes: a child that is left running in the background can't keep us waiting.
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        source.write(feed)
        source.seek(0)
        try:
            # In a session of its own it has no terminal to prompt on, and can be stopped with its children.
            process = subprocess.Popen(
                command, shell=shell, cwd=folder, env=environment, start_new_session=True,
                stdin=source, stdout=out, stderr=out if shell else err,
            )  # fmt: skip
        except (OSError, ValueError) as error:
            cause = cause_of(error) if isinstance(error, OSError) else str(error)
            raise Refusal(
                "cards.cannot_start", command=command if shell else command[0], cause=cause
            ) from error
        try:
            status = _wait(process, time.monotonic() + timeout, (out, err))
        finally:
            if process.poll() is None:
                _stop(process)
        return Finished(status, _read(out, whole=not shell), _read(err, whole=False))


def _wait(process: subprocess.Popen[bytes], deadline: float, streams: Sequence[IO[bytes]]) -> int | None:
    while (left := deadline - time.monotonic()) > 0:
        stopping.check()
        with suppress(subprocess.TimeoutExpired):
            return process.wait(min(left, 0.1))
        if any(os.fstat(stream.fileno()).st_size > _MAX_OUTPUT_BYTES for stream in streams):
            break
    return None


def _stop(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(OSError, subprocess.TimeoutExpired):  # asked first, so that git removes its lock files
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(1)
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _read(stream: IO[bytes], *, whole: bool) -> bytes:
    stream.seek(0 if whole else max(0, os.fstat(stream.fileno()).st_size - _TAIL_BYTES))
    return stream.read() if whole else stream.read(_TAIL_BYTES)


def starts_with_program(command: str) -> bool:
    """Prose must not reach a shell, which would run whatever it quotes in backticks."""
    words = re.sub(r"^[({\s]*(?:\w+=(?:\"[^\"]*\"|'[^']*'|\S*)\s+)*", "", command)
    first = re.split(r"[\s;|&<>)]", words, maxsplit=1)[0].strip("\"'")
    if (
        first in _SHELL_WORDS
        or first.startswith(("./", "../", "/", "~/", "$"))
        or re.match(r"[a-z_.]+/\w", first)
    ):
        return True
    # A capital rules it out even where file names have no case: "Open the page" is not `open`.
    return bool(first) and not first.istitle() and shutil.which(first) is not None
