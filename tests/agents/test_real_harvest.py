"""The logs that the real programs write give each typed decision once."""

import subprocess
from pathlib import Path

import pytest

from tests.agents import real
from tests.harvest.logs import found, item_of

pytestmark = real.needs_agents
TABS, BLUE, LINT = "Never use tabs in code.", "以后按钮都不要用蓝色。", "Always run the linter first."


@pytest.mark.parametrize("tool", real.LOGGING)
def test_resumed_conversations_subfolders_and_what_the_agent_was_told(project, tool, tmp_path):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool)
    project.file("rules", TABS, "Never deploy on Fridays.")
    for folder in (project.path / "子目录", tmp_path / "heron-two"):
        folder.mkdir()
    real.ask(tool, project.path, f"Fix the header. {TABS}")
    real.ask(tool, project.path, BLUE, resume=True)
    real.ask(tool, project.path, f"{LINT} /ustht ignore", resume=True)
    real.ask(tool, project.path / "子目录", BLUE)
    real.ask(tool, tmp_path / "heron-two", LINT)
    assert found(project) == {BLUE: 2, TABS: 1}
    assert (item_of(project, TABS)["told"], project.ok("harvest")["unknown_records"]) == (1, 0)


@pytest.mark.parametrize("tool", ["claude", "codex"])
def test_a_fork_repeats_nothing(project, tool, monkeypatch):
    real.ask(tool, project.path, TABS)
    usual, (log,) = real._arguments(tool, BLUE, True), Path.home().glob(f".{tool}/*s/**/*-*.jsonl")
    forking = {"--continue": ["--continue", "--fork-session"], "resume": ["fork"], "--last": [log.stem[-36:]]}
    monkeypatch.setattr(
        real, "_arguments", lambda *_: [w for word in usual for w in forking.get(word, [word])]
    )
    real.ask(tool, project.path, BLUE)
    assert found(project) == {BLUE: 1, TABS: 1}
    assert project.ok("harvest")["conversations"] == 2
