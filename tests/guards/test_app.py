"""Guards in the app."""

from tests.guards.test_hook import guarded
from tests.guards.test_offers import RULE, ran
from tests.harvest.logs import Claude


def guards(project):
    return [(item["text"], item["pattern"], item["remind"]) for item in project.ok("guard")["items"]]


async def test_one_key_sets_the_guard_that_the_detail_offers(project):
    project.file("rules", RULE)
    async with project.open() as app:
        await app.press("2")
        await app.sees("Suggested guard: stops `npm`")
        await app.press("b")
        assert guards(project) == [(RULE, "npm", False)]
        await app.sees("■")
        await app.press("u")
    assert guards(project) == []


async def test_a_guard_set_in_the_inbox_is_approved_with_its_thought(project):
    project.capture("10:00", "不要修改 dist/")
    async with project.open() as app:
        await app.press("b", "a")
    assert [(item["pattern"], item["holds"]) for item in project.ok("guard")["items"]] == [("dist/", True)]


async def test_a_guard_is_tried_on_the_past_then_set_softened_and_lifted(project):
    project.file("rules", RULE)
    ran(Claude(project.path).say("Set it up"), "npm i [bold]zod", "pnpm i")
    async with project.open() as app:
        await app.press("2", "#")
        await app.sees("would have stopped 1 call in 1 recent conversation")
        await app.sees("npm i [bold]zod")
        assert guards(project) == []
        await app.press("enter", "t")
        assert guards(project) == [(RULE, "npm", True)]
        await app.press("x")
    assert guards(project) == []


async def test_a_guard_is_written_and_changed_by_hand(project):
    project.file("rules", "Leave the build alone")
    async with project.open() as app:
        await app.press("2", "b", "c")
        await app.type("make && ls", "enter")
        await app.sees("isn't one plain command")
        await app.press(*["backspace"] * 6, "enter", "enter")
        assert guards(project) == [("Leave the build alone", "make", False)]
        await app.press("e")
        await app.type(" dist", "enter", "enter")
        assert guards(project) == [("Leave the build alone", "make dist", False)]
        await app.press("escape", "u")
    assert guards(project) == [("Leave the build alone", "make", False)]


async def test_a_thought_that_says_a_rule_again_offers_that_rule_a_guard(project):
    project.file("rules", RULE)
    project.capture("10:00", "Stop using npm", day="2026-07-01")
    async with project.open() as app:
        await app.sees("You had to say a rule again")
        await app.press("b")
    assert guards(project) == [(RULE, "npm", False)]


async def test_a_personal_rule_gets_its_guard(project):
    project.file("rules", RULE)
    project.ok("scope", project.id_of(RULE), "--everywhere")
    async with project.open() as app:
        await app.press("2", "b")
    assert [item["store"] for item in project.ok("guard")["items"]] == ["personal"]


async def test_a_stopped_call_is_let_through_once(project):
    agent = guarded(project, "--command", "npm")
    assert agent.runs("npm ci")
    async with project.open() as app:
        await app.press(">")
        await app.sees("npm ci")
        await app.press("y")
    assert not agent.runs("npm ci")
    assert agent.runs("npm ci")
