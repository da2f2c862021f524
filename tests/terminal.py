"""A program in a real pseudo-terminal, and the screen that a person would see."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time

import pyte


class Terminal:
    def __init__(self, command, *, cwd=None, env=None, size=(120, 36)):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.modes_before = termios.tcgetattr(self.slave)
        self.screen = pyte.Screen(*size)
        self.output = b""
        self._stream = pyte.ByteStream(self.screen)
        self._drawn = 0
        environment = {**(env or os.environ), "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=self.slave, stdout=self.slave, stderr=self.slave, cwd=cwd, env=environment,
            start_new_session=True,
        )  # fmt: skip

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self.slave)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def send(self, keys):
        os.write(self.master, keys.encode())

    def read(self, seconds):
        """Returns when the bytes came, or None if none did."""
        if not select.select([self.master], [], [], seconds)[0]:
            return None
        arrived = time.perf_counter()
        self.output += os.read(self.master, 1 << 20)
        return arrived

    def drain(self, quiet=0.1):
        while self.read(quiet):
            pass

    def text(self, upto=None):
        upto = len(self.output) if upto is None else upto
        self._stream.feed(self.output[self._drawn : upto])
        self._drawn = max(upto, self._drawn)
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in rows)

    def until(self, wanted, patience=60):
        """When the bytes came that put `wanted` (a text, or a test of the screen) there.

        Each burst is read whole before it is drawn, so that drawing doesn't count as the program's time.
        """
        shown = wanted if callable(wanted) else lambda text: wanted in text
        deadline = time.perf_counter() + patience
        if shown(self.text()):
            return time.perf_counter()
        while time.perf_counter() < deadline:
            burst = []
            while len(burst) < 200 and (arrived := self.read(0.06)):
                burst.append((arrived, len(self.output)))
            for arrived, length in burst:
                if shown(self.text(length)):
                    return arrived
        raise AssertionError(f"{wanted!r} never showed; the screen is:\n{self.text()}")

    def wait(self, patience=60):
        deadline = time.perf_counter() + patience
        while self.process.poll() is None and time.perf_counter() < deadline:
            self.read(0.05)
        self.drain()
        return self.process.returncode

    @property
    def is_restored(self):
        left_screen = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        shows_cursor = self.output.rfind(b"\x1b[?25h") > self.output.rfind(b"\x1b[?25l")
        return left_screen and shows_cursor and termios.tcgetattr(self.slave) == self.modes_before
