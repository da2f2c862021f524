"""Checks between resources, and between them and an instance's config, with the fix for the latter."""

import os
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import OWN_SKILL_MARK
from ustht_tui.files.diff import short_path
from ustht_tui.files.disk import names_in
from ustht_tui.files.plan import Plan
from ustht_tui.library.answers import answered, pair_key
from ustht_tui.library.skills import wording
from ustht_tui.library.skills.collection import Ghost, Resources
from ustht_tui.library.skills.instance_config import InstanceConfig
from ustht_tui.library.skills.loading import declared_switches
from ustht_tui.library.skills.resource import Resource
from ustht_tui.messages import Message, Problem
from ustht_tui.text.judging.policy import CONTRADICTIONS, PairPolicy
from ustht_tui.text.judging.related import RelatedIndex, related_pairs
from ustht_tui.text.sentences import prose_sentences

_SHORT_RULE_SENTENCES = 3  # in a rule this short, every sentence is the requirement
_LONGEST_REQUIREMENT = 400
# A duplicate must be closer than among thoughts, since a skill offers so many sentences to match by chance.
_SKILL_AND_RULE = PairPolicy(duplicate_from=0.7, only_sure_conflicts=True, closest=3)

Finding = tuple[Resource, Problem]
Stated = tuple[Resource, int, str]  # a sentence, and its line


class Mismatch(NamedTuple):
    """Something in a config that is out of step. Mending it never changes what the instance does."""

    resource: Resource
    problem: Problem
    mend: Callable[[], None]


def ghost_problem(ghost: Ghost) -> Problem:
    message = Message("skills.ghost", id=ghost.key, kind=ghost.config.kind)
    return Problem("warning", message, ghost.config.path, ghost.config.line_of(ghost.key))


def mismatches(collection: Resources) -> Iterator[Mismatch]:
    for instance, config in collection.configs.items():
        resources = collection.of_instance(instance)
        own = {resource.key for resource in resources if resource.place.layer != "plugin"}
        configured = set(config.ids())
        for resource in (resource for resource in resources if resource.key in configured):
            if resource.key not in own:
                message = Message("skills.plugin_in_config", id=resource.key, kind=collection.kind)
                faults = [(message, partial(config.forget, resource.key))]
            else:
                faults = list(_out_of_step(resource, config)) if resource.place.layer == "runtime" else []
            for message, mend in faults:
                problem = Problem("warning", message, config.path, config.line_of(resource.key))
                yield Mismatch(resource, problem, mend)


def _out_of_step(resource: Resource, config: InstanceConfig) -> Iterator[tuple[Message, partial[None]]]:
    key = resource.key
    switches, membership = config.switches(key), config.membership(key)
    injected = switches.get("auto_inject")
    if injected is not None and membership.get("auto_inject", injected) != injected:
        yield (
            Message("skills.sections_disagree", id=key),
            partial(config.set_switch, key, "auto_inject", injected),
        )
    for name, value in declared_switches(resource).items():
        if switches.get(name, value) != value:
            message = Message("skills.frontmatter_disagrees", id=key, setting=name)
            yield message, partial(config.set_switch, key, name, value)
    known = {group["id"] for group in config.groups}
    if unknown := [group for group in config.groups_of(key) if group not in known]:
        kept = [group for group in config.groups_of(key) if group in known]
        message = Message("skills.unknown_group", id=key, groups=", ".join(unknown), kind=config.kind)
        yield message, partial(config.set_groups, key, kept)


def plan_fix(collection: Resources) -> Plan:
    found = list(mismatches(collection))
    mended = [*map(ghost_problem, collection.ghosts), *(mismatch.problem for mismatch in found)]
    plan = Plan(Message("skills.fixed", count=len(mended)) if mended else Message("skills.nothing_to_fix"))
    for ghost in collection.ghosts:
        ghost.config.forget(ghost.key)
    for mismatch in found:
        mismatch.mend()
    for config in collection.configs.values():
        config.save(plan)
    plan.result["fixed"] = [problem.to_json() for problem in mended]
    return plan


def clashes(collection: Resources) -> Iterator[Finding]:
    """One id twice for one tool. A runtime copy of a core skill is no clash: that is how core is installed."""
    rivals: dict[object, list[Resource]] = defaultdict(list)
    for resource in collection.everything:
        place = resource.place
        if resource.kind == "skills" or place.instance:  # other tools load every rule, whatever its name
            name = resource.key if place.instance or place.support.names_by_folder else resource.name
            rivals[place.tool, place.instance, place.layer == "core", name].append(resource)
    for same in rivals.values():
        for resource in same:
            real = os.path.realpath(resource.path)
            if other := next((r for r in same if os.path.realpath(r.path) != real), None):
                yield resource, _clash(resource, other)
    if collection.kind == "rules":
        yield from _contradictions(collection.resources)


def _contradictions(rules: list[Resource]) -> Iterator[Finding]:
    """Between two rules, reported on both."""
    stated = [
        (rule, line, text)
        for rule in rules
        if rule.place.layer != "core"
        for line, text in _requirements(rule)
    ]
    standing = answered()
    for a, b, _ in related_pairs([text for _, _, text in stated], policy=CONTRADICTIONS):
        if stated[a][0] is not stated[b][0]:
            yield from _contradiction(stated[a], stated[b], standing)


def _contradiction(one: Stated, other: Stated, standing: set[str]) -> Iterator[Finding]:
    if (key := pair_key(one[2], other[2])) not in standing:
        for (resource, line, _), (rival, _, text) in ((one, other), (other, one)):
            message = Message("judgement.contradicts", other=rival.id, text=text, pair=key)
            yield resource, Problem("warning", message, resource.path, line)


def _clash(resource: Resource, other: Resource) -> Problem:
    line = resource.head.line_of("name") or 1
    if resource.place.instance:
        message = Message("skills.duplicate_aborts", id=resource.key, other=other.path)
        return Problem("error", message, resource.path, line)
    hidden = (
        resource.place.support.personal_hides_project
        and resource.place.layer == "project"
        and other.is_personal
    )
    message = Message("skills.shadowed" if hidden else "skills.duplicate", id=resource.key, other=other.path)
    return Problem("warning", message, resource.path, line)


def repeated_requirements(skills: list[Resource], rules: list[Resource]) -> Iterator[Finding]:
    """What a skill and a rule both require, or require the opposite of. Reported on both sides."""
    index, standing = RelatedIndex(), answered()
    stated: dict[str, list[tuple[Resource, int]]] = defaultdict(list)
    for rule in rules if skills else ():
        for line, sentence in _requirements(rule):
            stated[sentence].append((rule, line))
            index.add(sentence)
    for skill in skills if stated else ():
        if OWN_SKILL_MARK in skill.document.text:  # its rules are about using ustht
            continue
        if skill.place.layer == "core":  # its runtime copy is the one that is loaded
            continue
        for line, sentence in _requirements(skill, also=stated):
            related = index.related(sentence, _SKILL_AND_RULE)
            for text in (text for text, how in related if how.kind == "conflict"):
                yield from _contradiction((skill, line, sentence), (*stated[text][0], text), standing)
            same = [text for text, relation in related if relation.kind == "duplicate"]
            for rule, rule_line in stated[same[0]] if same else ():
                in_rule = Message("skills.also_in_rule", id=rule.id, text=sentence)
                in_skill = Message("skills.also_in_skill", id=skill.id, text=same[0])
                yield skill, Problem("warning", in_rule, skill.path, line)
                yield rule, Problem("warning", in_skill, rule.path, rule_line)


def _requirements(resource: Resource, also: Container[str] = ()) -> list[tuple[int, str]]:
    found = list(prose_sentences(resource.lines, resource.body_start))
    all_count = resource.kind == "rules" and len(found) <= _SHORT_RULE_SENTENCES
    return [
        (line, text)
        for line, text in found
        if len(text) <= _LONGEST_REQUIREMENT
        and not text.endswith((":", "："))  # only introduces a list
        and (all_count or text in also or wording.is_requirement(text))
    ]


def strays(collection: Resources) -> Iterator[Problem]:
    """What lies in a tool's skills folder without being a skill, and so is passed over without a word."""
    own = [
        place for place in collection.places if not place.is_agents_plugin
    ]  # a manifest may name any folder
    holding: set[Path] = {above for r in collection.everything for above in (r.path, *r.path.parents)}
    for folder in dict.fromkeys(place.folder for place in own if collection.kind == "skills"):
        for path in (folder / name for name in names_in(Path(os.path.realpath(folder)))):
            if path in holding or path.name.startswith((".", "_", "README")):
                continue
            if os.path.islink(path) and not os.path.exists(path):
                yield Problem("warning", Message("library.broken_symlink", path=short_path(path, None)), path)
            elif path.suffix == ".md" or (os.path.isdir(path) and _is_own_content(path)):
                yield Problem("warning", Message("skills.not_a_skill"), path)


def _is_own_content(folder: Path) -> bool:
    """A second link to a skill that is listed already is no stray, and nor is an empty folder."""
    return bool(names_in(folder)) and not os.path.exists(folder / "SKILL.md")
