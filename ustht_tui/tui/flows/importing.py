"""Ticking what to import from a document."""

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.agents.tools import INSTRUCTION_FILES
from ustht_tui.commands.result import Result
from ustht_tui.files.diff import short_path
from ustht_tui.messages import Message, Problem, Refusal, say
from ustht_tui.thoughts.edit.importing import Candidate, find_candidates, plan_import
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.review import Review, Verb
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host


async def do_import(app: Host) -> None:

    steps.require_writable(app)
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
        steps.after_store_change(app, Result.of(plan))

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
    usual = next((name for name in (*INSTRUCTION_FILES, "docs") if (session.project / name).exists()), "")
    if app.pane is app.library and (item := app.library.rows.current):
        usual = short_path(item.path, session.project)
    form = Form(Message("keys.import"), [Field("path", say("app.import_path"), usual)], look)
    await app.ask(form)
