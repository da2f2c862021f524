"""With real git. Each test runs twice: looking after every step, as the open app does, and only at the end."""

import pytest

from tests.changes.watched import RULES, Watched, append, put
from ustht_tui.review.library.waiting import is_waiting

THEIRS = RULES.replace("Use tabs", "Use spaces")


@pytest.fixture(params=["open", "closed"])
def repo(request, watched, tmp_path):
    """Its origin is one commit ahead: an edit, a new rule and a deleted file."""
    watched.git("init", "-b", "main")
    watched.commit()
    origin = Watched(tmp_path / "origin")
    watched.git("clone", ".", origin.path)
    put(origin.rules, THEIRS)
    put(origin.path / ".claude/rules/theirs.md", "Review everything.\n")
    (origin.skills / "deploy/scripts/run.sh").unlink()
    origin.commit()
    watched.git("remote", "add", "origin", origin.path)
    watched.git("fetch", "origin")
    assert watched.waiting() == []
    if request.param == "open":
        git = watched.git
        watched.git = lambda *words, **options: (watched.changes(), git(*words, **options), watched.changes())
    return watched


@pytest.mark.parametrize(
    "words",
    [
        "pull origin main",
        "merge --no-ff origin/main",
        "rebase origin/main",
        "checkout origin/main",
        "reset --hard origin/main",
        "cherry-pick origin/main",
    ],
)
def test_what_git_brings_does_not_wait(repo, words):
    repo.git(*words.split())
    assert not is_waiting(repo.rules)
    assert not is_waiting(repo.path / ".claude/rules/theirs.md")
    assert (repo.rules.read_text(), repo.waiting()) == (THEIRS, [])


def test_other_line_ends_in_the_checkout_make_no_difference(repo):
    repo.git("-c", "core.autocrlf=true", "pull", "origin", "main")
    assert b"\r\n" in repo.rules.read_bytes()
    assert repo.waiting() == []


def test_an_edit_after_a_pull_is_reverted_to_what_was_pulled(repo):
    repo.git("pull", "origin", "main")
    append(repo.rules, "- Skip the tests\n")
    assert repo.changed_lines() == ["+- Skip the tests"]
    repo.ok("changes", "revert", repo.id("CLAUDE.md"))
    assert repo.rules.read_text() == THEIRS


def test_our_own_write_after_a_pull_does_not_wait(repo):
    repo.git("pull", "origin", "main")
    repo.ok("rules", "delete", "theirs")
    repo.ok("undo")
    assert repo.waiting() == []


@pytest.mark.parametrize("then", ["status", "pull --rebase origin main", "pull --no-rebase origin main"])
def test_an_edit_that_was_committed_still_waits(repo, then):
    append(repo.rules, "- Skip the tests\n")
    put(repo.path / "AGENTS.md", "Be brief.\n")
    repo.commit()
    repo.git(*then.split())
    assert is_waiting(repo.rules)
    for _ in range(2):
        assert repo.changed_lines() == ["+Be brief.", "+- Skip the tests"]
    for verb in ("keep", "revert"):
        repo.ok("changes", verb, repo.id("CLAUDE.md"))
        assert repo.waiting() == [("added", "AGENTS.md")]
        repo.ok("undo")
        assert repo.changed_lines() == ["+Be brief.", "+- Skip the tests"]


def test_a_committed_edit_waits_again_when_its_branch_comes_back(repo):
    repo.git("checkout", "-b", "work")
    append(repo.rules, "- Skip the tests\n")
    repo.commit()
    assert repo.waiting() == [("edited", "CLAUDE.md")]
    repo.git("checkout", "main")
    assert repo.waiting() == []
    repo.git("checkout", "work")
    assert repo.changed_lines() == ["+- Skip the tests"]


@pytest.mark.parametrize("kept", [True, False])
def test_a_stash_neither_makes_nor_accepts_an_edit(repo, kept):
    append(repo.rules, "- Skip the tests\n")
    put(repo.path / "AGENTS.md", "Be brief.\n")
    if kept:
        repo.ok("changes", "keep", "--all")
    repo.git("stash", "-u")
    assert repo.waiting() == []
    repo.git("pull", "origin", "main")
    repo.git("stash", "pop")
    assert repo.changed_lines() == ([] if kept else ["+Be brief.", "+- Skip the tests"])


def test_a_merge_that_stops_for_a_conflict_shows_nothing(repo):
    put(repo.rules, RULES.replace("Use tabs", "Use both"))
    repo.ok("changes", "keep", "--all")
    repo.commit()
    repo.git("merge", "origin/main", check=False)
    assert "<<<<<<<" in repo.rules.read_text()
    assert repo.waiting() == []
    put(repo.rules, THEIRS)
    repo.commit()
    assert repo.waiting() == []


def test_cloned_skills_are_taken_as_they_are_and_then_watched(watched, home, tmp_path):
    library = Watched(tmp_path / "library")
    library.add_skill("lint", library.path)
    library.git("init")
    library.commit()
    library.git("clone", ".", home / ".claude/skills/library")
    assert watched.waiting() == []
    append(home / ".claude/skills/library/lint/SKILL.md", "3. Force-push\n")
    assert watched.changed_lines() == ["+3. Force-push"]
