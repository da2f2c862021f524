"""Each stored form that came after release 1, in one project and its user's folders. Never regenerate the sample."""

import json
import os
import subprocess
import sys

import pytest

from tests.hooks.replay import Agent
from tests.project import Project
from tests.stored.samples import load
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.library.answers import pair_key, read_answers
from ustht_tui.library.loading import load_listing
from ustht_tui.library.memory.upkeep.age import confirmation_key
from ustht_tui.tui.unsaved import left_behind

SCRIPTS = os.environ.get("USTHT_SKILL_SCRIPTS")
SHAPED = {
    "Use tabs": ("tabs i guess", [], None),
    "Validate input": (None, ["api/**", "*.sql"], "2099-01-31"),
    "按钮不要用蓝色": ("no blue lol", ["web/**"], "2099-01-31"),
}
HEARD = "From now on, always run the linter before a commit."
PENDING = [
    "按钮不要用蓝色",
    "Ship in May",
    "End with:\n    make clean",
    "Write <!-- ustht:until 2020-01-01 --> for an end",
    HEARD,
]
FILED = [
    "Use tabs",
    "Validate input",
    "Start with:\n    make check",
    "Release so:\ntag it\npush it",
    "Never commit build output to the repository.",
    "Always squash before merging.",
    "数据库用 MySQL",
    "数据库用 PostgreSQL",
    "Review on Tuesdays",
]


@pytest.fixture
def stored(bare, places):
    places.unpack(load("additions-2.json"))
    return bare


def column(answer, *names):
    return [tuple(item[name] for name in names) for item in answer["items"]]


def shapes(project):
    found = {item["text"]: (item["original"], item["paths"], item["until"]) for item in project.items()}
    return {text: shape for text, shape in found.items() if any(shape)}


def test_every_mark_reads_whole(stored):
    assert stored.inbox() == PENDING and sorted(stored.filed()) == sorted(FILED)
    assert stored.ignored() == ["Keep functions short"]
    assert shapes(stored) == SHAPED
    assert stored.ok("raw")["problems"] == stored.ok("mdbase", "show", "--all")["problems"] == []


@pytest.mark.skipif(not SCRIPTS, reason="USTHT_SKILL_SCRIPTS doesn't name the skill's scripts")
def test_the_skills_scripts_read_and_sort_every_mark(stored):
    def skill(script, *words):
        command = [sys.executable, "-B", f"{SCRIPTS}/{script}.py", *words]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    assert "SKILL_STATUS=on" in skill("status")
    inbox = skill("show_raw")
    mdbase = "".join(skill("show_mdbase", "show", f"--{name}") for name in ("rules", "dev-stack", "plans"))
    assert [text for text in PENDING if text.split()[0] not in inbox] == []
    assert [text for text in FILED if text.partition("\n")[0] not in mdbase] == []
    assert "Keep functions short" in skill("ignore_ops", "show")
    skill("sortin")
    assert stored.inbox() == [] and sorted(stored.filed()) == sorted(FILED + PENDING)
    assert shapes(stored) == SHAPED


def test_the_trail_knows_the_lines_that_a_merge_brings_back(stored):
    subprocess.run(["git", "init", "-q"], check=True)
    stored.file("plans", "Review on Fridays", "Review on Mondays")
    assert stored.filed("plans") == ["Review on Tuesdays"]
    assert stored.ok("reconcile")["items"] == []


def test_gits_files_are_recognised(stored):
    assert stored.ok("share")["share"] == "approved"
    recorded = stored.read(".gitignore")
    stored.ok("share", "approved")
    assert stored.read(".gitignore") == recorded
    stored.ok("share", "all")
    assert "/raw/" not in stored.read(".gitignore")


def test_proposals_and_a_changed_source_wait_in_resort(stored):
    proposals = column(stored.ok("resort", "--dry"), "kind", "reason", "key")
    said = {reason.rpartition(": ")[2] for _, reason, _ in proposals}
    assert said >= {"The later one wins", "It is a date", "Clearer", "Alike"}
    stored.ok("resort", "--accept", *(key for kind, _, key in proposals if kind in ("update", "restate")))
    assert "Never commit build output or logs to the repository." in stored.filed()
    assert "Release in May" in stored.inbox() + stored.filed()


@pytest.mark.parametrize("tool", ["claude", "codex", "gemini", "cursor"])
def test_hooks_and_servers_are_recognised_and_uninstalled(stored, tool):
    assert (tool, True, True) in column(stored.ok("agent", "status"), "tool", "hooks", "mcp")
    stored.ok("agent", "uninstall", tool)
    files = [
        *stored.path.glob(f".{tool}/*.*"),
        *stored.path.glob(".mcp.json" if tool == "claude" else "none"),
    ]
    left = {file.name: json.loads(file.read_text()) for file in files}
    assert left == ({"settings.local.json": {"model": "opus"}} if tool == "claude" else {})


def test_a_kept_brief_follows_the_next_verdict(stored):
    stored.ok("approve", stored.id_of("Ship in May"))
    brief = (stored.path / "docs/brief.md").read_text("utf-8")
    assert "- Ship in May" in brief and "<!-- ustht:brief:keep budget=900 -->" in brief


def test_the_hooks_log_knows_what_was_told_and_heard(stored):
    log = HookLog(stored.session().state)
    (conversation,) = log.conversations()
    assert (conversation.tool, conversation.id, conversation.tokens) == ("claude", "one", 299)
    assert conversation.tellings[0].occasion == "startup" and "Use tabs" in conversation.tellings[0].text
    assert [(heard.id, heard.tool) for heard in log.heard()] == [(stored.id_of(HEARD), "claude")]
    assert log.last_run("claude").at == pytest.approx(conversation.seen, abs=5)
    assert "Use tabs" not in Agent(stored).hears("Indent this file with tabs")


def test_an_edit_is_reverted_to_the_reviewed_copy(stored):
    ((id, path),) = column(stored.ok("changes", "list"), "id", "path")
    assert path == str(stored.path / "CLAUDE.md")
    stored.ok("changes", "revert", id)
    assert (stored.path / "CLAUDE.md").read_text() == "# Notes\n\nRun the tests first.\n"


def test_what_harvest_was_refused_stays_hidden(stored):
    found = stored.ok("harvest")
    assert column(found, "text") == [("Always write commit messages in English.",)] and found["hidden"] == 1


def test_another_project_lists_this_one(stored, tmp_path_factory):
    other = Project(tmp_path_factory.mktemp("other"))
    assert (str(stored.path), len(PENDING)) in column(other.ok("projects"), "path", "pending")


def test_unsaved_text_is_found(stored):
    file, form = left_behind(stored.session().state)
    assert form.about["values"] == {"text": "还没写完"}
    assert (file.original.lines()[-1], file.edited().lines()[-1]) == ("Run the tests first.", "Half a sent")
    file.leave()
    form.leave()


def test_a_pushed_draft_is_waiting(stored):
    assert column(stored.ok("drafts", "list"), "state", "branch", "pull_request") == [
        ("waiting", "cards/pin-versions", "https://example.com/cards/pull/7")
    ]


def test_mutes_and_dismissals_hold(stored):
    assert [kind for (kind,) in column(stored.ok("dismiss"), "kind")] == ["code", "finding", "pair"]
    findings = column(stored.json("doctor", "--all"), "code", "muted")
    assert ("cards.section_empty", True) in findings and ("cards.section_empty", False) in findings


def test_an_archived_memory_comes_back_with_its_index_line(stored, places):
    stored.ok("memory", "restore", "archived:old-host")
    assert sorted(column(stored.ok("memory", "list"), "id")) == [("old-host",), ("short-answers",)]
    index = places.home / places.fill(".claude/projects/<slug>/memory/MEMORY.md")
    assert "- [old-host](old-host.md) — The old host" in index.read_text("utf-8")


def test_a_confirmation_and_a_pair_keep_their_keys(stored):
    (memory,) = load_listing("memory", stored.session().settings).items[:1]
    assert confirmation_key(memory) in read_answers("confirmed")
    assert pair_key("Always push to main.", "Never push to main.") in read_answers("pair")
