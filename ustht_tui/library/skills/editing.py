"""Editing a skill or rule and its support files, without making its tool reject it.

A *resource* is a skill or rule, and `typed` is its id as the person typed it. `place.instance` is set if it belongs
to the agent framework DeterminFlow, which installs editable copies of its built-in (*core*) skills.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from ustht_tui.files import disk
from ustht_tui.files.document import Document, read_document, split_lines
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.frontmatter import set_value
from ustht_tui.library.skills import scan
from ustht_tui.library.skills.checks import check, hazards
from ustht_tui.library.skills.collection import Resources
from ustht_tui.library.skills.provision import copies_of
from ustht_tui.library.skills.resource import MAX_SUPPORT_BYTES, SUPPORT_FOLDERS, Resource
from ustht_tui.messages import Message, Problem, Refusal

_ALWAYS_REFUSED = ("skills.long_description",)  # a warning in some tools, but outside the standard
_EXECUTABLE = 0o755


def body_lines(text: str) -> list[str]:
    """Split a text into lines, without the empty ones at either end."""
    return [line.rstrip("\r\n") for line in split_lines(text.strip("\r\n"))]


def description_line(text: str) -> str:
    """Put a text on one line."""
    return " ".join(text.split())


def vet(plan: Plan, collection: Resources, before: Resource | None, after: Resource) -> None:
    """Refuse a change after which the tool wouldn't load the resource, and add new warnings to the plan."""
    project = collection.settings.project
    old_problems: Counter[str] = Counter()
    if before:
        old_problems.update(problem.message.code for problem in check(before, project))
    for problem in check(after, project):
        code = problem.message.code
        if old_problems[code]:
            old_problems[code] -= 1
        elif problem.severity == "error" or code in _ALWAYS_REFUSED:
            raise Refusal("skills.would_break", id=after.id, cause=problem.message)
        else:
            plan.notices.append(problem.message)
    _require_scan_passes(after, before.lines if before else [], after.lines)


def _require_scan_passes(resource: Resource, before: list[str], after: list[str]) -> None:
    """In a DeterminFlow instance, refuse a change that adds words which its security scan rejects."""
    if not resource.place.instance:
        return
    known = {words for _, words in scan.rejected(before)}
    for line, words in scan.rejected(after):
        if words not in known:
            raise Refusal("skills.scan_rejects", id=resource.id, line=line, words=words)


def rewrite(plan: Plan, collection: Resources, resource: Resource, lines: list[str]) -> None:
    """Add to the plan that the resource's main file gets these lines, after vetting them."""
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
    """Add a notice if changing this file turns a copy of a core skill into a customised one."""
    for copy in copies_of(resource):
        if copy.runtime.path == path and copy.state != "customised":
            plan.notices.append(Message("skills.now_customised", name=copy.name))


def finished(plan: Plan, resource: Resource, path: Path | None = None) -> Plan:
    """Fill in the plan's result, and say if nothing changes or DeterminFlow must reload."""
    plan.result.update(id=resource.id, path=str(path or resource.path))
    if not plan.changes:
        plan.summary = Message("skills.unchanged", id=resource.id)
    elif resource.place.instance:
        plan.notices.append(Message("skills.reload"))
    return plan


def plan_edit(collection: Resources, typed: str, description: str | None, text: str | None) -> Plan:
    """Plan to replace a resource's description and text. Each that is None stays."""
    resource = collection.find_writable(typed)
    lines = resource.document.lines()
    if text is not None:
        lines = lines[: resource.body_start]
        first_line = resource.body.partition("\n")[0]
        if resource.head.present and not first_line.strip():
            lines.append("")
        lines += body_lines(text)
    if description is not None and description_line(description) != description_line(resource.description):
        if resource.is_agents_file:
            raise Refusal("skills.no_description_here")
        lines = set_value(lines, ("description",), description_line(description))
    plan = Plan(Message("skills.edited", id=resource.id))
    rewrite(plan, collection, resource, lines)
    return finished(plan, resource)


def patched(document: Document, old: str, new: str) -> list[str]:
    """Return a file's lines with `old` replaced by `new`. Refuses unless `old` occurs exactly once."""
    if document.refusal:
        raise document.refusal
    if not old:
        raise Refusal("skills.empty_match")
    text = "".join(f"{line}\n" for line in document.lines())
    old = old.replace("\r\n", "\n")
    new = new.replace("\r\n", "\n")
    matches = len(re.findall(f"(?={re.escape(old)})", text))  # overlapping ones too
    if matches == 0:
        raise Refusal("skills.no_match", count=matches, path=document.path)
    if matches > 1:
        raise Refusal("skills.many_matches", count=matches, path=document.path)
    return text.replace(old, new).removesuffix("\n").split("\n")


def plan_patch(collection: Resources, typed: str, old: str, new: str, file: str | None = None) -> Plan:
    """Plan to replace one passage in a resource's main file, or in its support file `file`."""
    resource = collection.find_writable(typed)
    document = existing_support_file(resource, file) if file else resource.document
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
    """Turn a support file's name into its path. Refuses one that leads out of the resource's folder."""
    inside = PurePosixPath(name.replace("\\", "/"))
    if inside.is_absolute() or ".." in inside.parts or "\0" in name or not inside.parts:
        raise Refusal("skills.bad_support_path", name=name)
    folder = Path(os.path.realpath(resource.path.parent))
    disk.confine(folder / inside, folder)
    return resource.path.parent / inside


def existing_support_file(resource: Resource, name: str) -> Document:
    """Read one of the resource's support files, or refuse if it has none of this name."""
    path = _support_path(resource, name)
    if path not in resource.support_files:
        raise Refusal("skills.no_such_file", id=resource.id, name=name)
    return read_document(path)


def _vet_support_file(plan: Plan, resource: Resource, document: Document, lines: list[str]) -> None:
    """Refuse a support file that would be too large or fail the scan, and add new hazards as notices."""
    if len(plan.edit(document).result() or b"") > MAX_SUPPORT_BYTES:
        raise Refusal("skills.large_file", name=resource.name_of(document.path))
    if plan.changes:
        _require_scan_passes(resource, document.lines(), lines)
        known = [message for message, _ in hazards(document.lines())]
        plan.notices += (message for message, _ in hazards(lines) if message not in known)
        _note_customising(plan, resource, document.path)


def plan_write_file(collection: Resources, typed: str, name: str, text: str) -> Plan:
    """Plan to write a file below one of the support folders. One that starts with `#!` becomes executable."""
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
        change.mode = _EXECUTABLE
    _vet_support_file(plan, resource, document, text.splitlines())
    return finished(plan, resource, path)


def drop_byte_order_marks(plan: Plan, collection: Resources) -> list[Problem]:
    """Plan to remove the byte order mark of each file that its tool skips for one. Returns the problems fixed."""
    fixed = []
    for resource in collection.resources:
        document = resource.document
        if document.encoding.bom and document.encoding.name == "utf-8" and not resource.read_only:
            for problem in check(resource, collection.settings.project):
                if problem.message.code == "skills.bom":
                    plan.convert_to_utf8(document)
                    fixed.append(problem)
    return fixed


def note_references(plan: Plan, names: list[str], paths: Iterable[Path]) -> None:
    """List in the plan's result and notices each line of these files that mentions one of the names.

    The lines are left alone, because only a person can tell what the sentence should say now.
    """
    any_name = "|".join(map(re.escape, names))
    mention = re.compile(rf"(?<![\w-])(?:{any_name})(?![\w-])", re.ASCII)
    references = plan.result.setdefault("references", [])
    for path in dict.fromkeys(paths):
        document = read_or_stand_in(path)
        present = [name for name in names if name in document.text]
        if not present:
            continue
        for number, line in enumerate(document.lines(), 1):
            if not any(name in line for name in present):
                continue
            # In JSON, a name may follow an escaped line break.
            found = mention.search(line.replace("\\n", " "))
            if found:
                references.append({"path": str(path), "line": number})
                notice = Message("skills.still_mentioned", name=found[0], path=path, line=str(number))
                plan.notices.append(notice)
