"""Where each tool keeps its skills and rules, and whose a file is, judging by its path."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.agents.loading.settings import down_to
from ustht_tui.agents.tools import AGENTS, AGENTS_FILE, CLAUDE, CODEX, claude_plugins, from_environment
from ustht_tui.config.settings import Settings

Kind = Literal["skills", "rules"]
Layer = Literal["runtime", "plugin", "project", "user", "folder", "core"]

OTHER = "other"  # the tool of a folder whose path doesn't tell
TOOL_NAMES = {agent.name: agent.title for agent in AGENTS.values()} | {"determinflow": "DeterminFlow"}
TOOLS = tuple(TOOL_NAMES)
LAYERS: tuple[Layer, ...] = ("runtime", "plugin", "project", "user", "folder", "core")

_TOOL_FOLDERS = {
    Path(f).parts[0]: agent.name for agent in AGENTS.values() for f in (agent.folder, agent.skills_folder)
}
_COMMANDS = "commands"
_CORE = "src/core/defaults/skills"
_PLUGINS = "plugins/runtime-resources"
_INSTANCE_SIGNS = (
    "config/skills_config.json",
    "config/rules_config.json",
    "data/skills/.core-resources.json",
    f"data/{_PLUGINS}",
    _CORE,
)


class Instance(NamedTuple):
    """A DeterminFlow installation."""

    root: Path
    data: Path
    config: Path

    @classmethod
    def at(cls, root: Path) -> Instance:
        return cls(root, root / "data", root / "config")

    @property
    def core(self) -> Path:
        return self.root / _CORE

    @property
    def plugins(self) -> Path:
        return self.data / _PLUGINS

    def runtime(self, kind: Kind) -> Place:
        return Place("determinflow", "runtime", self.data / kind, "user", self)

    def places(self, kind: Kind) -> list[Place]:
        bundles = sorted(self.plugins.glob(f"*/{kind[:-1]}-bundles/*"))
        plugins = [
            Place("determinflow", "plugin", bundle, bundle.parent.parent.name, self) for bundle in bundles
        ]
        core = [Place("determinflow", "core", self.core, "core", self)] if kind == "skills" else []
        return [self.runtime(kind), *plugins, *core]


class Place(NamedTuple):
    """A folder that one tool reads. For Codex's rules, it is the folder that holds AGENTS.md."""

    tool: str
    layer: Layer
    folder: Path
    owner: str
    instance: Instance | None = None
    enabled: bool = True  # false for a Claude Code plugin that is switched off

    @property
    def is_claude_plugin(self) -> bool:
        return (self.tool, self.layer) == ("claude", "plugin")

    @property
    def holds_commands(self) -> bool:
        """Claude Code's older form of a skill: one file, with no folder."""
        return self.tool == CLAUDE.name and self.folder.name == _COMMANDS and not self.is_claude_plugin

    @property
    def type(self) -> str:
        return OTHER if self.tool == OTHER else f"{self.tool}/{self.layer}"


def is_instance(folder: Path) -> bool:
    return any(os.path.exists(folder / sign) for sign in _INSTANCE_SIGNS)


def is_project(folder: Path) -> bool:
    """Whether this is a whole project, rather than a folder of skills or rules."""
    signs = (".git", ".ustht", *_TOOL_FOLDERS)
    return is_instance(folder) or any(os.path.exists(folder / sign) for sign in signs)


def instance_holding(path: Path) -> Instance | None:
    """The instance in whose data or core folder this path lies."""
    for above in path.parents:
        inside = path.is_relative_to(above / "data") or path.is_relative_to(above / _CORE)
        if inside and is_instance(above):
            return Instance.at(above)
    return None


def find_instance(settings: Settings, root: Path | None) -> Instance | None:
    if root:
        has_data = os.path.isdir(root / "data/skills") or os.path.isdir(root / "data/rules")
        return Instance.at(root) if has_data or is_instance(root) else instance_holding(root)
    data, config = from_environment("DETERMINFLOW_DATA_DIR"), from_environment("DETERMINFLOW_CONFIG_DIR")
    base = settings.path("library.determinflow")
    if base is None and is_instance(settings.project):
        base = settings.project
    if base is None and (moved := data or config):
        base = moved.parent
    return Instance(base, data or base / "data", config or base / "config") if base else None


def project_places(kind: Kind, project: Path) -> list[Place]:
    folders = {a.name: a.skills_folder if kind == "skills" else a.rules_folder for a in AGENTS.values()}
    return [Place(tool, "project", project / folder, "project") for tool, folder in folders.items() if folder]


def places_down_to(kind: Kind, start: Path) -> list[Place]:
    """From `start` up to the repository's root, with the older folders that nothing new is put in."""
    older = {CLAUDE.name: f"{CLAUDE.folder}/{_COMMANDS}", CODEX.name: f"{CODEX.folder}/skills"}
    found = []
    for folder in reversed(down_to(start)):
        found += project_places(kind, folder)
        if kind == "skills":
            found += [Place(tool, "project", folder / name, "project") for tool, name in older.items()]
    return found


def user_places(kind: Kind) -> list[Place]:
    if kind == "skills":
        own = [Place(a.name, "user", folder, "user") for a in AGENTS.values() for folder in a.user_skills]
        return [*own, Place(CLAUDE.name, "user", CLAUDE.home / _COMMANDS, "user")]
    return [Place(a.name, "user", a.home / a.user_rules, "user") for a in AGENTS.values() if a.user_rules]


def place_of(kind: Kind, path: Path, root: Path) -> Place:
    """For a file that was found under `root`, a folder that the person named."""
    if path.is_relative_to(cache := claude_plugins() / "cache"):  # <marketplace>/<plugin>/<version>/
        return Place("claude", "plugin", root, "@".join(reversed(path.relative_to(cache).parts[:2])))
    if kind == "rules" and path.name == AGENTS_FILE:
        return Place("codex", "folder", root, "user")
    for folder in path.parents:
        if folder.name == kind and (tool := _TOOL_FOLDERS.get(folder.parent.name)):
            if kind == "rules" and tool == "codex":
                break
            layer: Layer = "user" if folder.parent.parent == Path.home() else "project"
            return Place(tool, layer, folder, layer)
    return Place("cursor" if path.suffix == ".mdc" else OTHER, "folder", root, "user")
