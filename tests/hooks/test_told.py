"""When a rule can't arrive, the header, `status`, `why` and the doctor all say so, with the same step."""

import json
import os

import pytest

from tests.git.clones import Clone, start
from tests.hooks.test_obstacles import put, working
from tests.project import Project
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.setup import program

RULE = "Prices are in cents"


@pytest.fixture
def shop(tmp_path):
    clone = start(tmp_path / "shop", "approved")
    clone.ok("approve", clone.ok("add", RULE)["id"])
    clone.commit()
    return clone


def fresh_clone(shop, home, monkeypatch):
    shop.git("clone", "-q", ".", "../clone")
    return Clone(shop.path.with_name("clone"))


def all_hooks_disabled(shop, home, monkeypatch):
    put(home / ".claude/settings.json", {"disableAllHooks": True})
    return shop


def dead_path(shop, home, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    with monkeypatch.context() as before:
        before.setattr(program, "_words", lambda: [str(home / "old/ustht")])
        shop.ok("agent", "install", "claude")
    return shop


def cleaned(shop, home, monkeypatch):
    shop.git("clean", "-fdxq")
    return shop


def hooks_in_a_worktree(shop, home, monkeypatch):
    shop.git("worktree", "add", "-q", "../beside")
    beside = Clone(shop.path.with_name("beside"))
    (shop.path / ".codex").rename(beside.path / ".codex")
    return beside


def moved_home(shop, home, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "elsewhere"))
    put(home / "elsewhere/.gemini/settings.json", {"hooksConfig": {"enabled": False}})
    return shop


def root_markers(shop, home, monkeypatch):
    put(home / ".codex/config.toml", 'project_root_markers = ["package.json"]')
    put(shop.path / "web/package.json", {})
    return Project(shop.path / "web")


def why(project, tool):
    (item,) = project.ok("why", RULE, "--tool", tool)["items"]
    return item


@pytest.mark.parametrize(
    ("tool", "mishap", "step"),
    [
        ("claude", fresh_clone, "ustht setup claude"),
        ("claude", all_hooks_disabled, "disableAllHooks"),
        ("claude", dead_path, "ustht agent install claude"),
        ("claude", cleaned, "ustht agent install claude"),
        ("codex", hooks_in_a_worktree, "ustht agent install codex"),
        ("codex", root_markers, "subfolder"),
        ("gemini", moved_home, "hooksConfig.enabled"),
    ],
)
async def test_each_place_says_that_an_agent_is_not_told(shop, home, monkeypatch, tool, mishap, step):
    working(shop, tool)
    assert why(shop, tool)["delivery"] == "start"
    project = mishap(shop, home, monkeypatch)
    answer = why(project, tool)
    assert answer["delivery"] == "never" and step in json.dumps(answer)
    for command in ("status", "doctor"):
        ran = project.run(command)
        assert step in ran.out + ran.err, command
    async with project.open() as app:
        await app.sees(f"{AGENTS[tool].title} not told")


async def test_each_place_says_that_older_hooks_tell_less(shop):
    working(shop, "claude")
    hooks = AGENTS["claude"].hooks
    entries = [{"hooks": [{"type": "command", "command": program.hook_command("claude")}]}]
    put(shop.path / hooks.files[0], {"hooks": {hooks.start_event: entries, hooks.prompt_event: entries}})
    for words in (["status"], ["doctor"], ["why", RULE]):
        ran = shop.run(*words)
        assert "ustht agent install claude" in ran.out + ran.err, words
    async with shop.open() as app:
        await app.sees("! 1")


def test_a_rule_from_an_excluded_file_is_told_by_the_hooks(shop):
    working(shop, "claude")
    put(shop.path / "CLAUDE.md", "- Never push to main\n")
    shop.ok("import", "CLAUDE.md")
    words = ("why", "Never push to main", "--tool", "claude")
    assert shop.ok(*words)["items"][0]["delivery"] == "file"
    put(shop.path / ".claude/settings.json", {"claudeMdExcludes": ["**/{CLAUDE,OTHER}.md"]})
    assert shop.ok(*words)["items"][0]["delivery"] == "start"
