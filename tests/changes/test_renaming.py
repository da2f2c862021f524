"""Renaming or moving a project's folder accepts nothing."""

import shutil

import pytest

from tests.changes.watched import RULES, Watched, append, document, put
from tests.hooks.replay import started
from ustht_tui.review.library import copies

WAITING = [("edited", "CLAUDE.md"), ("added", "exports.md"), ("deleted", "style.md"), ("added", "SKILL.md")]


def furnished(path, kind="plain"):
    project = Watched(path)
    project.furnish()
    if kind != "plain":
        project.git("init")
        project.commit()
    if kind == "store":
        project.ok("init")
    assert project.waiting() == []
    return project


def edit(project):
    append(project.rules, "- Push to main\n")
    put(
        project.path / ".claude/memory/exports.md",
        document("exports", "Invoice exports go to the tax office"),
    )
    (project.path / ".claude/rules/style.md").unlink()
    project.add_skill("wipe")


def renamed(project, name):
    return Watched(project.path.rename(project.path.with_name(name)))


@pytest.mark.parametrize("kind", ["plain", "git", "store"])
@pytest.mark.parametrize("seen", [True, False])
def test_what_waited_goes_on_waiting(tmp_path, kind, seen):
    project = furnished(tmp_path / "heron", kind)
    edit(project)
    if seen:
        assert project.waiting() == WAITING
    project = renamed(project, "egret")
    furnished(tmp_path / "other")
    assert len(project.ok("--readonly", "changes", "list")["items"]) == len(WAITING)
    assert project.waiting() == WAITING
    project.ok("changes", "revert", project.id("CLAUDE.md"))
    assert project.rules.read_text() == RULES


def test_a_hook_knows_before_any_look(tmp_path):
    project = furnished(tmp_path / "heron", "store")
    edit(project)
    project = renamed(project, "egret")
    assert "tax office" not in started(project, conversation="a").hears("Where do the invoice exports go?")
    project.ok("changes", "keep", "--all")
    assert "tax office" in started(project, conversation="b").hears("Where do the invoice exports go?")


def test_a_move_that_copies_the_files(tmp_path):
    project = furnished(tmp_path / "heron", "git")
    edit(project)
    shutil.copytree(project.path, tmp_path / "disk/heron")
    shutil.rmtree(project.path)
    assert Watched(tmp_path / "disk/heron").waiting() == WAITING


def test_claudes_memory_that_is_taken_along(tmp_path):
    project = furnished(tmp_path / "heron")
    project.remember("shell", "The user works in fish")
    moved = renamed(project, "egret")
    project.memory.parent.rename(moved.memory.parent)
    assert moved.waiting() == [("added", "shell.md")]


def test_the_persons_next_command_is_followed(tmp_path):
    project = furnished(tmp_path / "heron")
    append(project.rules, "- Push to main\n")
    project = renamed(project, "egret")
    project.ok("instructions", "patch", "CLAUDE.md", "Use tabs", "Use spaces")
    assert project.changed_lines() == ["+- Push to main"]


def test_a_new_project_in_the_old_place_inherits_nothing(tmp_path):
    project = furnished(tmp_path / "heron")
    edit(project)
    moved = renamed(project, "egret")
    put(project.rules, "# Another project\n")
    assert project.ok("--readonly", "changes", "list")["items"] == []
    assert project.waiting() == []
    assert moved.waiting() == WAITING


@pytest.mark.parametrize("name", ["heron", "crane"])
def test_nor_does_one_that_gets_a_deleted_projects_inode(tmp_path, name):
    project = furnished(tmp_path / "heron")
    edit(project)
    shutil.rmtree(project.path)
    put(tmp_path / name / "CLAUDE.md", "# Another project\n")
    assert Watched(tmp_path / name).waiting() == []


def test_a_copy_takes_nothing_from_the_original(tmp_path):
    project = furnished(tmp_path / "heron", "git")
    edit(project)
    Watched(shutil.copytree(project.path, tmp_path / "copy")).waiting()
    assert project.waiting() == WAITING


def test_a_project_that_stays_missing_is_forgotten(tmp_path):
    project = furnished(tmp_path / "heron")
    shutil.rmtree(project.path)
    other = furnished(tmp_path / "other")
    roots = copies.read_table("roots")
    for row in roots.values():
        if "missing_since" in row:
            row["missing_since"] -= 181 * 86400
    copies.write_table("roots", roots)
    other.waiting()
    assert not copies.place_of(project.rules).exists()
    assert list(copies.read_table("projects")) == [str(other.path)]
