"""How a tool loads a resource: the settings in force, and what they cost in every conversation."""

import re
from typing import Any, Literal

from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.skills.checks import why_dropped
from ustht_tui.library.skills.instance_config import DEFAULTS, InstanceConfig
from ustht_tui.library.skills.places import OTHER
from ustht_tui.library.skills.resource import RULE_FILE, Resource, is_true
from ustht_tui.messages import Message
from ustht_tui.text.tokens import estimate_tokens

# What is in every conversation: all of it, its name and description, or nothing until it is needed, or ever.
Loading = Literal["always", "description", "on_demand", "never"]
_CLAUDE_DESCRIPTION = 1536  # characters of one skill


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
    if resource.kind == "skills" and not resource.place.instance and resource.place.tool != OTHER:
        return "never" if why_dropped(resource) else "on_demand" if held_back(resource) else "description"
    if resource.is_cursor_rule and resource.path.suffix != ".mdc" and resource.path.name != RULE_FILE:
        return "never"
    if switches.get("workflow_only"):
        return "on_demand"
    if switches.get("auto_inject"):
        return "always"
    if resource.kind == "skills":
        return "on_demand" if held_back(resource) else "description"
    if resource.is_cursor_rule:
        return "description" if resource.description and not head.get("globs") else "on_demand"
    return (
        "on_demand" if resource.place.tool == "claude" and head.text("paths") not in ("", "**") else "always"
    )


def held_back(resource: Resource) -> Message | None:
    """Why a skill that its tool accepts isn't listed at the start."""
    head, tool = resource.head, resource.place.tool
    if tool == "codex":
        policy = read_or_stand_in(resource.path.parent / "agents/openai.yaml").text
        by_hand = bool(re.search(r"(?mi)^[^#\n]*\ballow_implicit_invocation: *false", policy))
    else:
        by_hand = tool != "gemini" and is_true(head.get("disable-model-invocation"))
    if by_hand:
        return Message("context.by_hand")
    return (
        Message("context.for_paths", globs=head.text("paths"))
        if tool == "claude" and head.text("paths")
        else None
    )


def listed_text(resource: Resource) -> str:
    """A skill's line in the list that its tool gives the model."""
    name, about = resource.name, resource.description
    if (resource.kind, resource.place.tool) == ("skills", "codex"):
        return f"{name}: (file: {resource.path.relative_to(resource.place.folder).as_posix()})"
    if (resource.kind, resource.place.tool) == ("skills", "claude"):
        about = "---" if resource.head.start else about  # after a blank line, frontmatter is text to it
        about = (
            about or next((line.strip("# ") for line in resource.body.splitlines() if line.strip()), "")[:100]
        )
        name, about = resource.key, " - ".join(filter(None, (about, resource.head.text("when_to_use"))))
        about = about[:_CLAUDE_DESCRIPTION]
    return f"{name}: {about}" if about else name


def tokens_of(resource: Resource, loading: Loading) -> int:
    if loading == "always":
        return estimate_tokens(f"{listed_text(resource)}\n{resource.body.strip()}")
    return estimate_tokens(listed_text(resource)) if loading == "description" else 0
