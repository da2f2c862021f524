"""Putting a new rule where every agent that is set up here reads it, which may take more than one file."""

import os
from pathlib import Path

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.loading.readers import chain_of
from ustht_tui.agents.registry import AGENTS
from ustht_tui.config.settings import Settings
from ustht_tui.features.setup.installed import installed_hooks
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.instructions.reach import unread
from ustht_tui.library.item import Promotion
from ustht_tui.library.kinds import HOMES
from ustht_tui.library.skills.places import find_instance
from ustht_tui.messages import Message


def plan_rule(settings: Settings, promotion: Promotion) -> Plan:
    """Plan the rule for the agent that was named, or else for each that wouldn't read it from another's file."""
    project = settings.project
    readers = _readers(settings)
    if promotion.tool:
        readers = [agent for agent in AGENTS.values() if agent.name == promotion.tool]
    if not readers:
        return _plan_as(settings, "rule", promotion)
    # An instruction file may serve several agents, so those that have no folder of rules go first.
    first, *others = sorted(readers, key=lambda agent: (not agent.rules_in_one_file, _has_rules(agent)))
    plan = _plan_for(settings, first, promotion)
    for agent in others:
        if not _reads(agent, project, plan):
            part = _plan_for(settings, agent, promotion)
            for change in part.changes:
                plan.edit(change.document).set_lines(Document(change.path, change.result()).lines())
            plan.notices += part.notices
    paths = [change.path for change in plan.changes]
    plan.result["paths"] = [str(path) for path in paths]
    if len(paths) > 1:
        files = ", ".join(short_path(path, project) for path in paths)
        plan.summary = Message("imports.rule_in_files", files=files)
    return plan


def _readers(settings: Settings) -> list[Agent]:
    """The agents that have ustht's hooks here; without any, those on this machine. None for a DeterminFlow project."""
    project = settings.project
    instance = find_instance(settings, None)
    if instance and instance.root == project:
        return []
    hooked = [agent for agent in AGENTS.values() if installed_hooks(project, agent)]
    return hooked or [agent for agent in AGENTS.values() if os.path.isdir(agent.home)]


def _has_rules(agent: Agent) -> bool:
    return bool(agent.rules_folder) and agent.in_library


def _plan_for(settings: Settings, agent: Agent, promotion: Promotion) -> Plan:
    """Plan the rule among this agent's rules, or in its instruction file if it has no such thing."""
    home = "rule" if _has_rules(agent) else "instructions"
    plan = _plan_as(settings, home, promotion._replace(tool=agent.name))
    if agent.rules_in_one_file:  # which may be hidden by another, or too long
        plan.notices += unread(plan, Path(plan.result["path"]), settings.project, [agent.name])
    return plan


def _plan_as(settings: Settings, home: str, promotion: Promotion) -> Plan:
    plan = HOMES[home].plan_promotion(settings, promotion)
    plan.result["source"] = HOMES[home].name
    return plan


def _reads(agent: Agent, project: Path, plan: Plan) -> bool:
    """Whether the agent would load a file that the plan writes."""
    planned = {change.path: change.result() or b"" for change in plan.changes}
    written = {os.path.realpath(path) for path in planned}
    rows = chain_of(agent.name, project, planned=planned).rows
    return any(row.loaded != "never" and os.path.realpath(row.path) in written for row in rows)
