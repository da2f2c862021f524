"""Which panes are open in a narrow terminal, and the line that stands for the others. `app.tcss` has the sizes."""

from typing import Any

from rich.text import Text

from ustht_tui.messages import say
from ustht_tui.tui import styled
from ustht_tui.tui.clicks import pressing
from ustht_tui.tui.host import Host, WholeApp
from ustht_tui.tui.panes.base import Pane
from ustht_tui.tui.sizes import SHORT_BELOW, SLIM_BELOW

_WRAPPED_LINES = 3
_LINES_BESIDE = 2  # in the pane that is open but not focused


def beside(app: Host) -> Pane[Any] | None:
    """The pane that stays open with the focused one: the inbox and a live conversation go together."""
    if app.pane.is_companion:
        return app.inbox
    if app.pane is app.inbox:
        return next((pane for pane in app.panes if pane.is_companion), None)
    return None


def arrange(app: WholeApp) -> None:
    """Fit the panes, their rows, the detail and the message line to the terminal's size."""
    second = beside(app)
    for pane in app.panes:
        pane.set_class(pane is second, "-beside")
        lines = 1
        if app.is_narrow and pane.wraps and pane is app.pane:
            lines = _WRAPPED_LINES
        elif app.is_narrow and pane.wraps and pane is second and app.size.height >= SHORT_BELOW:
            lines = _LINES_BESIDE
        pane.rows.set_max_lines(lines)
    app.detail.set_class(second is not None, "-shared")
    app.message_line.set_class(app.size.width < SLIM_BELOW, "-two-lines")
    app.tabs.refresh()


def tabs(app: Host, width: int) -> Text:
    """The closed panes' keys, names and counts. To fit, the longest counts are left out."""
    opened = (app.pane, beside(app))
    counts = {pane: styled.line(pane.summary()).plain for pane in app.panes if pane not in opened}
    line = _tab_line(app, counts)
    while line.cell_len > width and any(counts.values()):
        longest = max(counts, key=lambda pane: len(counts[pane]))
        counts[longest] = counts[longest].rpartition(" · ")[0]
        line = _tab_line(app, counts)
    return line


def _tab_line(app: Host, counts: dict[Pane[Any], str]) -> Text:
    parts = []
    for pane, count in counts.items():
        key = app.keymap.label(pane.kind)
        tab = Text.assemble((key, "key"), " ", say(f"app.{pane.kind}"))
        if count:
            tab.append(f" ({count})", "muted")
        parts.append(pressing(key, tab))
    return Text.assemble(" ", Text("  ").join(parts))
