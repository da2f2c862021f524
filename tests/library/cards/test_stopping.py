"""Real signals, and a terminal that really closes, while a gate or a card's check runs."""

import os
import signal
import subprocess
import time

import pytest

from tests.library.cards.forge import git
from tests.library.cards.samples import put, v3
from tests.project import USTHT
from tests.terminal import Terminal


class Slow:
    """A command with a child of its own, which outlasts the test unless it is stopped."""

    def __init__(self, folder):
        self.file = folder / "pid"
        self.command = f"cd . ; sleep 100 & echo $! > {self.file}; wait"

    def started(self, pause=time.sleep):
        deadline = time.monotonic() + 30
        while not (self.file.exists() and self.file.read_text()):
            assert time.monotonic() < deadline
            pause(0.05)

    @property
    def is_running(self):
        words = ["ps", "-o", "stat=", "-p", self.file.read_text().strip()]
        state = subprocess.run(words, capture_output=True, text=True, env={"PATH": os.defpath}).stdout
        return state.strip()[:1] not in ("", "Z")


@pytest.fixture
def slow(forge, library, tmp_path, monkeypatch):
    slow = Slow(tmp_path)
    library.draft()
    put(forge.clone / "ai/cards/first.md", v3("first", verify_command=f"'{slow.command}'"))
    library.configure(f'[library]\ncards = "{forge.clone}"\n[publish]\ngates = ["{slow.command}"]')
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return slow


def left_behind(forge):
    worktrees = git(forge.clone, "worktree", "list").splitlines()[1:]
    return [*worktrees, *forge.clone.with_name("scratch").iterdir(), *set(forge.branches()) - {"main"}]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
@pytest.mark.parametrize("line", ["drafts publish stale-lock --yes", "cards verify first --run --yes"])
def test_a_signal_stops_the_program_and_removes_the_worktree(slow, forge, library, bare, line, number):
    def heed_signal():  # under nohup, or in the background, the child would inherit ignoring it
        signal.signal(number, signal.SIG_DFL)

    command = [USTHT, *line.split()]
    with subprocess.Popen(command, cwd=bare.path, stderr=subprocess.PIPE, preexec_fn=heed_signal) as running:
        slow.started()
        assert slow.is_running
        running.send_signal(number)
        assert running.wait(30) == 128 + number
        assert b"Traceback" not in running.stderr.read()
    assert not slow.is_running
    assert left_behind(forge) == []
    assert (library.drafts / "stale-lock.md").exists()


@pytest.mark.parametrize(
    ("keys", "how"),
    [
        *(("lpy", how) for how in ("quit", "term", "hup", "close")),
        *(("jlVy", how) for how in ("quit", "close")),
        *((":drafts publish stale-lock --yes\r", how) for how in ("term", "close")),
    ],
)
def test_leaving_the_app_does_the_same(slow, forge, project, keys, how):
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("1 draft")
        terminal.send("4" + keys)
        slow.started(terminal.read)
        if how == "close":
            terminal.hang_up()
            terminal.process.wait(30)
        elif how == "quit":
            terminal.send("qq")
            assert terminal.wait(30) == 0
        else:
            number = signal.SIGTERM if how == "term" else signal.SIGHUP
            terminal.process.send_signal(number)
            assert terminal.wait(30) == 128 + number
        assert b"Traceback" not in terminal.output
    assert not slow.is_running
    assert left_behind(forge) == []
