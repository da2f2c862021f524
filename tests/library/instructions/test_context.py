"""tests/agents holds the same rows against the real programs."""

import json
import os
import tomllib
import unicodedata

import pytest

from ustht_tui.agents.claude.projects import slug_of


def states(rows):
    return [(name, row["loaded"], row["reason"]) for name, row in rows.items()]


def test_each_row_says_when_and_why(repo):
    repo.put("CLAUDE.local.md", "@docs/style.md\n")
    repo.put(".claude/rules/ui.md", "---\npaths:\n  - ui/**\n---\nRound corners.\n")
    for name in ("docs/style.md", "AGENTS.md", "AGENTS.override.md", "api/CLAUDE.md"):
        repo.put(name, "Text\n")
    assert states(repo.context("claude")) == [
        ("CLAUDE.local.md", "start", "in this folder"),
        ("docs/style.md", "start", "imported by CLAUDE.local.md:1"),
        (".claude/rules/ui.md", "on-demand", "for files that match ui/**"),
        ("api/CLAUDE.md", "on-demand", "once it works in api"),
        ("AGENTS.md", "never", "CLAUDE.local.md turns AGENTS.md off"),
        ("AGENTS.override.md", "never", "this tool neither reads nor imports that file"),
    ]
    assert repo.context("codex")["AGENTS.md"]["reason"] == "hidden by AGENTS.override.md"


def test_codex_cuts_the_whole_chain_at_its_own_setting(repo, home):
    repo.put(home / ".codex/config.toml", "project_doc_max_bytes = 25\n")
    repo.put("AGENTS.md", "规则一\n")
    repo.put("api/AGENTS.md", "规则二\n规则三\n规则四\n")
    row = repo.below("api").ok("context", "codex", "--show", "api/AGENTS.md")["items"][0]
    assert (row["cut_line"], row["text"]) == (2, "规则二\n规")


def test_without_a_tool_they_are_compared_and_those_not_run_are_marked(repo):
    repo.put("AGENTS.md", "Be brief\n")
    repo.put(".cursor/rules/old.md", "Text\n")
    answer = repo.ok("context")
    assert (answer["tokens"]["codex"], answer["tokens"]["gemini"]) == (2, 0)
    assert {item["tool"] for item in answer["items"] if item["from_docs"]} == {"cursor"}
    assert repo.context("cursor")[".cursor/rules/old.md"]["loaded"] == "never"
    assert repo.ok("rules", "show", "old")["tokens"] == 0


def test_skills_past_the_budget_keep_only_their_names(repo):
    repo.put(".claude/settings.json", '{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "6600"}}')
    repo.skill(".claude/skills/a", "Use when " + "x" * 40)
    repo.skill(".claude/skills/b", "Use when " + "x" * 60)
    rows = repo.context("claude", "--sort", "cost")
    assert [(name, row["cut_line"]) for name, row in rows.items()] == [("a", None), ("b", 3)]


@pytest.mark.parametrize(
    ("tool", "folder", "file", "before", "setting"),
    [
        ("claude", ".claude", ".claude/settings.local.json", '{"a": 1}', {"skillOverrides": {"ship": "off"}}),
        ("gemini", ".agents", ".gemini/settings.json", "", {"skills": {"disabled": ["ship"]}}),
    ],
)  # fmt: skip
def test_a_skill_is_switched_through_its_tools_setting(repo, tool, folder, file, before, setting):
    repo.skill(f"{folder}/skills/ship")
    repo.put(file, before)
    repo.ok("skills", "set", "ship", "--enabled", "off", "--tool", tool)
    assert json.loads(repo.text(file)) == json.loads(before or "{}") | setting
    assert repo.context(tool)["ship"]["loaded"] == "never"
    repo.ok("skills", "set", "ship", "--enabled", "on", "--tool", tool)
    assert repo.context(tool)["ship"]["loaded"] == "start"


@pytest.mark.parametrize(
    "before",
    [
        "",
        '# mine\nmodel = "x"\n\n[skills]\nother = 1\n\n[tui]\na = 1\n',
        "skills.config = []\n",
        "skills = { other = 1 }\n",
    ],
)
def test_codex_keeps_the_rest_of_its_config(repo, home, before):
    skill, config = repo.skill(".codex/skills/ship"), repo.put(home / ".codex/config.toml", before)
    repo.ok("skills", "set", "ship", "--enabled", "off")
    assert tomllib.loads(config.read_text())["skills"]["config"] == [{"path": str(skill), "enabled": False}]
    assert ("# mine" in config.read_text()) == ("# mine" in before)
    assert (repo.ok("skills", "show", "ship")["loading"], repo.ok("skills")["tokens"]) == (
        "never",
        {"codex": 0},
    )
    repo.ok("skills", "set", "ship", "--enabled", "on")
    assert repo.context("codex")["ship"]["loaded"] == "start"


def test_a_skill_is_switched_in_geminis_commented_settings(repo):
    repo.skill(".gemini/skills/ship")
    path = repo.put(".gemini/settings.json", '// ours\n{\n  "theme": "dark" /* why */\n}\n')
    for state, loaded in (("off", "never"), ("on", "start")):
        repo.ok("skills", "set", "ship", "--enabled", state)
        assert repo.context("gemini")["ship"]["loaded"] == loaded
        assert (path.read_text().count("// ours"), path.read_text().count("/* why */")) == (1, 1)


@pytest.mark.parametrize(
    ("folder", "name", "text"),
    [
        (".claude/skills", ".claude/settings.local.json", "// not allowed here\n{}\n"),
        (".gemini/skills", ".gemini/settings.json", '{"skills": []}'),
        (".gemini/skills", ".gemini/settings.json", "{"),
        (".codex/skills", "~/.codex/config.toml", "skills = 1\n"),
        (".codex/skills", "~/.codex/config.toml", "[skills.config]\n"),
        (".codex/skills", "~/.codex/config.toml", "[skills\n"),
    ],
)
def test_settings_that_the_agent_cannot_read_are_left_alone(repo, folder, name, text):
    repo.skill(f"{folder}/ship")
    repo.put(os.path.expanduser(name), text)
    assert (
        repo.json("skills", "set", "ship", "--enabled", "off")["error"]["code"] == "skills.unusable_settings"
    )


def test_commands_are_skills_and_the_usual_extras_are_no_fault(repo, home):
    repo.put(".claude/commands/git/ship.md", "Ship it.\n")
    repo.put(".claude/commands/git/other.md", "Other.\n")
    repo.skill(".claude/skills/pdf")
    repo.put(".claude/skills/pdf/reference.md", "Text\n")
    repo.skill(home / ".claude/skills/synced/account/docx")
    assert repo.faults() == []
    repo.ok("skills", "delete", "git:other")
    assert [item["id"] for item in repo.below("api").ok("skills")["items"]] == ["git:ship", "pdf", "docx"]


def test_the_memory_folder_is_the_one_that_claude_uses(repo, home, monkeypatch):
    def loaded(project):
        return [row["path"] for row in project.context("claude").values() if row["loaded"] == "start"]

    usual = repo.put(home / ".claude/projects" / slug_of(repo.path) / "memory/MEMORY.md", "- a\n")
    repo.put(".claude/memory/MEMORY.md", "- [team](team.md)\n")
    repo.put(".claude/memory/team.md", "Deploys are on Tuesdays.\n")
    repo.put(".claude/settings.json", '{"autoMemoryDirectory": ".claude/memory"}')
    assert (loaded(repo), [item["id"] for item in repo.ok("memory")["items"]]) == ([str(usual)], ["team"])
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "config"))
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "work")
    named = repo.put(home / "config/projects/work/memory/MEMORY.md", "- b\n")
    assert loaded(repo) == [str(named)]
    assert slug_of(unicodedata.normalize("NFD", "/café")) == "-caf-"


def test_our_brief_is_a_row_once_its_hook_is_installed(repo):
    repo.ok("init")
    repo.capture("09:00", "按钮不要用蓝色", "rules")
    repo.ok("sortin")
    assert repo.context("gemini")["ustht brief"]["loaded"] == "never"
    repo.ok("agent", "install", "gemini")
    row = repo.ok("context", "gemini", "--show", "ustht brief")["items"][0]
    assert (row["loaded"], "按钮不要用蓝色" in row["text"]) == ("start", True)
    assert repo.below("api").context("gemini")["ustht brief"]["loaded"] == "never"


async def test_the_view_shows_the_cut_changes_tool_and_switches_a_skill(repo):
    repo.ok("init")
    repo.put("CLAUDE.md", "<!-- 给人看的 -->\n按钮不要用蓝色\n")
    repo.put("AGENTS.md", "".join(f"- 第 {n} 条规则\n" for n in range(1, 2000)))
    repo.skill(".claude/skills/ship", "Use when " + "shipping " * 30)
    async with repo.open() as app:
        await app.press("C", "enter")
        assert "按钮不要用蓝色" in app.screen and "给人看的" not in app.screen
        await app.press("escape", "S", "t")
        assert repo.context("claude")["ship"]["loaded"] == "never"
        await app.press("t")
        assert repo.context("claude")["ship"]["loaded"] == "start"
        await app.press("tab")
        assert f"cut at line {repo.context('codex')['AGENTS.md']['cut_line']}: the agent" in app.screen
