"""`run`, and the app's `:` line: commands as the skill's users type them, chained by `&&`."""

from argparse import Namespace
from typing import Any, NamedTuple

from ustht_tui.commands.execution import execute
from ustht_tui.commands.parser import HELP_FLAGS, LAUNCHERS, HelpWanted, UsageError, command_list, parse
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, all_commands, arg, command, commands_for
from ustht_tui.features.scripts.words import commands_in
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.session import SCRIPT, Session
from ustht_tui.session.store_changes import settle

# Flags that only `run` itself takes, by the names that the parser gives them.
_WHOLE_RUN_FLAGS = {"directory": "-C", "json": "--json", "reveal": "--reveal"}


class _Step(NamedTuple):
    """One command of a chain, after it has run."""

    name: str
    result: Result

    def to_json(self) -> dict[str, Any]:
        fields = dict(self.result.data)
        if self.result.items is not None:
            fields["items"] = self.result.items
        return {**fields, "command": self.name, "ok": not self.result.error}


def run_script(session: Session, text: str) -> Result:
    """Run a chain of commands, and stop at the first failure.

    The result's `data` and `items` are the last command's, and `data["steps"]` has those of each.
    """
    steps = []
    wrong_usage = False
    caller = session.caller
    if not caller.runs_several:
        session.caller = SCRIPT
    try:
        for words in commands_in(text):
            try:
                step = _run_one(session, words)
            except Refusal as refusal:
                wrong_usage = isinstance(refusal, UsageError)
                name = words[0] if words else ""
                step = _Step(name, Result(error=refusal.message, notices=session.take_notices()))
            steps.append(step)
            if step.result.error:
                break
    finally:
        session.caller = caller
        if session.interval and not caller.stays_open:
            settle(session)
            session.interval = None
    result = _joined(session, steps)
    result.wrong_usage = wrong_usage
    return result


def _run_one(session: Session, words: list[str]) -> _Step:
    """Parse and run one command of a chain, or give the help that it asks for."""
    if not words:
        raise UsageError("script.empty")
    first, *rest = words
    if first in ("help", *HELP_FLAGS) and not rest:
        usable = [(found.name, say(found.help)) for found in all_commands() if not found.shell_only]
        return _Step("help", Result.of_help(command_list(usable)))
    if first == "help":
        words = [*rest, "--help"]
    elif first in LAUNCHERS or any(found.shell_only for found in commands_for(first)):
        raise UsageError("script.shell_only", command=first)
    try:
        found, arguments = parse(words)
    except HelpWanted as wanted:
        return _Step("help", Result.of_help(wanted.text))
    for name, flag in _WHOLE_RUN_FLAGS.items():
        if getattr(arguments, name):
            raise UsageError("script.whole_run_flag", flag=flag)
    return _Step(found.name, execute(session, found, arguments))


def _joined(session: Session, steps: list[_Step]) -> Result:
    """One result for a whole chain."""
    results = [step.result for step in steps]
    last = results[-1]
    lines: list[str | Message] = []
    joined = Result(lines, items=last.items, data=dict(last.data), error=last.error)
    # Only a run that wrote nothing at all may be shown as a dry run.
    previews = [result for result in results if result.data.get("dry")]
    wrote = any(result.data.get("changed") and result not in previews for result in results)
    for result in results:
        if wrote and result in previews:
            lines += [*result.diff(session.project), *result.lines, Message("cli.dry_run")]
        else:
            lines += result.lines
            joined.plans += result.plans
        joined.notices += [notice for notice in result.notices if notice not in joined.notices]
        joined.remarks += result.remarks
    joined.notices += session.take_notices()
    joined.data.pop("dry", None)
    if previews and not wrote:
        joined.data["dry"] = True
    joined.data["changed"] = any(plan.changes for plan in joined.plans)
    joined.data["steps"] = [step.to_json() for step in steps]
    return joined


@command(
    "run",
    "script.run",
    arg("script", help="script.script", metavar="COMMANDS", nargs="+"),
    effects=Effect.STORE | Effect.FILES,
    shell_only=True,
)
def run(session: Session, arguments: Namespace) -> Result:
    return run_script(session, " ".join(arguments.script))
