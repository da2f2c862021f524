"""How a tool loads a resource: the settings in force, and what they cost in every conversation.

A *resource* is a skill or rule, and its *switches* are its settings, such as `enabled`.
"""

from typing import Any, Literal

from ustht_tui.agents.skills import name_and_description
from ustht_tui.library.skills.checks import why_dropped
from ustht_tui.library.skills.instance_config import DEFAULTS, InstanceConfig
from ustht_tui.library.skills.places import OTHER
from ustht_tui.library.skills.resource import RULE_FILE, Resource, is_true
from ustht_tui.text.tokens import estimate_tokens

# What is in every conversation: all of it, its name and description, or nothing until it is needed, or ever.
Loading = Literal["always", "description", "on_demand", "never"]


def declared_switches(resource: Resource) -> dict[str, Any]:
    """A skill's order and workflow scope, which DeterminFlow takes from its frontmatter and not from the config."""
    declared: dict[str, Any] = {}
    if resource.kind != "skills":
        return declared
    if resource.declared_priority is not None:
        declared["priority"] = resource.declared_priority
    workflow_only = resource.head.text("metadata", "workflow_only")
    if workflow_only:
        declared["workflow_only"] = is_true(workflow_only)
    return declared


def switches_of(resource: Resource, config: InstanceConfig | None) -> dict[str, Any]:
    """The settings in force for a resource, of those that its tool has."""
    if resource.is_mdc_rule:
        return {"auto_inject": resource.is_set("alwaysApply")}
    if not resource.place.instance or resource.place.layer == "core":
        return {}
    found = dict(DEFAULTS[resource.kind])
    groups = []
    if config:
        found |= config.membership(resource.key)
        found |= config.switches(resource.key)
        groups = config.groups_of(resource.key)
    found |= declared_switches(resource)
    switches = {name: found[name] for name in DEFAULTS[resource.kind]}
    return {**switches, "groups": groups}


def loading_of(resource: Resource, switches: dict[str, Any]) -> Loading:
    """How much of a resource is in every conversation, given its `switches_of`."""
    place = resource.place
    if place.layer == "core" or not place.enabled or not switches.get("enabled", True):
        return "never"
    is_agents_skill = resource.kind == "skills" and not place.instance and place.tool != OTHER
    if is_agents_skill and why_dropped(resource):
        return "never"
    if resource.is_mdc_rule and resource.path.suffix != ".mdc" and resource.path.name != RULE_FILE:
        return "never"
    if switches.get("workflow_only"):
        return "on_demand"
    if switches.get("auto_inject"):
        return "always"
    if resource.kind == "skills":
        return "on_demand" if place.support.why_held_back(resource) else "description"
    if resource.is_mdc_rule:
        return "description" if resource.description and not resource.head.get("globs") else "on_demand"
    scope_key = place.support.rule_scope_key
    if scope_key and resource.field(scope_key) not in ("", "**"):
        return "on_demand"
    return "always"


def listed_text(resource: Resource) -> str:
    """A resource's line in the list that its tool gives the model."""
    if resource.kind == "skills":
        return resource.place.support.listed_text(resource)
    return name_and_description(resource.name, resource.description)


def tokens_of(resource: Resource, loading: Loading) -> int:
    """Estimate the tokens that a resource adds to every conversation."""
    if loading == "always":
        return estimate_tokens(f"{listed_text(resource)}\n{resource.body.strip()}")
    if loading == "description":
        return estimate_tokens(listed_text(resource))
    return 0
