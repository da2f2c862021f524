"""Our hooks and our MCP server in an agent's settings. Everything else in those files stays as it is spelled."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.agents.adapter import Agent, Handler
from ustht_tui.agents.fields import (
    Record,
    as_record,
    parse_json,
    read_bytes,
    record_at,
    records_in,
    string_at,
)
from ustht_tui.config.places import project_state
from ustht_tui.features.setup import program
from ustht_tui.files.disk import write_state
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.git import find_checkout
from ustht_tui.files.plan import Plan
from ustht_tui.files.settings_file import BadSyntax, Policy, SettingsFault, SettingsFile
from ustht_tui.messages import Message, Refusal

_SERVER = "ustht"

# Whether each part of a file that installing needs was there before: a key such as `hooks/SessionStart`, or one
# of the two below. It can't be told from the file afterwards, and uninstalling must leave the person's own.
Existed = dict[str, bool]
_THE_FILE = "/"
_ANY_TEXT = "/text"
_INSTALLED = "/installed"  # beside those in a file's note: whether our hooks are meant to be in it


def read_inside(project: Path, name: str) -> Document:
    """Read a file of the project, refusing one that a link leads out of it."""
    path = project / name
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(os.path.realpath(project)):
        raise Refusal("agent.leaves_project", path=path, target=real)
    return read_document(path)


def _broken(path: Path, fault: SettingsFault) -> Refusal:
    """The refusal for a settings file that can't be parsed, or has the wrong shape."""
    cause: Message | str
    if isinstance(fault, BadSyntax):
        cause = fault.cause
    elif fault.key:
        cause = Message("agent.wrong_shape", key=fault.key)
    else:
        cause = Message("agent.not_an_object")
    return Refusal("agent.broken_settings", path=path, line=fault.line, cause=cause)


class _OwnHook(NamedTuple):
    event: str
    handler: Record
    group: Record | None  # the entry of the event's list that holds it, unless it is such an entry itself
    arguments: tuple[str, ...]

    def stands_for(self, wanted: Handler) -> bool:
        matcher = string_at(self.group or self.handler, "matcher")
        return (self.event, matcher, self.arguments) == (wanted.event, wanted.matcher, wanted.arguments)


class AgentSettings(SettingsFile):
    """One of an agent's files of settings in a project. A broken one is refused."""

    def __init__(self, project: Path, agent: Agent, name: str) -> None:
        syntax = "toml" if name.endswith(".toml") else agent.settings_syntax
        super().__init__(read_inside(project, name), Policy(syntax, _broken))
        self.require_sound()
        self.agent = agent

    def _own_hooks(self) -> list[_OwnHook]:
        """Our hooks in this file, known by how their command ends, whether listed directly or inside a group."""
        found = []
        for event, entries in record_at(self.data, "hooks").items():
            for entry in records_in(entries):
                grouped = [(handler, entry) for handler in records_in(entry.get("hooks"))]
                for handler, group in [(entry, None), *grouped]:
                    arguments = program.hook_arguments(self.agent.name, string_at(handler, "command"))
                    if arguments is not None:
                        found.append(_OwnHook(event, handler, group, arguments))
        return found

    def handlers(self) -> list[Handler]:
        """Our hooks as this file has them, each with all of its keys."""
        return [
            Handler(hook.event, arguments=hook.arguments, keys=hook.handler) for hook in self._own_hooks()
        ]

    @property
    def has_hooks(self) -> bool:
        return bool(self._own_hooks())

    @property
    def has_server(self) -> bool:
        with suppress(LookupError, TypeError):
            arguments = self.data[self.agent.mcp_servers_key][_SERVER]["args"]
            return str(arguments[-1]).endswith(program.SERVER_ENDING)
        return False

    def existing_parts(self, handlers: list[Handler]) -> Existed:
        """Whether the file has each part that installing would add.

        If our hooks or our server are there already, their parts are left out, since an earlier install may have
        added those.
        """
        hooks = self.agent.hooks
        existed = {}
        if not self.has_hooks:
            for key in ("hooks", *hooks.required_settings()):
                existed[key] = key in self.data
        hooked = {hook.event for hook in self._own_hooks()}
        for event in {handler.event for handler in handlers} - hooked:
            existed[f"hooks/{event}"] = event in record_at(self.data, "hooks")
        if not self.has_server:
            existed[self.agent.mcp_servers_key] = self.agent.mcp_servers_key in self.data
        if not (self.has_hooks or self.has_server):
            existed[_THE_FILE] = self.document.exists
            existed[_ANY_TEXT] = bool(self.text.strip())
        return existed

    def set_hooks(self, handlers: list[Handler], existed: Existed) -> None:
        """Make these our hooks. One that is there keeps its place, and any key that the person gave it."""
        hooks = self.agent.hooks
        for key, value in hooks.required_settings().items():
            self.data.setdefault(key, value)
        unwanted = self._own_hooks()
        for handler in handlers:
            command = program.hook_command(self.agent.name, handler.arguments)
            present = next((hook for hook in unwanted if hook.stands_for(handler)), None)
            if present:
                present.handler.update(handler.keys, command=command)
                _remove_item(unwanted, present)
            else:
                self.array("hooks", handler.event).append(hooks.entry(handler, command))
        self._drop(unwanted, existed)

    def _drop(self, own: list[_OwnHook], existed: Existed) -> None:
        """Remove these hooks, with the groups and the lists that were added to hold them."""
        events = self.data["hooks"]
        for event, handler, group, _ in own:
            if group is None:
                _remove_item(events[event], handler)
            else:
                _remove_item(group["hooks"], handler)
                if not group["hooks"]:
                    _remove_item(events[event], group)
        for event in {hook.event for hook in own}:
            if not events[event] and not existed.get(f"hooks/{event}"):
                del events[event]

    def remove_hooks(self, existed: Existed) -> None:
        """Remove our hooks, and whatever was added only to hold them."""
        own = self._own_hooks()
        if not own:
            return
        self._drop(own, existed)
        events = self.data["hooks"]
        if not events and not existed.get("hooks"):
            del self.data["hooks"]
        if not any(events.values()):  # otherwise the person's own hooks still need these settings
            for key, value in self.agent.hooks.required_settings().items():
                # Without a note, it is taken for the person's if the file has anything else.
                is_theirs = existed.get(key, len(self.data) > 1)
                if self.data.get(key) == value and not is_theirs:
                    del self.data[key]

    def add_server(self) -> None:
        """Add our MCP server, or bring its command up to date. Refuses to replace a namesake."""
        servers = self.table(self.agent.mcp_servers_key)
        if self.has_server:
            for key, value in program.server_command().items():
                if servers[_SERVER].get(key) != value:
                    servers[_SERVER][key] = value
        elif _SERVER in servers:
            raise Refusal("agent.server_not_ours", path=self.path)
        else:
            servers[_SERVER] = program.server_command()

    def remove_server(self, existed: Existed) -> None:
        """Remove our MCP server, and the table of servers if it was added only for ours."""
        key = self.agent.mcp_servers_key
        if self.has_server:
            del self.data[key][_SERVER]
            if not self.data[key] and not existed.get(key):
                del self.data[key]

    def save_removal(self, plan: Plan, existed: Existed) -> None:
        """Save, but delete a file that was made only for us, and empty one that was empty."""
        if not self.is_changed:
            return
        holds_nothing = "".join(self.new_text().split()) in ("", "{}")  # not even a comment
        if holds_nothing and not existed.get(_THE_FILE):
            plan.delete(self.document)
        elif holds_nothing and not existed.get(_ANY_TEXT):
            plan.write(self.document, "")
        else:
            self.save(plan)


def _remove_item(items: list[Any], item: object) -> None:
    """Remove this very object from a list, and not one that equals it."""
    items[:] = [other for other in items if other is not item]


def plan_settings(
    plan: Plan, project: Path, agent: Agent, *, hooks_in: str | None, handlers: list[Handler], server: bool
) -> dict[str, Existed]:
    """Plan to put `handlers` into the file `hooks_in`, and our server into its file if `server`.

    Returns what each file had before, for `note_existing`.
    """
    names = []
    if hooks_in:
        names.append(hooks_in)
    if server and agent.mcp_file != hooks_in:
        names.append(agent.mcp_file)
    existing = {}
    for name in names:
        settings = AgentSettings(project, agent, name)
        existing[name] = settings.existing_parts(handlers)
        if name == hooks_in:
            settings.set_hooks(handlers, record_at(_read_noted(project), name))
            existing[name][_INSTALLED] = True
        if server and name == agent.mcp_file:
            settings.add_server()
        settings.save(plan)
    return existing


def plan_removal(plan: Plan, project: Path, agent: Agent) -> None:
    """Plan to take our hooks and our server out of all the agent's files."""
    noted = _read_noted(project)
    for name in dict.fromkeys((*agent.hooks.files, agent.mcp_file)):
        # A file that doesn't name us isn't parsed, so that a fault in it is no obstacle.
        if read_document(project / name).may_contain("ustht"):
            existed = record_at(noted, name)
            settings = AgentSettings(project, agent, name)
            settings.remove_hooks(existed)
            settings.remove_server(existed)
            settings.save_removal(plan, existed)


def note_existing(project: Path, existing: dict[str, Existed]) -> None:
    """Keep for `plan_removal` what the files had before an install.

    Without this note, as on a teammate's machine, whatever is left empty is taken for ours.
    """
    if not any(existing.values()):
        return
    noted = _read_noted(project)
    for name, existed in existing.items():
        noted[name] = record_at(noted, name) | existed
    with suppress(OSError):
        write_state(_notes_path(project), json.dumps(noted).encode())


def note_uninstalled(project: Path, agent: Agent) -> None:
    """Note that the agent's hooks are gone on purpose."""
    note_existing(project, {name: {_INSTALLED: False} for name in installed_into(project, agent)})


def installed_into(project: Path, agent: Agent) -> list[str]:
    """The files that our hooks were installed into on this machine, and not uninstalled from."""
    noted = _read_noted(project)
    return [name for name in agent.hooks.files if record_at(noted, name).get(_INSTALLED)]


def _notes_path(project: Path) -> Path:
    return project_state(project) / "before-install.json"


def _read_noted(project: Path) -> Record:
    return as_record(parse_json(read_bytes(_notes_path(project))))


def hook_files(project: Path, agent: Agent) -> list[Path]:
    """The settings that hold our hooks. Broken ones hold none, as far as the agent is concerned."""
    places = [(project, name) for name in agent.hooks.files]
    if agent.hooks.personal_file:
        checkout = find_checkout(project)
        if checkout and checkout.main:  # worktrees share the main checkout's personal file
            places.append((checkout.main, agent.hooks.personal_file))
    found = []
    for folder, name in places:
        with suppress(Refusal):
            if AgentSettings(folder, agent, name).has_hooks:
                found.append(folder / name)
    return found


def installed_handlers(project: Path, agent: Agent) -> list[Handler]:
    """Our hooks in all the settings that hold any."""
    found = []
    for path in hook_files(project, agent):
        with suppress(Refusal):
            real = path.resolve()  # `hook_files` has checked where a link leads
            found += AgentSettings(real.parent, agent, real.name).handlers()
    return found


def has_server(project: Path, agent: Agent) -> bool:
    """Whether the agent's settings start our MCP server."""
    with suppress(Refusal):
        return (project / agent.mcp_file).exists() and AgentSettings(
            project, agent, agent.mcp_file
        ).has_server
    return False
