"""The Claude Code plugins that are installed for a project, and where they keep their skills."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ustht_tui.agents.claude.settings import settings_at as claude_layers
from ustht_tui.agents.tools import claude_plugins
from ustht_tui.library.access import read_settings
from ustht_tui.library.skills.places import Place


def installations_file() -> Path:
    return claude_plugins() / "installed_plugins.json"


def plugin_places(project: Path) -> list[Place]:
    """Only the installed versions: the cache also keeps old ones, and a marketplace all that it offers."""
    switches: dict[str, Any] = {}
    for table in reversed(claude_layers(project).each("enabledPlugins").values()):
        switches |= _as_map(table)
    found = []
    for id, installations in _as_map(read_settings(installations_file()).get("plugins")).items():
        if root := next(_roots(installations, project), None):
            enabled = switches.get(id) is not False
            found += [Place("claude", "plugin", path, id, enabled=enabled) for path in _skill_folders(root)]
    return found


def _as_map(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _paths(value: object) -> list[str]:
    """The manifest gives one path or several."""
    listed = value if isinstance(value, list) else [value]
    return [path for path in listed if isinstance(path, str) and path.isprintable()]


def _roots(installations: object, project: Path) -> Iterator[Path]:
    """The project's own installation first. The file's first version has one a plugin, and no list."""
    records = map(_as_map, installations if isinstance(installations, list) else [installations])
    for record in sorted(records, key=lambda record: "projectPath" not in record):
        if all(project.is_relative_to(os.path.realpath(path)) for path in _paths(record.get("projectPath"))):
            yield from (Path(path) for path in _paths(record.get("installPath")) if os.path.isabs(path))


def _skill_folders(root: Path) -> list[Path]:
    named = _paths(read_settings(root / ".claude-plugin/plugin.json").get("skills"))
    folders = dict.fromkeys(Path(os.path.normpath(root / name)) for name in ("skills", *named))
    return [folder for folder in folders if folder.is_relative_to(root)]
