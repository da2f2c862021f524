import json
import os
import subprocess

import pytest

from tests.project import Project
from ustht_tui.agents.claude.projects import slug_of

NOTE = "---\nname: {0}\ndescription: {0}\ntype: user\n---\nText\n"


def put(path, name="found"):
    path.mkdir(parents=True, exist_ok=True)
    (path / f"{name}.md").write_text(NOTE.format(name))


def test_both_layouts_are_listed_together_by_type(claude, dated):
    claude.save("freeze", "No merges during the audit.")
    claude.save("role", "Runs the data team.", "user")
    dated.append("Bug tracker", "Bugs are in Linear.", "reference")
    assert claude.ids() == ["role", "freeze", "bug-tracker"]


def test_a_dated_file_holds_several_memories_and_rules_or_examples_split_nothing(dated):
    text = "Above\n\n---\n\nNote: below\n\n```\n---\nname: x\ntype: user\n---\n```"
    dated.append("First", text, description="Rule: be brief")
    dated.append("第二条", "正文", description="see PR #7 for it")
    items = dated.ok("list")["items"]
    assert [(i["id"], i["description"]) for i in items] == [
        ("first", "Rule: be brief"),
        ("第二条", "see PR #7 for it"),
    ]
    assert dated.ok("show", "first")["body"] == text


def test_a_code_block_left_open_hides_no_memory(dated):
    dated.append("Cut", "```sh\nmake")
    dated.append("Whole", "```sh\nmake test\n```")
    assert dated.ids() == ["cut", "whole"]


def test_every_file_is_listed_however_odd(claude):
    odd = {
        "plain": "# Topic\nText",
        "empty": "",
        "binary": bytes(range(256)),
        "open": "---\nname: [a",
        "a/b": "x",
    }
    for name, content in odd.items():
        claude.write(f"{name}.md", content)
    (claude.path / "broken.md").symlink_to("gone")
    os.mkfifo(claude.path / "pipe.md")
    assert sorted(claude.ids()) == sorted([*odd, "broken", "pipe"])
    assert (claude.codes("plain"), claude.codes("broken")) == ([], ["library.broken_symlink"])
    assert claude.refused("edit", "binary", "--text", "x") == "files.never_rewritten"


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gb18030", "\n")])
def test_a_file_is_read_and_edited_as_it_was_saved(claude, encoding, end):
    text = "---\nname: 角色\ndescription: 数据科学家 # 待确认\ntype: user\n---\n关注日志".replace("\n", end)
    path = claude.write("role.md", text.encode(encoding))
    assert claude.ok("show", "role")["body"] == "关注日志"
    claude.ok("type", "role", "project")
    assert path.read_bytes() == text.replace("user", "project").encode(encoding)


def test_links_resolve_to_ids(claude):
    claude.save("feedback_no_mocks", "x")
    claude.save("role", "y")
    claude.save(
        "plan", "See [[no-mocks]], [her role](role.md) and [[nothing]], not `[[code]]` or [[ -f x ]]."
    )
    assert claude.ok("show", "plan")["links"] == ["feedback_no_mocks", "role"]
    assert claude.codes("plan") == ["dead_link"]
    assert "Linked from\n  plan" in claude.project.run("memory", "show", "role").out


def test_ids_stay_unique(claude, dated):
    claude.save("role", "a")
    dated.append("Role", "b")
    dated.append("Role", "c")
    assert claude.ids() == ["role", "workspace:role", "workspace:role~2"]


def test_a_worktree_shares_its_repositorys_memory(claude, tmp_path):
    git = ["git", "-C", claude.project.path, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for words in (["init"], ["commit", "--allow-empty", "-m", "x"], ["worktree", "add", tmp_path / "side"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    claude.save("role", "x")
    assert [item["id"] for item in Project(tmp_path / "side").ok("memory")["items"]] == ["role"]


def test_a_long_path_is_found_whatever_its_hash(tmp_path, home):
    (path := tmp_path / ("deep" * 55)).mkdir()
    put(home / ".claude/projects" / f"{slug_of(path.resolve())[:200]}-abc123/memory")
    assert len(Project(path).ok("memory")["items"]) == 1


def test_other_places(claude, home, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_WORKSPACE", str(tmp_path / "space"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    put(tmp_path / "space/memory/user", "a")
    put(tmp_path / "claude/agent-memory/reviewer", "b")
    put(claude.project.path / ".claude/agent-memory/tester", "c")
    put(home / "chosen", "d")
    put(home / "configured", "e")
    (tmp_path / "claude/settings.json").write_text('{"autoMemoryDirectory": "~/chosen"}')
    (home / ".config/ustht").mkdir(parents=True)
    (home / ".config/ustht/config.toml").write_text('library.memory = ["~/configured"]')
    assert sorted(claude.ids()) == ["b", "c", "d", "e", "user/a"]


def test_a_cloned_project_cannot_lead_writes_elsewhere(claude, home):
    put(home / "private")
    agent = claude.project.path / ".claude/agent-memory/tester"
    put(agent, "own")
    (agent / "MEMORY.md").symlink_to(home / "private/found.md")
    (agent.parents[1] / "settings.json").write_text(
        json.dumps({"autoMemoryDirectory": str(home / "private")})
    )
    assert claude.ids() == ["found", "own"]
    assert claude.refused("new", "note", "--text", "Text") == "library.leaves_project"
    assert claude.refused("index") == "library.leaves_project"


@pytest.mark.parametrize("root", ["", "memory", ".."])
def test_root_may_be_a_workspace_its_memory_folder_or_above(dated, root):
    dated.append("Role", "x", "user")
    dated.write("SOUL.md", "Not a memory")
    dated.write("MEMORY.md", "- [Role](memory/user/2026-06-03.md)\n")
    listing = dated.ok("list", "--root", dated.path / root)
    assert [(item["id"], item["problems"]) for item in listing["items"]] == [("role", [])]
    assert listing["indexes"] == [
        {"path": str(dated.path / "MEMORY.md"), "lines": 1, "bytes": 36, "characters": 35, "past_cut": []}
    ]
