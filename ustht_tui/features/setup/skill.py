"""Putting ustht's own Agent Skill into a project, and taking it out again."""

import os
from pathlib import Path

from ustht_tui.agents.adapter import OWN_SKILL_MARK, Agent
from ustht_tui.agents.registry import AGENTS
from ustht_tui.config.places import template
from ustht_tui.features.setup.install import read_inside
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal

_SKILL = "ustht/SKILL.md"


def skill_path(project: Path, agent: Agent) -> Path:
    return project / agent.skills_folder / _SKILL


def _read_skill(project: Path, agent: Agent) -> Document:
    """Read our skill's file, refusing one that somebody else put there."""
    document = read_inside(project, f"{agent.skills_folder}/{_SKILL}")
    if document.exists and OWN_SKILL_MARK not in document.text:
        raise Refusal("agent.not_ours", path=document.path)
    return document


def plan_install(plan: Plan, project: Path, agent: Agent) -> None:
    """Add the skill to a plan, and set the plan's summary and result."""
    document = _read_skill(project, agent)
    named = {"tool": agent.name, "path": document.path}
    plan.summary = Message("agent.updated" if document.exists else "agent.installed", **named)
    plan.write(document, template(f"agent/{_SKILL}"))
    if not plan.changes:
        plan.summary = Message("agent.current", **named)
    plan.result.update(named)


def plan_uninstall(project: Path, agent: Agent) -> Plan:
    """Plan to delete the skill. Files that someone put beside the skill stay, and so does the store."""
    document = _read_skill(project, agent)
    named = {"tool": agent.name, "path": document.path}
    plan = Plan(Message("agent.absent", **named))
    if document.exists:
        plan.summary = Message("agent.removed", **named)
        _refuse_if_shared(project, agent)
        plan.delete(document)
        plan.prune(document.path.parent)
    plan.result.update(named)
    return plan


def _refuse_if_shared(project: Path, agent: Agent) -> None:
    """Refuse if a link makes the skill another agent's too."""
    path = skill_path(project, agent)
    links = [step for step in (path, *path.parents) if step.is_relative_to(project) and step.is_symlink()]
    if not links:
        return
    for other in AGENTS.values():
        if other is not agent and os.path.realpath(skill_path(project, other)) == os.path.realpath(path):
            raise Refusal(
                "agent.shared_by_link", link=links[0], target=os.readlink(links[0]), other=other.name
            )
