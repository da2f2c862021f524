"""Writing to instruction files."""

import os
from collections import Counter
from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.loading.readers import loaded_at_start
from ustht_tui.agents.registry import INSTRUCTION_FILES, KNOWN_AGENTS, PERSONAL_FILES
from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import require_no_link
from ustht_tui.library.batch import for_all
from ustht_tui.library.instructions.checks import Fix, faults
from ustht_tui.library.instructions.collection import Instructions
from ustht_tui.library.instructions.reach import unread
from ustht_tui.library.skills.checks import hazards
from ustht_tui.library.skills.editing import body_lines, note_references, patched
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.markdown import BULLET


def _finished(collection: Instructions, plan: Plan, path: Path) -> Plan:
    """Add the file to the plan's result, and say so if nothing changes."""
    plan.result.update(id=collection.id_of(path), path=str(path))
    if not plan.changes:
        plan.summary = Message("skills.unchanged", id=collection.id_of(path))
    return plan


def _rewritten(collection: Instructions, path: Path, lines: list[str], summary: Message) -> Plan:
    """A plan that makes the file read `lines`, with a notice for each hazard that is new in it."""
    plan = Plan(summary)
    document = read_document(path)
    plan.edit(document).set_lines(lines)
    known = [message for message, _ in hazards(document.lines())]
    plan.notices += (message for message, _ in hazards(lines) if message not in known)
    return _finished(collection, plan, path)


def _default_file(collection: Instructions, tool: str | None) -> Path:
    """The project's shared file that this agent loads; without an agent, the one that most of them load."""
    if tool and tool not in KNOWN_AGENTS:
        raise Refusal("context.no_instructions", tool=tool)
    top = collection.top
    tools = list(KNOWN_AGENTS)
    fallback = top / AGENTS_FILE
    if tool:
        tools = [tool]
        fallback = top / KNOWN_AGENTS[tool].instruction_files[0]
        if os.path.lexists(fallback):
            return fallback
    readers = Counter(os.path.realpath(row.path) for name in tools for row in loaded_at_start(name, top))
    shared = [top / name for name in INSTRUCTION_FILES if name not in PERSONAL_FILES]
    most_read = max(shared, key=lambda path: readers[os.path.realpath(path)])
    return most_read if readers[os.path.realpath(most_read)] else fallback


def plan_add(collection: Instructions, text: str, tool: str | None = None, typed: str | None = None) -> Plan:
    """Append a list item to the file that the person named, or the usual one. It is created if need be.

    The plan warns of each agent that won't load the item, unless the file is a subfolder's, which loads on demand.
    """
    if not text.strip():
        raise Refusal("context.no_text")
    path = collection.find(typed) if typed else _default_file(collection, tool)
    lines = read_document(path).lines()
    item = _as_list_item(text)
    if lines and lines[-1].strip() and not (BULLET.match(lines[-1]) and BULLET.match(item[0])):
        item.insert(0, "")
    summary = Message("context.added", id=collection.id_of(path))
    plan = _rewritten(collection, path, [*lines, *item], summary)
    if collection.files.get(path) != "nested":
        plan.notices += unread(plan, path, collection.top, [tool] if tool else None)
    return plan


def _as_list_item(text: str) -> list[str]:
    """The text's lines as a list item, unless it already is one, or is a heading or an import."""
    first, *rest = body_lines(text.strip())
    if BULLET.match(first) or first[0] in "#@":
        return [first, *rest]
    return [f"- {first}", *(f"  {line}".rstrip() for line in rest)]


def plan_edit(collection: Instructions, typed: str, text: str) -> Plan:
    """Replace a file's whole text."""
    path = collection.find(typed)
    return _rewritten(collection, path, body_lines(text), Message("skills.edited", id=collection.id_of(path)))


def plan_patch(collection: Instructions, typed: str, old: str, new: str) -> Plan:
    """Replace one passage of a file."""
    path = collection.find(typed)
    lines = patched(read_document(path), old, new)
    return _rewritten(collection, path, lines, Message("skills.patched", id=collection.id_of(path)))


def plan_delete(collection: Instructions, typed: list[str]) -> Plan:
    """Delete files, with a notice for each remaining one that names them."""
    paths = list(dict.fromkeys(collection.find(one, whole=True) for one in typed))
    plan = Plan(Message("context.deleted", id=collection.id_of(paths[0])))
    for path in paths:
        require_no_link(path)
        plan.delete(read_document(path))
    remaining = (other for other in collection.files if other not in paths)
    note_references(plan, [path.name for path in paths], remaining)
    several = Message("library.deleted_several", count=len(paths))
    return for_all(_finished(collection, plan, paths[0]), list(map(collection.id_of, paths)), several)


def plan_fix(collection: Instructions) -> Plan:
    """Apply every fix that `faults` offers."""
    fixes: dict[Path, list[Fix]] = {}
    fixed = []
    for fault in faults(collection):
        if fault.fix:
            fixes.setdefault(fault.fix.path, []).append(fault.fix)
            fixed.append(fault.problem.to_json())
    plan = Plan(Message("context.nothing_to_fix"))
    if fixed:
        plan.summary = Message("context.fixed", count=len(fixed))
    for path, in_file in fixes.items():
        document = read_document(path)
        lines = document.lines()
        for fix in in_file:
            if fix.line:
                lines[fix.line - 1] = lines[fix.line - 1].replace(fix.old, fix.new, 1)
            else:
                lines += ["", fix.new]
        plan.edit(document).set_lines(lines)
    plan.result["fixed"] = fixed
    return plan
