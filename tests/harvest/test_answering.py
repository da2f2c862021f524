"""Grouping what was found, setting it beside the store, and accepting or rejecting it."""

from datetime import datetime

import pytest

from tests.harvest.logs import Claude, Codex, Gemini, found, item_of
from ustht_tui.features.conversations.conversation import Telling, open_log
from ustht_tui.store.format import stamps

TABS, BLUE, LINT = "Never use tabs in code.", "以后按钮都不要用蓝色。", "Always run the linter first."


def test_repeats_are_grouped_and_come_first(project, monkeypatch):
    monkeypatch.setattr(stamps, "now", lambda: datetime(2026, 6, 5, 12))
    Claude(project.path, "2026-05-01").say(
        "From now on, never use tabs in code!", "Do not use tabs in the code."
    )
    Codex(project.path, "2026-06-02").say(TABS, TABS)
    Gemini(project.path, "2026-06-04").say("Always use tabs in code.")
    assert list(found(project).items()) == [(TABS, 4), ("Always use tabs in code.", 1)]
    assert item_of(project, TABS)["tools"] == ["claude", "codex"]
    listed = project.run("harvest").out
    assert "said 4 times, last on Tuesday" in listed and "said yesterday" in listed
    assert "Do not use tabs in the code." in listed
    assert found(project, "--since", "2026-06-02")[TABS] == 2


def test_accepted_ones_go_to_the_inbox_with_their_date_and_nothing_else_is_copied(project, home):
    Claude(project.path, "2026-03-04").say(f"My zebra is ill. {BLUE}", LINT)
    before, key = project.contents(), item_of(project, BLUE)["key"]
    project.ok("harvest", "--accept", key, "--dry")
    assert project.contents() == before
    project.ok("harvest", "--accept", key, "--reject", item_of(project, LINT)["key"])
    assert [(e["text"], e["date"], e["time"]) for e in project.ok("raw")["items"]] == [
        (BLUE, "2026-03-04", "09:02")
    ]
    assert item_of(project, BLUE)["entry"] == project.id_of(BLUE)
    assert not project.ok("harvest", "--accept", key)["changed"]
    ours = [path for top in (project.store, home / ".local") for path in top.rglob("*") if path.is_file()]
    assert not [path for path in ours if b"zebra" in path.read_bytes() or b"linter" in path.read_bytes()]
    project.ok("undo")
    assert project.inbox() == [] and set(found(project)) == {BLUE, LINT}


def test_a_rejected_one_stays_rejected_when_it_is_said_again(project):
    Claude(project.path).say("Do not use tabs in the code.", TABS, LINT)
    project.ok("harvest", "--reject", item_of(project, TABS)["key"])
    Codex(project.path, "2026-06-09").say("Please never use tabs in code", "Never use any tabs in our code.")
    assert found(project) == {LINT: 1}
    project.ok("harvest", "--accept", item_of(project, "Never use any tabs in our code.", "--all")["key"])
    assert project.inbox() == ["Never use any tabs in our code."]


def test_what_was_ignored_or_struck_out_is_not_offered_unless_said_since(project):
    Claude(project.path).say(TABS, LINT)
    project.ok("ignore", project.ok("add", TABS)["id"])
    project.file("rules", LINT)
    project.ok("deprecate", project.id_of(LINT))
    assert found(project) == {}
    Claude(project.path, "2099-01-01").say(TABS, LINT)
    assert found(project) == {LINT: 2}


@pytest.mark.parametrize("log", [Claude, Codex, Gemini])
def test_it_shows_what_had_to_be_said_again_and_whether_the_agent_knew(project, log):
    rule = "Never use <b> tags in templates."
    project.file("rules", rule, day="2026-06-01")
    log(project.path, "2026-06-01").say(rule)  # where the entry came from
    assert (item_of(project, rule)["again"], item_of(project, rule)["entry"]) == (0, project.id_of(rule))
    log(project.path, "2026-06-02").tell("[ustht]\n- Something else\n[/ustht]").say(rule)
    assert "1 more time; no hook had told the agent" in project.run("harvest").out
    log(project.path, "2026-06-03").tell(f"[ustht]\n- {rule}\n[/ustht]").say("hello", rule).compact().say(
        rule
    )
    assert (item_of(project, rule)["again"], item_of(project, rule)["told"]) == (3, 1)


def test_the_hooks_own_log_knows_of_a_telling_that_the_transcript_lacks(project):
    project.file("rules", TABS, day="2026-05-01")
    log = Codex(project.path).say(TABS)
    with open_log(project.session().state, log.id) as hook_log:
        hook_log.conversation.tool = "codex"
        hook_log.save(
            Telling(datetime(2026, 6, 1).timestamp(), "startup", 9, [f"mdbase:{project.id_of(TABS)}"], "")
        )
    assert item_of(project, TABS)["told"] == 1


def test_accepting_and_approving_is_not_saying_it_again(project):
    Claude(project.path).say(TABS, TABS, TABS)
    project.ok("harvest", "--accept", item_of(project, TABS)["key"])
    project.ok("sortin")
    assert item_of(project, TABS)["again"] == 0


def test_secrets_are_masked_everywhere(project):
    secret = "sk-" + "a1B2c3D4e5" * 4
    Claude(project.path).say(f"Always use {secret} for staging.")
    (item,) = project.ok("harvest", "--reveal")["items"]
    project.ok("harvest", "--accept", item["key"])
    assert project.inbox() == [item["text"]] == ["Always use sk-…D4e5 for staging."]


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["--accept", "nonsense"], "harvest.no_such_key"),
        (["--accept", "a", "--reject", "A"], "harvest.both"),
        (["--since", "lately"], "harvest.bad_date"),
        (["--since", "2026-02-30"], "harvest.bad_date"),
        (["--reject", "a", "--readonly"], "session.readonly"),
    ],
)
def test_bad_input_is_refused(project, words, code):
    assert project.json("harvest", *words)["error"]["code"] == code
