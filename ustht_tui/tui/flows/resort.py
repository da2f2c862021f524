"""Going through resort's proposals."""

import asyncio
import time

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.result import Result
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.thoughts.resort.proposals import Proposal, plan_proposals, propose, snapshot
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.review import Review, Verb
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host
from ustht_tui.workspace.resort import answer, dismissed

_PROGRESS_SECONDS = 0.25


class _Cancelled(Exception):
    pass


async def do_resort(app: Host) -> None:
    steps.require_writable(app)
    store, accepted = app.session.store, dict[Proposal, bool]()

    def draw(proposal: Proposal, width: int) -> Text:
        sign = {True: Text("✓ ", "good"), False: Text("✗ ", "error"), None: Text("· ", "muted")}[
            accepted.get(proposal)
        ]
        kind = Text(say(f"upkeep.kind_{proposal.kind}"), "muted")
        return styled.columns(Text.assemble(sign, styled.line(proposal.title)), kind, width)

    def explain(proposal: Proposal) -> list[RenderableType]:
        try:
            diff = steps.diff_blocks(app, plan_proposals(store, [proposal]))
        except Refusal as refusal:
            diff = [styled.text(refusal.message, "warning")]
        return [styled.text(proposal.reason, "bold"), *diff]

    def decide(verdict: bool) -> Verb:
        async def set_verdict() -> None:
            if (proposal := review.rows.current) and accepted.pop(proposal, None) is not verdict:
                accepted[proposal] = verdict
                review.rows.step("down")

        return Verb(
            "approve" if verdict else "ignore",
            Message("app.accept" if verdict else "app.reject"),
            set_verdict,
        )

    async def accept_all() -> None:
        accepted.update({proposal: accepted.get(proposal, True) for proposal in review.rows.choices()})

    async def apply() -> None:
        if not accepted:
            raise Refusal(
                "app.nothing_decided", accept=app.keymap.label("approve"), reject=app.keymap.label("ignore")
            )
        chosen = [proposal for proposal, verdict in accepted.items() if verdict]
        refused = [proposal.key for proposal, verdict in accepted.items() if not verdict]
        plan = await app.busy(Message("app.writing"), lambda: answer(app.session, chosen, refused))
        await review.close()
        steps.after_store_change(app, Result.of(plan))
        if not chosen:
            app.tell(Message("app.rejected_only", count=len(accepted)))

    review: Review[Proposal] = Review(Message("keys.resort"), draw, explain)
    review.decided = accepted
    review.verbs = [decide(True), decide(False), Verb("mark_all", Message("app.accept_all"), accept_all)]
    review.verbs.append(Verb("open", Message("app.apply"), apply))
    seen, rejected = await app.busy(Message("app.planning"), lambda: snapshot(store)), dismissed(app.session)
    await app.ask(review)
    review.fill([], Message("upkeep.comparing"))
    loop, last_shown = asyncio.get_running_loop(), time.monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal last_shown
        if review.is_closed:
            raise _Cancelled
        if time.monotonic() - last_shown > _PROGRESS_SECONDS:
            last_shown = time.monotonic()
            loop.call_soon_threadsafe(
                review.fill, [], styled.progress(Message("upkeep.comparing"), done, total)
            )

    async def search() -> None:
        try:
            proposals = await asyncio.to_thread(propose, seen, rejected, progress)
        except _Cancelled:
            return
        if not review.is_closed:
            review.retitle(f"{say('keys.resort_short')} · {say('app.proposals', count=len(proposals))}")
            review.fill(proposals, Message("app.no_proposals"))

    await app.briefly(search())
