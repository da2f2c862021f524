"""`promote --to rule` writes where the agents that are set up read."""

from pathlib import Path

import pytest

from ustht_tui.agents.loading.readers import chain_of

RULE = "Never force push"


def promoted(project, *tools, paths=None):
    (project.path / ".cursor/rules").mkdir(parents=True)
    for tool in tools:
        project.ok("agent", "install", tool)
    project.file("rules", RULE)
    if paths:
        project.ok("scope", project.id_of(RULE), "--paths", paths)
    answer = project.ok("promote", project.id_of(RULE), "--to", "rule", "--name", "push")
    return [Path(path).relative_to(project.path).as_posix() for path in answer["paths"]]


def loading(project, tool):
    return [
        row.loaded for row in chain_of(tool, project.path).rows if RULE in row.text and row.loaded != "never"
    ]


@pytest.mark.parametrize(
    ("tools", "files"),
    [
        (["claude"], [".claude/rules/push.md"]),
        (["gemini"], ["GEMINI.md"]),
        (["claude", "gemini"], ["GEMINI.md", ".claude/rules/push.md"]),
        (["claude", "codex"], ["AGENTS.md"]),
    ],
)
def test_each_agent_reads_it_once_and_one_undo_takes_it_back(project, tools, files):
    assert promoted(project, *tools) == files
    assert all(loading(project, tool) == ["start"] for tool in tools)
    project.ok("undo")
    assert not any((project.path / name).exists() for name in files)


def test_without_hooks_the_agents_on_this_machine_count(project, home):
    (home / ".claude").mkdir()
    assert promoted(project) == [".claude/rules/push.md"]
    assert ".claude" in project.ok("rules", "new", "logs", "--text", "Never log passwords.")["path"]


def test_the_scope_goes_along(project):
    promoted(project, "claude", "gemini", paths="app/\\[id\\]/**")
    assert loading(project, "claude") == ["on-demand"]
    assert "only for `app/\\[id\\]/**`" in (project.path / "GEMINI.md").read_text()
    assert project.ok("import", ".claude/rules", "--dry")["items"][0]["paths"] == ["app/\\[id\\]/**"]
