"""A verdict on an entry of several lines changes it whole, so the check after it takes no line for an entry."""

import pytest

from tests.reviewed.people import as_agent, decide_all, kinds

RULE = "Before a release:\n- run the tests"


@pytest.mark.parametrize(
    "words", [["deprecate"], ["scope", "--pin"], ["edit", "Before a tag:\n- run the tests"]]
)
def test_a_reverted_entry_stays_as_it_was(project, words):
    project.file("rules", RULE.replace("\n", "\n  "))
    project.ok("changes")
    before = project.contents("mdbase/details")
    with as_agent():
        project.ok(words[0], project.id_of(RULE), *words[1:])
    decide_all(project, "revert")
    project.file("plans", "Written by another program")
    project.ok("ignore", project.id_of("Written by another program"))
    assert project.contents("mdbase/details")["mdbase/details/rules.md"] == before["mdbase/details/rules.md"]
    assert kinds(project) == []
