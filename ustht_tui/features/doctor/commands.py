"""The `doctor` command."""

from argparse import Namespace
from pathlib import Path

from ustht_tui.commands.result import Result, problem_line
from ustht_tui.commands.table import Effect, app_command, arg, command
from ustht_tui.features.doctor.examination import examine, plan_library_fixes
from ustht_tui.features.doctor.finding import Finding
from ustht_tui.features.doctor.repair import plan_fixes
from ustht_tui.features.doctor.report import Kind, Report
from ustht_tui.files.plan import Plan
from ustht_tui.library.weight import weight_of
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.session.audience import is_ignored_file, note_left_out, reading_agent
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store

_SHOWN = 3  # of each kind


def _listed(session: Session, report: Report, *, everything: bool) -> Result:
    """The report as a command's result. The JSON has every finding, whatever the lines leave out."""
    unmuted = [_as_weighed(finding.problem) for finding, state in report.states if state != "muted"]
    result = Result.of_problems(unmuted, session.project)
    result.items = [
        {
            **_as_weighed(finding.problem).to_json(),
            "fixable": finding.fixable,
            "id": finding.entry and finding.entry.id,
            "key": report.mutes.key(finding.problem),
            "hint": weight_of(finding.problem) == "hint",
            "urgent": weight_of(finding.problem) in ("error", "warning"),
            "muted": state == "muted",
        }
        for finding, state in report.states
    ]
    kinds = report.kinds(everything=everything)
    result.lines = []
    for kind in kinds:
        result.lines += _kind_lines(kind, report, session.project, everything=everything)
    result.lines.append(report.counts() if kinds else Message("cli.no_problems"))
    if result.error:
        errors = sum(kind.state == "error" for kind in kinds)
        result.error = Message("cli.errors_found", count=errors)
    hints = report.count("hint")
    muted = report.count("muted")
    result.data.update(hints=hints, muted=muted)
    if not everything and (hints or muted):
        result.lines.append(Message("health.not_listed", hints=hints, muted=muted))
    return result


def _as_weighed(problem: Problem) -> Problem:
    """The problem as the doctor reports it: an error only to its own item, such as a draft, fails no project."""
    if weight_of(problem) == "error":
        return problem
    return problem._replace(severity="warning")


def _kind_lines(kind: Kind, report: Report, project: Path, *, everything: bool) -> list[str]:
    """A kind's heading, and its first few findings, each with the key by which it can be dismissed."""
    heading = f"{kind.code} ({len(kind.findings)})"
    if kind.state == "minor":
        heading += f" · {Message('health.state_minor')}"
    elif kind.state == "hint":
        heading += f" · {Message('health.state_hint')}"
    elif kind.state == "muted":
        heading += f" · {Message('health.state_muted')}"
    shown = kind.findings
    if not everything and len(shown) > _SHOWN + 1:
        shown = shown[:_SHOWN]
    lines = [heading]
    for finding in shown:
        lines.append(
            f"  {problem_line(_as_weighed(finding.problem), project)} [{report.mutes.key(finding.problem)}]"
        )
    more = len(kind.findings) - len(shown)
    if more:
        lines.append(f"  {Message('health.more_of_kind', count=more, name=kind.code)}")
    return lines


def _without_ignored(session: Session, findings: list[Finding]) -> list[Finding]:
    """Leave out the warnings about `ignored/`, which may quote its lines."""
    shown = []
    for finding in findings:
        if finding.problem.severity == "warning" and is_ignored_file(session.store, finding.problem.path):
            note_left_out(session)
        else:
            shown.append(finding)
    return shown


def _mend_library(session: Session) -> Plan | None:
    """Apply the library's safe fixes. A file that can't be changed gives a notice, so that the report still comes."""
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
    plan = library = None
    if arguments.fix:
        if session.store.exists:
            plan = change_store(session, plan_fixes)
        library = _mend_library(session)
    findings = examine(session)
    if reading_agent(session):
        findings = _without_ignored(session, findings)
    if arguments.fix and session.dry:
        findings = [finding for finding in findings if not finding.fixable]
    report = Report(findings)
    if arguments.only:
        report.narrow(arguments.only)
    everything = arguments.all or bool(arguments.only)
    result = _listed(session, report, everything=everything)
    if plan:
        result.lines = [plan.summary, *result.lines]
        result.data.update(Result.of(plan).data)
        result.plans = [plan]
    if library and library.changes:
        result.lines = [library.summary, *result.lines]
        result.data.update(library.result, changed=True, message=result.data.get("message", library.summary))
        result.plans.append(library)
    fixable = sum(finding.fixable for finding, _ in report.states)
    if fixable and report.kinds(everything=everything):
        result.notices.append(Message("health.fix_hint", count=fixable))
    return result


@app_command("fix-store", effects=Effect.STORE)
def fix_store(session: Session, arguments: Namespace) -> Result:
    """Make the store's safe repairs: `doctor --fix` without the library and the report."""
    return Result.of(change_store(session, plan_fixes))
