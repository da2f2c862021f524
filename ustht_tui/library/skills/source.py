"""Skills and rules as items of the library."""

import os
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.loading.settings import repository_of
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.config.settings import Settings
from ustht_tui.library.item import Detail, Item, Listing
from ustht_tui.library.mentions import Mentions
from ustht_tui.library.skills import consistency
from ustht_tui.library.skills.checks import check
from ustht_tui.library.skills.collection import Ghost, Resources
from ustht_tui.library.skills.listing import over_budget
from ustht_tui.library.skills.loading import loading_of, switches_of, tokens_of
from ustht_tui.library.skills.places import TOOL_NAMES, Kind, is_project, synced_folders
from ustht_tui.library.skills.provision import Copy, copies_of
from ustht_tui.library.skills.resource import Resource
from ustht_tui.library.skills.switches import has_switch
from ustht_tui.library.tree import Tree
from ustht_tui.messages import Message, Problem

_SWITCHES = ("enabled", "priority", "auto_inject", "workflow_only")


def load_skills(settings: Settings, root: Path | None = None) -> Listing:
    return _load("skills", settings, root)


def load_rules(settings: Settings, root: Path | None = None) -> Listing:
    return _load("rules", settings, root)


def _load(kind: Kind, settings: Settings, root: Path | None) -> Listing:
    collection = Resources(kind, settings, root)
    findings = [
        *consistency.clashes(collection),
        *((m.resource, m.problem) for m in consistency.mismatches(collection)),
    ]
    if collection.resources:
        others = Resources("rules" if kind == "skills" else "skills", settings, root).resources
        skills, rules = (collection.resources, others) if kind == "skills" else (others, collection.resources)
        findings += consistency.repeated_requirements(skills, rules)
    top = root or repository_of(settings.project) or settings.project
    mentions = Mentions(Tree(top))
    for rule in collection.resources if kind == "rules" and (not root or is_project(root)) else ():
        if rule.path.is_relative_to(top) and rule.place.layer != "user":
            findings += ((rule, found) for found in mentions.in_file(rule.path, rule.lines, rule.body_start))
    shared: dict[Resource, list[Problem]] = defaultdict(list)
    for resource, problem in findings:
        shared[resource].append(problem)
    items = [_item(collection, resource, shared[resource]) for resource in collection.resources]
    costs: Counter[str] = Counter()
    for item in items:
        costs[item.fields["tool"]] += item.fields["tokens"]
    totals = tuple(
        Message("skills.tool_cost", tool=TOOL_NAMES.get(tool) or Message("skills.other_tool"), count=count)
        for tool, count in costs.items()
    )
    return Listing(
        items=[*items, *(_ghost_item(kind, ghost) for ghost in collection.ghosts)],
        problems=_general_problems(collection),
        overview=[Detail(Message("skills.cost_title"), totals)] if totals else [],
        watched=_watched(collection),
        fields={"tokens": dict(costs)},
    )


def _general_problems(collection: Resources) -> list[Problem]:
    expected = [*collection.named_folders, *([collection.instance.root] if collection.instance else [])]
    return [
        *(
            Problem("warning", Message("skills.no_folder"), path)
            for path in expected
            if not os.path.isdir(path)
        ),
        *(config.problem for config in collection.configs.values() if config.problem),
        *dict.fromkeys(collection.problems),
        *(
            stray
            for stray in consistency.strays(collection)
            if not (stray.path and stray.path.name in synced_folders())
        ),
        *over_budget(collection),
    ]


def _watched(collection: Resources) -> list[Path]:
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


def _item(collection: Resources, resource: Resource, shared: list[Problem]) -> Item:
    place, copies = resource.place, copies_of(resource)
    switches = switches_of(resource, collection.config_of(resource))
    if has_switch(resource):
        switches["enabled"] = not collection.switches.off_in(resource)
    shadowed = any(problem.message.code == "skills.shadowed" for problem in shared)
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
    problems = [*check(resource, collection.settings.project), *shared]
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
    cost = Message("skills.badge", count=fields["tokens"])
    if not fields.get("enabled", True):
        cost = Message("skills.off")
    return Message("skills.badge_customised", cost=cost) if fields["customised"] else cost


def _details(resource: Resource, fields: dict[str, Any], copies: list[Copy]) -> list[Detail]:
    place = resource.place
    tool = TOOL_NAMES.get(place.tool) or Message("skills.other_tool")
    origin = [
        Message("skills.origin", tool=tool, layer=Message(f"skills.layer_{place.layer}"), owner=place.owner),
        Message(f"skills.loaded_{fields['loading']}", count=fields["tokens"]),
        *filter(None, [resource.read_only]),
    ]
    details = [Detail(Message("skills.origin_title"), tuple(origin))]
    settings = [
        Message(f"skills.setting_{name}", value=_shown(fields[name])) for name in _SWITCHES if name in fields
    ]
    if "groups" in fields:
        settings.append(
            Message("skills.setting_groups", value=", ".join(fields["groups"]) or Message("skills.none"))
        )
    if settings:
        details.append(Detail(Message("skills.settings_title"), tuple(settings)))
    if fields["files"]:
        details.append(Detail(Message("skills.files_title"), tuple(fields["files"])))
    if copies:
        differing = [copy for copy in copies if copy.state != "current"]
        states = tuple(Message(f"skills.copy_{copy.state}", name=copy.name) for copy in differing)
        diff = tuple(line for copy in differing if copy.runtime.exists for line in copy.diff())
        details.append(
            Detail(Message("skills.core_title"), states or (Message("skills.same_as_core"),), diff=diff)
        )
    return details


def _shown(value: object) -> Message | str:
    return Message("skills.on" if value else "skills.off") if isinstance(value, bool) else str(value)


def _ghost_item(kind: Kind, ghost: Ghost) -> Item:
    problem = consistency.ghost_problem(ghost)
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
