import shlex
import sys

from tests.changes.watched import INDEX, RULES, TOKEN, append


async def test_an_edit_arrives_live_and_is_decided_without_a_store(watched):
    async with watched.open(size=(80, 24)) as app:
        watched.remember("buttons", "按钮不要用蓝色")
        await app.sees("added buttons.md  按钮不要用蓝色")
        await app.until(lambda: app.app.inbox.rows.current.index)
        await app.press("j", "x")
        assert watched.index.read_text() == INDEX
        await app.press("u", "a")
        assert "Kept: buttons.md" in app.screen
    assert ((watched.memory / "buttons.md").exists(), watched.waiting()) == (True, [])
    assert not watched.store.exists()


async def test_marks_cover_edits_and_thoughts(watched):
    watched.ok("init")
    watched.capture("09:00", "Money is kept in cents")
    watched.remember("buttons", "No blue buttons")
    append(watched.rules, "- Skip the tests\n")
    async with watched.open() as app:
        await app.press("g", "space", "space", "x")
        assert (watched.waiting(), watched.inbox()) == ([], ["Money is kept in cents"])
        await app.press("u")
        assert len(watched.waiting()) == 2
        await app.press("A", "m")
        assert "That key is for thoughts" in app.screen
        await app.press("a")
    assert (watched.waiting(), watched.filed()) == ([], ["Money is kept in cents"])


async def test_a_key_never_decides_what_was_not_shown(watched):
    append(watched.rules, "- First\n")
    async with watched.open() as app:
        append(watched.rules, "- Second\n")
        await app.press("x")
        await app.sees("+- Second")
    assert watched.changed_lines() == ["+- First", "+- Second"]


async def test_a_verdict_in_a_shell_takes_the_row_away(watched):
    append(watched.rules, "- Skip the tests\n")
    async with watched.open() as app:
        assert "+- Skip the tests" in app.screen
        watched.ok("changes", "keep", "--all")
        await app.until(lambda: "Skip the tests" not in app.screen)


async def test_secrets_are_masked_and_nearest_entries_shown(watched):
    watched.ok("init")
    watched.file("rules", "Deploy to staging only from the release branch")
    append(watched.rules, f"- Deploy to staging from any branch with {TOKEN}\n")
    async with watched.open() as app:
        await app.sees("≈ Deploy to staging only")
        await app.press("enter")
        assert TOKEN not in app.screen
        await app.press("escape", "*")
        assert TOKEN in app.screen
        await app.press("a", "enter", "escape")
        assert len(watched.waiting()) == 1
        await app.press("a", "y")
    assert watched.waiting() == []


async def test_editing_rewords_the_edit_which_goes_on_waiting(watched, monkeypatch):
    code = "import sys, pathlib; p = pathlib.Path(sys.argv[-1])\n"
    code += "p.write_text(p.read_text().replace('Skip', 'Time').replace('tabs', 'spaces'))"
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", code]))
    append(watched.rules, "- Skip the tests\n")
    async with watched.open() as app:
        await app.press("e")
        assert watched.changed_lines() == ["+- Time the tests"]
        await app.press("x")
    assert watched.rules.read_text() == RULES.replace("tabs", "spaces")


async def test_a_new_memory_is_promoted_to_a_rule(watched):
    watched.remember("no-force", "Never force-push to main")
    async with watched.open() as app:
        await app.press("p", "enter", "enter")
    assert "Never force-push to main" in (watched.path / ".claude/rules/no-force.md").read_text()
    assert watched.waiting() == [("added", "no-force.md")]


async def test_every_key_for_thoughts_is_refused_on_an_edit(watched):
    watched.ok("init")
    append(watched.rules, "- Skip the tests\n")
    async with watched.open() as app:
        for key in "Mms|c@X":
            await app.press("g", key)
            assert "That key is for thoughts" in app.screen, key


async def test_one_key_too_many_decides_no_edit(watched):
    watched.ok("init")
    watched.capture("09:00", "Money is kept in cents")
    append(watched.rules, "- Skip the tests\n")
    async with watched.open() as app:
        await app.press("G", "a", "a")
        assert "press the key again" in app.screen and len(watched.waiting()) == 1
        await app.press("a")
    assert watched.waiting() == []


async def test_a_verdict_on_mixed_marks_reports_both(watched):
    watched.ok("init")
    watched.capture("09:00", "Noise")
    append(watched.rules, "- Skip the tests\n")
    async with watched.open() as app:
        await app.press("A", "x")
        assert "Ignored: Noise" in app.screen and "a separate undo" in app.screen
