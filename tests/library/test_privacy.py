"""What one tool remembers reaches another only once the person has said so."""

import os
import subprocess
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.hooks.replay import started
from tests.project import USTHT
from ustht_tui.config.settings import user_config

LEAVE = "User is on medical leave, so the release schedule slips"
QUESTION = "What about the release schedule?"
SIGNS = {"claude": "CLAUDE_CODE_SESSION_ID", "gemini": "GEMINI_CLI", "codex": "CODEX_CI", "other": "AI_AGENT"}
READING = [
    ("recall", "release schedule"),
    ("search", "schedule"),
    ("memory", "list"),
    ("memory", "list", "--all"),
    ("memory", "show", "absence"),
    ("memory", "show", "MEMORY.md"),
    ("memory", "delete", "absence", "--dry"),
    ("memory", "promote", "absence", "--to", "rule", "--dry"),
    ("memory", "new", "dates", "--text", "The release schedule is on the wiki", "--force", "--dry"),
]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def output(project, *words):
    return "".join(project.run(*words)[1:]) + project.run("--json", *words).out


@pytest.fixture
def remembered(project):
    project.ok("memory", "new", "absence", "--type", "project", "--text", LEAVE)
    return project


@pytest.mark.parametrize("words", READING, ids=" ".join)
@pytest.mark.parametrize("tool", ["gemini", "other"])
def test_a_command_shows_claudes_memory_to_no_other_agent(remembered, monkeypatch, words, tool):
    assert "medical" in output(remembered, *words)
    monkeypatch.setenv(SIGNS[tool], "1")
    said = output(remembered, *words)
    assert "medical" not in said
    assert f'readers = ["{tool}"]' in said
    write(user_config(), f'[memory]\nreaders = ["{tool}"]\n')
    assert "medical" in output(remembered, *words)


@pytest.mark.parametrize("words", READING, ids=" ".join)
def test_claude_reads_its_own(remembered, monkeypatch, words):
    monkeypatch.setenv(SIGNS["claude"], "1")
    said = output(remembered, *words)
    assert "medical" in said
    assert "readers" not in said


def test_context_shows_claudes_index_to_claude_alone(remembered, monkeypatch):
    index = next(
        row["path"] for row in remembered.ok("context", "claude")["items"] if row["kind"] == "memory"
    )
    monkeypatch.setenv(SIGNS["claude"], "1")
    assert "medical" in output(remembered, "context", "claude", "--show", index)
    monkeypatch.setenv(SIGNS["gemini"], "1")
    assert "medical" not in output(remembered, "context", "claude", "--show", index)
    assert "readers" in output(remembered, "context")


def test_the_prompt_hook_tells_it_to_claude_alone(remembered):
    assert "medical" in started(remembered, "claude", "a").hears(QUESTION)
    assert "medical" not in started(remembered, "gemini", "b").hears(QUESTION)
    write(user_config(), 'memory.readers = "all"\n')
    assert "medical" in started(remembered, "gemini", "c").hears(QUESTION)


@pytest.mark.parametrize("sign", ["CLAUDE_CODE_SESSION_ID", "CLAUDECODE", "GEMINI_CLI", "UNKNOWN_CLIENT"])
async def test_mcp_gives_it_to_claude_alone(remembered, sign):
    environment = {**os.environ, sign: "1"}
    server = StdioServerParameters(command=USTHT, args=["mcp"], cwd=remembered.path, env=environment)
    async with Client(server) as client:
        said = (await client.call_tool("recall", {"text": QUESTION})).content[0].text
    is_claude = sign == "CLAUDE_CODE_SESSION_ID"
    assert ("medical" in said) == is_claude
    assert ("readers" in said) != is_claude


def test_a_project_cannot_allow_it(remembered):
    remembered.write("config.toml", 'memory.readers = ["all"]\n')
    assert "medical" not in started(remembered, "gemini").hears(QUESTION)
    assert remembered.ok("config")["problems"][0]["code"] == "config.user_only"


def test_a_misspelt_reader_is_reported(project):
    write(user_config(), 'memory.readers = ["Codex", "gemni"]\n')
    assert "Did you mean gemini?" in project.ok("config")["problems"][0]["message"]


def test_naming_the_folder_changes_nothing(remembered, monkeypatch):
    folder = Path(remembered.ok("memory", "list")["items"][0]["path"]).parent
    monkeypatch.setenv(SIGNS["codex"], "1")
    assert remembered.ok("memory", "list", "--root", folder)["items"] == []


def test_a_folder_of_no_tool_reaches_no_agent(project, tmp_path):
    write(user_config(), f'library.memory = "{tmp_path / "notes"}"\n')
    project.ok("memory", "new", "absence", "--type", "project", "--text", LEAVE)
    assert "medical" in output(project, "recall", "release schedule")
    assert "medical" not in started(project, "claude").hears(QUESTION)


@pytest.mark.parametrize(
    ("name", "owner"),
    [(".gemini/GEMINI.md", "gemini"), (".claude/rules/me.md", "claude"), (".codex/AGENTS.md", "codex")],
)
def test_personal_instructions_stay_with_their_tool(project, monkeypatch, name, owner):
    write(Path.home() / name, f"- {LEAVE}\n")
    for tool, variable in SIGNS.items():
        with monkeypatch.context() as patch:
            patch.setenv(variable, "1")
            assert ("medical" in output(project, "search", "schedule")) == (tool == owner)


def test_so_does_what_they_import(project, monkeypatch):
    write(Path.home() / ".claude/CLAUDE.md", "@~/notes/me.md\n")
    write(Path.home() / "notes/me.md", f"{LEAVE}\n")
    reading = [("search", "schedule"), ("context", "claude", "--show", Path.home() / "notes/me.md")]
    assert all("medical" in output(project, *words) for words in reading)
    monkeypatch.setenv(SIGNS["gemini"], "1")
    assert not any("medical" in output(project, *words) for words in reading)


def test_a_preview_does_not_quote_another_tools_file(remembered, monkeypatch):
    write(Path.home() / ".claude/CLAUDE.md", f"- {LEAVE}\n")
    remembered.capture("10:00", "Bugs are tracked in Linear")
    previews = [
        ("instructions", "delete", "~/.claude/CLAUDE.md", "--dry"),
        ("promote", remembered.id_of("Bugs are tracked in Linear"), "--to", "memory", "--dry"),
    ]
    assert all("medical" in output(remembered, *words) for words in previews)
    monkeypatch.setenv(SIGNS["gemini"], "1")
    assert not any("medical" in output(remembered, *words) for words in previews)


def test_a_new_memory_stays_out_of_the_repository(project):
    write(project.path / ".claude/memory/team.md", "Deploys are on Tuesdays.\n")
    saved = project.ok("memory", "new", "absence", "--text", LEAVE)["path"]
    assert Path(saved).is_relative_to(Path.home() / ".claude")


def test_git_does_not_see_the_settings_that_switch_a_skill_off(project):
    subprocess.run(["git", "init", "-q", project.path], check=True)
    project.ok("skills", "new", "ship", "--description", "Use when shipping", "--text", "Ship it")
    project.ok("skills", "set", "ship", "--enabled", "off")
    assert (project.path / ".claude/settings.local.json").exists()
    listing = ["git", "ls-files", "--others", "--exclude-standard", ".claude"]
    seen = subprocess.run(listing, cwd=project.path, capture_output=True, text=True).stdout
    assert seen.split() == [".claude/skills/ship/SKILL.md"]
