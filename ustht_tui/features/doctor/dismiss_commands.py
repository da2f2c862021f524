"""The `dismiss` command, which mutes findings and takes that back."""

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

# Checks that are gone. A script that mutes one still succeeds.
_RETIRED = ("context.may_contradict", "skills.destructive", "skills.no_trigger", "skills.rule_is_procedure")


@command(
    "dismiss",
    "health.help_dismiss",
    arg("keys", help="health.arg_keys", metavar="KEY|CODE", nargs="*"),
    arg("--restore", help="health.arg_restore", action="store_true"),
    effects=Effect.FILES,
)
def dismiss(session: Session, arguments: Namespace) -> Result:
    """Mute findings by key or by message code, unmute them, or list those that are muted.

    In the app, `keys` may hold the problems that were on screen, which spares examining everything again.
    """
    mutes = Mutes()
    if not arguments.keys:
        if arguments.restore:
            raise UsageError("cli.missing", names="KEY|CODE", command="ustht dismiss")
        return _list_muted(mutes)
    session.require_writable()
    typed = [key.strip().lower() for key in arguments.keys if isinstance(key, str)]
    if arguments.restore:
        return _unmute(session, mutes, typed)
    answers = _answers_for(session, mutes, typed)
    answers += [mutes.answer_to(problem) for problem in arguments.keys if isinstance(problem, Problem)]
    given = list({answer.key: answer for answer in answers}.values())
    return Result.of(change_files(session, lambda: plan_answers(_summary(given), given)))


def _list_muted(mutes: Mutes) -> Result:
    answers = mutes.answers.values()
    rows = [f"{answer.key}  {answer.date}  {answer.about}" for answer in answers]
    return Result(rows or [Message("health.nothing_muted")], items=[answer._asdict() for answer in answers])


def _unmute(session: Session, mutes: Mutes, keys: list[str]) -> Result:
    for key in keys:
        if key not in mutes.answers:
            raise Refusal("health.not_muted", key=key)
    summary = Message("health.unmuted", count=len(set(keys)))
    return Result.of(change_files(session, lambda: plan_answers(summary, withdrawn=keys)))


def _answers_for(session: Session, mutes: Mutes, keys: list[str]) -> list[Answer]:
    """The answer that mutes each key. Everything is examined only if a key is neither a code nor muted already."""
    known = dict(mutes.answers)
    known.update((key, Answer.given("code", key)) for key in keys if _is_code(key))
    if any(key not in known for key in keys):
        problems = [finding.problem for finding in examine(session)]
        problems += (case.problem for case in read_cases(session.settings, "cards") if case.problem)
        known.update((answer.key, answer) for answer in map(mutes.answer_to, problems))
    for key in keys:
        if key not in known:
            raise Refusal("judgement.no_such_pair", key=key)
    return [known[key] for key in keys]


def _summary(given: list[Answer]) -> Message:
    if len(given) == 1 and given[0].kind == "code":
        return Message("health.muted_code", name=given[0].key)
    if all(answer.kind == "pair" for answer in given):
        return Message("judgement.both_stand", count=len(given))
    return Message("health.muted", count=len(given))


def _is_code(key: str) -> bool:
    """Whether a key is the code of a message, such as `memory.no_how`."""
    if key in _RETIRED:
        return True
    area, _, name = key.partition(".")
    try:
        return area.isalpha() and name in import_module(f"{catalog.__name__}.{area}").MESSAGES
    except ImportError:
        return False
