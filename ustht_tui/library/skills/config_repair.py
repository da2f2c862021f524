"""Finding and fixing the entries of a DeterminFlow config that are out of step with its skills or rules.

DeterminFlow is an agent framework. A *resource* is a skill or rule, its *switches* are its settings, and a *ghost* is
an id that has settings but no resource.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ustht_tui.files.plan import Plan
from ustht_tui.library.skills.collection import Ghost, Resources
from ustht_tui.library.skills.instance_config import InstanceConfig
from ustht_tui.library.skills.loading import declared_switches
from ustht_tui.library.skills.resource import Resource
from ustht_tui.messages import Message, Problem


class Mismatch(NamedTuple):
    """An entry of a DeterminFlow config that is out of step. Calling `mend` never changes what the instance does."""

    resource: Resource
    problem: Problem
    mend: Callable[[], None]


def ghost_problem(ghost: Ghost) -> Problem:
    """Warn of settings for an id that no skill or rule has."""
    message = Message("skills.ghost", id=ghost.key, kind=ghost.config.kind)
    return Problem("warning", message, ghost.config.path, ghost.config.line_of(ghost.key))


def mismatches(collection: Resources) -> Iterator[Mismatch]:
    """Find the config entries that are out of step, and those for a plugin's resource, which can have none."""
    for instance, config in collection.configs.items():
        resources = collection.of_instance(instance)
        own = {resource.key for resource in resources if resource.place.layer != "plugin"}
        configured = set(config.ids())
        for resource in resources:
            if resource.key not in configured:
                continue
            if resource.key not in own:
                message = Message("skills.plugin_in_config", id=resource.key, kind=collection.kind)
                yield _mismatch(resource, config, message, partial(config.forget, resource.key))
            elif resource.place.layer == "runtime":
                yield from _out_of_step(resource, config)


def _mismatch(
    resource: Resource, config: InstanceConfig, message: Message, mend: Callable[[], None]
) -> Mismatch:
    problem = Problem("warning", message, config.path, config.line_of(resource.key))
    return Mismatch(resource, problem, mend)


def _out_of_step(resource: Resource, config: InstanceConfig) -> Iterator[Mismatch]:
    """Compare a resource's switches with the config's other section and its frontmatter, and check its groups."""
    key = resource.key
    switches = config.switches(key)
    injected = switches.get("auto_inject")
    if injected is not None and config.membership(key).get("auto_inject", injected) != injected:
        message = Message("skills.sections_disagree", id=key)
        yield _mismatch(resource, config, message, partial(config.set_switch, key, "auto_inject", injected))
    for name, value in declared_switches(resource).items():
        if switches.get(name, value) != value:
            message = Message("skills.frontmatter_disagrees", id=key, setting=name)
            yield _mismatch(resource, config, message, partial(config.set_switch, key, name, value))
    known = {group["id"] for group in config.groups}
    unknown = [group for group in config.groups_of(key) if group not in known]
    if unknown:
        kept = [group for group in config.groups_of(key) if group in known]
        message = Message("skills.unknown_group", id=key, groups=", ".join(unknown), kind=config.kind)
        yield _mismatch(resource, config, message, partial(config.set_groups, key, kept))


def plan_fix(collection: Resources) -> Plan:
    """Plan to remove the ghosts from each config, and to mend its mismatches."""
    found = list(mismatches(collection))
    fixed = [ghost_problem(ghost) for ghost in collection.ghosts]
    fixed += [mismatch.problem for mismatch in found]
    if fixed:
        plan = Plan(Message("skills.fixed", count=len(fixed)))
    else:
        plan = Plan(Message("skills.nothing_to_fix"))
    for ghost in collection.ghosts:
        ghost.config.forget(ghost.key)
    for mismatch in found:
        mismatch.mend()
    for config in collection.configs.values():
        config.save(plan)
    plan.result["fixed"] = [problem.to_json() for problem in fixed]
    return plan
