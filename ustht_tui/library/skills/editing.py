"""Changing and deleting a skill or rule, and its support files."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from ustht_tui.agents.tools import INSTRUCTION_FILES
from ustht_tui.files import disk
from ustht_tui.files.depth import MAX_DEPTH, walk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document, read_document, split_lines
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in, require_no_link
from ustht_tui.library.batch import for_all
from ustht_tui.library.frontmatter import set_value
from ustht_tui.library.skills import scan
from ustht_tui.library.skills.checks import check, hazards
from ustht_tui.library.skills.collection import Ghost, Resources
from ustht_tui.library.skills.instance_config import InstanceConfig
from ustht_tui.library.skills.provision import copies_of
from ustht_tui.library.skills.resource import MAX_SUPPORT_BYTES, SUPPORT_FOLDERS, Resource
from ustht_tui.messages import Message, Problem, Refusal

_NEVER_WRITTEN = ("skills.long_description",)  # a warning in some tools, but outside the standard


def body_lines(text: str) -> list[str]:
    return [line.rstrip("\r\n") for line in split_lines(text.strip("\r\n"))]


def description_line(text: str) -> str:
    return " ".join(text.split())


def vet(plan: Plan, collection: Resources, before: Resource | None, after: Resource) -> None:
    """Refuse a change after which the tool wouldn't load the resource, and pass on new warnings."""
    project = collection.settings.project
    known = Counter(problem.message.code for problem in check(before, project)) if before else Counter[str]()
    for problem in check(after, project):
        known[problem.message.code] -= 1
        if known[problem.message.code] >= 0:
            continue
        if problem.severity == "error" or problem.message.code in _NEVER_WRITTEN:
            raise Refusal("skills.would_break", id=after.id, cause=problem.message)
        plan.notices.append(problem.message)
    _require_scan_passes(after, before.lines if before else [], after.lines)


def _require_scan_passes(resource: Resource, before: list[str], after: list[str]) -> None:
    if resource.place.instance:
        known = {words for _, words in scan.rejected(before)}
        for line, words in scan.rejected(after):
            if words not in known:
                raise Refusal("skills.scan_rejects", id=resource.id, line=line, words=words)


def rewrite(plan: Plan, collection: Resources, resource: Resource, lines: list[str]) -> None:
    """Give the main file these lines."""
    change = plan.edit(resource.document)
    change.set_lines(lines)
    if change.is_empty:
        return
    after = Resource(resource.kind, resource.place, Document(resource.path, change.result()))
    after.id = resource.id
    if resource.place.instance and after.key not in (resource.key, resource.path.parent.name):
        raise Refusal("skills.name_is_id", id=resource.id)
    vet(plan, collection, resource, after)
    _note_customising(plan, resource, resource.path)


def _note_customising(plan: Plan, resource: Resource, path: Path) -> None:
    for copy in copies_of(resource):
        if copy.runtime.path == path and copy.state != "customised":
            plan.notices.append(Message("skills.now_customised", name=copy.name))


def finished(plan: Plan, resource: Resource, path: Path | None = None) -> Plan:
    plan.result.update(id=resource.id, path=str(path or resource.path))
    if not plan.changes:
        plan.summary = Message("skills.unchanged", id=resource.id)
    elif resource.place.instance:
        plan.notices.append(Message("skills.reload"))
    return plan


def plan_edit(collection: Resources, typed: str, description: str | None, text: str | None) -> Plan:
    resource = collection.find_writable(typed)
    lines = resource.document.lines()
    if text is not None:
        gap = [""] if resource.head.present and not resource.body.partition("\n")[0].strip() else []
        lines = [*lines[: resource.body_start], *gap, *body_lines(text)]
    if description is not None and description_line(description) != description_line(resource.description):
        if resource.is_agents_file:
            raise Refusal("skills.no_description_here")
        lines = set_value(lines, ("description",), description_line(description))
    plan = Plan(Message("skills.edited", id=resource.id))
    rewrite(plan, collection, resource, lines)
    return finished(plan, resource)


def patched(document: Document, old: str, new: str) -> list[str]:
    if document.refusal:
        raise document.refusal
    if not old:
        raise Refusal("skills.empty_match")
    text = "".join(f"{line}\n" for line in document.lines())
    old, new = (part.replace("\r\n", "\n") for part in (old, new))
    matches = sum(1 for _ in re.finditer(f"(?={re.escape(old)})", text))  # overlapping ones too
    if matches != 1:
        code = "skills.many_matches" if matches else "skills.no_match"
        raise Refusal(code, count=matches, path=document.path)
    return text.replace(old, new).removesuffix("\n").split("\n")


def plan_patch(collection: Resources, typed: str, old: str, new: str, file: str | None = None) -> Plan:
    resource = collection.find_writable(typed)
    document = _existing_support_file(resource, file) if file else resource.document
    plan = Plan(Message("skills.patched", id=resource.id))
    change = plan.edit(document)  # first, so that a file that can't be read is refused as such
    lines = patched(document, old, new)
    change.open_end = change.was_open_ended
    if file:
        change.set_lines(lines)
        _vet_support_file(plan, resource, document, lines)
    else:
        rewrite(plan, collection, resource, lines)
    return finished(plan, resource, document.path)


def _support_path(resource: Resource, name: str) -> Path:
    inside = PurePosixPath(name.replace("\\", "/"))
    if inside.is_absolute() or ".." in inside.parts or "\0" in name or not inside.parts:
        raise Refusal("skills.bad_support_path", name=name)
    folder = Path(os.path.realpath(resource.path.parent))
    disk.confine(folder / inside, folder)
    return resource.path.parent / inside


def _existing_support_file(resource: Resource, name: str) -> Document:
    path = _support_path(resource, name)
    if path not in resource.support_files:
        raise Refusal("skills.no_such_file", id=resource.id, name=name)
    return read_document(path)


def _vet_support_file(plan: Plan, resource: Resource, document: Document, lines: list[str]) -> None:
    if len(plan.edit(document).result() or b"") > MAX_SUPPORT_BYTES:
        raise Refusal("skills.large_file", name=resource.name_of(document.path))
    if plan.changes:
        _require_scan_passes(resource, document.lines(), lines)
        known = [message for message, _ in hazards(document.lines())]
        plan.notices += (message for message, _ in hazards(lines) if message not in known)
        _note_customising(plan, resource, document.path)


def plan_write_file(collection: Resources, typed: str, name: str, text: str) -> Plan:
    resource = collection.find_writable(typed)
    path = _support_path(resource, name)
    folder, _, rest = resource.name_of(path).partition("/")
    if folder not in SUPPORT_FOLDERS or not rest:
        raise Refusal("skills.bad_support_path", name=name)
    document = read_document(path)
    plan = Plan(Message("skills.wrote_file", id=resource.id, name=resource.name_of(path)))
    plan.write(document, text)
    change = plan.edit(document)
    change.open_end = not text.endswith(("\n", "\r"))
    if text.startswith("#!"):
        change.mode = 0o755
    _vet_support_file(plan, resource, document, text.splitlines())
    return finished(plan, resource, path)


def plan_remove_file(collection: Resources, typed: str, name: str) -> Plan:
    """A misplaced file can be removed too, although it can't be written."""
    resource = collection.find_writable(typed)
    document = _existing_support_file(resource, name)
    name = resource.name_of(document.path)
    plan = Plan(Message("skills.removed_file", id=resource.id, name=name))
    plan.delete(document)
    if document.path.parent != resource.path.parent:
        _prune(plan, document.path.parent, {document.path})
    note_references(plan, [name], [resource.path])
    if any(copy.runtime.path == document.path for copy in copies_of(resource)):
        plan.notices.append(Message("skills.comes_back", id=name))
    return finished(plan, resource, document.path)


def drop_byte_order_marks(plan: Plan, collection: Resources) -> list[Problem]:
    """From the files that a tool drops for having one."""
    mended = []
    for resource in collection.resources:
        document = resource.document
        if document.encoding.bom and document.encoding.name == "utf-8" and not resource.read_only:
            for problem in check(resource, collection.settings.project):
                if problem.message.code == "skills.bom":
                    plan.convert_to_utf8(document)
                    mended.append(problem)
    return mended


def plan_delete(collection: Resources, typed: list[str]) -> Plan:
    chosen = list(
        {found.id: found for found in (collection.find_any(one, whole=True) for one in typed)}.values()
    )
    plan, configs = Plan(Message("files.some_change")), list[InstanceConfig]()
    for found in chosen:
        config: InstanceConfig | None
        if isinstance(found, Ghost):
            plan.summary, config, path = (
                Message("skills.forgot", id=found.key),
                found.config,
                found.config.path,
            )
            config.forget(found.key)
        else:
            _delete_files(plan, collection, collection.find_writable(found.id))
            config, path = collection.config_of(found), found.path
            twins = [r for r in collection.everything if (r.key, r.place) == (found.key, found.place)]
            if config and all(twin in chosen for twin in twins):
                config.forget(found.key)
        configs += [config] if config and config not in configs else []
        plan.result.update(id=found.id, path=str(path))
    for config in configs:
        config.save(plan)
        plan.notices.append(Message("skills.reload"))
    prompts = (file for file in _prompts(collection, configs) if not plan.touches(file))
    note_references(plan, [found.key for found in chosen], prompts)
    return for_all(
        plan, [found.id for found in chosen], Message("library.deleted_several", count=len(chosen))
    )


def _delete_files(plan: Plan, collection: Resources, resource: Resource) -> None:
    folder = resource.path.parent
    for path in (resource.path, *([folder] if resource.has_folder else [])):
        require_no_link(path)
    plan.summary = Message(f"skills.deleted_{resource.kind}", id=resource.id)
    inner = [
        other
        for other in collection.everything
        if other is not resource and str(other.path).startswith(f"{folder}{os.sep}")
    ]
    theirs = {path for other in inner if resource.has_folder for path in (other.path, *other.support_files)}
    files = [resource.path, *(p for p in resource.support_files if p not in theirs and not p.is_symlink())]
    for path in files:
        plan.delete(read_document(path))
    if resource.has_folder and not _prune(plan, folder, set(files)):
        plan.notices.append(
            Message("skills.left_behind", path=short_path(folder, collection.settings.project))
        )
    if copies_of(resource):
        plan.notices.append(Message("skills.comes_back", id=resource.key))


def _prune(plan: Plan, folder: Path, deleted: set[Path]) -> bool:
    """Remove the folders that this empties, and say whether `folder` is one. A clone needs its empty ones."""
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


def _prompts(collection: Resources, configs: list[InstanceConfig]) -> Iterator[Path]:
    """The files that may tell an agent to use a resource."""
    for config in configs:
        yield from config.neighbours()
    project = collection.root or collection.settings.project
    yield from (project / name for name in INSTRUCTION_FILES)
    yield from sorted(project.glob(".claude/agents/*.md"))
    yield from sorted(project.glob(".claude/commands/*.md"))
    other = Resources(
        "rules" if collection.kind == "skills" else "skills", collection.settings, collection.root
    )
    yield from (r.path for r in (*collection.resources, *other.resources) if r.place.layer != "core")


def note_references(plan: Plan, names: list[str], paths: Iterable[Path]) -> None:
    """They are listed and left alone, because only a person can tell what the sentence should say now."""
    mention = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, names))})(?![\w-])", re.ASCII)
    references = plan.result.setdefault("references", [])
    for path in dict.fromkeys(paths):
        document = read_or_stand_in(path)
        named = [name for name in names if name in document.text]
        for number, line in enumerate(document.lines() if named else (), 1):
            # In JSON, a name may follow an escaped line break.
            if any(name in line for name in named) and (found := mention.search(line.replace("\\n", " "))):
                references.append({"path": str(path), "line": number})
                plan.notices.append(
                    Message("skills.still_mentioned", name=found[0], path=path, line=str(number))
                )
