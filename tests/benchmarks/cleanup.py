"""Deleting marked memories in the app, and undoing it."""

import asyncio
import time

from textual import events

from tests.project import Project

MARKED, RUNS = 18, 3
STEPS = (("preview", "x", 0), ("apply", "enter", MARKED), ("undo", "u", 0))


async def _until_handled(app, key):
    """The driver's `press` also waits for what the app goes on to do in the background."""
    handled = asyncio.Event()
    app.post_message(events.Key(key, key if len(key) == 1 else None))
    app.call_later(handled.set)
    await handled.wait()


async def _measure(project):
    samples = []
    async with project.open() as app:
        await app.press("4", "j", "j", "l")
        sync = app.app.library_sync
        count = len(sync.listings["memory"].items)
        for _ in range(RUNS):
            await app.press("g", *["space"] * MARKED)
            for name, key, gone in STEPS:
                await asyncio.sleep(2)  # as a person reads; the watchers have their turn
                began = time.perf_counter()
                await _until_handled(app.app, key)
                samples.append((f"deleting {MARKED} memories, {name}", (time.perf_counter() - began) * 1000))
                assert len(sync.listings["memory"].items) == count - gone, name
    return samples


def cleanup(project):
    return asyncio.run(_measure(Project(project)))
