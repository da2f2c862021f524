"""The keys of the Agents pane: going to what a moment is about, capturing a sentence, and setting an agent up."""

from ustht_tui.commands.execution import invoke_for_app
from ustht_tui.commands.result import Result
from ustht_tui.features.setup import health
from ustht_tui.features.watching.timeline import EARLIER, Folded, Noted, Said, Told, Wrote
from ustht_tui.library.item import Item
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.entry import Entry
from ustht_tui.text.secrets import is_withheld
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.reader import Reader
from ustht_tui.tui.flows import commands, steps
from ustht_tui.tui.flows.navigation import jump_to
from ustht_tui.tui.flows.thoughts import verdicts
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.agents import SETUPS, AgentsPane
from ustht_tui.tui.panes.said import word_to_reword


def _pane(app: Host) -> AgentsPane:
    assert isinstance(app.pane, AgentsPane)
    return app.pane


async def do_open(app: Host) -> None:
    """Go from a conversation to its timeline, or from a moment to its entry or its diff."""
    pane = _pane(app)
    assert app.agent_sync
    sync = app.agent_sync.conversations
    if pane.on_tree:
        await sync.read()
        pane.step("right")
        app.describe()
        return
    row = steps.under_cursor(app)
    if sync.opened and isinstance(row, Folded):
        sync.opened.unfolded.add(row.message)
        await sync.read()
    elif sync.opened and row is EARLIER:
        pane.rows.step("down")  # where the cursor stays, under what is added
        sync.opened.wants_earlier = True
        await sync.read()
    elif isinstance(row, Wrote):
        await _open_edit(app, row)
    else:
        await _open_entries(app, row)


async def _open_edit(app: Host, wrote: Wrote) -> None:
    """Go to the edit in the inbox, where it is kept or reverted. One that no longer waits is only shown."""
    timeline = _pane(app).timeline
    edit = timeline.edit_of(wrote)
    if edit and app.inbox.jump_to(edit):
        app.switch_to(app.inbox)
    else:
        await app.ask(Reader(Message("app.detail"), timeline.diff_of(wrote), large=True))


async def _open_entries(app: Host, row: object) -> None:
    """Go to the entry that a row is about, or let the person choose among several. Without any, show its detail."""

    async def jump(target: Entry | Item) -> None:
        jump_to(app, target)

    found = await _about(app, row)
    if len(found) == 1:
        await jump(found[0])
    elif found:
        choices = [Choice(each, each.text if isinstance(each, Entry) else each.name) for each in found]
        await app.ask(Picker(Message("watch.told_these"), fuzzy(choices), jump, large=True))
    else:
        await app.ask(Reader(Message("app.detail"), app.pane.describe()))


async def _about(app: Host, row: object) -> list[Entry | Item]:
    """The entries and library items that a row is about, as far as they are still there."""
    keys = []
    if isinstance(row, Said):
        entry = _pane(app).timeline.entry_of(row)
        return [entry] if entry else []
    if isinstance(row, Told):
        keys = row.telling.keys
    elif isinstance(row, Noted):
        keys = [f"mdbase:{row.happening.values.get('id')}"]
    if not keys:
        return []
    await app.library_sync.ready()
    known: dict[str, Entry | Item] = {f"{item.source}:{item.id}": item for item in app.library_sync.items()}
    for store in app.session.stores:
        known.update((f"mdbase:{entry.id}", entry) for entry in store.filed())
    return [known[key] for key in keys if key in known]


def _capture(app: Host) -> Result:
    """Put the marked sentences, or the one under the cursor, in the inbox."""
    pane = _pane(app)
    app.session.require_writable()
    said = [row for row in steps.targets(app) if isinstance(row, Said)]
    if not said:
        raise Refusal("watch.not_a_sentence")
    result = invoke_for_app(app.session, "capture-said", conversation=pane.conversation, said=said)
    pane.clear_marks()
    return result


async def do_capture(app: Host) -> None:
    steps.after_store_change(app, _capture(app))


async def do_capture_approve(app: Host) -> None:
    """Capture and approve, as one change to undo. Where approving has a question, it is asked as in the inbox."""
    captured = _capture(app)
    steps.after_store_change(app, captured)
    plan = captured.plans[0]
    ids = plan.result["ids"]
    pending = [entry for entry in app.session.read_store().pending() if entry.id in ids]
    if any(word_to_reword(entry) or is_withheld(entry.all_text) for entry in pending):
        await verdicts.approve(app, pending)
    elif pending:
        steps.after_store_change(
            app, invoke_for_app(app.session, "approve-captured", ids=ids, just_captured=bool(plan.changes))
        )


async def do_install(app: Host) -> None:
    """Preview installing the hooks of the agent under the cursor, with instant capture. Elsewhere, go to the setups."""
    pane = _pane(app)
    if pane.branch != SETUPS:
        pane.open_branch(SETUPS)
        pane.step("right")
        app.switch_to(pane)
        return
    agent = _setup_at_cursor(app).agent
    words = ["agent", "install", agent.name, "--instant"]
    await _confirm(app, Message("watch.set_up_title", title=agent.title), words)


async def do_uninstall(app: Host) -> None:
    await _confirm(app, Message("watch.take_out"), ["agent", "uninstall", _setup_at_cursor(app).agent.name])


def _setup_at_cursor(app: Host) -> health.Setup:
    """The setup that the detail describes, also while the keys are still among the conversations."""
    setup: health.Setup | None = app.pane.rows.current
    if setup is None:
        raise Refusal("app.nothing_here")
    return setup


async def _confirm(app: Host, title: Message, words: list[str]) -> None:
    assert app.agent_sync
    await commands.confirm(app, title, words, after=app.agent_sync.read)
