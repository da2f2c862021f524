"""Where each tool keeps its skills and rules, and whose a file is, judging by its path.

The tools are the coding agents and the framework DeterminFlow. A folder's *layer* says whose it is: `core` ships with
DeterminFlow, `runtime` is DeterminFlow's editable one, and `folder` is one that the person named.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.loading.settings import down_to, from_environment
from ustht_tui.agents.registry import KNOWN_AGENTS, LIBRARY_AGENTS
from ustht_tui.agents.skills import SkillSupport
from ustht_tui.config.settings import Settings

Kind = Literal["skills", "rules"]
Layer = Literal["runtime", "plugin", "project", "user", "folder", "core"]

OTHER = "other"  # the tool of a folder whose path doesn't tell
TOOL_NAMES = {agent.name: agent.title for agent in LIBRARY_AGENTS.values()} | {"determinflow": "DeterminFlow"}
TOOLS = tuple(TOOL_NAMES)
LAYERS: tuple[Layer, ...] = ("runtime", "plugin", "project", "user", "folder", "core")

# The agent that each of a project's top-level folders belongs to.
_TOOL_FOLDERS = {
    Path(folder).parts[0]: agent.name
    for agent in LIBRARY_AGENTS.values()
    for folder in (agent.folder, agent.skills_folder)
}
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
        """Describe an instance that has its data and config in their usual folders."""
        return cls(root, root / "data", root / "config")

    @property
    def core(self) -> Path:
        return self.root / _CORE

    @property
    def plugins(self) -> Path:
        return self.data / _PLUGINS

    def runtime(self, kind: Kind) -> Place:
        """Return the folder of its own skills or rules, the only ones that can be changed."""
        return Place("determinflow", "runtime", self.data / kind, "user", self)

    def places(self, kind: Kind) -> list[Place]:
        """Its folders of skills or rules: the runtime one, then the plugins', then the core's."""
        found = [self.runtime(kind)]
        for bundle in sorted(self.plugins.glob(f"*/{kind.removesuffix('s')}-bundles/*")):
            found.append(Place("determinflow", "plugin", bundle, bundle.parent.parent.name, self))
        if kind == "skills":
            found.append(Place("determinflow", "core", self.core, "core", self))
        return found


class Place(NamedTuple):
    """A folder that one tool reads. For rules that are kept in AGENTS.md, it is the folder that holds that."""

    tool: str
    layer: Layer
    folder: Path
    owner: str  # a plugin's name, or "user", "project" or "core"
    instance: Instance | None = None
    enabled: bool = True  # false for a plugin that is switched off

    @property
    def support(self) -> SkillSupport:
        return support_of(self.tool)

    @property
    def is_agents_plugin(self) -> bool:
        """Whether it came with an agent's plugin, rather than with one of DeterminFlow."""
        return self.layer == "plugin" and self.tool in KNOWN_AGENTS

    @property
    def holds_commands(self) -> bool:
        """Whether its skills have the older form: one file each, with no folder."""
        return self.folder.name == self.support.commands_folder and not self.is_agents_plugin

    @property
    def has_rules_in_one_file(self) -> bool:
        """Whether its tool's rules are the sections of the AGENTS.md here."""
        return self.tool in KNOWN_AGENTS and KNOWN_AGENTS[self.tool].rules_in_one_file

    @property
    def type(self) -> str:
        """The type of its items in the library, such as `claude/project`."""
        return OTHER if self.tool == OTHER else f"{self.tool}/{self.layer}"


@cache
def support_of(tool: str) -> SkillSupport:
    """How a tool treats skills and rules. One that is no agent gets the defaults."""
    if tool in KNOWN_AGENTS:
        return KNOWN_AGENTS[tool].skills
    return SkillSupport()


def synced_folders() -> list[str]:
    """The names of the folders, among skills, where agents keep those of the person's account."""
    names = (support_of(tool).synced_folder for tool in KNOWN_AGENTS)
    return [name for name in names if name]


def system_folders() -> list[str]:
    """The names of the folders, among skills, where agents keep those that they bring along."""
    names = (support_of(tool).system_folder for tool in KNOWN_AGENTS)
    return [name for name in names if name]


def is_instance(folder: Path) -> bool:
    """Whether a folder is the root of a DeterminFlow installation."""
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
    """The instance at or around the folder that the person named, or else the one that they have set up."""
    if root:
        if os.path.isdir(root / "data/skills") or os.path.isdir(root / "data/rules") or is_instance(root):
            return Instance.at(root)
        return instance_holding(root)
    data = from_environment("DETERMINFLOW_DATA_DIR")
    config = from_environment("DETERMINFLOW_CONFIG_DIR")
    moved = data or config
    base = settings.path("library.determinflow")
    if base is None and is_instance(settings.project):
        base = settings.project
    if base is None and moved:
        base = moved.parent
    if base is None:
        return None
    return Instance(base, data or base / "data", config or base / "config")


def project_places(kind: Kind, project: Path) -> list[Place]:
    """Each agent's usual folder of skills or rules in a project, existing or not."""
    found = []
    for agent in LIBRARY_AGENTS.values():
        folder = agent.skills_folder if kind == "skills" else agent.rules_folder
        if folder:
            found.append(Place(agent.name, "project", project / folder, "project"))
    return found


def places_down_to(kind: Kind, start: Path) -> list[Place]:
    """The places from `start` up to the repository's root, with the older folders that nothing new is put in."""
    found = []
    for folder in reversed(down_to(start)):
        found += project_places(kind, folder)
        if kind == "skills":
            for tool in LIBRARY_AGENTS:
                older = support_of(tool).older_folders
                found += [Place(tool, "project", folder / name, "project") for name in older]
    return found


def user_places(kind: Kind) -> list[Place]:
    """The person's folders for every project, existing or not."""
    found = []
    for agent in LIBRARY_AGENTS.values():
        if kind == "skills":
            found += [Place(agent.name, "user", folder, "user") for folder in agent.user_skills]
        elif agent.user_rules:
            found.append(Place(agent.name, "user", agent.home / agent.user_rules, "user"))
    for agent in LIBRARY_AGENTS.values():
        if kind == "skills" and agent.skills.commands_folder:
            found.append(Place(agent.name, "user", agent.home / agent.skills.commands_folder, "user"))
    return found


def plugin_places(project: Path, tools: Iterable[str] = KNOWN_AGENTS) -> list[Place]:
    """The skills folders of these agents' plugins that are installed for a project."""
    return [
        Place(tool, "plugin", found.folder, found.plugin, enabled=found.enabled)
        for tool in tools
        for found in support_of(tool).plugin_folders(project)
    ]


def place_of(kind: Kind, path: Path, root: Path) -> Place:
    """Work out from its path which tool and layer a file belongs to. `root` is the named folder that it is under."""
    for agent in LIBRARY_AGENTS.values():
        plugin = agent.skills.plugin_holding(path)
        if plugin is not None:
            return Place(agent.name, "plugin", root, plugin)
    for agent in LIBRARY_AGENTS.values():
        if kind == "rules" and path.name == AGENTS_FILE and agent.rules_in_one_file:
            return Place(agent.name, "folder", root, "user")
    for folder in path.parents:
        tool = _TOOL_FOLDERS.get(folder.parent.name)
        if folder.name == kind and tool:
            # This tool's `rules` folder holds something else.
            if kind == "rules" and LIBRARY_AGENTS[tool].rules_in_one_file:
                break
            layer: Layer = "user" if folder.parent.parent == Path.home() else "project"
            return Place(tool, layer, folder, layer)
    for agent in LIBRARY_AGENTS.values():
        if path.suffix == ".mdc" and agent.skills.has_mdc_rules:
            return Place(agent.name, "folder", root, "user")
    return Place(OTHER, "folder", root, "user")
