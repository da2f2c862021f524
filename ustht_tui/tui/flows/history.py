"""Undo, redo and the activity log."""

from collections.abc import Callable
from datetime import datetime

from rich.text import Text

from ustht_tui.files.plan import Plan
from ustht_tui.files.record import Damaged
from ustht_tui.files.replay import Conflict
from ustht_tui.messages import Message, say
from ustht_tui.tui import styled
from ustht_tui.tui.app import UsthtApp
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.flows import shared
from ustht_tui.workspace import undo as history

_MAX_LOG_LINES = 1000


async def _reverse(app: UsthtApp, title: Message, reverse: Callable[..., Plan]) -> None:
    async def skip() -> None:
        shared.report(app, reverse(app.session, skip=True))

    try:
        plan = reverse(app.session)
    except (Conflict, Damaged) as refusal:
        await app.ask(
            Reader(title, [styled.text(refusal.message)], yes(Message("app.skip_change"), skip, grave=True))
        )
        return
    if any(not change.path.is_relative_to(app.session.store.root) for change in plan.changes):
        await app.shelf.read()
        paths, rows = {change.path for change in plan.changes}, app.library.rows
        touched = [item for item in rows.choices() if item.path in paths]
        if touched and rows.current not in touched:
            rows.go_to(touched[0])
    shared.after_store_change(app, plan, follow=True)


async def do_undo(app: UsthtApp) -> None:
    await _reverse(app, Message("keys.undo"), history.undo)


async def do_redo(app: UsthtApp) -> None:
    await _reverse(app, Message("keys.redo"), history.redo)


async def do_log(app: UsthtApp) -> None:
    events = [(stamp, "ustht", summary) for stamp, summary in history.log(app.session)]
    events += [(stamp, "other", message) for stamp, message in app.live.outside]
    lines = [
        Text.assemble(
            (f"{datetime.fromtimestamp(stamp / 1e9):%m-%d %H:%M:%S} ", "muted"),
            (f"{say(f'activity.{author}')} ", "accent" if author == "ustht" else "warning"),
            styled.line(message),
        )
        for stamp, author, message in sorted(events, key=lambda event: -event[0])[:_MAX_LOG_LINES]
    ]
    await app.ask(
        Reader(Message("keys.log"), lines or [styled.text(Message("cli.log_empty"), "muted")], large=True)
    )
