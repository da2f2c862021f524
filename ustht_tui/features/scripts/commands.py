"""`run`, and the app's `:` line: commands as the skill's users type them, chained by `&&`."""

from argparse import Namespace
from typing import Any

from ustht_tui.commands.execution import execute
from ustht_tui.commands.parser import HELP_FLAGS, LAUNCHERS, HelpWanted, UsageError, command_list, parse
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, all_commands, arg, command, commands_for
from ustht_tui.features.scripts.words import commands_in
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.session import SCRIPT, Session
from ustht_tui.session.store_changes import settle

_WHOLE_RUN_FLAGS = {"directory": "-C", "json": "--json", "reveal": "--reveal"}


def run_script(session: Session, text: str) -> Result:
    """Stops at the first failure. `data` and `items` are the last command's; `data["steps"]` has each."""
    steps: list[tuple[str, Result]] = []
    wrong_usage, caller = False, session.caller
    session.caller = caller if caller.runs_several else SCRIPT
    try:
        for words in commands_in(text):
            try:
                step = _run_one(session, words)
            except Refusal as refusal:
                wrong_usage = isinstance(refusal, UsageError)
                step = "".join(words[:1]), Result(error=refusal.message, notices=session.take_notices())
            steps.append(step)
            if step[1].error:
                break
    finally:
        session.caller = caller
        if session.interval and not caller.stays_open:
            settle(session)
            session.interval = None
    result = _joined(session, steps)
    result.wrong_usage = wrong_usage
    return result


def _run_one(session: Session, words: list[str]) -> tuple[str, Result]:
    if not words:
        raise UsageError("script.empty")
    if words[0] in LAUNCHERS or any(found.shell_only for found in commands_for(words[0])):
        raise UsageError("script.shell_only", command=words[0])
    try:
        if words[0] in ("help", *HELP_FLAGS) and len(words) == 1:
            usable = (found for found in all_commands() if not found.shell_only)
            raise HelpWanted(command_list([(found.name, say(found.help)) for found in usable]))
        found, arguments = parse([*words[1:], "--help"] if words[0] == "help" else words)
    except HelpWanted as wanted:
        return "help", Result.of_help(wanted.text)
    for name, flag in _WHOLE_RUN_FLAGS.items():
        if getattr(arguments, name):
            raise UsageError("script.whole_run_flag", flag=flag)
    return found.name, execute(session, found, arguments)


def _joined(session: Session, steps: list[tuple[str, Result]]) -> Result:
    results = [result for _, result in steps]
    last, lines = results[-1], list[str | Message]()
    joined = Result(lines, items=last.items, data=dict(last.data), error=last.error)
    # Only a run that wrote nothing at all may be shown as a dry run.
    previews = [result for result in results if result.data.get("dry")]
    dry = bool(previews) and all(result in previews for result in results if result.data.get("changed"))
    for result in results:
        if result in previews and not dry:
            lines += [*result.diff(session.project), *result.lines, Message("cli.dry_run")]
        else:
            lines += result.lines
            joined.plans += result.plans
        joined.notices += [notice for notice in result.notices if notice not in joined.notices]
        joined.remarks += result.remarks
    joined.notices += session.take_notices()
    joined.data.pop("dry", None)
    joined.data.update({"dry": True} if dry else {})
    joined.data["changed"] = any(plan.changes for plan in joined.plans)
    joined.data["steps"] = [_step(name, result) for name, result in steps]
    return joined


def _step(name: str, result: Result) -> dict[str, Any]:
    items = {} if result.items is None else {"items": result.items}
    return {**result.data, **items, "command": name, "ok": not result.error}


@command(
    "run",
    "script.run",
    arg("script", help="script.script", metavar="COMMANDS", nargs="+"),
    effects=Effect.STORE | Effect.FILES,
    shell_only=True,
)
def run(session: Session, arguments: Namespace) -> Result:
    return run_script(session, " ".join(arguments.script))
