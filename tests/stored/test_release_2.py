"""A store, a state folder, installed hooks and a script that were recorded by running release 2 (commit 002d9df)."""

import json
import re
import subprocess

import pytest

from tests.git.clones import Clone
from tests.hooks.replay import TELLING, Agent
from tests.project import USTHT
from tests.reviewed.people import as_agent
from tests.stored.replay import departures
from tests.stored.samples import load

SAMPLE = load("release-2.json")
SETTINGS = {
    "claude": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}
LATEST = "Name tests after behaviour"  # approved after the recorded conversations began


@pytest.fixture
def stored(bare, places, home):
    """The project in git, where this release has taken the place of the old program."""
    places.unpack(SAMPLE["files"])
    (home / ".local/bin").mkdir()
    (home / ".local/bin/ustht").symlink_to(USTHT)
    clone = Clone(bare.path)
    clone.git("init", "-q", "-b", "main")
    clone.commit()
    return clone


def rules_in(text):
    return sorted(re.findall(r"^- .*(?:\n  .*)*", text, re.MULTILINE))


def all_rules(tool):
    return sorted([*rules_in(SAMPLE["told"][tool]), f"- {LATEST}"])


def run_start_hooks(project, tool):
    """Run the lines in an agent's settings as it does, and give all that they tell."""
    event = Agent(project, tool, "new").event("start")
    hooks = json.loads((project.path / SETTINGS[tool]).read_text("utf-8"))["hooks"]
    told = ""
    for group in hooks[json.loads(event)["hook_event_name"]]:
        for hook in group.get("hooks", [group]):
            ran = subprocess.run(["sh", "-c", hook["command"]], input=event, capture_output=True, check=True)
            reply = json.loads(ran.stdout or "{}")
            told += reply.get("additional_context", "")
            told += reply.get("hookSpecificOutput", {}).get("additionalContext", "")
    return told


@pytest.mark.parametrize("tool", SETTINGS)
def test_the_old_hooks_tell_every_rule(stored, tool):
    assert len(all_rules(tool)) == 13
    assert rules_in(run_start_hooks(stored, tool)) == all_rules(tool)
    assert stored.ok("changes")["items"] == []
    assert stored.git("status", "--porcelain") == ""


@pytest.mark.parametrize("tool", TELLING)
def test_a_conversation_from_before_is_told_what_is_new_and_is_still_captured(stored, tool):
    agent = Agent(stored, tool, f"old-{tool}")
    told = agent.hears("From now on, never push to main.")
    assert "Prices are in cents" not in told
    assert LATEST in told
    assert "From now on, never push to main." in stored.inbox()


@pytest.mark.parametrize("tool", SETTINGS)
def test_installing_again_tells_each_rule_once_and_uninstalling_leaves_no_hook(stored, tool):
    stored.ok("agent", "install", tool)
    assert rules_in(run_start_hooks(stored, tool)) == all_rules(tool)
    stored.ok("agent", "uninstall", tool)
    left = [file.read_text("utf-8") for file in stored.path.glob(SETTINGS[tool])]
    assert "ustht hook" not in "".join(left)


def test_after_setup_the_store_is_no_strangers(stored):
    stored.ok("setup", "claude", "--yes")
    stored.ok("agent", "uninstall", "claude")
    assert rules_in(Agent(stored, conversation="new").start()) == all_rules("claude")


def test_an_agent_that_is_the_first_to_come_approves_nothing(stored):
    id = SAMPLE["script"][1]["json"]["items"][0]["id"]
    with as_agent():
        stored.ok("approve", id)
    assert rules_in(Agent(stored, conversation="new").start()) == all_rules("claude")


def test_a_script_gets_the_released_answers(stored, places):
    found = [departure for step in SAMPLE["script"] for departure in departures(stored, places, step)]
    # In git a capture now has a file of its own, and an entry one line. The changelog has the step for sharing.
    others = [departure for departure in found if departure[1] not in ("items.path", "items.line", "line")]
    assert others == [("share", "share", "all", "approved")]


def test_the_history_is_undone_to_its_start_and_redone(stored):
    files = stored.contents("mdbase/details")
    count = 0
    while stored.ok("undo")["changed"]:
        count += 1
    assert stored.inbox() == stored.ignored() == []
    assert not (stored.path / SETTINGS["codex"]).exists()
    for _ in range(count):
        stored.ok("redo")
    assert stored.contents("mdbase/details") == files
    assert rules_in(Agent(stored, conversation="new").start()) == all_rules("claude")
