"""What differs between Linux, macOS and Windows. No other module asks which system this is.

Every hook call imports this, so it imports next to nothing until it is used.
"""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from subprocess import Popen
    from typing import BinaryIO, TypeVar

    T = TypeVar("T")
    AnyPath = str | os.PathLike[str]

LINUX = sys.platform == "linux"
MACOS = sys.platform == "darwin"
WINDOWS = sys.platform == "win32"
HAS_POWERSHELL = WINDOWS  # so an agent may run its commands there

# Windows takes a file of such a name for a device, whatever its ending.
DEVICE_NAMES = frozenset(
    ["con", "prn", "aux", "nul", *(f"{port}{number}" for port in ("com", "lpt") for number in range(1, 10))]
)
IN_USE_SECONDS = 1.0  # how long to wait for another program to close a file
_RETRY_SECONDS = 0.02
# For Windows' CreateFile and LockFileEx.
_OPEN_ALWAYS = 4
_SHARE_ALL = 7
_FAIL_IMMEDIATELY = 1
_EXCLUSIVE = 2
_LOCKED_BYTE = 2**30  # far past the end, since a locked byte can't be read or copied
_LOCK_VIOLATION = 33
# For Linux's statx.
_STATX_BYTES = 256
_STATX_BTIME = 0x800
_BTIME_OFFSET = 80
_AT_FDCWD = -100
# In Linux's `/proc/PID/stat`, counting from after the program's name.
_STATE = 0
_PARENT = 1
_BEGAN = 19
_CLOCK_DRIFT_SECONDS = 60  # psutil shifts a process's start when the clock is set


# Paths


def real_path(path: AnyPath) -> str:
    """A path without symlinks, and spelled as the disk spells it.

    macOS opens a file by a name in any case or Unicode form, and there `realpath` leaves the name as it was typed.
    """
    real = os.path.realpath(path)
    if not MACOS:
        return real
    spelled = os.sep
    for name in real.split(os.sep)[1:]:
        spelled = os.path.join(spelled, _name_on_disk(spelled, name))
    return spelled


def _name_on_disk(folder: str, typed: str) -> str:
    try:
        names = os.listdir(folder)
    except OSError:
        return typed
    if typed in names or not os.path.lexists(os.path.join(folder, typed)):
        return typed
    wanted = comparable(typed)
    return next((name for name in names if comparable(name) == wanted), typed)


def comparable(path: str) -> str:
    """A text that is equal for the spellings that this system usually takes for one path."""
    if WINDOWS:
        return path.lower()
    if MACOS:
        import unicodedata

        return unicodedata.normalize("NFD", path).casefold()
    return path


def native_path(path: str) -> str:
    """A path as this system spells it. On Windows, Cursor says `/c:/work` and Git Bash `/c/work` for `c:/work`."""
    if not WINDOWS or not path.startswith("/"):
        return path
    drive, _, rest = path[1:].partition("/")
    letter = drive.removesuffix(":")
    if len(letter) == 1 and letter.isalpha():
        return f"{letter}:/{rest}"
    return path


def administrators_folder(*, linux: str, macos: str, windows: str) -> str:
    """The folder where a program finds the settings for all users, given its name on each system."""
    if WINDOWS:
        return os.path.expandvars(windows)
    if MACOS:
        return f"/Library/Application Support/{macos}"
    return f"/etc/{linux}"


# Files


def is_in_use(error: BaseException | None) -> bool:
    """Whether an error may only mean that another program has the file open, as a virus scanner or an editor does."""
    return WINDOWS and isinstance(error, PermissionError)


def patiently(act: Callable[[], T]) -> T:
    """Do something to a file, and try again for a moment while another program has it open."""
    deadline = time.monotonic() + IN_USE_SECONDS
    while True:
        try:
            return act()
        except OSError as error:
            if not is_in_use(error) or time.monotonic() >= deadline:
                raise
        time.sleep(_RETRY_SECONDS)


def replace(source: AnyPath, target: AnyPath) -> None:
    patiently(lambda: os.replace(source, target))


def unlink(path: AnyPath) -> None:
    """Delete a file, if it is there."""
    try:
        patiently(lambda: os.unlink(path))
    except FileNotFoundError:
        return


def listed_status(item: os.DirEntry[str]) -> os.stat_result:
    """What `lstat` says of an item of a folder. The listing itself has no inode on Windows, and its size may lag."""
    if WINDOWS:
        return os.lstat(item.path)
    return item.stat(follow_symlinks=False)


def try_lock(path: AnyPath, *, shared: bool) -> Callable[[], None] | None:
    """Take a lock that ends with this process. Returns what releases it, or None if another process holds it."""
    descriptor = _open_lock(path, shared)
    try:
        _lock(descriptor, shared)
    except OSError as error:
        os.close(descriptor)
        if isinstance(error, BlockingIOError):
            return None
        raise
    return lambda: os.close(descriptor)


def _open_lock(path: AnyPath, shared: bool) -> int:
    """Open a lock's file so that it can be deleted meanwhile, with the store that holds it."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        creation = _OPEN_ALWAYS
        if shared:
            creation = _winapi.OPEN_EXISTING
        handle = _winapi.CreateFile(os.fspath(path), _winapi.GENERIC_READ, _SHARE_ALL, 0, creation, 0, 0)
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
    if shared:
        return os.open(path, os.O_RDONLY)
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)


def _lock(descriptor: int, shared: bool) -> None:
    """Lock an open file, or raise BlockingIOError. filelock is slow to import, and has no shared lock."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        import struct

        flags = _FAIL_IMMEDIATELY
        if not shared:
            flags |= _EXCLUSIVE
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        place = ctypes.create_string_buffer(struct.pack("PPIIP", 0, 0, _LOCKED_BYTE, 0, 0))
        if ctypes.WinDLL("kernel32", use_last_error=True).LockFileEx(handle, flags, 0, 1, 0, place):
            return
        if ctypes.get_last_error() == _LOCK_VIOLATION:
            raise BlockingIOError
        raise ctypes.WinError(ctypes.get_last_error())
    import fcntl

    mode = fcntl.LOCK_EX
    if shared:
        mode = fcntl.LOCK_SH
    fcntl.flock(descriptor, mode | fcntl.LOCK_NB)


def has_writer(file: BinaryIO) -> bool | None:
    """Whether a process has the file open for writing, or None if the system won't say.

    Linux grants a read lease only on a file that nobody is writing.
    """
    if sys.platform != "linux":
        return None
    import fcntl
    import signal

    try:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease would otherwise end this process
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        return True
    except OSError:
        return None
    return False


def created_on_linux(path: AnyPath) -> int | None:
    """A file's time of creation, which `os.stat` doesn't report on Linux. None if `statx` doesn't either."""
    if not LINUX:
        return None
    import struct

    try:
        import ctypes

        statx = ctypes.CDLL(None).statx
    except (ImportError, OSError, AttributeError):
        return None
    answer = ctypes.create_string_buffer(_STATX_BYTES)
    if statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, answer) != 0:
        return None
    if not struct.unpack_from("I", answer)[0] & _STATX_BTIME:
        return None
    seconds, nanoseconds = struct.unpack_from("qI", answer, _BTIME_OFFSET)
    return int(seconds * 10**9 + nanoseconds)


# Programs


def script_name(name: str) -> str:
    """The name of the file that pip makes for a command."""
    if WINDOWS:
        return f"{name}.exe"
    return name


def is_terminal(descriptor: int) -> bool:
    """Whether a stream is a terminal. On Windows `isatty` also says so of NUL, which agents give their commands."""
    if not os.isatty(descriptor):
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def split_words(typed: str) -> list[str]:
    """Split typed text at spaces outside quotes. Raises ValueError if a quote is left open.

    On Windows a backslash and an apostrophe are parts of a path.
    """
    import shlex

    if not WINDOWS:
        return shlex.split(typed)
    words = shlex.shlex(typed, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    words.escape = ""
    words.quotes = '"'
    return list(words)


def startable(words: list[str]) -> list[str] | str:
    """What to give `subprocess` for a command. Windows itself finds only an `.exe`, and `code` is a `.cmd`."""
    if not WINDOWS:
        return words
    import shutil

    program = shutil.which(words[0]) or words[0]
    if program.lower().endswith((".cmd", ".bat")):  # cmd reads these words, and would act on a bare `&`
        return " ".join(f'"{word}"' for word in [program, *words[1:]])
    return [program, *words[1:]]


def stop(process: Popen[bytes]) -> None:
    """End a process that has a session of its own, and except on Windows its children."""
    import signal
    from contextlib import suppress
    from subprocess import TimeoutExpired

    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(OSError, TimeoutExpired):  # asked first, so that git removes its lock files
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(1)
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


# Other processes. Linux's `/proc` is read directly, since psutil takes as long to import as a whole hook to run.


class ProcessStatus:
    """What is known of a running process."""

    def __init__(self, parent: int, began: int, words: list[str]) -> None:
        self.parent = parent
        self.began = began  # in a unit of the system's own; 0 if it won't say
        self.words = words  # of its command line

    def began_at(self, began: int) -> bool:
        """Whether it is the process that began then, and not a later one with the same number."""
        if LINUX:
            return self.began == began
        return not self.began or abs(self.began - began) <= _CLOCK_DRIFT_SECONDS


def process_status(pid: int) -> ProcessStatus | None:
    """None for a process that has ended."""
    if LINUX:
        fields = _in_proc(pid, "stat").rpartition(")")[2].split()
        if not fields or fields[_STATE] == "Z":
            return None
        return ProcessStatus(int(fields[_PARENT]), int(fields[_BEGAN]), _in_proc(pid, "cmdline").split("\0"))
    import psutil

    try:
        facts = psutil.Process(pid).as_dict(["status", "ppid", "create_time", "cmdline"])
    except (psutil.Error, OSError):
        return None
    if facts["status"] == psutil.STATUS_ZOMBIE:
        return None
    # A fact is None if the system withholds it, as Windows does the command line of an administrator's process.
    return ProcessStatus(facts["ppid"] or 0, int(facts["create_time"] or 0), facts["cmdline"] or [])


def process_exists(pid: int) -> bool:
    """Whether one of our processes has this number. Unlike `process_status`, this is cheap on every system."""
    try:
        if sys.platform == "win32":
            import _winapi

            _winapi.CloseHandle(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid))
        else:
            os.kill(pid, 0)  # sends nothing
    except OSError:
        return False
    return True


def process_started_with(pid: int, name: str, value: str) -> bool:
    """Whether a process got this environment variable from its parent."""
    if LINUX:
        return f"{name}={value}" in _in_proc(pid, "environ").split("\0")
    import psutil

    try:
        return psutil.Process(pid).environ().get(name) == value
    except (psutil.Error, OSError):
        return False


def _in_proc(pid: int, subject: str) -> str:
    try:
        with open(f"/proc/{pid}/{subject}", "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def process_namespace() -> str:
    """What tells a container's numbers of processes from the host's."""
    try:
        return os.readlink("/proc/self/ns/pid")
    except OSError:
        return "unknown"
