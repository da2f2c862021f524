import shutil
import subprocess

import pytest

from tests.project import USTHT, Project
from tests.terminal import Terminal
from ustht_tui.tui.sync import projects as project_sync


def waiting(project):
    return {item["path"]: item["pending"] for item in project.ok("projects")["items"]}


@pytest.fixture
def other(tmp_path):
    (tmp_path / "白鹭").mkdir()
    other = Project(tmp_path / "白鹭")
    other.ok("agent", "install", "claude", "--instant")
    other.capture("09:00", "按钮不要用蓝色")
    return other


def test_a_store_is_listed_from_installing_until_it_is_gone(project, other):
    project.ok("agent", "install", "claude", "--dry")
    assert waiting(project) == {str(project.path): 0, str(other.path): 1}
    assert waiting(other) == {str(other.path): 1}
    shutil.rmtree(other.store)
    assert waiting(project) == {str(project.path): 0}


def test_forgetting_can_be_undone(project, other):
    project.ok("projects", "forget", "../白鹭")
    assert str(other.path) not in waiting(project) and other.inbox()
    assert project.json("projects", "forget", other.path)["error"]["code"] == "projects.not_remembered"
    project.ok("undo")
    assert str(other.path) in waiting(project)


def test_it_works_outside_any_project_and_with_a_damaged_list(bare, other):
    (other.session().state.parent / "damaged").mkdir()
    (other.session().state.parent / "damaged/path").write_bytes(b"\0\xff")
    assert waiting(bare) == {str(other.path): 1}


def test_worktrees_are_listed_and_a_shared_store_counts_once(project, tmp_path):
    git = ["git", "-C", project.path, "-c", "user.name=t", "-c", "user.email=t@example.org"]
    adding = (["worktree", "add", tmp_path / name] for name in ("borrows", "owns", "gone"))
    for words in (["init"], ["commit", "--allow-empty", "-m", "x"], *adding):
        subprocess.run([*git, *words], check=True, capture_output=True)
    shutil.rmtree(tmp_path / "gone")
    owns = Project(shutil.copytree(project.store, tmp_path / "owns/.ustht").parent)
    owns.capture("09:00", "Only on this branch")
    assert waiting(project) == waiting(owns) == {str(project.path): 0, str(owns.path): 1}
    assert project.ok("projects")["items"][0]["worktrees"] == [str(tmp_path / "borrows")]


async def test_the_header_follows_what_waits_elsewhere(project, other, monkeypatch):
    monkeypatch.setattr(project_sync, "LOOK_SECONDS", 0.05)
    async with project.open() as app:
        await app.sees("w 1 elsewhere")
        other.capture("09:01", "One more")
        await app.sees("w 2 elsewhere")
        other.ok("sortin")
        await app.until(lambda: "elsewhere" not in app.screen)


def test_going_there_and_back_never_leaves_the_screen(project, other):
    project.capture("09:00", "Serve on port 3000")
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("w 1 elsewhere")
        terminal.send("w\r")
        terminal.until("ustht · 白鹭")
        terminal.until("w 1 elsewhere")
        terminal.send("aw\r")
        terminal.until("Serve on port 3000")
        assert b"\x1b[?1049l" not in terminal.output
        terminal.send("q")
        terminal.drain(1)
        assert terminal.process.wait(30) == 0
        terminal.drain()
        assert terminal.output.count(b"\x1b[?1049l") == 1
    assert other.filed() == ["按钮不要用蓝色"] and project.inbox() == ["Serve on port 3000"]


def test_the_demo_neither_sees_the_list_nor_joins_it(bare, other):
    with Terminal([USTHT, "demo"], cwd=bare.path) as terminal:
        terminal.until("ustht · heron")
        terminal.send("w")
        terminal.until("No other projects yet")
        assert waiting(bare) == {str(other.path): 1}
        terminal.send("q")
        terminal.drain(1)
        terminal.process.wait(30)
