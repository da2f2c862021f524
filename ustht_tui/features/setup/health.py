"""Whether each agent's hooks are installed, and whether they work."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS, UNKNOWN_TOOL, title_of
from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.features.conversations.log import HookLog, Run
from ustht_tui.features.setup.install import has_server
from ustht_tui.features.setup.installed import installed_hooks
from ustht_tui.features.setup.obstacles import Obstacle, obstacles
from ustht_tui.features.setup.permissions import is_allowed
from ustht_tui.features.setup.place import Place
from ustht_tui.features.setup.skill import skill_path
from ustht_tui.library.weight import is_hint
from ustht_tui.messages import Message, Problem
from ustht_tui.session.kept_briefs import written_briefs
from ustht_tui.session.location import Location
from ustht_tui.session.session import Session
from ustht_tui.text.times import when

_REPORTED_SECONDS = 24 * 3600  # how long a hook's failure is reported, since one such as a held lock passes
_STORE_NOT_READY = ("session.no_store", "session.skill_off")  # failures that are no news once the store is on
_SHOWN_OF_ID = 6  # characters at the end of a conversation's id


class Setup(NamedTuple):
    """What is installed for one agent, in the project or for every project."""

    agent: Agent
    skill: bool
    hook_files: list[Path]
    mcp: bool
    run: Run | None  # the last run of its hooks
    allows: bool  # whether it runs the commands that we teach without asking
    obstacles: list[Obstacle]  # those that the person should hear of

    @property
    def is_cut_off(self) -> bool:
        """Whether the hooks tell it nothing, although the person may think that they do."""
        return any(found.blocks_all and not is_hint(found.problem) for found in self.obstacles)

    @property
    def sentence(self) -> Message:
        """What is installed, and when the hooks last ran, in a sentence."""
        if any(found.message.code == "setup.unaccepted" for found in self.obstacles):
            return Message("setup.header")
        if self.hook_files and self.is_cut_off:
            return Message("reach.blocked")
        if self.hook_files and self.run:
            return Message("hooks.last_ran", when=when(self.run.at))
        if self.hook_files:
            return Message("hooks.not_yet_run")
        if self.skill:
            return Message("hooks.only_skill")
        return Message("hooks.not_installed")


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
    found = [_setup(location, agent) for agent in AGENTS.values()]
    any_has_hooks = any(setup.hook_files and is_on_this_machine(setup.agent) for setup in found)
    return [setup._replace(obstacles=list(_worth_saying(location, setup, any_has_hooks))) for setup in found]


def _setup(location: Location, agent: Agent) -> Setup:
    place = Place(agent, location.folder)
    places = (place, Place.home_of(agent))
    return Setup(
        agent,
        skill=any(os.path.isfile(skill_path(each)) for each in places),
        hook_files=list(dict.fromkeys(hook.path for hook in installed_hooks(place.folder, agent))),
        mcp=has_server(place),
        run=HookLog(location.state).last_run(agent.name),
        allows=any(map(is_allowed, places)),
        obstacles=[],
    )


def _worth_saying(location: Location, setup: Setup, any_has_hooks: bool) -> Iterator[Obstacle]:
    """The obstacles of an agent that this person has, unless they chose to go without its hooks.

    That it has none matters once there is a rule. It is only advice while the project is set up for another instead.
    """
    agent = setup.agent
    if not (setup.run or is_on_this_machine(agent)):
        return
    for obstacle in obstacles(location, agent):
        code = obstacle.message.code
        if code == "reach.declined" or (code == "reach.no_hooks" and not _has_entries(location)):
            continue
        if code == "reach.no_hooks" and any_has_hooks and not setup.skill:
            yield Obstacle(Message("reach.unused", title=agent.title, tool=agent.name))
        else:
            yield obstacle


def _has_entries(location: Location) -> bool:
    store = location.store
    if not store.exists or store.root.is_symlink():
        return False
    if not store.files:
        store.refresh()
    return any(file.entries for file in store.dimension_files())


def is_on_this_machine(agent: Agent) -> bool:
    return os.path.isdir(agent.home)


def obstacle_problems(installed: list[Setup]) -> Iterator[Problem]:
    """Each obstacle once, although several agents may share it."""
    for obstacle in dict.fromkeys(obstacle for setup in installed for obstacle in setup.obstacles):
        yield obstacle.problem


def agent_problems(session: Session, installed: list[Setup]) -> Iterator[Problem]:
    """Whatever keeps an agent from being told what is in force."""
    yield from written_briefs(session).stale()
    log = HookLog(session.state)
    yield from obstacle_problems(installed)
    nearest = next(folder for folder in (log.folder, *log.folder.parents) if os.path.exists(folder))
    if not os.access(nearest, os.W_OK) and any(setup.hook_files for setup in installed):
        yield Problem("warning", Message("hooks.no_state", path=nearest))
    yield from _recent_failures(session, log)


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
