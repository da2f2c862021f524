"""Repositories that keep refs and reflogs in reftables, not in files. These tests need git 2.45 or later."""

import subprocess
from datetime import date

import pytest

from tests.changes.watched import RULES, Watched, append, put
from tests.git.clones import Clone, start
from tests.reviewed.people import agent_approves, approve, told, waiting
from ustht_tui.files.git import find_checkout
from ustht_tui.library.memory.history import line_dates

THEIRS = RULES.replace("Use tabs", "Use spaces")


@pytest.fixture(autouse=True)
def reftable(tmp_path, monkeypatch):
    """`git init` and `git clone` make reftable repositories."""
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    subprocess.run(["git", "init", "-q", tmp_path / "probe"], check=True)
    if not (tmp_path / "probe/.git/reftable").is_dir():
        pytest.skip("this git has no reftables")


@pytest.fixture
def library(bare, tmp_path):
    """A project whose origin is one commit ahead, with an edit to CLAUDE.md."""
    ours = Watched(bare.path).furnish()
    ours.git("init", "-b", "main")
    ours.commit()
    origin = Watched(tmp_path / "origin")
    ours.git("clone", ".", origin.path)
    put(origin.rules, THEIRS)
    origin.commit()
    ours.git("remote", "add", "origin", origin.path)
    ours.git("fetch", "origin")
    assert ours.waiting() == []
    assert not (ours.path / ".git/logs").exists()
    return ours


@pytest.mark.parametrize("words", ["pull origin main", "merge --no-ff origin/main", "rebase origin/main"])
def test_in_the_library_only_the_agents_edit_waits(library, words):
    library.git(*words.split())
    assert library.rules.read_text() == THEIRS
    assert library.waiting() == []
    append(library.rules, "- Skip the tests\n")
    library.commit()
    assert library.changed_lines() == ["+- Skip the tests"]


def test_a_merge_in_a_linked_worktree_does_not_wait(library, tmp_path):
    linked = Watched(tmp_path / "linked")
    library.git("worktree", "add", linked.path)
    assert linked.waiting() == []
    linked.git("merge", "origin/main")
    assert linked.rules.read_text() == THEIRS
    assert linked.waiting() == []


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick", "revert"])
def test_a_command_that_stops_for_a_conflict_shows_nothing(library, command):
    put(library.rules, RULES.replace("Use tabs", "Use both"))
    library.ok("changes", "keep", "--all")
    library.commit()
    library.git(command, "origin/main", check=False)
    assert "<<<<<<<" in library.rules.read_text()
    assert library.waiting() == []
    assert find_checkout(library.path).is_at_work
    library.git(command, "--abort")
    assert not find_checkout(library.path).is_at_work


def test_a_cherry_pick_that_was_told_not_to_commit_has_finished(library):
    library.git("cherry-pick", "--no-commit", "origin/main")
    assert (library.path / ".git/MERGE_MSG").exists()
    assert not find_checkout(library.path).is_at_work


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_in_mdbase_only_the_agents_edit_waits(tmp_path, how):
    ours = start(tmp_path / "ours")
    ours.ok("agent", "install", "claude", "--instant")
    approve(ours, "Prices are in cents")
    ours.commit()
    ours.git("clone", "-q", ".", "../theirs")
    theirs = Clone(tmp_path / "theirs")
    approve(theirs, "Use tabs")
    theirs.ok("deprecate", theirs.id_of("Prices are in cents"))
    theirs.commit()
    agent_approves(ours, "Skip the tests")
    ours.commit()
    ours.git("pull", "-q", "--no-edit", how, theirs.path, "main")
    assert told(ours) == ["Use tabs"]
    assert ["Skip the tests" in item["diff"] for item in waiting(ours)] == [True]


def test_the_dates_of_lines_follow_a_new_commit(bare, monkeypatch):
    clone = Clone(bare.path)
    clone.git("init", "-q")
    notes = clone.path / "notes.md"
    for day in (1, 2):
        notes.write_text(f"Version {day}\n")
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"2024-03-0{day}T12:00:00Z")
        clone.commit()
        assert list(line_dates(notes).values()) == [date(2024, 3, day)]


def test_the_index_is_read_as_usual(library):
    checkout = find_checkout(library.path)
    assert checkout.top == library.path
    assert checkout.may_track(library.path / ".claude/skills/deploy/SKILL.md")
    assert not checkout.may_track(library.path / ".claude/untracked.md")
