"""`doctor`"""

from argparse import Namespace

from ustht_tui.commands.result import Result, problem_line
from ustht_tui.commands.table import Effect, app_command, arg, command
from ustht_tui.features.doctor.examination import examine, plan_library_fixes
from ustht_tui.features.doctor.findings import Report
from ustht_tui.features.doctor.repair import plan_fixes
from ustht_tui.files.plan import Plan
from ustht_tui.library.answers import is_hint
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store

_SHOWN = 3  # of each kind


def _listed(session: Session, report: Report, *, everything: bool) -> Result:
    """The JSON has every finding, whatever the lines leave out."""
    result = Result.of_problems(
        [f.problem for f, state in report.states if state != "muted"], session.project
    )
    result.items = [
        {
            **finding.problem.to_json(),
            "fixable": finding.fixable,
            "id": finding.entry and finding.entry.id,
            "key": report.mutes.key(finding.problem),
            "hint": is_hint(finding.problem),
            "muted": state == "muted",
        }
        for finding, state in report.states
    ]
    lines: list[str | Message] = []
    for kind in (kinds := report.kinds(everything=everything)):
        quiet = {"hint": Message("health.state_hint"), "muted": Message("health.state_muted")}.get(kind.state)
        lines.append(f"{kind.code} ({len(kind.findings)}){f' · {quiet}' if quiet else ''}")
        shown = kind.findings if everything or len(kind.findings) <= _SHOWN + 1 else kind.findings[:_SHOWN]
        lines += (
            f"  {problem_line(f.problem, session.project)} [{report.mutes.key(f.problem)}]" for f in shown
        )
        if more := len(kind.findings) - len(shown):
            lines.append(f"  {Message('health.more_of_kind', count=more, name=kind.code)}")
    result.lines = [*lines, report.counts() if kinds else Message("cli.no_problems")]
    result.data.update(hints=report.count("hint"), muted=report.count("muted"))
    if not everything and (result.data["hints"] or result.data["muted"]):
        result.lines.append(
            Message("health.not_listed", hints=result.data["hints"], muted=result.data["muted"])
        )
    return result


def _mend_library(session: Session) -> Plan | None:
    """A file there that can't be changed doesn't keep the doctor from its report."""
    session.require_writable()
    try:
        return change_files(session, lambda: plan_library_fixes(session))
    except Refusal as refusal:
        session.notices.append(refusal.message)
        return None


@command(
    "doctor",
    "health.doctor",
    arg("--fix", help="health.fix", action="store_true"),
    arg("--only", help="health.arg_only", metavar="TEXT"),
    arg("--all", help="health.arg_all", action="store_true"),
    effects=Effect.STORE | Effect.FILES,
)
def doctor(session: Session, arguments: Namespace) -> Result:
    plan = change_store(session, plan_fixes) if arguments.fix and session.store.exists else None
    library = _mend_library(session) if arguments.fix else None
    findings = examine(session)
    if arguments.fix and session.dry:
        findings = [finding for finding in findings if not finding.fixable]
    report = Report(findings)
    if arguments.only:
        report.narrow(arguments.only)
    result = _listed(session, report, everything=arguments.all or bool(arguments.only))
    if plan:
        result.lines = [plan.summary, *result.lines]
        result.data.update(Result.of(plan).data)
        result.plans = [plan]
    if library and library.changes:
        result.lines = [library.summary, *result.lines]
        result.data.update(library.result, changed=True, message=result.data.get("message", library.summary))
        result.plans.append(library)
    if fixable := sum(finding.fixable for finding, _ in report.states):
        result.notices.append(Message("health.fix_hint", count=fixable))
    return result


@app_command("fix-store", effects=Effect.STORE)
def fix_store(session: Session, arguments: Namespace) -> Result:
    """Make the store's safe repairs: `doctor --fix` without the library and the report."""
    return Result.of(change_store(session, plan_fixes))
