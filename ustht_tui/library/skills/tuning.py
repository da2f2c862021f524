"""Changing the settings of a skill or rule: whether it is on, its priority, and when it is loaded."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from ustht_tui.files.plan import Plan
from ustht_tui.library.frontmatter import set_value
from ustht_tui.library.item import find_id
from ustht_tui.library.skills.collection import Resources, require_writable
from ustht_tui.library.skills.editing import finished, rewrite
from ustht_tui.library.skills.instance_config import DEFAULTS
from ustht_tui.library.skills.listing import skills_of
from ustht_tui.library.skills.loading import declared_switches, switches_of
from ustht_tui.library.skills.resource import Resource
from ustht_tui.library.skills.switches import Switches, has_switch
from ustht_tui.messages import Message, Refusal

_IN_FRONTMATTER_TOO = ("priority", "workflow_only")


def plan_set(collection: Resources, typed: str, wanted: dict[str, Any]) -> Plan:
    """Plan to give a resource the `wanted` settings, wherever its tool keeps them."""
    resource = collection.find_writable(typed)
    if has_switch(resource) and list(wanted) == ["enabled"]:
        return collection.switches.plan(resource, on=wanted["enabled"])
    config = collection.config_of(resource)
    current = switches_of(resource, config)
    _require_settings(resource, wanted, current)
    plan = Plan(Message("skills.set_done", id=resource.id))
    lines = resource.document.lines()
    if config:
        declared = {**DEFAULTS[collection.kind], **declared_switches(resource)}
        for name, value in wanted.items():
            config.set_switch(resource.key, name, value, current)
            if collection.kind == "skills" and name in _IN_FRONTMATTER_TOO and declared[name] != value:
                lines = set_value(lines, ("metadata", name), value)
        config.save(plan)
    elif wanted["auto_inject"] != current["auto_inject"]:  # the one setting that an `.mdc` rule has
        lines = set_value(lines, ("alwaysApply",), wanted["auto_inject"])
    if lines != resource.document.lines():
        rewrite(plan, collection, resource, lines)
    plan.result.update({**current, **wanted})
    return finished(plan, resource)


def plan_switch(typed: str, wanted: dict[str, Any], tool: str, start: Path) -> Plan:
    """Plan to switch a skill on or off in one of the tools that share its folder.

    `typed` is the skill's name in that tool, or its path. `start` is the folder that the tool is started in.
    """
    skills = {str(skill.path): skill for skill in skills_of(tool, start)}
    names = {path: skill.key for path, skill in skills.items()}
    resource = skills[find_id(typed, names)]
    require_writable(resource)
    _require_settings(resource, wanted, known=())
    return Switches(start).plan(resource, on=wanted["enabled"])


def _require_settings(resource: Resource, wanted: Iterable[str], known: Container[str]) -> None:
    """Refuse a setting that is neither `known` nor the on-off switch of a tool that has one."""
    for name in wanted:
        if name not in known and not (name == "enabled" and has_switch(resource)):
            raise Refusal("skills.no_such_setting", id=resource.id, flag=f"--{name.replace('_', '-')}")
