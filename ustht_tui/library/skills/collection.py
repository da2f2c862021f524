"""Finding and reading every skill, or every rule, and giving each a unique id.

A *resource* is a skill or rule. A *place* is a folder that one tool reads them from, and its *layer* says whose it
is: the project's, the user's, a plugin's… An *instance* is an installation of the agent framework DeterminFlow.
"""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.loading.settings import repository_of
from ustht_tui.config.settings import Settings
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in, require_inside
from ustht_tui.library.item import find_id
from ustht_tui.library.skills import places
from ustht_tui.library.skills.instance_config import InstanceConfig
from ustht_tui.library.skills.places import LAYERS, Instance, Kind, Place
from ustht_tui.library.skills.resource import RULE_FILE, SKILL_FILE, Resource
from ustht_tui.library.skills.switches import Switches
from ustht_tui.library.walk import markdown_files
from ustht_tui.messages import Problem, Refusal


class Ghost(NamedTuple):
    """An id that has settings in a DeterminFlow instance, but no skill or rule in any layer."""

    id: str
    key: str
    config: InstanceConfig


class Resources:
    """The skills or the rules in the usual places, or below `root`, read once."""

    def __init__(self, kind: Kind, settings: Settings, root: Path | None) -> None:
        self.kind: Kind = kind
        self.settings = settings
        self.root = root
        self.switches = Switches(settings.project)
        self.instance = places.find_instance(settings, root)
        self.named_folders = [root] if root else settings.paths(f"library.{kind}")
        self.problems: list[Problem] = []  # folders that can't be read
        named_files = [
            (path, folder)
            for folder in self.named_folders
            for path in _files_in_named(kind, folder, self.problems)
        ]
        self.configs = self._read_configs([path for path, _ in named_files])
        self.places = self._find_places()
        place_of_file: dict[Path, Place] = {}
        for place in self.places:
            for path in files_in(kind, place, self.problems):
                place_of_file.setdefault(path, place)
        for path, folder in named_files:
            place_of_file.setdefault(path, places.place_of(kind, path, folder))
        # An instance is read whole even when `root` is a part of it, or the rest would look like ghosts.
        self.everything = [
            Resource(kind, place, read_or_stand_in(path)) for path, place in place_of_file.items()
        ]
        self.resources = name_uniquely(
            resource for resource in self.everything if not root or resource.path.is_relative_to(root)
        )

    def _read_configs(self, files: list[Path]) -> dict[Instance, InstanceConfig]:
        """Read the settings of the DeterminFlow instance in use, and of each that holds one of the files."""
        instances = [self.instance, *map(places.instance_holding, files)]
        return {found: InstanceConfig(found, self.kind) for found in dict.fromkeys(instances) if found}

    def _find_places(self) -> list[Place]:
        """List the folders to read: the instances' and, unless `root` was given, the agents' usual ones."""
        found = [place for instance in self.configs for place in instance.places(self.kind)]
        if self.root:
            return found
        found += places.user_places(self.kind)
        found += places.places_down_to(self.kind, self.settings.project)
        if self.kind == "skills":
            found += places.plugin_places(self.settings.project)
        return found

    @cached_property
    def ghosts(self) -> list[Ghost]:
        """The ids that still have settings in an instance, although their skill or rule is gone."""
        taken = {resource.id for resource in self.resources}
        found = []
        for instance, config in self.configs.items():
            known = {resource.key for resource in self.of_instance(instance)}
            for key in config.ids():
                if key not in known:
                    id = _free_id(key, ["ghost"], taken)
                    taken.add(id)
                    found.append(Ghost(id, key, config))
        return found

    def of_instance(self, instance: Instance) -> list[Resource]:
        return [resource for resource in self.everything if resource.place.instance == instance]

    def config_of(self, resource: Resource) -> InstanceConfig | None:
        """Return the instance's settings that apply to a resource. Only the runtime layer has any."""
        place = resource.place
        if place.instance and place.layer == "runtime":
            return self.configs[place.instance]
        return None

    def only_config(self) -> InstanceConfig:
        """Return the settings of the one instance in use, or refuse if it isn't clear which that is."""
        if self.instance:
            return self.configs[self.instance]
        if len(self.configs) == 1:
            return next(iter(self.configs.values()))
        raise Refusal("skills.no_instance")

    def find_any(self, typed: str, *, whole: bool = False) -> Resource | Ghost:
        """Find a resource or a ghost by its id, its name or, unless it must be `whole`, the start of its id."""
        entries: dict[str, Resource | Ghost] = {resource.id: resource for resource in self.resources}
        names = {resource.id: resource.name for resource in self.resources}
        for ghost in self.ghosts:
            entries[ghost.id] = ghost
            names[ghost.id] = ghost.key
        return entries[find_id(typed, names, whole=whole)]

    def find_writable(self, typed: str) -> Resource:
        """Find a resource to change. Refuses a ghost, and what is read-only."""
        found = self.find_any(typed)
        if isinstance(found, Ghost):
            raise Refusal("skills.is_ghost", id=found.id)
        require_writable(found)
        return found

    def fenced(self, plan: Plan) -> Plan:
        """Return the plan, or refuse it if a symbolic link would lead a write out of the project.

        Nothing is checked if the person named a `root`, or if the project contains the home folder.
        """
        project = repository_of(self.settings.project) or self.settings.project
        if not self.root and not Path.home().is_relative_to(project):
            for change in plan.changes:
                if change.path.is_relative_to(project):
                    require_inside(change.path, project)
        return plan


def require_writable(resource: Resource) -> None:
    """Refuse a resource that is read-only, with the reason."""
    reason = resource.read_only
    if reason:
        raise Refusal(reason.code, **reason.values)


def name_uniquely(resources: Iterable[Resource]) -> list[Resource]:
    """Give each resource a unique id, and return them in the order in which they are listed.

    Of those with one name, the first keeps it and the rest get `@layer` or `@tool`.
    """
    ordered = sorted(resources, key=_listing_order)
    taken: set[str] = set()
    first_tool: dict[str, str] = {}
    for resource in ordered:
        tool = resource.place.tool
        layer = resource.place.layer
        first_tool.setdefault(resource.key, tool)
        difference = layer if first_tool[resource.key] == tool else tool
        resource.id = _free_id(resource.key, [difference, f"{tool}-{layer}"], taken)
        taken.add(resource.id)
    return ordered


def _listing_order(resource: Resource) -> tuple[int, str, str, Path]:
    return LAYERS.index(resource.place.layer), resource.place.tool, resource.key, resource.path


def _free_id(key: str, qualifiers: list[str], taken: set[str]) -> str:
    """Return the first that isn't taken of `key`, each `key@qualifier`, `key@2`, `key@3`…"""
    if key not in taken:
        return key
    for qualifier in qualifiers:
        if f"{key}@{qualifier}" not in taken:
            return f"{key}@{qualifier}"
    count = 2
    while f"{key}@{count}" in taken:
        count += 1
    return f"{key}@{count}"


def files_in(kind: Kind, place: Place, problems: list[Problem]) -> Iterable[Path]:
    """Find the main file of each skill or rule in a tool's folder. What can't be read is added to `problems`."""
    if place.holds_commands:
        return markdown_files(place.folder, problems=problems)
    if kind == "skills":
        return _skill_files(place.folder, problems)
    if place.has_rules_in_one_file:
        path = place.folder / AGENTS_FILE
        return [path] if os.path.lexists(path) else []
    return _rule_files(place.folder, problems, every_markdown_file=True)


def _files_in_named(kind: Kind, folder: Path, problems: list[Problem]) -> Iterable[Path]:
    """Find the main file of each skill or rule below a folder that the person named."""
    if kind == "skills":
        return _skill_files(folder, problems)
    return _rule_files(folder, problems, every_markdown_file=not places.is_project(folder))


def _skill_files(folder: Path, problems: list[Problem]) -> list[Path]:
    """Find each SKILL.md. `skill.md` counts too, so that it can be reported, unless it lies in another skill."""
    found = markdown_files(folder, SKILL_FILE, problems)
    skills = {path.parent for path in found if path.name == SKILL_FILE}
    return [path for path in found if path.name == SKILL_FILE or skills.isdisjoint(path.parents)]


def _rule_files(folder: Path, problems: list[Problem], *, every_markdown_file: bool) -> Iterator[Path]:
    """Find each RULE.md, `.mdc` file and AGENTS.md, and the markdown in folders called `rules`.

    With `every_markdown_file`, other markdown counts too, unless there are skills below the folder.
    The pages inside a skill's or a rule's own folder never count.
    """
    candidates = markdown_files(folder, "*.md*", problems)
    found = [path for path in candidates if path.suffix.lower() in (".md", ".mdc")]
    own_folders = {path.parent for path in found if path.name in (SKILL_FILE, RULE_FILE)}
    if any(path.name == SKILL_FILE for path in found):
        every_markdown_file = False
    for path in found:
        if path.name == RULE_FILE or path.suffix == ".mdc":
            yield path
        elif own_folders.isdisjoint(path.parents):
            parts = path.relative_to(folder).parts
            in_rules = "rules" in parts and ".ustht" not in parts
            if every_markdown_file or in_rules or path.name == AGENTS_FILE:
                yield path
