"""What the detail pane says."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import RenderableType
from rich.text import Text

from ustht_tui.files.diff import short_path
from ustht_tui.messages import Message, Problem, say
from ustht_tui.store import scope
from ustht_tui.store.entry import Entry
from ustht_tui.store.store import Store
from ustht_tui.text.display import bar
from ustht_tui.text.secrets import has_secret, is_withheld, mask
from ustht_tui.text.withheld import headline
from ustht_tui.tui import styled
from ustht_tui.tui.panes.agent_facts import agent_facts, agent_proposals
from ustht_tui.tui.panes.compared import compared
from ustht_tui.tui.panes.view import View, reveal_key

if TYPE_CHECKING:
    from ustht_tui.features.triage.relatives import Relative
    from ustht_tui.library.item import Detail, Gauge, Item, Listing

_PREVIEW_LINES = 60  # Enter shows the rest; more would slow the cursor
_MAX_ID_SEARCH = 2000


def place(view: View, path: Path | None, line: int | None = None) -> str:
    if path is None:
        return ""
    root = view.session.store.root
    return short_path(path, root if path.is_relative_to(root) else view.session.project) + (
        f":{line}" if line else ""
    )


def _keys(view: View, *pairs: tuple[str, str]) -> Text:
    return styled.hints((view.keymap.label(action), Message(code)) for action, code in pairs)


def problems(found: list[Problem]) -> list[RenderableType]:
    return [styled.problem(p, f"{p.path.name}:{p.line or 1}" if p.path else "") for p in found]


def welcome(view: View) -> list[RenderableType]:
    label, store = view.keymap.label, view.session.store
    if not store.exists:
        return [styled.text(Message("app.welcome_no_store", key=label("new"), library=label("library")))]
    advice = Message(
        "app.welcome" if store.define.instant else "app.welcome_instant_off", key=label("instant")
    )
    return [styled.text(advice, "muted"), Text(), _keys(view, ("new", "keys.new"), ("help", "keys.help"))]


def entry(view: View, shown: Entry) -> list[RenderableType]:
    marks = shown.marks
    when = " ".join(filter(None, (shown.date, "~".join(filter(None, (shown.time, marks.until))))))
    facts = " · ".join(filter(None, (when, shown.id)))
    facts += (" · " if view.is_narrow else "\n") + place(view, shown.path, shown.line)
    nearest = neighbours.nearest(shown) if (neighbours := view.store_sync.neighbours) else []
    rival = next((other for other, relation in nearest if relation), shown)
    revealed = reveal_key(shown) in view.revealed
    blocks: list[RenderableType] = [compared(shown.text, rival.text, "bold", reveal=revealed)]
    blocks += _shape(view, shown, reveal=revealed)
    if is_withheld(shown.all_text):
        reveal = [("reveal", "app.reveal")] if has_secret(shown.all_text) else []
        keys = _keys(view, *reveal, ("edit", "keys.edit_short"), ("purge", "keys.purge_short"))
        blocks += [styled.text(f"! {headline(shown.all_text)}", "error"), keys]
    blocks += agent_proposals(view, shown)
    if marks.warning:
        blocks.append(styled.problem(Problem("warning", marks.warning)))
    gap, relatives = [] if view.is_narrow else [Text()], _relatives(view, shown, nearest)
    has_rival = rival is not shown
    if has_rival and view.is_narrow and cell_len(shown.text) > view.size.width - 5:
        return [
            *relatives,
            *blocks,
            *_standing(view, shown),
            *agent_facts(view, shown),
            styled.text(facts, "muted"),
        ]  # or it would be out of view
    return [
        *blocks,
        *gap,
        *_standing(view, shown),
        *relatives,
        *gap,
        *agent_facts(view, shown),
        styled.text(facts, "muted"),
    ]


def _shape(view: View, shown: Entry, *, reveal: bool) -> Iterator[Text]:
    if shown.is_expired:
        yield styled.text(Message("shaping.expired_about", date=shown.shape.until), "warning")
        yield _keys(
            view,
            ("deprecate", "shaping.let_end"),
            ("scope", "shaping.extend"),
            ("restore", "shaping.for_good"),
        )
    if limits := scope.note(shown.shape._replace(until=None) if shown.is_expired else shown.shape):
        yield styled.text(limits, "accent")
    if shown.shape.original:
        yield styled.text(say("shaping.original", what=shown.shape.original), "muted", reveal=reveal)


def _standing(view: View, shown: Entry) -> list[RenderableType]:
    marks, store = shown.marks, view.session.store
    if shown.status == "pending":
        if not view.store_sync.loaded:
            return []
        route = store.router.route(shown)
        return [
            Text.assemble(
                styled.text(f"→ {route.dimension}", "accent"), styled.text(f" ({route.reason})", "muted")
            )
        ]
    status = say(
        f"thoughts.state_{marks.state}"
        if marks.state and shown.status == "active"
        else f"thoughts.status_{shown.status}"
    )
    status = say("shaping.expired_label") if shown.is_expired else status
    if shown in view.change_sync.unreviewed:
        return [
            styled.text(f"{shown.dimension} · {say('reviewed.label')}", "warning"),
            styled.text(Message("reviewed.about_entry"), "muted"),
        ]
    reason = marks.reason and say(f"app.ignored_{marks.reason}")
    source = marks.source and say("app.imported_from", source=marks.source)
    facts = filter(None, (shown.dimension, reason or status, marks.retired or marks.done, source))
    blocks: list[RenderableType] = [styled.text(" · ".join(facts), "accent")]
    if shown.in_mdbase and (day := view.change_sync.pulled.get(shown.id)):
        blocks.append(styled.text(f"↓ {say('reviewed.pulled', date=day)}", "good"))
    if marks.superseded_by:
        newer = _successor(store, shown)
        blocks.append(
            styled.text(Message("app.replaced_by", what=newer.text if newer else marks.superseded_by))
        )
    if shown.status != "active":
        blocks.append(_keys(view, ("restore", "keys.restore_short")))
    elif marks.state:
        blocks.append(_keys(view, ("backlog_state", "keys.backlog_state")))
    return blocks


def _successor(store: Store, older: Entry) -> Entry | None:
    """Ids are hashes, so only the likely places are tried: the day it happened, and its dimension."""
    same_day = (entry for copies in store.filed_on(older.marks.retired).values() for entry in copies)
    likely = (*same_day, *store.filed(older.dimension)[-_MAX_ID_SEARCH:])
    return next((entry for entry in likely if entry.id == older.marks.superseded_by), None)


def _relatives(view: View, shown: Entry, relatives: list[Relative]) -> list[RenderableType]:
    """The nearest entries. Only a relation that is plain gets a name."""
    blocks: list[RenderableType] = []
    heading = ""
    for other, relation in relatives:
        title, reason = say("app.nearest"), ""
        if relation and relation.sure:
            title = say(
                f"app.{relation.kind}_of" if shown.status == "pending" else f"app.{relation.kind}_with"
            )
            reason = str(relation.reason)
        where = (other.dimension if other.in_mdbase else say("app.inbox"), other.date, reason)
        label = f"{title}: " if view.is_narrow else "" if title == heading else f"\n{title}\n"
        blocks += [
            Text.assemble(
                styled.text(label, "warning" if reason else "heading"), compared(other.text, shown.text)
            ),
            styled.text(" · ".join(filter(None, where)), "muted"),
        ]
        heading = title
    if relatives and shown.status == "pending":
        keys = (("supersede", "keys.supersede_short"), ("approve", "app.keep_both"))
        blocks.append(_keys(view, *keys))
    return blocks


def dimension(view: View, name: str) -> list[RenderableType]:
    blocks: list[RenderableType] = [styled.text(name, "bold")]
    for file in view.session.store.dimension_files(name):
        toggle = (
            ("restore", "app.restore_dimension")
            if file.deprecated
            else ("deprecate", "app.deprecate_dimension")
        )
        blocks += [
            styled.text(place(view, file.document.path), "muted"),
            _keys(view, ("open", "app.read_file"), toggle),
        ]
        blocks += [*problems(file.problems), Text()]
        blocks += [styled.text(line) for line in file.document.text[:8000].splitlines()[:_PREVIEW_LINES]]
    return blocks


def markdown(source: str, *, reveal: bool = False) -> RenderableType:
    from ustht_tui.tui.widgets.markdown import PlainMarkdown

    return PlainMarkdown(source if reveal else mask(source))


def gauge(shown: Gauge) -> Text:
    over = shown.used > shown.limit
    filled = Text(bar(shown.used, shown.limit), "error" if over else "good")
    return Text.assemble(
        styled.text(shown.label, "muted"), "\n", filled, f" {shown.used:,} / {shown.limit:,}{' !' * over}"
    )


def details(parts: list[Detail]) -> list[RenderableType]:
    blocks: list[RenderableType] = []
    for part in parts:
        blocks += [styled.heading(part.title), *map(styled.text, part.lines)]
        blocks += [
            Text.assemble(("✓ ", "good") if ok else ("✗ ", "error"), styled.text(what))
            for ok, what in part.checks
        ]
        blocks += styled.diff(part.diff)
    return blocks


def source(view: View, name: str, listing: Listing) -> list[RenderableType]:
    blocks: list[RenderableType] = [
        styled.text(say(f"app.{name}"), "bold"),
        styled.text(say(f"app.about_{name}"), "muted"),
    ]
    blocks += map(gauge, listing.gauges)
    if any(shown.used > shown.limit for shown in listing.gauges):
        blocks.append(_keys(view, ("trim_index", "keys.trim_index")))
    faults = (
        [styled.heading(Message("app.problems")), *problems(listing.problems)] if listing.problems else []
    )
    return [*blocks, *details(listing.overview), *faults]


def item(view: View, shown: Item, *, whole: bool = False) -> list[RenderableType]:
    blocks: list[RenderableType] = [styled.text(shown.name, "bold")]
    blocks += [styled.text(shown.description)] if shown.description else []
    blocks += [styled.text(place(view, shown.path, shown.line), "muted")]
    blocks += [styled.text(shown.read_only, "muted")] if shown.read_only else []
    blocks += [
        styled.problem(p, say("app.at_line", line=p.line) if p.line and p.path == shown.path else "")
        for p in shown.problems
    ]
    blocks += details(shown.details())
    lines = shown.body.strip("\n").split("\n")
    body = "\n".join(lines if whole else lines[:_PREVIEW_LINES])
    if body:
        blocks += [Text(), markdown(body, reveal=reveal_key(shown) in view.revealed)]
    if not whole and (shown.links or len(lines) > _PREVIEW_LINES):
        blocks += [Text(), _keys(view, ("open", "app.follow_link" if shown.links else "app.read_all"))]
    return blocks
