"""Getting around: panes, marks, the filter, search, help and the palette."""

from itertools import islice
from pathlib import Path
from typing import Any

from ustht_tui.commands.actions import ACTIONS, MOVEMENT, Action
from ustht_tui.files.document import read_document
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.store.entry import Entry
from ustht_tui.text.secrets import mask
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.reader import Reader
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.describe import place
from ustht_tui.tui.panes.view import reveal_key
from ustht_tui.tui.widgets.prompt import Prompt

_ZOOM_PANE = "-zoom-pane"
_ZOOM_DETAIL = "-zoom-detail"
_MAX_HITS = 200
_MAX_NEAR = 20
_LINES_ABOVE = 2  # shown over the line that a file is opened at


async def focus_pane(name: str, app: Host) -> None:
    """Focus a pane, and wait until it has its data. This is the flow of each pane's own key."""
    app.switch_to(app.pane_named(name))
    await app.pane.load()


async def do_next_pane(app: Host) -> None:
    await _step_pane(app, 1)


async def do_previous_pane(app: Host) -> None:
    await _step_pane(app, -1)


async def _step_pane(app: Host, offset: int) -> None:
    """Focus the pane that is `offset` places further down, going round at the ends."""
    index = (app.panes.index(app.pane) + offset) % len(app.panes)
    await focus_pane(app.panes[index].kind, app)


async def do_mark(app: Host) -> None:
    """Mark or unmark the item under the cursor, and move down."""
    rows = app.pane.rows
    rows.range_start = None
    rows.marked ^= {steps.under_cursor(app)}
    rows.step("down")
    _show_marks(app)


async def do_mark_range(app: Host) -> None:
    """Start marking all that the cursor passes, or stop."""
    rows = app.pane.rows
    item = steps.under_cursor(app)
    rows.marked.add(item)
    if rows.range_start is None:
        rows.range_start = item
        app.tell(Message("app.marking_range", key=app.keymap.label("mark_range")))
    else:
        rows.range_start = None
    _show_marks(app)


async def do_mark_all(app: Host) -> None:
    """Mark all that is listed, or unmark it if it is all marked."""
    steps.under_cursor(app)
    rows = app.pane.rows
    shown = set(rows.choices())
    rows.marked = set() if shown <= rows.marked else shown
    _show_marks(app)


def _show_marks(app: Host) -> None:
    """Draw the rows, the title and the detail again, after the marks have changed."""
    app.pane.rows.redraw()
    app.pane.retitle()
    app.describe()


def _set_filter(app: Host, text: str) -> None:
    """Filter the focused pane. If that hides the item under the cursor, go to the first row."""
    app.pane.filter = text
    app.pane.slipped = None
    if not app.pane.reload(reread=False):
        app.pane.rows.move_to(0)
    app.describe()
    app.store_sync.sign_rows()


async def do_filter(app: Host) -> None:
    """Open the `/` line, which filters the focused pane as the person types."""
    app.pane.step("right")
    await app.open_prompt(Prompt("/", app.pane.filter, changed=lambda text: _set_filter(app, text)))


async def do_zoom(app: Host) -> None:
    """Go on to the next view: the focused pane alone, the detail alone, and everything."""
    screen = app.pane.screen
    on_pane = screen.has_class(_ZOOM_PANE)
    on_detail = screen.has_class(_ZOOM_DETAIL)
    screen.update_classes({_ZOOM_PANE: not (on_pane or on_detail), _ZOOM_DETAIL: on_pane})


async def do_back(app: Host) -> None:
    """Go back one step: clear the marks, or else the filter, or else the zoom, or else go from list to tree."""
    pane = app.pane
    if pane.rows.marked:
        pane.clear_marks()
        pane.retitle()
    elif pane.filter:
        _set_filter(app, "")
    elif pane.screen.classes & {_ZOOM_PANE, _ZOOM_DETAIL}:
        pane.screen.remove_class(_ZOOM_PANE, _ZOOM_DETAIL)
    else:
        pane.step("left")
        app.describe()


def jump_to(app: Host, target: Any) -> None:
    """Put the cursor on an entry or a library item, in whichever pane lists it."""
    pane = next(pane for pane in app.panes if pane.branch_of(target) is not None)
    found = pane.jump_to(target, pane.branch_of(target))
    app.switch_to(pane)
    if not found:
        raise Refusal("app.slipped", what=pane.name_of(target))


async def do_search(app: Host) -> None:
    """Search the store and the library as the person types, and go to the hit that they pick."""
    from ustht_tui.features.search.search import Passage, passages_of, search
    from ustht_tui.text.query import Query

    await app.library_sync.ready()

    entries: list[Entry] = []  # in any order, as no id is shown
    passages: list[Passage] = []
    for store in app.session.stores:
        entries += [*store.ignored(), *store.filed(), *store.pending()]
        passages += passages_of(store)

    def find(query: str) -> list[Choice]:
        """Matching entries and items, then matching prose in mdbase, then entries that are only near."""
        if not query.strip():
            raise Refusal("app.search_hint")
        wanted = Query(query)
        hits = search(query, entries, app.library_sync.items(), _MAX_HITS)
        choices = [Choice(hit.target, hit.text, _where(app, hit.source, hit.target)) for hit in hits]
        prose = (passage for passage in passages if wanted.matches(passage.text))
        for passage in islice(prose, _MAX_HITS - len(hits)):
            choices.append(Choice(passage, passage.text, f"{passage.path.name}:{passage.line}"))
        neighbours = app.store_sync.neighbours
        if neighbours and len(choices) < _MAX_HITS:
            for near in neighbours.ranked(query, _MAX_NEAR):
                if not wanted.matches(near.text):
                    where = _where(app, "mdbase" if near.in_mdbase else "inbox", near)
                    choices.append(Choice(near, near.text, say("app.near_match", where=where)))
        return choices

    async def jump(target: Any) -> None:
        if not isinstance(target, Passage):
            jump_to(app, target)
            return
        app.mdbase.on_tree = True
        app.mdbase.open_branch(app.mdbase.branch_for(target.path, target.dimension))
        app.switch_to(app.mdbase)
        await read_file(app, target.path, target.line)

    await app.ask(Picker(Message("keys.search"), find, jump, large=True))


async def read_file(app: Host, path: Path, line: int = 1) -> None:
    """Show a file with its secrets masked. A `line` past the first is highlighted and scrolled to."""
    blocks = []
    for number, text in enumerate(mask(read_document(path).text).splitlines(), 1):
        is_highlighted = number == line and line > 1
        blocks.append(styled.text(text, "selected" if is_highlighted else ""))
    reader = Reader(place(app, path), blocks, large=True)
    await app.ask(reader)
    reader.call_after_refresh(reader.page.scroll_to_block, max(0, line - 1 - _LINES_ABOVE))


def _where(app: Host, source: str, target: Any) -> str:
    """The note beside a search hit: its place, and whether it is personal."""
    if isinstance(target, Entry) and app.mdbase.is_personal(target):
        return styled.dotted(say("personal.label"), _place_of(source, target))
    return _place_of(source, target)


def _place_of(source: str, target: Any) -> str:
    """A hit's source, or in mdbase its dimension or why it is retired."""
    if source != "mdbase":
        return say(f"app.{source}")
    if target.status == "active":
        return str(target.dimension)
    return say(f"thoughts.status_{target.status}")


async def do_copy(app: Host) -> None:
    """Copy the text of the marked items, or of the one under the cursor, to the clipboard."""
    items = steps.targets(app)
    app.copy_to_clipboard("\n".join(item.text if isinstance(item, Entry) else item.body for item in items))
    app.tell(Message("app.copied", count=len(items)))


async def do_reveal(app: Host) -> None:
    """Show the secrets of the item under the cursor, or mask them again."""
    app.revealed ^= {reveal_key(steps.under_cursor(app))}
    app.pane.rows.redraw()
    app.describe(keep_place=True)


def _available(app: Host) -> list[Action]:
    """The actions that work in the focused pane."""
    return [action for action in ACTIONS if app.pane.scope in action.scopes]


async def do_palette(app: Host) -> None:
    """Offer the focused pane's actions by name, and carry out the chosen one."""
    actions = [action for action in _available(app) if action not in MOVEMENT and action.id != "palette"]
    choices = [
        Choice(action, str(action.label), app.keymap.labels(action.id), action.id) for action in actions
    ]
    await app.ask(Picker(Message("keys.palette"), fuzzy(choices), app.perform))


async def do_quit(app: Host) -> None:
    app.exit()
