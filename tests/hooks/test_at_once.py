"""Many conversations at once, as real processes. The tests hold the locks, so nothing depends on load."""

import subprocess
import sys

import pytest

from tests.hooks.replay import Agent, started
from tests.project import USTHT
from ustht_tui.features.conversations.conversation import open_log
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.recall import index
from ustht_tui.files.state import locked
from ustht_tui.hook import answer

RULE = "Never use inline styles"
DIES_BEFORE_TELLING = """
import os
from ustht_tui.hook import main, telling
telling.catch_up = lambda *arguments: os._exit(9)
main.run_hook(["hook", "claude"])
"""
SAYS_WHAT_IT_DOES = """
import sys
from ustht_tui import system
from ustht_tui.features.recall import gather
from ustht_tui.hook import main

try_lock = system.try_lock
read_source = gather.gather
refused = set()

def try_lock_aloud(path, *, shared):
    release = try_lock(path, shared=shared)
    if not release and path not in refused:
        refused.add(path)
        print("waits for", path, file=sys.stderr, flush=True)
    return release

def read_source_aloud(source, settings, *, write):
    print("indexes", source, file=sys.stderr)
    return read_source(source, settings, write=write)

system.try_lock = try_lock_aloud
gather.gather = read_source_aloud
main.run_hook(["hook", "claude"])
"""
ALOUD = (sys.executable, "-c", SAYS_WHAT_IT_DOES)


@pytest.fixture
def agents(project):
    project.file("rules", RULE)
    project.ok("instant", "on")
    return [Agent(project, conversation=f"number {number}") for number in range(4)]


def launch(agent, kind, command=(USTHT, "hook", "claude"), **values):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(command, **pipes)
    with process.stdin:
        process.stdin.write(agent.event(kind, **values))
    process.stdin = None
    return process


def replies(processes):
    return [process.communicate()[0].decode() for process in processes]


def reaches_lock(process, ending):
    """Wait until a process that runs `ALOUD` is refused such a lock. False if it ends first."""
    return any(line.rstrip().endswith(ending.encode()) for line in process.stderr)


def rebuilding_elsewhere(project):
    """The index is cold, and another process is at work on it."""
    session = project.session()
    index.clear(session)
    session.state.mkdir(parents=True, exist_ok=True)
    return locked(session.state / "recall.lock")


def test_all_are_briefed_and_captured_while_another_conversation_and_the_store_are_busy(project, agents):
    state = project.session().state
    decisions = [f"From now on, never use port {number}." for number in range(len(agents))]
    with open_log(state, "a slow one"), locked(project.store / ".tui/lock"):
        briefs = replies([launch(agent, "start") for agent in agents])
        told = replies(
            [launch(agent, "prompt", prompt=text) for agent, text in zip(agents, decisions, strict=True)]
        )
    assert all(RULE in brief for brief in briefs)
    assert all(text in reply for text, reply in zip(decisions, told, strict=True))
    assert sorted(project.inbox()) == decisions
    assert sorted(heard.id for heard in HookLog(state).heard()) == sorted(map(project.id_of, decisions))


def queued(project, agent, message):
    with pytest.MonkeyPatch.context() as patch, locked(project.store / ".tui/lock"):
        patch.setattr(answer, "_LOCK_SECONDS", 0)
        agent.hears(message)
    assert project.session().read_store().pending() == []


def test_any_hook_moves_a_queued_capture_to_the_inbox(project, agents):
    queued(project, agents[0], "Remember: tabs")
    agents[1].hears("ok")
    assert [entry.text for entry in project.session().read_store().pending()] == ["Remember: tabs"]


def test_a_queued_capture_can_be_taken_back(project, agents):
    queued(project, agents[0], "Remember: tabs")
    agents[0].hears("/ustht ignore")
    assert (project.inbox(), project.ignored()) == ([], ["Remember: tabs"])


def test_the_agent_adding_a_queued_capture_makes_no_second_thought(project, agents):
    queued(project, agents[0], "Remember: tabs")
    project.ok("add", "tabs")
    assert project.inbox() == ["Remember: tabs"]


async def test_the_app_opens_with_a_queued_capture(project, agents):
    queued(project, agents[0], "Remember: tabs")
    async with project.open() as app:
        await app.sees("Remember: tabs")


def test_only_one_rebuilds_a_cold_index(project, agents):
    with rebuilding_elsewhere(project):
        processes = [
            launch(agent, "prompt", ALOUD, prompt="Give the header inline styles") for agent in agents
        ]
        waited = [reaches_lock(process, "recall.lock") for process in processes]
    outputs = [process.communicate() for process in processes]
    assert all(waited) and all(RULE.encode() in reply for reply, _ in outputs)
    assert sum(said.count(b"indexes mdbase") for _, said in outputs) == 1


def test_two_calls_for_one_start_tell_once_however_they_overlap(project, agents):
    agents[1].start()  # so that the only lock left to wait for is the conversation's
    with open_log(project.session().state, agents[0].conversation):
        processes = [launch(agents[0], "start", ALOUD), launch(agents[0], "start", ALOUD)]
        assert all(reaches_lock(process, ".lock") for process in processes)
    assert sorted(RULE in reply for reply in replies(processes)) == [False, True]


def test_a_brief_that_was_cut_off_comes_with_the_next_prompt(project, agents):
    agent = started(project)
    event = agent.event("start", source="compact")
    assert subprocess.run([sys.executable, "-c", DIES_BEFORE_TELLING], input=event).returncode == 9
    assert RULE in agent.hears("ok")
    assert agent.hears("ok") == ""


def test_a_brief_that_could_not_be_delivered_comes_with_the_next_prompt(agents):
    def broken_pipe(reply):
        raise BrokenPipeError

    answer.answer(["claude"], lambda: agents[0].event("start"), deliver=broken_pipe)
    assert RULE in agents[0].hears("ok")


def test_a_log_only_grows_at_its_end_until_it_is_folded_into_one_line(project, agents):
    agent = started(project)
    (path,) = HookLog(project.session().state).folder.glob("conversation-*.jsonl")
    before = path.read_bytes()
    agent.hears("ok")
    assert path.read_bytes().startswith(before + b"\n")
    with path.open("a") as file:
        file.write('\n{"version": "", "cut sh')
    for number in range(110):
        with open_log(project.session().state, agent.conversation) as log:
            log.conversation.transcript_read = number
            log.save()
    (conversation,) = HookLog(project.session().state).conversations()
    assert len(path.read_bytes().splitlines()) < 20
    assert conversation.transcript_read == 109 and RULE in conversation.tellings[0].text
    assert agent.hears("ok") == ""
