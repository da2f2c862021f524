import threading

from tests.harvest.logs import Claude, Codex, found
from ustht_tui.agents.transcripts.records import Logs

TABS, BLUE, LINT = "Never use tabs in code.", "以后按钮都不要用蓝色。", "Always run the linter first."


async def test_ticking_rejecting_and_undoing(project):
    Claude(project.path).say(TABS, LINT, BLUE, TABS)
    async with project.open() as app:
        await app.press("H")
        await app.sees("said 2 times, last on 2026-06-01")
        await app.press("x", "A", "j", "space", "enter")
        assert (project.inbox(), app.cursor) == ([BLUE], BLUE)
        assert set(found(project)) == {BLUE, LINT}
        await app.press("u")
    assert project.inbox() == [] and TABS in found(project)


async def test_from_nothing_to_a_brief_in_eight_keys_reading_no_log_unasked(bare, monkeypatch):
    Claude(bare.path).say(TABS, BLUE)
    opened, records = [], Logs.records
    monkeypatch.setattr(Logs, "records", lambda logs, path: opened.append(path) or records(logs, path))
    async with bare.open() as app:
        await app.press("enter")
        assert "Set up your agents" in app.screen and "already said" not in app.screen
        await app.press("enter", "escape")
        assert "Start from what you have already said" in app.screen and not opened
        await app.press("enter")
        await app.sees(TABS)
        await app.press("A", "enter", "S", "enter")
        await app.press("j")  # clears the message, so that standing advice would show
        assert "No agent is told" not in app.screen
    assert TABS in bare.run("brief").out and BLUE in bare.run("brief").out
    assert bare.ok("agent", "status")["items"][0]["hooks"]


async def test_declining_hooks_still_offers_a_harvest(bare):
    Codex(bare.path).say(TABS)
    async with bare.open() as app:
        await app.press("enter", "escape")
        assert "Codex may have logs" in app.screen


async def test_hooks_that_are_refused_say_why_and_still_offer_a_harvest(bare, home):
    Codex(bare.path).say(TABS)
    (home / ".codex/hooks.json").write_text("{broken")
    async with bare.open() as app:
        await app.press("enter")
        await app.sees("Codex may have logs")
        await app.sees("Expecting")  # the cause; its path may wrap anywhere


async def test_without_logs_nothing_is_offered(bare, tmp_path):
    Claude(tmp_path / "other").say(TABS)
    async with bare.open() as app:
        await app.press("enter", "escape")
        assert len(app.app.screen_stack) == 1


async def test_closing_the_screen_stops_the_reading(project, monkeypatch):
    for _ in range(3):
        Claude(project.path).say(TABS)
    opened, records, go_on = [], Logs.records, threading.Event()

    def slowly(logs, path):
        opened.append(path)
        go_on.wait(30)
        return records(logs, path)

    monkeypatch.setattr(Logs, "records", slowly)
    async with project.open() as app:
        await app.press("H", "escape")
        go_on.set()
        await app.until(lambda: not any(worker.group == "brief" for worker in app.app.workers))
    assert len(opened) == 1
