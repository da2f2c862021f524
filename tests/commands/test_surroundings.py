"""The installed command, where its surroundings fail it."""

import os
import subprocess

import pytest

from tests.project import USTHT
from tests.terminal import Terminal
from ustht_tui.config.places import config_folder
from ustht_tui.files import disk


def shell(project, line):
    return subprocess.run(
        ["sh", "-c", f'"$0" {line}', USTHT], cwd=project.path, capture_output=True, text=True
    )


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("into", [">/dev/full", ">&-"])
@pytest.mark.parametrize("words", ["status", "--json status", "--help", "--version", "add Use tabs"])
def test_lost_output_gets_one_line(project, words, into):
    ran = shell(project, f"{words} {into}")
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1)
    assert "the output can't be written" in ran.stderr.lower()
    assert ("The change was made" in ran.stderr) == bool(project.inbox())


def test_a_closed_stderr_changes_nothing(project):
    assert shell(project, "add password: Tr0ub4dorHorse9 2>&-").returncode == 0


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads anything")
def test_an_unreadable_config_folder_is_one_warning(project):
    config_folder().mkdir(parents=True, exist_ok=True)
    config_folder().parent.chmod(0)
    try:
        version, added = project.run("--version"), project.run("add", "Use tabs")
        assert project.run("config").status == 0
    finally:
        config_folder().parent.chmod(0o700)
    assert (version.status, version.err, added.status, added.err.count("\n")) == (0, "", 0, 1)
    assert "Permission denied" in added.err


def test_a_wait_for_the_lock_is_told_and_can_be_limited(project, monkeypatch):
    monkeypatch.setattr(disk.lock_wait, "seconds", 1.2)
    with project.session().store.journal.writing():
        ran = project.run("add", "Use tabs")
    waiting, refused = ran.err.splitlines()
    assert ran.status == 1 and waiting.startswith("Waiting for another") and "still holds" in refused


def test_the_app_says_that_it_waits_for_the_lock(project):
    project.capture("09:00", "Use tabs", "rules")
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("Use tabs")
        with project.session().store.journal.writing():
            terminal.send("a")
            terminal.until("Waiting for another", 10)
        terminal.until(lambda screen: "All decided" in screen and "Waiting" not in screen, 10)
