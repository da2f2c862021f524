"""Setting the agents up for every project, and accepting a store that came with a clone."""

from collections.abc import Iterator

from rich.text import Text

from ustht_tui.commands.execution import invoke_for_app
from ustht_tui.features.setup import health
from ustht_tui.features.setup.installed import is_set_up_everywhere
from ustht_tui.features.setup.strangers import is_unaccepted
from ustht_tui.messages import Message
from ustht_tui.store.merging import sharing
from ustht_tui.store.scope import note_for_person
from ustht_tui.store.store import Store
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.flows import commands, steps
from ustht_tui.tui.host import Host
from ustht_tui.tui.sync.chores import Chore


def lacks_hooks(app: Host) -> bool:
    """Whether the person has an agent that has no hooks here, and has never run `setup`."""
    unhooked = [setup.agent for setup in health.setups(app.session) if not setup.hook_files]
    return any(map(health.is_on_this_machine, unhooked)) and not is_set_up_everywhere()


async def do_setup(app: Host) -> None:
    """Offer this project's store if it is yet to be accepted. Otherwise preview `setup`, and run it on a yes."""
    if is_unaccepted(app.session):
        await offer_accepting(app)
        return
    await _confirm(app, Message("setup.title"), ["setup", "--yes"])


async def do_remove_setup(app: Host) -> None:
    await _confirm(app, Message("setup.remove_title"), ["setup", "--remove", "--yes"])


async def _confirm(app: Host, title: Message, words: list[str]) -> None:
    async def run() -> None:
        result = await commands.run(app, words)
        _read_agents(app)
        await commands.show(app, title, result)

    await commands.confirm(app, title, words, then=run)


async def offer_accepting(app: Host) -> None:
    """Show the store's rules, with one key that accepts it."""

    async def accept() -> None:
        steps.report(app, invoke_for_app(app.session, "accept-store"))
        _read_agents(app)

    app.session.require_writable()
    app.store_sync.chores.finish(Chore.LOAD)
    store = app.session.read_store()
    about = styled.text(Message("setup.accept_about", path=store.root), "muted")
    rules = list(_rules(store)) or [styled.text(Message("setup.accept_empty"))]
    answer = yes(Message("setup.accept"), accept, grave=True)
    await app.ask(Reader(Message("setup.accept_title"), [about, *_switches(app), Text(), *rules], answer))


def _switches(app: Host) -> Iterator[Text]:
    """What else comes with the store: no capture, or an inbox that git sees."""
    store = app.session.store
    if not store.define.instant:
        yield styled.text(Message("setup.capture_off_here"), "warning")
    if sharing.level_of(store) == sharing.ALL:
        yield styled.text(Message("git.inbox_is_shared"), "warning")


def _rules(store: Store) -> Iterator[Text]:
    """Each entry in force, with its scope and its guards."""
    for entry in store.filed():
        if not entry.in_force:
            continue
        yield styled.text(f"• {entry.text}")
        note = note_for_person(entry.shape)
        if note:
            yield styled.text(f"  {note}", "warning")


def _read_agents(app: Host) -> None:
    if app.agent_sync:
        app.agent_sync.read()
