"""Writing to instruction files."""

import os
from collections import Counter
from pathlib import Path

from ustht_tui.agents.loading.readers import READERS, loaded_at_start
from ustht_tui.agents.tools import AGENTS_FILE, INSTRUCTION_FILES
from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import require_no_link
from ustht_tui.library.batch import for_all
from ustht_tui.library.instructions.checks import faults
from ustht_tui.library.instructions.collection import Instructions
from ustht_tui.library.instructions.reach import unread
from ustht_tui.library.skills.checks import hazards
from ustht_tui.library.skills.editing import body_lines, note_references, patched
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.markdown import BULLET


def _finished(collection: Instructions, plan: Plan, path: Path) -> Plan:
    plan.result.update(id=collection.id_of(path), path=str(path))
    if not plan.changes:
        plan.summary = Message("skills.unchanged", id=collection.id_of(path))
    return plan


def _rewritten(collection: Instructions, path: Path, lines: list[str], summary: Message) -> Plan:
    plan, document = Plan(summary), read_document(path)
    plan.edit(document).set_lines(lines)
    known = [message for message, _ in hazards(document.lines())]
    plan.notices += (message for message, _ in hazards(lines) if message not in known)
    return _finished(collection, plan, path)


def _home(collection: Instructions, tool: str | None) -> Path:
    """The project's shared file that this tool loads; without a tool, the one that most of them load."""
    if tool and tool not in READERS:
        raise Refusal("context.no_instructions", tool=tool)
    top = collection.top
    shared = [top / name for name in INSTRUCTION_FILES if ".local." not in name]
    loaded = Counter(
        os.path.realpath(row.path)
        for name in ([tool] if tool else READERS)
        for row in loaded_at_start(name, top)
    )
    if tool and os.path.lexists(top / READERS[tool].own_file):
        return top / READERS[tool].own_file
    best = max(shared, key=lambda path: loaded[os.path.realpath(path)])
    return best if loaded[os.path.realpath(best)] else top / (READERS[tool].own_file if tool else AGENTS_FILE)


def plan_add(collection: Instructions, text: str, tool: str | None = None, typed: str | None = None) -> Plan:
    """Appends a list item, and starts the file if there is none."""
    if not text.strip():
        raise Refusal("context.no_text")
    path = collection.find(typed) if typed else _home(collection, tool)
    old, (first, *rest) = read_document(path).lines(), body_lines(text.strip())
    new = (
        [first, *rest]
        if BULLET.match(first) or first[0] in "#@"
        else [f"- {first}", *(f"  {r}".rstrip() for r in rest)]
    )
    joins = not old or not old[-1].strip() or bool(BULLET.match(old[-1]) and BULLET.match(new[0]))
    summary = Message("context.added", id=collection.id_of(path))
    plan = _rewritten(collection, path, [*old, *[""] * (not joins), *new], summary)
    if collection.files.get(path) != "nested":
        plan.notices += unread(plan, path, collection.top, [tool] if tool else None)
    return plan


def plan_edit(collection: Instructions, typed: str, text: str) -> Plan:
    path = collection.find(typed)
    return _rewritten(collection, path, body_lines(text), Message("skills.edited", id=collection.id_of(path)))


def plan_patch(collection: Instructions, typed: str, old: str, new: str) -> Plan:
    path = collection.find(typed)
    lines = patched(read_document(path), old, new)
    return _rewritten(collection, path, lines, Message("skills.patched", id=collection.id_of(path)))


def plan_delete(collection: Instructions, typed: list[str]) -> Plan:
    paths = list(dict.fromkeys(collection.find(one, whole=True) for one in typed))
    plan = Plan(Message("context.deleted", id=collection.id_of(paths[0])))
    for path in paths:
        require_no_link(path)
        plan.delete(read_document(path))
    note_references(
        plan, [path.name for path in paths], (other for other in collection.files if other not in paths)
    )
    several = Message("library.deleted_several", count=len(paths))
    return for_all(_finished(collection, plan, paths[0]), list(map(collection.id_of, paths)), several)


def plan_fix(collection: Instructions) -> Plan:
    mendable = [(fault.problem, fault.mend) for fault in faults(collection) if fault.mend]
    count = len(mendable)
    plan = Plan(Message("context.fixed", count=count) if count else Message("context.nothing_to_fix"))
    for path in dict.fromkeys(mend.path for _, mend in mendable):
        document = read_document(path)
        lines = document.lines()
        for _, mend in mendable:
            if mend.path == path and mend.line:
                lines[mend.line - 1] = lines[mend.line - 1].replace(mend.old, mend.new, 1)
            elif mend.path == path:
                lines += ["", mend.new]
        plan.edit(document).set_lines(lines)
    plan.result["fixed"] = [problem.to_json() for problem, _ in mendable]
    return plan
