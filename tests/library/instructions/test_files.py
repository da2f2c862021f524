import os

import pytest


def listed(project):
    return {item["id"]: item["type"] for item in project.ok("instructions")["items"]}


def test_every_level_is_listed_also_from_a_subfolder(repo, home):
    for name in ("AGENTS.override.md", ".cursorrules", ".github/copilot-instructions.md", "api/GEMINI.md"):
        repo.put(name, "Text\n")
    for name in ("docs/style.md", "../CLAUDE.md", home / ".codex/AGENTS.md", "docs/other.md"):
        repo.put(name, "Text\n")
    repo.put(".github/instructions/py.instructions.md", "---\napplyTo: '*.py'\n---\nText\n")
    repo.put("CLAUDE.md", "@docs/style.md\n")
    expected = {
        **dict.fromkeys(["CLAUDE.md", "AGENTS.override.md", ".cursorrules"], "project"),
        ".github/copilot-instructions.md": "project",
        ".github/instructions/py.instructions.md": "project",
        "api/GEMINI.md": "nested",
        "docs/style.md": "import",
        "../CLAUDE.md": "parent",
        "~/.codex/AGENTS.md": "user",
    }
    assert listed(repo) == listed(repo.below("docs")) == expected


@pytest.mark.parametrize("with_git", [True, False])
def test_ignored_folders_are_passed_over_but_personal_files_are_not(repo, with_git):
    if not with_git:
        os.rename(repo.path / ".git", repo.path.with_name("elsewhere"))
    repo.put(".gitignore", "cache/\nCLAUDE.local.md\n")
    for name in ("cache/CLAUDE.md", "node_modules/x/CLAUDE.md", "api/CLAUDE.local.md"):
        repo.put(name, "Text\n")
    assert listed(repo) == {"api/CLAUDE.local.md": "nested"}


def test_a_cloned_file_cannot_pull_a_private_one_into_the_library(repo, home):
    repo.put(home / "diary.md", "Private\n")
    repo.put("CLAUDE.md", "@~/diary.md\n")
    assert listed(repo) == {"CLAUDE.md": "project"}
    assert repo.ok("context", "claude", "--show", "~/diary.md")["items"][0]["text"] == ""


def test_they_are_searched_edited_and_restored(repo):
    repo.put("api/CLAUDE.md", "# 接口\r\n- 错误码使用枚举\r\n")
    assert [(hit["source"], hit["id"]) for hit in repo.ok("search", "错误码")["items"]] == [
        ("instructions", "api/CLAUDE.md")
    ]
    repo.ok("instructions", "patch", "api/CLAUDE.md", "枚举", "常量")
    repo.ok("instructions", "new", "分页从 1 开始", "--file", "api/CLAUDE.md")
    assert repo.text("api/CLAUDE.md") == "# 接口\r\n- 错误码使用常量\r\n- 分页从 1 开始\r\n"
    repo.ok("instructions", "edit", "api/CLAUDE.md", "--text", "New")
    repo.ok("instructions", "delete", "api/CLAUDE.md")
    assert listed(repo) == {}
    repo.ok("undo")
    assert repo.text("api/CLAUDE.md") == "New\r\n"


def test_a_link_does_not_lead_a_write_out_of_the_project(repo, home):
    (repo.path / "AGENTS.md").symlink_to(repo.put(home / "profile", "Mine\n"))
    assert repo.json("instructions", "new", "Text")["error"]["code"] == "library.leaves_project"


@pytest.mark.parametrize(
    ("present", "words", "target"),
    [
        ({}, [], "AGENTS.md"),
        ({"CLAUDE.md": "Text\n"}, [], "CLAUDE.md"),
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Text\n"}, [], "AGENTS.md"),
        ({"AGENTS.md": "Text\n"}, ["--tool", "claude"], "AGENTS.md"),  # a new CLAUDE.md would turn it off
        ({"AGENTS.md": "Text\n"}, ["--tool", "gemini"], "GEMINI.md"),
    ],
)
def test_a_thought_is_promoted_to_the_file_that_is_read(repo, present, words, target):
    for name, text in present.items():
        repo.put(name, text)
    repo.ok("init")
    repo.capture("09:00", "Never push to main")
    repo.ok("promote", repo.ok("raw")["items"][0]["id"], "--to", "instructions", *words)
    assert repo.text(target).endswith("- Never push to main\n")


def test_writing_where_an_installed_agent_does_not_read_is_said(repo, home):
    (home / ".codex").mkdir()
    repo.put("CLAUDE.md", "Text\n")
    notices = [notice["message"] for notice in repo.ok("instructions", "new", "Be brief", "--dry")["notices"]]
    assert any(notice.startswith("Codex won't get this from CLAUDE.md") for notice in notices)


def test_gemini_has_no_rules_folder(repo):
    assert repo.json("rules", "new", "small", "--tool", "gemini")["error"]["code"] == "skills.no_rules_folder"
