"""What a prompt brings back: by keywords, and after a long time."""

import pytest

from tests.hooks.replay import Agent, started
from tests.reviewed.people import as_agent, decide_all, rewrite

CENTS = "Store money in cents"
KEYWORDS = "price, invoice, unit cost, refund, 价格, 退款金额"
LONG = (
    "The nightly importer reads supplier catalogues from the shared drive, converts their spreadsheets, validates "
    "barcodes, merges duplicate products and finally writes each invoice"
)


@pytest.fixture
def project(project):
    project.file("rules", CENTS, "Use tabs")
    project.ok("scope", project.id_of(CENTS), "--keywords", KEYWORDS)
    return project


def work_for_long(agent):
    with agent.transcript.open("a") as log:
        log.write("{}\n" * 250_000)
    return agent


@pytest.mark.parametrize(
    "prompt",
    [
        "Show the prices on the order page",
        "what is our unit cost?",
        "给商品加上价格",
        f"{LONG} with refund prices",
    ],
)
def test_keywords_bring_the_rule_back_and_are_not_told(project, prompt):
    told = work_for_long(started(project)).hears(prompt)
    assert f"\n- {CENTS}\n" in told and "refund" not in told and "tabs" not in told
    assert project.ok("recall", prompt)["items"][0]["text"] == CENTS


@pytest.mark.parametrize("prompt", ["write a unit test", "退款按钮太小了", LONG])
def test_part_of_a_keyword_or_one_in_a_long_prompt_is_not_enough(project, prompt):
    assert work_for_long(started(project)).hears(prompt) == ""


def test_one_of_a_few_keywords_is_always_enough(project):
    project.ok("scope", project.id_of(CENTS), "--keywords", "invoice")
    assert CENTS in work_for_long(started(project)).hears(LONG)


def test_a_rule_is_told_again_only_when_much_has_come_after_it(project):
    agent = started(project)
    assert agent.hears("Show the prices") == ""
    for _ in range(30):
        assert agent.hears("ok") == ""
    assert CENTS in agent.hears("Show the prices")
    assert agent.hears("Show the prices") == ""
    assert CENTS in work_for_long(agent).hears("Show the prices")
    assert CENTS in work_for_long(agent).start("compact")
    assert agent.hears("Show the prices") == ""


def test_an_agents_keywords_steer_nothing_until_they_are_kept(project):
    with as_agent():
        project.ok("scope", project.id_of("Use tabs"), "--keywords", "indent")
    agent = work_for_long(started(project))
    assert agent.hears("Indent this") == ""
    decide_all(project, "keep")
    assert "Use tabs" in agent.hears("Indent this")


def test_a_secret_written_among_them_stays_out_of_the_index_and_the_rule_is_still_told(project):
    token = "ghp_" + "a1B2c3D4e5" * 4
    rewrite(project, "refund", token)
    project.count_as_reviewed()
    told = Agent(project).start()
    assert CENTS in told and token not in told
    assert project.ok("recall", token)["items"] == []


def test_the_agent_is_asked_for_keywords_also_for_what_was_captured(project):
    project.ok("instant", "on")
    agent = Agent(project)
    assert "add --keywords" in agent.start()
    assert "add --keywords" in agent.hears("From now on, never use inline styles.")
