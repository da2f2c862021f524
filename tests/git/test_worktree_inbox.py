"""What is pending in a linked worktree outlives it, in the main checkout's inbox."""

import errno
import os
import shutil

import pytest

from tests.git.clones import Clone, start
from tests.git.test_private import codes, staged
from tests.hooks.replay import TELLING, Agent
from ustht_tui.store.backups import backup
from ustht_tui.store.races import unsettled

RULE = "From now on, never use PRIVATE styles."


@pytest.fixture
def main(tmp_path):
    main = start(tmp_path / "heron")
    main.ok("instant", "on")
    main.commit()
    return main


def add_worktree(main, name="beside"):
    main.git("worktree", "add", "-q", f"../{name}")
    return Clone(main.path.parent / name)


def remove(main, worktree):
    main.git("worktree", "remove", "--force", worktree.path)


def files_with(text, folder):
    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def inbox_after_a_command(clone):
    clone.ok("status")
    return clone.inbox()


@pytest.mark.parametrize("tool", TELLING)
def test_a_hooks_capture_arrives_once_and_never_reaches_git(main, tool):
    beside = add_worktree(main)
    Agent(beside, tool).hears(RULE)
    assert (inbox_after_a_command(main), beside.inbox()) == ([], [RULE])
    main.git("worktree", "remove", beside.path)
    agent = Agent(main, tool, "two")
    agent.hears("hello")
    assert "Moved 1 pending thought here" in agent.shown
    assert codes(main.ok("status")) == []
    assert main.inbox() == [RULE]
    assert "PRIVATE" not in staged(main) + main.git("log", "--all", "--patch")
    assert {path.stem for path in (main.path / ".git/ustht").glob("*/*")} == {"main"}


@pytest.mark.parametrize("deleted", [False, True])
def test_what_is_pending_arrives_as_it_was_last_worded(main, deleted):
    beside = add_worktree(main)
    beside.do("add approved --dim rules; add ignored; add draft; add undone; undo; add twice; add twice")
    beside.ok("add", "按钮：\n- 不要用蓝色", "--keep-lines", "--dim", "ui")
    beside.capture("09:00", "by the skill")
    beside.do("approve @approved; ignore @ignored; edit @draft reworded")
    before = sorted(entry.line_key for entry in beside.session().read_store().pending())
    assert len(before) == 5
    if deleted:
        shutil.rmtree(beside.path)
    else:
        remove(main, beside)
    assert codes(main.ok("status")) == ["git.rescued"]
    arrived = main.session().read_store().pending()
    assert sorted(entry.line_key for entry in arrived if entry.text != "approved") == before
    assert len(arrived) == 6  # the approval was never committed, so it is asked again


def test_verdicts_that_were_never_committed_are_not_lost(main):
    beside = add_worktree(main)
    beside.do("add committed --dim rules; approve @committed")
    beside.commit()
    beside.do("add approved --dim rules; approve @approved; add ignored; ignore @ignored")
    remove(main, beside)
    assert inbox_after_a_command(main) == ["approved"]
    assert (main.ignored(), main.filed()) == (["ignored"], [])
    main.do("approve @approved")
    assert "approved" in (main.store / "mdbase/details/rules.md").read_text()


def test_a_new_worktree_of_the_same_name_overwrites_nothing(main):
    for text in ("first", "second"):
        beside = add_worktree(main)
        beside.ok("add", text)
        remove(main, beside)
    add_worktree(main).ok("add", "third")
    assert sorted(inbox_after_a_command(main)) == ["first", "second"]


def test_a_moved_or_unmounted_worktree_keeps_its_inbox(main):
    add_worktree(main).ok("add", "waiting")
    main.git("worktree", "move", "../beside", "../moved")
    assert inbox_after_a_command(main) == []
    main.git("worktree", "lock", "../moved")
    (main.path.parent / "moved").rename(main.path.parent / "away")
    assert inbox_after_a_command(main) == []


def test_a_preview_takes_nothing_over(main):
    beside = add_worktree(main)
    beside.ok("add", "waiting")
    remove(main, beside)
    main.ok("--readonly", "status")
    main.ok("add", "other", "--dry")
    assert main.contents("raw").keys() <= {"raw/.gitignore"}
    assert inbox_after_a_command(main) == ["waiting"]


def test_a_kill_before_the_backup_is_deleted_doubles_nothing(main):
    beside = add_worktree(main)
    beside.do("add one; add two")
    remove(main, beside)
    (path,) = set(main.path.glob(".git/ustht/*/*.jsonl")) & set(files_with("one", main.path))
    contents = path.read_bytes()
    main.ok("status")
    main.do("ignore @two")
    path.write_bytes(b'[]\n{"lines": 3}\n\xff\n' + contents + b'{"file": "raw/cut sho')
    assert inbox_after_a_command(main) == ["one"]
    assert not path.exists()


@pytest.mark.parametrize("removed_first", [False, True])
def test_purge_reaches_the_backup(main, removed_first, monkeypatch):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    beside = add_worktree(main)
    beside.do("add kept; add PRIVATE")
    id = beside.id_of("PRIVATE")
    if removed_first:
        remove(main, beside)
        main.ok("purge", id, "--yes")
    else:
        beside.ok("purge", id, "--yes")
        remove(main, beside)
    assert files_with("PRIVATE", main.path.parent) == []
    assert inbox_after_a_command(main) == ["kept"]


def test_purge_names_the_same_words_in_another_worktree(main, monkeypatch):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    beside = add_worktree(main)
    beside.do("add PRIVATE")
    remaining = main.ok("purge", main.ok("add", "PRIVATE")["id"], "--yes")["remaining"]
    assert any(path.startswith(str(beside.store / "raw")) for path in remaining)


async def test_the_open_app_takes_over_a_removed_worktrees_inbox(main, monkeypatch):
    monkeypatch.setattr("ustht_tui.tui.sync.projects.LOOK_SECONDS", 0.05)
    beside = add_worktree(main)
    beside.do("add zebra")
    async with main.open() as app:
        remove(main, beside)
        await app.until(lambda: app.cursor == "zebra")


def test_with_share_all_a_committed_thought_comes_with_its_branch(main):
    main.do("share all; add inherited")
    main.commit()
    beside = add_worktree(main)
    main.do("edit @inherited reworded")
    main.commit()
    beside.ok("add", "committed")
    beside.commit()
    beside.ok("add", "loose")
    remove(main, beside)
    assert sorted(inbox_after_a_command(main)) == ["loose", "reworded"]
    main.git("merge", "-q", "beside")
    assert sorted(main.inbox()) == ["committed", "loose", "reworded"]


def test_it_waits_until_the_main_checkout_has_the_store(main):
    beside = add_worktree(main)
    (beside.path / "app").mkdir()
    app = Clone(beside.path / "app")
    app.do("init; add waiting")
    beside.commit()
    remove(main, beside)
    assert inbox_after_a_command(main) == []
    main.git("merge", "-q", "beside")
    assert inbox_after_a_command(Clone(main.path / "app")) == ["waiting"]


def test_in_a_bare_repository_another_worktree_takes_over(main):
    main.git("clone", "-q", "--bare", ".", "../bare.git")
    bare = Clone(main.path.parent / "bare.git")
    first = add_worktree(bare, "first")
    second = add_worktree(bare, "second")
    second.ok("add", "waiting")
    assert inbox_after_a_command(first) == []
    remove(bare, second)
    assert inbox_after_a_command(first) == ["waiting"]


def test_a_worktree_on_another_disk_is_backed_up_too(main, monkeypatch):
    link = os.link

    def link_on_one_disk(source, target, **options):
        if ".git" in str(source).split(os.sep):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        link(source, target, **options)

    monkeypatch.setattr(os, "link", link_on_one_disk)
    beside = add_worktree(main)
    beside.ok("add", "waiting")
    remove(main, beside)
    assert inbox_after_a_command(main) == ["waiting"]


def test_without_a_backup_a_capture_is_refused_and_reading_works(main):
    beside = add_worktree(main)
    shutil.rmtree(main.path / ".git/ustht")
    (main.path / ".git/ustht").write_text("in the way")
    assert beside.json("add", "waiting")["error"]["code"] == "git.no_backup"
    assert inbox_after_a_command(beside) == []


def test_a_file_that_the_checkout_links_to_is_never_overwritten(main, tmp_path):
    beside = add_worktree(main)
    other = tmp_path / "other"
    other.write_text("mine")
    (beside.store / ".tui").mkdir()
    (beside.store / ".tui" / backup._LINK).symlink_to(other)
    beside.ok("add", "waiting")
    assert other.read_text() == "mine"
