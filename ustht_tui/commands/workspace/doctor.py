"""`doctor`"""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.thoughts.doctor.mend import plan_fixes
from ustht_tui.workspace.doctor import examine, plan_library_fixes
from ustht_tui.workspace.session import Session


def _mend_library(session: Session) -> Plan | None:
    """A file there that can't be changed doesn't keep the doctor from its report."""
    session.require_writable()
    try:
        return session.change_files(lambda: plan_library_fixes(session))
    except Refusal as refusal:
        session.notices.append(refusal.message)
        return None


@command(
    "doctor",
    "health.doctor",
    arg("--fix", help="health.fix", action="store_true"),
    effects=Effect.STORE | Effect.FILES,
)
def doctor(session: Session, arguments: Namespace) -> Result:
    plan = session.change_store(plan_fixes) if arguments.fix and session.store.exists else None
    library = _mend_library(session) if arguments.fix else None
    findings = examine(session)
    if arguments.fix and session.dry:
        findings = [finding for finding in findings if not finding.fixable]
    result = Result.of_problems([finding.problem for finding in findings], session.project)
    for item, finding in zip(result.items or (), findings, strict=True):
        item.update(fixable=finding.fixable, id=finding.entry and finding.entry.id)
    if plan:
        result.lines = [plan.summary, *result.lines]
        result.data.update(Result.of(plan).data)
        result.plans = [plan]
    if library and library.changes:
        result.lines = [library.summary, *result.lines]
        result.data.update(library.result, changed=True, message=result.data.get("message", library.summary))
        result.plans.append(library)
    if fixable := sum(finding.fixable for finding in findings):
        result.notices.append(Message("health.fix_hint", count=fixable))
    return result
