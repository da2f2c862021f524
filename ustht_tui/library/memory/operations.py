"""The operations on memories. Each reads the files anew and returns a plan, which keeps MEMORY.md in step.

They work on the usual folders, or on those below `root`. `typed` is an id or a name, as the person typed it.
"""

import os
import re
from datetime import date
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.files.plan import Plan
from ustht_tui.library import merging
from ustht_tui.library.batch import for_all
from ustht_tui.library.memory import compose, dates, edits, entries, markdown, overlap
from ustht_tui.library.memory.checks import own_problems
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.compose import Note
from ustht_tui.library.memory.filing import (
    add_to_index,
    entry_of,
    is_linked,
    plan_removal,
    remove_with_entries,
)
from ustht_tui.library.memory.folders import TYPES, Folder, is_dated_file, shown_to_reader
from ustht_tui.library.memory.reading import Memory, date_in
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.markup import without_emphasis

_MAX_SIMILAR = 5
_LAST = -1  # the position of a memory that was just appended to its file


class Similar(Refusal):
    """Refuses a note that may be there already. `ids` are the candidates, best first."""

    def __init__(self, ids: list[str]) -> None:
        super().__init__("memory.similar", ids=", ".join(ids), id=ids[0])
        self.ids = ids


def plan_new(settings: Settings, root: Path | None, note: Note, *, force: bool = False) -> Plan:
    """Plan a new memory. Unless forced, raise `Similar` if its folder has one like it.

    An agent may add to a folder that it may not read. It then gets no `Similar` and no advice, which would reveal
    what is there.
    """
    copies = WorkingCopies(Memories.read(settings.for_reader(None), root))
    note = note._replace(name=_clean_name(note.name), written=note.written or date.today()).completed()
    folder = _folder_for_new(copies.collection, settings)
    neighbours = copies.collection.of(folder)
    is_shown = bool(shown_to_reader([folder], settings))
    if is_shown and not force:
        claims = overlap.claims(note.description, note.lead)
        similar = overlap.similar_to(note.name, claims, neighbours)
        if similar:
            raise Similar(_ids(similar[:_MAX_SIMILAR]))
    block = compose.block_of(note, folder, neighbours)
    if folder.is_dated:
        path = folder.path / str(note.type) / f"{note.written}.md"
        compose.append_block(copies.file_lines(folder, path), path, block)
    else:
        path = compose.own_path(note, folder, neighbours)
        copies.file_lines(folder, path).extend(block)
    add_to_index(copies, folder, entries.Entry(note.name, note.description, note.type, path))
    return _finish(copies, "memory.created", path, _LAST, gained=1, advise=is_shown)


def _folder_for_new(collection: Memories, settings: Settings) -> Folder:
    """Choose the folder that was asked for; else the first that is in use; else the first.

    Not the committed one, or the next `git add` would stage what may be personal.
    """
    candidates = [folder for folder in collection.folders if folder.shared and not folder.is_committed]
    if not settings.paths("library.memory"):
        for folder in candidates:
            if folder.files or collection.document(folder.index).exists:
                return folder
    return candidates[0]


def plan_from_thought(settings: Settings, name: str, text: str, origin: str) -> Plan:
    """Plan a memory with a thought's text, word for word, above a line that says where it came from."""
    note = Note(name, text, written=date_in(origin)).completed()
    if origin.strip():
        note = note._replace(text=f"{text}\n\nSource: {' '.join(origin.split())}")
    return plan_new(settings, None, note, force=True)


def plan_addition(settings: Settings, root: Path | None, note: Note, typed: str, *, merge: bool) -> Plan:
    """Plan to append a note to a memory. With `merge`, leave out what is there, and take the note's description."""
    copies, memory = _open(settings, root, typed)
    if merge and note.description:
        edits.set_description(copies, memory, note.description)
        text = note.text
    else:
        text = note.text or note.description or note.name
    lines = compose.lines_of(text)
    if merge:
        lines = merging.unsaid(lines, compose.lines_of(memory.body))
    edits.extend_body(copies, memory, lines, date.today())
    return _finish_on(copies, "memory.extended", memory, advise=True)


def plan_edit(
    settings: Settings,
    root: Path | None,
    typed: str,
    name: str | None,
    description: str | None,
    text: str | None,
) -> Plan:
    """Plan to change a memory's name, description and text. Each that is None stays."""
    copies, memory = _open(settings, root, typed)
    name = memory.name if name is None else _clean_name(name)
    if name != memory.name:
        copies.redirect(memory, name=_wiki_name(memory, name))
    if description is not None:
        edits.set_description(copies, memory, description)
    if name != memory.name:  # after the description, since index entries are found by the old name
        edits.set_name(copies, memory, name)
    if text is not None:
        edits.set_body(copies, memory, compose.lines_of(text))
    return _finish_on(copies, "memory.edited", memory, advise=True)


def plan_type(settings: Settings, root: Path | None, typed: list[str], kind: str) -> Plan:
    """Plan to change the type of memories. One that lies in a type's folder moves to the new type's."""
    copies, memories = _open_all(settings, root, typed)
    paths = {memory: _path_for_type(memory, kind) for memory in memories}
    # Links are redirected before any frontmatter gains a line, which would move the links below it.
    for memory, path in paths.items():
        moves = path != memory.path
        is_taken = os.path.lexists(path) or list(paths.values()).count(path) > 1
        if moves and is_taken and not is_dated_file(path):
            raise Refusal("files.exists", path=short_path(path, settings.project))
        copies.redirect(memory, path=path if moves else None)
    for memory, path in paths.items():
        edits.set_type(copies, memory, kind, path)
    last = memories[-1]
    if paths[last] == last.path:
        plan = _finish_on(copies, "memory.retyped", last, type=kind)
    else:
        plan = _finish(copies, "memory.retyped", paths[last], _LAST, type=kind)
    return for_all(plan, _ids(memories), Message("library.retyped_several", count=len(memories), type=kind))


def _path_for_type(memory: Memory, kind: str) -> Path:
    """The file that a memory belongs in with the type `kind`: its own, unless it lies in a type's folder."""
    parent = memory.path.parent
    if parent.name in TYPES and parent != memory.folder.path:
        return parent.with_name(kind) / memory.path.name
    return memory.path


def plan_merge(
    settings: Settings, root: Path | None, typed: str, into: str, description: str | None, text: str | None
) -> Plan:
    """Plan to merge one memory into another, and to point the links to it there.

    Without a `description` the target keeps its own; without a `text` the two texts are joined.
    The result's `draft` has both, for the person to edit.
    """
    collection = Memories.read(settings, root, [typed, into])
    copies = WorkingCopies(collection)
    memory = _editable(collection.find(typed, whole=True))
    target = _editable(collection.find(into))
    if target is memory:
        raise Refusal("memory.merge_itself")
    remove_with_entries(copies, memory)
    copies.redirect(memory, name=_wiki_name(target, target.name), path=target.path)
    if text is None:
        body = _merged_body(edits.body_of(copies, target), target, memory)
    else:
        body = compose.lines_of(text)
    edits.set_body(copies, target, body)
    if description is None:
        description = target.description
    edits.set_description(copies, target, description)
    if target in collection.unindexed(target.folder) and not is_linked(copies, target):
        add_to_index(copies, target.folder, entry_of(target))
    plan = _finish_on(copies, "memory.merged", target, gained=-1, other=memory.id)
    plan.result["draft"] = {"description": description, "text": "\n".join(body)}
    return plan


def _merged_body(kept: list[str], target: Memory, other: Memory) -> list[str]:
    """Add the other memory's body to the target's lines, and its description unless either says that already."""
    added = compose.lines_of(other.body)
    known = identity_key(without_emphasis(f"{target.description} {target.body} {other.body}"))
    if identity_key(without_emphasis(other.description.rstrip("…"))) not in known:
        added = [other.description, "", *added]
    return merging.merged(kept, added, lambda lines: _with_date_markers(lines, other, target))


def _with_date_markers(lines: list[str], source: Memory, target: Memory) -> list[str]:
    """Keep the meaning of relative dates in lines that move from `source` to `target`.

    A marker above the lines gives their day of writing, and one below returns to the target's.
    """
    if not any(dates.in_text(line, None) for line in lines):
        return lines
    source_day = _day_of_first_relative_date(source)
    if source_day and source_day == target.stated_date and not dates.has_marker(target.body):
        return lines
    marked = [dates.DATE_MARKER.format(source_day or "unknown"), *lines]
    target_day = _day_of_first_relative_date(target)
    if target_day:
        marked.append(dates.DATE_MARKER.format(target_day))
    return marked


def _day_of_first_relative_date(memory: Memory) -> date | None:
    return next((found.written for found in dates.in_memory(memory)), None)


def plan_delete(settings: Settings, root: Path | None, typed: list[str]) -> Plan:
    """Plan to delete memories and their index entries. Each needs its whole id or name."""
    copies = WorkingCopies(Memories.read(settings, root, typed))
    memories = copies.collection.find_all(typed, whole=True)
    plan = plan_removal(copies, memories, Message("memory.deleted", id=memories[0].id))
    return for_all(plan, _ids(memories), Message("library.deleted_several", count=len(memories)))


def plan_dates(settings: Settings, root: Path | None, typed: list[str], written: date | None) -> Plan:
    """Plan to make relative dates absolute. `written` is the day of writing, if the person gave one."""
    copies, memories = _open_all(settings, root, typed)
    found = []
    for memory in memories:
        found += edits.make_dates_absolute(copies, memory, written)
    code = "memory.dated" if found else "memory.no_dates"
    plan = _finish_on(copies, code, memories[0], count=len(found))
    if found and not written and not all(memory.stated_date for memory in memories):
        days = ", ".join(sorted({str(one.written) for one in found}))
        plan.notices.append(Message("memory.dated_by_file", date=days))
    plan.result["dates"] = [
        {"phrase": one.phrase, "absolute": one.absolute, "line": one.line + 1, "written": str(one.written)}
        for one in found
    ]
    ids = _ids(memories)
    return for_all(plan, ids, Message("memory.dated", count=len(found), id=", ".join(ids)))


def _ids(memories: list[Memory]) -> list[str]:
    return [memory.id for memory in memories]


def _open(settings: Settings, root: Path | None, typed: str) -> tuple[WorkingCopies, Memory]:
    """Read the folders, and find the one memory to edit."""
    copies, memories = _open_all(settings, root, [typed])
    return copies, memories[0]


def _open_all(settings: Settings, root: Path | None, typed: list[str]) -> tuple[WorkingCopies, list[Memory]]:
    """Read the folders, and find the memories to edit."""
    collection = Memories.read(settings, root, typed)
    return WorkingCopies(collection), [_editable(memory) for memory in collection.find_all(typed)]


def _editable(memory: Memory) -> Memory:
    """Return the memory, or refuse if its file can't be rewritten safely."""
    if not memory.document.encoding.certain:
        raise Refusal("files.never_rewritten", path=short_path(memory.path, None))
    if memory.document.refusal:
        raise memory.document.refusal
    return memory


def _clean_name(typed: str) -> str:
    """Put a name on one line, and refuse a blank one."""
    if not typed.strip():
        raise Refusal("memory.no_name")
    return " ".join(typed.split())


def _wiki_name(memory: Memory, name: str) -> str:
    """Choose what a `[[link]]` calls a memory of this name: its file's name, if that identifies it."""
    if not memory.is_block:
        return memory.path.stem
    if markdown.WIKI_LINK.fullmatch(f"[[{name}]]") and not re.search("[|#]", name):
        return name
    return markdown.slug(name)


def _finish_on(
    copies: WorkingCopies,
    code: str,
    memory: Memory,
    *,
    gained: int = 0,
    advise: bool = False,
    **values: object,
) -> Plan:
    """Make the plan as `_finish` does, about a memory that stays in its file."""
    position = copies.remaining_in(memory.path).index(memory)
    return _finish(copies, code, memory.path, position, gained=gained, advise=advise, **values)


def _finish(
    copies: WorkingCopies,
    code: str,
    path: Path,
    position: int,
    *,
    gained: int = 0,
    advise: bool = False,
    **values: object,
) -> Plan:
    """Make the plan, with a summary and a result about the memory that will stand at `position` in `path`.

    Refuses if the number of memories would grow by more than `gained`, as when a text holds frontmatter.
    With `advise`, the problems that the memory will have become notices. `values` fill the message `code`.
    """
    plan, after = copies.finish(Message(code))
    if len(after.memories) > len(copies.collection.memories) + gained:
        raise Refusal("memory.would_split")
    memory = after.in_file[path][position]
    if plan.changes or code == "memory.no_dates":
        plan.summary = Message(code, id=memory.id, **values)
    else:
        plan.summary = Message("memory.unchanged", id=memory.id)
    plan.result = {"id": memory.id, "path": str(path), "line": memory.start + 1, "type": memory.type}
    if advise:
        plan.notices += [problem.message for problem in own_problems(memory)]
    return plan
