"""Running a command in a child process in which the nth system call that writes goes wrong."""

import json
import os
import signal
import sys
import traceback

_WRITING = {"os.rename", "os.link", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.truncate"}


def kill(event, arguments):
    if event == "open" and "x" in (arguments[1] or ""):
        with open(arguments[0], "wb") as torn:
            torn.write(b'{"half')
    os.kill(os.getpid(), signal.SIGKILL)


def fail(number, *, spare=()):
    def raise_error(event, arguments):
        if event not in spare:
            raise OSError(number, os.strerror(number), os.fspath(arguments[0]))

    return raise_error


def _writes(event, arguments):
    if event == "open":
        return isinstance(arguments[0], str | os.PathLike) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if event == "os.mkdir":
        return not os.path.isdir(arguments[0])
    return event in _WRITING


def in_child(work):
    """What `work` returns, through JSON; None if the child was killed."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            sys.dont_write_bytecode = True
            os.write(writer, json.dumps(work()).encode())
        except BaseException:
            os.write(writer, json.dumps({"crash": traceback.format_exc()}).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        said = pipe.read()
    os.waitpid(child, 0)
    answer = json.loads(said or "null")
    assert "crash" not in (answer or {}), answer["crash"]
    return answer


def run_with_fault(project, words, step, fault, *, lasting=False):
    """The command's JSON, with `reached` false if it made fewer writes than `step`; None if it was killed."""

    def work():
        seen, busy = 0, False

        def hook(event, arguments):
            nonlocal seen, busy
            if busy or not _writes(event, arguments):
                return
            seen += 1
            if seen == step or (lasting and seen > step):
                busy = True
                try:
                    fault(event, arguments)
                finally:
                    busy = False

        sys.addaudithook(hook)
        return {**project.json(*words), "reached": seen >= step}

    return in_child(work)
