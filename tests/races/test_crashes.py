"""A kill or an error at every write of every operation: the change is wholly there or wholly absent."""

import datetime
import errno
import resource
import shutil
import signal
from itertools import count

import pytest

from tests.project import DAY, Project
from tests.races.faults import fail, in_child, kill, run_with_fault
from ustht_tui.session.store_changes import settle
from ustht_tui.store.entry import make_id
from ustht_tui.store.format import stamps
from ustht_tui.store.races import unsettled

PENDING, FILED, TASK, IGNORED = (
    make_id(DAY, text) for text in ("Use Redis", "Use MySQL", "Export", "Safari")
)
OPERATIONS = {
    "add": ["add", "Keep it small"],
    "approve": ["approve", PENDING, "--dim", "ops/cache"],
    "sortin": ["sortin"],
    "move": ["move", FILED, "--dim", "rules"],
    "edit": ["edit", FILED, "Use MariaDB"],
    "ignore": ["ignore", FILED, PENDING],
    "restore": ["restore", IGNORED],
    "deprecate": ["deprecate", FILED],
    "supersede": ["supersede", FILED, PENDING],
    "backlog": ["backlog", TASK, "done"],
    "switch": ["instant", "on"],
    "export": ["mdbase", "export", "--all"],
    "fix": ["doctor", "--fix"],
    "purge": ["purge", FILED, "--yes"],
    "undo": ["undo"],
    "redo": ["redo"],
}
NOT_MADE = {"files.write_failed", "files.rolled_back"}
MADE = {"files.unfinished", "files.finished"}


@pytest.fixture
def copies(project, tmp_path, monkeypatch):
    """Makes fresh copies of one store that has something for every operation."""
    monkeypatch.setattr(stamps, "now", lambda: datetime.datetime(2026, 6, 2, 12))
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    project.capture("09:00", "Use MySQL", "dev-stack")
    project.capture("09:01", "Export", "backlog")
    project.capture("09:02", "Safari", "rules")
    project.ok("ignore", IGNORED)
    project.ok("approve", FILED, TASK)
    project.capture("09:03", "Use Redis", "dev-stack")
    project.capture("9:04", "按钮圆角 8px", "ui/details")
    project.ok("add", "A new dimension", "--dim", "team/hiring")
    project.ok("approve", project.id_of("A new dimension"))
    project.ok("deprecate", TASK)
    project.ok("undo")
    settle(project.session())

    def copy():
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        return Project(shutil.copytree(project.path, tmp_path / "copy"))

    return copy


def state(project):
    """Files, folders, and what undo and redo would do."""
    folders = {
        path.relative_to(project.store) for path in project.store.rglob("*/") if ".tui" not in path.parts
    }
    stacks = sorted(path.suffixes[0] for path in project.store.glob(".tui/history/*.json"))
    return project.contents(), folders, stacks


def outcomes(copies, words):
    project = copies()
    before = state(project)
    assert project.ok(*words)["changed"]
    return before, state(project)


def codes(*answers):
    said = [message for answer in answers for message in (answer.get("error"), *answer.get("notices", ()))]
    return [message["code"] for message in said if message and message["code"] in MADE | NOT_MADE]


@pytest.mark.parametrize("words", OPERATIONS.values(), ids=OPERATIONS)
def test_a_kill_at_any_write(copies, words):
    before, after = outcomes(copies, words)
    seen = set()
    for step in count(1):
        project = copies()
        if run_with_fault(project, words, step, kill):
            break
        said = codes(project.ok("status"))
        now = state(project)
        assert now in (before, after), f"killed at write {step}"
        assert set(said) <= (MADE if now == after else NOT_MADE), f"killed at write {step}"
        seen.update(said)
    assert seen == {"files.rolled_back", "files.finished"}


@pytest.mark.parametrize("name", ["add", "approve", "undo"])
@pytest.mark.parametrize(
    ("fault", "lasting"),
    [
        (fail(errno.ENOSPC, spare={"os.remove", "os.rmdir"}), True),
        (fail(errno.EROFS), True),
        (fail(errno.EACCES, spare={"os.rmdir"}), False),
    ],
    ids=["full disk", "read-only disk", "one read-only folder"],
)
def test_an_error_at_any_write(copies, name, fault, lasting):
    before, after = outcomes(copies, OPERATIONS[name])
    for step in count(1):
        project = copies()
        answer = run_with_fault(project, OPERATIONS[name], step, fault, lasting=lasting)
        if not answer["reached"]:
            break
        project.ok("status")
        code = answer.get("error", {}).get("code")
        assert code in (None, "files.write_failed", "files.unfinished"), f"write {step}"
        assert state(project) == (before if code == "files.write_failed" else after), f"write {step}: {code}"
    assert step > 5


def test_a_write_that_runs_out_of_room_changes_nothing(copies):
    project = copies()
    project.file("dev-stack", *(f"Entry number {n}" for n in range(1000)), day="2026-05-01")
    before = state(project)

    def approve_with_little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))
        return project.json("approve", PENDING)

    assert "Nothing was changed" in in_child(approve_with_little_room)["error"]["message"]
    assert state(project) == before


@pytest.mark.parametrize("again", [None, 3, 6, 9])
def test_what_an_agent_writes_before_the_next_start_is_kept(copies, again):
    """`again` kills the recovery too."""
    for step in count(1):
        project = copies()
        if run_with_fault(project, ["approve", PENDING], step, kill):
            break
        project.capture("10:00", "Captured after the crash")
        project.file("dev-stack", "Filed after the crash", day="2026-06-03")
        if again:
            run_with_fault(project, ["status"], again, kill)
        texts = [item["text"] for item in project.items()]
        for text in ("Use Redis", "Captured after the crash", "Filed after the crash"):
            assert texts.count(text) == 1, f"killed at write {step}"


def test_a_killed_init_can_be_run_again(tmp_path):
    for step in count(1):
        (tmp_path / str(step)).mkdir()
        project = Project(tmp_path / str(step))
        if run_with_fault(project, ["init"], step, kill):
            break
        project.ok("init")
        assert len(project.contents()) == 15, f"killed at write {step}"


def test_without_hard_links_a_change_is_still_made_and_undone(copies):
    def no_links(event, arguments):
        if event == "os.link":
            raise OSError(errno.EPERM, "Operation not permitted")

    project = copies()
    before = project.contents("mdbase")
    assert run_with_fault(project, OPERATIONS["approve"], 1, no_links, lasting=True)["changed"]
    assert project.filed("ops/cache") == ["Use Redis"]
    project.ok("undo")
    assert project.contents("mdbase") == before
