"""What the personal store adds to a hook's CPU time: the same project with and without one, in turn."""

import os
import resource
import shutil
import subprocess
import time
import uuid
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.benchmarks.hooks import LATER_PARTS, PROMPT
from tests.benchmarks.stores import PERSONAL_RULES
from tests.hooks.replay import Agent
from tests.project import USTHT, Project
from ustht_tui.session.acceptance import note_own

TURNS = 15


def _cpu_so_far():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (used.ru_utime + used.ru_stime) * 1000


def _ustht(environment, *words, input=None):
    return subprocess.run(
        [USTHT, *words], input=input, env=environment, capture_output=True, check=True
    ).stdout


def _without_personal_store(data):
    """The environment of a data folder that holds all that the usual one does, but the personal store."""
    shutil.copytree(Path.home() / ".local/share", data, ignore=shutil.ignore_patterns("personal"))
    return os.environ | {"XDG_DATA_HOME": str(data)}


def _conversation(project, environment, turn):
    """Each hook's name and CPU time."""
    agent = Agent(Project(project), conversation=uuid.uuid4().hex)
    read = {"file_path": str(project / "web/export.py")}
    events = {
        "start hook": agent.event("start"),
        "prompt hook": agent.event("prompt", prompt=PROMPT),
        "prompt hook, ok go on": agent.event("prompt", prompt="ok go on"),
        "tool hook": agent.event("before_tool", tool_name="Read", tool_input=read),
        "prompt hook, capturing": agent.event("prompt", prompt=f"From now on, never use port {turn}."),
    }
    for name, event in events.items():
        before = _cpu_so_far()
        _ustht(environment, "hook", "claude", input=event)
        yield name, _cpu_so_far() - before
        if name == "start hook":
            for flags in LATER_PARTS:
                _ustht(environment, "hook", "claude", *flags, input=event)


def personal(original):
    """Both are copies, since an agent's memories go by the project's path."""
    project = shutil.copytree(original, original.with_name("alone"))
    twin = shutil.copytree(original, original.with_name("twin"))
    note_own(project)
    note_own(twin)
    cases = {project: _without_personal_store(project.with_name("data")), twin: dict(os.environ)}
    times = defaultdict(lambda: defaultdict(list))
    for turn in range(-1, TURNS):  # the first builds the indexes
        for folder, environment in cases.items():
            time.sleep(0.05)  # the hooks distrust files that have only just changed
            for name, spent in _conversation(folder, environment, turn):
                if turn >= 0:
                    times[name][folder].append(spent)
    for folder, environment in cases.items():
        recalled = _ustht(environment, "-C", str(folder), "recall", PERSONAL_RULES[0])
        assert (PERSONAL_RULES[0].encode() in recalled) == (folder == twin)
    for name, spent in times.items():
        yield f"CPU of {name}, one store", median(spent[project])
        ratios = [both / one for one, both in zip(spent[project], spent[twin], strict=True)]
        yield f"added to {name} by the personal store", (median(ratios) - 1) * 100
