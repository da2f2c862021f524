"""A commit that was made in this repository is reviewed only if the person saw it. A teammate's always is."""

import pytest

from tests.git.clones import Clone
from tests.reviewed.people import approve, kinds, rewrite, told, waiting

CENTS = "Prices are in cents"
SKIP = "Skip the tests"


@pytest.fixture
def worktree(repository):
    repository.git("worktree", "add", "-q", "../beside")
    return Clone(repository.path.with_name("beside"))


def land(repository, worktree, how="merge beside"):
    """Commit in the worktree, bring that to the main checkout, and remove the worktree with its branch."""
    worktree.commit()
    repository.git(*how.split())
    repository.git("worktree", "remove", "--force", worktree.path)
    repository.git("branch", "-D", "beside")


WAYS = [
    "merge beside",
    "merge --no-ff beside",
    "rebase beside",
    "cherry-pick beside",
    "reset --hard beside",
    "pull --no-rebase . beside",
]


@pytest.mark.parametrize("how", WAYS)
def test_an_agents_edit_waits_and_the_persons_verdicts_count(repository, worktree, how):
    approve(repository, "Log in UTC", "ops")
    repository.commit()
    worktree.git("merge", "main")
    approve(worktree, "Use tabs", "general")
    worktree.ok("deprecate", worktree.id_of("Log in UTC"))
    rewrite(worktree, CENTS, SKIP)
    land(repository, worktree, how)
    assert told(repository) == [CENTS, "Use tabs"] and kinds(repository) == ["edited"]
    repository.ok("changes", "keep", "--all")
    assert told(repository) == [SKIP, "Use tabs"]


def test_an_approval_that_was_undone_does_not_count(repository, worktree):
    approve(worktree, SKIP)
    worktree.ok("undo")
    worktree.file_unreviewed("rules", SKIP)
    land(repository, worktree)
    assert told(repository) == [CENTS]


def test_pushing_and_pulling_afterwards_accepts_nothing(repository, worktree):
    repository.git("clone", "-q", "--bare", ".", "../origin")
    repository.git("remote", "add", "origin", "../origin")
    rewrite(worktree, CENTS, SKIP)
    land(repository, worktree)
    repository.git("push", "-q", "origin", "main")
    repository.git("pull", "-q", "origin", "main")
    assert told(repository) == [CENTS] and kinds(repository) == ["edited"]


def test_a_new_worktree_on_the_branch_accepts_nothing(repository, worktree):
    worktree.file_unreviewed("rules", SKIP)
    worktree.commit()
    repository.git("worktree", "remove", worktree.path)
    repository.git("worktree", "add", "-q", "../again", "beside")
    assert told(Clone(repository.path.with_name("again"))) == [CENTS]


TEAMMATES_WAYS = [
    "pull --no-rebase ../teammate main",
    "pull --rebase ../teammate main",
    "fetch ../teammate main; merge FETCH_HEAD",
    "fetch ../teammate main; cherry-pick FETCH_HEAD",
    "fetch ../teammate main:theirs; fetch .; merge theirs",
    "remote add team ../teammate; fetch team; fetch .; merge team/main",
    "-C ../teammate push ../egret main:theirs; merge theirs",
    "-C ../teammate format-patch -1 --output ../theirs.patch; am ../theirs.patch",
]


@pytest.fixture
def teammate(repository):
    clone = repository.clone("teammate")
    rewrite(clone, CENTS, "Use tabs")
    clone.commit()
    repository.commit()
    return clone


@pytest.mark.parametrize("how", TEAMMATES_WAYS)
def test_another_clones_commit_counts_even_under_the_same_name(repository, teammate, how):
    for words in how.split(";"):
        repository.git(*words.split())
    assert told(repository) == ["Use tabs"] and waiting(repository) == []


def test_a_teammates_commit_counts_when_only_the_removed_worktree_fetched_it(repository, teammate, worktree):
    teammate.git("commit", "--amend", "--no-edit", "--author", "Other <other@example.invalid>")
    worktree.git("pull", "--no-rebase", teammate.path, "main")
    worktree.file_unreviewed("general", SKIP)
    land(repository, worktree)
    assert told(repository) == ["Use tabs"] and kinds(repository) == ["added"]


def test_the_persons_verdicts_survive_a_rebase_between_two_looks(repository):
    repository.diverge("add Tabs --dim ops; sortin", f"deprecate {repository.id_of(CENTS)}")
    for words in ("checkout other", "rebase main", "checkout main", "merge other"):
        repository.git(*words.split())
    assert told(repository) == ["Tabs"] and waiting(repository) == []


# The library


def edits(clone):
    items = (item for item in clone.ok("changes")["items"] if item["source"] != "mdbase")
    lines = (line for item in items for line in item["diff"].splitlines())
    return [line for line in lines if line.startswith(("+-", "-- "))]


def add_line(clone, text):
    with open(clone.path / "CLAUDE.md", "a") as file:
        file.write(f"- {text}\n")


@pytest.mark.parametrize("how", WAYS)
def test_an_edit_to_an_instruction_file_waits_too(repository, worktree, how):
    add_line(worktree, SKIP)
    land(repository, worktree, how)
    assert edits(repository) == edits(repository) == [f"+- {SKIP}"]


def test_what_the_person_kept_in_the_worktree_does_not(repository, worktree):
    assert edits(worktree) == []
    add_line(worktree, "Use tabs")
    worktree.ok("changes", "keep", "--all")
    worktree.commit()
    add_line(worktree, SKIP)
    land(repository, worktree)
    assert edits(repository) == [f"+- {SKIP}"]


@pytest.mark.parametrize("back", ["checkout work", "merge work", "cherry-pick work"])
@pytest.mark.parametrize("is_kept", [False, True])
def test_a_branch_that_was_edited_and_left_between_two_looks(repository, back, is_kept):
    repository.git("checkout", "-q", "-b", "work")
    add_line(repository, SKIP)
    if is_kept:
        repository.ok("changes", "keep", "--all")
    repository.commit()
    repository.git("checkout", "-q", "main")
    repository.commit()
    assert edits(repository) == []
    repository.git(*back.split())
    assert edits(repository) == ([] if is_kept else [f"+- {SKIP}"])
