import gc
import os
import shutil
import threading

import pytest
import watchfiles

from tests.project import DAY
from ustht_tui.store.races import unsettled


async def test_a_new_thought_shows_as_new_and_the_log_says_who_wrote_it(project):
    project.capture("09:00", "First", "rules")
    async with project.open() as app:
        await app.press("a")
        project.capture("09:30", "刚想到的", "plans")
        await app.sees("● 刚想到的")
        await app.press("L")
        assert "other New in the inbox: 刚想到的" in app.screen
        assert "ustht Approved to rules: First" in app.screen


async def test_cursor_marks_filter_and_dialog_stay_on_their_entries(project):
    for time, text in (("09:00", "keep one"), ("09:10", "keep two"), ("09:20", "other")):
        project.capture(time, text, "rules")
    async with project.open() as app:
        await app.press("/", *"keep", "enter", "space", "m")
        project.write(f"raw/{DAY}.md", "- [08:00] keep zero\n" + project.read(f"raw/{DAY}.md"))
        await app.until(lambda: len(app.app.inbox.rows.choices()) == 3)
        assert app.cursor == "keep two"
        await app.press(*"plans", "enter", "a")
    assert project.filed("plans") == ["keep one"]


async def test_a_key_never_acts_on_the_entry_that_slid_under_the_cursor(project):
    project.capture("09:00", "Looked at", "rules")
    project.capture("09:10", "Never seen", "rules")
    async with project.open() as app:
        project.write(f"raw/{DAY}.md", "- [09:10] Never seen | suggested-dim:rules\n")
        await app.until(lambda: app.cursor == "Never seen")
        await app.press("a")
        assert "changed on disk" in app.screen
        assert project.filed() == []


async def test_an_edit_of_an_entry_that_changed_meanwhile_keeps_what_was_typed(project):
    project.capture("09:00", "Old words", "rules")
    async with project.open() as app:
        await app.press("e", *" and mine")
        project.write(f"raw/{DAY}.md", "- [09:00] Their words\n")
        await app.press("enter")
        assert "reworded or removed meanwhile" in app.screen
        assert "Old words and mine" in app.screen
    assert project.inbox() == ["Their words"]


async def test_watching_survives_a_rename_save_and_a_recreated_store(project, tmp_path):
    shutil.copytree(project.store, tmp_path / "copy")
    async with project.open() as app:
        project.write("raw/saved.tmp", "- [09:00] Saved by rename\n").rename(project.store / f"raw/{DAY}.md")
        await app.sees("Saved by rename")
        shutil.rmtree(project.store)
        await app.sees("no .ustht/")
        shutil.copytree(tmp_path / "copy", project.store)
        await app.sees("skill on")
        project.capture("10:00", "After recreation")
        await app.sees("After recreation")


def at_the_watch_limit(*paths, **options):
    raise OSError("OS file watch limit reached")


def silent(*paths, stop_event: threading.Event, **options):
    while not stop_event.wait(0.05):
        yield set()


@pytest.mark.parametrize("broken", [at_the_watch_limit, silent])
async def test_without_events_it_polls_and_says_so(project, monkeypatch, broken):
    monkeypatch.setattr(watchfiles, "watch", broken)
    async with project.open() as app:
        for number in range(4):
            project.capture(f"09:0{number}", f"Polled {number}")
            await app.sees(f"Polled {number}")
        await app.sees("polling")


async def test_a_stale_write_is_hidden_and_then_mended(project, monkeypatch):
    project.capture("09:00", "Decided", "rules")
    stale = project.read(f"raw/{DAY}.md")
    async with project.open() as app:
        await app.press("a")
        project.write(f"raw/{DAY}.md", f"{stale}- [09:01] Fresh\n")
        await app.until(lambda: project.read(f"raw/{DAY}.md") == "- [09:01] Fresh\n")
        monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
        await app.until(lambda: not os.listdir(project.store / ".tui/work"))
    assert project.filed() == ["Decided"]


async def test_past_five_pending_in_a_day_it_suggests_sortin(project):
    for minute in range(5):
        project.capture(f"09:0{minute}", f"Thought {minute}")
    async with project.open() as app:
        assert "approves them all" not in app.screen
        project.capture("09:06", "The sixth")
        await app.sees("S approves them all")


async def test_two_apps_on_one_store_agree(project):
    project.capture("09:00", "Shared", "rules")
    async with project.open() as one, project.open() as other:
        await one.press("a")
        await other.sees("Inbox · 0")
        await other.press("u")
        await one.sees("Inbox · 1")


async def test_arrivals_during_an_ignore_interval_go_to_ignored(project):
    project.capture("09:00", "From before")
    async with project.open() as app:
        await app.type(":/ustht ignore start", "enter")
        assert "IGNORING since" in app.screen
        project.capture("09:05", "Small talk")
        await app.sees("Ignored · 1")
        await app.type(":ignore end", "enter")
        project.capture("09:10", "Back to work")
        await app.sees("Back to work")
    assert project.inbox() == ["From before", "Back to work"]
    assert project.ignored() == ["Small talk"]


async def test_a_file_that_cannot_be_read_is_counted_and_named(project):
    os.mkfifo(project.store / "raw/2026-06-02.md")
    project.capture("09:00", "Still shown")
    async with project.open() as app:
        await app.sees("! 1")
        assert "Still shown" in app.screen
        await app.press("!")
        assert "2026-06-02.md isn't a regular file" in app.screen


async def test_garbage_is_collected_again_after_the_first_paint(project):
    gc.disable()
    try:
        async with project.open():
            assert gc.isenabled()
    finally:
        gc.enable()
