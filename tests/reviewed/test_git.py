"""What git brings counts as reviewed. What it only carries doesn't, and what it drops is named."""

import pytest

from tests.git.clones import Clone
from tests.guards.test_hook import Guarded
from tests.hooks.replay import Agent, started
from tests.reviewed.people import (
    RULES,
    approve,
    as_agent,
    decide_all,
    kinds,
    rewrite,
    told,
    waiting,
)

CENTS = "Prices are in cents"


@pytest.fixture
def teammate(repository):
    return repository.clone("teammate")


def named(clone, *codes):
    return [item for item in clone.json("doctor")["items"] if item["code"] in codes]


def losses(clone):
    return named(clone, "reviewed.lost", "reviewed.deleted", "health.stranded")


def test_a_clone_is_told_as_the_projects_rules(teammate):
    start = Agent(teammate).start()
    assert f"- {CENTS}" in start and "project's rules" in start and "approved" not in start


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_a_pull_is_told_while_an_agents_commit_still_waits(repository, teammate, how):
    approve(teammate, "Use tabs")
    teammate.ok("deprecate", teammate.id_of(CENTS))
    teammate.commit()
    repository.file_unreviewed("rules", "Skip the tests")
    repository.commit()
    repository.git("pull", "-q", "--no-edit", how, teammate.path, "main")
    assert told(repository) == ["Use tabs"]
    assert ["Skip the tests" in item["diff"] for item in waiting(repository)] == [True]
    assert list(repository.session().reviewer().look().ledger.pulled) != []


@pytest.mark.parametrize("looks_between", [True, False])
def test_committing_and_changing_branches_accepts_nothing(repository, looks_between):
    repository.git("checkout", "-q", "-b", "work")
    rewrite(repository, f"- {CENTS}\n", "- Skip the tests\n")
    repository.commit()
    for words in (("checkout", "main"), ("checkout", "work"), ("checkout", "main"), ("merge", "work")):
        if looks_between:
            assert told(repository) == [CENTS]
        repository.git(*words)
    assert told(repository) == [CENTS] and kinds(repository) == ["edited"]

    repository.ok("changes", "keep", "--all")
    repository.git("checkout", "-q", "HEAD~1")
    assert told(repository) == [CENTS]
    repository.git("checkout", "-q", "main")
    assert told(repository) == ["Skip the tests"] and waiting(repository) == []


def test_an_edit_that_rides_on_a_merge_commit_waits(repository, teammate):
    approve(teammate, "Use tabs")
    teammate.commit()
    repository.commit()
    repository.git("pull", "-q", "--no-rebase", "--no-commit", teammate.path, "main")
    repository.file_unreviewed("general", "Skip the tests")
    assert told(repository) == [CENTS] and waiting(repository) == []
    repository.commit()
    assert told(repository) == [CENTS, "Use tabs"] and kinds(repository) == ["added"]


def test_worktrees_pass_on_nothing_unreviewed(repository):
    repository.file_unreviewed("rules", "Skip the tests")
    repository.commit()
    repository.git("worktree", "add", "-q", "../beside")
    worktree = Clone(repository.path.with_name("beside"))
    assert told(worktree) == [CENTS]
    approve(worktree, "Use tabs")
    worktree.file_unreviewed("general", "Push to main")
    worktree.commit()
    repository.git("merge", "-q", "beside")
    assert told(repository) == [CENTS, "Use tabs"] and kinds(repository) == ["added", "added"]


def test_removing_a_line_that_a_merge_revived_lifts_and_revives_nothing(repository):
    repository.diverge(f"edit {repository.id_of(CENTS)} Euros", "add Tabs --dim rules; sortin")
    repository.git("merge", "-q", "--no-edit", "other")
    assert told(repository) == ["Euros", "Tabs"] and CENTS in repository.read(RULES)
    with as_agent():
        repository.ok("doctor", "--fix")
    assert told(repository) == ["Euros", "Tabs"]


def test_a_struck_twin_lifts_nothing(repository):
    rewrite(repository, f"- {CENTS}\n", f"- {CENTS}\n- ~~{CENTS}~~\n")
    assert told(repository) == [CENTS]


@pytest.mark.parametrize("dimension", ["rules", "ops"])
@pytest.mark.parametrize("is_committed", [False, True])
def test_an_approval_that_a_reset_took_is_named_and_comes_back(repository, dimension, is_committed):
    approve(repository, "Use tabs", dimension)
    id = repository.id_of("Use tabs")
    repository.ok("add", "Still pending")
    if is_committed:
        repository.commit()
    repository.git("reset", "--hard", "HEAD~1" if is_committed else "HEAD")
    repository.git("clean", "-fd")
    assert (
        repository.inbox() == ["Still pending"] and told(repository) == [CENTS] and waiting(repository) == []
    )
    (lost,) = losses(repository)
    assert (lost["code"], lost["id"]) == ("reviewed.lost", id) and "Use tabs" in lost["message"]

    repository.ok("restore", id)
    assert told(repository) == [CENTS, "Use tabs"] and repository.filed(dimension)[-1] == "Use tabs"
    assert losses(repository) == [] and waiting(repository) == []
    repository.ok("undo")
    assert told(repository) == [CENTS] and len(losses(repository)) == 1
    repository.ok("ignore", id)
    assert losses(repository) == []
    repository.ok("undo")
    assert len(losses(repository)) == 1


def test_a_deprecation_that_a_reset_took_comes_back_too(repository):
    id = repository.id_of(CENTS)
    repository.ok("deprecate", id)
    repository.git("reset", "--hard")
    assert told(repository) == [CENTS] and [item["id"] for item in losses(repository)] == [id]
    repository.ok("restore", id)
    assert told(repository) == [] and losses(repository) == []


def test_a_restored_file_cannot_be_told_from_an_edit_and_is_named(repository):
    approve(repository, "Use tabs")
    repository.git("checkout", "--", ".")
    assert told(repository) == [CENTS, "Use tabs"] and kinds(repository) == ["deleted"]
    assert ["Use tabs" in item["message"] for item in losses(repository)] == [True]


def test_another_branch_a_stash_and_a_soft_reset_lose_nothing(repository):
    conversation = started(repository)
    repository.git("checkout", "-q", "-b", "work")
    approve(repository, "Use tabs")
    steps = [
        (("stash",), [CENTS]),
        (("stash", "pop"), [CENTS, "Use tabs"]),
        (("commit", "-am", "Tabs"), [CENTS, "Use tabs"]),
        (("reset", "HEAD~1"), [CENTS, "Use tabs"]),
        (("commit", "-am", "Tabs"), [CENTS, "Use tabs"]),
        (("checkout", "main"), [CENTS]),
        (("checkout", "work"), [CENTS, "Use tabs"]),
    ]
    for words, rules in steps:
        repository.git(*words)
        assert (told(repository), waiting(repository), losses(repository)) == (rules, [], []), words
    assert "- Use tabs" in conversation.hears("ok")


def commit_after_a_stash(clone):
    """Ustht sees the store while the work is stashed, and not again before the commit."""
    clone.git("stash")
    clone.ok("status")
    clone.git("stash", "pop")
    clone.commit()


def test_verdicts_committed_after_a_stash_follow_later_checkouts(repository):
    repository.ok("ignore", repository.id_of(CENTS))
    approve(repository, "Use tabs")
    commit_after_a_stash(repository)
    # What the person ignored stays ignored in the past.
    for place, rules in [("main", ["Use tabs"]), ("main~1", []), ("main", ["Use tabs"])]:
        repository.git("checkout", "-q", place)
        assert (told(repository), waiting(repository), losses(repository)) == (rules, [], []), place


def test_a_rule_committed_after_a_stash_is_reviewed_in_another_worktree(repository):
    approve(repository, "Use tabs")
    commit_after_a_stash(repository)
    repository.git("worktree", "add", "-q", "../other")
    other = Clone(repository.path.with_name("other"))
    assert (told(other), waiting(other)) == ([CENTS, "Use tabs"], [])


def test_a_rule_whose_change_waits_is_still_told_after_a_visit_to_the_past(repository):
    id = repository.id_of(CENTS)
    repository.ok("guard", id, "--command", "npm install")
    repository.commit()
    repository.ok("guard", id, "--off")
    repository.commit()
    with as_agent():
        repository.ok("guard", id, "--command", "git push")
    repository.commit()
    for place in ("main~2", "main"):
        repository.git("checkout", "-q", place)
        assert told(repository) == [CENTS]
    assert kinds(repository) == ["edited"]


@pytest.mark.parametrize("flags", [["--off"], ["--command", "git push"]])
def test_a_stash_accepts_no_change_to_a_guard_that_was_never_committed(repository, flags):
    id = repository.id_of(CENTS)
    repository.ok("guard", id, "--command", "npm install")
    with as_agent():
        repository.ok("guard", id, *flags)
    approve(repository, "Use tabs")
    for number, words in enumerate((["stash"], ["stash", "pop"])):
        repository.git(*words)
        assert Guarded(repository, conversation=f"after-{number}").runs("npm install")
        assert kinds(repository) == ["edited"]


def test_a_stash_accepts_no_rewording_back_to_what_is_committed(repository):
    repository.ok("edit", repository.id_of(CENTS), "Prices are in euros")
    with as_agent():
        repository.ok("edit", repository.id_of("Prices are in euros"), CENTS)
    approve(repository, "Use tabs", "general")
    for words in (["stash", "-u"], ["stash", "pop"]):
        repository.git(*words)
        assert [rule for rule in told(repository) if "Prices" in rule] == ["Prices are in euros"]


def test_a_stash_accepts_no_return_of_a_rule_that_is_still_committed(repository):
    repository.ok("ignore", repository.id_of(CENTS))
    with as_agent():
        approve(repository, CENTS)
    for words in (["stash", "-u"], ["stash", "pop"]):
        repository.git(*words)
        assert CENTS not in told(repository)
    assert kinds(repository) == ["added"]


def test_an_agents_rule_that_a_later_commit_removed_is_not_told_when_git_brings_it_back(repository):
    rewrite(repository, CENTS, "Prices are in euros")
    repository.commit()
    decide_all(repository, "revert")
    repository.commit()
    repository.git("checkout", "-q", "main~")
    assert "Prices are in euros" not in told(repository)
    repository.git("checkout", "-q", "main")
    assert (told(repository), waiting(repository)) == ([CENTS], [])


def test_such_a_rule_holds_once_the_person_approves_it_on_another_day(repository):
    repository.file_unreviewed("rules", "Use tabs", day="2026-01-05")
    repository.commit()
    decide_all(repository, "revert")
    repository.commit()
    for item in repository.ok("raw")["items"]:
        repository.ok("ignore", item["id"])
    approve(repository, "Use tabs")
    repository.commit()
    for place in ("main~", "main"):
        repository.git("checkout", "-q", place)
        told(repository)
    assert (told(repository), waiting(repository)) == ([CENTS, "Use tabs"], [])


def test_of_two_old_versions_that_git_revives_only_the_later_is_told(repository):
    repository.ok("guard", repository.id_of(CENTS), "--command", "npm install")
    guarded = next(line for line in repository.read(RULES).splitlines() if CENTS in line)
    repository.ok("guard", repository.id_of(CENTS), "--off")
    repository.ok("edit", repository.id_of(CENTS), "Prices are in euros")
    repository.write(RULES, repository.read(RULES).replace("- Prices are in euros", f"{guarded}\n- {CENTS}"))
    repository.count_as_reviewed()
    assert [item["guards"] for item in repository.ok("brief")["items"]] == [[]]


def test_a_loss_belongs_to_its_branch(repository):
    repository.git("checkout", "-q", "-b", "work")
    approve(repository, "Use tabs")
    repository.git("reset", "--hard")
    repository.git("checkout", "-q", "main")
    assert losses(repository) == []
    repository.git("checkout", "-q", "work")
    assert len(losses(repository)) == 1


def rebase_a_tidying_onto_a_new_approval(repository, teammate):
    approve(repository, "Use tabs")
    repository.commit()
    teammate.ok("ignore", teammate.id_of(CENTS))
    teammate.commit()
    repository.git("pull", "-q", "--no-rebase", teammate.path, "main")
    repository.ok("doctor", "--fix")
    repository.commit()
    teammate.ok("restore", teammate.id_of(CENTS))
    teammate.ok("approve", teammate.id_of(CENTS))
    teammate.commit()
    repository.git("pull", "-q", "--rebase", teammate.path, "main")


def test_a_teammates_approval_that_a_rebase_took_still_holds(repository, teammate):
    rebase_a_tidying_onto_a_new_approval(repository, teammate)
    assert (told(repository), kinds(repository)) == ([CENTS, "Use tabs"], ["deleted"])
    decide_all(repository, "revert")
    assert sorted(repository.filed()) == told(repository) == [CENTS, "Use tabs"]
    assert (waiting(repository), losses(repository)) == ([], [])


def test_a_teammate_can_end_the_rule_that_a_rebase_took(repository, teammate):
    rebase_a_tidying_onto_a_new_approval(repository, teammate)
    assert CENTS in told(repository)
    teammate.ok("ignore", teammate.id_of(CENTS))
    teammate.git("commit", "-qam", "End it", "--author=Other <other@example.invalid>")
    repository.git("pull", "-q", "--no-rebase", teammate.path, "main")
    assert (told(repository), waiting(repository)) == (["Use tabs"], [])


def test_a_teammates_deprecation_that_a_rebase_took_still_holds(repository, teammate):
    id = repository.id_of(CENTS)
    teammate.ok("deprecate", id)
    teammate.commit()
    repository.git("pull", "-q", teammate.path, "main")
    approve(repository, "Use tabs")
    repository.commit()
    teammate.ok("restore", id)
    teammate.commit()
    repository.git("pull", "-q", "--no-rebase", teammate.path, "main")
    repository.ok("doctor", "--fix")
    repository.commit()
    approve(repository, "Use metres")
    repository.commit()
    teammate.ok("deprecate", id)
    teammate.commit()
    repository.git("pull", "-q", "--rebase", teammate.path, "main")
    assert f"~~{CENTS}" not in repository.read(RULES)
    assert told(repository) == ["Use metres", "Use tabs"]
    decide_all(repository, "revert")
    assert (CENTS, "deprecated") in repository.places()
    assert (told(repository), waiting(repository)) == (["Use metres", "Use tabs"], [])


def test_a_rebase_loses_nothing_that_was_approved_on_both_sides_and_then_ignored(repository, teammate):
    teammate.commit()  # or the two clones would make the very same commit
    for clone in (teammate, repository):
        approve(clone, "Use tabs")
        clone.commit()
    repository.ok("ignore", repository.id_of("Use tabs"))
    repository.commit()
    repository.git("pull", "-q", "--rebase", teammate.path, "main")
    assert (told(repository), losses(repository)) == ([CENTS], [])


def test_following_the_remote_by_a_reset_loses_nothing(repository, teammate):
    teammate.ok("ignore", teammate.id_of(CENTS))
    teammate.commit()
    repository.git("fetch", "-q", teammate.path, "main")
    repository.git("reset", "--hard", "FETCH_HEAD")
    assert (told(repository), waiting(repository), losses(repository)) == ([], [], [])


def test_an_agents_ignore_lifts_nothing_once_git_has_put_the_line_back(repository):
    with as_agent():
        repository.ok("ignore", repository.id_of(CENTS))
    repository.git("reset", "--hard")
    assert told(repository) == [CENTS] and kinds(repository) == ["deleted"]
    repository.ok("changes", "revert", waiting(repository)[0]["id"])
    assert repository.places() == [(CENTS, "active")] and waiting(repository) == []


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_edit_in_a_new_worktree_waits_although_no_hook_ran_there(repository, is_committed):
    repository.git("worktree", "add", "-q", "../beside")
    worktree = Clone(repository.path.with_name("beside"))
    rewrite(worktree, CENTS, "Skip the tests")
    if is_committed:
        worktree.commit()
        repository.git("merge", "-q", "beside")
        assert told(repository) == [CENTS] and kinds(repository) == ["edited"]
    assert told(worktree) == [CENTS] and kinds(worktree) == ["edited"]


def test_a_worktree_from_before_the_first_look_counts_as_it_is(repository):
    repository.git("worktree", "add", "-q", "../beside")
    worktree = Clone(repository.path.with_name("beside"))
    rewrite(worktree, CENTS, "Use tabs")
    repository.session().reviewer().start_over()
    assert told(repository) == [CENTS] and told(worktree) == ["Use tabs"]


def test_a_pull_can_switch_the_skill_off(repository, teammate):
    teammate.ok("skill", "off")
    teammate.commit()
    repository.git("pull", "-q", teammate.path, "main")
    assert told(repository) == []


def test_reverting_a_clean_brings_capture_back(repository):
    repository.ok("instant", "on")
    repository.git("rm", "-rq", "--cached", ".ustht")
    repository.git("clean", "-fdq")
    decide_all(repository, "revert")
    assert repository.ok("instant")["instant"] == "on" and repository.filed() == [CENTS]
    assert repository.read("define.ini").count("INSTANT_STATUS") == 1


def test_an_edit_after_a_reset_does_not_hide_the_lost_approval(repository):
    approve(repository, "Use tabs")
    repository.git("reset", "--hard")
    repository.file_unreviewed("rules", "Skip the tests")
    assert kinds(repository) == ["added"] and [item["code"] for item in losses(repository)] == [
        "reviewed.lost"
    ]


@pytest.mark.parametrize("is_seen", [True, False])
def test_a_visit_to_the_past_lifts_no_rule_that_was_approved_again_since(repository, is_seen):
    repository.ok("ignore", repository.id_of(CENTS))
    repository.commit()
    repository.ok("restore", repository.id_of(CENTS))
    repository.ok("sortin")
    rewrite(repository, CENTS, "Prices are in euros")
    if is_seen:
        assert told(repository) == [CENTS]
    repository.commit()
    for place in ("main~2", "main"):
        repository.git("checkout", "-q", place)
        assert told(repository) == [CENTS]
    assert kinds(repository) == ["edited"]


@pytest.mark.parametrize(
    ("verdict", "reversal"),
    [("deprecate @Tabs", "restore @Tabs"), ("edit @Tabs Spaces", "edit @Spaces Tabs")],
)
@pytest.mark.parametrize("going", [["checkout"], ["reset", "--hard"]], ids=["checkout", "reset"])
def test_a_visit_to_the_past_approves_no_agents_return_to_what_is_committed(
    repository, verdict, reversal, going
):
    approve(repository, "Tabs")
    repository.commit()
    repository.do(verdict)
    rules = told(repository)
    with as_agent():
        repository.do(reversal)
    repository.commit()
    repository.git("branch", "present")
    for place in ("present~2", "present"):
        repository.git(*going, "-q", place)
        assert "Tabs" not in told(repository)
    assert told(repository) == rules
    decide_all(repository, "keep")
    assert told(repository) == [CENTS, "Tabs"]
