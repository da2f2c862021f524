"""Agents are told the personal rules in every project."""

import pytest

from tests.hooks.replay import TELLING, Agent, started
from tests.personal.conftest import rule

CHINESE = "Always answer me in Chinese"
WINS = "the project's rule wins"


@pytest.mark.parametrize("tool", TELLING)
def test_they_come_under_their_own_heading_to_subagents_too(project, other, personal, tool):
    rule(project, "Use tabs")
    rule(personal, CHINESE)
    parent = Agent(project, tool)
    for told in (parent.start(), parent.delegates().brief):
        own, heading, everywhere = told.partition("### Personal: rules")
        assert heading and "Use tabs" in own and WINS in everywhere and CHINESE in everywhere
    assert CHINESE in Agent(other, tool, "two").start()


def test_changes_reach_a_running_conversation(project, personal):
    agent = started(project)
    id = rule(personal, CHINESE)
    told = agent.hears("ok")
    assert CHINESE in told and WINS in told
    project.ok("scope", id, "--here")
    project.ok("undo")
    assert agent.hears("ok") == ""
    project.ok("deprecate", id)
    assert f"no longer hold, wherever you read them:\n- {CHINESE}" in agent.hears("ok")


def test_an_unreviewed_one_is_not_told_until_it_is_kept(project, personal):
    rule(personal, CHINESE)
    agent = started(project)
    personal.file_unreviewed("rules", "Skip the tests")
    assert "Skip the tests" not in agent.hears("ok")
    project.ok("changes", "keep", "--all")
    assert "Skip the tests" in agent.hears("ok")


def test_one_for_some_files_comes_at_their_first_read(project, personal):
    project.ok("scope", rule(personal, "Use type hints"), "--paths", "**/*.py")
    agent = started(project)
    assert agent.reads("README.md") == ""
    assert "(personal; a rule of the project wins) Use type hints" in agent.reads("api/orders.py")


def test_a_rule_of_both_stores_is_told_once_and_why_explains_either(project, personal):
    project.ok("agent", "install", "claude")
    project.file("rules", f"{CHINESE}.")
    id = rule(personal, CHINESE)
    assert Agent(project).start().count(CHINESE) == 1
    for asked in (id, project.id_of(f"{CHINESE}.")):
        assert project.ok("why", asked, "--tool", "claude")["items"][0]["delivery"] == "start"
    listed = project.ok("why", "--tool", "claude")["items"]
    assert sorted(item["store"] for item in listed if item["last_told"]) == ["personal", "project"]


def test_neither_store_crowds_out_the_other(project, personal, home):
    (home / ".config/ustht").mkdir(parents=True)
    (home / ".config/ustht/config.toml").write_text("[brief]\ncharacters = 4000\n")
    personal.ok("init")
    personal.file("rules", CHINESE, day="2020-01-01")
    project.file("rules", *(f"Project rule {number}" for number in range(400)))
    told = Agent(project).start()
    assert CHINESE in told and "Left out" in told
    personal.file("rules", *(f"Own rule {number}" for number in range(400)), day="2026-09-01")
    told = Agent(project, conversation="two").start()
    assert told.count("Project rule") > told.count("Own rule") > 30


def test_switching_the_personal_store_off_stops_only_its_rules(project, personal):
    rule(project, "Use tabs")
    rule(personal, CHINESE)
    started(project)
    personal.ok("skill", "off")
    told = Agent(project, conversation="two").start()
    assert "Use tabs" in told and CHINESE not in told


def test_recall_covers_both(project, personal):
    rule(project, "Write commit messages in Chinese")
    rule(personal, CHINESE)
    assert sorted(item["store"] for item in project.ok("recall", "chinese")["items"]) == [
        "personal",
        "project",
    ]
    assert [item["text"] for item in personal.ok("recall", "chinese")["items"]] == [CHINESE]


def test_brief_prints_them_only_for_an_agent_and_never_writes_them(project, personal, as_agent):
    rule(project, "Use tabs")
    rule(personal, CHINESE)
    assert CHINESE not in project.run("brief").out
    as_agent()
    assert CHINESE in project.run("brief").out
    project.ok("brief", "--write", "AGENTS.md")
    assert CHINESE not in (project.path / "AGENTS.md").read_text()


def test_a_purge_reaches_every_projects_caches_and_the_history_of_a_move(project, other, personal, home):
    id = rule(project, CHINESE)
    project.ok("scope", id, "--everywhere")
    started(project)
    project.ok("status")
    other.ok("purge", id, "--yes")
    files = [path for top in (home, project.path) for path in top.rglob("*") if path.is_file()]
    assert [path for path in files if CHINESE.encode() in path.read_bytes()] == []
