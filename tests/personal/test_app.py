"""Both stores in the app."""

from tests.personal.conftest import rule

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


async def test_search_goes_to_the_personal_twin_of_a_projects_rule(project, personal):
    rule(project, "Be brief")
    rule(personal, "Be brief")
    async with project.open() as app:
        await app.type("fbrief")
        await app.sees("personal · rules")
        await app.press("down", "enter", "d")
    assert (project.filed(), personal.filed()) == (["Be brief"], [])
