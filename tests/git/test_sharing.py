"""Which store a checkout uses, and what git sees of it."""

import pytest

from tests.git.clones import Clone, start

SECRET = "sk-" + "Zx81kQ0pLm4Nv7Rt2Yw9Bc5Df3Gh6Jk8"


@pytest.mark.parametrize("place", ["../beside", ".worktrees/inside"])
def test_a_worktree_without_a_store_uses_that_of_the_main_checkout(tmp_path, place):
    main = start(tmp_path / "heron")
    main.ok("share", "none")
    main.commit()
    main.git("worktree", "add", place)
    worktree = Clone((main.path / place).resolve())
    (worktree.path / "src").mkdir()
    (worktree.path / "a.md").write_text("Never push to main.\n")
    assert "notices" not in Clone(worktree.path / "src").ok("add", "按钮")
    assert not worktree.ok("init")["changed"]
    worktree.ok("import", "a.md")
    assert (main.inbox(), main.filed(), worktree.store.exists()) == (["按钮"], ["Never push to main."], False)


def test_a_worktree_with_a_store_uses_its_own(repo):
    repo.git("worktree", "add", "../beside")
    Clone(repo.path.parent / "beside").ok("add", "there")
    assert repo.inbox() == ["pending"]


def test_a_nested_repository_is_told_which_store_was_written(repo):
    repo.git("init", "vendor")
    (notice,) = Clone(repo.path / "vendor").ok("add", "nested")["notices"]
    assert str(repo.store) in notice["message"] and "nested" in repo.inbox()


@pytest.mark.parametrize(
    ("level", "seen"),
    [("all", {"approved", "dropped", "waiting"}), ("approved", {"approved"}), ("none", set())],
)
def test_share_sets_what_git_takes(tmp_path, level, seen):
    repo = start(tmp_path / "heron")
    assert repo.ok("share")["share"] == "approved"
    repo.write(".gitignore", "notes.txt\n")
    repo.do(f"add approved!; sortin; add dropped!; ignore; add waiting!; share none; share {level}")
    repo.ok("add", f"The key is {SECRET}")
    assert ("git.would_take_secret" in repo.findings()) == (level == "all")
    repo.git("add", "-A")
    staged = repo.git("diff", "--cached")
    assert {word for word in ("approved", "dropped", "waiting") if f"{word}!" in staged} == seen
    assert repo.ok("share")["share"] == level and repo.read(".gitignore").startswith("notes.txt\n")


def test_share_says_how_to_drop_what_git_already_tracks(repo):
    _, notice = repo.ok("share", "approved")["notices"]
    repo.git(*notice["message"].split("`")[1].split()[1:])
    assert repo.ok("share")["tracked"] == []


def test_the_doctor_offers_the_attributes_to_an_older_store(repo):
    written = repo.read(".gitattributes")
    (repo.store / ".gitattributes").unlink()
    assert repo.findings() == ["git.no_attributes"]
    repo.ok("doctor", "--fix")
    assert repo.read(".gitattributes") == written


@pytest.fixture
def borrowing(tmp_path):
    """A main checkout with a kept brief in git, and a worktree that uses its store."""
    main = start(tmp_path / "heron")
    main.ok("share", "none")
    main.ok("brief", "--write", "AGENTS.md", "--keep")
    main.commit()
    main.git("worktree", "add", "../beside")
    return main, Clone(tmp_path / "beside")


def test_a_verdict_in_a_worktree_keeps_the_brief_of_both_checkouts(borrowing):
    main, worktree = borrowing
    worktree.ok("approve", worktree.ok("add", "按钮不要用蓝色")["id"])
    assert all("按钮不要用蓝色" in (clone.path / "AGENTS.md").read_text() for clone in borrowing)
    main.ok("approve", main.ok("add", "Never push to main")["id"])
    assert "brief.stale" in worktree.findings()


def test_a_link_that_leaves_a_worktree_gets_no_brief(borrowing, tmp_path):
    (outside := tmp_path / "profile").write_text("mine\n")
    (borrowing[1].path / "GEMINI.md").symlink_to(outside)
    assert borrowing[1].json("brief", "--write", "GEMINI.md")["error"]["code"] == "upkeep.link_leaves_project"
    assert outside.read_text() == "mine\n"


def test_only_claudes_personal_hooks_reach_a_worktree(borrowing):
    main, worktree = borrowing
    main.do("agent install claude; agent install gemini")
    assert [item["tool"] for item in worktree.ok("agent", "status")["items"] if item["hooks"]] == ["claude"]


def test_a_link_from_the_main_checkout_into_a_worktree_gets_no_brief(borrowing):
    main, worktree = borrowing
    (main.path / "GEMINI.md").symlink_to(worktree.path / "notes.md")
    refused = worktree.json("brief", "--write", str(main.path / "GEMINI.md"))
    assert refused["error"]["code"] == "upkeep.link_leaves_project"
