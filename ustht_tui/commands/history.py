"""Commands about what has happened: undo, redo, the log, and events as they come."""

from argparse import Namespace
from collections.abc import Callable
from datetime import datetime

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command
from ustht_tui.files.plan import Plan
from ustht_tui.files.record import Damaged
from ustht_tui.files.replay import Conflict
from ustht_tui.messages import Message
from ustht_tui.workspace import undo as history
from ustht_tui.workspace.session import Session

SKIP = arg("--skip", help="cli.skip", action="store_true")


def _reversal(reverse: Callable[[], Plan], verb: str) -> Result:
    try:
        return Result.of(reverse())
    except (Conflict, Damaged) as refusal:
        return Result(error=refusal.message, notices=[Message("cli.skip_hint", command=verb)])


@command("undo", "cli.undo", SKIP, writes=True)
def undo(session: Session, arguments: Namespace) -> Result:
    return _reversal(lambda: history.undo(session, skip=arguments.skip), "undo")


@command("redo", "cli.redo", SKIP, writes=True)
def redo(session: Session, arguments: Namespace) -> Result:
    return _reversal(lambda: history.redo(session, skip=arguments.skip), "redo")


@command("log", "cli.log")
def log(session: Session, arguments: Namespace) -> Result:
    items = [
        {
            "at": f"{datetime.fromtimestamp(stamp / 1e9):%Y-%m-%d %H:%M:%S}",
            "code": summary.code,
            "message": summary,
        }
        for stamp, summary in history.log(session)
    ]
    return Result(
        [f"{item['at']}  {item['message']}" for item in items] or [Message("cli.log_empty")], items=items
    )
