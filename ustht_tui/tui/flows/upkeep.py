"""Changes to many thoughts at once, each seen before it is made: sortin, resort and import."""

import asyncio
import time

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.messages import Message, Problem, Refusal, say
from ustht_tui.thoughts.edit import verdicts
from ustht_tui.tui import styled
from ustht_tui.tui.app import UsthtApp
from ustht_tui.tui.dialogs.review import Review, Verb
from ustht_tui.tui.flows import shared

_PROGRESS_SECONDS = 0.25


class _Cancelled(Exception):
    pass


async def do_sortin(app: UsthtApp) -> None:
    shared.require_writable(app)
    await shared.preview(app, Message("keys.sortin"), verdicts.sortin)


async def do_resort(app: UsthtApp) -> None:
    from ustht_tui.thoughts.resort.proposals import Proposal, plan_proposals, propose, snapshot
    from ustht_tui.workspace.resort import dismiss, dismissed

    shared.require_writable(app)
    store, accepted = app.session.store, dict[Proposal, bool]()

    def draw(proposal: Proposal, width: int) -> Text:
        sign = {True: Text("✓ ", "good"), False: Text("✗ ", "error"), None: Text("· ", "muted")}[
            accepted.get(proposal)
        ]
        kind = Text(say(f"upkeep.kind_{proposal.kind}"), "muted")
        return styled.columns(Text.assemble(sign, styled.line(proposal.title)), kind, width)

    def explain(proposal: Proposal) -> list[RenderableType]:
        try:
            diff = shared.diff_blocks(app, plan_proposals(store, [proposal]))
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
        plan = await app.busy(
            Message("app.writing"), lambda: app.session.change_store(lambda now: plan_proposals(now, chosen))
        )
        dismiss(app.session, [proposal.key for proposal, verdict in accepted.items() if not verdict])
        await review.close()
        shared.after_store_change(app, plan)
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


async def do_import(app: UsthtApp) -> None:
    from ustht_tui.thoughts.edit.importing import Candidate, find_candidates, plan_import
    from ustht_tui.tui.dialogs.form import Field, Form

    shared.require_writable(app)
    session = app.session

    def draw(candidate: Candidate, width: int) -> Text:
        return styled.columns(styled.line(candidate.text), styled.line(candidate.dimension, "accent"), width)

    def explain(candidate: Candidate) -> list[RenderableType]:
        return [styled.text(candidate.text), styled.text(f"{candidate.source}:{candidate.line}", "muted")]

    review: Review[Candidate] = Review(Message("keys.import"), draw, explain)
    rows = review.rows

    async def tick() -> None:
        rows.marked ^= {rows.current} if rows.current else set()
        rows.step("down")

    async def tick_all() -> None:
        rows.marked = set() if len(rows.marked) == len(rows.items) else set(rows.choices())

    async def apply() -> None:
        if not rows.marked:
            raise Refusal("app.nothing_ticked", key=app.keymap.label("mark"))
        plan = session.change_store(lambda store: plan_import(store, rows.chosen()))
        await review.close()
        shared.after_store_change(app, plan)

    async def look(values: dict[str, str]) -> None:
        problems: list[Problem] = []
        found = await app.busy(
            Message("app.working"),
            lambda: find_candidates(session.store, session.project, values["path"].strip(), problems),
        )
        if not found:
            raise Refusal("app.no_candidates", cause=problems[0].message if problems else "")
        await form.close()
        await app.ask(review)
        rows.marked = set(found)
        review.fill(found, "")
        if problems:
            app.complain(*(problem.message for problem in problems[:3]))

    review.verbs = [
        Verb("mark", Message("app.tick"), tick),
        Verb("mark_all", Message("app.tick_all"), tick_all),
    ]
    review.verbs.append(Verb("open", Message("app.import_ticked"), apply))
    usual = next(
        (name for name in ("AGENTS.md", "CLAUDE.md", "docs") if (session.project / name).exists()), ""
    )
    form = Form(Message("keys.import"), [Field("path", say("app.import_path"), usual)], look)
    await app.ask(form)
