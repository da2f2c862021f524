"""Listing and accepting suggested guards, trying them on the past, and the offer after a repeat."""

import subprocess

import pytest

from tests.harvest.logs import Claude
from tests.hooks.replay import started

RULE = "Use pnpm, never npm"
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture
def rule(project):
    project.file("rules", RULE, "Keep functions short")
    return project.id_of(RULE)


def called(log, name, **arguments):
    block = {"type": "tool_use", "id": f"call{log.count}", "name": name, "input": arguments}
    return log.entry(type="assistant", message={"role": "assistant", "content": [block]})


def ran(log, *lines):
    for line in lines:
        called(log, "Bash", command=line)
    return log


def stopped(project, *words):
    return [hit["what"] for hit in project.ok("guard", *words, "--dry")["past"]["stopped"]]


def test_a_suggestion_is_listed_accepted_and_undone(project, rule):
    before = project.read("mdbase/details/rules.md")
    for words in ([rule], []):
        (item,) = project.ok("guard", *words, "--suggest")["items"]
        assert (item["id"], item["kind"], item["pattern"]) == (rule, "command", "npm")
    assert project.read("mdbase/details/rules.md") == before
    project.ok("guard", rule, "--accept")
    assert [item["pattern"] for item in project.ok("guard", rule)["items"]] == ["npm"]
    assert project.ok("guard", rule, "--suggest")["items"] == []
    project.ok("undo")
    assert project.read("mdbase/details/rules.md") == before


def test_accepting_nothing_says_how_to_write_a_guard(project, rule):
    refused = project.json("guard", project.id_of("Keep functions short"), "--accept")
    assert refused["error"]["code"] == "offers.none"


def test_a_path_outside_the_project_is_not_suggested(project):
    project.file("rules", "Don't edit `../other/`")
    assert project.ok("guard", "--suggest")["items"] == []


def test_a_preview_shows_what_would_have_been_stopped(project, rule):
    log = Claude(project.path).say("Set it up")
    ran(log, "cd web && npm i zod", "pnpm install", "echo npm install", f"npm config set token {TOKEN}")
    ran(Claude(project.path.parent / "other").say("Hello"), "npm ci")
    latest, first = stopped(project, rule, "--accept")
    assert first == "npm i zod"
    assert latest.startswith("npm config set token")
    assert TOKEN not in latest
    assert project.ok("guard", rule)["items"] == []


def test_what_was_ignored_stays_out_of_the_preview(project, rule):
    log = ran(Claude(project.path).say("/ustht ignore start", "Try this"), "npm i private")
    ran(log.say("/ustht ignore end", "Go on"), "npm i public")
    assert stopped(project, rule, "--accept") == ["npm i public"]


def test_the_past_is_replayed_in_order(project, rule):
    log = ran(Claude(project.path).say("Fix it"), "make lint", "git commit -m one")
    called(log, "Edit", file_path=str(project.path / "src/a.js"), old_string="a", new_string="console.log(a)")
    ran(log, "git commit -m two", "git commit -m three")
    assert stopped(project, rule, "--needs", "make lint") == ["git commit -m three", "git commit -m two"]
    assert stopped(project, rule, "--needs", "make lint", "--remind") == ["git commit -m two"]
    assert stopped(project, rule, "--text", "console.log", "--in", "src/") == ["src/a.js"]
    assert stopped(project, rule, "--path", "dist/") == []


def test_an_agent_is_shown_no_past(project, rule, monkeypatch):
    ran(Claude(project.path).say("Set it up"), "npm i zod")
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "past" not in project.ok("guard", rule, "--accept", "--dry")


def test_why_offers_a_guard_for_a_rule_that_was_said_again(project, rule):
    assert project.ok("why", rule)["offer"] is None
    project.capture("10:00", "I said use pnpm, don't use npm", day="2026-07-01")
    assert f"ustht guard {rule} --accept" in project.ok("why", rule)["offer"]
    project.ok("guard", rule, "--accept")
    assert project.ok("why", rule)["offer"] is None


def test_a_rule_typed_again_word_for_word_is_offered_its_guard(project):
    said = "From now on, never use npm."
    project.file("rules", said)
    project.ok("instant", "on")
    agent = started(project)
    agent.hears(said)
    assert project.inbox() == []
    assert f"ustht guard {project.id_of(said)} --accept" in agent.shown
    assert project.ok("why", project.id_of(said))["offer"]


def test_a_file_that_was_written_whole_is_compared_with_what_it_held(project, rule, monkeypatch):
    (project.path / "old.js").write_text("console.log(1)")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2026-05-01T09:00:00Z")
    for words in ("init -q", "add old.js", "-c user.name=A -c user.email=a@example.com commit -qm one"):
        subprocess.run(["git", *words.split()], cwd=project.path, check=True)
    log = Claude(project.path).say("Fix it")
    for name in ("old.js", "new.js", "new.js"):
        called(log, "Write", file_path=str(project.path / name), content="console.log(2)")
    assert stopped(project, rule, "--text", "console.log") == ["new.js"]
