"""A resource's settings, and the groups through which DeterminFlow shows resources to its agents."""

from itertools import count
from pathlib import Path
from typing import Any

from ustht_tui.files.plan import Plan
from ustht_tui.library.frontmatter import set_value
from ustht_tui.library.item import find_id
from ustht_tui.library.names import name_from
from ustht_tui.library.skills.collection import Resources
from ustht_tui.library.skills.editing import description_line, finished, note_references, rewrite
from ustht_tui.library.skills.instance_config import DEFAULT_GROUP, DEFAULTS, InstanceConfig
from ustht_tui.library.skills.listing import skills_of
from ustht_tui.library.skills.loading import declared_switches, switches_of
from ustht_tui.library.skills.switches import Switches, has_switch
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.nearest import nearest

_IN_FRONTMATTER_TOO = ("priority", "workflow_only")


def plan_set(collection: Resources, typed: str, wanted: dict[str, Any]) -> Plan:
    resource = collection.find_writable(typed)
    if has_switch(resource) and list(wanted) == ["enabled"]:
        return collection.switches.plan(resource, on=wanted["enabled"])
    config = collection.config_of(resource)
    current = switches_of(resource, config)
    for name in wanted:
        if name not in current and not (name == "enabled" and has_switch(resource)):
            raise Refusal("skills.no_such_setting", id=resource.id, flag=f"--{name.replace('_', '-')}")
    plan, lines = Plan(Message("skills.set_done", id=resource.id)), resource.document.lines()
    if config:
        declared = {**DEFAULTS[collection.kind], **declared_switches(resource)}
        for name, value in wanted.items():
            config.set_switch(resource.key, name, value, current)
            if collection.kind == "skills" and name in _IN_FRONTMATTER_TOO and declared[name] != value:
                lines = set_value(lines, ("metadata", name), value)
        config.save(plan)
    elif wanted["auto_inject"] != current["auto_inject"]:  # the one setting that a Cursor rule has
        lines = set_value(lines, ("alwaysApply",), wanted["auto_inject"])
    if lines != resource.document.lines():
        rewrite(plan, collection, resource, lines)
    plan.result.update({**current, **wanted})
    return finished(plan, resource)


def plan_switch(typed: str, wanted: dict[str, Any], tool: str, start: Path) -> Plan:
    """For one of the tools that share a skill's folder. `typed` is the skill's name there, or its path."""
    skills = {str(skill.path): skill for skill in skills_of(tool, start)}
    resource = skills[find_id(typed, {path: skill.key for path, skill in skills.items()})]
    if reason := resource.read_only:
        raise Refusal(reason.code, **reason.values)
    for name in wanted:
        if name != "enabled" or not has_switch(resource):
            raise Refusal("skills.no_such_setting", id=resource.id, flag=f"--{name.replace('_', '-')}")
    return Switches(start).plan(resource, on=wanted["enabled"])


def plan_assign(collection: Resources, typed: str, group_typed: str, *, remove: bool = False) -> Plan:
    resource = collection.find_writable(typed)
    config = collection.config_of(resource)
    if not config:
        raise Refusal("skills.no_groups_here", id=resource.id)
    groups = before = config.groups_of(resource.key)
    # A group that no longer exists can still be left.
    group = group_typed if remove and group_typed in groups else _find(config, group_typed)["id"]
    if remove == (group in groups):
        groups = [known for known in groups if known != group] if remove else [*groups, group]
        config.set_groups(resource.key, groups)
    plan = Plan(Message("skills.unassigned" if remove else "skills.assigned", id=resource.id, group=group))
    config.save(plan)
    if before and not groups:
        plan.notices.append(_ungrouped(config, resource.key))
    plan.result["groups"] = groups
    return finished(plan, resource)


def _ungrouped(config: InstanceConfig, key: str) -> Message:
    return Message(f"skills.ungrouped_{config.kind}", id=key)


def describe_groups(config: InstanceConfig) -> list[dict[str, Any]]:
    config.require_sound()
    return [
        {
            "id": group["id"],
            "name": str(group.get("name") or group["id"]),
            "description": str(group.get("description") or ""),
            "members": [key for key in config.ids() if group["id"] in config.groups_of(key)],
        }
        for group in config.groups
    ]


def _find(config: InstanceConfig, typed: str) -> dict[str, Any]:
    config.require_sound()
    for field in ("id", "name"):
        matches = [group for group in config.groups if group.get(field) == typed]
        if len(matches) > 1:
            raise Refusal("library.ambiguous", id=typed, ids=", ".join(group["id"] for group in matches))
        if matches:
            return matches[0]
    raise Refusal(
        "skills.no_such_group", group=typed, nearest=nearest(typed, [g["id"] for g in config.groups])
    )


def _free_name(config: InstanceConfig, name: str, own_id: str | None = None) -> str:
    name = description_line(name)
    if not name:
        raise Refusal("skills.empty_group_name")
    if any(group["id"] != own_id and name in (group["id"], group.get("name")) for group in config.groups):
        raise Refusal("skills.group_taken", group=name)
    return name


def plan_new_group(config: InstanceConfig, name: str, description: str | None = None) -> Plan:
    name = _free_name(config, name)
    taken = {group["id"] for group in config.groups}
    stem = name_from(name) or "group"
    group_id = next(free for n in count(1) if (free := f"{stem}-{n}" if n > 1 else stem) not in taken)
    config.data["groups"] = [*config.groups, {"id": group_id, "name": name, "description": description or ""}]
    return _saved(config, Plan(Message("skills.group_created", group=group_id)), group_id)


def plan_rename_group(config: InstanceConfig, typed: str, name: str, description: str | None = None) -> Plan:
    """The id stays, because agent definitions refer to it."""
    config.data["groups"] = config.groups
    group = _find(config, typed)
    group["name"] = _free_name(config, name, group["id"])
    if description is not None:
        group["description"] = description
    plan = Plan(Message("skills.group_renamed", group=group["id"], name=group["name"]))
    return _saved(config, plan, group["id"])


def plan_delete_group(config: InstanceConfig, typed: str) -> Plan:
    doomed = _find(config, typed)["id"]
    if doomed == DEFAULT_GROUP:
        raise Refusal("skills.default_group")
    plan = Plan(Message("skills.group_deleted", group=doomed))
    config.data["groups"] = [group for group in config.data["groups"] if group["id"] != doomed]
    for key in config.ids():
        if doomed in config.groups_of(key):
            config.set_groups(key, [group for group in config.groups_of(key) if group != doomed])
            if not config.groups_of(key):
                plan.notices.append(_ungrouped(config, key))
    note_references(plan, [f'"{doomed}"'], config.neighbours())
    return _saved(config, plan, doomed)


def _saved(config: InstanceConfig, plan: Plan, group_id: str) -> Plan:
    config.save(plan)
    plan.result.update(id=group_id, path=str(config.path))
    return plan
