"""An imported rule reaches the real programs' model once, and no longer once it has ended."""

import subprocess

import pytest

from tests.agents.real import TOOLS, ask, needs_agents
from tests.hooks.test_loaded import share

pytestmark = [needs_agents, pytest.mark.parametrize("tool", TOOLS)]


@pytest.mark.parametrize("how", ["link", "link back", "import", "copy"])
def test_each_rule_arrives_once_and_a_superseded_one_not_at_all(project, tool, how):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    share(project, how)
    project.ok("agent", "install", tool)
    project.ok("import", "CLAUDE.md", "AGENTS.md")
    project.capture("09:00", "Push only to the heron branch.")
    old = project.id_of("Never push to **main**.")
    project.ok("supersede", old, project.id_of("Push only to the heron branch."), "--in-source")
    sent = ask(tool, project.path, "Hello")
    assert "**main**" not in sent and "[/ustht]" in sent
    copies = 1
    if (tool, how) == ("copilot", "import"):  # it loads AGENTS.md itself, and again through the import
        copies = 2
    for words in ("the heron branch", "commit build output", "make lint  # quick", "bump the version"):
        assert sent.count(words) == copies, words


def test_a_promoted_rule_arrives_once(project, tool):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool)
    project.file("rules", "Push only to the heron branch.")
    project.ok("promote", project.id_of("Push only to the heron branch."), "--to", "rule")
    assert ask(tool, project.path, "Hello").count("the heron branch") == 1
