"""Whether each agent's hooks are installed, and whether they work."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.tools import AGENTS, UNKNOWN_TOOL, Agent
from ustht_tui.features.conversations.log import Conversation, HookLog, Run
from ustht_tui.features.setup.install import has_server, hook_files
from ustht_tui.features.setup.skill import skill_path
from ustht_tui.messages import Message, Problem
from ustht_tui.session.kept_briefs import written_briefs
from ustht_tui.session.session import Session

_REPORTED_SECONDS = 24 * 3600  # a failure that has passed, such as a held lock
_STATES = ("session.no_store", "session.skill_off")  # no news once they are over


class Setup(NamedTuple):
    agent: Agent
    skill: bool
    hook_files: list[Path]
    mcp: bool
    run: Run | None

    @property
    def sentence(self) -> Message:
        if not self.hook_files:
            return Message("hooks.only_skill" if self.skill else "hooks.not_installed")
        return Message("hooks.last_ran", when=when(self.run.at)) if self.run else Message("hooks.not_yet_run")


def when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))


def short_when(seconds: float) -> str:
    return when(seconds)[:-3].removeprefix(when(time.time())[:11])


def title_of(tool: str) -> str:
    return AGENTS[tool].title if tool in AGENTS else tool


def about(conversation: Conversation) -> Message:
    counts = {"count": len(conversation.tellings), "tokens": conversation.tokens}
    return Message("hooks.conversation", title=title_of(conversation.tool), id=conversation.id[-6:], **counts)


def setups(session: Session) -> list[Setup]:
    project, log = session.folder, HookLog(session.state)
    return [
        Setup(
            a,
            os.path.isfile(skill_path(project, a)),
            hook_files(project, a),
            has_server(project, a),
            log.last_run(a.name),
        )
        for a in AGENTS.values()
    ]


def is_on_this_machine(agent: Agent) -> bool:
    return os.path.isdir(agent.home)


def what_to_approve(agent: Agent) -> Message:
    return Message(
        "hooks.trust_each" if agent.hooks.trusted_one_by_one else "hooks.trust_folder", title=agent.title
    )


def agent_problems(session: Session, installed: list[Setup]) -> Iterator[Problem]:
    """Whatever keeps an agent from being told what is in force."""
    yield from written_briefs(session).stale()
    log = HookLog(session.state)
    for agent, _, files, _, run in installed:
        # A teammate's hooks for a tool that this person lacks aren't expected to run.
        if files and not run and is_on_this_machine(agent):
            yield Problem(
                "warning",
                Message("hooks.never_ran", title=agent.title, advice=what_to_approve(agent)),
                files[0],
            )
    nearest = next(folder for folder in (log.folder, *log.folder.parents) if os.path.exists(folder))
    if not os.access(nearest, os.W_OK) and any(setup.hook_files for setup in installed):
        yield Problem("warning", Message("hooks.no_state", path=nearest))
    for tool in (*AGENTS, UNKNOWN_TOOL):
        if (run := log.last_run(tool)) and run.failure and run.failed_at:
            is_state = run.failure.code in _STATES
            is_over = is_state and session.store.exists and session.store.define.skill
            if not is_over and time.time() - run.failed_at < _REPORTED_SECONDS:
                yield Problem(
                    "warning", Message("hooks.failed", tool=tool, when=when(run.failed_at), cause=run.failure)
                )
