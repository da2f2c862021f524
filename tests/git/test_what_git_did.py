"""Git changes the files before ustht's last change has settled."""

import os

import pytest

from tests.project import DAY
from ustht_tui.session.store_changes import settle

RULES = "mdbase/details/rules.md"
CHANGES = [
    "deprecate @filed",
    "sortin",
    "edit @filed new",
    "ignore @caught",
    "move @filed --dim plans",
    "import a.md",
]
GIT = {
    "switch": ["add -A", "commit -m x", "checkout other"],
    "stash": ["stash"],
    "stash all": ["stash -u"],
    "discard": ["checkout ."],
    "restore": ["restore --source HEAD ."],
    "reset": ["add -A", "commit -m x", "reset --hard other"],
}


@pytest.mark.parametrize("steps", GIT)
@pytest.mark.parametrize("change", CHANGES)
def test_it_stands(repo, change, steps):
    if (change, steps) == ("ignore @caught", "restore"):
        change = "ignore @filed"  # the index doesn't know of this write, so a decided raw line is a leftover
    (repo.path / "a.md").write_text("Never push to main.\n")
    repo.capture("09:00", "caught", "rules")
    repo.commit()
    repo.git("checkout", "-b", "other")
    repo.file("rules", "theirs")
    repo.commit()
    repo.git("checkout", "main")
    repo.do(change)
    for step in GIT[steps]:
        repo.git(*step.split())
    left = repo.contents()
    session = repo.session()
    settle(session)
    assert (repo.contents(), session.notices) == (left, [])
    if "stash" in steps:
        repo.git("stash", "pop")


def test_it_stands_after_a_later_change_to_the_same_file(repo):
    repo.do("deprecate @filed")
    repo.git("checkout", ".")
    repo.do("approve @pending; instant on")
    assert repo.brief() == ["filed", "pending"]


def test_a_change_is_not_made_again_once_git_has_overtaken_a_later_one(repo):
    repo.git("branch", "other")
    repo.do("approve @pending; edit @pending reworded")
    repo.commit()
    for branch in ("other", "main"):
        repo.git("checkout", branch)
    settle(repo.session())
    assert repo.brief() == ["filed", "reworded"]


def stale_write(repo):
    """The skill's sortin had read the dimension before we approved."""
    before = repo.read(RULES)
    repo.do("approve @pending")
    (repo.store / RULES).write_text(f"{before}\n## {DAY}\n\n- theirs\n")


def test_a_stale_write_is_still_mended_and_announced(repo):
    stale_write(repo)
    repo.git("status")
    assert [notice["code"] for notice in repo.ok("instant", "on")["notices"]] == ["thoughts.repaired"]
    assert repo.brief() == ["filed", "pending", "theirs"]


@pytest.mark.parametrize("operation", ["rebase", "merge", "cherry-pick"])
def test_nothing_is_mended_while_git_is_at_work(repo, operation):
    for branch in ("-b other", "main"):
        repo.git("checkout", *branch.split())
        (repo.path / "code").write_text(branch)
        repo.commit()
    repo.git(operation, "other", check=False)
    stale_write(repo)
    left = repo.contents()
    settle(repo.session())
    assert repo.contents() == left
    repo.git(operation, "--quit")
    settle(repo.session())
    assert "pending" in repo.filed()


def test_a_lock_stops_repairs_unless_git_abandoned_it(repo):
    stale_write(repo)
    (lock := repo.path / ".git/index.lock").touch()
    settle(repo.session())
    assert "pending" not in repo.filed()
    os.utime(lock, (1, 1))
    settle(repo.session())
    assert "pending" in repo.filed()


async def test_the_open_app_follows_a_checkout(repo):
    repo.git("branch", "other")
    async with repo.open() as app:
        await app.press("2", "l", "d")
        assert repo.brief() == []
        repo.commit()
        repo.git("checkout", "other")
        await app.until(lambda: app.app.session.store.filed()[0].in_force)
        app.app.store_sync._settle()
    assert repo.git("status", "--porcelain") == ""


async def test_an_ignore_interval_leaves_what_a_checkout_brings(repo):
    repo.diverge("add ours", "add 别人的想法")
    async with repo.open() as app:
        await app.type(":ignore start", "enter")
        repo.git("checkout", "-q", "other")
        await app.until(lambda: "别人的想法" in app.screen or repo.ignored())
        repo.capture("09:05", "said meanwhile")
        await app.until(lambda: "said meanwhile" in repo.ignored())
    assert (repo.ignored(), sorted(repo.inbox())) == (["said meanwhile"], ["pending", "别人的想法"])
