"""How a tool loads a resource: the settings in force, and what they cost in every conversation."""

from typing import Any, Literal

from ustht_tui.library.skills.instance_config import DEFAULTS, InstanceConfig
from ustht_tui.library.skills.resource import Resource, is_true
from ustht_tui.text.tokens import estimate_tokens

# What is in every conversation: all of it, its name and description, or nothing until it is needed, or ever.
Loading = Literal["always", "description", "on_demand", "never"]


def declared_switches(resource: Resource) -> dict[str, Any]:
    """DeterminFlow takes a skill's order and workflow scope from its frontmatter, not from the config."""
    declared: dict[str, Any] = {}
    if resource.kind == "skills" and resource.declared_priority is not None:
        declared["priority"] = resource.declared_priority
    if resource.kind == "skills" and (scope := resource.head.text("metadata", "workflow_only")):
        declared["workflow_only"] = is_true(scope)
    return declared


def switches_of(resource: Resource, config: InstanceConfig | None) -> dict[str, Any]:
    """Only those that the resource's tool has."""
    if resource.is_cursor_rule:
        return {"auto_inject": is_true(resource.head.get("alwaysApply"))}
    if not resource.place.instance or resource.place.layer == "core":
        return {}
    stored = {**config.membership(resource.key), **config.switches(resource.key)} if config else {}
    found = {**DEFAULTS[resource.kind], **stored, **declared_switches(resource)}
    groups = config.groups_of(resource.key) if config else []
    return {**{name: found[name] for name in DEFAULTS[resource.kind]}, "groups": groups}


def loading_of(resource: Resource, switches: dict[str, Any]) -> Loading:
    head = resource.head
    if resource.place.layer == "core" or not resource.place.enabled or not switches.get("enabled", True):
        return "never"
    if switches.get("workflow_only"):
        return "on_demand"
    if switches.get("auto_inject"):
        return "always"
    if resource.kind == "skills":
        return "on_demand" if is_true(head.get("disable-model-invocation")) else "description"
    if resource.is_cursor_rule:
        return "description" if resource.description and not head.get("globs") else "on_demand"
    return "on_demand" if resource.place.tool == "claude" and head.get("paths") else "always"


def tokens_of(resource: Resource, loading: Loading) -> int:
    listed = f"{resource.name}: {resource.description}" if resource.description else resource.name
    if loading == "always":
        return estimate_tokens(f"{listed}\n{resource.body.strip()}")
    return estimate_tokens(listed) if loading == "description" else 0
