"""`ustht setup`: one install for every project."""

import json
import shutil
from pathlib import Path

import pytest

from tests.hooks.replay import TELLING, Agent
from tests.hooks.test_obstacles import put
from tests.project import Project
from ustht_tui.agents.registry import AGENTS
from ustht_tui.cli import asking


@pytest.fixture(autouse=True)
def three_agents(home, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    for tool in TELLING:
        AGENTS[tool].home.mkdir()


def tree(home):
    """Every file and folder in the home folder, but for ustht's own."""
    paths = (path for path in home.rglob("*") if ".local" not in path.relative_to(home).parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


def codes(project, *words):
    return [problem["code"] for problem in project.json(*words)["problems"]]


def test_it_installs_for_the_agents_on_this_machine_and_writes_nothing_here(bare, home):
    answer = bare.ok("setup", "--yes")
    assert {item["tool"] for item in answer["items"]} == set(TELLING)
    assert {item["path"].removeprefix(f"{home}/") for item in answer["items"]} == {
        ".claude/settings.json",
        ".claude/skills/ustht/SKILL.md",
        ".codex/hooks.json",
        ".codex/rules/ustht.rules",
        ".codex/rules/ustht.local.rules",
        ".agents/skills/ustht/SKILL.md",
        ".gemini/settings.json",
        ".gemini/policies/ustht.toml",
        ".gemini/skills/ustht/SKILL.md",
    }
    assert "/hooks" in answer["to_approve"][1]
    assert bare.ok("--personal", "instant")["instant"] == "on"
    assert list(bare.path.iterdir()) == []


def test_without_a_yes_it_shows_what_it_would_write(bare, home):
    ran = bare.run("setup")
    assert ran.status == 1 and "--yes" in ran.err
    assert "create  ~/.codex/hooks.json" in ran.out and "outside its sandbox" in ran.out
    assert "ustht hook codex" in bare.ok("setup", "--dry")["diff"]
    assert sorted(path.name for path in home.rglob("*")) == [".claude", ".codex", ".gemini"]


@pytest.mark.parametrize(("typed", "installs"), [("y", True), ("Ｙ", True), ("", False), ("no", False)])
def test_at_a_terminal_it_asks(bare, home, monkeypatch, typed, installs):
    monkeypatch.setattr(asking, "can_ask", lambda output: True)
    monkeypatch.setattr("builtins.input", lambda question: typed)
    assert (bare.run("setup", "codex").status == 0) == installs
    assert (home / ".codex/hooks.json").exists() == installs


def test_an_unknown_tool_and_a_machine_without_agents_are_named(bare):
    assert "claude, codex" in bare.json("setup", "emacs")["error"]["message"]
    for tool in TELLING:
        AGENTS[tool].home.rmdir()
    assert bare.json("setup", "--yes")["error"]["code"] == "setup.no_agents"


def test_broken_settings_are_refused_before_anything_is_written(bare, home):
    put(home / ".gemini/settings.json", "{ nonsense")
    before = tree(home)
    assert bare.json("setup", "--yes")["error"]["code"] == "agent.broken_settings"
    assert tree(home) == before and not (home / ".local/share").exists()


def test_a_second_run_changes_nothing_and_leaves_capture_as_it_was_set(project):
    project.ok("setup", "--yes")
    assert project.ok("instant")["instant"] == "on"
    project.ok("instant", "off")
    project.ok("--personal", "instant", "off")
    assert not project.ok("setup")["changed"]


def test_it_brings_an_older_install_up_to_date(project, home):
    old = "/old/ustht hook claude 2>/dev/null || ustht hook claude 2>/dev/null || true"
    put(home / ".claude/settings.json", {"hooks": {"SessionStart": [{"hooks": [{"command": old}]}]}})
    assert "`ustht setup claude`" in project.run("doctor").out
    project.ok("setup", "--yes")
    assert "/old/" not in (home / ".claude/settings.json").read_text()
    assert set(codes(project, "agent", "status")) == {"hooks.never_ran"}


@pytest.mark.parametrize(
    "theirs",
    [
        {},
        {".claude/settings.json": '{\r\n\t"model": "opus",\r\n\t"permissions": {"allow": []}\r\n}'},
        {".gemini/settings.json": '{\n  // mine\n  "hooks": {}\n}\n', ".codex/hooks.json": ""},
        {".codex/rules": None, ".claude/skills": None, ".agents/skills/other/SKILL.md": "x"},
    ],
)
def test_removing_takes_back_exactly_what_was_installed(project, home, theirs):
    for name, content in theirs.items():
        if content is None:
            (home / name).mkdir()
        else:
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_bytes(content.encode())
    before = tree(home)
    project.ok("setup", "--yes", *AGENTS)
    project.ok("setup", "--yes")
    assert project.run("setup", "--remove").status == 1
    kept = [each["path"] for each in project.ok("setup", "--remove", "--yes")["kept"]]
    assert tree(home) == before
    assert {str(home / ".local/share/ustht/personal"), str(project.store)} <= set(kept)
    assert "rm -r" in project.run("setup", "--remove").out


def test_undo_takes_it_back_too(bare, home):
    before = tree(home)
    bare.ok("setup", "--yes")
    bare.ok("undo")
    assert tree(home) == before


def test_a_skills_folder_that_two_agents_share_by_a_link(bare, home):
    (home / ".agents/skills").mkdir(parents=True)
    (home / ".claude/skills").symlink_to(home / ".agents/skills")
    before = tree(home)
    bare.ok("setup", "--yes")
    bare.ok("setup", "--remove", "--yes", "codex")
    assert (home / ".claude/skills/ustht/SKILL.md").exists()
    bare.ok("setup", "--remove", "--yes")
    assert tree(home) == before


def test_uninstalling_from_a_project_says_that_the_setup_stays(project):
    project.ok("setup", "--yes")
    assert "`ustht setup --remove codex`" in project.run("agent", "uninstall", "codex").err
    assert project.ok("agent", "status")["items"][1]["hooks"]


def test_an_agent_cannot_take_it_back(bare, monkeypatch):
    bare.ok("setup", "--yes")
    monkeypatch.setenv("GEMINI_CLI", "1")
    assert bare.json("setup", "--remove", "--yes")["error"]["code"] == "reviewed.persons_only"


def test_another_project_knows_the_install_and_has_nothing_to_review(project, tmp_path):
    (tmp_path / "other").mkdir()
    other = Project(tmp_path / "other")
    other.ok("init")
    other.file("rules", "Prices are in cents")
    other.ok("changes")
    project.ok("setup", "--yes")
    for tool in TELLING:
        Agent(project, tool, tool).start()
    status = other.ok("agent", "status")
    assert status["problems"] == []
    assert all(item["told"] and item["skill"] and item["allowed"] for item in status["items"][:3])
    assert other.ok("changes")["items"] == []
    why = other.ok("why", other.id_of("Prices are in cents"))["items"]
    assert {item["delivery"] for item in why if item["tool"] in TELLING} == {"start"}


def test_hooks_that_went_missing_are_mended_by_setup(project, home):
    project.file("rules", "Prices are in cents")
    project.ok("setup", "--yes", "claude")
    Agent(project).start()
    put(home / ".claude/settings.json", json.dumps({"model": "opus"}))
    assert "`ustht setup claude`" in project.run("status").err


def test_an_agent_that_is_only_installed_is_no_lasting_warning(project):
    def warned_of():
        problems = project.json("status")["problems"]
        return sorted(Path(problem["path"]).parent.name for problem in problems)

    project.ok("setup", "--yes")
    assert warned_of() == [".claude", ".codex", ".gemini"]
    Agent(project).start()
    assert warned_of() == [".codex"]  # which would skip the hooks silently
    project.file("rules", "Use tabs")
    assert "Claude Code, Gemini CLI: at the start" in project.run("why", "tabs").out
