"""Changes to mdbase in the app."""

from tests.reviewed.people import agent_approves, approve, as_agent, rewrite, told

CENTS = "Prices are in cents"


async def test_an_agents_change_arrives_live_and_one_key_decides(ruled):
    async with ruled.open() as app:
        agent_approves(ruled, "跳过测试")
        await app.sees("not told until you keep")
        await app.press("2")
        await app.sees("not reviewed")
        await app.press("1", "g", "a")
        await app.until(lambda: "not told until you keep" not in app.screen)
        assert told(ruled) == [CENTS, "跳过测试"]
        await app.press("u")
        await app.sees("not told until you keep")
        await app.press("x")
    assert told(ruled) == [CENTS] and ruled.inbox() == ["跳过测试"]


async def test_the_header_does_not_say_off_while_the_rules_are_told(ruled):
    rewrite(ruled, "SKILL_STATUS=on", "SKILL_STATUS=off", "define.ini")
    async with ruled.open() as app:
        await app.sees("capture stopped")
        assert "SKILL OFF" not in app.screen
        await app.press("g", "a")
        await app.sees("SKILL OFF")
        await app.press("u")
        await app.sees("capture stopped")
        await app.press("g", "x")
        await app.until(lambda: "capture stopped" not in app.screen)
    assert ruled.ok("skill")["skill"] == "on" and told(ruled) == [CENTS]


async def test_keys_are_the_persons_even_in_an_agents_terminal(ruled):
    ruled.capture("09:00", "Use tabs", "rules")
    with as_agent():
        async with ruled.open() as app:
            await app.press("a")
    assert told(ruled) == [CENTS, "Use tabs"]


async def test_a_keep_from_a_shell_clears_the_row(ruled):
    agent_approves(ruled, "Use tabs")
    async with ruled.open() as app:
        await app.sees("not told until you keep")
        ruled.ok("changes", "keep", "--all")
        await app.until(lambda: "not told until you keep" not in app.screen)


async def test_one_key_brings_back_a_lost_approval(repository):
    approve(repository, "Use tabs")
    async with repository.open() as app:
        repository.git("reset", "--hard")
        await app.sees("git took away")
        await app.sees("bring back")
        await app.press("a")
        await app.until(lambda: "git took away" not in app.screen)
    assert told(repository) == [CENTS, "Use tabs"]


async def test_what_a_pull_brought_is_marked(repository):
    teammate = repository.clone("teammate")
    approve(teammate, "Use tabs")
    teammate.commit()
    async with repository.open() as app:
        repository.git("pull", "-q", teammate.path, "main")
        await app.sees("A pull brought 1 rule")
        await app.press("2", "l")
        await app.sees("↓")
        await app.press("G")
        await app.sees("Came with a pull")
        assert list(app.app.change_sync.pulled) == [repository.id_of("Use tabs")]


async def test_a_change_that_is_kept_in_a_shell_leaves_the_open_inbox(project):
    async with project.open() as app:
        project.file_unreviewed("rules", "An agent wrote this")
        await app.sees("not told until you keep")
        await app.rest()
        project.ok("changes", "keep", app.app.change_sync.in_store[0].id)
        await app.until(lambda: "not told until you keep" not in app.screen)
