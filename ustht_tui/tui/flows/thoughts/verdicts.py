"""One key for each decision about a thought."""

from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text

from ustht_tui.commands.execution import invoke, invoke_for_app
from ustht_tui.commands.parser import find_command
from ustht_tui.features.triage.commands import WHOLE_DIMENSION
from ustht_tui.features.triage.hand_edit import follow
from ustht_tui.features.triage.relatives import age
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.consent import NeedsConsent, require_consent
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.dialect import BACKLOG_STATES
from ustht_tui.store.format.names import STANDARD, checked_name
from ustht_tui.text.display import hidden_part
from ustht_tui.text.secrets import has_secret
from ustht_tui.text.withheld import headline
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.navigation import read_file
from ustht_tui.tui.flows.thoughts.pickers import older_finder
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes import describe

_MAX_NAMED = 6


def targets(app: Host) -> list[Entry]:
    steps.require_writable(app)
    return steps.targets(app)


def _listed(entries: list[Entry]) -> list[Text]:
    more = [styled.line(Message("app.and_more", count=len(entries) - _MAX_NAMED))] * (
        len(entries) > _MAX_NAMED
    )
    return [*(styled.line(entry.text, "bold") for entry in entries[:_MAX_NAMED]), *more]


async def _with_consent(app: Host, attempt: Callable[[bool], Awaitable[None]]) -> None:
    """Where the shell would ask for `--yes`, ask here and try again."""
    try:
        await attempt(False)
    except NeedsConsent as gate:
        texts, blocks = "\n".join(entry.all_text for entry in gate.entries), _listed(gate.entries)
        if hidden := hidden_part(texts):
            blocks.append(styled.text(f"\n{say('invisible.warning', hidden=hidden)}"))
        if has_secret(texts):
            blocks.append(styled.text(f"\n{say('app.secret_warning')}"))
        go_ahead = yes(Message("app.go_ahead"), partial(attempt, True), grave=True)
        await app.ask(Reader(headline(texts), blocks, go_ahead))


async def decide(app: Host, entries: list[Entry], command: str, /, **values: object) -> None:
    async def attempt(consent: bool) -> None:
        steps.advance(app, entries, command, **values, yes=consent)

    await _with_consent(app, attempt)


async def run_on_targets(command: str, app: Host) -> None:
    """On the marked entries or the one under the cursor; from the tree, on a dimension if the command takes one."""
    pane = app.mdbase
    on_dimension = app.pane is pane and pane.branch and (pane.on_tree or not pane.rows.current)
    if on_dimension and WHOLE_DIMENSION in find_command([command])[0].arguments:
        steps.change(app, command, dim=pane.branch)
    else:
        entries = targets(app)
        await decide(app, entries, command, ids=entries)


def named(entries: list[Entry]) -> Message | str:
    return entries[0].text if len(entries) == 1 else Message("thoughts.several", count=len(entries))


def open_dimensions(app: Host, *, standard_first: bool = False) -> list[str]:
    store = app.session.store
    names = [*STANDARD * standard_first, *store.dimensions(), *STANDARD]
    return [name for name in dict.fromkeys(names) if not store.is_deprecated(name)]


async def pick_dimension(
    app: Host, title: Message, entries: list[Entry], then: Callable[[str], Awaitable[None]]
) -> None:
    names = open_dimensions(app)
    existing = fuzzy([Choice(name, name, f"{len(app.session.store.filed(name)):,}") for name in names])

    def find(query: str) -> list[Choice]:
        choices = existing(query)
        try:
            name = checked_name(query)
        except Refusal:
            if choices:
                return choices
            raise
        return choices if name in names else [*choices, Choice(name, say("app.create_dimension", name=name))]

    await app.ask(Picker(title, find, then, about=[styled.line(named(entries))]))


async def move_to(app: Host, entries: list[Entry], dimension: str) -> None:
    app.last_verdict = ("move", dimension)
    if app.pane is app.inbox:  # it stays under the cursor, for the key that approves it
        steps.change(app, "move", ids=entries, dim=dimension)
    else:
        steps.advance(app, entries, "move", ids=entries, dim=dimension)


async def do_move(app: Host) -> None:
    entries = targets(app)
    await pick_dimension(app, Message("keys.move"), entries, partial(move_to, app, entries))


async def do_supersede(app: Host) -> None:
    entries = targets(app)
    if len(entries) > 2:
        raise Refusal("app.supersede_two")
    newer = max(entries, key=age)

    async def supersede(older: Entry) -> None:
        await decide(app, [older, newer], "supersede", old=older, new=newer)

    neighbours = app.store_sync.neighbours
    relatives = [other for other, _ in neighbours.of(newer)] if neighbours else []
    if len(entries) == 2:
        await supersede(min(entries, key=age) if age(entries[0]) != age(entries[1]) else entries[1])
    elif len(relatives) == 1 and newer.status == "pending":
        await supersede(relatives[0])
    else:
        find = older_finder(app, newer)
        await app.ask(
            Picker(
                Message("app.which_replaced"), find, supersede, about=[styled.line(newer.text)], large=True
            )
        )


async def do_backlog_state(app: Host) -> None:
    entries = targets(app)
    state = BACKLOG_STATES[
        (BACKLOG_STATES.index(entries[0].marks.state or "pending") + 1) % len(BACKLOG_STATES)
    ]
    steps.change(app, "backlog", ids=entries, state=state)


async def do_new(app: Host) -> None:
    from ustht_tui.tui.flows.setup import offer_store

    if not app.session.store.exists and not app.session.readonly:
        await offer_store(app)
        return
    branch = app.mdbase.branch if app.pane is app.mdbase else ""
    await ask_for_wording(app, None, "", branch if branch in app.session.store.dimensions() else None)


async def do_edit(app: Host) -> None:
    steps.require_writable(app)
    entry = steps.single_target(app)
    await ask_for_wording(app, entry.date, entry.text, None, entry)


async def ask_for_wording(
    app: Host, date: str | None, text: str, dimension: str | None, shown: Entry | None = None
) -> None:
    """Of the thought with this date and text, wherever it is by then; without a text, of a new one."""
    from ustht_tui.tui.dialogs.form import Field, Form

    steps.require_writable(app)
    is_new = not text

    async def save(values: dict[str, str]) -> None:
        nonlocal is_new
        if is_new:
            result = invoke_for_app(app.session, "new-thought", text=values["text"], dimension=dimension)
        elif entry := follow(app.session.read_store(), (date, text), shown):
            result = invoke(app.session, "edit", id=entry, text=[values["text"]])
        else:
            is_new = True
            raise Refusal("kept.thought_gone")
        await form.close()
        if is_new:
            app.switch_to(app.inbox)
        steps.after_store_change(app, result, follow=True)

    form = Form(
        Message("app.new_thought" if is_new else "app.edit_thought"),
        [Field("text", value=text, hint=say("app.new_thought_hint") if is_new else "")],
        save,
        reveal=(date, text) in app.revealed,
        about=[date, text, dimension],
    )
    await app.ask(form)


async def do_purge(app: Host) -> None:
    await ask_to_purge(app, targets(app))


async def ask_to_purge(app: Host, entries: list[Entry]) -> None:
    async def remove() -> None:
        result = await app.busy(
            Message("app.purging"), lambda: invoke(app.session, "purge", ids=entries, yes=True)
        )
        app.pane.clear_marks()
        steps.after_store_change(app, result)
        app.store_sync.arrivals.log.clear()
        await app.library_sync.read()

    blocks = [*_listed(entries), styled.text(f"\n{say('app.purge_warning')}")]
    title = Message("app.purge_title", count=len(entries))
    await app.ask(Reader(title, blocks, yes(Message("keys.purge_short"), remove, grave=True)))


async def do_promote(app: Host) -> None:
    from ustht_tui.features.promotion.homes import suggested_name
    from ustht_tui.tui.flows.thoughts.promoting import choose_home

    app.session.require_writable()
    entry = steps.single_target(app)

    async def attempt(consent: bool) -> None:
        require_consent([entry], given=consent)
        await choose_home(app, entry.text, suggested_name(entry), ["promote", entry.id, "--decide"])

    await _with_consent(app, attempt)


async def do_open(app: Host) -> None:
    """An entry in full; or, from the tree, the whole file, with its tables and prose."""
    pane = app.pane
    files = app.session.store.dimension_files(pane.branch) if pane.on_tree or not pane.rows.current else []
    if files:
        await read_file(app, files[0].document.path)
    elif pane.on_tree:
        pane.step("right")
        app.describe()
    else:
        await app.ask(Reader(Message("app.detail"), describe.entry(app, steps.under_cursor(app)), large=True))
