"""Every skill, or every rule, that can be found, each under an id of its own."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.loading.settings import repository_of
from ustht_tui.agents.tools import AGENTS_FILE
from ustht_tui.config.settings import Settings
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in, require_inside
from ustht_tui.library.item import find_id
from ustht_tui.library.skills import places
from ustht_tui.library.skills.instance_config import InstanceConfig
from ustht_tui.library.skills.places import LAYERS, Instance, Kind, Place
from ustht_tui.library.skills.plugins import plugin_places
from ustht_tui.library.skills.resource import RULE_FILE, SKILL_FILE, Resource
from ustht_tui.library.skills.switches import Switches
from ustht_tui.library.walk import markdown_files
from ustht_tui.messages import Problem, Refusal


class Ghost(NamedTuple):
    """An id that has settings but no resource in any layer."""

    id: str
    key: str
    config: InstanceConfig


class Resources:
    def __init__(self, kind: Kind, settings: Settings, root: Path | None) -> None:
        self.kind: Kind = kind
        self.settings = settings
        self.root = root
        self.switches = Switches(settings.project)
        self.instance = places.find_instance(settings, root)
        self.named_folders = [root] if root else settings.paths(f"library.{kind}")
        self.problems: list[Problem] = []  # folders that can't be read
        named = [
            (p, folder) for folder in self.named_folders for p in _files_in_named(kind, folder, self.problems)
        ]
        instances = [self.instance, *(places.instance_holding(path) for path, _ in named)]
        self.configs = {found: InstanceConfig(found, kind) for found in dict.fromkeys(instances) if found}
        self.places = [place for instance in self.configs for place in instance.places(kind)]
        if not root:
            self.places += [*places.user_places(kind), *places.places_down_to(kind, settings.project)]
            self.places += plugin_places(settings.project) if kind == "skills" else []
        homes: dict[Path, Place] = {}
        for place in self.places:
            for path in files_in(kind, place, self.problems):
                homes.setdefault(path, place)
        for path, folder in named:
            homes.setdefault(path, places.place_of(kind, path, folder))
        # An instance is read whole even when `root` is a part of it, or the rest would look like ghosts.
        self.everything = [Resource(kind, place, read_or_stand_in(path)) for path, place in homes.items()]
        self.resources = name_uniquely(r for r in self.everything if not root or r.path.is_relative_to(root))

    @cached_property
    def ghosts(self) -> list[Ghost]:
        taken, found = {resource.id for resource in self.resources}, []
        for instance, config in self.configs.items():
            known = {resource.key for resource in self.of_instance(instance)}
            for key in config.ids():
                if key not in known:
                    found.append(Ghost(_claim(key, ["ghost"], taken), key, config))
        return found

    def of_instance(self, instance: Instance) -> list[Resource]:
        return [resource for resource in self.everything if resource.place.instance == instance]

    def config_of(self, resource: Resource) -> InstanceConfig | None:
        """Only the runtime layer has settings."""
        place = resource.place
        return self.configs[place.instance] if place.instance and place.layer == "runtime" else None

    def only_config(self) -> InstanceConfig:
        """For what concerns an instance as a whole."""
        if self.instance:
            return self.configs[self.instance]
        if len(self.configs) == 1:
            return next(iter(self.configs.values()))
        raise Refusal("skills.no_instance")

    def find_any(self, typed: str, *, whole: bool = False) -> Resource | Ghost:
        entries: dict[str, Resource | Ghost] = {resource.id: resource for resource in self.resources}
        entries.update((ghost.id, ghost) for ghost in self.ghosts)
        names = {
            id: entry.name if isinstance(entry, Resource) else entry.key for id, entry in entries.items()
        }
        return entries[find_id(typed, names, whole=whole)]

    def find_writable(self, typed: str) -> Resource:
        found = self.find_any(typed)
        if isinstance(found, Ghost):
            raise Refusal("skills.is_ghost", id=found.id)
        if reason := found.read_only:
            raise Refusal(reason.code, **reason.values)
        return found

    def fenced(self, plan: Plan) -> Plan:
        """Refuses a plan that a link in the project would lead out of it, unless the person named the folder."""
        project = repository_of(self.settings.project) or self.settings.project
        if not self.root and not Path.home().is_relative_to(project):
            for change in plan.changes:
                if change.path.is_relative_to(project):
                    require_inside(change.path, project)
        return plan


def name_uniquely(resources: Iterable[Resource]) -> list[Resource]:
    """In the order of the list. Of those with one name, the first keeps it and the rest get `@layer` or `@tool`."""
    ordered = sorted(resources, key=lambda r: (LAYERS.index(r.place.layer), r.place.tool, r.key, r.path))
    taken: set[str] = set()
    first_tool: dict[str, str] = {}
    for resource in ordered:
        tool, layer = resource.place.tool, resource.place.layer
        differs = layer if first_tool.setdefault(resource.key, tool) == tool else tool
        resource.id = _claim(resource.key, [differs, f"{tool}-{layer}"], taken)
    return ordered


def _claim(key: str, qualifiers: list[str], taken: set[str]) -> str:
    choices = chain([key], (f"{key}@{qualifier}" for qualifier in chain(qualifiers, count(2))))
    chosen = next(choice for choice in choices if choice not in taken)
    taken.add(chosen)
    return chosen


def files_in(kind: Kind, place: Place, problems: list[Problem]) -> Iterable[Path]:
    if place.holds_commands:
        return markdown_files(place.folder, problems=problems)
    if kind == "skills":
        return _skill_files(place.folder, problems)
    if place.tool == "codex":
        return [path for path in [place.folder / AGENTS_FILE] if os.path.lexists(path)]
    return _rule_files(place.folder, problems, every_markdown_file=True)


def _files_in_named(kind: Kind, folder: Path, problems: list[Problem]) -> Iterable[Path]:
    if kind == "skills":
        return _skill_files(folder, problems)
    return _rule_files(folder, problems, every_markdown_file=not places.is_project(folder))


def _skill_files(folder: Path, problems: list[Problem]) -> list[Path]:
    """`skill.md` counts too, so that it can be reported, unless it is a page of another skill."""
    found = markdown_files(folder, SKILL_FILE, problems)
    skills = {path.parent for path in found if path.name == SKILL_FILE}
    return [path for path in found if path.name == SKILL_FILE or skills.isdisjoint(path.parents)]


def _rule_files(folder: Path, problems: list[Problem], *, every_markdown_file: bool) -> Iterator[Path]:
    """In a whole project, or beside skills, only markdown in a folder called `rules` is taken for a rule."""
    found = [
        path for path in markdown_files(folder, "*.md*", problems) if path.suffix.lower() in (".md", ".mdc")
    ]
    owned = {path.parent for path in found if path.name in (SKILL_FILE, RULE_FILE)}
    every_markdown_file = every_markdown_file and all(path.name != SKILL_FILE for path in found)
    for path in found:
        if path.name == RULE_FILE or path.suffix == ".mdc":
            yield path
        elif owned.isdisjoint(path.parents):
            inside = path.relative_to(folder).parts
            in_rules = "rules" in inside and ".ustht" not in inside
            if every_markdown_file or in_rules or path.name == AGENTS_FILE:
                yield path
