"""Several memories at once, the archive, "still true", other projects, promotion, and dates from git."""

import os
import subprocess

import pytest

from tests.library.memory.conftest import Memories

REASONED = "{}\n\n**Why:** {}\n\n**How to apply:** {}"


@pytest.mark.parametrize("verb", [["delete"], ["archive"], ["type", "user"]], ids=lambda verb: verb[0])
@pytest.mark.parametrize("layout", ["claude", "dated"])
def test_several_are_one_change_that_equals_them_one_by_one(request, layout, verb):
    memories = request.getfixturevalue(layout)
    for name in ("一", "two", "three", "four"):
        (memories.save if layout == "claude" else memories.append)(name, f"About {name}; see [[four]].")
    memories.ok("index")
    before, ids = memories.contents(), ["一", "two", "three"]
    assert memories.ok(verb[0], *ids, "two", *verb[1:])["ids"] == ids
    together = memories.contents()
    memories.project.ok("undo")
    assert memories.contents() == before != together
    for id in ids:
        memories.ok(verb[0], id, *verb[1:])
    assert memories.contents() == together


def test_one_wrong_id_stops_them_all(claude):
    claude.save("one", "Text")
    assert claude.refused("delete", "one", "zzz") == "library.not_found"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_an_archived_memory_comes_back_with_its_bytes_and_its_line(claude, encoding):
    claude.save("stays", "Other")
    claude.save("按钮", "按钮不要用蓝色，这是品牌的规定")
    claude.write("按钮.md", claude.read("按钮.md").replace("\n", "\r\n").encode(encoding))
    before = claude.contents()
    claude.ok("archive", "按钮")
    assert (claude.ids(), "按钮" in claude.read("MEMORY.md")) == (["stays"], False)
    assert [path.name for path in sorted(claude.path.rglob("*.md"))] == ["MEMORY.md", "stays.md"]
    assert claude.project.ok("search", "蓝色")["items"] == []
    assert "蓝色" in claude.ok("show", "archived:按钮")["body"]
    claude.ok("restore", "按钮")
    assert claude.contents() == before


def test_blocks_of_one_file_are_archived_and_restored(dated):
    for name in ("one", "two", "three"):
        dated.append(name, f"About {name}.")
    dated.ok("index")
    dated.ok("archive", "one", "two", "three")
    assert dated.ids() == []
    dated.ok("restore", "one", "three")
    dated.ok("restore", "two")
    assert (sorted(dated.ids()), dated.problems()) == (["one", "three", "two"], [])


def test_restoring_never_overwrites_a_newer_namesake(claude):
    claude.save("plan", "Old")
    claude.ok("archive", "plan")
    claude.save("plan", "New")
    assert claude.refused("restore", "plan") == "files.exists"
    claude.ok("archive", "plan")
    assert [item["id"] for item in claude.ok("list", "--all", "--type", "archived")["items"]] == [
        "archived:plan",
        "archived:plan~2",
    ]


def test_stale_memories_come_dead_paths_first_until_they_are_confirmed(claude):
    def stale():
        return [item["id"] for item in claude.project.ok("tidy")["items"]]

    for name, day, text in (
        ("older", 2020, "Ship weekly."),
        ("oldest", 2019, "Ask Ops."),
        ("gone", 2021, "See `src/old/api.py`."),
    ):
        claude.save(name, text)
        claude.write(f"{name}.md", claude.read(f"{name}.md").replace("2026", str(day)))
    (claude.project.path / "src").mkdir()
    assert stale() == ["gone", "oldest", "older"]
    before = claude.contents()
    claude.ok("confirm", "gone", "oldest")
    assert (stale(), claude.codes(), claude.contents()) == (["older"], [], before)
    claude.project.ok("undo")
    assert len(stale()) == 3


def test_a_merge_has_one_why_and_one_how(claude):
    claude.save(
        "a", REASONED.format("Keep commits small.", "Review.", "Always."), "feedback", "Keep commits small."
    )
    claude.save(
        "b", REASONED.format("One topic each.", "Bisecting.", "Always."), "feedback", "One topic each."
    )
    draft = claude.ok("merge", "b", "a", "--dry")["draft"]["text"]
    assert draft == REASONED.format(
        "Keep commits small.\n\nOne topic each.", "Review.\n\nBisecting.", "Always."
    )
    claude.ok("merge", "b", "a", "--text", "Mine.", "--description", "Short")
    assert (claude.ids(), claude.ok("show", "a")["body"]) == (["a"], "Mine.")
    assert claude.read("MEMORY.md") == "- [a](a.md) — Short\n"


def test_other_projects_memories_are_listed_on_request_and_can_be_changed(claude, home):
    other = Memories(claude.project, home / ".claude/projects/-work-shop/memory")
    for memories in (claude, other):
        memories.save("role", "Text")
    listed = [item["id"] for item in claude.ok("list", "--all")["items"]]
    assert listed == ["role", "MEMORY.md", "role@-work-shop", "MEMORY.md@-work-shop"]
    claude.ok("archive", "role@-work-shop")
    assert (claude.ids(), other.read("MEMORY.md")) == (["role"], "")
    claude.ok("restore", "role@-work-shop")
    assert "role.md" in other.read("MEMORY.md")


def test_a_memory_becomes_a_rule_or_a_card(claude):
    claude.save("small", REASONED.format("Keep commits small.", "Review.", "When committing."), "feedback")
    assert (
        "Keep commits small."
        in claude.project.ok("rules", "show", claude.ok("promote", "small", "--to", "rule")["id"])["body"]
    )
    claude.ok("promote", "small", "--to", "card")
    assert "When committing." in claude.project.ok("drafts", "show", "small")["body"].partition("## Fix")[0]
    claude.save("key", "Use ghp_" + "a1B2c3D4e5F6" * 3)
    assert claude.refused("promote", "key", "--to", "rule") == "promote.secret_needs_yes"


def test_a_date_that_nothing_gives_is_asked_for(claude):
    claude.write("launch.md", "We launch tomorrow.\n")
    assert claude.refused("dates", "launch") == "memory.needs_date"
    claude.ok("dates", "launch", "--written", "2025-02-28")
    assert claude.read("launch.md") == "We launch 2025-03-01.\n"


def test_after_a_clone_each_line_is_dated_by_its_commit(bare, tmp_path_factory):
    def git(*words, day="2025-01-01"):
        who = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
        environment = {**os.environ, "GIT_AUTHOR_DATE": f"{day}T23:30:00-08:00"}
        subprocess.run(
            ["git", "-C", bare.path, *who, *words], check=True, capture_output=True, env=environment
        )

    memories, text = Memories(bare, bare.path / ".claude/memory"), ""
    git("init")
    for day, line in (("2025-03-01", "Shipped today.\n"), ("2025-04-10", "昨天回滚了。\n")):
        memories.write("日志.md", text := text + line)
        git("add", "-A")
        git("commit", "-m", "Note", day=day)
    shallow = tmp_path_factory.mktemp("shallow")
    git("clone", "--depth=1", bare.path.as_uri(), shallow)
    assert memories.refused("dates", "日志", "--root", shallow / ".claude/memory") == "memory.needs_date"
    memories.ok("dates", "日志")
    assert memories.read("日志.md") == "Shipped 2025-03-01.\n2025-04-09回滚了。\n"
