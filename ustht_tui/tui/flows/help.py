"""The list of keys, with those that matter for the row under the cursor first."""

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ustht_tui.commands.actions import ACTIONS, EVERYWHERE, MOVEMENT, Action
from ustht_tui.messages import Message
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.reader import Reader
from ustht_tui.tui.host import Host

_KEYS_WIDTH = len("PgDn Ctrl+D")
_ALSO_MAIN = ("open", "mark", "undo", "palette")  # besides the footer's keys that are the pane's own


async def do_help(app: Host) -> None:
    """List the keys that work here: the main ones, the pane's others, those that work everywhere, and movement."""
    pane = app.pane
    actions = [action for action in ACTIONS if pane.scope in action.scopes and pane.label_for(action)]
    own = [action for action in actions if action.scopes != EVERYWHERE]
    main = [action for action in own if pane.scope in action.footer and action.id not in _ALSO_MAIN]
    main += [action for action in actions if action.id in _ALSO_MAIN]
    scope = Message(f"app.{pane.scope}")
    sections = {
        Message("app.help_here", scope=scope): main,
        Message("app.help_more", scope=scope): [action for action in own if action not in main],
        Message("app.help_everywhere"): [
            action for action in actions if action not in (*main, *own, *MOVEMENT)
        ],
        Message("app.help_movement"): list(MOVEMENT),
    }
    blocks: list[RenderableType] = []
    for title, members in sections.items():
        if members:
            blocks += [styled.text(title, "heading"), _table(app, members), Text()]
    blocks += [styled.text(Message("app.help_signs"), "heading"), styled.text(Message("app.signs"))]
    await app.ask(Reader(Message("keys.help"), blocks, large=True))


def _table(app: Host, actions: list[Action]) -> Table:
    """Each action's keys beside what it does, which wraps in its own column."""
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    table.add_column(width=_KEYS_WIDTH, overflow="fold")
    table.add_column(overflow="fold")
    for action in actions:
        keys = app.keymap.labels(action.id) or f"{app.keymap.label('palette')} …"
        table.add_row(Text(keys, "key"), styled.text(app.pane.label_for(action)))
    return table
