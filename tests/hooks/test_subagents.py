"""Subagents are told the rules, and use up nothing of their parent's."""

import pytest

from tests.hooks.replay import TELLING, started, subagents
from tests.hooks.test_tools import RULE, lay_out
from ustht_tui.features.conversations.log import HookLog

every_tool = pytest.mark.parametrize("tool", TELLING)


@pytest.fixture
def shop(project):
    project.ok("instant", "on")
    return lay_out(project)


@every_tool
def test_each_gets_the_brief_and_the_rules_for_its_files(shop, tool):
    parent = started(shop, tool)
    for name in ("first", "second"):
        subagent = parent.delegates(name)
        assert RULE in subagent.brief
        assert RULE in subagent.reads("api/orders.py")
        assert subagent.reads("api/orders.py") == ""
        subagent.ends()
    assert RULE in parent.reads("api/orders.py")
    assert [each.parent for each in subagents(shop)] == ["one", "one"]


@every_tool
def test_the_parent_is_still_told_a_change(shop, tool):
    parent = started(shop, tool)
    shop.file("rules", "Ship on Fridays")
    subagent = parent.delegates()
    assert "Ship on Fridays" in subagent.brief
    subagent.ends()
    assert "Ship on Fridays" in parent.hears("ok")


def test_a_fork_is_told_only_what_its_history_lacks(shop):
    parent = started(shop, "codex")
    assert parent.delegates("first", parent_thread_id="one", forked_from_id="one").brief == ""
    shop.file("rules", "Ship on Fridays")
    told = parent.delegates("second", parent_thread_id="one", forked_from_id="one").brief
    assert "Ship on Fridays" in told and RULE not in told
    assert parent.delegates("third", parent_thread_id="second", forked_from_id="second").brief == ""
    assert {each.id: each.parent for each in subagents(shop)}["third"] == "second"
    assert RULE in parent.delegates("fourth", parent_thread_id="one").brief


def test_a_subagents_compaction_is_its_own(shop):
    parent = started(shop)
    parent.reads("api/orders.py")
    subagent = parent.delegates()
    subagent.reads("api/orders.py")
    assert RULE in subagent.start("compact") and RULE in subagent.reads("api/orders.py")
    assert parent.reads("api/orders.py") == ""


def test_geminis_keeps_its_other_arguments(shop):
    arguments = started(shop, "gemini").delegates("From now on, never use tabs.").arguments
    assert arguments["agent_name"] == "generalist"
    assert arguments["prompt"].endswith("[/ustht]\n\nFrom now on, never use tabs.")
    assert shop.inbox() == []


def test_none_of_geminis_parallel_ones_misses_a_rule(shop):
    parent = started(shop, "gemini")
    both = [parent.delegates("same task"), parent.delegates("same task")]
    assert all(RULE in each.brief and RULE in each.reads("api/orders.py") for each in both)
    for each in both:
        each.ends()
    assert RULE in parent.reads("api/orders.py") and parent.reads("api/orders.py") == ""


def test_one_of_geminis_that_was_cancelled_ends_at_the_next_prompt(shop):
    parent = started(shop, "gemini")
    parent.delegates().reads("api/orders.py")
    parent.hears("stop, do it yourself")
    assert RULE in parent.reads("api/orders.py")


def test_many_push_out_no_conversation_and_purge_clears_them(shop):
    parent = started(shop)
    for number in range(42):
        parent.delegates(f"helper-{number}")
    assert [each.id for each in HookLog(shop.session().state).conversations()] == ["one"]
    assert len(subagents(shop)) == 40
    shop.ok("purge", shop.id_of(RULE), "--yes")
    assert subagents(shop) == []
