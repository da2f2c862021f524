"""Looking at an agent's process: in `/proc` on Linux, and with psutil as on macOS and Windows."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.hooks.replay import Agent, started
from ustht_tui import system

RULE = "From now on, never use inline styles."
HOOK = """
import sys
from ustht_tui import system
from ustht_tui.__main__ import run_hook
system.LINUX = {linux}
run_hook(["hook", "codex"])
print("psutil" in sys.modules)
"""
# Gives each line of its input to the hook, and prints whether that needed psutil.
CODEX = """
import subprocess, sys
for event in sys.stdin:
    ran = subprocess.run([sys.executable, "-c", {hook!r}], input=event, capture_output=True, text=True)
    print(ran.stdout.split()[-1], flush=True)
"""


@pytest.fixture(autouse=True, params=sorted({system.LINUX, False}), ids={True: "proc", False: "psutil"}.get)
def way(request, monkeypatch):
    monkeypatch.setattr(system, "LINUX", request.param)


@contextmanager
def python(*words, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *words], **pipes, **options) as process:
        yield process


@pytest.fixture
def codex(project, tmp_path):
    project.file("rules", "Prices include tax")
    program = tmp_path / "codex.py"
    program.write_text(CODEX.format(hook=HOOK.format(linux=system.LINUX)))
    return program


def send(project, process, kind, **values):
    """Have the process run the hook. Returns whether the hook imported psutil."""
    print(Agent(project, "codex").event(kind, **values).decode(), file=process.stdin, flush=True)
    return process.stdout.readline().strip() == "True"


def states(project):
    return [item["state"] for item in project.ok("agent", "status")["conversations"]]


def test_a_killed_agent_has_ended(project, codex):
    with python(codex) as agent:
        send(project, agent, "start")
        assert states(project) == ["waiting"]
        assert not send(project, agent, "prompt")
        assert states(project) == ["working"]
        agent.kill()
    assert states(project) == ["ended"]


def test_a_conversation_lives_on_in_the_process_that_resumed_it(project, codex):
    with python(codex) as first, python(codex) as second:
        send(project, first, "start")
        send(project, second, "start", source="resume")
        first.kill()
        first.wait()
        assert states(project) == ["waiting"]


@pytest.mark.parametrize(
    ("began_with", "attended", "captured"),
    [
        ({"CLAUDE_CODE_CHILD_SESSION": "1"}, "0", []),
        ({"CLAUDE_CODE_CHILD_SESSION": "1"}, "1", [RULE]),  # in a terminal that Claude Code opened
        ({}, "0", [RULE]),  # the person's own `claude -p`
    ],
)
def test_a_prompt_that_claude_gives_to_claude_is_not_captured(
    project, monkeypatch, began_with, attended, captured
):
    project.ok("instant", "on")
    with python("-uc", "import sys; print(); sys.stdin.read()", env=os.environ | began_with) as claude:
        claude.stdout.readline()
        monkeypatch.setenv("CLAUDE_PID", str(claude.pid))
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", attended)
        started(project).hears(RULE)
    assert project.inbox() == captured
