"""Steps that many flows take: finding what a key acts on, running a command, and showing its result.

An edit "waits" if someone else made it, and the person has yet to keep or revert it; `waited` is the set of those
before a command. `pane.slipped` makes the next key refuse, since the row under the cursor changed unasked.
"""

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
from ustht_tui.store.store import Store
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.base import Pane
from ustht_tui.tui.widgets.rows import Heading

_DIALOG_MARGIN = 6  # columns for a dialog's border, padding and scrollbar
_MAX_DIFF_LINES = 3000


def under_cursor(app: Host) -> Any:
    """The item under the cursor. Refuses, once, if that may not be what the person was looking at.

    If the keys were moving in the tree, it moves them to the list, and refuses too.
    """
    pane = app.pane
    gone = pane.slipped
    if gone is not None:
        pane.slipped = None
        name = pane.name_of(gone)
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
    chosen = pane.rows.chosen()
    if chosen:
        return chosen
    if pane.filter:
        raise Refusal("app.marks_hidden")
    pane.clear_marks()
    pane.retitle()
    raise Refusal("app.marks_gone")


def single_target(app: Host) -> Any:
    """The item under the cursor. Refuses if any other is marked."""
    chosen = targets(app)
    if len(chosen) > 1 or chosen[0] is not app.pane.rows.current:
        raise Refusal("app.one_at_a_time")
    return chosen[0]


def store_at_cursor(app: Host) -> Store:
    """The store of the entry under the cursor, or else of the branch that is open in mdbase, or else the app's."""
    current = app.pane.rows.current
    if isinstance(current, Entry) and not app.pane.on_tree:
        return app.session.store_of(current.path)
    if app.pane is app.mdbase:
        return app.mdbase.open_dimension[0]
    return app.session.store


def require_writable(app: Host) -> None:
    """Refuse if the store can't be changed, before the person has typed or chosen anything."""
    app.session.require_writable()
    store = store_at_cursor(app)
    if not store.exists:
        raise Refusal("app.no_store", key=app.keymap.label("new"))
    if not store.define.skill:
        raise Refusal("session.skill_off")


def report(app: Host, result: Result) -> None:
    """Put a change's summary on the message line, as a warning if there are notices."""
    notices = [*result.notices, *app.session.take_notices()]
    if notices:
        app.complain(result.data["message"], *notices)
    else:
        app.tell(result.data["message"])


def after_store_change(app: Host, result: Result, *, follow: bool = False) -> None:
    """Show what a command did to the store. With `follow`, the cursor goes to what it brought into this pane."""
    waited = set(app.change_sync.changes)
    events = app.store_sync.sync()
    if follow:
        added = [event for event in events if event.own and event.kind == "added"]
        _go_to_first(app, app.pane, [event.entry for event in added if event.place == app.pane.kind])
    if app.pane is not app.library:  # in that pane, reloading the library already looks for edits
        if _reaches_outside_store(app, result):
            follow_edits(app, waited)
        elif follow and any(REVIEWED in plan.notes for plan in result.plans):
            if app.change_sync.read_store_if_stale():  # now, since an undo may have brought a row back
                app.reload.changes(guard=False)
            _go_to_new_edit(app, waited)
    report(app, result)


def _reaches_outside_store(app: Host, result: Result) -> bool:
    """Whether the command changed a file outside the store."""
    paths = (change.path for plan in result.plans for change in plan.changes)
    return not all(app.session.store_of(path).holds(path) for path in paths)


def follow_edits(app: Host, waited: set[Change]) -> None:
    """Read the waiting edits after our own change, and put the cursor on one that it brought back or altered."""
    app.change_sync.after_own_change()
    _go_to_new_edit(app, waited)


def _go_to_new_edit(app: Host, waited: set[Change]) -> None:
    """Put the inbox's cursor on the first waiting edit that isn't among `waited`."""
    _go_to_first(app, app.inbox, [change for change in app.change_sync.changes if change not in waited])


def _go_to_first(app: Host, pane: Pane[Any], items: Sequence[object]) -> None:
    """Put the pane's cursor on the first of these items, if there is one and it is listed."""
    if items and pane.rows.go_to(items[0]):
        pane.slipped = None
        app.describe()


def change(app: Host, command: str, /, **values: object) -> None:
    """Run a command that changes the store, and show the result."""
    after_store_change(app, invoke(app.session, command, **values))


def advance(app: Host, decided: Sequence[Any], command: str, /, **values: object) -> None:
    """Run the command, then put the cursor on the next item that wasn't decided."""
    advance_after(app, decided, lambda: invoke(app.session, command, **values))


def advance_after(app: Host, decided: Sequence[Any], act: Callable[[], Result]) -> None:
    """Like `advance`, for any way of running a command."""
    rows = app.pane.rows
    done = set(decided)
    onward = (rows.items[index] for index in range(rows.cursor, len(rows.items)))
    following = next((item for item in onward if not isinstance(item, Heading) and item not in done), None)
    result = act()
    app.pane.clear_marks()
    app.pane.slipped = None
    if following is not None:
        rows.go_to(following)
    after_store_change(app, result)
    if app.pane is app.inbox and app.inbox.is_on_change:  # one key too many must not decide an unread edit
        app.pane.slipped = rows.current


def diff_blocks(app: Host, *plans: Plan) -> list[RenderableType]:
    """The plans as a coloured diff, cut to length."""
    every_line = (line for plan in plans for line in diff_lines(plan, app.session.project))
    lines = list(islice(every_line, _MAX_DIFF_LINES + 1))
    rows = styled.diff(lines[:_MAX_DIFF_LINES])
    for row in rows:
        if row.plain.startswith(" "):  # a long unchanged rule would push the change out of sight
            row.truncate(app.size.width - _DIALOG_MARGIN, overflow="ellipsis")
    blocks: list[RenderableType] = [*rows]
    if len(lines) > _MAX_DIFF_LINES:
        blocks.append(styled.text(Message("app.diff_cut"), "warning"))
    return blocks


async def preview(app: Host, title: Message, act: Callable[[], Result], stale: Plan | None = None) -> None:
    """Show the diff of what `act` would do, and apply it on a yes.

    If the files have changed by then, ask again with the new plan, which is passed as `stale`.
    """

    def run(*, dry: bool = False, to: Plan | None = None) -> Result:
        """Call `act`: without writing if `dry`, and raising PreviewStale if its plan differs from `to`."""
        with app.session.restricted(dry=dry, to=to):
            return act()

    if stale:
        plan = stale
        warnings = [Message("app.preview_stale"), *plan.notices]
    else:
        planned = await app.busy(Message("app.planning"), lambda: run(dry=True))
        plan = planned.plans[0]
        warnings = plan.notices
    if not plan.changes:
        report(app, Result.of(plan))
        return

    async def apply() -> None:
        try:
            after_store_change(app, await app.busy(Message("app.writing"), lambda: run(to=plan)))
        except PreviewStale as changed:
            app.store_sync.sync(own=False)
            await preview(app, title, act, changed.plan)

    outcome = styled.text(Message("app.outcome", summary=plan.summary), "bold")
    head = [*(styled.text(f"! {warning}", "warning") for warning in warnings), outcome, Text()]
    await app.ask(
        Reader(title, [*head, *diff_blocks(app, plan)], yes(Message("app.apply"), apply), large=True)
    )
