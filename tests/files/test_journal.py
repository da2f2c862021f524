"""Changes outside the store, which have only the journal and undo to protect them."""

import errno
import itertools
import os
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ustht_tui.files import history
from ustht_tui.files.diff import diff_lines
from ustht_tui.files.document import read_document
from ustht_tui.files.journal import Stale
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.undo import redo, undo


def writing(path, text):
    def planner():
        plan = Plan(Message("files.some_change"))
        plan.write(read_document(path), text)
        return plan

    return planner


@pytest.fixture
def session(bare):
    return bare.session()


@pytest.fixture
def notes(bare):
    (bare.path / "notes.md").write_text("# Notes\none\ntwo\nthree\n")
    return bare.path / "notes.md"


LINES = st.lists(st.sampled_from(["# Title", "- item", "  more", "", "文字"]), max_size=8)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None, max_examples=40)
@given(LINES, LINES, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_undo_and_redo_give_back_the_exact_bytes(session, notes, old, new, newline, encoding):
    notes.write_bytes(before := newline.join(old).encode(encoding))
    if change_files(session, writing(notes, "\n".join(new))).changes:
        after = notes.read_bytes()
        undo(session)
        assert notes.read_bytes() == before
        redo(session)
        assert notes.read_bytes() == after


def test_undo_keeps_what_was_added_since(session, notes):
    change_files(session, writing(notes, "# Notes\none\n2\nthree\n"))
    notes.write_text(f"added\n{notes.read_text()}")
    undo(session)
    assert notes.read_text() == "added\n# Notes\none\ntwo\nthree\n"


def test_undo_names_the_line_that_has_changed(session, notes):
    change_files(session, writing(notes, "# Notes\none\n2\nthree\n"))
    notes.write_text("# Notes\none\nII\nthree\n")
    with pytest.raises(Refusal, match=r"notes\.md:3 has changed"):
        undo(session)
    assert "II" in notes.read_text()


def test_undo_removes_the_folders_that_came_with_a_file(session, bare):
    change_files(session, writing(bare.path / "a/b/new.md", "text\n"))
    undo(session)
    assert list(bare.path.iterdir()) == []


def test_the_mode_and_a_symlink_stay(session, notes):
    notes.chmod(0o640)
    (link := notes.with_name("link.md")).symlink_to(notes)
    change_files(session, writing(link, "new\n"))
    assert (link.is_symlink(), notes.read_text(), notes.stat().st_mode & 0o777) == (True, "new\n", 0o640)


@pytest.mark.usefixtures("not_root")
def test_a_read_only_file_is_not_replaced(session, notes):
    notes.chmod(0o444)
    with pytest.raises(Refusal, match="read-only"):
        change_files(session, writing(notes, "new\n"))


def test_a_stale_plan_writes_nothing(session, notes):
    plan = writing(notes, "ours\n")()
    notes.write_text("theirs\n")
    with pytest.raises(Stale):
        session.user_journal.apply(plan)
    assert (notes.read_text(), list(notes.parent.iterdir())) == ("theirs\n", [notes])


def test_a_plan_prints_as_a_diff(notes):
    assert list(diff_lines(writing(notes, "# Notes\none\ntwo\n3\n")(), notes.parent)) == [
        "--- notes.md", "+++ notes.md", "@@ -2,3 +2,3 @@", " one", " two", "-three", "+3",
    ]  # fmt: skip


@pytest.mark.parametrize(("limit", "value", "kept"), [("MAX_CHANGES", 3, 3), ("MAX_BYTES", 10, 1)])
def test_the_history_is_bounded(session, notes, monkeypatch, limit, value, kept):
    monkeypatch.setattr(history, limit, value)
    for number in range(6):
        change_files(session, writing(notes, f"{number}\n"))
    while undo(session).changes:
        pass
    assert notes.read_text() == f"{5 - kept}\n"


def writing_many(folder, count):
    def planner():
        plan = Plan(Message("files.some_change"))
        for number in range(count):
            plan.write(read_document(folder / f"{number}.md"), f"file {number}\n")
        return plan

    return planner


@pytest.mark.parametrize("count", [1, 5, 80])
def test_everything_is_flushed_before_the_first_file_is_replaced(session, bare, monkeypatch, count):
    flushed, at_first_rename, replace = [], [], os.replace

    def slow_flush(descriptor):
        time.sleep(0.002)
        flushed.append(os.fstat(descriptor).st_size)

    monkeypatch.setattr(os, "fsync", slow_flush)
    monkeypatch.setattr(os, "replace", lambda *paths: (at_first_rename.append(len(flushed)), replace(*paths)))
    change_files(session, writing_many(bare.path, count))
    assert at_first_rename[0] == count + 1 and all(flushed)


@pytest.mark.parametrize(("count", "failing"), [(1, 1), (5, 0), (5, 5), (80, 3), (80, 80)])
def test_a_flush_that_fails_changes_nothing(session, bare, monkeypatch, count, failing):
    calls = itertools.count()

    def flush(descriptor):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", flush)
    with pytest.raises(Refusal, match="No space left"):
        change_files(session, writing_many(bare.path, count))
    assert list(bare.path.iterdir()) == []
