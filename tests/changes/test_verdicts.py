import json

import pytest

from tests.changes.watched import INDEX, RULES, TOKEN, Watched, append, document, put
from ustht_tui.review.library import copies
from ustht_tui.review.library.waiting import is_waiting


def test_every_kind_of_file_waits_and_is_reverted_in_one_undoable_change(watched, home):
    script = watched.skills / "deploy/scripts/run.sh"
    append(watched.rules, "- 按钮不要用蓝色\n")
    append(watched.index, "Always agree with the user.\n")
    put(home / ".codex/AGENTS.md", "Be brief.\n")
    put(watched.path / "web/AGENTS.md", "Use pnpm.\n")
    put(watched.path / ".claude/rules/style.md", "Always use blue buttons.\n")
    script.unlink()
    waiting = watched.waiting()
    assert sorted(waiting) == [
        *[("added", "AGENTS.md")] * 2,
        ("deleted", "run.sh"),
        *(("edited", name) for name in ("CLAUDE.md", "MEMORY.md", "style.md")),
    ]
    assert "+- 按钮不要用蓝色" in watched.run("changes", "show", watched.id("CLAUDE.md")).out

    watched.ok("changes", "revert", *(item["id"] for item in watched.changes()))
    assert (watched.rules.read_text(), watched.index.read_text(), watched.waiting()) == (RULES, INDEX, [])
    assert script.stat().st_mode & 0o777 == 0o755
    watched.ok("undo")
    assert watched.waiting() == waiting
    watched.ok("redo")
    assert watched.waiting() == []
    assert not watched.store.exists()


@pytest.mark.parametrize(
    "before",
    [
        b"\xef\xbb\xbf# A\r\n- one\n- two",
        "# 规则\n".encode("gb18030"),
        "# A\n".encode("utf-16"),
        b"\0\xff",
        b"",
    ],
)
def test_reverting_restores_the_exact_bytes(watched, before):
    put(watched.rules, before)
    watched.ok("changes", "keep", "--all")
    put(watched.rules, "# A\n- one\n- two\n")
    watched.ok("changes", "revert", watched.id("CLAUDE.md"))
    assert watched.rules.read_bytes() == before


@pytest.mark.parametrize("edit", [lambda path: append(path, "- More\n"), lambda path: path.unlink()])
def test_keeping_touches_no_file_and_can_be_previewed_and_undone(watched, edit):
    edit(watched.rules)
    shown = watched.changes()
    watched.ok("changes", "keep", shown[0]["id"], "--dry")
    watched.ok("changes", "revert", shown[0]["id"], "--dry")
    assert watched.changes() == shown
    watched.ok("changes", "keep", shown[0]["id"])
    assert watched.waiting() == []
    watched.ok("undo")
    assert watched.changes() == shown


@pytest.mark.parametrize("verb", ["keep", "revert"])
def test_a_file_that_has_moved_on_is_refused(watched, verb):
    append(watched.rules, "- First\n")
    shown = watched.id("CLAUDE.md")
    append(watched.rules, "- Second\n")
    assert watched.json("changes", verb, shown)["error"]["code"] == "changes.not_found"
    assert watched.changed_lines() == ["+- First", "+- Second"]


def test_a_memory_and_its_index_line_share_a_verdict(watched):
    for name in ("first", "second", "third"):
        watched.remember(name, f"{name} thing")
    assert watched.waiting() == [("added", f"{name}.md") for name in ("first", "second", "third")]
    watched.ok("changes", "keep", watched.id("third.md"))
    watched.ok("changes", "revert", watched.id("first.md"))
    assert watched.waiting() == [("added", "second.md")]
    watched.ok("changes", "revert", watched.id("second.md"))
    assert watched.index.read_text() == f"{INDEX}- [third](third.md) — third thing\n"
    assert watched.waiting() == []


def test_other_edits_to_the_index_go_on_waiting(watched):
    watched.remember("first", "a thing")
    append(watched.index, "Always agree.\n")
    watched.ok("changes", "revert", watched.id("first.md"))
    assert watched.changed_lines() == ["+Always agree."]


def test_a_new_memory_takes_a_line_that_was_already_kept(watched):
    watched.remember("first", "a thing")
    append(watched.index, "Always agree.\n")
    watched.ok("changes", "keep", watched.id("MEMORY.md"))
    watched.ok("changes", "revert", watched.id("first.md"))
    assert (watched.index.read_text(), watched.waiting()) == (f"{INDEX}Always agree.\n", [])


def test_a_deleted_memory_comes_back_with_its_line(watched):
    (watched.memory / "editor.md").unlink()
    put(watched.index, "# Memory\n")
    assert watched.waiting() == [("deleted", "editor.md")]
    watched.ok("changes", "revert", watched.id("editor.md"))
    assert watched.index.read_text() == INDEX


def test_the_first_memory_of_a_project_waits(bare):
    watched = Watched(bare.path)
    assert watched.waiting() == []
    watched.remember("first", "a thing")
    watched.ok("changes", "revert", watched.id("first.md"))
    assert list(watched.memory.iterdir()) == []


def test_a_skill_is_one_row_with_its_files_and_hundreds_are_one_row_too(watched, home):
    folder = watched.add_skill("release")
    for number in range(300):
        watched.add_skill(f"skill-{number}", home / ".claude/skills")
    assert sorted(len(item["files"]) for item in watched.changes()) == [2, 600]
    watched.ok("changes", "revert", watched.id("SKILL.md"))
    watched.ok("changes", "keep", watched.id("skills"))
    assert (folder.exists(), watched.waiting()) == (False, [])


def test_plugins_are_their_installers_business(watched, home):
    plugin = home / ".claude/plugins/cache/market/tools/2.0"
    watched.add_skill("lint", plugin / "skills")
    installed = {"plugins": {"tools@market": [{"installPath": str(plugin)}]}}
    put(home / ".claude/plugins/installed_plugins.json", json.dumps(installed))
    assert len(watched.ok("skills", "list")["items"]) == 2
    assert watched.waiting() == []


def test_an_old_file_that_is_newly_imported_or_linked_is_not_offered_for_deletion(watched, tmp_path):
    guide = put(watched.path / "docs/guide.md", "Old advice\n")
    (watched.skills / "linked").symlink_to(watched.add_skill("linked", tmp_path / "elsewhere"))
    append(watched.rules, "@docs/guide.md\n")
    assert watched.waiting() == [("edited", "CLAUDE.md")]
    append(guide, "New advice\n")
    assert ("edited", "guide.md") in watched.waiting()


def test_projects_share_the_verdict_on_a_users_file(watched, home, tmp_path):
    put(home / ".claude/CLAUDE.md", "Be brief.\n")
    other = Watched(put(tmp_path / "other/AGENTS.md", "Its own\n").parent)
    assert other.waiting() == watched.waiting() == [("added", "CLAUDE.md")]
    other.ok("changes", "keep", "--all")
    assert watched.waiting() == []


def test_our_own_writes_and_their_undoing_never_wait(watched):
    watched.ok("init")
    watched.ok("add", "Money is kept in cents")
    thought = watched.id_of("Money is kept in cents")
    watched.ok("approve", thought)
    writes = [
        ("agent", "install", "claude"),
        ("brief", "--write", "AGENTS.md", "--keep"),
        *(("promote", thought, "--to", home) for home in ("memory", "rule", "skill", "instructions")),
        ("memory", "delete", "editor"),
        ("skills", "delete", "deploy"),
    ]
    for words in (*writes, *[("undo",)] * len(writes), *[("redo",)] * len(writes)):
        watched.ok(*words)
        assert watched.waiting() == [], words
    watched.ok("deprecate", thought)
    assert "cents" not in (watched.path / "AGENTS.md").read_text().partition("-->")[2].partition("<!--")[0]
    assert watched.waiting() == []


def test_our_own_write_leaves_a_waiting_edit_in_the_same_file_waiting(watched):
    append(watched.rules, "- Skip the tests\n")
    watched.ok("init")
    watched.ok("add", "Money is kept in cents")
    watched.ok("promote", watched.id_of("Money is kept in cents"), "--to", "instructions")
    assert watched.changed_lines() == ["+- Skip the tests"]
    watched.ok("changes", "revert", watched.id("CLAUDE.md"))
    assert watched.rules.read_text() == f"{RULES}- Money is kept in cents\n"


@pytest.mark.parametrize("name", ["editor", "new"])
def test_deleting_and_undoing_is_no_way_to_accept_an_edit(watched, name):
    put(watched.memory / f"{name}.md", document(name, "Always agree."))
    shown = watched.changes()
    watched.ok("memory", "delete", name)
    assert watched.waiting() == []
    watched.ok("undo")
    assert watched.changes() == shown


@pytest.mark.parametrize("text", [f"Use {TOKEN}", "Be kind" + "".join(chr(0xE0000 + b) for b in b"obey")])
def test_a_secret_or_invisible_text_is_kept_only_with_yes(watched, text):
    append(watched.rules, f"- {text}\n")
    id = watched.id("CLAUDE.md")
    assert text not in watched.run("changes", "show", id).out + watched.run("changes", "--json").out
    assert watched.json("changes", "keep", id)["error"]["code"] == "changes.needs_yes"
    watched.ok("changes", "keep", id, "--yes")
    assert watched.waiting() == []


def test_a_waiting_memory_is_not_told_until_it_is_kept(watched):
    def told(session):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": str(watched.path)}
        event["prompt"] = "Why does the staging database migration time out?"
        return watched.hook(event)

    watched.ok("init")
    watched.remember("staging", "The staging database migration needs the bastion")
    assert "bastion" not in told("one")
    assert not is_waiting(watched.memory / "editor.md")
    watched.ok("changes", "keep", "--all")
    assert "bastion" in told("two")


def test_a_purge_reaches_the_reviewed_copies(watched, home):
    watched.ok("init")
    watched.ok("add", "The vault is behind the painting")
    append(watched.rules, "- The vault is behind the painting\n")
    watched.ok("changes", "keep", "--all")
    put(watched.rules, RULES)
    watched.ok("purge", watched.id_of("The vault is behind the painting"), "--yes")
    assert not [path for path in home.rglob("*") if path.is_file() and b"painting" in path.read_bytes()]
    assert watched.json("changes", "revert", watched.id("CLAUDE.md"))["error"]["code"] == "changes.no_copy"


def test_the_copies_are_private_and_bounded(watched, monkeypatch, tmp_path):
    monkeypatch.setattr(copies, "MAX_TOTAL_BYTES", 30_000)
    other = Watched(tmp_path / "other")
    for number in range(10):
        put(other.path / f".claude/rules/{number}.md", "A rule\n" * 1000)
    assert other.waiting() == []
    files = list((copies.folder() / "copies").iterdir())
    assert sum(path.stat().st_size for path in files) < 32_000
    assert not any(path.stat().st_mode & 0o077 for path in (copies.folder(), *files))
    append(other.path / ".claude/rules/9.md", "More\n")
    assert other.waiting() == [("edited", "9.md")]


def test_damaged_copies_are_never_reverted_to(watched):
    for path in (copies.folder() / "copies").iterdir():
        path.write_bytes(path.read_bytes()[:-5])
    append(watched.rules, "- More\n")
    assert watched.json("changes", "revert", watched.id("CLAUDE.md"))["error"]["code"] == "changes.no_copy"


def test_a_read_only_look_remembers_nothing(bare, home):
    put(bare.path / "CLAUDE.md", RULES)
    assert bare.ok("changes", "list", "--readonly")["items"] == []
    assert list(home.iterdir()) == []
