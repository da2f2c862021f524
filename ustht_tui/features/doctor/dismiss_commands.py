"""`dismiss`"""

from argparse import Namespace
from importlib import import_module

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.doctor.examination import examine
from ustht_tui.library.answers import Answer, Mutes, plan_answers
from ustht_tui.library.tidying import read_cases
from ustht_tui.messages import Message, Problem, Refusal, catalog
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session


@command(
    "dismiss",
    "health.help_dismiss",
    arg("keys", help="health.arg_keys", metavar="KEY|CODE", nargs="*"),
    arg("--restore", help="health.arg_restore", action="store_true"),
    effects=Effect.FILES,
)
def dismiss(session: Session, arguments: Namespace) -> Result:
    """In the app, `keys` may hold the problems that were on screen, which spares examining everything again."""
    mutes = Mutes()
    if not arguments.keys:
        if arguments.restore:
            raise UsageError("cli.missing", names="KEY|CODE", command="ustht dismiss")
        rows = ["  ".join(answer[1:]) for answer in mutes.answers.values()]
        items = [answer._asdict() for answer in mutes.answers.values()]
        return Result(rows or [Message("health.nothing_muted")], items=items)
    session.require_writable()
    typed = [key.strip().lower() for key in arguments.keys if isinstance(key, str)]
    if arguments.restore:
        if unknown := [key for key in typed if key not in mutes.answers]:
            raise Refusal("health.not_muted", key=unknown[0])
        summary = Message("health.unmuted", count=len(set(typed)))
        return Result.of(change_files(session, lambda: plan_answers(summary, withdrawn=typed)))
    known = dict(mutes.answers)
    known.update((key, Answer.given("code", key)) for key in typed if _is_code(key))
    if not known.keys() >= set(typed):
        problems = [finding.problem for finding in examine(session)]
        problems += (case.problem for case in read_cases(session.settings, "cards") if case.problem)
        known.update((answer.key, answer) for answer in map(mutes.answer_to, problems))
    if unknown := [key for key in typed if key not in known]:
        raise Refusal("judgement.no_such_pair", key=unknown[0])
    shown = (mutes.answer_to(problem) for problem in arguments.keys if isinstance(problem, Problem))
    given = list({answer.key: answer for answer in (*(known[key] for key in typed), *shown)}.values())
    pairs = all(answer.kind == "pair" for answer in given)
    summary = Message("judgement.both_stand" if pairs else "health.muted", count=len(given))
    if [answer.kind for answer in given] == ["code"]:
        summary = Message("health.muted_code", name=given[0].key)
    return Result.of(change_files(session, lambda: plan_answers(summary, given)))


def _is_code(key: str) -> bool:
    area, _, name = key.partition(".")
    try:
        return area.isalpha() and name in import_module(f"{catalog.__name__}.{area}").MESSAGES
    except ImportError:
        return False
