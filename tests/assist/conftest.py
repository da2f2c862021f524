"""Stand-ins for the agents' programs. tests/agents/test_real_assist.py runs the real ones."""

import json
import os
import shutil
import sys

import pytest

PROGRAM = """#!{python}
import json, os, sys, time
from pathlib import Path

folder = Path(__file__).parent
asked = folder / "asked"
with asked.open("a") as file:
    print(json.dumps([Path(__file__).name, sys.stdin.buffer.read().decode(), os.getpid()]), file=file)
replies = json.loads((folder / "replies").read_text())
text, status, seconds = replies[min(len(asked.read_text().splitlines()), len(replies)) - 1]
time.sleep(seconds)
print(text, file=sys.stderr if status else sys.stdout)
sys.exit(status)
"""


class Judge:
    """Gives its replies in turn, and then repeats the last."""

    def __init__(self, folder):
        self.folder = folder
        self._replies = []

    def says(self, text, status=0, after=0):
        self._replies.append((text, status, after))
        (self.folder / "replies").write_text(json.dumps(self._replies))

    def answers(self, *rows):
        self.says(json.dumps({"answers": [{"reason": "Because.", **row} for row in rows]}))

    @property
    def calls(self):
        """The tool, the request and the process of each."""
        path = self.folder / "asked"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    def sent(self, tool=None):
        return "".join(request for name, request, _ in self.calls if tool in (None, name))


@pytest.fixture
def judge(tmp_path, monkeypatch):
    """Claude Code and Codex are installed, and nothing else but git."""
    folder = tmp_path / "programs"
    folder.mkdir()
    for tool in ("claude", "codex"):
        (folder / tool).write_text(PROGRAM.format(python=sys.executable))
        (folder / tool).chmod(0o755)
    os.symlink(shutil.which("git"), folder / "git")
    monkeypatch.setenv("PATH", str(folder))
    return Judge(folder)
