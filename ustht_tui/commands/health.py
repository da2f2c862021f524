"""Commands that find what is wrong, and remove what must not stay."""

from argparse import Namespace

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command
from ustht_tui.messages import Message, Refusal
from ustht_tui.thoughts import lookup
from ustht_tui.workspace.session import Session


@command("doctor", "health.doctor", arg("--fix", help="health.fix", action="store_true"), writes=True)
def doctor(session: Session, arguments: Namespace) -> Result:
    from ustht_tui.workspace.doctor import examine, plan_fixes

    plan = session.change_store(plan_fixes) if arguments.fix and session.store.exists else None
    findings = examine(session)
    if plan and session.dry:
        findings = [finding for finding in findings if not finding.fixable]
    result = Result.of_problems([finding.problem for finding in findings], session.project)
    for item, finding in zip(result.items or (), findings, strict=True):
        item.update(fixable=finding.fixable, id=finding.entry and finding.entry.id)
    if plan:
        result.lines = [plan.summary, *result.lines]
        result.data.update(Result.of(plan).data)
        result.plans = [plan]
    if fixable := sum(finding.fixable for finding in findings):
        result.notices.append(Message("health.fix_hint", count=fixable))
    return result


@command(
    "purge",
    "health.purge",
    arg("ids", help="cli.ids", metavar="ID", nargs="*"),
    arg("--history", help="health.history", action="store_true"),
    arg("--yes", help="health.yes", action="store_true"),
    writes=True,
)
def purge(session: Session, arguments: Namespace) -> Result:
    from ustht_tui.workspace.purge import purge, purge_history

    if bool(arguments.ids) == arguments.history:
        raise UsageError("cli.one_of", choices="ID, --history")
    with session.store.journal.reading():
        entries = lookup.find(session.read_store(), arguments.ids)
    if not (arguments.yes or session.dry):
        raise Refusal("health.needs_yes")
    return Result.of(purge(session, entries) if entries else purge_history(session))
