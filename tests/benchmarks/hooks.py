"""The hooks, as an agent starts them: one at a time, and for many conversations at once."""

import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from tests.benchmarks import measures
from tests.hooks.replay import Agent
from tests.project import USTHT, Project
from ustht_tui.features.recall import index

RUNS = 7
CONVERSATIONS = 32
SCOPED = 50
LATER_PARTS = [("--part", str(number)) for number in (2, 3, 4)]
PROMPT = "The export page shows errors after a timeout. Find out why, and add a test."
UNRELATED = "Who first described heapsort, and at which university?"


def call(agent, kind, *flags, **values):
    command = [USTHT, "hook", "claude", *flags]
    return subprocess.run(command, input=agent.event(kind, **values), capture_output=True, check=True).stdout


def timed(agent, kind, **values):
    began = time.perf_counter()
    reply = call(agent, kind, **values)
    assert reply or kind != "start"
    return (time.perf_counter() - began) * 1000


def finish_start(agent):
    """Run the start's other hooks, as the agent does. Otherwise the next prompt has their parts to tell."""
    for flags in LATER_PARTS:
        call(agent, "start", *flags)


def new_agent(project):
    return Agent(Project(project), conversation=uuid.uuid4().hex)


def hooks(project):
    index.clear(Project(project).session())
    yield "start hook, cold index", timed(Agent(Project(project)), "start")
    timed(Agent(Project(project)), "prompt", prompt=PROMPT)
    turns = [dict(_turn(project, run)) for run in range(RUNS)]
    for turn in turns:
        yield from turn.items()
    bare = median(turn["python -c pass"] for turn in turns)
    for name in ("prompt hook", "prompt hook, ok go on", "add, beside the hooks"):
        yield f"ratio of {name}", median(turn[name] for turn in turns) / bare


def _turn(project, run):
    agent = new_agent(project)
    yield "python -c pass", measures.timed(project, sys.executable, "-c", "pass")
    yield "start hook", timed(agent, "start")
    finish_start(agent)
    yield "prompt hook", timed(agent, "prompt", prompt=PROMPT)
    yield "prompt hook, nothing bears on it", timed(agent, "prompt", prompt=UNRELATED)
    yield "prompt hook, ok go on", timed(agent, "prompt", prompt="ok go on")
    yield "prompt hook, capturing", timed(agent, "prompt", prompt=f"From now on, never use port {run}.")
    yield (
        "add, beside the hooks",
        measures.timed(project, USTHT, "add", f"{measures.THOUGHT} of {run} seconds"),
    )
    command = measures.skill_script("status.py")
    if command:
        yield "status beside the hooks, skill", measures.timed(project, *command)


def tool_calls(project):
    """Calls of tools that no rule bears on, beside scoped rules."""
    store = Project(project)
    rules = [f"Amounts in service {number} are in cents" for number in range(SCOPED)]
    lines = [
        f"- {rule} <!-- ustht:paths service{number}/**/*.{{py,sql}} -->" for number, rule in enumerate(rules)
    ]
    scoped = project / ".ustht/mdbase/details/services.md"
    scoped.write_text("\n".join(["# Services", "", *lines, ""]))
    store.count_as_reviewed()
    agent = new_agent(project)
    call(agent, "start")
    finish_start(agent)
    calls = {
        "tool hook, no rule matches": ("Read", {"file_path": str(project / "web/pages/export.py")}),
        "tool hook, told already": ("Read", {"file_path": str(project / "service1/export.py")}),
        "tool hook, shell command": ("Bash", {"command": f"sed -n '1,80p' {scoped} | rg -n cents"}),
    }
    replies = [call(agent, "before_tool", tool_name=name, tool_input=given) for name, given in calls.values()]
    assert rules[1].encode() in replies[1]
    times = {name: [] for name in ("bare", *calls)}
    for _ in range(RUNS):
        times["bare"].append(measures.timed(project, sys.executable, "-c", "pass"))
        for row, (name, given) in calls.items():
            times[row].append(timed(agent, "before_tool", tool_name=name, tool_input=given))
    for row in calls:
        yield row, median(times[row])
        yield f"ratio of {row}", median(times[row]) / median(times["bare"])


def crowd(project):
    """Conversations that all start and state a decision at the same moment."""
    yield from _at_once(project, "warm")
    index.clear(Project(project).session())
    yield from _at_once(project, "cold")


def _at_once(project, state):
    decisions = [f"From now on, never use {state} port {number}." for number in range(CONVERSATIONS)]

    def converse(decision):
        agent = new_agent(project)
        brief = call(agent, "start")
        call(agent, "prompt", prompt=decision)
        return brief

    began = time.perf_counter()
    with ThreadPoolExecutor(CONVERSATIONS) as pool:
        briefs = list(pool.map(converse, decisions))
    yield f"all {CONVERSATIONS} at once, {state} index", (time.perf_counter() - began) * 1000
    pending = [
        entry.text for entry in Project(project).session().read_store().pending()
    ]  # as the hooks left it
    yield f"briefed, {state} index", sum(b"[ustht]" in brief for brief in briefs)
    yield f"captured, {state} index", sum(pending.count(decision) == 1 for decision in decisions)
