"""Asking the person's own agent: choose what it reads, see what would be sent, and review what it proposes."""

from functools import partial
from typing import NamedTuple

from ustht_tui.features.assist.asking import JUDGES, program_of
from ustht_tui.features.assist.proposals import advised
from ustht_tui.features.assist.sending import JOBS, Run, prepare
from ustht_tui.features.resort.gathering import rejected_keys
from ustht_tui.files import stopping
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.review.proposal import Proposal
from ustht_tui.session.session import Progress
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.afterwards import Afterwards
from ustht_tui.tui.dialogs.menu import Menu
from ustht_tui.tui.dialogs.reader import Answer, Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.thoughts.resort import ProposalReview
from ustht_tui.tui.host import Host

_TITLE = Message("assist.title")


class _Wish(NamedTuple):
    job: str
    tool: str | None = None
    others: bool = False


async def do_assist(app: Host) -> None:
    """Offer the jobs, each under its first letter."""
    steps.require_writable(app)
    labels = {job: Message(f"assist.job_{job}") for job in JOBS}
    choices = [(job[0], str(label)) for job, label in labels.items()]
    answers = [Answer((job[0],), label, partial(_preview, app, _Wish(job))) for job, label in labels.items()]
    await app.ask(Menu(_TITLE, styled.text(Message("assist.about")), choices, *answers))


async def _preview(app: Host, wish: _Wish) -> None:
    """Say which tool would get what. Only `y` sends it."""
    work = partial(prepare, app.session, wish.job, wish.tool, others=wish.others)
    run = await app.busy(Message("app.planning"), work)
    if not run.batches and _proposals(app, run):
        await _AssistReview(app).run(run)
        return
    blocks = [styled.text(line, "bold") for line in run.preview() or [Message("assist.nothing_new")]]
    blocks += [styled.text(notice, "muted") for notice in run.notices]
    answers = []
    if run.batches:
        answers.append(yes(Message("assist.send"), partial(_AssistReview(app).run, run), grave=True))
        answers.append(Answer(("v",), Message("assist.view"), partial(_view, app, wish, run)))
    installed = list(filter(program_of, JUDGES))
    if len(installed) > 1:
        asked = wish.tool or next((batch.tool for batch in run.batches), None)
        other = _after(asked, installed)
        label = Message("assist.only_tool", tool=JUDGES[other].title)
        answers.append(Answer(("t",), label, partial(_preview, app, wish._replace(tool=other))))
    if wish.job != "rules" and not wish.others:
        with_others = wish._replace(others=True)
        answers.append(Answer(("o",), Message("assist.others"), partial(_preview, app, with_others)))
    await app.ask(Reader(_TITLE, blocks, *answers))


def _after(tool: str | None, tools: list[str]) -> str:
    """The next tool in turn."""
    if tool not in tools[:-1]:
        return tools[0]
    return tools[tools.index(tool) + 1]


async def _view(app: Host, wish: _Wish, run: Run) -> None:
    """Show the requests, and then the question again."""
    await app.ask(Afterwards(partial(_preview, app, wish), app.complain))
    lines = [styled.text(line) for batch in run.batches for line in batch.request.split("\n")]
    await app.ask(Reader(_TITLE, lines, large=True))


def _proposals(app: Host, run: Run) -> list[Proposal]:
    return advised(app.session, rejected_keys(app.session), run.job)


class _AssistReview(ProposalReview):
    """The usual review, which shows the progress until the answers are in."""

    title = _TITLE

    async def run(self, run: Run) -> None:
        """Send the batches. Closing the list ends the tool, and keeps the batches that are finished."""

        def send(progress: Progress) -> list[Message]:
            with stopping.cancel_when(lambda: self.dialog.is_closed):
                try:
                    return run.send(progress)
                except Refusal as refusal:
                    return [refusal.message]
            return []

        def show(notices: list[Message]) -> None:
            proposals = _proposals(self.app, run)
            self.dialog.retitle(f"{self.title} · {say('app.proposals', count=len(proposals))}")
            self.dialog.fill(proposals, next(iter(notices), Message("assist.no_proposals")))
            if notices and proposals:
                self.dialog.tell(styled.text(notices[0], "warning"))

        await self.open_and_search(Message("assist.waiting_for"), send, show)
