"""Keeping a stranger's store from the agents, where the hooks that would tell it are the person's own."""

import os

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS
from ustht_tui.agents.setup import setup_of
from ustht_tui.features.setup.installed import installed_hooks, is_set_up_everywhere, user_hook_file
from ustht_tui.messages import Message
from ustht_tui.session.acceptance import has_marker, is_accepted, note_own, note_stores_in_use
from ustht_tui.session.location import Location
from ustht_tui.session.session import Session
from ustht_tui.store.store_files import FOLDER


def has_own_folder(location: Location) -> bool:
    """Whether the project has a `.ustht/`, other than a link to the personal store."""
    return os.path.isdir(location.project / FOLDER) and not location.project_store.is_personal


def is_unaccepted(location: Location) -> bool:
    """Whether the project has a store that the person must accept, since their hooks run in every project."""
    if location.store.is_personal or not has_own_folder(location):
        return False
    # The person switched the project off.
    if location.store.stands_in and not location.settings.store_left_out:
        return False
    return not has_marker(location.project) and is_set_up_everywhere() and not is_accepted(location.project)


def is_held_back(location: Location, agent: Agent | None) -> bool:
    """Whether this agent is told nothing of the project's store."""
    return is_unaccepted(location) and not _runs_projects_hooks(location, agent)


def screen_for_hook(session: Session, agent: Agent) -> None:
    """Leave a stranger's store out of a hook's session, or record that the store is the person's."""
    if not has_own_folder(session) or has_marker(session.project):
        return
    is_everywhere = is_set_up_everywhere()
    if is_everywhere:
        note_stores_in_use()  # the hooks may have come with dotfiles, and not by `setup`
    if _runs_projects_hooks(session, agent) or is_accepted(session.project):
        note_own(session.project)
    elif is_everywhere:
        session.leave_store_out()


def screen_for_command(session: Session) -> None:
    """Leave a stranger's store out of the session of an agent's own command."""
    if session.started_by and is_held_back(session, AGENTS.get(session.started_by.tool)):
        session.leave_store_out()
        session.notices.append(Message("setup.left_out"))


def _runs_projects_hooks(location: Location, agent: Agent | None) -> bool:
    """Whether the agent is sure to run hooks of ours that the project brings. The person has trusted those in it."""
    if agent is None:
        return False
    setup = setup_of(agent)
    hooks = installed_hooks(location.start, agent)
    return any(hook.path != user_hook_file(agent) and setup.is_trusted(hook) for hook in hooks)
