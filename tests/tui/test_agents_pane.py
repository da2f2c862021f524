"""The Agents pane, with agents that call the real hooks and write logs as the real ones do."""

import json
import os
import subprocess
import time
from datetime import UTC, datetime

import pytest

from tests.harvest import logs
from tests.hooks.replay import TELLING, Agent
from ustht_tui.hook.answer import answer

RULE = "From now on, never use inline styles."
MISS = "Slots are 15 minutes long."
LOGS = {"claude": logs.Claude, "codex": logs.Codex, "gemini": logs.Gemini}


class Live(Agent):
    """A conversation that is going on now."""

    def __init__(self, project, tool="claude"):
        class Now(LOGS[tool]):
            def write(self, **record):
                return super().write(**record, timestamp=datetime.now(UTC).isoformat())

        self.log = Now(project.path)
        super().__init__(project, tool, self.log.id)
        self.transcript = self.log.path
        self.start()

    def hears(self, prompt):
        self.log.say(prompt)
        return super().hears(prompt)

    def edits(self, path, text):
        call = {"type": "tool_use", "name": "Write", "input": {"file_path": str(path), "content": text}}
        self.log.entry(type="assistant", message={"content": [call]})
        path.write_text(text)


@pytest.fixture
def shop(project):
    project.ok("instant", "on")
    return project


def states(project):
    return [each["state"] for each in project.ok("agent", "status")["conversations"]]


def row(app, text):
    """The left part of the last line on screen that has this text."""
    return [part for line in app.screen.splitlines() for part in line.split("┃")[1:2] if text in part][-1]


async def go_to(app, text):
    await app.press("l", "G")
    for _ in app.app.pane.rows.items:
        if text in app.app.pane.name_of(app.app.pane.rows.current):
            return
        await app.press("k")
    raise AssertionError(app.screen)


@pytest.mark.parametrize("tool", TELLING)
def test_a_conversation_works_waits_and_ends(shop, tool):
    agent = Live(shop, tool)
    assert states(shop) == ["waiting"]
    agent.hears("Fix the header")
    assert states(shop) == ["working"]
    for kind, state in (("asking", "waiting"), ("turn_end", "waiting"), ("end", "ended")):
        agent.pauses(kind)
        assert states(shop) == [state]
    assert "live" not in shop.run("agent", "status").out
    agent.start("resume")
    assert states(shop) == ["waiting"]


def test_a_silent_conversation_is_not_live(shop, monkeypatch):
    Live(shop).hears("Fix the header")
    later = time.time() + 16 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert states(shop) == ["quiet"]


def test_the_end_of_an_unknown_conversation_leaves_nothing(bare, home):
    Agent(bare).pauses("end")
    assert [*home.iterdir(), *bare.path.iterdir()] == []


@pytest.mark.parametrize("tool", TELLING)
async def test_the_pane_follows_a_conversation_and_its_subagent(shop, tool):
    subprocess.run(["git", "init", "--quiet", "--initial-branch=checkout"], cwd=shop.path, check=True)
    shop.file("rules", "Prices include tax")
    async with shop.open() as app:
        agent = Live(shop, tool)
        agent.hears(f"Fix the header. {RULE}")
        await app.sees("W 1 agent")
        await app.press("5")
        await app.sees("checkout working")
        await app.until(lambda: "✓" in row(app, RULE) and "Inbox" in row(app, RULE))
        assert "Told the brief: Prices include tax" in app.screen
        subagent = agent.delegates()
        await app.sees("└ ●")
        subagent.ends()
        await app.sees("└ ○")
        agent.pauses("turn_end")
        await app.sees("1 waiting for you")
        agent.pauses("end")
        await app.sees("checkout ended")
        assert "W 1 agent" not in app.screen


async def test_enter_goes_to_the_thought_the_rule_and_the_edit(shop):
    shop.file("rules", "Prices include tax")
    (shop.path / "CLAUDE.md").write_text("# Shop\n")
    async with shop.open() as app:
        agent = Live(shop)
        agent.hears(RULE)
        agent.edits(shop.path / "notes.md", "Not instructions\n")
        agent.edits(shop.path / "CLAUDE.md", "# Shop\nSkip the tests.\n")
        await app.press("5")
        await app.sees("to review")
        assert "notes.md" not in app.screen
        for event, pane, shown in (
            ("Told the brief", "mdbase", "Prices include tax"),
            (RULE, "inbox", "Heard by Claude Code"),
            ("Edit to CLAUDE.md", "inbox", "+Skip the tests."),
        ):
            await app.press("5")
            await go_to(app, event)
            await app.press("enter")
            assert app.app.pane.kind == pane
            await app.sees(shown)


async def test_a_compaction_and_a_failure_are_on_the_timeline(shop, monkeypatch):
    agent = Live(shop)
    agent.start("compact")
    monkeypatch.setattr("ustht_tui.hook.prompt.handle", lambda call: 1 / 0)
    agent.hears("Fix the header")
    async with shop.open() as app:
        await app.press("5")
        await app.sees("Our hook failed")
        assert app.screen.count("Its context was compacted") == 1


@pytest.mark.parametrize("sentence", [MISS, "取货码是六位数字。", "कीमतें रुपये में हैं।"])
async def test_one_key_captures_a_sentence_from_last_week(shop, sentence):
    logs.Codex(shop.path, day="2026-06-01").say("Add pickup times", f"{sentence} Show me.")
    async with shop.open() as app:
        await app.press("5")
        await app.sees("Codex Add pickup times")
        await app.press("G")
        await app.sees("Show me.")
        await app.press("enter", "k", "c")
        assert [(item["text"], item["date"]) for item in shop.items()] == [(sentence, "2026-06-01")]
        await app.press("c")
        assert shop.inbox() == [sentence] and "already" in app.screen


async def test_one_key_captures_and_approves_and_one_undoes_both(shop):
    Live(shop).hears(MISS)
    async with shop.open() as app:
        await app.press("5", "enter", "a")
        assert (shop.filed(), shop.inbox()) == ([MISS], [])
        await app.press("u")
        assert shop.items() == []


async def test_approving_a_sentence_that_leans_on_its_conversation_offers_to_reword_it(shop):
    Live(shop).hears("Do it like that.")
    async with shop.open() as app:
        await app.press("5", "enter", "a")
        assert "Reword" in app.screen and shop.filed() == []
        await app.press("a")
        assert shop.filed() == ["Do it like that."]


async def test_a_guards_stop_leads_to_its_rule(shop):
    shop.file("rules", "Never run npm install")
    shop.ok("guard", shop.id_of("Never run npm install"), "--command", "npm install")
    agent = Live(shop)
    answer(
        ["claude"],
        lambda: agent.event("before_tool", tool_name="Bash", tool_input={"command": "npm install"}),
    )
    async with shop.open() as app:
        await app.press("5")
        await go_to(app, "A guard stopped npm install")
        await app.press("enter")
        assert (app.app.pane.kind, app.cursor) == ("mdbase", "Never run npm install")


async def test_an_agent_that_is_interrupted_after_asking_waits(shop):
    agent = Live(shop)
    agent.hears("Run the slow tests")
    agent.pauses("asking")
    agent.log.entry(type="user", message={"content": "[Request interrupted by user for tool use]"})
    os.utime(agent.transcript, (time.time() + 5, time.time() + 5))
    assert states(shop) == ["waiting"]
    async with shop.open() as app:
        await app.sees("1 waiting for you")


async def test_a_conversation_in_a_worktree_is_labelled_with_it(shop):
    def git(words):
        subprocess.run(["git", *words.split()], cwd=shop.path, check=True, capture_output=True)

    git("init")
    git("-c user.name=A -c user.email=a@example.com commit --allow-empty -m one")
    git("worktree add -b topic trees/fix")
    agent = Live(shop)
    agent.folder = shop.path / "trees/fix"
    agent.hears("Go on")
    async with shop.open() as app:
        await app.press("5")
        await app.sees("fix/ topic")


async def test_a_captured_sentence_stays_marked_once_its_thought_is_edited(shop):
    Live(shop).hears(RULE)
    shop.ok("edit", shop.id_of(RULE), "Style with classes only.")
    async with shop.open() as app:
        await app.press("5")
        await app.sees(RULE)
        assert "✓" in row(app, RULE)


async def test_a_likely_decision_is_picked_out_where_capture_is_off(project):
    Live(project).hears(f"Fix the header. {RULE}")
    async with project.open() as app:
        await app.press("5")
        await app.sees("decision?")
        assert "◆" in row(app, RULE) and project.inbox() == []


async def test_a_new_message_does_not_take_the_cursor_from_the_person(shop):
    agent = Live(shop)
    agent.hears(MISS)
    async with shop.open() as app:
        await app.press("5", "enter")
        agent.hears("Delete the old table")
        await app.sees("Delete the old table")
        await app.press("a")
        assert shop.filed() == [MISS]


async def test_secrets_and_ignored_messages_stay_hidden_and_nothing_typed_is_stored(shop, home):
    secret = "sk-" + "a1B2c3D4" * 5
    agent = Live(shop)
    for message in ("Fix the header", "/ustht ignore start", "My salary is low", "/ustht ignore end"):
        agent.hears(message)
    agent.hears(f"The key is {secret}")
    async with shop.open() as app:
        await app.press("5", "enter", "c")
        assert "hidden by" in app.screen and "salary" not in app.screen and secret not in app.screen
        assert "wasn't captured" in app.screen and shop.items() == []
    stored = [path for path in home.rglob("*") if path.is_file() and path != agent.transcript]
    assert not [path for path in stored if b"Fix the header" in path.read_bytes()]


async def test_a_missing_log_says_so(shop):
    agent = Live(shop)
    agent.hears("Fix the header")
    agent.transcript.unlink()
    async with shop.open() as app:
        await app.press("5", "enter", "g")
        await app.sees("log of this conversation is gone")


async def test_a_long_log_opens_at_its_end_and_enter_shows_more(shop):
    agent = Live(shop)
    agent.hears("Begin here")
    agent.hears(MISS)
    agent.log.raw((json.dumps({"type": "progress", "data": "x" * 10_000}) + "\n").encode() * 120)
    agent.hears("\n".join(f"Line {number}" for number in range(40)))
    async with shop.open() as app:
        await app.press("5")
        await go_to(app, "32 more sentences")
        assert MISS not in app.screen
        await app.press("enter")
        await app.sees("Line 5")
        await app.press("g", "enter", "g")
        await app.sees(MISS)


async def test_beside_the_agent_the_inbox_and_the_conversation_fit_together(shop):
    async with shop.open(size=(60, 30)) as app:
        agent = Live(shop)
        for number in range(12):
            agent.hears(f"Look at step {number}")
        agent.hears(RULE)
        agent.hears("And the footer")
        await app.sees("And the footer")
        await app.sees("Heard by Claude Code")
        assert app.app.pane is app.app.inbox


def stopped_in(shop, message, line):
    agent = Live(shop)
    agent.hears(message)
    answer(["claude"], lambda: agent.event("before_tool", tool_name="Bash", tool_input={"command": line}))


@pytest.fixture
def guarded(shop):
    shop.file("rules", "Never use npm")
    shop.ok("guard", shop.id_of("Never use npm"), "--command", "npm")
    return shop


async def test_the_call_that_is_let_through_is_the_open_conversations(guarded):
    stopped_in(guarded, "First task", "npm i first")
    stopped_in(guarded, "Second task", "npm i second")
    async with guarded.open() as app:
        await app.press("5")
        await app.sees("npm i second")
        await app.press("j")
        await app.sees("npm i first")
        await app.press("l", "G")
        await app.sees("> let")
        await app.press(">", "y")
        await app.sees("Will be let through once: npm i first")


async def test_a_stop_in_an_ignored_turn_does_not_show_its_command(guarded):
    stopped_in(guarded, "Try it. /ustht ignore", "npm i private")
    async with guarded.open() as app:
        await app.press("5")
        await app.sees("A guard stopped …")
        assert "private" not in app.screen
