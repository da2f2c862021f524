"""The app offers to change an imported rule's source along with it."""

import pytest

from tests.store.test_in_source import NEW, OLD, OTHER, PLAIN, imported

QUESTION = "Change the source too?"


async def on_the_rule(app):
    await app.press("2", "/", *"yarn", "enter")


@pytest.mark.parametrize(
    ("key", "in_force", "in_file"), [("enter", False, False), ("l", False, True), ("escape", True, True)]
)
async def test_deprecating_previews_both_and_is_one_undo(project, key, in_force, in_file):
    path = imported(project)
    async with project.open() as app:
        await on_the_rule(app)
        await app.press("d")
        assert QUESTION in app.screen and f"-- {OLD}" in app.screen and "~~" in app.screen
        await app.press(key)
        assert (OLD in project.filed(), OLD in path.read_text()) == (in_force, in_file)
        if not in_force:
            await app.press("u")
    assert (path.read_text(), project.filed()) == (PLAIN, [OLD, OTHER])


async def test_a_file_that_changed_after_the_preview_is_previewed_again(project):
    path = imported(project)
    async with project.open() as app:
        await on_the_rule(app)
        await app.press("d")
        path.write_text(f"{PLAIN}\n{OLD}\n")
        await app.press("enter")
        assert QUESTION in app.screen and OLD in project.filed()


async def test_editing(project):
    path = imported(project)
    async with project.open() as app:
        await on_the_rule(app)
        await app.press("e", "end", *["backspace"] * 5, *"npm.", "enter")
        await app.sees(QUESTION)
        await app.press("enter")
        await app.sees("also changed CLAUDE.md")
    assert path.read_text() == PLAIN.replace(OLD, NEW)


async def test_accepting_a_proposal(project):
    path = imported(project, "- The database must be MySQL.\n")
    project.capture("09:00", "Switch to PostgreSQL")
    ids = [item["id"] for item in sorted(project.items(), key=lambda item: "Switch" in item["text"])]
    project.ok("propose", "supersede", *ids, "--reason", "changed")
    async with project.open() as app:
        await app.press("R")
        await app.sees("MySQL")
        await app.press("a", "enter")
        await app.sees(QUESTION)
        await app.press("enter")
        await app.until(lambda: path.read_text() == "- Switch to PostgreSQL\n")
