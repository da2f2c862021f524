"""Running other programs unattended, with a time limit."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from ustht_tui import system
from ustht_tui.files import stopping
from ustht_tui.files.document import cause_of
from ustht_tui.messages import Refusal

_MAX_OUTPUT_BYTES = 256 * 1024 * 1024
_TAIL_BYTES = 16 * 1024


class Finished(NamedTuple):
    """A program's exit status, and what it printed, also if it then failed."""

    status: int | None  # None if it didn't run to its end
    output: bytes
    errors: bytes

    @property
    def ok(self) -> bool:
        return self.status == 0

    @property
    def text(self) -> str:
        """The standard output, decoded and stripped."""
        return self.output.decode(errors="replace").strip()

    def tail(self, count: int = 40) -> list[str]:
        """The last lines of the standard output followed by the standard error."""
        both = self.output[-_TAIL_BYTES:] + self.errors[-_TAIL_BYTES:]
        return both.decode(errors="replace").rstrip().splitlines()[-count:]


def run_quick(
    command: Sequence[str], folder: Path, timeout: float, *, environment: Mapping[str, str], given: bytes
) -> Finished:
    """Run a short program that leaves nothing to clean up, with `given` as its input. Never raises."""
    try:
        ran = subprocess.run(
            command, cwd=folder, input=given, capture_output=True, timeout=timeout, env=environment
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):  # ValueError: a NUL in one of the words
        return Finished(None, b"", b"")
    return Finished(ran.returncode, ran.stdout, ran.stderr)


@stopping.deferred_exit()
def run(
    command: str | Sequence[str],
    folder: Path,
    timeout: float,
    *,
    environment: Mapping[str, str] | None = None,
    given: bytes = b"",
) -> Finished:
    """Run a program, and stop it and its children if it takes too long, prints too much, or ustht is exiting.

    A string goes to the shell, and the end of its two streams comes back as one. Refuses if it can't be started.
    """
    from tempfile import TemporaryFile  # slow to import, and `run_quick` is on the hooks' path

    in_shell = isinstance(command, str)
    # Files rather than pipes: a child that is left running in the background can't keep us waiting.
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(given)
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                command,
                shell=in_shell,
                cwd=folder,
                env=environment,
                start_new_session=True,  # it has no terminal to prompt on, and can be stopped with its children
                stdin=stdin,
                stdout=stdout,
                stderr=stdout if in_shell else stderr,
            )
        except OSError as error:
            raise _cannot_start(command, cause_of(error)) from error
        except ValueError as error:
            raise _cannot_start(command, str(error)) from error
        try:
            status = _wait(process, timeout, (stdout, stderr))
        finally:
            if process.poll() is None:
                system.stop(process)
        if in_shell:
            return Finished(status, _read_tail(stdout), b"")
        stdout.seek(0)
        return Finished(status, stdout.read(), _read_tail(stderr))


def _cannot_start(command: str | Sequence[str], cause: str) -> Refusal:
    name = command if isinstance(command, str) else command[0]
    return Refusal("cards.cannot_start", command=name, cause=cause)


def _wait(process: subprocess.Popen[bytes], timeout: float, streams: Sequence[IO[bytes]]) -> int | None:
    """The exit status, or None once the time is up or a stream has grown too large."""
    deadline = time.monotonic() + timeout
    while (left := deadline - time.monotonic()) > 0:
        stopping.check()
        with suppress(subprocess.TimeoutExpired):
            return process.wait(min(left, 0.1))
        if any(_size(stream) > _MAX_OUTPUT_BYTES for stream in streams):
            break
    return None


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _read_tail(stream: IO[bytes]) -> bytes:
    stream.seek(max(0, _size(stream) - _TAIL_BYTES))
    return stream.read(_TAIL_BYTES)
