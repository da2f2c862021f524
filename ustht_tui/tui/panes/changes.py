"""A waiting edit as a row of the inbox, and in the detail."""

from itertools import islice

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.actions import ACTIONS, EVERYWHERE
from ustht_tui.messages import Message
from ustht_tui.review.change import Change
from ustht_tui.text.display import hidden_part
from ustht_tui.text.secrets import has_secret
from ustht_tui.text.withheld import headline
from ustht_tui.tui import styled
from ustht_tui.tui.panes.view import View, reveal_key

_PREVIEW_LINES, _MAX_LINES = 60, 3000
_KEY_LINES = 120  # read past the cut, so that a private key across it is still masked
_KIND_STYLES = {"added": "good", "edited": "warning", "deleted": "error", "lost": "error"}
LABELS = {"approve": Message("changes.keep_short"), "ignore": Message("changes.revert_short")}
LOST_LABELS = {"approve": Message("reviewed.bring_back_short"), "ignore": Message("reviewed.let_go_short")}
# Actions of the inbox that mean nothing for an edit. A new one is among them until it is named here.
FOR_THOUGHTS = {action.id for action in ACTIONS if action.scopes != EVERYWHERE} - {
    *LABELS,
    "promote",
    "repeat",
}


def row(change: Change, width: int) -> Text:
    left = Text.assemble(
        (f"{change.kind_label} ", _KIND_STYLES[change.kind]),
        styled.line(change.name),
        styled.line(f"  {change.summary}", "" if change.source == "mdbase" else "muted"),
    )
    added, removed = change.counts
    right = Text.assemble(
        (f"+{added} " if added else "", "good"),
        (f"-{removed} " if removed else "", "error"),
        ("!" if change.is_withheld else " ", "error"),
    )
    return styled.columns(left, right, width)


def detail(view: View, change: Change, *, whole: bool = False) -> list[RenderableType]:
    """Below the list there are few lines, so the changed ones come first and alone."""
    label, is_short = view.keymap.label, view.is_narrow and not whole
    title = styled.text(f"{Message(f'app.{change.source}')} · {change.kind_label} · {change.name}", "bold")
    notes = [styled.line(f"≈ {hit.text}", "accent") for hit in view.change_sync.nearest(change)]
    caveat = styled.text(change.caveat, "muted")
    limit = _MAX_LINES if whole else _PREVIEW_LINES
    lines = list(islice(change.diff(), limit + _KEY_LINES))
    diff = styled.diff(lines, reveal=reveal_key(change) in view.revealed)[:limit]
    if not whole and len(change.paths) == 1:
        diff = diff[2:]  # the row has named the file
    if len(lines) > limit:
        more = Message("app.diff_cut") if whole else Message("changes.more", key=label("open"))
        diff.append(styled.text(more, "warning"))
    facts = styled.text(f"{change.id} · {change.place}", "muted")
    if is_short:
        changed = [line for line in diff if not line.plain.startswith((" ", "@@ -")) and line.plain != "+"]
        return [*_warnings(view, change), *notes[:1], *changed, *notes[1:], caveat, facts]
    return [title, *_warnings(view, change), caveat, *notes, Text(), *diff, Text(), facts]


def _warnings(view: View, change: Change) -> list[Text]:
    if not change.is_withheld:
        return []
    reveal = [(view.keymap.label("reveal"), Message("app.reveal"))] if has_secret(change.added) else []
    found = Text.assemble(styled.text(f"! {headline(change.added)}  ", "error"), styled.hints(reveal))
    hidden = hidden_part(change.added)
    return [found, styled.text(Message("invisible.warning", hidden=hidden), "warning")] if hidden else [found]
