"""Checks across skills and rules: names used twice, repeated requirements, and stray files."""

import os
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import OWN_SKILL_MARK
from ustht_tui.files.diff import short_path
from ustht_tui.files.disk import names_in
from ustht_tui.library.skills import wording
from ustht_tui.library.skills.collection import Resources
from ustht_tui.library.skills.resource import SKILL_FILE, Resource
from ustht_tui.library.weight import as_hint
from ustht_tui.messages import Message, Problem
from ustht_tui.text.judging.policy import PairPolicy
from ustht_tui.text.judging.related import RelatedIndex
from ustht_tui.text.sentences import prose_sentences

_SHORT_RULE_SENTENCES = 3  # in a rule this short, every sentence is the requirement
_LONGEST_REQUIREMENT = 400
_SHARED_FILE = re.compile(r"/([\w.-]+\.md)")
# A duplicate must be closer than among thoughts, since a skill offers so many sentences to match by chance.
_SKILL_AND_RULE = PairPolicy(duplicate_from=0.7, only_sure_conflicts=True, closest=3)

Finding = tuple[Resource, Problem]


class _Statement(NamedTuple):
    """A sentence of a skill or rule."""

    resource: Resource
    line: int
    text: str


def clashes(collection: Resources) -> Iterator[Finding]:
    """Report different files that have one name for one tool.

    A skill that DeterminFlow ships (its `core` layer) doesn't clash with the copy that is installed from it.
    """
    by_name: dict[object, list[Resource]] = defaultdict(list)
    for resource in collection.everything:
        place = resource.place
        if resource.kind == "skills" or place.instance:  # other tools load every rule, whatever its name
            name = resource.key if place.instance or place.support.names_by_folder else resource.name
            by_name[place.tool, place.instance, place.layer == "core", name].append(resource)
    for namesakes in by_name.values():
        for resource in namesakes:
            real = os.path.realpath(resource.path)
            rival = next((other for other in namesakes if os.path.realpath(other.path) != real), None)
            if rival:
                yield resource, _name_clash(resource, rival)


def _name_clash(resource: Resource, other: Resource) -> Problem:
    """Report a name that is used twice: an error in DeterminFlow, and elsewhere a warning."""
    place = resource.place
    line = resource.head.line_of("name") or 1
    if place.instance:
        message = Message("skills.duplicate_aborts", id=resource.key, other=other.path)
        return Problem("error", message, resource.path, line)
    hidden = place.support.personal_hides_project and place.layer == "project" and other.is_personal
    message = Message("skills.shadowed" if hidden else "skills.duplicate", id=resource.key, other=other.path)
    return Problem("warning", message, resource.path, line)


def _warning_at(statement: _Statement, message: Message) -> Finding:
    return statement.resource, Problem("warning", message, statement.resource.path, statement.line)


def repeated_requirements(skills: list[Resource], rules: list[Resource]) -> Iterator[Finding]:
    """Report, on both sides, what a skill and a rule both require."""
    if not skills:
        return
    index = RelatedIndex()
    in_rules: dict[str, list[_Statement]] = defaultdict(list)
    for rule in rules:
        for statement in _requirements(rule):
            in_rules[statement.text].append(statement)
            index.add(statement.text)
    if not in_rules:
        return
    for skill in skills:
        if OWN_SKILL_MARK in skill.document.text:  # its rules are about using ustht
            continue
        if skill.place.layer == "core":  # its runtime copy is the one that is loaded
            continue
        for statement in _requirements(skill, also=in_rules):
            related = index.related(statement.text, _SKILL_AND_RULE)
            duplicates = [text for text, relation in related if relation.kind == "duplicate"]
            if duplicates:
                for in_rule in in_rules[duplicates[0]]:
                    yield from _repetition(statement, in_rule)


def _repetition(in_skill: _Statement, in_rule: _Statement) -> Iterator[Finding]:
    """Warn both a skill and a rule that the other has the same requirement."""
    yield _warning_at(in_skill, Message("skills.also_in_rule", id=in_rule.resource.id, text=in_skill.text))
    yield _warning_at(in_rule, Message("skills.also_in_skill", id=in_skill.resource.id, text=in_rule.text))


def _requirements(resource: Resource, also: Container[str] = ()) -> list[_Statement]:
    """List the sentences that demand or forbid something, and those that are in `also`."""
    sentences = list(prose_sentences(resource.lines, resource.body_start))
    is_short_rule = resource.kind == "rules" and len(sentences) <= _SHORT_RULE_SENTENCES
    found = []
    for line, text in sentences:
        introduces_list = text.endswith((":", "："))
        if introduces_list or len(text) > _LONGEST_REQUIREMENT:
            continue
        if is_short_rule or text in also or wording.is_requirement(text):
            found.append(_Statement(resource, line, text))
    return found


def strays(collection: Resources) -> Iterator[Problem]:
    """Report what lies in a skills folder without being a skill, which the tool passes over without a word."""
    if collection.kind != "skills":
        return
    # Not a plugin's, since its manifest may name any folder.
    folders = [place.folder for place in collection.places if not place.is_agents_plugin]
    in_use: set[Path] = set()
    shared: set[str] = set()  # the files that a skill has the agent read
    for resource in collection.everything:
        shared.update(_SHARED_FILE.findall(resource.body))
        in_use.add(resource.path)
        in_use.update(resource.path.parents)
    for folder in dict.fromkeys(folders):
        for name in names_in(Path(os.path.realpath(folder))):
            path = folder / name
            if path in in_use or name.startswith((".", "_", "README")):
                continue
            if os.path.islink(path) and not os.path.exists(path):
                shown = short_path(path, collection.settings.project)
                yield Problem("warning", Message("library.broken_symlink", path=shown), path)
            elif path.suffix == ".md" and not path.stem.isupper() and name not in shared:
                yield Problem("warning", Message("skills.not_a_skill"), path)
            elif path.suffix == ".md" or _is_stray_folder(path):  # often what several skills share
                yield as_hint(Problem("warning", Message("skills.not_a_skill"), path))


def _is_stray_folder(path: Path) -> bool:
    """Whether it is a folder with content but no SKILL.md. With one, it is a second link to a listed skill."""
    return os.path.isdir(path) and bool(names_in(path)) and not os.path.exists(path / SKILL_FILE)
