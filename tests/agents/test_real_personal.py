"""A personal rule reaches the real programs' model, in a project that doesn't have it."""

import subprocess

import pytest

from tests.agents.real import TOOLS, ask, needs_agents

pytestmark = [needs_agents, pytest.mark.parametrize("tool", TOOLS)]


def test_it_arrives_once_and_so_does_a_change(project, tool):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool)
    project.file("rules", "Serve on port 3000", "用中文回答我")
    project.ok("scope", project.id_of("用中文回答我"), "--everywhere")
    first = ask(tool, project.path, "Fix the header.")
    assert first.count("用中文回答我") == 1 and "the project's rule wins" in first

    project.ok("approve", project.ok("add", "Keep answers short")["id"], "--everywhere")
    assert "- Keep answers short" in ask(tool, project.path, "ok, go on", resume=True)
