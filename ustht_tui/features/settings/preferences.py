"""Saving a setting, and everything that can be wrong with the settings."""

from pathlib import Path

from ustht_tui.commands.actions import Keymap
from ustht_tui.config.settings import Settings, user_config
from ustht_tui.config.themes import chosen_theme
from ustht_tui.files.document import read_document
from ustht_tui.files.history import UNLISTED
from ustht_tui.files.plan import Plan
from ustht_tui.files.settings_file import BadSyntax, Policy, SettingsFault, SettingsFile
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session


def config_problems(settings: Settings) -> list[Problem]:
    """What is wrong in the config files, the key bindings and the chosen theme."""
    return [*settings.problems, *Keymap(settings).problems, *chosen_theme(settings).problems]


def _not_saved(path: Path, fault: SettingsFault) -> Refusal:
    cause = fault.cause if isinstance(fault, BadSyntax) else fault.key
    return Refusal("config.not_saved", path=path, cause=cause)


def save_setting(session: Session, key: str, value: str | int) -> Plan:
    """Save a setting in the user's config, keeping its comments. Choosing again is the way back, so undo skips it."""

    def planner() -> Plan:
        config = SettingsFile(read_document(user_config()), Policy("toml", _not_saved))
        *tables, name = key.split(".")
        config.table(*tables)[name] = value
        plan = Plan(Message("config.saved", key=key, value=value, path=config.path))
        config.save(plan)
        origin = session.settings.origins.get(key, config.path)
        if origin != config.path:
            plan.notices.append(Message("config.overridden", key=key, path=origin))
        return plan

    return change_files(session, planner, stack=UNLISTED)
