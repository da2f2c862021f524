"""Planning what installing does to an agent's settings, and how uninstalling takes it back."""

from contextlib import suppress

from ustht_tui.config.settings import Settings
from ustht_tui.features.setup import permissions
from ustht_tui.features.setup.agent_settings import AgentSettings
from ustht_tui.features.setup.notes import INSTALLED, Notes
from ustht_tui.features.setup.personal import plan_ignoring, plan_unignoring
from ustht_tui.features.setup.place import Place
from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal


def plan_setup(
    plan: Plan, place: Place, notes: Notes, settings: Settings, *, hooks_in: str | None, server: bool
) -> None:
    """Plan to put our hooks into the file `hooks_in` and allow our commands, and to add our server if `server`.

    What each file had before is added to `notes`.
    """
    agent = place.agent
    files: dict[str, AgentSettings] = {}
    if hooks_in:
        files[hooks_in] = _with_hooks(plan, place, notes, settings, hooks_in)
    else:
        _note_declined(place, notes, only_if_unknown=True)
    if server and not agent.mcp_file:
        raise Refusal("reach.no_server", title=agent.title)
    if server:
        if agent.mcp_file not in files:
            files[agent.mcp_file] = AgentSettings(place, agent.mcp_file)
            notes.add(place.path(agent.mcp_file), files[agent.mcp_file].existing_parts([]))
        files[agent.mcp_file].add_server()
    for file in files.values():
        file.save(plan)
    if hooks_in:
        permissions.plan_files(plan, place)


def _with_hooks(plan: Plan, place: Place, notes: Notes, settings: Settings, name: str) -> AgentSettings:
    """The file `name` with our hooks and our allowed commands, not yet saved."""
    if name == place.agent.hooks.personal_file:
        plan_ignoring(plan, place.for_hooks.folder, name)
    handlers = place.setup.handlers(settings)
    file = AgentSettings(place.for_hooks, name)
    noted = notes.of(file.path)
    existed = file.existing_parts(handlers)
    file.set_hooks(handlers, noted)
    existed |= permissions.add_to_lists(file, place, noted)
    notes.add(file.path, existed | {INSTALLED: True})
    return file


def plan_removal(plan: Plan, place: Place, notes: Notes) -> None:
    """Plan to take our hooks, allowed commands and server out of all the agent's files."""
    for name in dict.fromkeys(filter(None, (*place.hook_names, place.agent.mcp_file))):
        _plan_cleaning(plan, place, notes, name)
    main = place.for_hooks
    if main != place:
        for name in place.hook_names:
            noted = notes.of(main.path(name))
            if noted.get(INSTALLED) and "hooks" in noted:  # the main checkout had none until this worktree's
                _plan_cleaning(plan, main, notes, name)
    permissions.plan_removing_files(plan, place)
    _stop_ignoring(plan, main)
    _note_declined(place, notes, only_if_unknown=False)


def _plan_cleaning(plan: Plan, place: Place, notes: Notes, name: str) -> None:
    """Take all of ours out of one file. One that doesn't name us isn't parsed, so a fault in it is no obstacle."""
    if not read_document(place.path(name)).may_contain("ustht"):
        return
    file = AgentSettings(place, name)
    noted = notes.of(file.path)
    permissions.remove_from_lists(file, place, noted)
    file.remove_hooks(noted)
    file.remove_server(noted)
    file.save_removal(plan, noted)


def _stop_ignoring(plan: Plan, place: Place) -> None:
    """Take back our `.gitignore` lines, with a notice if git will then see the personal settings."""
    name = place.agent.hooks.personal_file
    if not name or place.is_home or not plan_unignoring(plan, place.folder, name):
        return
    path = place.path(name)
    is_deleted = any(change.delete and change.path == path for change in plan.changes)
    if path.exists() and not is_deleted:
        plan.notices.append(Message("agent.no_longer_ignored", path=name))


def _note_declined(place: Place, notes: Notes, *, only_if_unknown: bool) -> None:
    """Note that the agent has no hooks here on purpose."""
    for name in place.hook_names:
        path = place.for_hooks.path(name)
        if not (only_if_unknown and INSTALLED in notes.of(path)):
            notes.add(path, {INSTALLED: False})


def has_server(place: Place) -> bool:
    """Whether the agent's settings start our MCP server."""
    name = place.agent.mcp_file
    with suppress(Refusal):
        return place.path(name).is_file() and AgentSettings(place, name).has_server
    return False
