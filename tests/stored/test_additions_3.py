"""Each stored form that came after release 2, in two projects and their user's folders. Never regenerate the sample."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.git.clones import Clone
from tests.guards.test_hook import Guarded
from tests.hooks.replay import Agent
from tests.personal.conftest import Personal
from tests.project import Project
from tests.reviewed.people import told, waiting
from tests.stored.samples import load
from ustht_tui.features.conversations.happenings import read_happenings
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.files.identity import lasting_name

SCRIPTS = os.environ.get("USTHT_SKILL_SCRIPTS")
GUESSED = "We plan to launch the roadmap next quarter"
HEARD = "From now on, always run the linter before a commit."
TIDY = "Keep the web code tidy"
WITHHELD = "Never show this branch around"
PENDING = ["Never force a push", HEARD]
PERSONAL = ["Answer me in Chinese", "Keep replies short"]
TOLD = [
    "Prices are in cents",
    "数据库用 PostgreSQL",
    "Use pnpm",
    GUESSED,
    f"{TIDY} (only for `web/**`; until 2099-01-31)",
]
MARKS = {
    "Prices are in cents": {"pinned": True},
    "数据库用 PostgreSQL": {"keywords": ["迁移", "schema change"]},
    GUESSED: {"guessed": True},
    TIDY: {
        "pinned": True,
        "paths": ["web/**"],
        "until": "2099-01-31",
        "keywords": ["lint"],
        "guards": [
            {"kind": "command", "pattern": "pytest", "unless": "uv run"},
            {"kind": "path", "pattern": "dist/", "remind": True},
            {"kind": "text", "pattern": 'say("a|b") -->', "in": "web/"},
            {"kind": "needs", "pattern": "make lint", "before": "git push"},
        ],
    },
    "Never force a push": {
        "pinned": True,
        "keywords": ["rebase"],
        "guards": [{"kind": "command", "pattern": "git push --force"}],
    },
}


@pytest.fixture
def stored(bare, places):
    clone = Clone(bare.path)
    clone.git("init", "-q", "-b", "main")
    places.names["<inode>"] = lasting_name(bare.path)
    places.unpack(load("additions-3.json"))
    return clone


def filled(fields, names):
    return {name: fields[name] for name in names if fields[name]}


def marks(project):
    guessed = {entry.text for entry in project.session().read_store().entries() if entry.shape.guessed}
    found = {}
    for item in project.items():
        item["guessed"] = item["text"] in guessed  # in JSON, that word is about the inbox
        names = ("kind", "pattern", "in", "before", "unless", "remind")
        item["guards"] = [filled(guard, names) for guard in item["guards"]]
        found[item["text"]] = filled(item, ("pinned", "guessed", "paths", "until", "keywords", "guards"))
    return {text: fields for text, fields in found.items() if fields}


def test_every_mark_reads_whole(stored):
    assert stored.inbox() == PENDING
    assert marks(stored) == MARKS
    assert stored.ok("raw")["problems"] == stored.ok("mdbase", "show", "--all")["problems"] == []


@pytest.mark.skipif(not SCRIPTS, reason="USTHT_SKILL_SCRIPTS doesn't name the skill's scripts")
def test_the_skills_scripts_read_and_sort_every_mark(stored):
    def skill(script, *words):
        command = [sys.executable, "-B", f"{SCRIPTS}/{script}.py", *words]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    filed = stored.filed()
    assert "SKILL_STATUS=on" in skill("status")
    inbox = skill("show_raw")
    mdbase = "".join(skill("show_mdbase", "show", f"--{name}") for name in ("rules", "dev-stack", "plans"))
    assert [text for text in PENDING if text not in inbox] == []
    assert [text for text in filed if text not in mdbase] == []
    skill("sortin")
    assert stored.inbox() == []
    assert sorted(stored.filed()) == sorted(filed + PENDING)
    assert "Never force a push" in stored.filed("rules")
    assert marks(stored) == MARKS


def test_the_ledgers_keep_an_agents_changes_waiting(stored):
    assert told(stored) == sorted(TOLD + PERSONAL)
    assert len(waiting(stored)) == 3
    assert "Use pnpm" in Guarded(stored, conversation="two").runs("npm install")


def test_a_move_to_the_personal_store_is_undone_in_both(stored, home):
    personal = Personal(stored.path, home)
    while "Keep replies short" in personal.filed():
        assert stored.ok("undo")["changed"]
    assert "Keep replies short" in stored.filed()
    assert personal.filed() == ["Answer me in Chinese"]


def test_a_waiting_store_moves_in_at_its_first_approval(stored, home):
    other = Project(home / "egret")
    assert other.inbox() == ["Egret needs no database"]
    assert not other.store.exists()
    other.ok("approve", other.id_of("Egret needs no database"))
    assert "- Egret needs no database" in other.read("mdbase/details/dev-stack.md")


def test_the_acceptance_is_what_lets_the_store_be_told(stored, home):
    stored.ok("status")
    stored.commit()
    assert "Use pnpm" in told(stored)
    shutil.rmtree(home / ".local/state/ustht/accepted")
    assert told(stored) == PERSONAL


def test_a_withheld_thought_that_git_overwrote_is_back_in_the_inbox(stored):
    rules = "mdbase/details/rules.md"
    stored.write(rules, stored.read(rules).replace(f"- {WITHHELD}\n", ""))
    assert sorted(stored.inbox()) == sorted([*PENDING, WITHHELD])


def test_the_backup_brings_a_deleted_store_back(stored):
    filed = stored.filed()
    shutil.rmtree(stored.store)
    stored.ok("init", "--restore")
    assert (stored.inbox(), stored.filed()) == (PENDING, filed)
    assert marks(stored) == MARKS


def test_a_guards_record_counts_the_stop(stored):
    item = next(item for item in stored.ok("why")["items"] if item["text"] == "Use pnpm")
    assert item["record"] == {"told": 2, "broken": 1, "let_through": 0}


def test_the_conversations_logs_know_what_was_told_heard_and_stopped(stored):
    state = stored.session().state
    (conversation,) = HookLog(state).conversations()
    assert (conversation.tool, conversation.id) == ("claude", "one")
    assert [telling.occasion for telling in conversation.tellings][-1] == "compact"
    assert [heard.id for heard in HookLog(state).heard()] == [stored.id_of(HEARD)]
    (events,) = state.glob("agents/*.events")
    assert [each.kind for each in read_happenings(str(events.with_suffix("")))] == ["stopped", "compacted"]
    assert "Prices are in cents" not in Agent(stored).hears("Carry on")


def test_advice_is_accepted_without_asking_again(stored):
    stored.ok("assist", "inbox", "--accept-all")
    assert marks(stored)["Run the linter before a commit"] == {
        "keywords": ["lint"],
        "guards": [{"kind": "needs", "pattern": "make lint", "before": "git commit"}],
    }


def test_the_setup_is_recognised_and_removed(stored, home):
    stored.ok("setup", "--remove", "--yes")
    assert [path for path in (home / ".claude").rglob("*") if path.is_file()] == []


def test_the_private_trail_links_a_rewording_to_a_teammates(bare, places):
    Clone(bare.path).git("init", "-q")
    places.unpack(load("private-trail.json"))
    (question,) = bare.ok("reconcile")["items"]
    assert sorted(choice["text"] for choice in question["choices"]) == ["Use spaces", "Use tabs in Go"]
