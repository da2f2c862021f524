"""Putting ustht's own Agent Skill into a project, and taking it out again."""

import os
from pathlib import Path

from ustht_tui.agents.tools import AGENTS
from ustht_tui.config.places import template
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal

_SKILL = "ustht/SKILL.md"
_SIGNATURE = "installed-by: ustht-tui"  # in the frontmatter; tells our skill from another of the same name


def _read_skill(project: Path, tool: str) -> Document:
    path = project / AGENTS[tool].skills_folder / _SKILL
    if not (real := Path(os.path.realpath(path))).is_relative_to(os.path.realpath(project)):
        raise Refusal("agent.leaves_project", path=path, target=real)
    document = read_document(path)
    if document.exists and _SIGNATURE not in document.text:
        raise Refusal("agent.not_ours", path=path)
    return document


def plan_install(project: Path, tool: str) -> Plan:
    document = _read_skill(project, tool)
    plan = Plan(
        Message("agent.updated" if document.exists else "agent.installed", tool=tool, path=document.path)
    )
    plan.write(document, template(f"agent/{_SKILL}"))
    if not plan.changes:
        plan.summary = Message("agent.current", tool=tool, path=document.path)
    plan.result.update(tool=tool, path=document.path)
    return plan


def plan_uninstall(project: Path, tool: str) -> Plan:
    """Files that someone put beside the skill stay, and so does the store."""
    document = _read_skill(project, tool)
    plan = Plan(
        Message("agent.removed" if document.exists else "agent.absent", tool=tool, path=document.path)
    )
    if document.exists:
        plan.delete(document)
        plan.prune(document.path.parent)
    plan.result.update(tool=tool, path=document.path)
    return plan
