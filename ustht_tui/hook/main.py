"""`ustht hook TOOL`: the reply on stdout, nothing on stderr, and status 0."""

import os
import sys


def is_hook(words: list[str]) -> bool:
    """Whether the command is `hook`, whatever flags stand around the word, unless one asks for help."""
    if "-h" in words or "--help" in words:
        return False
    remaining = iter(words)
    for word in remaining:
        if word == "-C":
            next(remaining, None)
        elif not word.startswith("-"):
            return word == "hook"
    return False


def run_hook(words: list[str]) -> int:
    """Answer the event on stdin. `words` are all that follow `ustht`."""
    words = list(words)
    folder = None
    words.remove("hook")
    if "-C" in words[:-1]:
        folder = words.pop(words.index("-C") + 1)
        words.remove("-C")
    try:
        from ustht_tui.hook.answer import answer

        answer(words, _read_stdin, folder, deliver=_print)
    except (Exception, KeyboardInterrupt):  # any other status or output could block the person's prompt
        return 0
    return 0


def _read_stdin() -> bytes:
    if sys.stdin.isatty():
        return b""
    return sys.stdin.buffer.read()


def _print(reply: str) -> None:
    try:
        print(reply, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or leaving would try again, aloud
        raise
