"""A pull leaves two reviewed versions of a rule while an agent's change to it waits. Only the newer one holds."""

import pytest

from tests.git.clones import Clone
from tests.guards.test_hook import Guarded
from tests.reviewed.people import approve, as_agent, decide_all, told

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
