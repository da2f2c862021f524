"""The two hooks, as an agent starts them."""

import subprocess
import time
import uuid

from tests.benchmarks import measures
from tests.hooks.replay import Agent
from tests.project import USTHT, Project
from ustht_tui.features.recall import index

RUNS = 5
PROMPT = "The export page shows errors after a timeout. Find out why, and add a test."


def _timed(agent, kind, **values):
    event, began = agent.event(kind, **values), time.perf_counter()
    reply = subprocess.run([USTHT, "hook", "claude"], input=event, capture_output=True, check=True).stdout
    assert reply or kind == "prompt"
    return (time.perf_counter() - began) * 1000


def hooks(project):
    index.clear(Project(project).session())
    yield "start hook, cold index", _timed(Agent(Project(project)), "start")
    _timed(Agent(Project(project)), "prompt", prompt=PROMPT)
    for run in range(RUNS):
        agent = Agent(Project(project), conversation=uuid.uuid4().hex)
        yield "start hook", _timed(agent, "start")
        yield "prompt hook", _timed(agent, "prompt", prompt=PROMPT)
        yield "prompt hook, capturing", _timed(agent, "prompt", prompt=f"From now on, never use port {run}.")
        if command := measures.skill_script("status.py"):
            yield "status beside the hooks, skill", measures.timed(project, *command)
