"""Folders nested deeper than Python can recurse."""

import pytest

from tests.hooks.replay import Agent
from tests.project import Project
from ustht_tui.files import disk

DEPTH = 1100
COMMANDS = [
    "status",
    "raw",
    "brief",
    "doctor",
    "recall tabs",
    "search tabs",
    "sortin",
    "mdbase export",
    "undo",
]


@pytest.fixture
def nest():
    """Makes the folders, and removes them afterwards, which pytest can't."""
    tops = []

    def make(top):
        tops.append(top / "d")
        deepest = top.joinpath(*["d"] * DEPTH)
        disk.make_folders(deepest)
        (deepest / "deep.md").write_text("- Never use tabs.\n")
        return deepest

    yield make
    for top in tops:
        disk.remove(top)


@pytest.mark.parametrize("folder", ["", "raw", "export", "mdbase/details", ".tui/work/1", ".tui/history"])
def test_in_the_store_no_command_or_hook_fails(project, nest, folder):
    nest(project.store / folder)
    project.file("rules", "Use tabs")
    project.ok("instant", "on")
    agent = Agent(project)
    assert "Use tabs" in agent.start()
    agent.hears("Never push to main")
    assert project.inbox() == ["Never push to main"]
    for command in COMMANDS:
        assert project.json(*command.split()).get("error", {}).get("code") in (None, "cli.errors_found")
    assert project.ok("purge", project.id_of("Never push to main"), "--dry")["copies"]


def test_what_is_too_deep_in_mdbase_is_reported(project, nest):
    nest(project.store / "mdbase/details")
    assert [problem["code"] for problem in project.ok("status")["problems"]] == ["files.too_deep"]


def test_an_import_takes_what_is_within_reach_and_names_the_rest(project, nest):
    nest(project.path / "docs")
    (project.path / "docs/a.md").write_text("Never push to main.\n")
    answer = project.ok("import", "docs")
    assert [problem["code"] for problem in answer["problems"]] == ["files.too_deep"]
    assert project.filed() == ["Never push to main."]


def test_a_command_can_start_that_deep(project, nest):
    Project(nest(project.path)).ok("add", "From below")
    assert project.inbox() == ["From below"]
