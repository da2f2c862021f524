"""Running an agent's program on one request."""

import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from ustht_tui.agents import JUDGE_VARIABLE, running
from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.files import process
from ustht_tui.files.state import remove_file
from ustht_tui.messages import Refusal
from ustht_tui.text.secrets import for_agents

JUDGES = {name: agent for name, agent in KNOWN_AGENTS.items() if "judge" in agent.parts}
ROLE = "You review notes that a person keeps for their coding agents, and you answer with one JSON object."
MINUTES = 10  # for one request
_MAX_CAUSE = 200  # characters
_FAULT = re.compile(r"(?i)error|limit|quota|log ?in|sign.?in|auth|api.?key")


def program_of(tool: str) -> str | None:
    """The tool's program, if it is on the PATH."""
    found = shutil.which(tool)
    if not found:
        return None
    return os.path.abspath(found)


def ask(tool: str, request: str) -> str:
    """The tool's answer, unchecked. It runs in a scratch folder, so that it sees nothing of the project."""
    agent = JUDGES[tool]
    program = program_of(tool)
    if not program:
        raise Refusal("assist.missing", tool=agent.title, program=tool)
    with TemporaryDirectory(prefix="ustht-assist-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        call = agent.judge_call(scratch, ROLE)
        for path, text in call.files.items():
            (scratch / path).parent.mkdir(exist_ok=True)
            (scratch / path).write_text(text, encoding="utf-8")
        environment = {name: value for name, value in os.environ.items() if name not in running.VARIABLES}
        environment.update({**call.variables, JUDGE_VARIABLE: "1", "PWD": str(scratch)})
        command = [program, *call.arguments]
        try:
            ran = process.run(command, scratch, MINUTES * 60, environment=environment, given=request.encode())
        finally:
            _remove_logs(agent, scratch)
    if ran.status is None:
        raise Refusal("assist.timed_out", tool=agent.title, minutes=MINUTES)
    if not ran.ok:
        raise Refusal("assist.failed", tool=agent.title, cause=_cause(ran))
    return ran.text


def _remove_logs(agent: Agent, scratch: Path) -> None:
    """Delete the tool's log of the request, where it can't be kept from writing one."""
    if agent.logs and agent.logs.found_by_project:
        for path in agent.logs.find([scratch], lambda folder: Path(folder) == scratch):
            remove_file(path)


def _cause(ran: process.Finished) -> str:
    """The program's last line about a fault, or else its last line."""
    lines = [line.strip() for line in ran.tail() if line.strip()]
    faults = [line for line in lines if _FAULT.search(line) and not line.startswith(("at ", '{"'))]
    last = (faults or lines or [str(ran.status)])[-1]
    return for_agents(last)[:_MAX_CAUSE]
