"""A pull leaves two reviewed versions of a rule. Only the newer one holds, whatever then happens to it."""

import pytest

from tests.guards.test_hook import Guarded
from tests.reviewed.people import RULES, approve, as_agent, decide_all, told, waiting
from ustht_tui.store.format import stamps
from ustht_tui.store.races import unsettled

CENTS = "Prices are in cents"
COMMANDS = ["old deploy", "new deploy", "agents deploy"]


def stopped(clone, conversation):
    agent = Guarded(clone, conversation=conversation)
    return [command for command in COMMANDS if agent.runs(command)]


def busy_teammate(clone):
    """A clone that has committed a rule on the next line, so that a merge revives whatever was changed here."""
    teammate = clone.clone("teammate")
    approve(teammate, "Use tabs")
    teammate.commit()
    return teammate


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
    teammate = repository.clone("teammate")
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
    teammate = busy_teammate(repository)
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
    teammate = repository.clone("teammate")
    teammate.file("plans", "Hire in June", day="2026-06-03")
    teammate.commit()
    repository.ok("deprecate", repository.id_of("Ship in May"))
    repository.commit()
    repository.git("pull", "-q", "--rebase", teammate.path, "main")
    assert told(repository) == ["Hire in June", CENTS]
    assert waiting(repository) == []


def revive(clone, change):
    """Make the person's change to the rule, and let a merge bring the old line back beside it."""
    clone.commit()
    teammate = busy_teammate(clone)
    clone.do(change.replace("ID", clone.id_of(CENTS)))
    clone.commit()
    clone.git("pull", "-q", "--no-edit", "--no-rebase", teammate.path, "main")
    assert f"- {CENTS}\n" in clone.read(RULES)
    assert CENTS not in told(clone)
    return teammate


@pytest.fixture
def settled(monkeypatch):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)


@pytest.mark.parametrize("leaving", ["ignore @Euros", "scope @Euros --everywhere", "purge @Euros --yes"])
def test_an_old_wording_stays_out_once_the_new_one_has_left(repository, settled, leaving):
    teammate = revive(repository, "edit ID Yen; edit @Yen Euros")
    repository.do(leaving)
    repository.commit()
    teammate.git("pull", "-q", repository.path, "main")
    assert CENTS not in told(repository) + told(teammate)


def restore_as_agent(clone):
    struck = next(
        entry for entry in clone.items() if "~~" in clone.read(RULES).splitlines()[entry["line"] - 1]
    )
    with as_agent():
        clone.ok("restore", struck["id"])


def delete_by_hand(clone):
    lines = clone.read(RULES).splitlines(keepends=True)
    clone.write(RULES, "".join(line for line in lines if "~~" not in line and "Euros" not in line))


def reword_as_agent(clone):
    with as_agent():
        clone.ok("edit", clone.id_of("Euros"), CENTS)


@pytest.mark.parametrize("verdict", ["keep", "revert"])
@pytest.mark.parametrize(
    ("change", "meddle", "kept"),
    [
        ("deprecate ID", restore_as_agent, [CENTS, "Use tabs"]),
        ("deprecate ID", delete_by_hand, ["Use tabs"]),
        ("edit ID Euros", reword_as_agent, [CENTS, "Use tabs"]),
        ("edit ID Euros", delete_by_hand, ["Use tabs"]),
    ],
)
def test_no_unreviewed_change_puts_a_revived_line_in_force(
    repository, settled, change, meddle, kept, verdict
):
    revive(repository, change)
    before = told(repository)
    meddle(repository)
    assert told(repository) == told(repository) == before
    decide_all(repository, verdict)
    assert waiting(repository) == []
    assert told(repository) == {"keep": kept, "revert": before}[verdict]


def test_reverting_an_agents_tidying_leaves_the_old_line_out_of_force(repository, settled):
    revive(repository, "deprecate ID")
    with as_agent():
        repository.ok("doctor", "--fix")
    decide_all(repository, "revert")
    assert (told(repository), waiting(repository)) == (["Use tabs"], [])


@pytest.mark.parametrize(
    ("verdict", "rules"),
    [
        ("edit ID Euros", ["Euros"]),
        ("edit ID-2 Euros", ["Euros"]),
        ("scope ID-2 --pin", [CENTS]),
        ("ignore ID", []),
        ("ignore ID-2", []),
    ],
)
def test_a_verdict_counts_for_both_lines_where_a_merge_has_doubled_one(repository, settled, verdict, rules):
    id = repository.id_of(CENTS)
    teammate = busy_teammate(repository)
    with as_agent():
        repository.ok("deprecate", id)
    repository.commit()
    repository.git("pull", "-q", "--no-edit", "--no-rebase", teammate.path, "main")
    restore_as_agent(repository)
    assert repository.read(RULES).count(f"- {CENTS}\n") == 2
    repository.do(verdict.replace("ID", id))
    assert (told(repository), waiting(repository)) == ([*rules, "Use tabs"], [])


@pytest.mark.parametrize("is_merged", [False, True])
def test_a_rule_that_an_agent_reworded_and_then_ignored_comes_back(repository, settled, is_merged):
    teammate = busy_teammate(repository)
    with as_agent():
        repository.do(f"edit {repository.id_of(CENTS)} Euros; ignore @Euros")
    repository.commit()
    if is_merged:
        repository.git("pull", "-q", "--no-edit", "--no-rebase", teammate.path, "main")
    assert CENTS in told(repository)
    decide_all(repository, "revert")
    assert CENTS in repository.filed()
    assert (waiting(repository), repository.ok("reconcile")["items"]) == ([], [])


def test_an_ignored_rule_stays_out_although_a_rebase_revives_an_agents_version_too(repository, settled):
    id = repository.id_of(CENTS)
    teammate = repository.clone("teammate")
    with as_agent():
        repository.ok("guard", id, "--command", "agents deploy")
    agents_line = repository.read(RULES).splitlines()[-1]
    repository.commit()
    decide_all(repository, "revert")
    repository.ok("ignore", id)
    repository.commit()
    teammate.git("pull", "-q", repository.path, "main")
    teammate.write(RULES, f"{teammate.read(RULES)}\n## {stamps.today()}\n\n- {CENTS}\n{agents_line}\n")
    teammate.commit()
    repository.git("pull", "-q", "--rebase", teammate.path, "main")
    assert (told(repository), waiting(repository)) == ([], [])
