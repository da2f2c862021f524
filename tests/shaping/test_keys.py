"""Shaping in the app."""

import pytest

from tests.shaping.test_commands import SECRET, shapes
from ustht_tui.store.format import stamps


@pytest.mark.parametrize("pane", ["1", "2"])
async def test_split_restate_scope_and_undo(project, pane):
    project.capture("14:30", "用 pnpm。别用蓝色", "rules")
    project.ok("sortin" if pane == "2" else "status")
    async with project.open() as app:
        await app.press(*(["2", "l"] if pane == "2" else []), "|", "ctrl+s")
        assert app.cursor == "用 pnpm。"
        await app.press("c", "end", "backspace", *" 9", "enter")
        await app.sees("Originally: 用 pnpm。")
        await app.press("@", *"a/**, b", "tab", *"soon", "enter")
        await app.sees("isn't a clear date")
        await app.press(*["backspace"] * 4, *"2999-1-5", "enter")
        await app.sees("only for `a/**`, `b`; until 2999-01-05")
        assert sorted(shapes(project)) == [
            ("别用蓝色", None, [], None),
            ("用 pnpm 9", "用 pnpm。", ["a/**", "b"], "2999-01-05"),
        ]
        await app.press("u", "u", "u")
    assert shapes(project) == [("用 pnpm。别用蓝色", None, [], None)]


async def test_a_secret_in_a_restatement_asks_first(project):
    project.file("rules", "a")
    async with project.open() as app:
        await app.press("2", "l", "c", "end", *f" {SECRET}", "enter")
        assert project.filed() == ["a"]
        await app.press("y")
        await app.sees("Restated")
        assert SECRET not in app.screen and len(app.app.screen_stack) == 1
    assert project.filed() == [f"a {SECRET}"]


async def test_expired_entries_come_back_for_a_verdict(project):
    project.file(
        "rules", *(f"{text} <!-- ustht:until 2020-01-01 -->" for text in ("ends", "longer", "stays"))
    )
    async with project.open() as app:
        await app.sees("3 entries have expired. Press D")
        await app.press("D", "d", "e", "enter", "r", "D")
        await app.sees("No entry has expired.")
    assert [item["text"] for item in project.ok("brief")["items"]] == ["longer", "stays"]


async def test_a_new_thought_keeps_the_lines_that_were_typed(project):
    async with project.open() as app:
        await app.press("n", *"if a:", "ctrl+j", *"  b", "enter")
    assert project.inbox() == ["if a:\n  b"]


async def test_an_app_left_open_notices_the_next_day(project, monkeypatch):
    today = stamps.today()
    project.file("rules", f"ends <!-- ustht:until {today} -->")
    project.ok("brief", "--write", "AGENTS.md", "--keep")
    async with project.open() as app:
        monkeypatch.setattr(stamps, "today", lambda: "2999-01-01")
        app.app.store_sync._watch_date(today)
        await app.sees("1 entry has expired")
    assert "- ends" not in (project.path / "AGENTS.md").read_text()
