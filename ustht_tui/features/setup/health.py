"""Whether each agent's hooks are installed, and whether they work."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS, UNKNOWN_TOOL
from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.features.conversations.log import HookLog, Run
from ustht_tui.features.setup.install import has_server, hook_files, installed_into
from ustht_tui.features.setup.skill import skill_path
from ustht_tui.messages import Message, Problem
from ustht_tui.session.kept_briefs import written_briefs
from ustht_tui.session.location import Location
from ustht_tui.session.session import Session

_REPORTED_SECONDS = 24 * 3600  # how long a hook's failure is reported, since one such as a held lock passes
_STORE_NOT_READY = ("session.no_store", "session.skill_off")  # failures that are no news once the store is on
_SHOWN_OF_ID = 6  # characters at the end of a conversation's id


class Setup(NamedTuple):
    """What is installed in the project for one agent."""

    agent: Agent
    skill: bool
    hook_files: list[Path]
    mcp: bool
    run: Run | None  # the last run of its hooks

    @property
    def sentence(self) -> Message:
        """What is installed, and when the hooks last ran, in a sentence."""
        if self.hook_files and self.run:
            return Message("hooks.last_ran", when=when(self.run.at))
        if self.hook_files:
            return Message("hooks.not_yet_run")
        if self.skill:
            return Message("hooks.only_skill")
        return Message("hooks.not_installed")


def when(seconds: float) -> str:
    """A time as the local date and time."""
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))


def short_when(seconds: float) -> str:
    """A time to the minute, with its date unless that is today."""
    to_the_minute = time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
    today = time.strftime("%Y-%m-%d ", time.localtime(time.time()))
    return to_the_minute.removeprefix(today)


def title_of(tool: str) -> str:
    """An agent's name for people. An unknown one keeps its name."""
    return AGENTS[tool].title if tool in AGENTS else tool


def about(conversation: Conversation) -> Message:
    """One line on a conversation: its agent, its id, and how much it was told."""
    return Message(
        "hooks.conversation",
        title=title_of(conversation.tool),
        id=conversation.id[-_SHOWN_OF_ID:],
        count=len(conversation.tellings),
        tokens=conversation.tokens,
    )


def setups(location: Location) -> list[Setup]:
    """What is installed for each agent."""
    project = location.folder
    log = HookLog(location.state)
    return [
        Setup(
            agent,
            skill=os.path.isfile(skill_path(project, agent)),
            hook_files=hook_files(project, agent),
            mcp=has_server(project, agent),
            run=log.last_run(agent.name),
        )
        for agent in AGENTS.values()
    ]


def is_on_this_machine(agent: Agent) -> bool:
    return os.path.isdir(agent.home)


def what_to_approve(agent: Agent) -> Message:
    """What the person has to trust in the agent before it runs our hooks."""
    code = "hooks.trust_each" if agent.hooks.trusted_one_by_one else "hooks.trust_folder"
    return Message(code, title=agent.title)


def agent_problems(session: Session, installed: list[Setup]) -> Iterator[Problem]:
    """Whatever keeps an agent from being told what is in force."""
    yield from written_briefs(session).stale()
    log = HookLog(session.state)
    for setup in installed:
        # A teammate's hooks for a tool that this person lacks aren't expected to run.
        if setup.hook_files and not setup.run and is_on_this_machine(setup.agent):
            message = Message("hooks.never_ran", title=setup.agent.title, advice=what_to_approve(setup.agent))
            yield Problem("warning", message, setup.hook_files[0])
        if setup.run and not setup.hook_files:  # an install that was undone at once never ran
            yield from _vanished_hooks(session.folder, setup.agent)
    nearest = next(folder for folder in (log.folder, *log.folder.parents) if os.path.exists(folder))
    if not os.access(nearest, os.W_OK) and any(setup.hook_files for setup in installed):
        yield Problem("warning", Message("hooks.no_state", path=nearest))
    yield from _recent_failures(session, log)


def _vanished_hooks(project: Path, agent: Agent) -> Iterator[Problem]:
    """A warning for each file that lost our hooks without an uninstall, as to `git clean -x`."""
    for name in installed_into(project, agent):
        command = f"ustht agent install {agent.name}"
        if name != agent.hooks.files[0]:
            command += " --shared"
        message = Message("hooks.gone", title=agent.title, command=command, tool=agent.name)
        yield Problem("warning", message, project / name)


def _recent_failures(location: Location, log: HookLog) -> Iterator[Problem]:
    """A warning for each agent whose hook failed in the last day, unless the store was off then and is on now."""
    for tool in (*AGENTS, UNKNOWN_TOOL):
        run = log.last_run(tool)
        if not (run and run.failure and run.failed_at):
            continue
        if run.failure.code in _STORE_NOT_READY and location.store.exists and location.store.define.skill:
            continue
        if time.time() - run.failed_at < _REPORTED_SECONDS:
            message = Message("hooks.failed", tool=tool, when=when(run.failed_at), cause=run.failure)
            yield Problem("warning", message)
