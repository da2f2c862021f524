from pathlib import Path

import pytest

from tests.project import Project
from tests.tui.test_library import MEMORY, listed
from ustht_tui.tui import demo


@pytest.fixture
def heron(home):
    project = Project(demo.build(home / "heron").project)
    project.memories = Path(project.ok("memory", "list")["indexes"][0]["path"]).parent
    return project


async def test_marked_memories_are_one_previewed_change_and_one_undo(heron):
    before = listed(heron, "memory")
    async with heron.open() as app:
        await app.press(*MEMORY, "A", "x", "escape")
        assert listed(heron, "memory") == before
        await app.press("x", "enter")
        assert listed(heron, "memory") == {}
        await app.press("u")
    assert listed(heron, "memory") == before


async def test_a_memory_is_archived_and_restored_and_the_index_is_an_item(heron):
    async with heron.open() as app:
        await app.press(*MEMORY, "d", "G")
        assert (app.cursor, len(listed(heron, "memory"))) == ("archived:backend-developer", 3)
        await app.press("r", "G", "e", *"Note: ", "ctrl+s")
    assert "backend-developer" in listed(heron, "memory")
    assert (heron.memories / "MEMORY.md").read_text().startswith("Note: ")


async def test_other_projects_show_on_a_key_and_a_memory_becomes_a_rule(heron, home):
    (folder := home / ".claude/projects/-shop/memory").mkdir(parents=True)
    (folder / "tabs.md").write_text("Never indent with tabs.\n")
    async with heron.open() as app:
        await app.press(*MEMORY, "a")
        assert app.cursor == "tabs@-shop"
        await app.press("p", "enter", "enter")
        assert "Never indent with tabs." in app.app.pane.rows.current.body


async def test_a_duplicate_is_merged_in_a_draft_that_can_be_edited(heron):
    for name, why in (("blue", "品牌色是绿色"), ("blue-again", "客户不喜欢")):
        text = f"按钮不要用蓝色。\n\n**Why:** {why}\n\n**How to apply:** 所有页面"
        heron.ok("memory", "new", name, "--text", text, "--force")
    async with heron.open() as app:
        await app.press(*MEMORY, "R", "s")
        assert app.screen.count("**Why:**") == 1
        await app.press("tab", *"Mine. ", "ctrl+s")
        assert "↔" not in app.screen
        (kept,) = (id for id in listed(heron, "memory") if id.startswith("blue"))
        body = heron.ok("memory", "show", kept)["body"]
        assert (body[:6], "品牌色是绿色" in body, "客户不喜欢" in body) == ("Mine. ", True, True)
        await app.press("u")
        assert "↔" in app.screen
        await app.press("b")
        assert "↔" not in app.screen


async def test_the_doctor_filters_mutes_and_unmutes(heron):
    for name in "abcde":
        (heron.memories / f"{name}.md").write_text(f"{name}\n")
    async with heron.open() as app:
        await app.press("!")
        assert " e.md" not in app.screen
        await app.press("/", *"not_indexed", "enter")
        assert (" e.md" in app.screen, "old-dashboard" in app.screen) == (True, False)
        await app.press("x")
        assert [item["key"] for item in heron.ok("dismiss")["items"]] == ["memory.not_indexed"]
        assert "0 warnings" in app.screen
        await app.press("x", "j", "x")
        assert [item["kind"] for item in heron.ok("dismiss")["items"]] == ["finding"]


async def test_the_trim_preview_lets_an_item_stay(heron):
    with (heron.memories / "MEMORY.md").open("a") as file:
        file.writelines(f"- note number {number}\n" for number in range(230))
    async with heron.open() as app:
        await app.press(*MEMORY, "T")
        first = app.app.screen.rows.current
        spared = next(
            p for p in heron.ok("memory", "index", "--trim", "--dry")["pieces"] if p["key"] == first
        )
        await app.press("space", "enter")
    assert spared["moves"]
    assert spared["excerpt"] in (heron.memories / "MEMORY.md").read_text()
    assert heron.ok("memory", "list")["indexes"][0]["past_cut"] == []


async def test_a_preview_that_went_stale_is_shown_again(heron):
    async with heron.open() as app:
        await app.press(*MEMORY, "A", "x")
        index = heron.memories / "MEMORY.md"
        index.write_text(index.read_text().replace(".md)", ".md) (moved)"))
        await app.press("enter")
        assert len(listed(heron, "memory")) == 4
        await app.press("enter")
    assert listed(heron, "memory") == {}
