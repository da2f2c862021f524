"""The `assist` command: show what would be sent, send it on a yes, and list the proposals that came of it."""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.assist.asking import JUDGES
from ustht_tui.features.assist.proposals import advised
from ustht_tui.features.assist.sending import JOBS, Run, prepare
from ustht_tui.features.resort.commands import apply_and_report, proposal_items, proposal_lines
from ustht_tui.features.resort.gathering import rejected_keys
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.audience import reading_agent
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import preview


@command(
    "assist",
    "assist.command",
    arg("job", help="assist.arg_job", metavar="inbox|rules|conversations", choices=tuple(JOBS)),
    arg("--with", help="assist.arg_with", metavar="TOOL", choices=tuple(JUDGES), type=str.lower),
    arg("--others", help="assist.arg_others", action="store_true"),
    arg("--yes", help="assist.arg_yes", action="store_true"),
    arg("--accept-all", help="assist.arg_accept_all", action="store_true"),
    effects=Effect.STORE | Effect.WAITS,
)
def assist(session: Session, arguments: Namespace) -> Result:
    if reading_agent(session):
        raise Refusal("assist.persons_only")
    session.require_writable()
    preview(session, lambda store: Plan(Message("upkeep.nothing_safe")))  # refuse before anything is paid for
    if arguments.accept_all:
        return _accept_all(session, arguments.job)
    run = prepare(session, arguments.job, getattr(arguments, "with"), others=arguments.others)
    if session.dry:
        return _requests(run)
    run.require_programs()
    if run.batches and not arguments.yes:
        return _asking(run)
    notices = list(run.notices)
    if run.batches:
        notices += run.send(session.progress)
    result = _listed(session, run)
    result.notices += notices
    return result


def _sizes(run: Run) -> list[dict[str, object]]:
    return [{"tool": batch.tool, "count": len(batch.asked), "tokens": batch.tokens} for batch in run.batches]


def _requests(run: Run) -> Result:
    """Each request, exactly as it would be sent."""
    lines: list[str | Message] = []
    requests = _sizes(run)
    for number, batch in enumerate(run.batches, 1):
        requests[number - 1]["text"] = batch.request
        lines += [Message("assist.request", number=number, tool=JUDGES[batch.tool].title), batch.request]
    lines += run.preview() or [Message("assist.nothing_new")]
    return Result(lines, items=[], data={"requests": requests}, notices=run.notices)


def _asking(run: Run) -> Result:
    """The preview, as the refusal that a yes lifts."""
    result = Result(run.preview(), items=[], data={"requests": _sizes(run)}, notices=run.notices)
    result.error = Message("assist.needs_yes")
    result.question = Message("assist.question")
    return result


def _listed(session: Session, run: Run) -> Result:
    session.read_store()  # anew, since the tool may have taken a while
    proposals = advised(session, rejected_keys(session), run.job)
    lines = proposal_lines(proposals)
    if not run.batches:
        lines.append(Message("assist.nothing_new"))
    if proposals:
        lines.append(Message("assist.waiting", count=len(proposals), job=run.job))
    elif run.batches:
        lines.append(Message("assist.no_proposals"))
    return Result(lines, items=proposal_items(session.store, proposals), data={"requests": _sizes(run)})


def _accept_all(session: Session, job: str) -> Result:
    """Accept what has been proposed so far, except where it would be a guess which side gives way. Sends nothing."""
    session.read_store()
    proposals = advised(session, rejected_keys(session), job)
    clear = [proposal for proposal in proposals if proposal.sure and proposal.ordered]
    result = Result([Message("upkeep.nothing_applied")], items=[], data={"changed": False})
    if clear:
        items = proposal_items(session.store, clear)
        result = apply_and_report(session, clear, [], in_source=False)
        result.items = items
    if len(clear) < len(proposals):
        result.notices.append(Message("assist.unclear", count=len(proposals) - len(clear)))
    return result
