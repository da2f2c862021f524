"""The installed command, in a real terminal."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.project import USTHT
from tests.terminal import Terminal


def test_a_thought_arrives_is_approved_and_is_undone_after_a_restart(project):
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("All decided")
        project.capture("14:30", "按钮不要用蓝色", "ui/details")
        terminal.until("按钮不要用蓝色")
        terminal.send("aq")
        assert terminal.wait() == 0
    assert "- 按钮不要用蓝色\n" in project.read("mdbase/details/ui/details.md")
    with Terminal([sys.executable, "-m", "ustht_tui"], cwd=project.path, size=(80, 24)) as terminal:
        terminal.until("Mdbase (1)")
        terminal.send("u")
        terminal.until("Inbox · 1")
    assert project.inbox() == ["按钮不要用蓝色"]


def test_a_burst_of_keys_and_chinese_text_is_applied_in_order(project):
    for minute in range(20):
        project.capture(f"09:{minute:02}", f"Thought {minute}", "rules")
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("Thought 0")
        terminal.send("ax" * 9 + "mplans\ra" + "n先写测试，再改代码\rq")
        assert terminal.wait() == 0
        assert b"\x1b[>" not in terminal.output  # the Kitty keyboard mode stays off
    assert project.filed("rules") == [f"Thought {number}" for number in range(0, 18, 2)]
    assert project.filed("plans") == ["Thought 18"]
    assert project.inbox() == ["Thought 19", "先写测试，再改代码"]


@pytest.mark.parametrize("how", ["ctrl+c", "sigterm"])
def test_the_terminal_is_restored(project, how):
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("All decided")
        terminal.send("\x03") if how == "ctrl+c" else terminal.process.send_signal(signal.SIGTERM)
        assert terminal.wait() == (0 if how == "ctrl+c" else 143)
        assert terminal.is_restored


def test_a_crash_restores_the_terminal_and_prints_no_ones_text(project):
    project.capture("09:00", "private words")
    crash = "from ustht_tui.store.edit import verdicts; verdicts.approve = None"
    crash += "; from ustht_tui.__main__ import main; raise SystemExit(main())"
    with Terminal([sys.executable, "-c", crash], cwd=project.path) as terminal:
        terminal.until("private words")
        terminal.send("a")
        assert terminal.wait() == 1
        assert terminal.is_restored
        report = terminal.output[terminal.output.rfind(b"\x1b[?1049l") :]
    assert b"TypeError" in report
    assert b"private words" not in report


def test_the_app_resumes_after_an_editor_fails(project):
    project.capture("09:00", "Anything", "rules")
    with Terminal([USTHT], cwd=project.path, env={**os.environ, "EDITOR": "no-such-editor"}) as terminal:
        terminal.until("Anything")
        terminal.send("E")
        terminal.until("no-such-editor failed")
        terminal.send("aq")
        assert terminal.wait() == 0
    assert project.filed() == ["Anything"]


def test_without_colour_the_cursor_marks_and_focus_still_show(project):
    project.capture("09:00", "One")
    project.capture("09:01", "Two")
    with Terminal([USTHT], cwd=project.path, env={**os.environ, "NO_COLOR": "1"}) as terminal:
        terminal.until("Two")
        terminal.send(" ")
        terminal.until("┃ ✓09:00 One")
        terminal.until("┃▌ 09:01 Two")


def test_the_demo_has_an_agent_and_leaves_nothing_behind(bare, home, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    with Terminal([USTHT, "demo"], cwd=bare.path, env={**os.environ, "TMPDIR": str(scratch)}) as terminal:
        terminal.until("Order numbers restart")
        terminal.send("a4lp\r")
        terminal.until("Published")
        terminal.send("qq")
        assert terminal.wait() == 0
    assert [*home.iterdir(), *bare.path.iterdir(), *scratch.iterdir()] == []


def test_watch_streams_a_json_line_for_each_event(project):
    with subprocess.Popen([USTHT, "watch", "--json"], cwd=project.path, stdout=subprocess.PIPE) as watch:
        try:
            assert json.loads(watch.stdout.readline())["event"] == "watching"
            project.capture("09:00", "Seen live", "rules")
            event = json.loads(watch.stdout.readline())
            project.ok("ignore", "--last")
            later = [json.loads(watch.stdout.readline()) for _ in range(2)]
        finally:
            watch.terminate()
    assert (event["schema"], event["event"], event["text"], event["by"]) == (1, "added", "Seen live", "other")
    assert [(e["event"], e["source"], e["by"]) for e in later] == [
        ("removed", "inbox", "ustht"),
        ("added", "ignored", "ustht"),
    ]


@pytest.mark.parametrize("words", [["add", "Quick"], ["status"]])
def test_what_agents_run_never_imports_textual(project, words):
    command = [sys.executable, "-X", "importtime", "-m", "ustht_tui", *words]
    imported = subprocess.run(command, cwd=project.path, capture_output=True, text=True, check=True).stderr
    assert "ustht_tui.commands" in imported
    assert "textual" not in imported


def test_a_paste_with_escapes_is_text_and_never_keys(project):
    project.capture("09:00", "Untouched", "rules")
    pasted = "\x1b[200~one \x1b[31mred\x1b[0m tax\x1b[201~"
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("Untouched")
        terminal.send(f"{pasted}n{pasted}\rq")
        assert terminal.wait() == 0
    assert project.inbox() == ["Untouched", "one ␛[31mred␛[0m tax"]


def test_ctrl_c_meant_for_the_editor_leaves_the_app_running(project):
    project.capture("09:00", "Anything", "rules")
    editor = "sh -c 'kill -INT $PPID; exit 130'"
    with Terminal([USTHT], cwd=project.path, env={**os.environ, "EDITOR": editor}) as terminal:
        terminal.until("Anything")
        terminal.send("E")
        terminal.until("exit status 130")
        terminal.send("aq")
        assert terminal.wait() == 0
    assert project.filed() == ["Anything"]


@pytest.mark.parametrize("signalled", [True, False])
def test_the_app_ends_when_its_terminal_closes(project, signalled):
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("All decided")
        terminal.hang_up()
        project.capture("09:00", "Something to draw")
        if signalled:
            terminal.process.send_signal(signal.SIGHUP)
        assert terminal.process.wait(60) in (0, 128 + signal.SIGHUP)
