"""Telling whether a card's `verify_command` is a shell command or prose."""

import re
import shutil

_SHELL_BUILTINS = frozenset(
    re.findall(r"\S+", "cd test [ [[ ! if for while case command type export set unset . exit : echo printf")
)
# Opening brackets, then assignments such as `CI=1` or `NAME="a b"`.
_BEFORE_PROGRAM = re.compile(r"^[({\s]*(?:\w+=(?:\"[^\"]*\"|'[^']*'|\S*)\s+)*")
_WORD_END = re.compile(r"[\s;|&<>)]")
_RELATIVE_PATH = re.compile(r"[a-z_.]+/\w")


def starts_with_program(command: str) -> bool:
    """Whether the first word is a shell builtin, a path, a variable or an installed program.

    Prose must not reach a shell, which would run whatever it quotes in backticks.
    """
    words = _BEFORE_PROGRAM.sub("", command)
    first = _WORD_END.split(words, maxsplit=1)[0].strip("\"'")
    if first in _SHELL_BUILTINS:
        return True
    if first.startswith(("./", "../", "/", "~/", "$")) or _RELATIVE_PATH.match(first):
        return True
    # A capital rules it out even where file names have no case: "Open the page" is not `open`.
    return bool(first) and not first.istitle() and shutil.which(first) is not None
