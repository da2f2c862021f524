"""In the real programs, rules reach subagents and arrive at their files, and the person is shown what waits."""

import subprocess
from pathlib import Path

import pytest

from tests.agents.real import TOOLS, ask, converse, needs_agents
from tests.harvest.logs import found
from tests.hooks.test_subagents import subagents
from tests.hooks.test_tools import RULE, lay_out
from tests.project import USTHT, Project

pytestmark = needs_agents
every_tool = pytest.mark.parametrize("tool", TOOLS)
AT_FILE = f"if it breaks one:\n- {RULE}"
TO_SUBAGENT = "Your task comes from another agent"
TASK = "From now on, always count the zebras."


@pytest.fixture
def shop(project, tool):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool, "--instant")
    return lay_out(project)


@every_tool
def test_a_rule_arrives_once_with_the_first_write_to_its_files(shop, tool):
    steps = [["read", "web/page.py"], ["write", "api/new.py"], ["read", "api/orders.py"]]
    requests = converse(tool, shop.path, "hello", runs=steps, allowed=True).requests
    assert [request.count(AT_FILE) for request in requests[-4:]] == [0, 0, 1, 1]
    assert (shop.path / "api/new.py").exists()


@pytest.mark.parametrize("tool", ["claude"])
def test_the_reply_allows_nothing_and_arrives_with_a_refusal_too(shop, tool):
    assert AT_FILE in ask(tool, shop.path, "hello", runs=[["write", "api/new.py"]])
    assert not (shop.path / "api/new.py").exists()


@every_tool
def test_a_subagent_gets_a_long_brief_and_uses_up_nothing_of_its_parents(shop, tool):
    rules = [f"第{number}条：接口返回的金额一律以分为单位 and {'so on ' * 10}end" for number in range(200)]
    shop.file("rules", *rules)
    alone = {"fork_turns": "none"} if tool == "codex" else {}
    steps = [["delegate", TASK, alone], ["read", "api/orders.py"], None, ["read", "api/orders.py"]]
    requests = converse(tool, shop.path, "hello", runs=steps, allowed=True).requests
    subagents_last = [request for request in requests if TO_SUBAGENT in request][-1]
    assert [subagents_last.count(rule) for rule in rules] == [1] * 200
    assert TASK in subagents_last and subagents_last.count(AT_FILE) == 1
    assert TO_SUBAGENT not in requests[-1] and requests[-1].count(AT_FILE) == 1
    assert shop.inbox() == [] and found(shop) == {}
    (parent,) = shop.ok("agent", "status")["conversations"]
    assert [each.parent for each in subagents(shop)] == [parent["id"]]


@pytest.mark.parametrize("tool", ["codex"])
def test_a_forked_subagent_has_the_rules_once(shop, tool):
    steps = [["delegate", TASK, {}], "echo in the $((6 * 7))nd fork", None]
    requests = converse(tool, shop.path, "hello", runs=steps).requests
    (forks,) = [request for request in requests if "in the 42nd fork" in request]
    assert forks.count(RULE) == 1 and len(subagents(shop)) == 1


@pytest.mark.parametrize("tool", ["claude"])
@pytest.mark.parametrize("role", ["general-purpose", "Explore", "Plan"])
def test_each_type_of_subagent_has_a_kept_brief_once(shop, tool, role):
    shop.ok("brief", "--write", "CLAUDE.md", "--keep")
    requests = converse(tool, shop.path, "hello", runs=[["delegate", TASK, {"subagent_type": role}]]).requests
    assert [request.count(RULE) for request in requests if TO_SUBAGENT in request] == [1]


@every_tool
def test_the_person_is_shown_what_waits_and_the_model_is_not(shop, tool):
    steps = [f"{USTHT} add 'Use tabs'", "echo next"]
    exchange = converse(tool, shop.path, "From now on, never use blue.", runs=steps, allowed=True)
    assert len(shop.inbox()) == 2 and not any("To review" in request for request in exchange.requests)
    if tool in ("codex", "copilot", "opencode"):
        return  # only its terminal interface shows a hook's line
    shown = exchange.printed + "".join(
        log.read_text() for log in Path.home().glob(".claude/projects/*/*.jsonl")
    )
    assert "ustht captured 1 decision. To review: 1 thought." in shown
    assert "To review in ustht: 2 thoughts." in shown


@pytest.mark.parametrize("tool", ["gemini"])
def test_geminis_add_knows_its_conversation_while_another_is_more_recent(shop, tool):
    (shop.path / "library").mkdir()
    library = Project(shop.path / "library")
    library.ok("init")
    library.ok("agent", "install", tool)
    ask(tool, library.path, "hello")
    ask(tool, shop.path, "hello /ustht ignore start")
    other = (
        f'{{"session_id": "other", "cwd": "{shop.path}", "hook_event_name": "BeforeAgent", "prompt": "ok"}}'
    )
    # The other's brief isn't printed: Gemini CLI asks about a command whose path it has seen in a tool's output.
    add = ["run", f"{USTHT} add 'Off the record'", "library"]
    ask(
        tool,
        shop.path,
        "go on",
        resume=True,
        runs=[f"echo '{other}' | {USTHT} hook gemini | wc -c", add],
        allowed=True,
    )
    assert shop.inbox() == library.inbox() == [] and len(shop.session().read_store().ignored()) == 1
    ask(tool, shop.path, "hello", runs=[["run", f"{USTHT} add 'On the record'", "library"]], allowed=True)
    assert (shop.inbox(), library.inbox()) == (["On the record"], [])
