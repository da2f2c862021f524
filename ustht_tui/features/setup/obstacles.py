"""What keeps our hooks from reaching an agent, wholly or in part, and the one step that mends each thing."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import Agent, Handler
from ustht_tui.agents.registry import AGENTS
from ustht_tui.agents.setup import InstalledHook, setup_of
from ustht_tui.config.places import data_folder
from ustht_tui.config.settings import Settings
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.setup import program
from ustht_tui.features.setup.agent_settings import AgentSettings
from ustht_tui.features.setup.installed import hooks_in, installed_hooks, updated_keys, user_hook_file
from ustht_tui.features.setup.notes import INSTALLED, Notes
from ustht_tui.features.setup.place import Place
from ustht_tui.features.setup.strangers import is_held_back
from ustht_tui.files.disk import names_in
from ustht_tui.files.git import find_checkout
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.session.location import Location


class Obstacle(NamedTuple):
    message: Message  # names the agent, and ends with the step that mends it
    path: Path | None = None  # the file at fault
    blocks_all: bool = True  # the hooks tell it nothing; otherwise some things may not arrive
    is_hint: bool = False  # it is likely that nothing is wrong

    @property
    def problem(self) -> Problem:
        if self.is_hint:
            return Problem("warning", self.message, self.path, weight="hint")
        return Problem("warning", self.message, self.path)


def obstacles(location: Location, agent: Agent) -> list[Obstacle]:
    """What stands in the way if the agent is started where `location` was. Those that block all come first."""
    start = location.start
    hooks = installed_hooks(start, agent)
    found = []
    if not hooks and start != location.folder:
        start = location.folder
        hooks = installed_hooks(start, agent)
        if hooks:
            found.append(Obstacle(Message("reach.subfolder", title=agent.title, folder=start)))
    if not hooks:
        return [_why_none(location, agent)]
    if is_held_back(location, agent):
        found.append(Obstacle(Message("setup.unaccepted")))
    found += _in_the_way(location, agent, start, hooks)
    return sorted(dict.fromkeys(found), key=lambda obstacle: not obstacle.blocks_all)


def what_to_approve(agent: Agent, *, everywhere: bool = False) -> Message:
    """What the person has to trust in the agent before it runs our hooks."""
    if not agent.hooks.needs_trust:
        code = "reach.restart"
    elif agent.hooks.trusted_one_by_one:
        code = "setup.trust_each" if everywhere else "hooks.trust_each"
    else:
        code = "setup.trust_folder" if everywhere else "hooks.trust_folder"
    return Message(code, title=agent.title)


def _install_command(agent: Agent, path: Path) -> str:
    """The command that writes the hooks of this file."""
    if path == user_hook_file(agent):
        return f"ustht setup {agent.name}"
    if agent.hooks.personal_file and path.match(agent.hooks.shared_file):
        return f"ustht agent install {agent.name} --shared"
    return f"ustht agent install {agent.name}"


def _why_none(location: Location, agent: Agent) -> Obstacle:
    """Why the agent finds none of our hooks in the project."""
    place = Place(agent, location.folder)
    named = {"title": agent.title, "tool": agent.name}
    notes = Notes(place)
    paths = [place.for_hooks.path(name) for name in place.hook_names]
    meant = {path: notes.of(path).get(INSTALLED) for path in paths}
    if False in meant.values() and True not in meant.values():
        return Obstacle(Message("reach.declined", **named))
    home = Place.home_of(agent)
    is_meant_everywhere = Notes(home).of(user_hook_file(agent)).get(INSTALLED)
    broken = _broken_file(place.for_hooks)
    if is_meant_everywhere and not broken:
        broken = _broken_file(home)
    if broken:
        return broken
    unread = _hooks_in_either_checkout(place)
    if unread:
        return Obstacle(Message("reach.worktree", **named), unread[0].path)
    has_run = HookLog(location.state).last_run(agent.name)  # an install that was undone at once never ran
    meant[user_hook_file(agent)] = is_meant_everywhere
    for path in meant:
        if has_run and meant[path]:
            return Obstacle(Message("hooks.gone", command=_install_command(agent, path), **named), path)
    return Obstacle(Message("reach.no_hooks", **named), paths[0])


def _broken_file(place: Place) -> Obstacle | None:
    for name in place.hook_names:
        try:
            AgentSettings(place, name)
        except Refusal as refusal:
            if refusal.message.code == "agent.broken_settings":
                return Obstacle(
                    Message("reach.broken", title=place.agent.title, **refusal.message.values),
                    place.path(name),
                )
    return None


def _hooks_in_either_checkout(place: Place) -> list[InstalledHook]:
    """Our hooks in a linked worktree and in its main checkout, wherever the agent looks."""
    checkout = find_checkout(place.folder)
    if not (checkout and checkout.main):
        return []
    folders = (place.folder, checkout.main / place.folder.relative_to(checkout.top))
    return hooks_in((folder / name for folder in folders for name in place.hook_names), place.agent)


def _in_the_way(
    location: Location, agent: Agent, start: Path, hooks: list[InstalledHook]
) -> Iterator[Obstacle]:
    """What keeps hooks that the agent finds from telling it all."""
    stop_of = setup_of(agent).stops(start)
    stopped = []
    running = []
    for hook in hooks:
        stop = stop_of(hook)
        gone = program.missing_program(hook.keys["command"])
        named = {"title": agent.title, "command": _install_command(agent, hook.path)}
        if stop:
            stopped.append(Obstacle(stop.message, stop.path))
        elif gone and not shutil.which("ustht"):
            stopped.append(Obstacle(Message("reach.dead_path", program=gone, **named), hook.path))
        else:
            running.append(hook)
            if gone:
                yield Obstacle(
                    Message("reach.needs_path", program=gone, **named), hook.path, blocks_all=False
                )
    is_told = any(_tells_brief(agent, hook) for hook in running)
    yield from (obstacle._replace(blocks_all=not is_told) for obstacle in stopped)
    if not all(_is_installed(wanted, hooks) for wanted in setup_of(agent).handlers(location.settings)):
        message = Message("reach.outdated", title=agent.title, command=_updating_command(agent, hooks))
        yield Obstacle(message, hooks[0].path, blocks_all=not (is_told or stopped))
    everywhere = any(hook.path == user_hook_file(agent) for hook in running)
    if is_told and not _has_run(location, agent, anywhere=everywhere):
        advice = what_to_approve(agent, everywhere=everywhere)
        message = Message("hooks.never_ran", title=agent.title, advice=advice)
        is_hint = everywhere and _is_likely_unused(location, agent)
        yield Obstacle(message, hooks[0].path, blocks_all=False, is_hint=is_hint)


def _is_likely_unused(location: Location, agent: Agent) -> bool:
    """Whether the person works here with another agent, and this one would run our hooks once it is started."""
    if agent.hooks.trusted_one_by_one:
        return False
    return any(_has_run(location, other, anywhere=False) for other in AGENTS.values())


def _has_run(location: Location, agent: Agent, *, anywhere: bool) -> bool:
    """Whether the agent has run a hook in this project, or with `anywhere`, in any."""
    states = [location.state]
    if anywhere:
        states += [location.state.with_name(name) for name in names_in(location.state.parent)]
    return any(HookLog(state).last_run(agent.name) for state in states)


def _updating_command(agent: Agent, hooks: list[InstalledHook]) -> str:
    """The command that adds the hooks that are missing. `setup` adds none for one project's larger budget."""
    path = hooks[0].path
    wanted = setup_of(agent).handlers(Settings(data_folder()))
    if path == user_hook_file(agent) and all(_is_installed(handler, hooks) for handler in wanted):
        return f"ustht agent install {agent.name}"
    return _install_command(agent, path)


def _tells_brief(agent: Agent, hook: InstalledHook) -> bool:
    """Whether a hook can tell the brief. The prompt's does if the start's didn't."""
    if hook.event == agent.hooks.prompt_event:
        return agent.hooks.prompt_can_tell
    return hook.event == agent.hooks.start_event


def _is_installed(wanted: Handler, hooks: list[InstalledHook]) -> bool:
    return any(hook.stands_for(wanted) and updated_keys(hook, wanted) == hook.keys for hook in hooks)
