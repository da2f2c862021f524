"""The names that scripts, configs and stored messages rely on, as flat lines that are easy to compare."""

import pkgutil
from importlib import import_module

from ustht_tui.commands.parser import Parser, add_arguments
from ustht_tui.commands.table import all_commands
from ustht_tui.config.settings import OPTIONS
from ustht_tui.config.themes import ROLES, theme_files
from ustht_tui.messages import catalog


def commands():
    for command in all_commands():
        yield command.name
        add_arguments(parser := Parser(), command)
        positionals = [action for action in parser._actions if not action.option_strings]
        for action in parser._actions:
            for name in action.option_strings or [f"#{positionals.index(action) + 1}"]:
                yield f"{command.name} {name}"
                yield from (f"{command.name} {name}={choice}" for choice in action.choices or ())


def codes():
    for area in pkgutil.iter_modules(catalog.__path__):
        names = import_module(f"{catalog.__name__}.{area.name}").MESSAGES
        yield from (f"{area.name}.{name}" for name in names)


def settings():
    for key, option in OPTIONS.items():
        yield f"{key}: {option.kind}, by default {option.default}"
        yield from (f"{key}={choice}" for choice in option.choices)
    yield from (f"theme={name}" for name in theme_files())
    yield from (f"colors.{role}" for role in ROLES)


def keys(actions):
    for action in actions:
        yield action.id
        yield from (f"{action.id} {key} in {scope}" for key in action.keys for scope in action.scopes)
