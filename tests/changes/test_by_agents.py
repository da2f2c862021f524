"""What an agent writes to the library through ustht waits, as its own edit would."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.changes.watched import RULES, Watched, append, put
from tests.hooks.replay import started
from ustht_tui.config.places import data_folder
from ustht_tui.features.changes.first_look import take_first_look

FACT = "Invoice exports go to the tax office"
QUESTION = "Where do the invoice exports go?"
REMEMBER = ("memory", "new", "exports", "--type", "project", "--text", FACT)
CARD = f"""---
name: exports
description: {FACT}
metadata:
  type: engineering
  status: valid
  last_verified: "2026-01-01"
---

## Trigger

An export fails.
"""
WRITES = [
    (REMEMBER, ("added", "exports.md")),
    (("rules", "new", "tabs", "--text", "Never use spaces."), ("added", "tabs.md")),
    (
        ("skills", "new", "ship", "--description", "Use when shipping", "--text", "Ship"),
        ("added", "SKILL.md"),
    ),
    (("instructions", "new", "Never use spaces"), ("edited", "CLAUDE.md")),
    (("instructions", "delete", "CLAUDE.md"), ("deleted", "CLAUDE.md")),
    (("brief", "--write", "CLAUDE.md"), ("edited", "CLAUDE.md")),
]


@pytest.fixture
def unseen(project):
    """A project at which ustht has never looked."""
    put(project.path / "CLAUDE.md", RULES)
    return Watched(project.path)


@pytest.fixture
def as_agent(monkeypatch):
    @contextmanager
    def running():
        with monkeypatch.context() as patch:
            patch.setenv("CLAUDE_CODE_SESSION_ID", "one")
            yield

    return running


def notices(answer):
    return [notice["code"] for notice in answer.get("notices", ())]


@pytest.mark.parametrize(("words", "row"), WRITES)
def test_it_waits_and_says_so(unseen, as_agent, words, row):
    with as_agent():
        assert "library.waits_for_review" in notices(unseen.ok(*words))
    assert unseen.waiting() == [row]
    unseen.ok("changes", "keep", "--all")
    assert unseen.waiting() == []


@pytest.mark.parametrize("words", [words for words, _ in WRITES])
def test_the_persons_own_command_does_not(unseen, words):
    assert unseen.waiting() == []
    assert "library.waits_for_review" not in notices(unseen.ok(*words))
    assert unseen.waiting() == []


def test_a_hook_tells_the_memory_only_once_it_is_kept(unseen, as_agent):
    with as_agent():
        unseen.ok(*REMEMBER)
    assert "tax office" not in started(unseen, conversation="a").hears(QUESTION)
    unseen.ok("changes", "keep", "--all")
    assert "tax office" in started(unseen, conversation="b").hears(QUESTION)


def test_it_waits_in_a_folder_that_is_configured_later(unseen, as_agent):
    with as_agent():
        unseen.ok(*REMEMBER, "--root", "notes")
    unseen.write("config.toml", 'library.memory = "notes"\n')
    assert unseen.waiting() == [("added", "exports.md")]


def test_a_promotion_waits(unseen, as_agent):
    unseen.capture("10:00", "Never commit to main")
    with as_agent():
        unseen.ok("promote", unseen.id_of("Never commit to main"), "--to", "rule", "--name", "main")
    assert unseen.waiting() == [("added", "main.md")]


def test_an_agents_undo_of_the_persons_change_waits(unseen, as_agent):
    unseen.ok("instructions", "new", "Never use spaces")
    with as_agent():
        unseen.ok("undo")
    assert unseen.changed_lines() == ["-- Never use spaces"]


def test_undoing_and_redoing_it_accepts_nothing(unseen, as_agent):
    with as_agent():
        unseen.ok("instructions", "new", "Never use spaces")
    unseen.ok("undo")
    assert unseen.waiting() == []
    unseen.ok("redo")
    assert unseen.changed_lines() == ["+- Never use spaces"]


def test_our_own_skill_and_a_draft_need_no_review(unseen, as_agent):
    with as_agent():
        unseen.ok("agent", "install", "claude")
        unseen.ok("drafts", "new", "stale-lock")
    assert unseen.waiting() == []


def test_the_first_look_accepts_nothing_the_second_time(unseen):
    take_first_look(unseen.session())
    append(unseen.rules, "- Push to main\n")
    take_first_look(unseen.session())
    assert unseen.changed_lines() == ["+- Push to main"]


@pytest.mark.parametrize("in_project", [True, False])
def test_a_card_that_appears_is_not_told_until_it_is_kept(unseen, as_agent, in_project):
    assert unseen.waiting() == []
    put((unseen.path / "ai" if in_project else data_folder()) / "cards/exports.md", CARD)
    assert "tax office" not in started(unseen, conversation="a").hears(QUESTION)
    with as_agent():
        assert unseen.ok("cards", "consult", "invoice exports")["items"] == []
    assert unseen.waiting() == [("added", "exports.md")]
    unseen.ok("changes", "keep", "--all")
    assert "tax office" in started(unseen, conversation="b").hears(QUESTION)


def test_retiring_a_card_waits_but_using_it_does_not(unseen, as_agent):
    put(data_folder() / "cards/exports.md", CARD)
    with as_agent():
        unseen.ok("cards", "feedback", "exports", "helped")
        unseen.ok("cards", "verify", "exports", "--confirm")
        assert unseen.waiting() == []
        unseen.ok("cards", "status", "exports", "retired")
    assert unseen.waiting() == [("edited", "exports.md")]


def test_an_agent_can_neither_publish_nor_switch_a_skill_off(unseen, as_agent):
    unseen.add_skill("deploy")
    with as_agent():
        draft = Path(unseen.ok("drafts", "new", "stale-lock")["path"])
        published = unseen.json("drafts", "publish", "stale-lock", "--yes")
        switched = unseen.json("skills", "set", "deploy", "--enabled", "off")
    assert published["error"]["code"] == switched["error"]["code"] == "library.only_the_user"
    assert draft.exists()
    assert not (unseen.path / ".claude/settings.local.json").exists()
