import json

import pytest

from tests.project import Project
from ustht_tui.tui import demo

DRAFTS, CARDS, MEMORY, SKILLS, RULES = (["4", *"j" * down, "l"] for down in range(5))


@pytest.fixture
def heron(home):
    return Project(demo.build(home / "heron").project)


def listed(project, source):
    return {item["id"]: item for item in project.ok(source, "list")["items"]}


async def test_a_draft_shows_its_checklist_and_is_published_after_one_yes(heron):
    async with heron.open() as app:
        await app.press(*DRAFTS)
        assert "✓ Schema" in app.screen
        await app.press("p")
        assert "pin-the-test-time-zone" in listed(heron, "drafts")
        await app.press("enter")
        await app.until(lambda: not app.app.running_behind)
        await app.press("escape")
        await app.sees("1 draft · 4 cards")
    assert "pin-the-test-time-zone" in listed(heron, "cards")


async def test_a_draft_is_retyped_edited_rejected_and_brought_back(heron):
    async with heron.open() as app:
        await app.press(*DRAFTS, "m", *"research", "enter")
        assert listed(heron, "drafts")["pin-the-test-time-zone"]["type"] == "research"
        await app.press("e", "down", "end", *" # mine", "tab", "enter", "x")
        assert "pin-the-test-time-zone" not in listed(heron, "drafts")
        await app.press("u")
    with open(listed(heron, "drafts")["pin-the-test-time-zone"]["path"]) as file:
        assert "name: pin-the-test-time-zone # mine\n" in file.read()


async def test_cards_take_feedback_and_a_status(heron):
    async with heron.open() as app:
        await app.press(*CARDS)
        card = app.cursor
        before = listed(heron, "cards")[card]
        await app.press("+", "-", "+", "t", *"retired", "enter")
    after = listed(heron, "cards")[card]
    assert (after["helped"], after["no_effect"]) == (before["helped"] + 2, before["no_effect"] + 1)
    assert after["status"] == "retired"


async def test_verify_runs_nothing_until_an_explicit_yes(heron):
    proof = heron.path / "ran"
    words = [
        "--description",
        "Use when testing.",
        "--trigger",
        "Whenever",
        "--fix",
        "Do it",
        "--reuse",
        "Always",
    ]
    checks = ["--verify", f"touch {proof} && echo fine", "--expected", "fine", "--failure-next", "Look again"]
    heron.ok("drafts", "new", "aaa-runs", *words, *checks)
    heron.ok("drafts", "publish", "aaa-runs", "--yes")
    async with heron.open() as app:
        await app.press(*CARDS, "/", *"aaa", "enter", "V", "enter")
        assert not proof.exists()
        await app.press("y")
        await app.until(lambda: not app.app.running_behind)
    assert proof.exists()


async def test_the_library_is_live_and_needs_no_store(bare, home):
    async with bare.open() as app:
        await app.sees("Create .ustht/?")
        await app.press("escape", *DRAFTS)
        (home / ".config/lihan-cards/drafts").mkdir(parents=True)
        (home / ".config/lihan-cards/drafts/broken.md").write_text("---\nname: [\n")
        await app.sees("1 draft")
    assert not bare.store.exists()


async def test_a_link_is_followed_and_the_index_repaired(heron):
    async with heron.open() as app:
        await app.press(*MEMORY, "enter", "enter")
        assert "diff-first" in app.cursor
        await app.press("F", "enter")
    assert heron.run("memory", "check").status == 0


async def test_one_key_brings_an_oversized_index_under_its_limit(heron):
    (index,) = heron.ok("memory", "list")["indexes"]
    with open(index["path"], "a") as file:
        file.writelines(f"- note number {number}\n" for number in range(230))
    async with heron.open() as app:
        await app.press("4", "j", "j")
        assert "236 / 200 !" in app.screen
        await app.press("T", "enter")
    assert heron.ok("memory", "list")["indexes"][0]["lines"] <= 200


async def test_a_memory_like_an_existing_one_can_be_appended_to_it(heron):
    text = "Production errors go to the Sentry project heron-api, and to the pager."
    async with heron.open() as app:
        await app.press(*MEMORY, "n", *"Error tracker", "tab", "tab", "tab", *text, "ctrl+s")
        assert "Append to" in app.screen
        await app.press("enter")
    assert len(listed(heron, "memory")) == 4
    assert "the pager" in heron.ok("memory", "show", "error-tracker")["body"]


async def test_a_ghost_skill_goes_with_the_delete_key(heron):
    async with heron.open() as app:
        await app.press(*SKILLS, "/", *"invoice", "enter", "x")
    config = json.loads((heron.path / "config/skills_config.json").read_text())
    assert list(config["skills"]) == list(config["skill_configs"]) == ["seed-orders"]


async def test_a_skills_settings_are_set_in_a_form(heron):
    async with heron.open() as app:
        await app.press(*SKILLS, "/", *"seed", "enter", "t", "tab", "backspace", "backspace", *"70", "enter")
    assert listed(heron, "skills")["seed-orders"]["priority"] == 70


async def test_a_thought_is_promoted_to_the_recommended_home_in_its_own_words(heron):
    async with heron.open() as app:
        await app.press("j", "j", "p", "enter", "enter")
        assert app.app.pane.scope == "inbox" and app.cursor == "按钮圆角改成 4px"
        text, before = "Never log a customer's full address", heron.ignored()

        def state():
            rules = [heron.ok("rules", "show", rule)["body"] for rule in listed(heron, "rules")]
            return any(text in body for body in rules), text in heron.inbox(), text in heron.ignored()

        assert state() == (True, False, True)
        for key, wanted in (
            ("u", (False, True, False)),
            ("U", (True, False, True)),
            ("u", (False, True, False)),
        ):
            await app.press(key)
            assert state() == wanted
        assert len(heron.ignored()) == len(before) - 1


async def test_editing_a_memory_keeps_what_an_agent_appended_meanwhile(heron):
    async with heron.open() as app:
        await app.press(*MEMORY, "e", "tab", "tab", *"Mine. ")
        with app.app.pane.rows.current.path.open("a") as file:
            file.write("The agent's line.\n")
        await app.press("ctrl+s")
    body = heron.ok("memory", "show", "backend-developer")["body"]
    assert "Mine. Explain" in body
    assert "The agent's line." in body


async def test_the_menu_minds_marks_and_undo_returns_to_the_item(heron):
    async with heron.open() as app:
        await app.press(*MEMORY, "space", "space", "o", *"delete", "enter", "enter")
        assert sorted(listed(heron, "memory")) == ["beta-freeze", "error-tracker"]
        await app.press("u")
        assert app.cursor == "backend-developer"


async def test_the_doctor_repairs_the_library_and_stays_open(heron):
    async with heron.open() as app:
        await app.press("!")
        assert "old-dashboard.md" in app.screen
        await app.press("F", "enter")
        assert "Doctor · 0 errors" in app.screen
