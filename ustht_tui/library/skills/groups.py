"""The groups through which DeterminFlow shows skills and rules to its agents."""

from typing import Any

from ustht_tui.files.plan import Plan
from ustht_tui.library.names import name_from
from ustht_tui.library.skills.collection import Resources
from ustht_tui.library.skills.editing import description_line, finished, note_references
from ustht_tui.library.skills.instance_config import DEFAULT_GROUP, InstanceConfig
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.nearest import nearest


def plan_assign(collection: Resources, typed: str, group_typed: str, *, remove: bool = False) -> Plan:
    """Plan to add a resource to a group, or to `remove` it from one."""
    resource = collection.find_writable(typed)
    config = collection.config_of(resource)
    if not config:
        raise Refusal("skills.no_groups_here", id=resource.id)
    before = config.groups_of(resource.key)
    if remove and group_typed in before:  # a group that no longer exists can still be left
        group = group_typed
    else:
        group = _find_group(config, group_typed)["id"]
    after = before
    if remove:
        after = [known for known in before if known != group]
    elif group not in before:
        after = [*before, group]
    if after != before:
        config.set_groups(resource.key, after)
    plan = Plan(Message("skills.unassigned" if remove else "skills.assigned", id=resource.id, group=group))
    config.save(plan)
    if before and not after:
        plan.notices.append(_ungrouped_notice(config, resource.key))
    plan.result["groups"] = after
    return finished(plan, resource)


def _ungrouped_notice(config: InstanceConfig, key: str) -> Message:
    """A notice that the skill or rule `key` is now in no group."""
    return Message(f"skills.ungrouped_{config.kind}", id=key)


def describe_groups(config: InstanceConfig) -> list[dict[str, Any]]:
    """List the groups with their members, for JSON."""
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


def _find_group(config: InstanceConfig, typed: str) -> dict[str, Any]:
    """Find a group by its id, else by its name."""
    config.require_sound()
    for field in ("id", "name"):
        matches = [group for group in config.groups if group.get(field) == typed]
        if len(matches) > 1:
            raise Refusal("library.ambiguous", id=typed, ids=", ".join(group["id"] for group in matches))
        if matches:
            return matches[0]
    ids = [group["id"] for group in config.groups]
    raise Refusal("skills.no_such_group", group=typed, nearest=nearest(typed, ids))


def _checked_name(config: InstanceConfig, name: str, own_id: str | None = None) -> str:
    """Put a group's name on one line. Refuses a blank one, and the name or id of another group."""
    name = description_line(name)
    if not name:
        raise Refusal("skills.empty_group_name")
    for group in config.groups:
        if group["id"] != own_id and name in (group["id"], group.get("name")):
            raise Refusal("skills.group_taken", group=name)
    return name


def plan_new_group(config: InstanceConfig, name: str, description: str | None = None) -> Plan:
    """Plan a new group, whose id is made from its name."""
    name = _checked_name(config, name)
    taken = {group["id"] for group in config.groups}
    stem = name_from(name) or "group"
    group_id = stem
    count = 1
    while group_id in taken:
        count += 1
        group_id = f"{stem}-{count}"
    config.data["groups"] = [*config.groups, {"id": group_id, "name": name, "description": description or ""}]
    return _saved(config, Plan(Message("skills.group_created", group=group_id)), group_id)


def plan_rename_group(config: InstanceConfig, typed: str, name: str, description: str | None = None) -> Plan:
    """Plan to change a group's name and description. The id stays, because agent definitions refer to it."""
    config.data["groups"] = config.groups  # writes out the default group, which may be only implied
    group = _find_group(config, typed)
    group["name"] = _checked_name(config, name, group["id"])
    if description is not None:
        group["description"] = description
    plan = Plan(Message("skills.group_renamed", group=group["id"], name=group["name"]))
    return _saved(config, plan, group["id"])


def plan_delete_group(config: InstanceConfig, typed: str) -> Plan:
    """Plan to delete a group, with notices of the members left without one and of the files that name it."""
    group_id = _find_group(config, typed)["id"]
    if group_id == DEFAULT_GROUP:
        raise Refusal("skills.default_group")
    plan = Plan(Message("skills.group_deleted", group=group_id))
    config.data["groups"] = [group for group in config.data["groups"] if group["id"] != group_id]
    for key in config.ids():
        groups = config.groups_of(key)
        if group_id in groups:
            remaining = [group for group in groups if group != group_id]
            config.set_groups(key, remaining)
            if not remaining:
                plan.notices.append(_ungrouped_notice(config, key))
    note_references(plan, [f'"{group_id}"'], config.neighbours())
    return _saved(config, plan, group_id)


def _saved(config: InstanceConfig, plan: Plan, group_id: str) -> Plan:
    """Add the changed settings file to a plan about a group, and fill in its result."""
    config.save(plan)
    plan.result.update(id=group_id, path=str(config.path))
    return plan
