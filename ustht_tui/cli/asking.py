"""Putting a command's question to the person at a terminal."""

import sys

from ustht_tui.cli.output import Output
from ustht_tui.commands.result import Result
from ustht_tui.text.display import fold

_YES = ("y", "yes", "是")


def can_ask(output: Output) -> bool:
    """Whether a person is at a terminal, and wants no JSON."""
    return not output.as_json and all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def agrees(preview: Result, output: Output) -> bool:
    """Show what a command would do, and ask its question."""
    output.show(Result(preview.lines, notices=preview.notices))
    try:
        return fold(input(str(preview.question))).strip() in _YES
    except EOFError:
        return False
