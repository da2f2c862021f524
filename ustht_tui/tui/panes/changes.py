"""Drawing someone else's edit that the person has yet to keep or revert: as a row of the inbox, and in the detail."""

from itertools import islice

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.actions import ACTIONS, LIBRARY
from ustht_tui.messages import Message
from ustht_tui.review.change import Change
from ustht_tui.text.display import hidden_part
from ustht_tui.text.secrets import has_secret
from ustht_tui.text.withheld import headline
from ustht_tui.tui import styled
from ustht_tui.tui.panes.view import View, reveal_key

_PREVIEW_LINES = 60
_MAX_LINES = 3000
_DIFF_HEADER_LINES = 2  # `---` and `+++`
_KEY_LINES = 120  # read past the cut, so that a private key across it is still masked
_KIND_STYLES = {"added": "good", "edited": "warning", "deleted": "error", "lost": "error"}
LABELS = {"approve": Message("changes.keep_short"), "ignore": Message("changes.revert_short")}
LOST_LABELS = {"approve": Message("reviewed.bring_back_short"), "ignore": Message("reviewed.let_go_short")}
_GENERAL = {action.id for action in ACTIONS if set(LIBRARY) <= set(action.scopes)}
# Actions of the inbox that mean nothing for an edit. A new verdict is among them until it is named here.
FOR_THOUGHTS = {action.id for action in ACTIONS} - {*_GENERAL, *LABELS, "promote", "repeat"}


def row(change: Change, width: int, lines: int) -> Text:
    """The edit's line in the inbox: its kind, name and summary, and the counts of changed lines."""
    left = Text.assemble(
        (f"{change.kind_label} ", _KIND_STYLES[change.kind]),
        styled.line(change.name),
        styled.line(f"  {change.summary}", "" if change.source == "mdbase" else "muted"),
    )
    added, removed = change.counts
    right = Text()
    if added:
        right.append(f"+{added} ", "good")
    if removed:
        right.append(f"-{removed} ", "error")
    right.append("!" if change.is_withheld else " ", "error")
    return styled.columns(left, right, width, lines=lines, indent=2)


def detail(view: View, change: Change, *, whole: bool = False) -> list[RenderableType]:
    """Describe an edit: its warnings, the entries nearest to it, and its diff.

    `whole` is for a page of its own, which shows far more of the diff than the preview beside the list.
    """
    warnings = _warnings(view, change)
    nearest = [styled.line(f"≈ {hit.text}", "accent") for hit in view.change_sync.nearest(change)]
    caveat = styled.text(change.caveat, "muted")
    diff = _diff(view, change, whole=whole)
    facts = styled.text(f"{change.id} · {change.place}", "muted")
    if view.is_narrow and not whole:  # below the list there are few lines, so the changed ones come first
        changed = [line for line in diff if not line.plain.startswith((" ", "@@ -")) and line.plain != "+"]
        return [*warnings, *nearest[:1], *changed, *nearest[1:], caveat, facts]
    source = Message(f"app.{change.source}")
    title = styled.text(f"{source} · {change.kind_label} · {change.name}", "bold")
    return [title, *warnings, caveat, *nearest, Text(), *diff, Text(), facts]


def _diff(view: View, change: Change, *, whole: bool) -> list[Text]:
    """The edit's diff, masked and cut to length."""
    limit = _MAX_LINES if whole else _PREVIEW_LINES
    lines = list(islice(change.diff(), limit + _KEY_LINES))
    diff = styled.diff(lines, reveal=reveal_key(change) in view.revealed)[:limit]
    if not whole and len(change.paths) == 1:
        diff = diff[_DIFF_HEADER_LINES:]  # the row has named the file
    if len(lines) > limit:
        more = Message("app.diff_cut") if whole else Message("changes.more", key=view.keymap.label("open"))
        diff.append(styled.text(more, "warning"))
    return diff


def _warnings(view: View, change: Change) -> list[Text]:
    """Warn of a likely secret or invisible text in what the edit adds."""
    if not change.is_withheld:
        return []
    keys = []
    if has_secret(change.added):
        keys.append((view.keymap.label("reveal"), Message("app.reveal")))
    warnings = [Text.assemble(styled.text(f"! {headline(change.added)}  ", "error"), styled.hints(keys))]
    hidden = hidden_part(change.added)
    if hidden:
        warnings.append(styled.text(Message("invisible.warning", hidden=hidden), "warning"))
    return warnings
