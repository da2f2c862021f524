"""A teammate changes a rule while an agent's change to it waits here. After the pull, only their version is told."""

import pytest

from tests.git.clones import Clone
from tests.reviewed.people import as_agent, decide_all, kinds, rewrite, told, waiting

CENTS = "Prices are in cents"
DOLLARS = "Prices are in dollars"
EUROS = "Prices are in euros"


@pytest.fixture
def teammate(repository):
    repository.write("trail", "")  # git refuses to pull over a file that it doesn't track yet
    repository.commit()
    repository.git("clone", "-q", ".", "../teammate")
    return Clone(repository.path.with_name("teammate"))


def change(clone, how, text, old=CENTS):
    if how == "editor":
        rewrite(clone, old, text)
    else:
        more = {"edit": [text], "move": ["--dim=plans"]}.get(how, [])
        clone.ok(how, clone.id_of(old), *more)


def agent_changes(clone, how):
    with as_agent():
        change(clone, how, DOLLARS)


def pull(clone, teammate, *how):
    clone.git("pull", "-q", "--no-edit", *(how or ["--no-rebase"]), teammate.path, "main")


@pytest.mark.parametrize(
    ("agents", "teammates", "how", "rules"),
    [
        ("edit", "edit", "--no-rebase", [EUROS]),
        ("edit", "deprecate", "--rebase", []),
        ("edit", "ignore", "--no-rebase", []),
        ("editor", "edit", "--rebase", [EUROS]),
        ("move", "edit", "--no-rebase", [EUROS]),
        ("deprecate", "edit", "--rebase", [EUROS]),
        ("deprecate", "ignore", "--no-rebase", []),
        ("deprecate", "move", "--no-rebase", [CENTS]),
        ("ignore", "edit", "--no-rebase", [EUROS]),
        ("ignore", "deprecate", "--rebase", []),
        ("edit", "edit", "--autostash", [EUROS]),
        ("deprecate", "edit", "--autostash", [EUROS]),
        ("ignore", "edit", "--autostash", [EUROS]),
    ],
)
def test_only_the_teammates_version_is_told_also_after_a_revert(
    repository, teammate, agents, teammates, how, rules
):
    change(teammate, teammates, EUROS)
    teammate.commit()
    agent_changes(repository, agents)
    if how != "--autostash":
        repository.commit()
    pull(repository, teammate, how)
    assert told(repository) == rules
    waiting(repository)
    assert told(repository) == rules
    for item in waiting(repository):
        repository.ok("changes", "revert", item["id"])
    assert (told(repository), waiting(repository)) == (rules, [])


@pytest.mark.parametrize("how", ["deprecate", "ignore"])
def test_a_rule_that_someone_else_ended_in_the_same_way_has_ended(repository, teammate, how):
    change(teammate, how, EUROS)
    teammate.git("add", "-A")
    teammate.git("commit", "-qm", "End it", "--author=Other <other@example.invalid>")
    agent_changes(repository, how)
    repository.commit()
    pull(repository, teammate)
    assert (told(repository), waiting(repository)) == ([], [])


def test_a_teammate_rewords_the_agents_wording(repository, teammate):
    agent_changes(repository, "edit")
    repository.commit()
    pull(teammate, repository)
    change(teammate, "edit", EUROS, old=DOLLARS)
    teammate.commit()
    pull(repository, teammate)
    assert (told(repository), waiting(repository)) == ([EUROS], [])


@pytest.mark.parametrize("how", ["edit", "ignore"])
def test_each_branch_has_its_own_reviewed_version(repository, teammate, how):
    change(teammate, "edit", EUROS)
    teammate.commit()
    repository.git("checkout", "-qb", "work")
    agent_changes(repository, how)
    repository.commit()
    repository.git("checkout", "-q", "main")
    pull(repository, teammate)
    assert told(repository) == [EUROS]
    repository.git("checkout", "-q", "work")
    assert told(repository) == [CENTS]
    repository.git("merge", "-q", "--no-edit", "main")
    assert told(repository) == [EUROS]


@pytest.mark.parametrize("how", ["edit", "deprecate", "ignore"])
def test_the_agents_change_still_waits_when_it_comes_back_squashed(repository, teammate, how):
    repository.git("checkout", "-qb", "work")
    agent_changes(repository, how)
    repository.commit()
    teammate.git("pull", "-q", "--squash", repository.path, "work")
    teammate.git("commit", "-qm", "Squashed", "--author=Test <another.address@example.invalid>")
    repository.git("checkout", "-q", "main")
    pull(repository, teammate)
    assert told(repository) == [CENTS] and len(waiting(repository)) == 1


def test_two_commits_that_no_look_came_between_lift_nothing(repository):
    rewrite(repository, CENTS, DOLLARS)
    repository.commit()
    assert told(repository) == [CENTS]
    for place in ("main~1", "main"):
        repository.git("checkout", "-q", place)
        assert told(repository) == [CENTS]


def test_a_wording_that_was_changed_by_hand_stays_away_after_a_merge(repository, teammate):
    rewrite(repository, CENTS, EUROS)
    with as_agent():
        assert repository.run("changes", "keep", "--all").status != 0
    assert kinds(repository) == ["edited"]
    decide_all(repository, "keep")
    repository.commit()
    rewrite(teammate, f"- {CENTS}\n", f"- {CENTS}\n- Use tabs\n")
    teammate.commit()
    pull(repository, teammate)
    assert CENTS in repository.read("mdbase/details/rules.md")
    assert (told(repository), waiting(repository)) == ([EUROS, "Use tabs"], [])
    pull(teammate, repository)
    assert told(teammate) == [EUROS, "Use tabs"]
