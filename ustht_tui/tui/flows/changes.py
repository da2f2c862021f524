"""What the inbox's keys do to someone else's edit, which waits for the person to keep or revert it.

A flow is the coroutine that a key runs. A lost verdict is a decision of the person's that git took out of the store;
the inbox lists it among the edits.
"""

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
    """The flow of an action while the cursor or a mark is on an edit. `for_thoughts` is its usual flow."""
    if action_id in pane.FOR_THOUGHTS:
        return _refuse
    if action_id in pane.LABELS:
        return partial(_decide, action_id == "approve", for_thoughts)
    own = {"edit": _edit, "edit_outside": _edit, "promote": _promote, "open": _open}.get(action_id)

    async def on_one(app: Host) -> None:
        """Run the edit's own flow if the action has one and the cursor is on an edit, and else the usual flow."""
        if own and app.inbox.is_on_change:
            await own(app)
        else:
            await for_thoughts(app)

    return on_one


async def _refuse(app: Host) -> None:
    """Refuse an action that is only for thoughts, and name the keys that keep and revert an edit."""
    label = app.keymap.label
    raise Refusal("changes.for_thoughts", keep=label("approve"), revert=label("ignore"))


async def _with_consent(app: Host, changes: list[Change], then: Callable[[], Awaitable[None]]) -> None:
    """Call `then`, but ask first if an edit adds a likely secret or invisible text."""
    risky = [change for change in changes if change.is_withheld]
    if not risky:
        await then()
        return
    text = "\n".join(change.added for change in risky)
    blocks = [styled.line(change.name, "bold") for change in risky]
    hidden = hidden_part(text)
    if hidden:
        blocks.append(styled.text(f"\n{say('invisible.warning', hidden=hidden)}"))
    await app.ask(Reader(headline(text), blocks, yes(Message("app.go_ahead"), then, grave=True)))


async def _decide(keep: bool, for_thoughts: Flow, app: Host) -> None:
    """Keep or revert the chosen edits. Thoughts that are marked too get their own verdict afterwards."""
    app.session.require_writable()
    chosen = steps.targets(app)
    changes = [target for target in chosen if isinstance(target, Change)]
    has_thoughts = len(changes) < len(chosen)

    async def decide() -> None:
        if changes:
            results = _apply_verdicts(app, changes, keep)
            steps.report(app, results[-1])
            # The message line shows one summary. The others join the next as notices.
            unreported = results if has_thoughts else results[:-1]
            for result in unreported:
                app.session.notices.append(Message("changes.also", change=result.data["message"]))
        if has_thoughts:
            await for_thoughts(app)

    if keep:
        await _with_consent(app, changes, decide)
    else:
        await decide()


def _apply_verdicts(app: Host, changes: list[Change], keep: bool) -> list[Result]:
    """Run the verdicts' commands, and take the decided rows out of the inbox."""
    try:
        results = _run_commands(app, changes, keep)
    except Refusal:
        app.change_sync.poke()
        raise
    app.inbox.rows.marked -= set(changes)
    app.inbox.rows.range_start = None
    app.change_sync.after_own_change(same_files=True)
    if any(change.source == "mdbase" for change in changes):
        app.store_sync.sync()
    return results


def _run_commands(app: Host, changes: list[Change], keep: bool) -> list[Result]:
    """Keep or revert the edits. Keeping a lost verdict applies it again, and reverting one stops offering it."""
    waiting = [change for change in changes if change.kind != "lost"]
    results = []
    for part in app.session.each_store():
        lost = [change.id for change in changes if change.kind == "lost" and part.store.holds(change.path)]
        if lost:
            results.append(invoke(part, "restore" if keep else "ignore", ids=lost))
    if waiting:
        command = "changes keep" if keep else "changes revert"
        results.append(invoke(app.session, command, ids=waiting, yes=True))
    return results


async def _edit(app: Host) -> None:
    """Open the edited file in the person's editor, at the edit."""
    from ustht_tui.tui.flows.editing import edit_file

    change: Change = steps.single_target(app)
    if change.is_bulk or change.kind in ("deleted", "lost"):
        raise Refusal("changes.nothing_to_edit")
    await edit_file(app, change.path, change.line)


async def _open(app: Host) -> None:
    """Show the edit with its whole diff."""
    blocks = pane.detail(app, steps.under_cursor(app), whole=True)
    await app.ask(Reader(Message("app.detail"), blocks, large=True))


async def _promote(app: Host) -> None:
    """Ask where else what the edit added should live, such as a rule or a card, and copy it there."""
    from ustht_tui.features.changes.promotion import suggested_name, text_of
    from ustht_tui.tui.flows.thoughts.promoting import choose_home

    app.session.require_writable()
    change: Change = steps.single_target(app)
    words = ["changes", "promote", change.id]
    ask = partial(choose_home, app, text_of(change), suggested_name(change), words, change.path)
    await _with_consent(app, [change], ask)
