"""What the inbox's keys do to a waiting edit."""

from collections.abc import Awaitable, Callable
from functools import partial

from ustht_tui.commands.execution import invoke
from ustht_tui.commands.result import Result
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.review.change import Change
from ustht_tui.text.display import hidden_part
from ustht_tui.text.withheld import headline
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes import changes as pane

Flow = Callable[[Host], Awaitable[None]]


def flow_for_edits(action_id: str, for_thoughts: Flow) -> Flow:
    """Where the cursor or a mark is on an edit."""
    if action_id in pane.FOR_THOUGHTS:
        return _refuse
    if action_id in pane.LABELS:
        return partial(_decide, action_id == "approve", for_thoughts)
    own = {"edit": _edit, "edit_outside": _edit, "promote": _promote, "open": _open}.get(action_id)

    async def on_one(app: Host) -> None:
        await (own if own and isinstance(app.inbox.rows.current, Change) else for_thoughts)(app)

    return on_one


async def _refuse(app: Host) -> None:
    label = app.keymap.label
    raise Refusal("changes.for_thoughts", keep=label("approve"), revert=label("ignore"))


async def _with_consent(app: Host, changes: list[Change], then: Callable[[], Awaitable[None]]) -> None:
    if not (risky := [change for change in changes if change.is_withheld]):
        await then()
        return
    text = "\n".join(change.added for change in risky)
    blocks = [styled.line(change.name, "bold") for change in risky]
    if hidden := hidden_part(text):
        blocks.append(styled.text(f"\n{say('invisible.warning', hidden=hidden)}"))
    await app.ask(Reader(headline(text), blocks, yes(Message("app.go_ahead"), then, grave=True)))


async def _decide(keep: bool, for_thoughts: Flow, app: Host) -> None:
    """Thoughts that are marked too get their own verdict afterwards."""
    app.session.require_writable()
    chosen = steps.targets(app)
    changes = [target for target in chosen if isinstance(target, Change)]

    async def go() -> None:
        if changes:
            try:
                results = _verdicts(app, changes, keep)
            except Refusal:
                app.change_sync.poke()
                raise
            app.inbox.rows.marked -= set(changes)
            app.inbox.rows.range_start = None
            app.change_sync.after_own_change(same_files=True)
            if any(change.source == "mdbase" for change in changes):
                app.store_sync.sync()
            steps.report(app, results[-1])
            unreported = results if len(changes) < len(chosen) else results[:-1]
            app.session.notices += [Message("changes.also", change=r.data["message"]) for r in unreported]
        if len(changes) < len(chosen):
            await for_thoughts(app)

    await _with_consent(app, changes if keep else [], go)


def _verdicts(app: Host, changes: list[Change], keep: bool) -> list[Result]:
    """The same two keys bring back a lost verdict, or let it go."""
    results = []
    if lost := [change.id for change in changes if change.kind == "lost"]:
        results.append(invoke(app.session, "restore" if keep else "ignore", ids=lost))
    if waiting := [change for change in changes if change.kind != "lost"]:
        results.append(
            invoke(app.session, "changes keep" if keep else "changes revert", ids=waiting, yes=True)
        )
    return results


async def _edit(app: Host) -> None:
    from ustht_tui.tui.flows.editing import edit_file

    change: Change = steps.single_target(app)
    if change.is_bulk or change.kind in ("deleted", "lost"):
        raise Refusal("changes.nothing_to_edit")
    await edit_file(app, change.path, change.line)


async def _open(app: Host) -> None:
    blocks = pane.detail(app, steps.under_cursor(app), whole=True)
    await app.ask(Reader(Message("app.detail"), blocks, large=True))


async def _promote(app: Host) -> None:
    from ustht_tui.features.changes.promotion import suggested_name, text_of
    from ustht_tui.tui.flows.thoughts.promoting import choose_home

    app.session.require_writable()
    change: Change = steps.single_target(app)
    words = ["changes", "promote", change.id]
    ask = partial(choose_home, app, text_of(change), suggested_name(change), words, change.path)
    await _with_consent(app, [change], ask)
