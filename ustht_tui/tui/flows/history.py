"""Undo, redo and the activity log."""

from datetime import datetime
from typing import NamedTuple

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


class _Logged(NamedTuple):
    time_ns: int
    author: str  # `ustht` or `other`
    message: Message


async def _reverse(app: Host, verb: str) -> None:
    """Run `undo` or `redo`, and go to what it changed. If it can't be done, offer to skip that change."""

    async def skip() -> None:
        steps.report(app, invoke(app.session, verb, skip=True))

    result = invoke(app.session, verb)
    if result.error:
        drop = yes(Message("app.skip_change"), skip, grave=True)
        await app.ask(Reader(BY_ID[verb].label, [styled.text(result.error)], drop))
        return
    plans = [*result.plans, *result.plans[0].followers]
    paths = {change.path for plan in plans for change in plan.changes}
    if any(not app.session.store_of(path).holds(path) for path in paths):
        await app.library_sync.read()
        rows = app.library.rows
        touched = [item for item in rows.choices() if item.path in paths]
        if touched and rows.current not in touched:
            rows.go_to(touched[0])
    if app.agent_sync:  # an agent's proposal waits again once its answer is undone
        app.agent_sync.read_proposals()
    steps.after_store_change(app, result, follow=True)


async def do_undo(app: Host) -> None:
    await _reverse(app, "undo")


async def do_redo(app: Host) -> None:
    await _reverse(app, "redo")


async def do_log(app: Host) -> None:
    """Show ustht's own changes, and those that others made while the app was open, the newest first."""
    events = [_Logged(stamp, "ustht", summary) for stamp, summary in history.log(app.session)]
    events += [_Logged(stamp, "other", message) for stamp, message in app.store_sync.arrivals.log]
    events.sort(key=lambda event: event.time_ns, reverse=True)
    lines = [_log_line(event) for event in events[:_MAX_LOG_LINES]]
    if not lines:
        lines = [styled.text(Message("cli.log_empty"), "muted")]
    await app.ask(Reader(Message("keys.log"), lines, large=True))


def _log_line(event: _Logged) -> Text:
    when = datetime.fromtimestamp(event.time_ns / 1e9)
    author = say(f"activity.{event.author}")
    style = "accent" if event.author == "ustht" else "warning"
    return Text.assemble(
        (f"{when:%m-%d %H:%M:%S} ", "muted"), (f"{author} ", style), styled.line(event.message)
    )
