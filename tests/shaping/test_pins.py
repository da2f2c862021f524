"""Past the budget: pinned entries, the person's own, imported ones, plans, the backlog."""

import re

import pytest

from tests.git.clones import start
from tests.hooks.replay import Agent, started
from tests.reviewed.people import as_agent, decide_all, waiting
from tests.rules import english_rules
from ustht_tui.config.settings import user_config

OWN = "You should not be editing files in the main workspace, " + "not ever, " * 12 + "whatever the task"
SOUNDS_LIKE_A_PLAN = "Before the next milestone on the roadmap, we plan every release in writing"


def imported(texts):
    return [f"[source:CLAUDE.md] {text}" for text in texts]


def in_brief(project, budget):
    return [item["text"] for item in project.ok("brief", "--budget", budget)["items"]]


def item_of(project, text):
    return next(item for item in project.items() if item["text"] == text)


def test_a_growing_budget_takes_them_in_this_order(project):
    pinned, newer, own, from_a_file, plan, task = expected = english_rules(6)
    project.file("backlog", f"{pinned} <!-- ustht:pinned -->", task, day="2026-05-05")
    project.file("plans", plan, day="2026-05-04")
    project.file("rules", *imported([from_a_file]), day="2026-05-03")
    project.file("general", newer, day="2026-05-02")
    project.file("ui/details", own, day="2026-05-01")
    order = dict.fromkeys(text for budget in range(70, 330, 20) for text in in_brief(project, budget))
    assert list(order) == expected


@pytest.mark.parametrize("dimension", ["rules", "general", "ui/details", "testing"])
def test_their_own_rule_beats_imported_ones_in_any_dimension(project, dimension):
    project.file(dimension, OWN, day="2026-05-01")
    project.file("rules", *imported(english_rules(246)))
    assert OWN in Agent(project).start()
    assert OWN in in_brief(project, 200)


@pytest.mark.parametrize("approve", [("approve", "ID"), ("sortin",)])
def test_a_rule_that_was_only_guessed_to_be_a_plan_is_not_last(project, approve):
    project.file("rules", *imported(english_rules(20)))
    id = project.ok("add", SOUNDS_LIKE_A_PLAN)["id"]
    project.ok(*(id if word == "ID" else word for word in approve))
    assert item_of(project, SOUNDS_LIKE_A_PLAN)["dimension"] == "plans"
    assert SOUNDS_LIKE_A_PLAN in in_brief(project, 200)

    project.ok("move", id, "--dim", "plans")
    assert SOUNDS_LIKE_A_PLAN not in in_brief(project, 200)
    assert "ustht:" not in project.read(item_of(project, SOUNDS_LIKE_A_PLAN)["path"])


def test_a_plan_that_was_filed_as_one_is_last(project):
    project.file("rules", *imported(english_rules(20)))
    project.ok("approve", project.ok("add", SOUNDS_LIKE_A_PLAN)["id"], "--dim", "plans")
    project.ok("approve", project.ok("add", "Ship in May", "--dim", "plans")["id"])
    assert set(in_brief(project, 200)) < set(english_rules(20))


def test_a_pin_puts_a_rule_first_also_in_a_running_conversation_and_a_kept_brief(project):
    project.file("general", OWN, day="2026-05-01")
    project.file("rules", *english_rules(100))
    project.ok("brief", "--write", "KEPT.md", "--keep", "--budget", 200)
    conversation = started(project)
    id = project.id_of(OWN)

    assert project.ok("scope", id, "--pin")["items"][0]["pinned"]
    assert f"- {OWN} <!-- ustht:pinned -->" in project.read("mdbase/details/general.md")
    assert "pinned" in project.run("show", id).out
    assert OWN in conversation.hears("ok") and conversation.hears("ok") == ""
    for text in (Agent(project, conversation="two").start(), (project.path / "KEPT.md").read_text()):
        assert text.index(f"### general (pinned)\n\n- {OWN}\n") < text.index("### rules")

    project.ok("scope", id, "--no-pin")
    assert OWN not in (project.path / "KEPT.md").read_text()
    project.ok("undo")
    assert item_of(project, OWN)["pinned"]


def test_a_pin_stays_through_approval_a_scope_and_an_edit(project):
    id = project.ok("add", "Use tabs", "--dim", "rules")["id"]
    project.ok("scope", id, "--pin")
    project.ok("approve", id)
    project.ok("scope", id, "--paths", "api/**")
    project.ok("edit", id, "Use spaces")
    item = item_of(project, "Use spaces")
    assert item["pinned"] and item["paths"] == ["api/**"]
    assert project.run("scope", item["id"], "--pin", "--no-pin").status == 2


def test_an_agents_pin_waits_for_review(project):
    project.file("rules", "Use tabs")
    with as_agent():
        project.ok("scope", project.id_of("Use tabs"), "--pin")
    assert "pinned" not in Agent(project).start()
    assert "+  pinned" in project.run("changes", "show", waiting(project)[0]["id"]).out
    decide_all(project, "keep")
    assert "(pinned)" in Agent(project, conversation="two").start()


def test_a_pin_survives_a_merge_that_brings_the_old_line_back(tmp_path):
    repo = start(tmp_path / "repo")
    repo.file("rules", "tabs", "cents")
    repo.diverge("scope @tabs --pin", "deprecate @cents")
    repo.git("merge", "-q", "--no-edit", "other")
    assert [(item["text"], item["pinned"]) for item in repo.ok("brief")["items"]] == [("tabs", True)]


async def test_one_key_pins_and_unpins(project):
    project.file("rules", "Use tabs")
    async with project.open() as app:
        await app.press("2", "^")
        assert item_of(project, "Use tabs")["pinned"]
        await app.sees("Pinned, so agents are told it first")
        assert re.search(r"Use tabs +\^", app.screen) and "│ pinned" in app.screen
        await app.press("^")
        assert not item_of(project, "Use tabs")["pinned"]


async def test_the_app_sets_the_budget_and_says_which_hooks_are_too_small(project):
    project.ok("agent", "install", "claude")
    async with project.open() as app:
        await app.press("P", *"agents are told at a start", "enter", *"12", "enter")
        assert not user_config().exists()
        await app.press("backspace", "backspace", *"60,000", "enter")
        await app.sees("hooks carry only")
    assert project.session().settings.brief_characters == 60_000
