from tests.hooks.replay import started


async def test_the_app_shows_who_heard_a_thought_and_when_it_was_told(project):
    project.ok("agent", "install", "codex", "--instant")
    async with project.open() as app:
        agent = started(project, "codex")
        agent.hears("Fix the header. From now on, never use inline styles.")
        await app.sees("Heard by Codex")
        await app.sees("W 1 agent")
        await app.press("a", "2")
        await app.sees("Not told")
        await app.press("W")
        assert "working" in app.screen and "newly in force" not in app.screen
        assert "inline styles" in agent.hears("ok, go on")
        await app.sees("Told what is newly in force: From now on")
        await app.press("2")
        await app.sees("Last told to Codex")


async def test_the_first_run_offers_hooks_for_the_tools_that_it_finds(bare, home):
    (home / ".gemini").mkdir()
    async with bare.open() as app:
        await app.press("enter")
        await app.sees("~/.gemini/settings.json")
        assert not (home / ".gemini/settings.json").exists()
        await app.press("enter")
        await app.sees("trust each project's folder")
    assert not (bare.path / ".gemini").exists()
    assert bare.ok("agent", "status")["items"][2]["hooks"] and bare.ok("status")["instant"] == "on"


async def test_an_older_store_is_pointed_to_the_key(project, home):
    (home / ".claude").mkdir()
    async with project.open() as app:
        await app.sees("= sets up Claude Code")
        await app.press("W", "n", "enter", "escape")
        await app.sees("hooks installed, never ran")
        await app.press("x", "enter", "escape")
        await app.until(lambda: "hooks installed" not in app.screen)
    assert not (project.path / ".claude/settings.local.json").exists()
