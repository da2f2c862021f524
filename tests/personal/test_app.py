"""Both stores in the app."""

from tests.personal.conftest import rule
from tests.project import Project
from ustht_tui.cli.launch import is_outside_projects

CHINESE = "用中文回答我"


async def test_one_key_approves_for_every_project_and_moves_it_back(project, personal):
    project.capture("09:00", CHINESE, "rules")
    async with project.open() as app:
        await app.press("~")
        assert (project.items(), personal.filed()) == ([], [CHINESE])
        await app.press("2")
        await app.sees("it holds in every project")
        await app.press("~")
        assert (project.filed(), personal.items()) == ([CHINESE], [])
        await app.press("u", "u")
        assert (project.inbox(), project.filed(), personal.items()) == ([CHINESE], [], [])


async def test_personal_entries_arrive_live_and_take_the_same_keys(project, personal):
    async with project.open() as app:
        personal.ok("add", "Be brief", "--dim", "rules")
        await app.sees("personal rules")
        await app.press("a", "2", "e")
        await app.type(" please", "enter")
        assert personal.filed() == ["Be brief please"]
        await app.press("d")
    assert (project.items(), personal.filed(status="deprecated")) == ([], ["Be brief please"])


async def test_an_edit_to_the_personal_store_waits_in_the_inbox(project, personal):
    rule(personal, CHINESE)
    async with project.open() as app:
        personal.file_unreviewed("rules", "Skip the tests")
        await app.sees("personal · rules  Skip")
        await app.press("x")
    assert personal.filed() == [CHINESE]


async def test_search_goes_to_the_personal_twin_of_a_projects_rule(project, personal):
    rule(project, "Be brief")
    rule(personal, "Be brief")
    async with project.open() as app:
        await app.type("fbrief")
        await app.sees("personal · rules")
        await app.press("down", "enter", "d")
    assert (project.filed(), personal.filed()) == (["Be brief"], [])


async def test_outside_any_project_it_opens_on_the_personal_store(repo, personal, home, tmp_path):
    (repo.path / ".ustht").rename(tmp_path / "aside")
    assert is_outside_projects(Project(home).session())
    assert not is_outside_projects(repo.session())
    async with personal.open() as app:
        await app.sees("ustht · personal")
        await app.type("nBe brief", "enter", "a")
    assert personal.filed() == ["Be brief"]
    assert is_outside_projects(Project(tmp_path).session())
