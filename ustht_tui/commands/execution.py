"""Running a row of the command table, from typed words or from values that the caller already holds."""

from argparse import Namespace
from collections.abc import Sequence

from ustht_tui.commands.parser import HelpWanted, find_command, parse
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Command
from ustht_tui.workspace.session import Session


def execute(session: Session, command: Command, arguments: Namespace) -> Result:
    """Raises Refusal. `--dry` and `--readonly` hold for this command, and for any that it runs."""
    with session.restricted(dry=getattr(arguments, "dry", False), readonly=arguments.readonly):
        session.recover()
        return _handle(session, command, arguments)


def invoke(session: Session, name: str, /, **values: object) -> Result:
    """For a key: where the shell gives an id, `values` may hold the entry that was on screen."""
    command, _ = find_command(name.split())
    defaults = {a.name: a.options.get("default", False if a.is_switch else None) for a in command.arguments}
    return _handle(session, command, Namespace(**{**defaults, **values}))


def _handle(session: Session, command: Command, arguments: Namespace) -> Result:
    if command.writes or not session.store.exists:
        result = command.handler(session, arguments)
    else:
        with session.store.journal.reading():
            result = command.handler(session, arguments)
    if session.dry and command.writes:
        result.data["dry"] = True
    result.notices[:0] = session.take_notices()
    return result


def run_words(session: Session, words: Sequence[str]) -> Result:
    try:
        return execute(session, *parse(words))
    except HelpWanted as wanted:
        return Result.of_help(wanted.text)
