"""Skills and rules as items of the library.

A *resource* is a skill or rule. The agent framework DeterminFlow ships *core* skills and loads copies of them. A
*ghost* is an id that has settings there, but no files.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.loading.settings import repository_of
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.config.settings import Settings
from ustht_tui.library.instructions.reach import absent
from ustht_tui.library.item import Detail, Item, Listing
from ustht_tui.library.mentions import Mentions
from ustht_tui.library.skills import config_repair, consistency
from ustht_tui.library.skills.checks import check
from ustht_tui.library.skills.collection import Ghost, Resources
from ustht_tui.library.skills.listing import over_budget
from ustht_tui.library.skills.loading import loading_of, switches_of, tokens_of
from ustht_tui.library.skills.places import TOOL_NAMES, Kind, is_project, synced_folders
from ustht_tui.library.skills.provision import Copy, copies_of
from ustht_tui.library.skills.resource import Resource
from ustht_tui.library.skills.switches import has_switch
from ustht_tui.library.tree import Tree
from ustht_tui.library.weight import not_loaded, not_loaded_in
from ustht_tui.messages import Message, Problem

_SWITCHES = ("enabled", "priority", "auto_inject", "workflow_only")


def load_skills(settings: Settings, root: Path | None = None) -> Listing:
    return _load("skills", settings, root)


def load_rules(settings: Settings, root: Path | None = None) -> Listing:
    return _load("rules", settings, root)


def _load(kind: Kind, settings: Settings, root: Path | None) -> Listing:
    """Read and check the skills or rules in the usual places, or below `root`, and add up each tool's cost."""
    collection = Resources(kind, settings, root)
    in_context: dict[Resource, list[Problem]] = defaultdict(list)
    for resource, problem in _problems_in_context(collection):
        in_context[resource].append(problem)
    items = [_item(collection, resource, in_context[resource]) for resource in collection.resources]
    not_here = absent(settings.project)
    costs: Counter[str] = Counter()
    for item in items:
        if item.fields["tool"] in not_here:
            item.problems = not_loaded(item.problems)
        costs[item.fields["tool"]] += item.fields["tokens"]
    overview = []
    if costs:
        totals = [Message("skills.tool_cost", tool=_tool_title(tool), count=costs[tool]) for tool in costs]
        overview.append(Detail(Message("skills.cost_title"), tuple(totals)))
    items += [_ghost_item(kind, ghost) for ghost in collection.ghosts]
    unused_folders = [place.folder for place in collection.places if place.tool in not_here]
    return Listing(
        items=items,
        problems=not_loaded_in(unused_folders, _general_problems(collection)),
        overview=overview,
        watched=_watched(collection),
        fields={"tokens": dict(costs)},
    )


def _tool_title(tool: str) -> Message | str:
    return TOOL_NAMES.get(tool) or Message("skills.other_tool")


def _problems_in_context(collection: Resources) -> Iterator[consistency.Finding]:
    """Check the resources against each other, their config, those of the other kind, and the project's files."""
    yield from consistency.clashes(collection)
    for mismatch in config_repair.mismatches(collection):
        yield mismatch.resource, mismatch.problem
    if not collection.resources:
        return
    if collection.kind == "skills":
        rules = Resources("rules", collection.settings, collection.root)
        yield from consistency.repeated_requirements(collection.resources, rules.resources)
    else:
        skills = Resources("skills", collection.settings, collection.root)
        yield from consistency.repeated_requirements(skills.resources, collection.resources)
        yield from _stale_mentions(collection)


def _stale_mentions(rules: Resources) -> Iterator[consistency.Finding]:
    """Report the files and commands that a project's own rules name, and that it no longer has."""
    if rules.root and not is_project(rules.root):
        return
    top = rules.root or repository_of(rules.settings.project) or rules.settings.project
    mentions = Mentions(Tree(top))
    for rule in rules.resources:
        if rule.path.is_relative_to(top) and not rule.is_personal:
            for problem in mentions.in_file(rule.path, rule.lines, rule.body_start):
                yield rule, problem


def _general_problems(collection: Resources) -> list[Problem]:
    """List the problems that belong to no one resource."""
    expected = list(collection.named_folders)
    if collection.instance:
        expected.append(collection.instance.root)
    missing = [folder for folder in expected if not os.path.isdir(folder)]
    problems = [Problem("warning", Message("skills.no_folder"), folder) for folder in missing]
    problems += [config.problem for config in collection.configs.values() if config.problem]
    problems += dict.fromkeys(collection.problems)
    for stray in consistency.strays(collection):
        if not stray.path or stray.path.name not in synced_folders():
            problems.append(stray)
    problems += over_budget(collection)
    return problems


def _watched(collection: Resources) -> list[Path]:
    """List the files and folders in which a change means that the listing must be loaded again."""
    paths = list(collection.named_folders)
    for place in collection.places:
        if collection.kind == "rules" and place.has_rules_in_one_file:
            paths.append(place.folder / AGENTS_FILE)
        else:
            paths.append(place.folder)
    if collection.kind == "skills" and not collection.root:
        for tool in KNOWN_AGENTS:
            paths += collection.switches.of(tool).files()
    for instance, config in collection.configs.items():
        paths += [config.path, instance.plugins]
    return list(dict.fromkeys(paths))


def _item(collection: Resources, resource: Resource, in_context: list[Problem]) -> Item:
    """Make a resource's item, with its own problems and those that were found `in_context`."""
    place = resource.place
    copies = copies_of(resource)
    switches = switches_of(resource, collection.config_of(resource))
    if has_switch(resource):
        switches["enabled"] = not collection.switches.off_in(resource)
    shadowed = any(problem.message.code == "skills.shadowed" for problem in in_context)
    loading = "never" if shadowed else loading_of(resource, switches)
    fields: dict[str, Any] = {
        "tool": place.tool,
        "layer": place.layer,
        "owner": place.owner,
        "read_only": resource.read_only is not None,
        "customised": any(copy.state == "customised" for copy in copies),
        "loading": loading,
        "tokens": tokens_of(resource, loading),
        **switches,
        "files": [resource.name_of(path) for path in resource.support_files],
    }
    problems = [*check(resource, collection.settings.project), *in_context]
    if any(copy.state in ("missing", "outdated") for copy in copies):
        problems.append(Problem("warning", Message("skills.behind_core"), resource.path, 1))
    return Item(
        collection.kind,
        resource.id,
        resource.name,
        resource.description,
        place.type,
        resource.path,
        body=resource.body,
        badge=_badge(fields),
        problems=problems,
        read_only=resource.read_only,
        fields=fields,
        details=partial(_details, resource, fields, copies),
    )


def _badge(fields: dict[str, Any]) -> Message:
    """Say, for the end of a row, what a resource costs or that it is off, and whether it is customised."""
    if fields.get("enabled", True):
        cost = Message("skills.badge", count=fields["tokens"])
    else:
        cost = Message("skills.off")
    if fields["customised"]:
        return Message("skills.badge_customised", cost=cost)
    return cost


def _details(resource: Resource, fields: dict[str, Any], copies: list[Copy]) -> list[Detail]:
    """Describe where a resource is from, its settings, its support files, and how it differs from core."""
    place = resource.place
    layer = Message(f"skills.layer_{place.layer}")
    origin = [
        Message("skills.origin", tool=_tool_title(place.tool), layer=layer, owner=place.owner),
        Message(f"skills.loaded_{fields['loading']}", count=fields["tokens"]),
    ]
    if resource.read_only:
        origin.append(resource.read_only)
    details = [Detail(Message("skills.origin_title"), tuple(origin))]
    settings = [
        Message(f"skills.setting_{name}", value=_shown(fields[name])) for name in _SWITCHES if name in fields
    ]
    if "groups" in fields:
        groups = ", ".join(fields["groups"]) or Message("skills.none")
        settings.append(Message("skills.setting_groups", value=groups))
    if settings:
        details.append(Detail(Message("skills.settings_title"), tuple(settings)))
    if fields["files"]:
        details.append(Detail(Message("skills.files_title"), tuple(fields["files"])))
    if copies:
        details.append(_differences_from_core(copies))
    return details


def _differences_from_core(copies: list[Copy]) -> Detail:
    """Describe how a skill's installed files differ from those that DeterminFlow ships, with a diff."""
    states = []
    diff: list[str] = []
    for copy in copies:
        if copy.state != "current":
            states.append(Message(f"skills.copy_{copy.state}", name=copy.name))
            if copy.runtime.exists:
                diff += copy.diff()
    if not states:
        states.append(Message("skills.same_as_core"))
    return Detail(Message("skills.core_title"), tuple(states), diff=tuple(diff))


def _shown(value: object) -> Message | str:
    """Show a setting's value, with "on" and "off" for a boolean."""
    if isinstance(value, bool):
        return Message("skills.on" if value else "skills.off")
    return str(value)


def _ghost_item(kind: Kind, ghost: Ghost) -> Item:
    """Make an item for settings whose skill or rule is gone, so that they can be seen and deleted."""
    problem = config_repair.ghost_problem(ghost)
    fields = {"tool": "determinflow", "layer": None, "owner": None, "read_only": False, "customised": False}
    return Item(
        kind,
        ghost.id,
        ghost.key,
        "",
        "ghost",
        ghost.config.path,
        problem.line or 1,
        badge=Message("skills.badge_ghost"),
        problems=[problem],
        fields={**fields, "loading": "never", "tokens": 0, "files": []},
    )
