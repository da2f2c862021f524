"""A kill or an error at every write of a move: the rule is in one store, once, and still reviewed."""

import errno
import shutil
from itertools import count

import pytest

from tests.personal.conftest import rule
from tests.races.faults import fail, kill, run_with_fault
from ustht_tui.store.races import unsettled

RULE = "Answer me in Chinese"


def places(project):
    """The stores that have the rule. Nothing waits for review in either."""
    found = []
    for session in project.session().each_store():
        found += [session.store.name for entry in session.read_store().filed() if entry.text == RULE]
        assert not session.review().waiting
    return found


@pytest.mark.parametrize(
    ("command", "fault"),
    [("scope {id} --everywhere", kill), ("undo", kill), ("scope {id} --here", fail(errno.ENOSPC))],
)
def test_a_move_is_whole_or_absent(project, other, personal, home, tmp_path, monkeypatch, command, fault):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    id = rule(project, RULE)
    if "--everywhere" in command:
        personal.ok("init")
        project.ok("brief", "--write", "AGENTS.md", "--keep")
    else:
        project.ok("scope", id, "--everywhere")
    start = places(project)
    saved = {
        folder: shutil.copytree(folder, tmp_path / f"{folder.name}.saved") for folder in (project.path, home)
    }
    words = command.format(id=id).split()
    seen = set()
    for step in count(1):
        for folder, copy in saved.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
        answer = run_with_fault(project, words, step, fault)
        (project, other)[step % 2].ok("status")  # any project's next command mends it
        found = places(project)
        assert len(found) == 1, step
        seen.update(found)
        if "--everywhere" in command:
            assert (RULE in (project.path / "AGENTS.md").read_text()) == (found == ["project"]), step
        elif command == "undo" and found == start:  # it can still be undone
            project.ok("undo")
            assert places(project) == ["project"], step
        if answer and not answer["reached"]:
            break
    assert seen == {"project", "personal"}
