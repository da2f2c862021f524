"""All that was said or decided outlives `git clean`, and what the person deleted or purged stays away."""

import errno
import shutil

import pytest

from tests.git.clones import start
from tests.git.test_private import codes, staged
from tests.git.test_worktree_inbox import files_with, inbox_after_a_command
from ustht_tui.files.journal import Journal
from ustht_tui.session import capture_queue
from ustht_tui.session.location import Location
from ustht_tui.store.backups import cleaning, copies
from ustht_tui.store.races import unsettled

DECIDING = "add approved --dim billing/tax; add ignored; add waiting; approve @approved; ignore @ignored"


@pytest.fixture(autouse=True)
def without_waiting(monkeypatch):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    monkeypatch.setattr(cleaning, "_CLEAN_SECONDS", 0)


@pytest.fixture
def uncommitted(tmp_path):
    return start(tmp_path / "heron")


@pytest.fixture
def clone(uncommitted):
    uncommitted.commit()
    return uncommitted


def thoughts(clone):
    clone.ok("status")
    return clone.brief(), clone.ignored(), clone.inbox()


ALL_THREE = (["approved"], ["ignored"], ["waiting"])


@pytest.mark.parametrize("has_links", [True, False])
def test_verdicts_and_their_undo_come_back(clone, has_links, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    if not has_links:
        monkeypatch.setattr("os.link", refuse)
    clone.do(DECIDING)
    clone.git("clean", "-xfd")
    assert codes(clone.ok("status")) == ["git.restored", "git.files_restored"]
    assert thoughts(clone) == ALL_THREE
    assert clone.ok("changes")["items"] == []
    assert "waiting" not in staged(clone)
    clone.do("undo; undo")
    assert sorted(clone.inbox()) == ["approved", "ignored", "waiting"]


@pytest.mark.parametrize("level", ["approved", "all"])
def test_a_store_that_was_never_committed_outlives_a_plain_clean(uncommitted, level):
    uncommitted.do(f"share {level}; {DECIDING}")
    uncommitted.git("clean", "-fd")
    assert thoughts(uncommitted) == ALL_THREE
    assert uncommitted.findings() == []


def test_a_store_that_is_gone_whole_comes_back_only_when_asked(uncommitted):
    uncommitted.do(DECIDING)
    uncommitted.git("clean", "-xfd")
    refused = uncommitted.json("status")
    assert (refused["error"]["code"], codes(refused)) == ("session.no_store", ["git.in_backup"])
    assert not uncommitted.store.exists()
    uncommitted.do("init --restore")
    assert thoughts(uncommitted) == ALL_THREE
    assert uncommitted.ok("changes")["items"] == []


def test_restoring_into_a_new_store_overwrites_nothing(uncommitted):
    uncommitted.do("add old --dim rules; approve @old; add ignored; ignore @ignored")
    shutil.rmtree(uncommitted.store)
    uncommitted.do("init; add new --dim rules; approve @new; init --restore")
    assert thoughts(uncommitted) == (["new"], ["ignored"], ["old"])


def test_a_store_that_the_skill_starts_anew_stays_empty(uncommitted):
    uncommitted.do(DECIDING)
    shutil.rmtree(uncommitted.store)
    (uncommitted.store / "raw").mkdir(parents=True)
    (uncommitted.store / "define.ini").write_text("SKILL_STATUS=on\n")
    assert "git.set_aside" in codes(uncommitted.ok("status"))
    assert (uncommitted.filed(), uncommitted.ignored(), uncommitted.inbox()) == ([], [], [])


def test_a_committed_dimension_stays_with_its_branch(clone):
    clone.git("branch", "other")
    clone.do(DECIDING)
    clone.commit()
    clone.git("checkout", "other")
    clone.git("clean", "-xfd")
    assert thoughts(clone) == ([], ["ignored"], ["waiting"])
    clone.git("checkout", "main")


@pytest.mark.parametrize("pattern", ["raw/*.md", "raw"])
def test_a_raw_file_deleted_by_hand_stays_away(clone, pattern):
    clone.do("add deleted")
    (path,) = clone.store.glob(pattern)
    path.rename(clone.path.parent / "trash")
    assert inbox_after_a_command(clone) == []
    clone.git("clean", "-xfd")
    assert inbox_after_a_command(clone) == []


def test_a_staged_file_of_the_skill_outlives_a_reset(clone):
    clone.capture("09:00", "staged")
    clone.git("add", "--force", *clone.store.glob("raw/*.md"))
    clone.ok("status")
    clone.git("reset", "--hard")
    assert inbox_after_a_command(clone) == ["staged"]


def test_what_the_skill_adds_to_a_known_file_is_backed_up_at_once(clone):
    clone.capture("09:00", "first")
    clone.ok("status")
    clone.capture("09:01", "second")
    clone.git("clean", "-xfd")
    assert inbox_after_a_command(clone) == ["first", "second"]


class Killed(BaseException):
    pass


def kill_during(clone, line, step, monkeypatch):
    def die(*_):
        raise Killed

    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(*step, die)
        clone.do(line)


STEPS = [(Journal, "_swap"), (Journal, "_finish"), (copies, "update")]


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step[1])
@pytest.mark.parametrize("is_cleaned", [False, True])
@pytest.mark.parametrize("verdict", ["status", "approve @PRIVATE", "ignore @PRIVATE"])
def test_a_purge_that_is_killed_leaves_nothing_in_the_backup(clone, step, is_cleaned, verdict, monkeypatch):
    clone.do(f"add kept; add PRIVATE --dim billing; {verdict}")
    kill_during(clone, "purge @PRIVATE --yes", step, monkeypatch)
    assert files_with("PRIVATE", clone.path / ".git") == []
    if is_cleaned:
        clone.git("clean", "-xfd")
    assert thoughts(clone) == ([], [], ["kept"])
    assert clone.ok("changes")["items"] == []
    assert files_with("PRIVATE", clone.path / ".git") == []


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step[1])
@pytest.mark.parametrize("is_cleaned", [False, True])
def test_a_capture_stays_undone_after_a_kill(clone, step, is_cleaned, monkeypatch):
    clone.do("share all; add undone")
    clone.git("add", ".ustht/.gitignore")
    clone.git("commit", "-m", "Share")
    kill_during(clone, "undo", step, monkeypatch)
    if is_cleaned:
        clone.git("clean", "-xfd")
    assert inbox_after_a_command(clone) == []


def test_purging_the_history_reaches_its_copy(clone):
    clone.do("add PRIVATE; edit @PRIVATE reworded; purge --history --yes")
    assert files_with("PRIVATE", clone.path) == []


def test_in_a_sandbox_an_undo_holds_and_a_purge_is_refused(clone, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    clone.do("add kept; add undone")
    with monkeypatch.context() as sandbox:
        for name in ("update", "overwrite", "drop_history"):
            sandbox.setattr(copies, name, refuse)
        clone.do("undo")
        assert clone.json("purge", clone.id_of("kept"), "--yes")["error"]["code"] == "git.backup_unpurged"
    clone.git("clean", "-xfd")
    assert inbox_after_a_command(clone) == ["kept"]


async def test_the_open_app_backs_up_what_the_skill_captures_and_puts_it_back(clone):
    async with clone.open() as app:
        clone.capture("09:00", "zebra")
        await app.until(lambda: files_with("zebra", clone.path / ".git"))
        clone.git("clean", "-xfd")
        await app.until(lambda: clone.inbox() == ["zebra"] and app.cursor == "zebra")


async def test_the_open_app_files_a_queued_capture(clone):
    async with clone.open() as app:
        capture_queue.put(Location(clone.path).state, "zebra")
        await app.until(lambda: app.cursor == "zebra")
