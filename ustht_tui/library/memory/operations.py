"""Changes to memories. Each reads the files anew, keeps MEMORY.md in step, and only plans."""

import os
import re
from datetime import date
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.files.plan import Plan
from ustht_tui.library.frontmatter import parse, set_value
from ustht_tui.library.memory import compose, dates, entries, markdown, overlap
from ustht_tui.library.memory.checks import description_dates, own_problems
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.compose import Note
from ustht_tui.library.memory.filing import entry_of, is_linked, refile, remove_with_entries
from ustht_tui.library.memory.folders import TYPES, Folder, is_dated_file
from ustht_tui.library.memory.reading import Memory, date_in
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.compare import identity_key
from ustht_tui.text.markdown import fences


class Similar(Refusal):
    """The note may be there already; `ids` are the candidates, best first."""

    def __init__(self, ids: list[str]) -> None:
        super().__init__("memory.similar", ids=", ".join(ids), id=ids[0])
        self.ids = ids


def plan_new(settings: Settings, root: Path | None, note: Note, *, force: bool = False) -> Plan:
    copies = WorkingCopies(Memories.read(settings, root))
    note = note._replace(name=_name(note.name), written=note.written or date.today()).completed()
    folder = _home(copies.collection, settings)
    neighbours = copies.collection.of(folder)
    claims = overlap.claims(note.description, note.lead)
    if not force and (similar := overlap.similar_to(note.name, claims, neighbours)):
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
    return _finish(copies, "memory.created", path, -1, gained=1, advise=True)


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
    _extend(copies, memory, _unsaid(lines, memory) if merge else lines, date.today())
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


def plan_type(settings: Settings, root: Path | None, typed: str, kind: str) -> Plan:
    copies, memory = _open(settings, root, typed)
    folder, path, head = memory.folder, memory.path, memory.head
    if path.parent.name in TYPES and path.parent != folder.path:
        path = path.parent.with_name(kind) / path.name
    if path != memory.path and not is_dated_file(path) and os.path.lexists(path):
        raise Refusal("files.exists", path=short_path(path, settings.project))
    copies.redirect(memory, path=path if path != memory.path else None)
    for key, value in (("name", memory.name), ("description", entries.shortened(memory.lead, 150))):
        if not head.present:
            _set(copies, memory, (key,), value)
    places = [keys for keys in (("metadata", "type"), ("type",)) if head.get(*keys) is not None]
    for keys in places or [("type",) if folder.is_dated else ("metadata", "type")]:
        _set(copies, memory, keys, kind)
    refile(copies, memory, kind, path)
    if path == memory.path:
        return _finish_on(copies, "memory.retyped", memory, type=kind)
    block = list(copies.own(memory))
    copies.remove(memory)
    if is_dated_file(path):
        compose.append_block(copies.lines(folder, path), path, block)
    else:
        copies.lines(folder, path).extend([*memory.lines[: memory.start], *block])
    return _finish(copies, "memory.retyped", path, -1, type=kind)


def plan_merge(settings: Settings, root: Path | None, typed: str, into: str) -> Plan:
    copies, memory = _open(settings, root, typed, whole=True)
    target = _editable(copies.collection.find(into))
    if target is memory:
        raise Refusal("memory.merge_itself")
    body = compose.lines_of(memory.body)
    remove_with_entries(copies, memory)
    copies.redirect(
        memory, name=_link_name(target.name) if target.is_block else target.path.stem, path=target.path
    )
    known = identity_key(f"{target.description} {target.body} {memory.body}")
    described = [memory.description, ""] if identity_key(memory.description.rstrip("…")) not in known else []
    _extend(copies, target, _unsaid([*described, *body], target), memory.written)
    if target in copies.collection.unindexed(target.folder) and not is_linked(copies, target):
        entries.add(copies.lines(target.folder, target.folder.index), entry_of(target), target.folder.index)
    siblings = [other for other in copies.collection.in_file[target.path] if other is not memory]
    return _finish(copies, "memory.merged", target.path, siblings.index(target), gained=-1, other=memory.id)


def plan_delete(settings: Settings, root: Path | None, typed: str) -> Plan:
    collection = Memories.read(settings, root)
    copies, memory = WorkingCopies(collection), collection.find(typed, whole=True)
    remove_with_entries(copies, memory)
    plan, _ = copies.finish(Message("memory.deleted", id=memory.id))
    linking = [
        m.id
        for m in collection.memories
        if m is not memory and any(r[2] is memory for r in collection.references(m))
    ]
    if linking:
        plan.notices.append(Message("memory.still_linked", ids=", ".join(linking)))
    plan.result = {"id": memory.id, "path": str(memory.path)}
    return plan


def plan_dates(settings: Settings, root: Path | None, typed: str) -> Plan:
    copies, memory = _open(settings, root, typed)
    in_text, in_description = list(dates.in_memory(memory)), description_dates(memory)
    for number in {found.line for found in in_text}:
        on_line = [found for found in in_text if found.line == number]
        copies.own(memory)[number - memory.start] = dates.rewritten(memory.lines[number], on_line)
    found = [*in_description, *in_text]
    for _, lines, links in copies.entries_of(memory):
        for link in links[::-1] if found else ():
            start, hook = lines[link.line][: link.span[1]], lines[link.line][link.span[1] :]
            if entries.is_entry(lines, link):
                in_hook = dates.in_text(hook, memory.written, deadlines=memory.type == "project")
                lines[link.line] = start + dates.rewritten(hook, in_hook)
    if in_description:
        _set(copies, memory, ("description",), dates.rewritten(memory.description, in_description))
    plan = _finish_on(copies, "memory.dated" if found else "memory.no_dates", memory, count=len(found))
    if found and not memory.stated_date:
        plan.notices.append(Message("memory.dated_by_file", date=str(memory.written)))
    plan.result["dates"] = [
        {"phrase": one.phrase, "absolute": one.absolute, "line": one.line + 1} for one in found
    ]
    return plan


def _open(
    settings: Settings, root: Path | None, typed: str, *, whole: bool = False
) -> tuple[WorkingCopies, Memory]:
    collection = Memories.read(settings, root)
    return WorkingCopies(collection), _editable(collection.find(typed, whole=whole))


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
    """The folder that was asked for; else the first that is in use; else the first."""
    shared = [folder for folder in collection.folders if folder.shared]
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


def _unsaid(lines: list[str], memory: Memory) -> list[str]:
    """Whole paragraphs and list items are compared: leaving out single lines would break code and tables."""
    known = {
        identity_key(markdown.plain(" ".join(part))) for part in _paragraphs(compose.lines_of(memory.body))
    }
    kept: list[str] = []
    for part in _paragraphs(lines):
        if identity_key(markdown.plain(" ".join(part))) not in known or "```" in part[0]:
            kept += part
    return compose.lines_of("\n".join(kept))


def _paragraphs(lines: list[str]) -> list[list[str]]:
    parts: list[list[str]] = []
    in_code = {n for fence in fences(lines) for n in range(fence.start + 1, fence.stop)}
    for number, line in enumerate(lines):
        opens = line.startswith(("**", "- ", "* ")) or (line[:1].strip() and not lines[number - 1].strip())
        if not parts or (opens and number not in in_code):
            parts.append([])
        parts[-1].append(line)
    return parts


def _extend(copies: WorkingCopies, memory: Memory, lines: list[str], written: date) -> None:
    if not lines:
        return
    own = copies.own(memory)
    _, stop = _body_span(own, memory)
    marked = written != memory.written or dates.WRITTEN[:12] in memory.body
    if marked and any(dates.in_text(line, written) for line in lines):
        lines = [dates.WRITTEN.format(written), *lines]
    own[stop:stop] = [*([""] if stop and own[stop - 1].strip() else []), *lines]


def _finish_on(
    copies: WorkingCopies, code: str, memory: Memory, *, advise: bool = False, **values: object
) -> Plan:
    position = copies.collection.in_file[memory.path].index(memory)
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
