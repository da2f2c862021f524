"""The `ustht` command."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ustht_tui import __version__, system
from ustht_tui.cli.output import Output, OutputLost
from ustht_tui.commands.execution import execute
from ustht_tui.commands.parser import HELP_FLAGS, LAUNCHERS, HelpWanted, UsageError, before_text, parse
from ustht_tui.commands.result import Result, problem_line
from ustht_tui.files.document import cause_of
from ustht_tui.files.state import lock_wait
from ustht_tui.messages import Message, Refusal, set_language
from ustht_tui.session.session import Session
from ustht_tui.text.nearest import nearest

# Exit statuses
OK = 0
REFUSED = 1
WRONG_USAGE = 2
INTERRUPTED = 130

# Before the command, these mean the same as after it.
_PASSED_ON = (
    "--dry",
    "--reveal",
    "--personal",
    *HELP_FLAGS,
)
_LEADING_FLAGS = ("--json", "--readonly", "--version", *_PASSED_ON)


def run(argv: Sequence[str]) -> int:
    """Run the words that follow `ustht`, and return the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors="replace")
    words = list(argv)
    output = Output(as_json="--json" in before_text(words))
    try:
        return _run_or_explain(words, output)
    except BrokenPipeError:  # `head` has read enough
        return OK
    except OutputLost:
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED


def _run_or_explain(words: list[str], output: Output) -> int:
    """Run, and show help, a refusal or a system error as a result."""
    try:
        return _run(words, output)
    except HelpWanted as wanted:
        output.show(Result.of_help(wanted.text))
        return OK
    except Refusal as refusal:
        output.show(Result(error=refusal.message))
        return WRONG_USAGE if isinstance(refusal, UsageError) else REFUSED
    except BrokenPipeError:
        raise
    except OSError as error:
        output.show(
            Result(error=Message("cli.system_error", path=error.filename or "", cause=cause_of(error)))
        )
        return REFUSED


def _run(words: list[str], output: Output) -> int:
    typed = list(words)
    directory = _take_directory(words)
    here = Path(system.real_path(os.path.expanduser(directory or ".")))
    session = Session(here)
    if session.started_by:
        from ustht_tui.cli.conversation import in_conversation
        from ustht_tui.features.setup.strangers import screen_for_command

        session = in_conversation(session, words, stays=directory is None)
        screen_for_command(session)
    set_language("en" if output.as_json else session.settings.language)
    if session.started_by:
        from ustht_tui.cli.unasked import refuse_wider_flags

        refuse_wider_flags(session, typed, has_directory=directory is not None)
    if not session.start.is_dir():
        raise Refusal("cli.no_directory", path=directory or ".")
    flags = _take_leading_flags(words)
    session.readonly = "--readonly" in flags or ("--dry" in flags and not words)
    if "--version" in flags:
        output.show(Result([f"ustht {__version__}"], data={"version": __version__}))
        return OK
    if not words or words[0] in LAUNCHERS:
        from ustht_tui.cli.launch import launch

        return launch(session, words, flags, output)
    result = _execute(session, words, flags, output)
    if result.question:
        result = _after_asking(result, session, words, flags, output)
    if session.start != here:
        result.notices.append(Message("hooks.stayed", project=session.project))
    if result.stream is None:
        output.show(result)
    else:
        for event in result.stream:
            output.show(event)
    if result.wrong_usage:
        return WRONG_USAGE
    if result.error:
        return REFUSED
    return OK


def _after_asking(
    preview: Result, session: Session, words: list[str], flags: list[str], output: Output
) -> Result:
    """At a terminal, put a command's question, and on a yes run it again with `--yes`."""
    from ustht_tui.cli import asking

    if not asking.can_ask(output):
        return preview
    if not asking.agrees(preview, output):
        return Result(error=Message("setup.declined"))
    command, *arguments = words
    return _execute(session, [command, "--yes", *arguments], flags, output)


def _take_leading_flags(words: list[str]) -> list[str]:
    """Remove the flags before the command from `words`, and return them."""
    flags = []
    while words and words[0].startswith("-"):
        flag = words.pop(0)
        if flag not in _LEADING_FLAGS:
            raise UsageError(
                "cli.unknown_flag", flag=flag, command="ustht", nearest=nearest(flag, _LEADING_FLAGS)
            )
        flags.append(flag)
    return flags


def _execute(session: Session, words: list[str], flags: list[str], output: Output) -> Result:
    """Parse and run a command of the table. A refusal becomes the result's error."""
    options = before_text(words)
    passed_on = [flag for flag in flags if flag in _PASSED_ON]
    command, arguments = parse([*options, *passed_on, *words[len(options) :]], LAUNCHERS)
    output.base = session.project
    output.reveal = arguments.reveal
    session.progress = output.progress
    lock_wait.tell = output.remark
    try:
        result = execute(session, command, arguments)
    except UsageError:
        raise
    except Refusal as refusal:
        result = Result(error=refusal.message, notices=session.take_notices())
    if command.name != "config":  # which lists them itself
        result.remarks[:0] = [problem_line(problem, session.project) for problem in session.settings.problems]
    return result


def _take_directory(words: list[str]) -> str | None:
    """Remove `-C DIR` from `words`, and return DIR.

    It is read first, because the project's config chooses the language of every other message.
    """
    places = [at for at, word in enumerate(before_text(words)) if word.startswith("-C") and " " not in word]
    if not places:
        return None
    at = places[0]
    if words[at] != "-C":
        return words.pop(at)[2:].removeprefix("=")
    if at + 1 == len(words):
        raise UsageError("cli.missing", names="-C DIR", command="ustht")
    del words[at]
    return words.pop(at)
