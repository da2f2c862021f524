"""Getting around: panes, marks, the filter, search, help and the palette."""

from itertools import islice
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.actions import ACTIONS, EVERYWHERE, MOVEMENT, Action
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

_ZOOMS = ("-zoom-pane", "-zoom-detail")
_MAX_HITS = 200
_MAX_NEAR = 20


async def do_inbox(app: Host) -> None:
    app.switch_to(app.inbox)


async def do_mdbase(app: Host) -> None:
    app.switch_to(app.mdbase)


async def do_ignored(app: Host) -> None:
    app.switch_to(app.panes[2])


async def do_library(app: Host) -> None:
    await _step_pane(app, app.panes.index(app.library) - app.panes.index(app.pane))


async def do_next_pane(app: Host) -> None:
    await _step_pane(app, 1)


async def do_previous_pane(app: Host) -> None:
    await _step_pane(app, -1)


async def _step_pane(app: Host, steps: int) -> None:
    app.switch_to(app.panes[(app.panes.index(app.pane) + steps) % len(app.panes)])
    if app.pane is app.library:
        await app.library_sync.ready()


async def do_mark(app: Host) -> None:
    rows = app.pane.rows
    rows.range_start = None
    rows.marked ^= {steps.under_cursor(app)}
    rows.step("down")
    _show_marks(app)


async def do_mark_range(app: Host) -> None:
    rows, item = app.pane.rows, steps.under_cursor(app)
    rows.range_start = item if rows.range_start is None else None
    rows.marked.add(item)
    if rows.range_start is not None:
        app.tell(Message("app.marking_range", key=app.keymap.label("mark_range")))
    _show_marks(app)


async def do_mark_all(app: Host) -> None:
    steps.under_cursor(app)
    rows = app.pane.rows
    shown = set(rows.choices())
    rows.marked = set() if shown <= rows.marked else shown
    _show_marks(app)


def _show_marks(app: Host) -> None:
    app.pane.rows.redraw()
    app.pane.retitle()
    app.describe()


def _set_filter(app: Host, text: str) -> None:
    app.pane.filter, app.pane.slipped = text, None
    if not app.pane.reload(reread=False):
        app.pane.rows.move_to(0)
    app.describe()
    app.store_sync.sign_rows()


async def do_filter(app: Host) -> None:
    app.pane.step("right")
    await app.open_prompt(Prompt("/", app.pane.filter, changed=lambda text: _set_filter(app, text)))


async def do_zoom(app: Host) -> None:
    screen = app.pane.screen
    now = next((at for at, zoom in enumerate(_ZOOMS) if screen.has_class(zoom)), -1)
    screen.update_classes({zoom: at == now + 1 for at, zoom in enumerate(_ZOOMS)})


async def do_back(app: Host) -> None:
    pane = app.pane
    if pane.rows.marked:
        pane.clear_marks()
        pane.retitle()
    elif pane.filter:
        _set_filter(app, "")
    elif pane.screen.classes & set(_ZOOMS):
        pane.screen.remove_class(*_ZOOMS)
    else:
        pane.step("left")
        app.describe()


def jump_to(app: Host, target: Any) -> None:
    """To an entry or a library item, wherever it is."""
    if not isinstance(target, Entry):
        pane, branch = app.panes[3], target.source
    elif target.in_mdbase:
        pane, branch = app.panes[1], target.dimension
    else:
        pane, branch = app.panes[0 if target.status == "pending" else 2], None
    found = pane.jump_to(target, branch)
    app.switch_to(pane)
    if not found:
        raise Refusal("app.slipped", what=target.text if isinstance(target, Entry) else target.name)


async def do_search(app: Host) -> None:
    from ustht_tui.features.search.search import Passage, passages_of, search
    from ustht_tui.text.query import Query

    await app.library_sync.ready()

    store = app.session.store
    entries = [*store.ignored(), *store.filed(), *store.pending()]  # in any order, as no id is shown
    passages = list(passages_of(store))

    def find(query: str) -> list[Choice]:
        if not query.strip():
            raise Refusal("app.search_hint")
        wanted, neighbours = Query(query), app.store_sync.neighbours
        hits = search(query, entries, app.library_sync.items(), _MAX_HITS)
        choices = [Choice(hit.target, hit.text, _where(hit.source, hit.target)) for hit in hits]
        loose = islice((found for found in passages if wanted.matches(found.text)), _MAX_HITS - len(hits))
        choices += (Choice(found, found.text, f"{found.path.name}:{found.line}") for found in loose)
        for near in neighbours.ranked(query, _MAX_NEAR) if neighbours and len(choices) < _MAX_HITS else ():
            if not wanted.matches(near.text):
                where = _where("mdbase" if near.in_mdbase else "inbox", near)
                choices.append(Choice(near, near.text, say("app.near_match", where=where)))
        return choices

    async def jump(target: Any) -> None:
        if not isinstance(target, Passage):
            jump_to(app, target)
            return
        app.mdbase.on_tree = True
        app.mdbase.open_branch(target.dimension)
        app.switch_to(app.mdbase)
        await read_file(app, target.path, target.line)

    await app.ask(Picker(Message("keys.search"), find, jump, large=True))


async def read_file(app: Host, path: Path, line: int = 1) -> None:
    lines = mask(read_document(path).text).splitlines()
    blocks = [
        styled.text(text, "selected" if number == line > 1 else "") for number, text in enumerate(lines, 1)
    ]
    reader = Reader(place(app, path), blocks, large=True)
    await app.ask(reader)
    reader.call_after_refresh(reader.page.scroll_to_block, max(0, line - 3))


def _where(source: str, target: Any) -> str:
    if source != "mdbase":
        return say(f"app.{source}")
    return str(target.dimension if target.status == "active" else say(f"thoughts.status_{target.status}"))


async def do_copy(app: Host) -> None:
    items = steps.targets(app)
    app.copy_to_clipboard("\n".join(item.text if isinstance(item, Entry) else item.body for item in items))
    app.tell(Message("app.copied", count=len(items)))


async def do_reveal(app: Host) -> None:
    app.revealed ^= {reveal_key(steps.under_cursor(app))}
    app.pane.rows.redraw()
    app.describe(keep_place=True)


def _available(app: Host) -> list[Action]:
    return [action for action in ACTIONS if app.pane.scope in action.scopes]


async def do_help(app: Host) -> None:
    actions, scope = _available(app), Message(f"app.{app.pane.scope}")
    own = [action for action in actions if action.scopes != EVERYWHERE]
    sections = {
        Message("app.help_here", scope=scope): own,
        Message("app.help_everywhere"): [action for action in actions if action not in (*own, *MOVEMENT)],
        Message("app.help_movement"): list(MOVEMENT),
    }
    blocks: list[RenderableType] = []
    for title, members in sections.items():
        blocks.append(styled.heading(title) if blocks else styled.text(title, "heading"))
        for action in members:
            keys = app.keymap.labels(action.id) or f"{app.keymap.label('palette')} …"
            blocks.append(Text.assemble((f"  {keys:<14}", "key"), styled.text(action.label)))
    blocks += [styled.heading(Message("app.help_signs")), styled.text(Message("app.signs"))]
    await app.ask(Reader(Message("keys.help"), blocks))


async def do_palette(app: Host) -> None:
    actions = [action for action in _available(app) if action not in MOVEMENT and action.id != "palette"]
    choices = [
        Choice(action, str(action.label), app.keymap.labels(action.id), action.id) for action in actions
    ]
    await app.ask(Picker(Message("keys.palette"), fuzzy(choices), app.perform))


async def do_quit(app: Host) -> None:
    app.exit()
