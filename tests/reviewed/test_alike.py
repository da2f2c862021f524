"""A revert tells a captured thought from a rewording, however alike the words are."""

import pytest

from tests.project import DAY
from tests.reviewed.people import RULES, agent_approves, as_agent, decide_all, rewrite, waiting

CENTS = "Prices are in cents"
EUROS = "Prices are in euros"
PENNIES = "Count whole pennies"


@pytest.fixture(params=["ruled", "repository"])
def store(request):
    """Only the one in git has a trail."""
    return request.getfixturevalue(request.param)


def test_a_thought_that_stands_where_a_reworded_rule_stood_returns_to_the_inbox(store):
    agent_approves(store, EUROS)
    with as_agent():
        store.ok("edit", store.id_of(CENTS), PENNIES)
        store.ok("move", store.id_of(PENNIES), "--dim", "plans")
    decide_all(store, "revert")
    assert store.filed() == [CENTS] and EUROS in store.inbox()


def test_so_does_one_that_is_like_a_deleted_rule_that_was_never_in_the_inbox(store):
    rewrite(store, f"- {CENTS}\n", f"- {CENTS}\n- Prices are in pesos\n")
    decide_all(store, "keep")
    rewrite(store, "- Prices are in pesos\n", "")
    agent_approves(store, EUROS)
    decide_all(store, "revert")
    assert (store.filed(), store.inbox()) == ([CENTS, "Prices are in pesos"], [EUROS])


@pytest.mark.parametrize("wordings", [[EUROS], [PENNIES], [EUROS, PENNIES]])
def test_an_agents_rewording_leaves_nothing_in_the_inbox(store, wordings):
    for wording in wordings:
        with as_agent():
            store.ok("edit", store.id_of(store.filed()[0]), wording)
    decide_all(store, "revert")
    assert (store.filed(), store.inbox()) == ([CENTS], [])


@pytest.mark.parametrize("other", ["- Stray\n", "\nSome prose.\n"], ids=["entry", "prose"])
@pytest.mark.parametrize(("before", "after"), [(1, 2), (2, 1)])
def test_a_revert_leaves_the_repeats_of_another_rule_as_they_are(project, before, after, other):
    project.write(RULES, "# Rules\n\n" + "- Use tabs\n" * before)
    assert waiting(project) == []
    project.write(RULES, "# Rules\n\n" + "- Use tabs\n" * after + other)
    decide_all(project, "revert")
    assert (project.filed(), waiting(project)) == (["Use tabs"] * after, [])


def test_a_revert_returns_each_repeat_to_the_inbox(store):
    for minute in ("09:00", "09:01"):
        store.capture(minute, EUROS, "rules")
    with as_agent():
        store.ok("sortin")
    decide_all(store, "revert")
    assert store.inbox() == [EUROS, EUROS]


def test_the_persons_approval_counts_for_words_that_an_agent_has_filed_already(store):
    store.capture("09:00", EUROS, "rules")
    with as_agent():
        store.ok("sortin")
    store.capture("09:05", EUROS, "rules", day=f"{DAY}-2")
    store.ok("sortin")
    assert waiting(store) == []
