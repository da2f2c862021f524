"""Putting ustht's own Agent Skill into a place, and taking it out again."""

import os
from pathlib import Path

from ustht_tui.agents.adapter import OWN_SKILL_MARK
from ustht_tui.agents.registry import AGENTS
from ustht_tui.config.places import template
from ustht_tui.features.setup.place import Place
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal

_SKILL = "ustht/SKILL.md"


def skill_path(place: Place) -> Path:
    return place.path(f"{place.agent.skills_folder}/{_SKILL}")


def _read_skill(place: Place) -> Document:
    """Read our skill's file, refusing one that somebody else put there."""
    document = place.read(f"{place.agent.skills_folder}/{_SKILL}")
    if document.exists and OWN_SKILL_MARK not in document.text:
        raise Refusal("agent.not_ours", path=document.path)
    return document


def plan_install(plan: Plan, place: Place) -> None:
    """Add the skill to a plan, and set the plan's summary and result."""
    document = _read_skill(place)
    named = {"tool": place.agent.name, "path": document.path}
    plan.summary = Message("agent.updated" if document.exists else "agent.installed", **named)
    plan.write(document, template(f"agent/{_SKILL}"))
    if not plan.changes:
        plan.summary = Message("agent.current", **named)
    plan.result.update(named)


def plan_uninstall(place: Place) -> Plan:
    """Plan to delete the skill. Files that someone put beside the skill stay, and so does the store."""
    document = _read_skill(place)
    named = {"tool": place.agent.name, "path": document.path}
    plan = Plan(Message("agent.absent", **named))
    if document.exists:
        plan.summary = Message("agent.removed", **named)
        _refuse_if_shared(place)
        plan_deleting(plan, place)
    plan.result.update(named)
    return plan


def plan_deleting(plan: Plan, place: Place) -> None:
    """Add deleting the skill to a plan, unless the file is somebody else's."""
    document = place.read(f"{place.agent.skills_folder}/{_SKILL}")
    if OWN_SKILL_MARK in document.text:
        plan.delete(document)
        plan.prune(document.path.parent)


def _refuse_if_shared(place: Place) -> None:
    """Refuse if a link makes the skill another agent's too."""
    path = skill_path(place)
    links = [
        step for step in (path, *path.parents) if step.is_relative_to(place.folder) and step.is_symlink()
    ]
    if not links:
        return
    for other in AGENTS.values():
        theirs = skill_path(Place.home_of(other) if place.is_home else Place(other, place.folder))
        if other is not place.agent and os.path.realpath(theirs) == os.path.realpath(path):
            raise Refusal(
                "agent.shared_by_link", link=links[0], target=os.readlink(links[0]), other=other.name
            )
