"""All that the first paint doesn't need: the work that keeps the screen current, and the offers at the start."""

import asyncio
import gc

from ustht_tui.review.library.copies import has_looked_at
from ustht_tui.tui.host import Host, WholeApp


async def start(app: WholeApp) -> None:
    """Start loading and watching, and offer to create a store or to recover unsaved text."""
    gc.freeze()  # or the first collection would walk all that was imported
    gc.enable()  # `cli.launch` turned it off until now
    session = app.session
    # Someone who has been here without a store may well want none.
    offers_store = not (session.store.exists or session.readonly or has_looked_at(session.project))
    app.run_worker(app.chores.run())
    app.run_worker(_follow_library(app))
    app.theming.watcher.start()
    app.report_problems()
    if offers_store:
        from ustht_tui.tui.flows.setup import offer_store

        await offer_store(app)
    elif not session.readonly:
        await app.guarded(_offer_accepting(app))
        await app.guarded(_offer_unsaved(app))


def follow_agents(app: WholeApp) -> None:
    """Show the whole store, which has just been loaded, and start following the agents and the other projects."""
    from ustht_tui.tui.sync.agents import AgentSync

    app.agent_sync = AgentSync(app)
    app.agent_sync.watcher.start()
    app.reload.store()
    app.agent_sync.read()
    app.run_worker(app.agent_sync.conversations.run())
    app.run_worker(app.project_sync.run())


def stop(app: WholeApp) -> None:
    """Stop the watchers' threads. Textual cancels the workers."""
    for owner in (app.store_sync, app.library_sync, app.change_sync, app.theming):
        owner.watcher.stop()
    if app.agent_sync:
        app.agent_sync.watcher.stop()


async def _follow_library(app: WholeApp) -> None:
    """Once the store is loaded, read the waiting edits and the library, and keep both current."""
    while not app.store_sync.loaded:
        await asyncio.sleep(0.02)
    await app.change_sync.read()
    app.alerts.start()
    app.run_worker(app.change_sync.run())
    app.run_worker(app.change_sync.follow_nearest())
    await app.library_sync.run()


async def _offer_accepting(app: Host) -> None:
    """Show the rules of a store that came with a clone, and that agents aren't told yet."""
    from ustht_tui.features.setup.strangers import is_unaccepted

    if is_unaccepted(app.session):
        from ustht_tui.tui.flows.everywhere import offer_accepting

        await offer_accepting(app)


async def _offer_unsaved(app: Host) -> None:
    """Offer the newest text that was left unsaved. Older ones follow at later starts."""
    from ustht_tui.tui.unsaved import left_behind

    unsaved = next(left_behind(app.session.state), None)
    if unsaved:
        from ustht_tui.tui.flows.unsaved import offer

        await offer(app, unsaved)
