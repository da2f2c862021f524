"""`ustht hook TOOL`: the reply on stdout, nothing on stderr, and status 0."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress


def is_hook(words: Sequence[str]) -> bool:
    """Whatever flags stand around the word, unless one asks for help."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] == "-C" else 1
    return list(words[at : at + 1]) == ["hook"] and not {"-h", "--help"} & set(words)


def run_hook(words: Sequence[str]) -> int:
    words = list(words)
    folder = None
    words.remove("hook")
    if "-C" in words[:-1]:
        folder = words.pop(words.index("-C") + 1)
        words.remove("-C")
    with suppress(Exception, KeyboardInterrupt):
        from ustht_tui.hook.answer import answer

        if reply := answer(words, lambda: b"" if sys.stdin.isatty() else sys.stdin.buffer.read(), folder):
            try:
                print(reply, flush=True)
            except OSError:  # or leaving would try again, and fail aloud
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
