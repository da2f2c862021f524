"""Undo, redo and the activity log."""

from datetime import datetime

from rich.text import Text

from ustht_tui.commands.actions import BY_ID
from ustht_tui.commands.execution import invoke
from ustht_tui.messages import Message, say
from ustht_tui.session import undo as history
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host

_MAX_LOG_LINES = 1000


async def _reverse(app: Host, verb: str) -> None:
    async def skip() -> None:
        steps.report(app, invoke(app.session, verb, skip=True))

    result = invoke(app.session, verb)
    if result.error:
        drop = yes(Message("app.skip_change"), skip, grave=True)
        await app.ask(Reader(BY_ID[verb].label, [styled.text(result.error)], drop))
        return
    paths, rows = (
        {change.path for plan in (*result.plans, *result.plans[0].followers) for change in plan.changes},
        app.library.rows,
    )
    if any(not path.is_relative_to(app.session.store.root) for path in paths):
        await app.library_sync.read()
        touched = [item for item in rows.choices() if item.path in paths]
        if touched and rows.current not in touched:
            rows.go_to(touched[0])
    steps.after_store_change(app, result, follow=True)


async def do_undo(app: Host) -> None:
    await _reverse(app, "undo")


async def do_redo(app: Host) -> None:
    await _reverse(app, "redo")


async def do_log(app: Host) -> None:
    events = [(stamp, "ustht", summary) for stamp, summary in history.log(app.session)]
    events += [(stamp, "other", message) for stamp, message in app.store_sync.arrivals.log]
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
