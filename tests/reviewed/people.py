"""What the person and an agent do to a store, and what a new conversation is then told."""

import os
from contextlib import contextmanager
from itertools import count
from unittest import mock

from tests.hooks.replay import Agent

RULES = "mdbase/details/rules.md"
SHELLS = {
    "claude": {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "one"},
    "codex": {"CODEX_THREAD_ID": "sub", "CODEX_SESSION_ID": "one"},
    "gemini": {"GEMINI_CLI": "1"},
}
_conversations = count()


@contextmanager
def as_agent(tool="claude", **variables):
    with mock.patch.dict(os.environ, SHELLS[tool] | variables):
        yield


def approve(project, text, dimension="rules"):
    project.ok("approve", project.ok("add", text, "--dim", dimension)["id"])


def agent_approves(project, text):
    with as_agent():
        approve(project, text)


def rewrite(project, old, new, name=RULES):
    assert old in project.read(name)
    project.write(name, project.read(name).replace(old, new))


def told(project):
    start = Agent(project, conversation=f"new-{next(_conversations)}").start()
    return sorted(line[2:] for line in start.splitlines() if line.startswith("- "))


def waiting(project):
    return [item for item in project.ok("changes")["items"] if item["source"] == "mdbase"]


def kinds(project):
    return sorted(item["kind"] for item in waiting(project))


def decide_all(project, verdict):
    return project.ok("changes", verdict, *(item["id"] for item in waiting(project)))
