"""Pending thoughts outlive `git clean` and `git reset --hard`, and nothing else comes back with them."""

import errno
import shutil

import pytest

from tests.git.clones import start
from tests.git.test_private import codes, staged
from tests.git.test_worktree_inbox import RULE, add_worktree, files_with, inbox_after_a_command
from tests.hooks.replay import Agent
from ustht_tui.store.backups import backup
from ustht_tui.store.races import unsettled


@pytest.fixture(params=["approved", "all"])
def clone(tmp_path, request):
    clone = start(tmp_path / "heron", request.param)
    clone.ok("instant", "on")
    clone.commit()
    return clone


@pytest.fixture
def shared(tmp_path):
    shared = start(tmp_path / "heron", "all")
    shared.commit()
    return shared


def wipe(clone, flags="-fdx"):
    clone.git("reset", "--hard")
    clone.git("clean", flags)


def test_a_capture_comes_back_at_the_next_prompt_once(clone):
    agent = Agent(clone, "claude")
    agent.hears(RULE)
    for _ in range(2):
        agent.hears("hello")
        wipe(clone)
        agent.hears("hello")
        assert "Put 1 pending thought back" in agent.shown
    assert (codes(clone.ok("status")), clone.inbox()) == ([], [RULE])


def test_only_what_was_pending_comes_back(clone, monkeypatch):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    clone.do("add approved --dim rules; add ignored; add draft; add undone; undo; add PRIVATE; add twice")
    clone.capture("09:00", "by the skill")
    clone.do("add twice; approve @approved; ignore @ignored; edit @draft reworded; purge @PRIVATE --yes")
    assert files_with("PRIVATE", clone.path) == []
    wipe(clone)
    assert "git.restored" in codes(clone.ok("status"))
    assert sorted(clone.inbox()) == ["by the skill", "reworded", "twice", "twice"]


def test_a_private_thought_is_private_again(tmp_path):
    clone = start(tmp_path / "heron")
    clone.commit()
    clone.do("add PRIVATE")
    wipe(clone)
    assert inbox_after_a_command(clone) == ["PRIVATE"]
    assert "PRIVATE" not in staged(clone)


def test_a_linked_worktree_gets_its_own_back(clone):
    beside = add_worktree(clone)
    beside.do("add there")
    clone.do("add here")
    wipe(beside)
    assert (inbox_after_a_command(clone), inbox_after_a_command(beside)) == (["here"], ["there"])


async def test_the_app_starts_with_them(clone):
    clone.do("add zebra")
    wipe(clone)
    async with clone.open() as app:
        await app.until(lambda: app.cursor == "zebra")


def test_a_commit_that_is_reset_away_gives_its_thoughts_back(shared):
    shared.do("add committed")
    shared.commit()
    shared.do("add loose")
    shared.git("reset", "--hard", "HEAD~")
    wipe(shared, "-fd")
    assert sorted(inbox_after_a_command(shared)) == ["committed", "loose"]


def test_another_branch_or_a_stash_restores_nothing(shared):
    shared.git("branch", "other")
    shared.do("add committed")
    shared.commit()
    shared.do("add stashed")
    shared.git("stash", "-u")
    shared.git("checkout", "other")
    assert (codes(shared.ok("status")), shared.inbox()) == ([], [])
    shared.git("checkout", "main")
    shared.git("stash", "pop")
    assert sorted(inbox_after_a_command(shared)) == ["committed", "stashed"]


def test_a_line_stashed_from_a_committed_file_is_not_restored(shared):
    shared.capture("09:00", "committed")
    shared.commit()
    shared.capture("09:05", "stashed")
    shared.ok("status")
    shared.do("add also stashed")
    shared.git("stash", "-u")
    assert inbox_after_a_command(shared) == ["committed"]
    shared.git("stash", "pop")
    assert sorted(inbox_after_a_command(shared)) == ["also stashed", "committed", "stashed"]


def test_a_line_deleted_by_hand_stays_away(clone):
    clone.do("add kept; add deleted")
    (path,) = files_with("deleted", clone.store / "raw")
    path.write_text("".join(line for line in path.read_text().splitlines(True) if "deleted" not in line))
    assert inbox_after_a_command(clone) == ["kept"]


def test_what_was_sorted_unseen_stays_away(clone):
    clone.do("add sorted --dim rules")
    (path,) = clone.path.glob(".git/ustht/*/main.jsonl")
    unaware = path.read_bytes()
    clone.do("sortin")
    clone.git("add", ".ustht/mdbase")
    clone.git("commit", "-m", "Sort")
    path.write_bytes(unaware)
    wipe(clone)
    assert inbox_after_a_command(clone) == []


def test_in_a_sandbox_add_succeeds_and_the_next_hook_backs_it_up(clone, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    agent = Agent(clone, "claude")
    agent.hears("hello")
    with monkeypatch.context() as sandbox:
        sandbox.setattr(backup, "_open", refuse)
        clone.do("add waiting")
    agent.hears("hello")
    wipe(clone)
    assert inbox_after_a_command(clone) == ["waiting"]


@pytest.mark.parametrize("then, inbox", [("status", ["waiting"]), ("purge --history --yes", [])])
def test_a_new_store_is_empty_until_the_old_inbox_is_asked_for(shared, then, inbox, monkeypatch):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    shared.do("add waiting")
    shutil.rmtree(shared.store)
    assert "git.set_aside" in codes(shared.ok("init"))
    assert inbox_after_a_command(shared) == []
    shared.do(f"{then}; init --restore")
    assert shared.inbox() == inbox


@pytest.mark.parametrize("mend", ["install", "uninstall"])
def test_the_doctor_names_hooks_that_were_cleaned_away(shared, mend):
    shared.do("agent install claude")
    Agent(shared, "claude").hears("hello")
    wipe(shared)
    assert shared.findings() == ["hooks.gone"]
    assert "`ustht agent install claude`" in str(shared.json("agent", "status"))
    shared.ok("agent", mend, "claude")
    assert shared.findings() == []
