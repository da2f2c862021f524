"""A pull leaves two reviewed versions of a rule while an agent's change to it waits. Only the newer one holds."""

import pytest

from tests.git.clones import Clone
from tests.guards.test_hook import Guarded
from tests.reviewed.people import approve, as_agent, decide_all, told, waiting

CENTS = "Prices are in cents"
COMMANDS = ["old deploy", "new deploy", "agents deploy"]


def stopped(clone, conversation):
    agent = Guarded(clone, conversation=conversation)
    return [command for command in COMMANDS if agent.runs(command)]


def guard_anew(clone, command):
    clone.ok("guard", clone.id_of(CENTS), "--off")
    clone.ok("guard", clone.id_of(CENTS), "--command", command)


@pytest.mark.parametrize(
    ("who", "how", "verdict"),
    [
        ("person", "--rebase", "revert"),
        ("person", "--no-rebase", "keep"),
        ("teammate", "--rebase", None),
        ("teammate", "--no-rebase", None),
    ],
)
def test_a_guard_that_was_replaced_stays_so(repository, who, how, verdict):
    repository.ok("agent", "install", "claude", "--instant")
    repository.ok("guard", repository.id_of(CENTS), "--command", "old deploy")
    repository.commit()
    repository.git("clone", "-q", ".", "../teammate")
    teammate = Clone(repository.path.with_name("teammate"))
    guard_anew({"person": repository, "teammate": teammate}[who], "new deploy")
    approve(teammate, "Use tabs")
    teammate.commit()
    with as_agent():
        repository.ok("guard", repository.id_of(CENTS), "--command", "agents deploy")
    repository.commit()
    repository.git("pull", "-q", "--no-edit", how, teammate.path, "main")
    assert told(repository) == [CENTS, "Use tabs"]
    assert stopped(repository, "waiting") == ["new deploy"]
    if verdict:
        decide_all(repository, verdict)
        assert told(repository) == [CENTS, "Use tabs"]
        assert "old deploy" not in stopped(repository, "decided")


def test_a_rule_whose_deletion_waits_is_told_once_although_a_rebase_revives_two_versions(repository):
    id = repository.id_of(CENTS)
    repository.git("clone", "-q", ".", "../teammate")
    teammate = Clone(repository.path.with_name("teammate"))
    approve(teammate, "Use tabs")
    teammate.commit()
    repository.ok("guard", id, "--command", "new deploy")
    repository.commit()
    with as_agent():
        repository.ok("ignore", id)
    repository.commit()
    repository.git("pull", "-q", "--rebase", teammate.path, "main")
    assert told(repository) == [CENTS, "Use tabs"]
    assert stopped(repository, "waiting") == ["new deploy"]


def test_a_verdict_that_a_rebase_leaves_under_another_day_stays_reviewed(repository):
    repository.file("plans", "Ship in May", day="2026-06-02")
    repository.commit()
    repository.git("clone", "-q", ".", "../teammate")
    teammate = Clone(repository.path.with_name("teammate"))
    teammate.file("plans", "Hire in June", day="2026-06-03")
    teammate.commit()
    repository.ok("deprecate", repository.id_of("Ship in May"))
    repository.commit()
    repository.git("pull", "-q", "--rebase", teammate.path, "main")
    assert told(repository) == ["Hire in June", CENTS]
    assert waiting(repository) == []
