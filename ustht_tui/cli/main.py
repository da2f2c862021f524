"""The `ustht` command."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ustht_tui import __version__
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.running import RunningAgent
from ustht_tui.cli.output import Output, OutputLost
from ustht_tui.commands.execution import execute
from ustht_tui.commands.parser import HELP_FLAGS, LAUNCHERS, HelpWanted, UsageError, parse
from ustht_tui.commands.result import Result, problem_line
from ustht_tui.files import disk
from ustht_tui.files.document import cause_of
from ustht_tui.messages import Message, Refusal, set_language
from ustht_tui.session.session import Session
from ustht_tui.text.nearest import nearest

OK, REFUSED, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130
_PASSED_ON = ("--dry", "--reveal", *HELP_FLAGS)  # before the command, they mean the same as after it
_LEADING_FLAGS = ("--json", "--readonly", "--version", *_PASSED_ON)
_ABOUT_THIS_FOLDER = ("init", "agent")  # they set up the folder that they are run in


def run(argv: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    words = list(argv)
    output = Output(as_json="--json" in _before_text(words))
    try:
        return _run_or_explain(words, output)
    except BrokenPipeError:  # `head` has read enough
        return OK
    except OutputLost:
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED


def _run_or_explain(words: list[str], output: Output) -> int:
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


def _before_text(words: list[str]) -> list[str]:
    return words[: words.index("--")] if "--" in words else words


def _run(words: list[str], output: Output) -> int:
    directory = _take_directory(words)
    here = Path(os.path.realpath(os.path.expanduser(directory or ".")))
    session = Session(here)
    if directory is None:
        session = _in_conversations_project(session, words)
    set_language("en" if output.as_json else session.settings.language)
    if not session.start.is_dir():
        raise Refusal("cli.no_directory", path=directory or ".")
    flags = []
    while words and words[0].startswith("-"):
        if (flag := words.pop(0)) not in _LEADING_FLAGS:
            raise UsageError(
                "cli.unknown_flag", flag=flag, command="ustht", nearest=nearest(flag, _LEADING_FLAGS)
            )
        flags.append(flag)
    session.readonly = "--readonly" in flags or ("--dry" in flags and not words)
    if "--version" in flags:
        output.show(Result([f"ustht {__version__}"], data={"version": __version__}))
        return OK
    if not words or words[0] in LAUNCHERS:
        from ustht_tui.cli.launch import launch

        return launch(session, words, flags, output)
    options, passed_on = _before_text(words), [flag for flag in flags if flag in _PASSED_ON]
    command, arguments = parse([*options, *passed_on, *words[len(options) :]], LAUNCHERS)
    output.base, output.reveal = session.project, arguments.reveal
    session.progress, disk.lock_wait.tell = output.progress, output.remark
    try:
        result = execute(session, command, arguments)
    except UsageError:
        raise
    except Refusal as refusal:
        result = Result(error=refusal.message, notices=session.take_notices())
    if command.name != "config":
        result.remarks[:0] = [problem_line(problem, session.project) for problem in session.settings.problems]
    if session.start != here:
        result.notices.append(Message("hooks.stayed", project=session.project))
    if result.stream is None:
        output.show(result)
    for event in result.stream or ():
        output.show(event)
    return WRONG_USAGE if result.wrong_usage else REFUSED if result.error else OK


def _in_conversations_project(session: Session, words: list[str]) -> Session:
    """Keep an agent's command with the project in which its conversation began, if that has a store."""
    agent = session.agent
    command = next((word for word in words if not word.startswith("-")), None)
    if not agent or command in (None, *_ABOUT_THIS_FOLDER):
        return session
    origin = _origin(agent, session.start)
    if origin is None:
        return session
    began = Session(origin)
    return began if began.store.exists and began.project != session.project else session


def _origin(agent: RunningAgent, folder: Path) -> Path | None:
    """Where the conversation began whose agent runs a command in `folder`."""
    if agent.conversation:
        from ustht_tui.features.conversations.origin import origin_of

        origin = origin_of(agent.conversation)
        return Path(origin) if origin else None
    known = KNOWN_AGENTS.get(agent.tool)
    if known and known.logs:
        return known.logs.origin_of_command(folder)
    return None


def _take_directory(words: list[str]) -> str | None:
    """`-C` is read first, because the project's config chooses the language of every other message."""
    at = next(
        (at for at, word in enumerate(_before_text(words)) if word[:2] == "-C" and " " not in word), None
    )
    if at is None:
        return None
    if words[at] != "-C":
        return words.pop(at)[2:].removeprefix("=")
    if at + 1 == len(words):
        raise UsageError("cli.missing", names="-C DIR", command="ustht")
    del words[at]
    return words.pop(at)
