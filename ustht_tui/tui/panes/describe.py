"""What the detail pane says of an entry, a dimension, a library source or one of its items.

A dimension is one topic's file in mdbase. An entry's rival is the nearest entry that repeats, contradicts or
resembles it.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import RenderableType
from rich.text import Text

from ustht_tui.files.diff import short_place
from ustht_tui.messages import Message, Problem, say
from ustht_tui.store import scope
from ustht_tui.store.entry import Entry
from ustht_tui.store.store import Store
from ustht_tui.text.display import bar
from ustht_tui.text.secrets import has_secret, is_withheld, mask
from ustht_tui.text.withheld import headline
from ustht_tui.tui import styled
from ustht_tui.tui.panes import delivery, said
from ustht_tui.tui.panes.compared import compared
from ustht_tui.tui.panes.view import View, reveal_key

if TYPE_CHECKING:
    from ustht_tui.features.triage.relatives import Relative
    from ustht_tui.library.item import Detail, Gauge, Item, Listing
    from ustht_tui.review.proposal import Proposal

_PREVIEW_LINES = 60  # Enter shows the rest; more would slow the cursor
_PREVIEW_CHARACTERS = 8000
_MAX_ID_SEARCH = 2000
_DETAIL_MARGIN = 5  # columns of border, padding and scrollbar


def place(view: View, path: Path | None, line: int | None = None) -> str:
    """`path:line`, with the path relative to the store if it is in it, and else to the project."""
    if path is None:
        return ""
    store_root = view.session.store.root
    base = store_root if path.is_relative_to(store_root) else view.session.project
    return short_place(path, line, base)


def _keys(view: View, *pairs: tuple[str, str]) -> Text:
    """A line of key hints, each given as an action's id and the code of its label."""
    return styled.hints((view.keymap.label(action), Message(code)) for action, code in pairs)


def problems(found: list[Problem]) -> list[RenderableType]:
    """Each problem on a line, with its file's name and line."""
    blocks: list[RenderableType] = []
    for problem in found:
        where = f"{problem.path.name}:{problem.line or 1}" if problem.path else ""
        blocks.append(styled.problem(problem, where))
    return blocks


def welcome(view: View) -> list[RenderableType]:
    """What to do first, for when no entry is under the cursor."""
    label = view.keymap.label
    store = view.session.store
    if not store.exists:
        return [styled.text(Message("app.welcome_no_store", key=label("new"), library=label("library")))]
    if not store.define.skill:
        return [styled.text(Message("waiting.nothing_arrives"), "muted")]
    advice = Message(
        "app.welcome" if store.define.instant else "app.welcome_instant_off", key=label("instant")
    )
    keys = _keys(view, ("new", "keys.new"), ("help", "keys.help"))
    return [
        styled.text(advice, "muted"),
        Text(),
        styled.text(Message("app.welcome_mdbase"), "muted"),
        Text(),
        keys,
    ]


def entry(view: View, shown: Entry) -> list[RenderableType]:
    """A thought's wording, its status, how it reaches agents, the entries nearest to it, and where it comes from."""
    neighbours = view.store_sync.neighbours
    nearest = neighbours.nearest(shown) if neighbours else []
    rival = next((other for other, relation in nearest if relation), None)
    wording = _wording(view, shown, rival)
    arrival = delivery.of_entry(view, shown)
    status = [*_status(view, shown, is_explained=bool(arrival)), *_personal(view, shown)]
    status += _guards(view, shown)
    relatives = _relatives(view, shown, nearest)
    origin = [*said.of_entry(view, shown), _facts(view, shown)]
    if not rival:
        status += arrival
    elif arrival:  # its many lines would push the rival out of view
        origin = [*arrival, *origin]
    if not view.is_narrow:
        return [*wording, Text(), *status, *relatives, Text(), *origin]
    if rival and cell_len(shown.text) > view.size.width - _DETAIL_MARGIN:
        return [*relatives, *wording, *status, *origin]  # or a long text would push its rival out of view
    return [*wording, *status, *relatives, *origin]


def _wording(view: View, shown: Entry, rival: Entry | None) -> list[RenderableType]:
    """The text, with what sets it apart from its rival picked out; then its scope, warnings and proposals."""
    revealed = reveal_key(shown) in view.revealed
    blocks: list[RenderableType] = [compared(shown.text, (rival or shown).text, "bold", reveal=revealed)]
    blocks += _shape(view, shown, reveal=revealed)
    if is_withheld(shown.all_text):
        keys = [("edit", "keys.edit_short"), ("purge", "keys.purge_short")]
        if has_secret(shown.all_text):
            keys.insert(0, ("reveal", "app.reveal"))
        blocks += [styled.text(f"! {headline(shown.all_text)}", "error"), _keys(view, *keys)]
    blocks += said.leaning(view, shown)
    blocks += _agent_proposals(view, shown)
    if shown.marks.warning:
        blocks.append(styled.problem(Problem("warning", shown.marks.warning)))
    return blocks


def _facts(view: View, shown: Entry) -> Text:
    """The entry's date and time, id, file and line."""
    time = "~".join(filter(None, (shown.time, shown.marks.until)))
    when = " ".join(filter(None, (shown.date, time)))
    separator = " · " if view.is_narrow else "\n"
    where = place(view, shown.path, shown.line)
    return styled.text(f"{styled.dotted(when, shown.id)}{separator}{where}", "muted")


def _agent_proposals(view: View, shown: Entry) -> Iterator[Text]:
    """What agents have proposed for this thought, each with its reason and the key that decides it."""
    if view.agent_sync is None:
        return
    for proposal in view.agent_sync.proposals:
        if any(named.key == shown.key for named in proposal.entries):
            yield styled.text(_proposed(proposal, shown), "warning")
            yield styled.text(proposal.reason, "muted")
            yield _keys(view, ("resort", "watch.decide"))


def _proposed(proposal: Proposal, shown: Entry) -> Message:
    """A proposal in one sentence, seen from one of its entries."""
    if proposal.edit:
        return Message("propose.would_read", what=proposal.title.removeprefix(f"{shown.text} → "))
    others = [named.text for named in proposal.entries if named.key != shown.key]
    what = others[0] if others else proposal.target
    if proposal.kind == "conflict":
        is_newer = proposal.entries[-1].key == shown.key
        return Message("watch.replaces" if is_newer else "watch.replaced_by", what=what)
    if others:
        return Message("watch.same_as", what=what)
    return Message("watch.belongs_in", what=what)


def _shape(view: View, shown: Entry, *, reveal: bool) -> Iterator[Text]:
    """The entry's expiry, its paths, its pin, and its wording before it was restated."""
    shape = shown.shape
    if shown.is_expired:
        shape = shape._replace(until=None)  # the warning has the date
        yield styled.text(Message("shaping.expired_about", date=shown.shape.until), "warning")
        yield _keys(
            view,
            ("deprecate", "shaping.let_end"),
            ("scope", "shaping.extend"),
            ("restore", "shaping.for_good"),
        )
    limits = scope.note_for_person(shape)
    if limits:
        yield styled.text(limits, "accent")
    if shown.shape.original:
        yield styled.text(say("shaping.original", what=shown.shape.original), "muted", reveal=reveal)


def _status(view: View, shown: Entry, *, is_explained: bool) -> list[RenderableType]:
    """Where a pending thought would go; of any other, where it is, whether it holds, and the key to change that.

    `is_explained` says that other lines tell how it reaches each agent.
    """
    if shown.status == "pending":
        return _destination(view, shown)
    if shown in view.change_sync.unreviewed:
        label = styled.text(f"{shown.dimension} · {say('reviewed.label')}", "warning")
        if is_explained:
            return [label]
        return [label, styled.text(Message("reviewed.about_entry"), "muted")]
    marks = shown.marks
    facts = [shown.dimension, _status_label(shown), marks.retired or marks.done]
    if is_explained and shown.in_force and not marks.state:  # "in force" would promise more than may happen
        facts = [shown.dimension]
    if marks.source:
        facts.append(say("app.imported_from", source=marks.source))
    blocks: list[RenderableType] = [styled.text(styled.dotted(*facts), "accent")]
    pulled_on = view.change_sync.pulled.get(shown.id)
    if shown.in_mdbase and pulled_on:
        blocks.append(styled.text(f"↓ {say('reviewed.pulled', date=pulled_on)}", "good"))
    if marks.superseded_by:
        newer = _successor(view.session.store_of(shown.path), shown)
        what = newer.text if newer else marks.superseded_by
        blocks.append(styled.text(Message("app.replaced_by", what=what)))
    if shown.status != "active":
        blocks.append(_keys(view, ("restore", "keys.restore_short")))
    elif marks.state:
        blocks.append(_keys(view, ("backlog_state", "keys.backlog_state")))
    return blocks


def _guards(view: View, shown: Entry) -> list[RenderableType]:
    if not view.store_sync.loaded:
        return []
    from ustht_tui.tui.panes import guards  # after the first paint

    return guards.lines(view, shown)


def _personal(view: View, shown: Entry) -> list[RenderableType]:
    """In a project, say of a personal entry that it is one, and which key makes it the project's."""
    if view.session.store_of(shown.path) is view.session.store:
        return []
    if not shown.is_current:
        return [styled.text(Message("personal.label"), "good")]
    about = styled.text(f"{say('personal.about')} ", "good")
    return [Text.assemble(about, _keys(view, ("everywhere", "personal.make_local")))]


def _destination(view: View, pending: Entry) -> list[RenderableType]:
    """The dimension that approving would file it in, and why."""
    if not view.store_sync.loaded:
        return []
    route = view.session.store_of(pending.path).router.route(pending)
    reason = styled.text(f" ({route.reason})", "muted")
    return [Text.assemble(styled.text(f"→ {route.dimension}", "accent"), reason)]


def _status_label(shown: Entry) -> str:
    """The entry's status in a word or two: why it was ignored, expired, its backlog state, or its plain status."""
    marks = shown.marks
    if marks.reason:
        return say(f"app.ignored_{marks.reason}")
    if shown.is_expired:
        return say("shaping.expired_label")
    if marks.state and shown.status == "active":
        return say(f"thoughts.state_{marks.state}")
    return say(f"thoughts.status_{shown.status}")


def _successor(store: Store, older: Entry) -> Entry | None:
    """The entry that superseded this one, if it is in a likely place: on that day, or in the same dimension.

    Ids are hashes, so searching everywhere would be slow.
    """
    same_day = (entry for copies in store.filed_on(older.marks.retired).values() for entry in copies)
    likely = (*same_day, *store.filed(older.dimension)[-_MAX_ID_SEARCH:])
    return next((entry for entry in likely if entry.id == older.marks.superseded_by), None)


def _relatives(view: View, shown: Entry, relatives: list[Relative]) -> list[RenderableType]:
    """The nearest entries, under headings. Only a relation that is certain is named, with its reason."""
    blocks: list[RenderableType] = []
    previous_title = ""
    for other, relation in relatives:
        title = say("app.nearest")
        reason = ""
        if relation and relation.sure:
            reason = str(relation.reason)
            if shown.status == "pending":
                title = say(f"app.{relation.kind}_of")
            else:
                title = say(f"app.{relation.kind}_with")
        label = ""
        if view.is_narrow:
            label = f"{title}: "
        elif title != previous_title:
            label = f"\n{title}\n"
        previous_title = title
        heading = styled.text(label, "warning" if reason else "heading")
        where = other.dimension if other.in_mdbase else say("app.inbox")
        if view.session.store_of(other.path) is not view.session.store:
            where = styled.dotted(say("personal.label"), where)
        blocks.append(Text.assemble(heading, compared(other.text, shown.text)))
        blocks.append(styled.text(styled.dotted(where, other.date, reason), "muted"))
    if relatives and shown.status == "pending":
        blocks.append(_keys(view, ("supersede", "keys.supersede_short"), ("approve", "app.keep_both")))
    return blocks


def dimension(view: View, store: Store, name: str) -> list[RenderableType]:
    """A dimension's files, each with its keys, its problems and its first lines."""
    blocks: list[RenderableType] = [styled.text(name or say("personal.about"), "bold")]
    for file in store.dimension_files(name):
        if file.deprecated:
            toggle = ("restore", "app.restore_dimension")
        else:
            toggle = ("deprecate", "app.deprecate_dimension")
        blocks += [
            styled.text(place(view, file.document.path), "muted"),
            _keys(view, ("open", "app.read_file"), toggle),
        ]
        blocks += [*problems(file.problems), Text()]
        first_lines = file.document.text[:_PREVIEW_CHARACTERS].splitlines()[:_PREVIEW_LINES]
        blocks += map(styled.text, first_lines)
    return blocks


def markdown(source: str, *, reveal: bool = False) -> RenderableType:
    """Rendered markdown, with its secrets masked unless `reveal`."""
    from ustht_tui.tui.widgets.markdown import PlainMarkdown

    return PlainMarkdown(source if reveal else mask(source))


def gauge(shown: Gauge) -> Text:
    """A labelled bar of how much of a limit is used."""
    style = "good"
    figures = f" {shown.used:,} / {shown.limit:,}"
    if shown.used > shown.limit:
        style = "error"
        figures += " !"
    filled = Text(bar(shown.used, shown.limit), style)
    return Text.assemble(styled.text(shown.label, "muted"), "\n", filled, figures)


def details(parts: list[Detail]) -> list[RenderableType]:
    """The sections that a library kind adds, each with its heading, lines, checklist and diff."""
    blocks: list[RenderableType] = []
    for part in parts:
        blocks += [styled.heading(part.title), *map(styled.text, part.lines)]
        for passed, what in part.checks:
            sign = ("✓ ", "good") if passed else ("✗ ", "error")
            blocks.append(Text.assemble(sign, styled.text(what)))
        blocks += styled.diff(part.diff)
    return blocks


def source(view: View, name: str, listing: Listing) -> list[RenderableType]:
    """A library source as a whole: what it is, how full, and its own problems."""
    blocks: list[RenderableType] = [
        styled.text(say(f"app.{name}"), "bold"),
        styled.text(say(f"app.about_{name}"), "muted"),
    ]
    blocks += map(gauge, listing.gauges)
    if any(shown.used > shown.limit for shown in listing.gauges):
        blocks.append(_keys(view, ("trim_index", "keys.trim_index")))
    blocks += details(listing.overview)
    if listing.problems:
        blocks += [styled.heading(Message("app.problems")), *problems(listing.problems)]
    return blocks


def item(view: View, shown: Item, *, whole: bool = False) -> list[RenderableType]:
    """A library item: its name, place, problems and details, and its body, cut short unless `whole`."""
    blocks: list[RenderableType] = [styled.text(shown.name, "bold")]
    if shown.description:
        blocks.append(styled.text(shown.description))
    blocks.append(styled.text(place(view, shown.path, shown.line), "muted"))
    if shown.read_only:
        blocks.append(styled.text(shown.read_only, "muted"))
    for problem in shown.other_problems:
        where = ""
        if problem.line and problem.path == shown.path:
            where = say("app.at_line", line=problem.line)
        blocks.append(styled.problem(problem, where))
    blocks += details(shown.details())
    lines = shown.body.strip("\n").split("\n")
    body = "\n".join(lines if whole else lines[:_PREVIEW_LINES])
    if body:
        blocks += [Text(), markdown(body, reveal=reveal_key(shown) in view.revealed)]
    if not whole and (shown.links or len(lines) > _PREVIEW_LINES):
        blocks += [Text(), _keys(view, ("open", "app.follow_link" if shown.links else "app.read_all"))]
    return blocks
