"""The Agents pane, open on one of five live conversations whose hooks run as commands."""

import json
import subprocess
import time
from datetime import UTC, datetime

from tests.benchmarks.measures import IDLE_SECONDS, PUT_OFF_SECONDS, ROW, _after, cpu_seconds, wait_for_rest
from tests.harvest.logs import Claude
from tests.hooks.replay import Agent
from tests.project import USTHT, Project
from tests.terminal import Terminal

LIVE = 5
MESSAGES = 200  # that each log holds already
EVENTS = 7


class _Conversation(Claude):
    def write(self, **record):
        return super().write(**record, timestamp=datetime.now(UTC).isoformat())

    def hook(self, project, name, **fields):
        agent = Agent(Project(project), "claude", self.id)
        agent.transcript = self.path
        event = json.loads(agent.event("start")) | {"hook_event_name": name, **fields}
        subprocess.run([USTHT, "hook", "claude"], input=json.dumps(event), text=True, capture_output=True)


def watching(project):
    """An event's time counts from when the agent logs it, or from when its hook is started."""
    for number in range(LIVE):
        log = _Conversation(project)
        log.say(*(f"Look at step {step} of task {number}. Then run it." for step in range(MESSAGES)))
        log.hook(project, "SessionStart")
        log.hook(project, "UserPromptSubmit", prompt="ok")
    with Terminal([USTHT], cwd=project) as terminal:
        terminal.until(ROW.search)
        wait_for_rest(terminal)
        terminal.send("5")
        terminal.until(f"{LIVE} working")
        wait_for_rest(terminal, PUT_OFF_SECONDS)
        before = cpu_seconds(terminal)
        began = time.perf_counter()
        terminal.drain(IDLE_SECONDS)
        share = (cpu_seconds(terminal) - before) / (time.perf_counter() - began)
        yield f"idle, {LIVE} live conversations", 100 * share
        for number in range(EVENTS):
            message = f"Arrival {number}"
            yield "typed message on screen", _after(terminal, lambda text=message: log.say(text), message)
            yield "end of a turn on screen", _after(terminal, lambda: log.hook(project, "Stop"), "1 waiting")
            began = time.perf_counter()
            log.hook(project, "Stop")
            yield "its hook alone", (time.perf_counter() - began) * 1000
            log.hook(project, "UserPromptSubmit", prompt="ok")
            terminal.until(f"{LIVE} working")
            wait_for_rest(terminal)
