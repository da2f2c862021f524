"""Steps that many flows take."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.execution import invoke
from ustht_tui.commands.result import Result
from ustht_tui.files.diff import diff_lines
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.change import Change
from ustht_tui.review.mdbase.notes import REVIEWED
from ustht_tui.session.session import PreviewStale
from ustht_tui.store.entry import Entry
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.host import Host
from ustht_tui.tui.widgets.rows import Heading

_MAX_DIFF_LINES = 3000


def under_cursor(app: Host) -> Any:
    """Refuses, once, if that may not be what the person was looking at."""
    pane = app.pane
    if (gone := pane.slipped) is not None:
        pane.slipped = None
        name = gone.text if isinstance(gone, Entry) else gone.name
        if gone is pane.rows.current:
            raise Refusal("changes.press_again", name=name)
        raise Refusal("app.slipped", what=name)
    if not pane.rows.current:
        raise Refusal("app.nothing_here")
    if pane.on_tree:
        pane.step("right")
        app.describe()
        raise Refusal("app.on_tree")
    return pane.rows.current


def targets(app: Host) -> list[Any]:
    """What a key acts on: the marked items, else the one under the cursor."""
    pane = app.pane
    under_cursor(app)
    if chosen := pane.rows.chosen():
        return chosen
    if pane.filter:
        raise Refusal("app.marks_hidden")
    pane.clear_marks()
    pane.retitle()
    raise Refusal("app.marks_gone")


def single_target(app: Host) -> Any:
    if len(chosen := targets(app)) > 1 or chosen[0] is not app.pane.rows.current:
        raise Refusal("app.one_at_a_time")
    return chosen[0]


def require_writable(app: Host) -> None:
    """Refuse before the person has typed or chosen anything."""
    app.session.require_writable()
    if not app.session.store.exists:
        raise Refusal("app.no_store", key=app.keymap.label("new"))
    if not app.session.store.define.skill:
        raise Refusal("session.skill_off")


def report(app: Host, result: Result) -> None:
    notices = [*result.notices, *app.session.take_notices()]
    (app.complain if notices else app.tell)(result.data["message"], *notices)


def after_store_change(app: Host, result: Result, *, follow: bool = False) -> None:
    """With `follow`, the cursor goes to what the change brought into this pane."""
    waited = set(app.change_sync.changes)
    arrived = [
        e.entry for e in app.store_sync.sync() if e.own and e.kind == "added" and e.place == app.pane.kind
    ]
    if follow and arrived and app.pane.rows.go_to(arrived[0]):
        app.pane.slipped = None
        app.describe()
    root = app.session.store.root
    outside = any(not change.path.is_relative_to(root) for plan in result.plans for change in plan.changes)
    reviewed = any(REVIEWED in plan.notes for plan in result.plans)
    if (outside or reviewed) and app.pane is not app.library:  # there, reading the library has set that going
        follow_edits(app, waited)
    report(app, result)


def follow_edits(app: Host, waited: set[Change]) -> None:
    """After our own change, the cursor goes to an edit that it brought back or altered."""
    app.change_sync.after_own_change()
    new = [change for change in app.change_sync.changes if change not in waited]
    if new and app.inbox.rows.go_to(new[0]):
        app.inbox.slipped = None
        app.describe()


def change(app: Host, command: str, /, **values: object) -> None:
    after_store_change(app, invoke(app.session, command, **values))


def advance(app: Host, decided: Sequence[Any], command: str, /, **values: object) -> None:
    """Run the command, then put the cursor on the next item that wasn't decided."""
    rows, done = app.pane.rows, set(decided)
    onward = (rows.items[index] for index in range(rows.cursor, len(rows.items)))
    following = next((item for item in onward if not isinstance(item, Heading) and item not in done), None)
    result = invoke(app.session, command, **values)
    app.pane.clear_marks()
    app.pane.slipped = None
    if following is not None:
        rows.go_to(following)
    after_store_change(app, result)
    if app.pane is app.inbox and app.inbox.is_on_change:  # one key too many must not decide an unread edit
        app.pane.slipped = rows.current


def diff_blocks(app: Host, *plans: Plan) -> list[RenderableType]:
    every = (line for plan in plans for line in diff_lines(plan, app.session.project))
    lines = list(islice(every, _MAX_DIFF_LINES + 1))
    cut = [styled.text(Message("app.diff_cut"), "warning")] if len(lines) > _MAX_DIFF_LINES else []
    return [*styled.diff(lines[:_MAX_DIFF_LINES]), *cut]


async def preview(app: Host, title: Message, act: Callable[[], Result], stale: Plan | None = None) -> None:
    """Show the diff and apply it on a yes. If the files have changed by then, show the new diff instead."""

    def run(*, dry: bool = False, to: Plan | None = None) -> Result:
        with app.session.restricted(dry=dry, to=to):
            return act()

    plan = stale or (await app.busy(Message("app.planning"), lambda: run(dry=True))).plans[0]
    if not plan.changes:
        report(app, Result.of(plan))
        return

    async def apply() -> None:
        try:
            after_store_change(app, await app.busy(Message("app.writing"), lambda: run(to=plan)))
        except PreviewStale as changed:
            app.store_sync.sync(own=False)
            await preview(app, title, act, changed.plan)

    warnings = [*([Message("app.preview_stale")] if stale else []), *plan.notices]
    outcome = styled.text(Message("app.outcome", summary=plan.summary), "bold")
    head = [*(styled.text(f"! {warning}", "warning") for warning in warnings), outcome, Text()]
    await app.ask(
        Reader(title, [*head, *diff_blocks(app, plan)], yes(Message("app.apply"), apply), large=True)
    )
