"""Our hooks and our MCP server in an agent's settings. Everything else in those files stays as it is spelled."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from ustht_tui.agents.tools import Agent
from ustht_tui.features.setup import program
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.git import find_checkout
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.text import json_text

_SERVER = "ustht"
_LEFT_BY_US: tuple[dict[str, Any], ...] = ({}, {"version": 1})


def read_inside(project: Path, name: str) -> Document:
    path = project / name
    if not (real := Path(os.path.realpath(path))).is_relative_to(os.path.realpath(project)):
        raise Refusal("agent.leaves_project", path=path, target=real)
    return read_document(path)


class SettingsFile:
    """Change `data`, then `save`."""

    def __init__(self, project: Path, agent: Agent, name: str) -> None:
        self.agent, self.document = agent, read_inside(project, name)
        self._text = "".join(f"{line}\n" for line in self.document.lines())
        self._is_toml = name.endswith(".toml")
        self.data = self._parse()
        self._before = deepcopy(self.data)

    def _parse(self) -> Any:
        if self._is_toml:
            import tomlkit

            try:
                return tomlkit.parse(self._text)
            except tomlkit.exceptions.TOMLKitError as error:
                raise self._broken(getattr(error, "line", 1), str(error)) from error
        text = json_text.without_comments(self._text) if self.agent.hooks.comments else self._text
        try:
            data = json.loads(text) if text.strip() else {}
        except json.JSONDecodeError as error:
            raise self._broken(error.lineno, error.msg) from error
        except RecursionError as error:
            raise self._broken(1, str(error)) from error
        if not isinstance(data, dict):
            raise self._broken(1, Message("agent.not_an_object"))
        return data

    def _broken(self, line: int, cause: Message | str) -> Refusal:
        return Refusal("agent.broken_settings", path=self.document.path, line=line, cause=cause)

    def _member(self, parent: Any, key: str, kind: type) -> Any:
        if not isinstance(member := parent.setdefault(key, kind()), kind):
            line = self._text.count("\n", 0, max(0, self._text.find(f'"{key}"'))) + 1
            raise self._broken(line, Message("agent.wrong_shape", key=key))
        return member

    def _own_hooks(self) -> Iterator[tuple[str, Any, dict[str, Any]]]:
        """Each with its event, and the list that holds it."""
        events, ending = self.data.get("hooks"), program.hook_ending(self.agent.name)
        for event, groups in list(events.items()) if isinstance(events, dict) else ():
            if isinstance(groups, list):
                for handlers in (
                    groups,
                    *(group.get("hooks") for group in groups if isinstance(group, dict)),
                ):
                    for handler in list(handlers) if isinstance(handlers, list) else ():
                        if isinstance(handler, dict) and str(handler.get("command")).endswith(ending):
                            yield event, handlers, handler

    @property
    def has_hooks(self) -> bool:
        return any(self._own_hooks())

    def add_hooks(self) -> None:
        hooks, command = self.agent.hooks, program.hook_command(self.agent.name)
        present = {event: handler for event, _, handler in self._own_hooks()}
        if hooks.flat:
            self.data.setdefault("version", 1)
        for event in (hooks.start_event, hooks.prompt_event):
            if event in present:
                present[event]["command"] = command
            else:
                group = (
                    {"command": command}
                    if hooks.flat
                    else {"hooks": [{"type": "command", "command": command}]}
                )
                self._member(self._member(self.data, "hooks", dict), event, list).append(group)

    def remove_hooks(self) -> None:
        for event, handlers, handler in list(self._own_hooks()):
            handlers.remove(handler)
            groups = self.data["hooks"][event]
            groups[:] = [
                g for g in groups if handlers or not (isinstance(g, dict) and g.get("hooks") is handlers)
            ]
            if not groups:
                del self.data["hooks"][event]
            if not self.data["hooks"]:
                del self.data["hooks"]

    @property
    def _servers_key(self) -> str:
        return "mcp_servers" if self._is_toml else "mcpServers"

    @property
    def has_server(self) -> bool:
        with suppress(LookupError, TypeError):
            return str(self.data[self._servers_key][_SERVER]["args"][-1]).endswith(program.SERVER_ENDING)
        return False

    def add_server(self) -> None:
        servers = self._member(self.data, self._servers_key, dict)
        if self.has_server:
            servers[_SERVER].update(
                {k: v for k, v in program.server_command().items() if servers[_SERVER].get(k) != v}
            )
        elif _SERVER in servers:
            raise Refusal("agent.server_not_ours", path=self.document.path)
        else:
            servers[_SERVER] = program.server_command()

    def remove_server(self) -> None:
        if self.has_server:
            del self.data[self._servers_key][_SERVER]
            if not self.data[self._servers_key]:
                del self.data[self._servers_key]

    def save(self, plan: Plan) -> None:
        if self.data == self._before:
            return
        text = self.data.as_string() if self._is_toml else json_text.rewrite(self._text, self.data)
        only_ours = not text.strip() if self._is_toml else self.data in _LEFT_BY_US and "/" not in text
        if only_ours:
            plan.delete(self.document)
        else:
            plan.write(self.document, text.rstrip("\n") + "\n" if self._is_toml else text)
            change = plan.edit(self.document)
            change.open_end = change.was_open_ended


def plan_settings(plan: Plan, project: Path, agent: Agent, *, hooks_in: str | None, server: bool) -> None:
    wanted = dict.fromkeys(filter(None, (hooks_in, server and agent.mcp_file)))
    for name in map(str, wanted):
        settings = SettingsFile(project, agent, name)
        if name == hooks_in:
            settings.add_hooks()
        if server and name == agent.mcp_file:
            settings.add_server()
        settings.save(plan)


def plan_removal(plan: Plan, project: Path, agent: Agent) -> None:
    """A file that doesn't name us isn't parsed, so that a fault in it is no obstacle."""
    for name in dict.fromkeys((*agent.hooks.files, agent.mcp_file)):
        if read_document(project / name).may_contain("ustht"):
            settings = SettingsFile(project, agent, name)
            settings.remove_hooks()
            settings.remove_server()
            settings.save(plan)


def hook_files(project: Path, agent: Agent) -> list[Path]:
    """The settings that hold our hooks. Broken ones hold none, as far as the agent is concerned."""
    found, places = [], [(project, name) for name in agent.hooks.files]
    if agent.hooks.personal_file and (checkout := find_checkout(project)) and checkout.main:
        places.append((checkout.main, agent.hooks.personal_file))  # worktrees share it
    for folder, name in places:
        with suppress(Refusal):
            found += [folder / name] * SettingsFile(folder, agent, name).has_hooks
    return found


def has_server(project: Path, agent: Agent) -> bool:
    with suppress(Refusal):
        return (project / agent.mcp_file).exists() and SettingsFile(project, agent, agent.mcp_file).has_server
    return False
