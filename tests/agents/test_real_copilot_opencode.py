"""What is particular to the real Copilot CLI and OpenCode."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.agents import real
from tests.hooks.replay import subagents
from tests.hooks.test_obstacles import put
from tests.project import USTHT
from ustht_tui.features.conversations.log import HookLog

pytestmark = real.needs_agents
both = pytest.mark.parametrize("tool", ["copilot", "opencode"])
RULE = "Prices are in cents"
DECISION = 'From now on, never say "simply".'
FOREIGN = "Always run the linter before you stop."


@pytest.fixture
def shop(project):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("instant", "on")
    project.file("rules", RULE)
    return project


@pytest.mark.parametrize("installed", [["claude"], ["claude", "copilot"]], ids=" and ".join)
def test_copilot_runs_claudes_hooks_as_itself_and_acts_once(shop, installed):
    for tool in installed:
        shop.ok("agent", "install", tool)
    shop.ok("guard", shop.id_of(RULE), "--command", "ln", "--remind")
    steps = [["delegate", "Help", {}], None, "ln -s a first", "ln -s a second"]
    requests = real.converse("copilot", shop.path, DECISION, runs=steps, allowed=True).requests
    assert [request.count(f"- {RULE}") for request in requests] == [1, 1, 1, 2, 2]
    assert [path.name for path in shop.path.iterdir() if path.is_symlink()] == ["second"]
    assert shop.inbox() == [DECISION]
    status = shop.ok("agent", "status")
    assert [each["tool"] for each in status["conversations"]] == ["copilot"]
    assert [item["tool"] for item in status["items"] if item["last_seen"]] == ["copilot"]


@pytest.mark.parametrize("installed", ["setup --yes", "agent install"])
def test_a_persons_own_prompt_hook_hides_nothing_from_copilot(shop, installed):
    shop.ok(*installed.split(), "copilot")
    command = f"echo '{json.dumps({'additionalContext': FOREIGN})}'"
    own = {"version": 1, "hooks": {"userPromptSubmitted": [{"type": "command", "bash": command}]}}
    for name in ("a.json", "z.json"):  # whichever way it orders them, one runs after ours
        put(shop.path / ".github/hooks" / name, own)
    sent = real.ask("copilot", shop.path, DECISION)
    assert (sent.count(FOREIGN), sent.count("went to the user's inbox")) == (1, 1)


def test_a_copilot_subagent_adds_nothing_while_its_conversation_is_ignored(shop):
    shop.ok("agent", "install", "copilot")
    steps = [["delegate", "Help", {}], f"{USTHT} add 'Off the record'", None]
    real.ask("copilot", shop.path, "Hello. /ustht ignore start", runs=steps, allowed=True)
    assert shop.inbox() == []
    assert [item["text"] for item in shop.ok("ignore", "show")["items"]] == ["Off the record"]


def test_opencode_still_has_the_brief_after_a_compaction(shop):
    shop.ok("agent", "install", "opencode")
    last = real.converse("opencode", shop.path, "a zebra question", runs=[["overflow"]]).requests[-1]
    (conversation,) = HookLog(shop.session().state).conversations()
    assert "compact" in [telling.occasion for telling in conversation.tellings]
    assert last.count(f"- {RULE}") == 1


@both
def test_a_prompt_that_it_gives_to_itself_is_not_captured(shop, tool):
    shop.ok("agent", "install", tool)
    inner = f"{Path(real.PROGRAMS, tool)} {'-p' if tool == 'copilot' else 'run'} '{FOREIGN}' </dev/null"
    if tool == "copilot":  # it keeps its provider's variables from its commands
        provider = "TYPE=anthropic", "API_KEY=mock", "BASE_URL=$MOCK_URL"
        inner = " ".join([*(f"COPILOT_PROVIDER_{each}" for each in provider), "COPILOT_OFFLINE=true", inner])
    real.ask(tool, shop.path, DECISION, runs=[inner], allowed=True)
    assert len(shop.ok("agent", "status")["conversations"]) == 2
    assert shop.inbox() == [DECISION]


@both
def test_an_edit_is_guarded(shop, tool):
    shop.ok("agent", "install", tool)
    shop.ok("guard", shop.id_of(RULE), "--text", "dollars")
    path = shop.path / "prices.txt"
    path.write_text("one\n")
    names = {"copilot": ("path", "old_str", "new_str"), "opencode": ("filePath", "oldString", "newString")}[
        tool
    ]
    edits = [dict(zip(names, (str(path), "one", new), strict=True)) for new in ("dollars", "cents")]
    real.ask(tool, shop.path, "hello", runs=[["call", "edit", edit] for edit in edits], allowed=True)
    assert path.read_text() == "cents\n"


def test_opencode_captures_neither_a_commands_template_nor_a_file(shop, monkeypatch):
    shop.ok("agent", "install", "opencode")
    put(shop.path / ".opencode/commands/tidy.md", f"{FOREIGN}\n\n$ARGUMENTS")
    put(shop.path / "notes.md", FOREIGN)
    for words in (["--command", "tidy", "now"], [DECISION, "--file", "notes.md"]):
        monkeypatch.setattr(real, "_arguments", lambda *_, words=words: ["run", *words])
        assert FOREIGN in real.ask("opencode", shop.path, "")
    assert shop.inbox() == [DECISION]


def test_opencodes_conversation_asks_and_ends(shop):
    shop.ok("agent", "install", "opencode")
    put(shop.path / "opencode.json", {"permission": {"bash": "ask"}})
    hooks = shop.path / ".opencode/ustht.json"
    settings = json.loads(hooks.read_text())
    settings["hooks"]["permission.asked"][0]["command"] += f"; {USTHT} agent status --json > asking.json"
    put(hooks, settings)
    real.ask("opencode", shop.path, "hello", runs=[["delegate", "Help", {}], None, "touch made"])
    assert json.loads((shop.path / "asking.json").read_text())["conversations"][0]["state"] == "waiting"
    log = HookLog(shop.session().state)
    assert [(each.state, bool(each.process)) for each in log.conversations()] == [("ended", True)]
    assert [(each.role, each.state) for each in subagents(shop)] == [("general", "ended")]
