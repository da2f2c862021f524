"""Folders nested deeper than Python can recurse."""

import os
import subprocess

import pytest

from tests.changes.watched import Watched, document
from tests.harvest.logs import Codex, found
from tests.hooks.replay import started
from ustht_tui.config.places import data_folder

LEVELS = 1100
PLACES = {
    "project": ("instructions", lambda project: project.path / "src"),
    "skill": ("skills", lambda project: project.skills / "deploy/references"),
    "rules": ("rules", lambda project: project.path / ".claude/rules"),
    "memory": ("memory", lambda project: project.memory),
    "cards": ("cards", lambda project: data_folder() / "cards"),
}


@pytest.fixture
def nest():
    """Makes the folders, and removes them again, since pytest's own clean-up recurses."""
    made = []

    def make(top):
        top.mkdir(parents=True, exist_ok=True)
        for level in range(1, LEVELS + 1):
            made.append(f"{top}{'/d' * level}")
            os.mkdir(made[-1])
        with open(f"{made[-1]}/CLAUDE.md", "w") as file:
            file.write(document("deep", "Far below"))

    yield make
    os.unlink(f"{made[-1]}/CLAUDE.md")
    for folder in reversed(made):
        os.rmdir(folder)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("in_git", [False, True])
def test_the_limit_is_reported_and_the_rest_is_read(project, nest, place, in_git):
    watched = Watched(project.path).furnish()
    if in_git:
        subprocess.run(["git", "init", "-q", project.path], check=True)
    source, folder = PLACES[place]
    nest(folder(watched))
    assert "library.too_deep" in [problem["code"] for problem in watched.ok(source, "check")["items"]]
    assert watched.waiting() == []
    assert watched.ok("search", "Helix")["items"]
    assert watched.ok("recall", "Helix")["items"]
    assert watched.ok("context", "claude")["items"]
    assert "library.too_deep" in watched.run("--json", "doctor").out
    assert started(watched)


def test_deleting_a_skill_leaves_what_is_too_deep(project, nest):
    watched = Watched(project.path).furnish()
    nest(watched.skills / "deploy/references")
    notices = watched.ok("skills", "delete", "deploy")["notices"]
    assert "skills.left_behind" in [notice["code"] for notice in notices]
    assert watched.ok("skills", "list")["items"] == []


def test_harvest_reads_the_logs_beside_them(project, nest):
    log = Codex(project.path).say("From now on, never use inline styles.")
    nest(log.path.parent)
    assert found(project) == {"From now on, never use inline styles.": 1}
