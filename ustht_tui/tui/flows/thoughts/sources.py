"""Offering to change an imported entry's source file along with the entry."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.text import Text

from ustht_tui.commands.result import Result
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.entry import Entry
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.reader import Answer, Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host


async def offer_source(
    app: Host,
    entries: Sequence[Entry],
    attempt: Callable[..., Result],
    go_on: Callable[[bool], Awaitable[None]],
    *,
    is_stale: bool = False,
) -> None:
    """If a command would change a source file, preview all of it and ask. `go_on` is told whether to change the file.

    `attempt` runs the command on `entries`, and takes `in_source`.
    """
    plan = None
    if any(entry.marks.source for entry in entries):
        plan = _planned(app, attempt)
    if not plan:
        await go_on(False)
        return

    async def change_both() -> None:
        now = _planned(app, attempt)
        if now and now.followers[0].effect() == plan.followers[0].effect():
            await go_on(True)
        else:
            await offer_source(app, entries, attempt, go_on, is_stale=True)

    warnings = list(plan.notices)
    if is_stale:
        warnings.insert(0, Message("app.preview_stale"))
    files = ", ".join(plan.result["in_source"])
    head = [styled.text(f"! {warning}", "warning") for warning in warnings]
    head += [styled.text(Message("imports.offer", files=files), "bold"), Text()]
    source = plan.followers.pop(0)  # shown first, since it is what the question is about
    diff = steps.diff_blocks(app, source, plan)
    plan.followers.insert(0, source)
    both = yes(Message("imports.both"), change_both)
    store_only = Answer(("l",), Message("imports.leave_file"), partial(go_on, False))
    await app.ask(Reader(Message("imports.offer_title"), [*head, *diff], both, store_only, large=True))


def _planned(app: Host, attempt: Callable[..., Result]) -> Plan | None:
    """The command's plan, whose first follower changes the files. None if it would change none."""
    try:
        with app.session.restricted(dry=True):
            result = attempt(in_source=True)
    except Refusal:  # running it for real says why, unless only the file is the trouble
        return None
    if not result.data.get("in_source"):
        return None
    return result.plans[0]
