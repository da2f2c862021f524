"""The Claude Code plugins that are installed for a project, and where they keep their skills."""

import os
from pathlib import Path

from ustht_tui.agents.claude import CLAUDE, PLUGINS_VARIABLE
from ustht_tui.agents.claude.settings import settings_at
from ustht_tui.agents.fields import Record, as_record, record_at
from ustht_tui.agents.loading.settings import from_environment, table_in
from ustht_tui.agents.skills import PluginFolder


def _plugins_home() -> Path:
    return from_environment(PLUGINS_VARIABLE) or CLAUDE.home / "plugins"


def installations_file() -> Path:
    return _plugins_home() / "installed_plugins.json"


def plugin_holding(path: Path) -> str | None:
    """The id, `plugin@marketplace`, of the plugin in the cache that holds this file."""
    cache = _plugins_home() / "cache"  # <marketplace>/<plugin>/<version>/
    if not path.is_relative_to(cache):
        return None
    return "@".join(reversed(path.relative_to(cache).parts[:2]))


def plugin_folders(project: Path) -> list[PluginFolder]:
    """The skills folders of the installed versions. The cache also keeps old ones, and a marketplace all it offers."""
    switches: Record = {}
    for table in reversed(settings_at(project).each("enabledPlugins").values()):
        switches |= as_record(table)
    found = []
    for id, installations in record_at(table_in(installations_file()), "plugins").items():
        root = _installed_root(installations, project)
        if root:
            enabled = switches.get(id) is not False
            found += [PluginFolder(id, folder, enabled) for folder in _skill_folders(root)]
    return found


def _installed_root(installations: object, project: Path) -> Path | None:
    """The folder of a plugin's installation for this project, or else of the one for every project."""
    if not isinstance(installations, list):  # the file's first version has one a plugin
        installations = [installations]
    records = [as_record(installation) for installation in installations]
    for record in sorted(records, key=lambda record: "projectPath" not in record):
        if all(project.is_relative_to(os.path.realpath(path)) for path in _paths(record.get("projectPath"))):
            for path in _paths(record.get("installPath")):
                if os.path.isabs(path):
                    return Path(path)
    return None


def _skill_folders(root: Path) -> list[Path]:
    """A plugin's `skills/`, and the folders inside the plugin that its manifest names."""
    named = _paths(table_in(root / ".claude-plugin/plugin.json").get("skills"))
    folders = dict.fromkeys(Path(os.path.normpath(root / name)) for name in ("skills", *named))
    return [folder for folder in folders if folder.is_relative_to(root)]


def _paths(value: object) -> list[str]:
    """The paths in a field that gives one or several."""
    listed = value if isinstance(value, list) else [value]
    return [path for path in listed if isinstance(path, str) and path.isprintable()]
