"""The panes follow from their table, and a verdict repaints before it looks at what waits for review."""

import inspect

import pytest
from textual import events

from ustht_tui.commands.actions import PANES
from ustht_tui.tui.sync.changes import ChangeSync


async def test_each_pane_of_the_table_has_its_key_its_turn_and_its_place(project):
    async with project.open() as app:
        for pane in reversed(PANES):
            await app.press(pane.key)
            assert app.app.pane.kind == pane.name
            assert app.app.pane.scope in pane.scopes
        for pane in (*PANES[1:], PANES[0]):
            await app.press("tab")
            assert app.app.pane.kind == pane.name
        tops = [app.app.pane_named(pane.name).region.y for pane in PANES]
        assert tops == sorted(set(tops))


@pytest.mark.parametrize(("to_pane", "verdict"), [("1", "a"), ("1", "x"), ("2l", "d")])
@pytest.mark.parametrize("something_waits", [False, True])
async def test_a_verdict_looks_at_what_waits_once_and_after_its_key(
    project, monkeypatch, to_pane, verdict, something_waits
):
    project.capture("09:00", "Use tabs", dimension="rules")
    project.file("plans", "Ship in May")
    async with project.open() as app:
        if something_waits:
            project.file_unreviewed("rules", "An agent wrote this")
            await app.until(lambda: app.app.change_sync.in_store)
        await app.press(*to_pane, "G" if to_pane == "1" else "g")

        happened = []
        read_store = ChangeSync.read_store
        perform = app.app.perform

        def spy_on_reading(sync):
            # `read` follows the library's watchers, and could at any moment take the look that we wait for.
            if inspect.currentframe().f_back.f_code.co_name == "read":
                return False
            happened.append("look")
            return read_store(sync)

        async def spy_on_key(action):
            await perform(action)
            happened.append("key handled")

        monkeypatch.setattr(ChangeSync, "read_store", spy_on_reading)
        monkeypatch.setattr(app.app, "perform", spy_on_key)
        await app.press(verdict)
        await app.until(lambda: "look" in happened)
        app.app.store_sync._painted_by = 0.0
        app.app.store_sync._look()  # as when the watcher reports our own write
        assert happened == ["key handled", "look"]


async def test_a_pane_that_shrinks_unannounced_shows_no_needless_scrollbar(project):
    project.capture("09:00", "Use tabs")
    async with project.open() as app:
        rows = app.app.inbox.rows
        tall = rows.size.height
        rows.disable_messages(events.Resize)
        await app.press("2")
        await app.until(lambda: rows.size.height < tall and rows.virtual_size.height == rows.size.height)
        await app.until(lambda: not rows.show_vertical_scrollbar)
