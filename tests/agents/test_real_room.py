"""A long brief reaches the real agents whole."""

import pytest

from tests.agents.real import TOOLS, ask, needs_agents
from tests.rules import chinese_rules, english_rules
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.conversations.delivery import plan_start

pytestmark = [needs_agents, pytest.mark.parametrize("tool", TOOLS)]
OWN = "You should not be editing files in the main workspace"


@pytest.mark.parametrize("rules", [english_rules(200), chinese_rules(200)], ids=["en", "zh"])
def test_200_rules_arrive_whole_and_once(project, tool, rules):
    project.file("rules", *rules)
    project.ok("agent", "install", tool)
    request = ask(tool, project.path, "hello")
    assert [request.count(rule) for rule in rules] == [1] * 200


def test_200_rules_are_back_after_a_compaction(project, tool):
    if tool not in ("claude", "copilot"):
        pytest.skip("it takes `/compact` only in its terminal screen")
    rules = english_rules(200)
    project.file("rules", *rules)
    project.ok("agent", "install", tool)
    ask(tool, project.path, "hello")
    ask(tool, project.path, "/compact", resume=True)
    request = ask(tool, project.path, "ok, go on", resume=True)
    assert [request.count(rule) for rule in rules] == [1] * 200


def test_their_own_rule_arrives_in_a_crowded_store_with_just_what_was_planned(project, tool):
    project.ok("approve", project.ok("add", OWN)["id"])
    (project.path / "RULES.md").write_text("".join(f"- Always: {rule}\n" for rule in english_rules(246)))
    assert project.ok("import", "RULES.md")["imported"] == 246
    project.ok("agent", "install", tool)
    session = project.session()
    session.read_store()
    delivery = plan_start(session, AGENTS[tool])
    request = ask(tool, project.path, "hello")
    assert OWN in request
    assert [fate.entry for fate in delivery.fates if fate.entry.text in request] == delivery.told
    assert f"Left out for lack of room: {len(delivery.left_out)} entries" in request
