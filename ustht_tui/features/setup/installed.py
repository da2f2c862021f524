"""Finding our hooks in the settings that an agent reads."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ustht_tui.agents.adapter import Agent, Handler
from ustht_tui.agents.fields import Record, as_record, record_at, string_at
from ustht_tui.agents.loading.settings import table_in
from ustht_tui.agents.registry import AGENTS
from ustht_tui.agents.setup import InstalledHook, setup_of
from ustht_tui.features.setup import program


def _numbered(value: object) -> Iterator[tuple[int, Record]]:
    if isinstance(value, list):
        yield from enumerate(map(as_record, value))


def own_hooks(settings: Record, agent: Agent, path: Path) -> list[InstalledHook]:
    """Our hooks in one file's settings, known by how their command ends, whether listed directly or in a group."""
    found = []
    for event, entries in record_at(settings, "hooks").items():
        for number, entry in _numbered(entries):
            grouped = [(index, keys, entry) for index, keys in _numbered(entry.get("hooks"))]
            for index, keys, group in [(0, entry, None), *grouped]:
                arguments = program.hook_arguments(agent.name, string_at(keys, "command"))
                if arguments is not None:
                    matcher = string_at(entry, "matcher")
                    found.append(InstalledHook(path, event, matcher, arguments, keys, group, (number, index)))
    return found


def hooks_in(paths: Iterable[Path], agent: Agent) -> list[InstalledHook]:
    """Our hooks in these files. A broken one holds none, as far as the agent is concerned."""
    found = []
    for path in dict.fromkeys(paths):
        found += own_hooks(table_in(path, comments=agent.settings_syntax == "jsonc"), agent, path)
    return found


def installed_hooks(start: Path, agent: Agent) -> list[InstalledHook]:
    """Our hooks that the agent finds when it is started in a folder, in the project or in its home."""
    return hooks_in(setup_of(agent).hook_files(start), agent)


def user_hook_file(agent: Agent) -> Path:
    return agent.home / agent.hooks.user_file


def user_hooks(agent: Agent) -> list[InstalledHook]:
    """Our hooks that the agent runs in every project."""
    return hooks_in([user_hook_file(agent)], agent)


def is_set_up_everywhere() -> bool:
    """Whether any agent runs our hooks in every project."""
    return any(map(user_hooks, AGENTS.values()))


def installed_handlers(start: Path, agent: Agent) -> list[Handler]:
    """The same hooks, each with all of its keys."""
    return [
        Handler(hook.event, matcher=hook.matcher, arguments=hook.arguments, keys=hook.keys)
        for hook in installed_hooks(start, agent)
    ]


def updated_keys(hook: InstalledHook, wanted: Handler) -> Record:
    """A hook's keys, with those that installing gives it. What the person added stays, also inside an object."""
    keys = dict(hook.keys)
    for key, value in wanted.keys.items():
        if isinstance(value, dict):
            keys[key] = record_at(keys, key) | value
        else:
            keys[key] = value
    return keys
