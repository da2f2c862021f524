"""A new skill or rule, in the place and the format of the tool that the project uses."""

import os
from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.config.places import template
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import as_document
from ustht_tui.library.frontmatter import scalar
from ustht_tui.library.names import is_valid_name, name_from, title_from
from ustht_tui.library.skills import places
from ustht_tui.library.skills.collection import Resources, name_uniquely
from ustht_tui.library.skills.editing import body_lines, description_line, vet
from ustht_tui.library.skills.instance_config import InstanceConfig
from ustht_tui.library.skills.places import OTHER, Instance, Place
from ustht_tui.library.skills.resource import RULE_FILE, SKILL_FILE, Resource
from ustht_tui.messages import Message, Refusal, current_language, say


def plan_new(
    collection: Resources,
    name: str,
    description: str | None = None,
    text: str | None = None,
    tool: str | None = None,
) -> Plan:
    if not is_valid_name(name):
        raise Refusal("skills.refused_name", name=name, example=name_from(name) or "release-notes")
    place = _home(collection, tool)
    path = _main_file(collection, place, name)
    body = body_lines(text if text and text.strip() else _starter(collection, name))
    description = description_line(description or "")
    document = read_document(path)
    if path.name == AGENTS_FILE:
        lines = _with_section(document, name, description, body)
    else:
        _require_unused(collection, place, name, document)
        lines = [*_frontmatter(collection, place, name, description), *body]
    before = next((resource for resource in collection.resources if resource.path == path), None)
    after = Resource(collection.kind, place, as_document(path, lines))
    if reason := after.read_only:
        raise Refusal(reason.code, **reason.values)
    name_uniquely([*(resource for resource in collection.resources if resource is not before), after])
    plan = Plan(
        Message(
            f"skills.created_{collection.kind}",
            id=after.id,
            path=short_path(path, collection.settings.project),
        )
    )
    plan.edit(document).set_lines(lines)
    vet(plan, collection, before, after)
    if place.instance:
        config = collection.configs.get(place.instance) or InstanceConfig(place.instance, collection.kind)
        config.enrol(name)
        config.save(plan)
        plan.notices.append(Message("skills.reload"))
    plan.result.update(id=after.id, path=str(path), tool=place.tool)
    return plan


def _home(collection: Resources, tool: str | None) -> Place:
    kind, root, instance = collection.kind, collection.root, collection.instance
    project = root or collection.settings.project
    if tool == "determinflow" or (not tool and instance and (root or instance.root == project)):
        if not (instance or root):
            raise Refusal("skills.no_instance")
        place = (instance or Instance.at(project)).runtime(kind)
        if root and not place.folder.is_relative_to(root):
            raise Refusal("skills.only_runtime", path=place.folder)
        return place
    if root and not places.is_project(root):
        found = places.place_of(kind, root / "new", root)
        return found._replace(tool=tool) if tool and found.tool == OTHER else found
    in_project = places.project_places(kind, project)
    if tool and all(place.tool != tool for place in in_project):
        raise Refusal("skills.no_rules_folder", tool=places.TOOL_NAMES[tool], name=tool)
    if tool:
        return next(place for place in in_project if place.tool == tool)
    for place in in_project:
        if place.folder != project and os.path.isdir(place.folder):
            return place
    if instance:
        return instance.runtime(kind)
    if not root and collection.named_folders:
        return places.place_of(kind, collection.named_folders[0] / "new", collection.named_folders[0])
    return in_project[0]


def _main_file(collection: Resources, place: Place, name: str) -> Path:
    folder = (
        collection.root if collection.root and collection.root.is_relative_to(place.folder) else place.folder
    )
    if collection.kind == "skills":
        return folder / name / SKILL_FILE
    if place.has_rules_in_one_file:
        return folder / AGENTS_FILE
    neighbours = [
        r.path for r in collection.resources if place.tool == OTHER and r.place.folder == place.folder
    ]
    if place.instance or any(path.name == RULE_FILE for path in neighbours):
        return folder / name / RULE_FILE
    as_mdc = place.support.has_mdc_rules or any(path.suffix == ".mdc" for path in neighbours)
    return folder / f"{name}.{'mdc' if as_mdc else 'md'}"


def _require_unused(collection: Resources, place: Place, name: str, document: Document) -> None:
    for resource in collection.everything:
        if resource.key == name and (resource.place.tool, resource.place.instance) == (
            place.tool,
            place.instance,
        ):
            raise Refusal("skills.taken", id=name, path=resource.path)
    if os.path.lexists(document.path):
        raise Refusal("files.exists", path=document.path)


def _starter(collection: Resources, name: str) -> str:
    return template(f"{collection.kind[:-1]}.{current_language()}.md").replace("{title}", title_from(name))


def _frontmatter(collection: Resources, place: Place, name: str, description: str) -> list[str]:
    if collection.kind == "skills":
        description = description or say("skills.starter_description", topic=name.replace("-", " "))
    described = f"description: {scalar(description or title_from(name))}"
    if collection.kind == "rules" and _main_file(collection, place, name).suffix == ".mdc":
        return ["---", described, "alwaysApply: true", "---", ""]
    return ["---", f"name: {scalar(name)}", described, "---", ""]


def _with_section(document: Document, name: str, description: str, body: list[str]) -> list[str]:
    """The lines of a file that holds all of a tool's rules, with a section for the new one."""
    lines, heading = document.lines(), f"## {title_from(name)}"
    if heading in lines:
        raise Refusal("skills.taken", id=name, path=document.path)
    gap = [""] if lines and lines[-1].strip() else []
    about = [description, ""] if description and description not in " ".join(body) else []
    return [*lines, *gap, heading, "", *about, *body]
