import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from ustht_tui.commands.parser import parse
from ustht_tui.config.places import template

SKILL = template("agent/ustht/SKILL.md")
FOLDERS = {"claude": ".claude", "codex": ".agents", "gemini": ".gemini", "cursor": ".cursor"}


def skill_of(project, tool="claude"):
    return project.path / FOLDERS[tool] / "skills/ustht/SKILL.md"


@pytest.mark.parametrize("tool", FOLDERS)
def test_the_skill_goes_where_the_tool_looks_and_is_valid(project, tool):
    project.ok("agent", "install", tool)
    validator = Path(sys.executable).with_name("agentskills")
    checked = subprocess.run([validator, "validate", skill_of(project, tool).parent], capture_output=True)
    assert checked.returncode == 0, checked.stderr
    assert not project.ok("agent", "install", tool)["changed"]


def test_the_skill_passes_our_own_checks(project):
    project.ok("rules", "new", "releases", "--tool", "claude", "--text", "Always publish.")
    project.ok("agent", "install", "claude")
    assert project.ok("skills", "check")["items"] == []


@pytest.mark.parametrize("line", re.findall(r"`ustht ([^`]+)`", SKILL), ids=lambda line: line[:24])
def test_every_command_in_the_skill_parses(line):
    command, _ = parse(shlex.split(line))
    assert line.startswith(command.name)


def test_instant_mode_is_offered_not_imposed(project):
    assert "--instant" in project.run("agent", "install", "codex").err
    assert project.ok("status")["instant"] == "off"
    assert project.run("agent", "install", "codex", "--instant").err == ""
    assert project.ok("status")["instant"] == "on"


def test_one_command_sets_up_a_new_project(bare):
    assert bare.ok("agent", "install", "claude", "--instant", "--dry")["changed"]
    assert list(bare.path.iterdir()) == []
    bare.ok("agent", "install", "claude", "--instant")
    assert skill_of(bare).exists() and bare.ok("status")["instant"] == "on"


def test_nothing_is_installed_if_instant_mode_cannot_be_turned_on(project):
    project.ok("skill", "off")
    assert project.run("agent", "install", "claude", "--instant").status == 1
    assert not skill_of(project).exists()


def test_uninstalling_removes_only_that_skill(project):
    for tool in ("claude", "cursor"):
        project.ok("agent", "install", tool)
    neighbour = skill_of(project).parent.with_name("other")
    neighbour.mkdir()
    project.ok("agent", "uninstall", "claude")
    assert list(neighbour.parent.iterdir()) == [neighbour] and skill_of(project, "cursor").exists()
    assert not project.ok("agent", "uninstall", "claude")["changed"]


def test_a_file_beside_the_skill_stays(project):
    project.ok("agent", "install", "claude")
    (notes := skill_of(project).with_name("notes.md")).write_text("mine")
    project.ok("agent", "uninstall", "claude")
    assert list(notes.parent.iterdir()) == [notes]


def test_replacing_an_edited_skill_can_be_undone(project):
    project.ok("agent", "install", "claude")
    skill_of(project).write_text(SKILL + "Mine.\n")
    project.ok("agent", "install", "claude")
    assert skill_of(project).read_text() == SKILL
    project.ok("undo")
    assert skill_of(project).read_text() == SKILL + "Mine.\n"


@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_another_skill_of_the_same_name_is_left_alone(project, verb):
    skill_of(project).parent.mkdir(parents=True)
    skill_of(project).write_text("mine")
    assert project.json("agent", verb, "claude")["error"]["code"] == "agent.not_ours"
    assert skill_of(project).read_text() == "mine"


def test_a_link_out_of_the_project_is_not_followed(project, home):
    (project.path / ".claude").symlink_to(home)
    assert project.json("agent", "install", "claude")["error"]["code"] == "agent.leaves_project"
