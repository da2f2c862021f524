"""What Windows and macOS do differently. Where a test runs on another system, it says which one to act as."""

import json
import os
import subprocess
import sys
import threading
import unicodedata
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

import pytest

from tests.hooks.replay import Agent
from tests.project import Project
from ustht_tui import system
from ustht_tui.agents.event import read_event
from ustht_tui.agents.registry import AGENTS
from ustht_tui.config import places
from ustht_tui.files.document import Signature, read_document
from ustht_tui.files.state import locked
from ustht_tui.files.watch import Watcher
from ustht_tui.messages import Refusal
from ustht_tui.store.format.layout import list_files
from ustht_tui.store.scope import checked_globs
from ustht_tui.tui.editor import editor_command

SAID = "From now on never use blue buttons."


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(system, "WINDOWS", True)


@contextmanager
def open_elsewhere(path):
    """Keep a file open, which on Windows keeps it from being replaced. Other systems are made to say the same."""
    replace = os.replace

    def replace_as_windows(source, target):
        if Path(target) == path and not file.closed:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    with open(path, "rb") as file, pytest.MonkeyPatch.context() as patch:
        if sys.platform != "win32":
            patch.setattr(os, "replace", replace_as_windows)
        yield file


def test_a_file_that_is_open_for_a_moment_is_written_once_it_is_closed(project, windows, monkeypatch):
    project.ok("add", "Use tabs")
    with open_elsewhere(next(project.store.glob("raw/*.md"))) as file:
        monkeypatch.setattr(system, "IN_USE_SECONDS", 60)
        monkeypatch.setattr(system.time, "sleep", lambda seconds: seconds == 0.02 and file.close())
        project.ok("add", "Use pnpm")
        assert file.closed
    assert project.inbox() == ["Use tabs", "Use pnpm"]


def test_a_capture_waits_for_a_file_that_stays_open(project, windows, monkeypatch):
    monkeypatch.setattr(system, "IN_USE_SECONDS", 0)
    project.ok("instant", "on")
    project.ok("add", "Use tabs")
    agent = Agent(project)
    with open_elsewhere(next(project.store.glob("raw/*.md"))):
        agent.hears(SAID)
        assert project.json("add", "Use pnpm")["error"]["code"] == "files.write_failed"
    agent.hears("What is the state of the build?")
    assert project.inbox() == ["Use tabs", SAID]


def test_readers_share_a_lock_and_keep_a_writer_out(tmp_path):
    lock = tmp_path / "lock"
    with locked(lock):
        assert system.try_lock(lock, shared=True) is None
    with locked(lock, shared=True), locked(lock, shared=True, seconds=0):
        assert system.try_lock(lock, shared=False) is None
    with locked(lock, seconds=0):
        assert system.try_lock(lock, shared=False) is None


def test_a_lock_that_is_held_can_be_copied_and_deleted_with_its_store(tmp_path):
    lock = tmp_path / "锁"
    with locked(lock):
        assert lock.read_bytes() == b""
        lock.unlink()
    assert not lock.exists()


def test_the_null_device_is_no_terminal():
    with open(os.devnull) as nothing:
        assert not system.is_terminal(nothing.fileno())


def test_a_listed_file_has_the_signature_that_reading_it_gives(project):
    listed, _ = list_files(project.store)
    assert listed["define.ini"] == read_document(project.store / "define.ini").signature
    assert listed["define.ini"] == Signature.of(os.stat(project.store / "define.ini"))


def test_cursors_root_loses_the_slash_before_its_drive(windows):
    sent = {
        "hook_event_name": "sessionStart",
        "conversation_id": "one",
        "workspace_roots": ["/c:/work/heron"],
    }
    assert read_event(AGENTS["cursor"], json.dumps(sent).encode()).folder == "c:/work/heron"


@pytest.mark.parametrize(
    ("sent", "meant"), [("/c/work/a.py", "c:/work/a.py"), ("/tmp/a.py", "/tmp/a.py"), ("c/a.py", "c/a.py")]
)
def test_git_bashs_paths_get_their_drive(windows, sent, meant):
    assert system.native_path(sent) == meant


@pytest.mark.parametrize("top", [r"C:\Work\heron", r"c:\work\HERON", "c:/Work/heron"])
def test_a_glob_may_start_with_the_projects_path_in_any_case(windows, top):
    typed = [rf"{top}\Src\*.ts", rf"!{top}\Src\old.ts"]
    assert checked_globs(typed, PureWindowsPath(r"C:\Work\heron")) == ("Src/*.ts", "!Src/old.ts")


@pytest.mark.parametrize("glob", [r"q:\other\*.ts", r"\\server\share\*.ts", "Q:/other/**"])
def test_a_glob_on_another_drive_is_refused(project, glob):
    with pytest.raises(Refusal) as refused:
        checked_globs([glob], project.path)
    assert refused.value.message.code == "shaping.glob_outside"


def test_typed_paths_keep_their_backslashes(windows):
    typed = r"""docs\*.md "My Notes\a.md" O'Brien\#1.md"""
    assert system.split_words(typed) == [r"docs\*.md", r"My Notes\a.md", r"O'Brien\#1.md"]


def test_import_expands_a_pattern_that_no_shell_did(project):
    (project.path / "docs").mkdir()
    (project.path / "docs/a.md").write_text("- Never use blue buttons.\n")
    (project.path / "docs/b.txt").write_text("- Never use red buttons.\n")
    found = project.ok("import", os.path.join("docs", "*.md"), "--dry")
    assert [item["text"] for item in found["items"]] == ["Never use blue buttons."]


def test_a_quoted_editor_is_one_word(windows):
    command = editor_command({"EDITOR": r'"C:\Program Files\VS Code\bin\Code.cmd" -n'}, Path("a.md"), 3)
    assert command == [r"C:\Program Files\VS Code\bin\Code.cmd", "-n", "--wait", "--goto", "a.md:3"]


def test_an_editor_that_is_a_batch_file_gets_each_word_in_quotes(windows):
    assert system.startable(["code.cmd", "R&D.md"]) == '"code.cmd" "R&D.md"'


@pytest.mark.skipif(not system.WINDOWS, reason="needs cmd")
def test_an_editor_that_is_a_batch_file_is_found_and_started(tmp_path, monkeypatch):
    (tmp_path / "VS Code").mkdir()
    (tmp_path / "VS Code/code.cmd").write_text("@echo %1 %2 %3\n")
    monkeypatch.setenv("PATH", str(tmp_path / "VS Code"), prepend=os.pathsep)
    command = editor_command({"EDITOR": "code --wait"}, Path("a b.md"), 3)
    assert (
        subprocess.check_output(system.startable(command), input=b"").strip()
        == b'"--wait" "--goto" "a b.md:3"'
    )


@pytest.mark.parametrize("name", ["aux", "CON", "ui/nul", "com1/notes", "lpt9.md"])
def test_a_devices_name_is_no_dimension(project, name):
    assert project.json("add", "Use tabs", "--dim", name)["error"]["code"] == "thoughts.name_reserved"


def test_a_devices_name_that_an_agent_suggested_blocks_nothing(project):
    project.capture("09:00", "Use tabs", dimension="aux")
    project.ok("sortin")
    assert project.inbox() == []
    assert "aux.md" not in os.listdir(project.store / "mdbase/details")


@pytest.mark.skipif(system.WINDOWS, reason="Windows can't hold the file")
def test_a_dimension_that_has_a_devices_name_already_keeps_opening(project):
    project.file("aux", "Use tabs")
    assert "Use tabs" in project.run("mdbase", "show", "aux").out


@pytest.mark.parametrize("kind", ["skills", "rules"])
def test_nothing_new_in_the_library_gets_a_devices_name(project, kind):
    assert project.json(kind, "new", "aux")["error"]["code"] == "files.device_name"


def test_without_watchfiles_the_watcher_polls_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "watchfiles", None)
    notified = threading.Semaphore(0)
    watcher = Watcher([tmp_path], notified.release)
    watcher.start()
    try:
        assert notified.acquire(timeout=60) and notified.acquire(timeout=60)  # it isn't live; its first look
        (tmp_path / "new.md").write_text("new")
        assert notified.acquire(timeout=60)
        assert not watcher.live
    finally:
        watcher.stop()


@pytest.mark.parametrize("said", ["버튼에 파란색을 쓰지 마세요", "커밋하기 전에 항상 테스트를 실행한다"])
def test_korean_in_windows_own_encoding_is_reported_and_never_shown_as_chinese(project, said):
    line = f"- [09:00] {said}\r\n".encode("cp949")
    path = project.write("raw/2026-06-01.md", line)
    assert project.inbox() == []
    assert "2026-06-01.md" in project.run("raw").err
    assert [problem.message.code for problem in read_document(path).problems()] == ["files.undecodable"]
    project.run("sortin")
    assert path.read_bytes() == line


ON_DISK = unicodedata.normalize("NFD", "Café")
SPELLINGS = [unicodedata.normalize("NFC", "Café"), "CAFÉ", ON_DISK.lower()]
not_on_windows = pytest.mark.skipif(system.WINDOWS, reason="acts as macOS")


@pytest.fixture
def cafe(tmp_path, monkeypatch):
    """A project as on macOS: its folder opens by other spellings, which no listing shows."""
    (tmp_path / ON_DISK).mkdir()
    project = Project(tmp_path / ON_DISK)
    project.ok("init")
    lexists = os.path.lexists
    others = [str(tmp_path / name) for name in SPELLINGS]
    monkeypatch.setattr(os.path, "lexists", lambda path: str(path) in others or lexists(path))
    return project


@not_on_windows
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_on_macos_every_spelling_of_a_path_is_one_project(cafe, monkeypatch, spelling):
    state = places.project_state(cafe.path)
    monkeypatch.setattr(system, "MACOS", True)
    typed = Project(cafe.path.with_name(spelling))
    typed.ok("instant", "on")
    Agent(typed).hears(SAID)
    assert cafe.inbox() == [SAID]
    assert places.project_state(typed.path) == state
    assert os.listdir(state.parent) == [state.name]


@not_on_windows
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_on_macos_state_that_was_kept_under_another_spelling_is_found(cafe, monkeypatch, spelling):
    typed = cafe.path.with_name(spelling)
    earlier = places.project_state(typed)
    earlier.mkdir(parents=True)
    (earlier / "path").write_bytes(bytes(typed) + b"\n")
    monkeypatch.setattr(system, "MACOS", True)
    assert places.project_state(cafe.path) == earlier


@not_on_windows
def test_on_a_disk_that_tells_case_apart_two_folders_stay_two_projects(tmp_path, monkeypatch):
    monkeypatch.setattr(system, "MACOS", True)
    for name in ("App", "app"):
        (tmp_path / name).mkdir()
        Project(tmp_path / name).ok("init")
    assert places.project_state(tmp_path / "App") != places.project_state(tmp_path / "app")


def test_a_waiting_store_moves_into_its_project_and_leaves_nothing(bare):
    bare.ok("--personal", "add", "Answer briefly")
    bare.ok("approve", bare.ok("add", "Use tabs")["id"])
    assert (bare.store.is_dir(), bare.filed()) == (True, ["Use tabs"])
    assert os.listdir(places.waiting_folder()) == []
