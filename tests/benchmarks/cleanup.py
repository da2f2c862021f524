"""Deleting marked memories in the app, and undoing it."""

import asyncio
import time

from tests.project import Project

MARKED, RUNS = 18, 3
STEPS = (("preview", "x", 0), ("apply", "enter", MARKED), ("undo", "u", 0))


async def _measure(project):
    samples = []
    async with project.open() as app:
        await app.press("4", "j", "j", "l")
        sync = app.app.library_sync
        count = len(sync.listings["memory"].items)
        for _ in range(RUNS):
            await app.press("g", *["space"] * MARKED)
            for name, key, gone in STEPS:
                await asyncio.sleep(1)  # the watchers have had their turn
                began = time.perf_counter()
                await app.press(key)
                samples.append((f"deleting {MARKED} memories, {name}", (time.perf_counter() - began) * 1000))
                assert len(sync.listings["memory"].items) == count - gone, name
    return samples


def cleanup(project):
    return asyncio.run(_measure(Project(project)))
