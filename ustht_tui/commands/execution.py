"""Running a row of the command table, from typed words or from values that the caller already holds."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ustht_tui.commands.parser import HelpWanted, find_command, parse
from ustht_tui.commands.result import Result
from ustht_tui.commands.routing import by_store, run_on_both
from ustht_tui.commands.table import Command, find_app_command
from ustht_tui.messages import Message, Refusal
from ustht_tui.session import capture_queue
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import recover
from ustht_tui.session.together import finish_interrupted
from ustht_tui.session.waiting_store import put_in_place


def execute(session: Session, command: Command, arguments: Namespace) -> Result:
    """Run a parsed command, after recovering any interrupted change and storing queued captures. Raises Refusal.

    `--dry` and `--readonly` hold for this command, and for any that it runs.
    """
    if getattr(arguments, "personal", False):
        session = session.on(session.personal)
    with session.restricted(dry=getattr(arguments, "dry", False), readonly=arguments.readonly):
        recover(session)
        finish_interrupted(session)
        put_in_place(session)
        capture_queue.flush(session.on(session.project_store))
        with _as_requested(session, command, arguments), _offering_backup(session):
            return _handle(session, command, arguments)


@contextmanager
def _as_requested(session: Session, command: Command, arguments: Namespace) -> Iterator[None]:
    """Let an agent's command count as the person's, if they typed it to that agent after `/ustht`."""
    earlier = session.request
    if command.writes and session.agent:
        from ustht_tui.review.mdbase.requests import Requests

        session.request = Requests(session.state).find(session.agent, _spelled_out(command, arguments))
    try:
        yield
    finally:
        session.request = earlier


@contextmanager
def _offering_backup(session: Session) -> Iterator[None]:
    """If a command is refused for lack of a store, say whether the backup has one."""
    try:
        yield
    except Refusal as refusal:
        if refusal.message.code == "session.no_store":
            from ustht_tui.store.backups.deleted_store import thoughts_left

            count = thoughts_left(session.store)
            if count:
                session.notices.append(Message("git.in_backup", count=count))
        raise


def _spelled_out(command: Command, arguments: Namespace) -> str:
    """A parsed command as the words that a person would type for it."""
    words = [command.name]
    if getattr(arguments, "personal", False):
        words.append("--personal")
    for argument in command.arguments:
        value = getattr(arguments, argument.name)
        if not value or value == argument.options.get("default"):
            continue
        if argument.is_flag:
            words.append(argument.names[0])
        if isinstance(value, list):
            words += map(str, value)
        elif not argument.is_switch:
            words.append(str(value))
    return " ".join(words)


def invoke(session: Session, name: str, /, **values: object) -> Result:
    """Run a command for a key of the app, with `values` as its arguments and defaults for the rest.

    Where the shell gives an id, `values` may hold the entry that was on screen.
    """
    command, _ = find_command(name.split())
    defaults = {argument.name: argument.default for argument in command.arguments}
    return _handle(session, command, Namespace(**{**defaults, **values}))


def invoke_for_app(session: Session, name: str, /, **values: object) -> Result:
    """Run an `@app_command`, which has no words in the shell."""
    return _handle(session, find_app_command(name), Namespace(**values))


def _handle(session: Session, command: Command, arguments: Namespace) -> Result:
    """Call the handler, on the store that holds the entries which it is given."""
    parts = by_store(session, command, arguments)
    if len(parts) > 1:
        result = run_on_both(session, command, parts)
    else:
        session, arguments = parts[0]
        result = _call(session, command, arguments)
    if command.writes:
        put_in_place(session, result.plans)
    if session.dry and command.writes:
        result.data["dry"] = True
        if session.started_by:
            _drop_diff_of_ignored(session, result)
    if session.store.stands_in and not session.settings.store_left_out:  # or it would seem to be empty
        result.notices.append(Message("waiting.off_for_you"))
    result.notices[:0] = session.take_notices()
    return result


def _call(session: Session, command: Command, arguments: Namespace) -> Result:
    """Call the handler. One that only reads first waits for any change in progress."""
    if command.writes or not session.store.exists:
        return command.handler(session, arguments)
    with session.store.journal.reading():
        return command.handler(session, arguments)


def _drop_diff_of_ignored(session: Session, result: Result) -> None:
    """Show an agent no diff of an `ignored/` file, since it quotes the lines around."""
    from ustht_tui.session.audience import is_ignored_file, note_left_out, reading_agent

    paths = (change.path for plan in result.plans for change in plan.changes)
    if reading_agent(session) and any(is_ignored_file(session.store_of(path), path) for path in paths):
        result.plans = []
        note_left_out(session)


def run_words(session: Session, words: Sequence[str]) -> Result:
    """Parse and run typed words, as a script or the app's command line does."""
    try:
        return execute(session, *parse(words))
    except HelpWanted as wanted:
        return Result.of_help(wanted.text)
