"""One key for each decision about a thought."""

from collections.abc import Callable

from rich.text import Text

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.text.rank import Query
from ustht_tui.text.secrets import has_secret
from ustht_tui.thoughts import lookup
from ustht_tui.thoughts.edit import capture, verdicts
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.format.dialect import BACKLOG_STATES
from ustht_tui.thoughts.format.names import STANDARD, checked_name
from ustht_tui.thoughts.store import Store
from ustht_tui.tui import styled
from ustht_tui.tui.app import UsthtApp
from ustht_tui.tui.dialogs.base import Callback
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.flows import shared
from ustht_tui.tui.flows.navigation import read_file
from ustht_tui.tui.panes import describe
from ustht_tui.workspace.relatives import age

Verdict = Callable[[Store, list[Entry]], Plan]
_MAX_OFFERED = 100
_MAX_NAMED = 6


def _targets(app: UsthtApp) -> list[Entry]:
    shared.require_writable(app)
    return shared.targets(app)


def _listed(entries: list[Entry]) -> list[Text]:
    more = [styled.line(Message("app.and_more", count=len(entries) - _MAX_NAMED))] * (
        len(entries) > _MAX_NAMED
    )
    return [*(styled.line(entry.text, "bold") for entry in entries[:_MAX_NAMED]), *more]


def _decide(app: UsthtApp, entries: list[Entry], verdict: Verdict) -> None:
    def planner(store: Store) -> Plan:
        return verdict(store, lookup.current(store, entries))

    shared.advancing(app, entries, lambda: app.session.change_store(planner))


async def _minding_secrets(
    app: UsthtApp, entries: list[Entry], then: Callback, filed_too: bool = False
) -> None:
    risky = [
        entry for entry in entries if (filed_too or entry.status == "pending") and has_secret(entry.text)
    ]
    if not risky:
        await then()
        return
    blocks = [
        *_listed(risky),
        styled.text(f"\n{say('app.secret_warning')}"),
    ]
    await app.ask(Reader(Message("app.secret"), blocks, yes(Message("app.go_ahead"), then, grave=True)))


async def do_approve(app: UsthtApp) -> None:
    entries = _targets(app)

    async def approve() -> None:
        _decide(app, entries, verdicts.approve)

    await _minding_secrets(app, entries, approve)


async def do_ignore(app: UsthtApp) -> None:
    _decide(app, _targets(app), verdicts.ignore)


def _on_dimension(app: UsthtApp, *, deprecated: bool) -> bool:
    pane = app.mdbase
    if app.pane is not pane or not pane.branch or not (pane.on_tree or not pane.rows.current):
        return False
    shared.change(app, lambda store: verdicts.deprecate_dimension(store, pane.branch, deprecated))
    return True


async def do_deprecate(app: UsthtApp) -> None:
    if not _on_dimension(app, deprecated=True):
        _decide(app, _targets(app), verdicts.deprecate)


async def do_restore(app: UsthtApp) -> None:
    if not _on_dimension(app, deprecated=False):
        _decide(app, _targets(app), verdicts.restore)


async def do_move(app: UsthtApp) -> None:
    entries, store = _targets(app), app.session.store
    names = [
        name for name in dict.fromkeys([*store.dimensions(), *STANDARD]) if not store.is_deprecated(name)
    ]
    existing = fuzzy([Choice(name, name, f"{len(store.filed(name)):,}") for name in names])

    def find(query: str) -> list[Choice]:
        choices = existing(query)
        try:
            name = checked_name(query)
        except Refusal:
            if choices:
                return choices
            raise
        return choices if name in names else [*choices, Choice(name, say("app.create_dimension", name=name))]

    async def move(name: str) -> None:
        def planner(store: Store) -> Plan:
            return verdicts.move(store, lookup.current(store, entries), name)

        if app.pane is app.inbox:  # it stays under the cursor, for the key that approves it
            shared.change(app, planner)
        else:
            shared.advancing(app, entries, lambda: app.session.change_store(planner))

    what = entries[0].text if len(entries) == 1 else Message("thoughts.several", count=len(entries))
    await app.ask(Picker(Message("keys.move"), find, move, about=[styled.line(what)]))


async def do_supersede(app: UsthtApp) -> None:
    entries = _targets(app)
    if len(entries) > 2:
        raise Refusal("app.supersede_two")
    newer = max(entries, key=age)

    async def supersede(older: Entry) -> None:
        async def apply() -> None:
            _decide(app, [older, newer], lambda store, both: verdicts.supersede(store, both[0], both[-1]))

        await _minding_secrets(app, [older, newer], apply)

    relatives = [other for other, _ in app.live.relatives_of(newer)]
    if len(entries) == 2:
        await supersede(min(entries, key=age) if age(entries[0]) != age(entries[1]) else entries[1])
    elif len(relatives) == 1 and newer.status == "pending":
        await supersede(relatives[0])
    else:
        find = _older_finder(app.session.store, newer, relatives)
        await app.ask(
            Picker(
                Message("app.which_replaced"), find, supersede, about=[styled.line(newer.text)], large=True
            )
        )


def _older_finder(store: Store, newer: Entry, relatives: list[Entry]) -> Callable[[str], list[Choice]]:
    others = [
        e for e in (*store.pending(), *store.filed()) if e is not newer and (e.in_force or not e.in_mdbase)
    ]

    def find(typed: str) -> list[Choice]:
        query = Query(typed)
        matches = (entry for entry in reversed(others) if not typed.strip() or query.score(entry.text))
        first = [] if typed.strip() else relatives
        shown = [*first, *(e for e, _ in zip(matches, range(_MAX_OFFERED), strict=False))]
        unique = {(entry.line_key, entry.status): entry for entry in shown}.values()
        return [
            Choice(e, e.text, f"{e.dimension if e.in_mdbase else say('app.inbox')} {e.date or ''}")
            for e in unique
        ]

    return find


async def do_backlog_state(app: UsthtApp) -> None:
    entries = _targets(app)
    state = BACKLOG_STATES[
        (BACKLOG_STATES.index(entries[0].marks.state or "pending") + 1) % len(BACKLOG_STATES)
    ]
    shared.change(app, lambda store: verdicts.set_backlog_state(store, lookup.current(store, entries), state))


async def do_new(app: UsthtApp) -> None:
    from ustht_tui.tui.dialogs.form import Field, Form
    from ustht_tui.tui.flows.setup import offer_store

    if not app.session.store.exists and not app.session.readonly:
        await offer_store(app)
        return
    shared.require_writable(app)
    branch = app.mdbase.branch if app.pane is app.mdbase else ""
    dimension = branch if branch in app.session.store.dimensions() else None

    async def add(values: dict[str, str]) -> None:
        plan = app.session.change_store(lambda store: capture.add(store, values["text"], dimension))
        await form.close()
        app.switch_to(app.inbox)
        shared.after_store_change(app, plan, follow=True)

    form = Form(Message("app.new_thought"), [Field("text", hint=say("app.new_thought_hint"))], add)
    await app.ask(form)


async def do_edit(app: UsthtApp) -> None:
    from ustht_tui.tui.dialogs.form import Field, Form

    shared.require_writable(app)
    entry = shared.single_target(app)

    async def save(values: dict[str, str]) -> None:
        def planner(store: Store) -> Plan:
            return verdicts.edit(store, lookup.current(store, [entry])[0], values["text"])

        plan = app.session.change_store(planner)
        await form.close()
        shared.after_store_change(app, plan, follow=True)

    form = Form(Message("app.edit_thought"), [Field("text", value=entry.text)], save)
    await app.ask(form)


async def do_purge(app: UsthtApp) -> None:
    await ask_to_purge(app, _targets(app))


async def ask_to_purge(app: UsthtApp, entries: list[Entry]) -> None:
    from ustht_tui.workspace.purge import purge

    async def remove() -> None:
        plan = await app.busy(Message("app.purging"), lambda: purge(app.session, entries))
        app.pane.clear_marks()
        shared.after_store_change(app, plan)
        app.live.outside.clear()
        await app.shelf.read()

    blocks = [
        *_listed(entries),
        styled.text(f"\n{say('app.purge_warning')}"),
    ]
    title = Message("app.purge_title", count=len(entries))
    await app.ask(Reader(title, blocks, yes(Message("keys.purge_short"), remove, grave=True)))


async def do_promote(app: UsthtApp) -> None:
    from ustht_tui.tui.dialogs.form import Field, Form
    from ustht_tui.tui.flows.commands import run, show_created
    from ustht_tui.workspace import promote

    app.session.require_writable()
    entry = shared.single_target(app)
    await app.shelf.ready()
    advice = promote.recommend(entry.text)
    homes = sorted(("rule", "skill", "card", "memory"), key=lambda home: home != advice.home)
    choices = [
        Choice(h, say(f"app.home_{h}"), say("app.recommended") if h == advice.home else "", h) for h in homes
    ]
    about = [styled.line(entry.text, "bold"), styled.text(advice.reason, "muted")]
    for item in promote.already_elsewhere(entry.text, app.shelf.items())[:2]:
        about.append(
            styled.line(
                Message("app.already_in", source=Message(f"app.{item.source}"), name=item.name), "warning"
            )
        )

    async def name_it(home: str) -> None:
        async def create(values: dict[str, str]) -> None:
            result = await run(
                app, ["promote", entry.id, "--to", home, f"--name={values['name']}", "--yes"], closing=form
            )
            show_created(app, result)

        field = Field("name", say("app.name"), promote.suggested_name(entry))
        form = Form(Message(f"app.home_{home}"), [field], create)
        await app.ask(form)

    async def choose_home() -> None:
        await app.ask(Picker(Message("keys.promote"), fuzzy(choices), name_it, about=about))

    await _minding_secrets(app, [entry], choose_home, filed_too=True)


async def do_open(app: UsthtApp) -> None:
    """An entry in full; or, from the tree, the whole file, with its tables and prose."""
    pane = app.pane
    files = app.session.store.dimension_files(pane.branch) if pane.on_tree or not pane.rows.current else []
    if files:
        await read_file(app, files[0].document.path)
    elif pane.on_tree:
        pane.step("right")
        app.describe()
    else:
        await app.ask(
            Reader(Message("app.detail"), describe.entry(app, shared.under_cursor(app)), large=True)
        )
