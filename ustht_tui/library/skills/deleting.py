"""Deleting a skill or rule, or one of its support files."""

import os
from collections.abc import Iterator
from pathlib import Path

from ustht_tui.agents.registry import INSTRUCTION_FILES, KNOWN_AGENTS
from ustht_tui.files.depth import MAX_DEPTH, walk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import require_no_link
from ustht_tui.library.batch import for_all
from ustht_tui.library.skills.collection import Ghost, Resources, require_writable
from ustht_tui.library.skills.editing import existing_support_file, finished, note_references
from ustht_tui.library.skills.instance_config import InstanceConfig
from ustht_tui.library.skills.places import Kind
from ustht_tui.library.skills.provision import copies_of
from ustht_tui.library.skills.resource import Resource
from ustht_tui.messages import Message


def plan_delete(collection: Resources, typed: list[str]) -> Plan:
    """Plan to delete skills or rules with their files and settings, and list the lines that still mention them.

    For a `Ghost`, which is an id whose files are gone already, only the settings are deleted.
    """
    by_id = {}
    for one in typed:
        found = collection.find_any(one, whole=True)
        by_id[found.id] = found
    chosen = list(by_id.values())
    plan = Plan(Message("files.some_change"))
    configs: list[InstanceConfig] = []
    for found in chosen:
        config: InstanceConfig | None
        if isinstance(found, Ghost):
            config = found.config
            config.forget(found.key)
            plan.summary = Message("skills.forgot", id=found.key)
            plan.result.update(id=found.id, path=str(config.path))
        else:
            require_writable(found)
            _delete_files(plan, collection, found)
            config = collection.config_of(found)
            # Resources with one key share their settings, which stay until the last of them goes.
            if config and all(namesake in chosen for namesake in _namesakes(collection, found)):
                config.forget(found.key)
            plan.result.update(id=found.id, path=str(found.path))
        if config and config not in configs:
            configs.append(config)
    for config in configs:
        config.save(plan)
        plan.notices.append(Message("skills.reload"))
    prompts = (file for file in _prompt_files(collection, configs) if not plan.touches(file))
    note_references(plan, [found.key for found in chosen], prompts)
    return for_all(plan, list(by_id), Message("library.deleted_several", count=len(chosen)))


def _namesakes(collection: Resources, resource: Resource) -> list[Resource]:
    """List the resources with this one's key in this one's place, itself included."""
    return [
        other
        for other in collection.everything
        if other.key == resource.key and other.place == resource.place
    ]


def _delete_files(plan: Plan, collection: Resources, resource: Resource) -> None:
    """Plan to delete a skill's or rule's files. Links, and other skills or rules inside its folder, stay."""
    folder = resource.path.parent
    require_no_link(resource.path)
    files = [resource.path]
    if resource.has_folder:
        require_no_link(folder)
        nested = _files_of_nested(collection, resource)
        files += [path for path in resource.support_files if path not in nested and not path.is_symlink()]
    plan.summary = Message(f"skills.deleted_{resource.kind}", id=resource.id)
    for path in files:
        plan.delete(read_document(path))
    if resource.has_folder:
        folder_goes = _prune(plan, folder, set(files))
        if not folder_goes:
            shown = short_path(folder, collection.settings.project)
            plan.notices.append(Message("skills.left_behind", path=shown))
    if copies_of(resource):
        plan.notices.append(Message("skills.comes_back", id=resource.key))


def _files_of_nested(collection: Resources, resource: Resource) -> set[Path]:
    """Collect the files of the other resources that lie inside this one's folder."""
    prefix = f"{resource.path.parent}{os.sep}"
    files = set()
    for other in collection.everything:
        if other is not resource and str(other.path).startswith(prefix):
            files.add(other.path)
            files.update(other.support_files)
    return files


def plan_remove_file(collection: Resources, typed: str, name: str) -> Plan:
    """Plan to delete one file beside a skill's or rule's main file, even outside the usual subfolders."""
    resource = collection.find_writable(typed)
    document = existing_support_file(resource, name)
    name = resource.name_of(document.path)
    plan = Plan(Message("skills.removed_file", id=resource.id, name=name))
    plan.delete(document)
    if document.path.parent != resource.path.parent:
        _prune(plan, document.path.parent, {document.path})
    note_references(plan, [name], [resource.path])
    if any(copy.runtime.path == document.path for copy in copies_of(resource)):
        plan.notices.append(Message("skills.comes_back", id=name))
    return finished(plan, resource, document.path)


def _prune(plan: Plan, folder: Path, deleted: set[Path]) -> bool:
    """Plan to remove the folders that are empty without the `deleted` files. Returns whether `folder` is one.

    Folders that were empty before stay, since a git clone needs its own.
    """
    kept: list[Path] = []
    for here, folders, names in walk(folder):
        at_limit = len(here.parts) - len(folder.parts) >= MAX_DEPTH
        kept += (here / name for name in names)
        kept += (here / name for name in folders if at_limit or (here / name).is_symlink())
    occupied = {parent for path in kept if path not in deleted for parent in path.parents}
    for emptied in {parent for path in deleted for parent in path.parents} - occupied:
        if emptied.is_relative_to(folder):
            plan.prune(emptied)
    return folder not in occupied


def _prompt_files(collection: Resources, configs: list[InstanceConfig]) -> Iterator[Path]:
    """List the files that may tell an agent to use a resource."""
    for config in configs:
        yield from config.neighbours()
    project = collection.root or collection.settings.project
    yield from (project / name for name in INSTRUCTION_FILES)
    for agent in KNOWN_AGENTS.values():
        for pattern in agent.skills.prompt_files:
            yield from sorted(project.glob(pattern))
    other_kind: Kind = "rules" if collection.kind == "skills" else "skills"
    others = Resources(other_kind, collection.settings, collection.root)
    for resource in [*collection.resources, *others.resources]:
        if resource.place.layer != "core":
            yield resource.path
