"""Changes to memories. Each reads the files anew, keeps MEMORY.md in step, and only plans."""

import os
import re
from datetime import date
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.files.plan import Plan
from ustht_tui.library import merging
from ustht_tui.library.batch import for_all
from ustht_tui.library.frontmatter import parse, set_value
from ustht_tui.library.memory import compose, dates, entries, markdown, overlap
from ustht_tui.library.memory.checks import description_dates, own_problems
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.compose import Note
from ustht_tui.library.memory.filing import entry_of, is_linked, plan_removal, refile, remove_with_entries
from ustht_tui.library.memory.folders import TYPES, Folder, is_dated_file, shown_to_reader
from ustht_tui.library.memory.reading import Memory, date_in
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.judging.compare import identity_key


class Similar(Refusal):
    """The note may be there already; `ids` are the candidates, best first."""

    def __init__(self, ids: list[str]) -> None:
        super().__init__("memory.similar", ids=", ".join(ids), id=ids[0])
        self.ids = ids


def plan_new(settings: Settings, root: Path | None, note: Note, *, force: bool = False) -> Plan:
    """An agent may also add to a folder that it may not read, and then learns nothing of what is there."""
    copies = WorkingCopies(Memories.read(settings.for_reader(None), root))
    note = note._replace(name=_name(note.name), written=note.written or date.today()).completed()
    folder = _home(copies.collection, settings)
    neighbours = copies.collection.of(folder)
    claims = overlap.claims(note.description, note.lead)
    is_shown = bool(shown_to_reader([folder], settings))
    if is_shown and not force and (similar := overlap.similar_to(note.name, claims, neighbours)):
        raise Similar([memory.id for memory in similar[:5]])
    block = compose.block_of(note, folder, neighbours)
    if folder.is_dated:
        path = folder.path / str(note.type) / f"{note.written}.md"
        compose.append_block(copies.lines(folder, path), path, block)
    else:
        path = compose.own_path(note, folder, neighbours)
        copies.lines(folder, path).extend(block)
    entry = entries.Entry(note.name, note.description, note.type, path)
    entries.add(copies.lines(folder, folder.index), entry, folder.index)
    return _finish(copies, "memory.created", path, -1, gained=1, advise=is_shown)


def plan_from_thought(settings: Settings, name: str, text: str, origin: str) -> Plan:
    """The text is kept word for word, above a line that says where it came from."""
    note = Note(name, text, written=date_in(origin)).completed()
    source = f"\n\nSource: {' '.join(origin.split())}" if origin.strip() else ""
    return plan_new(settings, None, note._replace(text=text + source), force=True)


def plan_addition(settings: Settings, root: Path | None, note: Note, typed: str, *, merge: bool) -> Plan:
    """Appending adds the text as it is. Merging leaves out what is there, and takes a new description."""
    copies, memory = _open(settings, root, typed)
    if merge and note.description:
        _describe(copies, memory, note.description)
    said = note.text or (not merge and note.description) or ("" if note.description else note.name)
    lines = compose.lines_of(said)
    _extend(
        copies, memory, merging.unsaid(lines, compose.lines_of(memory.body)) if merge else lines, date.today()
    )
    return _finish_on(copies, "memory.extended", memory, advise=True)


def plan_edit(
    settings: Settings,
    root: Path | None,
    typed: str,
    name: str | None,
    description: str | None,
    text: str | None,
) -> Plan:
    copies, memory = _open(settings, root, typed)
    name = memory.name if name is None else _name(name)
    if name != memory.name:
        copies.redirect(memory, name=_link_name(name) if memory.is_block else memory.path.stem)
    if description is not None:
        _describe(copies, memory, description)
    own = copies.own(memory)
    if name != memory.name:
        _set(copies, memory, ("name",), name)
        for path, lines, links in copies.entries_of(memory):
            for link in reversed([link for link in links if not link.title.strip("`").endswith(".md")]):
                retitled = markdown.link_to(entries.title_of(name), memory.path, path.parent)
                lines[link.line] = entries.relinked(lines[link.line], link, retitled)
    if text is not None:
        start, stop = _body_span(own, memory)
        own[start:stop] = compose.lines_of(text)
    return _finish_on(copies, "memory.edited", memory, advise=True)


def plan_type(settings: Settings, root: Path | None, typed: list[str], kind: str) -> Plan:
    copies, memories = _open_all(settings, root, typed)
    homes = {memory: _home_as(memory, kind) for memory in memories}
    for memory, path in homes.items():
        taken = os.path.lexists(path) or list(homes.values()).count(path) > 1
        if path != memory.path and not is_dated_file(path) and taken:
            raise Refusal("files.exists", path=short_path(path, settings.project))
        # Before any head gains a line, which would move the links below it.
        copies.redirect(memory, path=path if path != memory.path else None)
    for memory, path in homes.items():
        _retype(copies, memory, kind, path)
    last = memories[-1]
    if homes[last] == last.path:
        plan = _finish_on(copies, "memory.retyped", last, type=kind)
    else:
        plan = _finish(copies, "memory.retyped", homes[last], -1, type=kind)
    return for_all(plan, _ids(memories), Message("library.retyped_several", count=len(memories), type=kind))


def _home_as(memory: Memory, kind: str) -> Path:
    path = memory.path
    by_type = path.parent.name in TYPES and path.parent != memory.folder.path
    return path.parent.with_name(kind) / path.name if by_type else path


def _retype(copies: WorkingCopies, memory: Memory, kind: str, path: Path) -> None:
    folder, head = memory.folder, memory.head
    for key, value in (("name", memory.name), ("description", entries.shortened(memory.lead, 150))):
        if not head.present:
            _set(copies, memory, (key,), value)
    places = [keys for keys in (("metadata", "type"), ("type",)) if head.get(*keys) is not None]
    for keys in places or [("type",) if folder.is_dated else ("metadata", "type")]:
        _set(copies, memory, keys, kind)
    refile(copies, memory, kind, path)
    if path == memory.path:
        return
    block = list(copies.own(memory))
    copies.remove(memory)
    if is_dated_file(path):
        compose.append_block(copies.lines(folder, path), path, block)
    else:
        copies.lines(folder, path).extend([*memory.lines[: memory.start], *block])


def plan_merge(
    settings: Settings, root: Path | None, typed: str, into: str, description: str | None, text: str | None
) -> Plan:
    """Without a description or a text, the draft's is taken."""
    collection = Memories.read(settings, root, [typed, into])
    copies = WorkingCopies(collection)
    memory, target = _editable(collection.find(typed, whole=True)), _editable(collection.find(into))
    if target is memory:
        raise Refusal("memory.merge_itself")
    remove_with_entries(copies, memory)
    copies.redirect(
        memory, name=_link_name(target.name) if target.is_block else target.path.stem, path=target.path
    )
    own = copies.own(target)
    start, stop = _body_span(own, target)
    own[start:stop] = lines = (
        _merged(own[start:stop], target, memory) if text is None else compose.lines_of(text)
    )
    if description is not None:
        _describe(copies, target, description)
    if target in collection.unindexed(target.folder) and not is_linked(copies, target):
        entries.add(copies.lines(target.folder, target.folder.index), entry_of(target), target.folder.index)
    siblings = [other for other in collection.in_file[target.path] if other is not memory]
    plan = _finish(copies, "memory.merged", target.path, siblings.index(target), gained=-1, other=memory.id)
    described = target.description if description is None else description
    plan.result["draft"] = {"description": described, "text": "\n".join(lines)}
    return plan


def _merged(kept: list[str], target: Memory, other: Memory) -> list[str]:
    def with_its_day(lines: list[str]) -> list[str]:
        if not any(dates.in_text(line, None) for line in lines):
            return lines
        theirs, ours = (next((found.written for found in dates.in_memory(m)), None) for m in (other, target))
        if theirs and theirs == target.stated_date and dates.WRITTEN[:12] not in target.body:
            return lines
        back = [dates.WRITTEN.format(ours)] if ours else []
        return [dates.WRITTEN.format(theirs or "unknown"), *lines, *back]

    known = identity_key(f"{target.description} {target.body} {other.body}")
    described = [other.description, ""] if identity_key(other.description.rstrip("…")) not in known else []
    return merging.merged(kept, [*described, *compose.lines_of(other.body)], with_its_day)


def plan_delete(settings: Settings, root: Path | None, typed: list[str]) -> Plan:
    copies = WorkingCopies(Memories.read(settings, root, typed))
    memories = copies.collection.find_all(typed, whole=True)
    plan = plan_removal(copies, memories, Message("memory.deleted", id=memories[0].id))
    return for_all(plan, _ids(memories), Message("library.deleted_several", count=len(memories)))


def plan_dates(settings: Settings, root: Path | None, typed: list[str], told: date | None) -> Plan:
    copies, memories = _open_all(settings, root, typed)
    found = [one for memory in memories for one in _make_absolute(copies, memory, told)]
    plan = _finish_on(copies, "memory.dated" if found else "memory.no_dates", memories[0], count=len(found))
    if found and not told and not all(memory.stated_date for memory in memories):
        days = ", ".join(sorted({str(one.written) for one in found}))
        plan.notices.append(Message("memory.dated_by_file", date=days))
    plan.result["dates"] = [
        {"phrase": one.phrase, "absolute": one.absolute, "line": one.line + 1, "written": str(one.written)}
        for one in found
    ]
    return for_all(
        plan, _ids(memories), Message("memory.dated", count=len(found), id=", ".join(_ids(memories)))
    )


def _make_absolute(copies: WorkingCopies, memory: Memory, told: date | None) -> list[dates.RelativeDate]:
    in_text, in_description = list(dates.in_memory(memory, told)), description_dates(memory, told)
    found = [*in_description, *in_text]
    if unknown := next((one for one in found if not one.written), None):
        raise Refusal("memory.needs_date", id=memory.id, phrase=unknown.phrase)
    for number in {one.line for one in in_text}:
        on_line = [one for one in in_text if one.line == number]
        copies.own(memory)[number - memory.start] = dates.rewritten(memory.lines[number], on_line)
    for _, lines, links in copies.entries_of(memory):
        for link in links[::-1] if found else ():
            start, hook = lines[link.line][: link.span[1]], lines[link.line][link.span[1] :]
            if entries.is_entry(lines, link):
                in_hook = dates.in_text(hook, found[0].written, deadlines=memory.type == "project")
                lines[link.line] = start + dates.rewritten(hook, in_hook)
    if in_description:
        _set(copies, memory, ("description",), dates.rewritten(memory.description, in_description))
    return found


def _ids(memories: list[Memory]) -> list[str]:
    return [memory.id for memory in memories]


def _open(settings: Settings, root: Path | None, typed: str) -> tuple[WorkingCopies, Memory]:
    copies, (memory,) = _open_all(settings, root, [typed])
    return copies, memory


def _open_all(settings: Settings, root: Path | None, typed: list[str]) -> tuple[WorkingCopies, list[Memory]]:
    collection = Memories.read(settings, root, typed)
    return WorkingCopies(collection), list(map(_editable, collection.find_all(typed)))


def _editable(memory: Memory) -> Memory:
    if not memory.document.encoding.certain:
        raise Refusal("files.never_rewritten", path=short_path(memory.path, None))
    if memory.document.refusal:
        raise memory.document.refusal
    return memory


def _name(typed: str) -> str:
    if not typed.strip():
        raise Refusal("memory.no_name")
    return " ".join(typed.split())


def _link_name(name: str) -> str:
    return (
        name
        if markdown.WIKI_LINK.fullmatch(f"[[{name}]]") and not re.search("[|#]", name)
        else markdown.slug(name)
    )


def _home(collection: Memories, settings: Settings) -> Folder:
    """The folder that was asked for; else the first that is in use; else the first.

    Not the committed one, or the next `git add` would stage what may be personal.
    """
    shared = [folder for folder in collection.folders if folder.shared and not folder.is_committed]
    used = [folder for folder in shared if folder.files or collection.document(folder.index).exists]
    return shared[0] if settings.paths("library.memory") or not used else used[0]


def _set(copies: WorkingCopies, memory: Memory, keys: tuple[str, ...], value: str | None) -> None:
    own = copies.own(memory)
    own[:] = set_value(own, keys, value)


def _describe(copies: WorkingCopies, memory: Memory, description: str) -> None:
    if description == memory.description:
        return
    _set(copies, memory, ("description",), description or None)
    for _, lines, links in copies.entries_of(memory):
        for link in links:
            if entries.is_entry(lines, link):
                lines[link.line] = entries.rehooked(lines[link.line], link, memory.description, description)


def _body_span(own: list[str], memory: Memory) -> tuple[int, int]:
    """The text, without the blank lines that set it apart."""
    first = parse(own, memory.path).end
    filled = [number for number in range(first, len(own)) if own[number].strip()]
    return (filled[0], filled[-1] + 1) if filled else (min(first + 1, len(own)),) * 2


def _extend(copies: WorkingCopies, memory: Memory, lines: list[str], written: date) -> None:
    if not lines:
        return
    own = copies.own(memory)
    _, stop = _body_span(own, memory)
    marked = written != memory.stated_date or dates.WRITTEN[:12] in memory.body
    if marked and any(dates.in_text(line, written) for line in lines):
        lines = [dates.WRITTEN.format(written), *lines]
    own[stop:stop] = [*([""] if stop and own[stop - 1].strip() else []), *lines]


def _finish_on(
    copies: WorkingCopies, code: str, memory: Memory, *, advise: bool = False, **values: object
) -> Plan:
    position = [m for m in copies.collection.in_file[memory.path] if m not in copies.removed].index(memory)
    return _finish(copies, code, memory.path, position, gained=0, advise=advise, **values)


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
    """The plan, named after the memory that will then stand at this position in this file."""
    plan, after = copies.finish(Message(code))
    if len(after.memories) > len(copies.collection.memories) + gained:
        raise Refusal("memory.would_split")
    memory = after.in_file[path][position]
    plan.summary = Message(code, id=memory.id, **values)
    if not plan.changes and code != "memory.no_dates":
        plan.summary = Message("memory.unchanged", id=memory.id)
    plan.result = {"id": memory.id, "path": str(path), "line": memory.start + 1, "type": memory.type}
    if advise:
        plan.notices += [problem.message for problem in own_problems(memory)]
    return plan
