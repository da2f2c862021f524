"""A kill at every write of a change to several of the library's files: it is wholly there or wholly absent."""

import shutil
from itertools import count

import pytest

from tests.library.test_promises import peoples_files
from tests.races.faults import kill, run_with_fault

CHANGES = ["drafts publish lock-owner --yes", "memory merge freeze audit", "skills delete lint", "undo"]


@pytest.mark.parametrize("line", CHANGES)
def test_a_kill_at_any_write(stocked, home, tmp_path_factory, line):
    if line == "undo":
        stocked.ok("skills", "provision")
    saved = {root: tmp_path_factory.mktemp("saved") / "copy" for root in (stocked.path, home)}
    for root, copy in saved.items():
        shutil.copytree(root, copy)

    def state():
        return peoples_files(*saved), sorted(path.suffixes[0] for path in home.rglob("history/*.json"))

    before = state()
    assert stocked.ok(*line.split())["changed"]
    after, outcomes = state(), set()
    for step in count(1):
        for root, copy in saved.items():
            shutil.rmtree(root)
            shutil.copytree(copy, root)
        if run_with_fault(stocked, line.split(), step, kill):
            break
        outcomes.update(notice["code"] for notice in stocked.ok("status").get("notices", ()))
        assert state() in (before, after), f"killed at write {step}"
    assert outcomes == {"files.rolled_back", "files.finished"}
