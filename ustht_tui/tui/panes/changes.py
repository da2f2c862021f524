"""A waiting edit as a row of the inbox, and in the detail."""

from itertools import islice

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.messages import Message, say
from ustht_tui.text.display import hidden_part
from ustht_tui.text.secrets import has_secret
from ustht_tui.text.withheld import headline
from ustht_tui.tui import styled
from ustht_tui.tui.panes.view import View, reveal_key
from ustht_tui.workspace.changes.change import Change

_PREVIEW_LINES, _MAX_LINES = 60, 3000
_KEY_LINES = 120  # read past the cut, so that a private key across it is still masked
_KIND_STYLES = {"added": "good", "edited": "warning", "deleted": "error"}
LABELS = {"approve": Message("changes.keep_short"), "ignore": Message("changes.revert_short")}
FOR_THOUGHTS = ("move", "supersede", "purge")  # actions of the inbox that mean nothing for an edit


def row(change: Change, width: int) -> Text:
    left = Text.assemble(
        (f"{change.kind_label} ", _KIND_STYLES[change.kind]),
        styled.line(change.name),
        styled.line(f"  {change.summary}", "muted"),
    )
    added, removed = change.counts
    right = Text.assemble(
        (f"+{added} " if added else "", "good"),
        (f"-{removed} " if removed else "", "error"),
        ("!" if change.is_withheld else " ", "error"),
    )
    return styled.columns(left, right, width)


def detail(view: View, change: Change, *, whole: bool = False) -> list[RenderableType]:
    label = view.keymap.label
    source = Message(f"app.{change.source}")
    blocks: list[RenderableType] = [styled.text(f"{source} · {change.kind_label} · {change.name}", "bold")]
    if change.is_withheld:
        keys = [("reveal", Message("app.reveal"))] if has_secret(change.added) else []
        keys += [("edit", Message("keys.edit_short")), ("ignore", LABELS["ignore"])]
        blocks.append(styled.text(f"! {headline(change.added)}", "error"))
        if hidden := hidden_part(change.added):
            blocks.append(styled.text(Message("invisible.warning", hidden=hidden), "warning"))
        blocks.append(styled.hints((label(action), said) for action, said in keys))
    blocks.append(styled.text(say("changes.caveat"), "muted"))
    blocks += (styled.line(f"≈ {hit.text}", "accent") for hit in view.change_sync.nearest(change))
    limit = _MAX_LINES if whole else _PREVIEW_LINES
    lines = list(islice(change.diff(), limit + _KEY_LINES))
    shown = styled.diff(lines, reveal=reveal_key(change) in view.revealed)
    start = 0 if whole or len(change.files) > 1 else 2  # the title has named the file
    blocks += [*([] if view.is_narrow else [Text()]), *shown[start:limit]]
    if len(lines) > limit:
        more = Message("app.diff_cut") if whole else Message("changes.more", key=label("open"))
        blocks.append(styled.text(more, "warning"))
    return [*blocks, Text(), styled.text(f"{change.id} · {change.place}", "muted")]
