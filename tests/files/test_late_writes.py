"""An agent writes to a file outside the store while ustht replaces it."""

import subprocess
import sys
import time

import pytest

from ustht_tui.files.document import read_document
from ustht_tui.files.journal import Stale
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.session.file_changes import change_files

APPENDER = """
import sys, time
for number in range(300):
    with open(sys.argv[1], "a") as file:
        time.sleep(0.004)
        file.write(f"- agent {number}\\n")
    time.sleep(0.004)
"""
SLOW_WRITER = """
import sys, time
with open(sys.argv[1], sys.argv[2]) as file:
    print(flush=True)
    time.sleep(0.5)
    file.write(sys.argv[3])
"""


def retitle(project, path, title):
    def planner():
        plan = Plan(Message("files.some_change"))
        plan.edit(read_document(path)).replace(0, 1, [title])
        return plan

    return change_files(project.session(), planner)


def test_every_line_of_a_busy_agent_is_kept_once(project):
    path = project.path / "MEMORY.md"
    path.write_text("# Memory\n")
    agent, rewrites = subprocess.Popen([sys.executable, "-c", APPENDER, path]), 0
    while agent.poll() is None:
        try:
            retitle(project, path, f"# Memory {rewrites}")
            rewrites += 1
        except Stale:
            time.sleep(0.01)
    assert rewrites
    assert sorted(path.read_text().splitlines()[1:]) == sorted(f"- agent {number}" for number in range(300))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a writer gets a tenth of a second")
@pytest.mark.parametrize(
    ("mode", "written", "wanted"),
    [
        ("a", "- late\n", "# New\n\n## A\n- one\n- late\n"),
        ("r+", "# Old\n\n## A\n- reworded\n", "# New\n\n## A\n- reworded\n"),
        ("r+", "# Theirs\n\n## A\n- one\n", "# New\n\n## A\n- one\n# Theirs\n"),
    ],
    ids=["appends", "rewrites", "clashes"],
)
def test_a_writer_that_opened_the_file_before_is_waited_for(project, mode, written, wanted):
    path = project.path / "MEMORY.md"
    path.write_text("# Old\n\n## A\n- one\n")
    command = [sys.executable, "-c", SLOW_WRITER, path, mode, written]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as agent:
        agent.stdout.readline()
        retitle(project, path, "# New")
    assert path.read_text() == wanted
