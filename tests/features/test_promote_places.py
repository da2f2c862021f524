"""`promote --to rule` writes where the agents that are set up read."""

from pathlib import Path

import pytest

from ustht_tui.agents.loading.readers import chain_of
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.conversations.delivery import plan_start

RULE = "Never force push"


def promoted(project, *tools, paths=None, name="push"):
    (project.path / ".cursor/rules").mkdir(parents=True)
    for tool in tools:
        project.ok("agent", "install", tool)
    project.file("rules", RULE)
    if paths:
        project.ok("scope", project.id_of(RULE), "--paths", paths)
    answer = project.ok("promote", project.id_of(RULE), "--to", "rule", "--name", name)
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


def times_sent(project, tool, text):
    files = "".join(row.text for row in chain_of(tool, project.path).rows if row.loaded == "start")
    delivery = plan_start(project.session(), AGENTS[tool])
    return files.count(text) + sum(text in entry.text for entry in delivery.told)


@pytest.mark.parametrize("paths", [None, "api/**"])
@pytest.mark.parametrize("tool", ["claude", "codex", "gemini"])
def test_a_rule_that_stays_in_mdbase_arrives_once(project, tool, paths):
    (name,) = promoted(project, tool, paths=paths, name="never-force")
    assert times_sent(project, tool, RULE) == 1
    (project.path / name).unlink()
    assert times_sent(project, tool, RULE) == 1


@pytest.mark.parametrize(
    ("document", "is_told"),
    [
        ("# Rules\n\n- Be brief\n- Use tabs\n", False),
        ("\ufeff# Rules\r\n* Use\r\n  tabs\r\n", False),
        ("## Never\n- Push\n## Style\n- Use tabs\n", False),
        ("## Never\n### Style\n- Use tabs\n", True),
        ("In Makefiles:\n\n- Use tabs\n", True),
        ("**禁止**\n- Use tabs\n", True),
        ("- In Go files\n  - Use tabs\n", True),
        ("- Use tabs\n  unless the file has spaces\n", True),
        ("```\nUse tabs\n```\n<!--\n- Use tabs\n-->\n", True),
    ],
)
def test_a_copy_counts_only_where_it_means_the_same(project, document, is_told):
    project.file("rules", "Use tabs")
    (project.path / "CLAUDE.md").write_bytes(document.encode())
    assert bool(plan_start(project.session(), AGENTS["claude"]).told) == is_told
