"""Creating a skill or rule, in the place and the format of the tool that the project uses.

A *resource* is a skill or rule, and a *place* is a folder that one tool reads them from. An *instance* is an
installation of the agent framework DeterminFlow, whose *runtime* folder holds its editable ones.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.registry import LIBRARY_AGENTS
from ustht_tui.config.places import template
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import as_document
from ustht_tui.library.frontmatter import scalar
from ustht_tui.library.names import is_valid_name, name_from, refuse_device_name, title_from
from ustht_tui.library.skills import places
from ustht_tui.library.skills.collection import Resources, name_uniquely, require_writable
from ustht_tui.library.skills.editing import body_lines, description_line, vet
from ustht_tui.library.skills.instance_config import InstanceConfig
from ustht_tui.library.skills.places import OTHER, Instance, Kind, Place
from ustht_tui.library.skills.resource import RULE_FILE, SKILL_FILE, Resource
from ustht_tui.messages import Message, Refusal, current_language, say


def plan_new(
    collection: Resources,
    name: str,
    description: str | None = None,
    text: str | None = None,
    tool: str | None = None,
    paths: Sequence[str] = (),
) -> Plan:
    """Plan a new skill or rule, for `tool` if one is given. Without a text, it gets a template to fill in.

    A rule is limited to `paths`, where its place has a way to say that.
    """
    refuse_device_name(name)
    if not is_valid_name(name):
        raise Refusal("skills.refused_name", name=name, example=name_from(name) or "release-notes")
    place = _place_for_new(collection, tool)
    path = _main_file(collection, place, name)
    if not text or not text.strip():
        text = _template_text(collection.kind, name)
    body = body_lines(text)
    description = description_line(description or "")
    document = read_document(path)
    if path.name == AGENTS_FILE:
        lines = _with_section(document, name, description, body)
    else:
        _require_unused(collection, place, name, document)
        lines = [*_frontmatter(collection.kind, place, path, name, description, paths), *body]

    before = next((resource for resource in collection.resources if resource.path == path), None)
    after = Resource(collection.kind, place, as_document(path, lines))
    require_writable(after)
    others = [resource for resource in collection.resources if resource is not before]
    name_uniquely([*others, after])  # gives it the id that it will have
    shown = short_path(path, collection.settings.project)
    plan = Plan(Message(f"skills.created_{collection.kind}", id=after.id, path=shown))
    plan.edit(document).set_lines(lines)
    vet(plan, collection, before, after)
    if place.instance:
        config = collection.configs.get(place.instance) or InstanceConfig(place.instance, collection.kind)
        config.enrol(name)
        config.save(plan)
        plan.notices.append(Message("skills.reload"))
    plan.result.update(id=after.id, path=str(path), tool=place.tool)
    return plan


def _place_for_new(collection: Resources, tool: str | None) -> Place:
    """Choose where a new resource goes: by the tool and the folder that were named, else by what is in use."""
    root = collection.root
    instance = collection.instance
    project = root or collection.settings.project
    works_in_instance = instance and (root or instance.root == project)
    if tool == "determinflow" or (not tool and works_in_instance):
        return _runtime_place(collection)
    if root and not places.is_project(root):
        place = _place_in_named(collection.kind, root)
        if tool and place.tool == OTHER:
            return place._replace(tool=tool)
        return place
    in_project = places.project_places(collection.kind, project)
    if tool:
        for place in in_project:
            if place.tool == tool:
                return place
        raise Refusal("skills.no_rules_folder", tool=places.TOOL_NAMES[tool], name=tool)
    # A folder that came with the repository may be for an agent that this person doesn't have.
    in_project = [
        place for place in in_project if os.path.isdir(LIBRARY_AGENTS[place.tool].home)
    ] or in_project
    for place in in_project:
        if place.folder != project and os.path.isdir(place.folder):
            return place
    if instance:
        return instance.runtime(collection.kind)
    if not root and collection.named_folders:
        return _place_in_named(collection.kind, collection.named_folders[0])
    return in_project[0]


def _runtime_place(collection: Resources) -> Place:
    """Return the runtime folder of the DeterminFlow instance in use, or of a new one in the named folder."""
    root = collection.root
    if collection.instance:
        place = collection.instance.runtime(collection.kind)
    elif root:
        place = Instance.at(root).runtime(collection.kind)
    else:
        raise Refusal("skills.no_instance")
    if root and not place.folder.is_relative_to(root):
        raise Refusal("skills.only_runtime", path=place.folder)
    return place


def _place_in_named(kind: Kind, folder: Path) -> Place:
    """Return the place that a new file would have in a folder that the person named."""
    return places.place_of(kind, folder / "new", folder)


def _main_file(collection: Resources, place: Place, name: str) -> Path:
    """Choose the new resource's path. Where the tool is unknown, a rule takes the form of its neighbours."""
    folder = place.folder
    if collection.root and collection.root.is_relative_to(folder):
        folder = collection.root
    if collection.kind == "skills":
        return folder / name / SKILL_FILE
    if place.has_rules_in_one_file:
        return folder / AGENTS_FILE
    neighbours = []
    if place.tool == OTHER:
        neighbours = [rule.path for rule in collection.resources if rule.place.folder == place.folder]
    if place.instance or any(path.name == RULE_FILE for path in neighbours):
        return folder / name / RULE_FILE
    if place.support.has_mdc_rules or any(path.suffix == ".mdc" for path in neighbours):
        return folder / f"{name}.mdc"
    return folder / f"{name}.md"


def _require_unused(collection: Resources, place: Place, name: str, document: Document) -> None:
    """Refuse if the same tool has a resource of this name, or the file exists."""
    for resource in collection.everything:
        same_tool = resource.place.tool == place.tool and resource.place.instance == place.instance
        if same_tool and resource.key == name:
            raise Refusal("skills.taken", id=name, path=resource.path)
    if os.path.lexists(document.path):
        raise Refusal("files.exists", path=document.path)


def _template_text(kind: Kind, name: str) -> str:
    text = template(f"{kind.removesuffix('s')}.{current_language()}.md")
    return text.replace("{title}", title_from(name))


def _frontmatter(
    kind: Kind, place: Place, path: Path, name: str, description: str, paths: Sequence[str]
) -> list[str]:
    """Write the frontmatter of a new file, with a description made from its name if it has none."""
    if kind == "skills" and not description:
        description = say("skills.starter_description", topic=name.replace("-", " "))
    description_key = f"description: {scalar(description or title_from(name))}"
    if path.suffix == ".mdc" and paths:
        return ["---", description_key, f"globs: {','.join(paths)}", "alwaysApply: false", "---", ""]
    if path.suffix == ".mdc":
        return ["---", description_key, "alwaysApply: true", "---", ""]
    scope = []
    if kind == "rules" and paths and place.support.rule_scope_key:
        scope = [f"{place.support.rule_scope_key}:", *(f"  - {scalar(glob)}" for glob in paths)]
    return ["---", f"name: {scalar(name)}", description_key, *scope, "---", ""]


def _with_section(document: Document, name: str, description: str, body: list[str]) -> list[str]:
    """Return the lines of a file that holds all of a tool's rules, with a section for the new one."""
    lines = list(document.lines())
    heading = f"## {title_from(name)}"
    if heading in lines:
        raise Refusal("skills.taken", id=name, path=document.path)
    if lines and lines[-1].strip():
        lines.append("")
    lines += [heading, ""]
    if description and description not in " ".join(body):
        lines += [description, ""]
    return lines + body
