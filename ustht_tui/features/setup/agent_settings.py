"""Our hooks and our MCP server in one file of an agent's settings. Everything else stays as it is spelled."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ustht_tui.agents.adapter import Handler
from ustht_tui.agents.fields import record_at
from ustht_tui.agents.setup import InstalledHook
from ustht_tui.features.setup import program
from ustht_tui.features.setup.installed import own_hooks, updated_keys
from ustht_tui.features.setup.notes import ANY_TEXT, THE_FILE, Existed
from ustht_tui.features.setup.place import Place
from ustht_tui.files.plan import Plan
from ustht_tui.files.settings_file import BadSyntax, Policy, SettingsFault, SettingsFile
from ustht_tui.messages import Message, Refusal

_SERVER = "ustht"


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


class AgentSettings(SettingsFile):
    """One of an agent's files of settings. A broken one is refused."""

    def __init__(self, place: Place, name: str) -> None:
        syntax = "toml" if name.endswith(".toml") else place.agent.settings_syntax
        super().__init__(place.read(name), Policy(syntax, _broken))
        self.require_sound()
        self.agent = place.agent
        self._is_shared = name == place.agent.hooks.shared_file and not place.is_home
        self.had_hooks = bool(self._own_hooks())  # when it was read

    def _own_hooks(self) -> list[InstalledHook]:
        return own_hooks(self.data, self.agent, self.path)

    @property
    def has_server(self) -> bool:
        with suppress(LookupError, TypeError):
            arguments = self.data[self.agent.mcp_servers_key][_SERVER]["args"]
            return program.is_our_server(arguments)
        return False

    def existing_parts(self, handlers: list[Handler]) -> Existed:
        """Whether the file has each part that installing would add.

        If our hooks or our server are there already, their parts are left out, since an earlier install may have
        added those.
        """
        hooks = self.agent.hooks
        existed = {}
        if not self.had_hooks:
            for key in ("hooks", *hooks.required_settings()):
                existed[key] = key in self.data
        hooked = {hook.event for hook in self._own_hooks()}
        for event in {handler.event for handler in handlers} - hooked:
            existed[f"hooks/{event}"] = event in record_at(self.data, "hooks")
        if not self.has_server:
            existed[self.agent.mcp_servers_key] = self.agent.mcp_servers_key in self.data
        if not (self.had_hooks or self.has_server):
            existed[THE_FILE] = self.document.exists
            existed[ANY_TEXT] = bool(self.text.strip())
        return existed

    def set_hooks(self, handlers: list[Handler], existed: Existed) -> None:
        """Make these our hooks. One that is there keeps its place, and any key that the person gave it."""
        hooks = self.agent.hooks
        for key, value in hooks.required_settings().items():
            self.data.setdefault(key, value)
        unwanted = self._own_hooks()
        for handler in handlers:
            commands = program.hook_commands(self.agent, handler.arguments, is_shared=self._is_shared)
            command = commands.pop("command")
            handler.keys = commands | handler.keys
            present = next((hook for hook in unwanted if hook.stands_for(handler)), None)
            if present:
                present.keys.update(updated_keys(present, handler), command=command)
                _remove_item(unwanted, present)
            else:
                self.array("hooks", handler.event).append(hooks.entry(handler, command))
        self._drop(unwanted, existed)

    def _drop(self, own: list[InstalledHook], existed: Existed) -> None:
        """Remove these hooks, with the groups and the lists that were added to hold them."""
        events = self.data["hooks"]
        for hook in own:
            if hook.group is None:
                _remove_item(events[hook.event], hook.keys)
            else:
                _remove_item(hook.group["hooks"], hook.keys)
                if not hook.group["hooks"]:
                    _remove_item(events[hook.event], hook.group)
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
        if holds_nothing and not existed.get(THE_FILE):
            plan.delete(self.document)
        elif holds_nothing and not existed.get(ANY_TEXT):
            plan.write(self.document, "")
        else:
            self.save(plan)


def _remove_item(items: list[Any], item: object) -> None:
    """Remove this very object from a list, and not one that equals it."""
    items[:] = [other for other in items if other is not item]
