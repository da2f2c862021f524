"""What a person can decide about entries. Each function plans; none writes.

A thought waits in the inbox (`raw/`) until it is filed in mdbase, in a topic file called a dimension. Its inbox
line is then kept as a *record*. The *trail* is a log of changes to thoughts, by which an old line that a git merge
brings back is recognised. *The skill's sortin* is an agent's script that also files the inbox, without our lock.
"""

from collections.abc import Callable, Sequence
from itertools import chain

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.store import lookup
from ustht_tui.store.edit.capture import checked_lines
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.store.format import filed, raw, stamps
from ustht_tui.store.format.dimension import DEPRECATED
from ustht_tui.store.format.names import BACKLOG, checked_name, valid_name
from ustht_tui.store.format.shape import PLAIN, Shape
from ustht_tui.store.merging.trail import IGNORED, INBOX, STRUCK, first_place, place_in, place_of, version_of
from ustht_tui.store.races.unsettled import was_just_written
from ustht_tui.store.ranks import shape_to_file
from ustht_tui.store.store import Store
from ustht_tui.text.guard import shared_out
from ustht_tui.text.nearest import nearest
from ustht_tui.text.secrets import has_secret, is_withheld


def name_of(entries: Sequence[Entry]) -> str | Message:
    """How a summary names these entries."""
    if len(entries) == 1:
        return entries[0].text
    return Message("thoughts.several", count=len(entries))


def _start_edit(store: Store, code: str, entries: Sequence[Entry], **values: object) -> StoreEdit:
    """Begin an edit whose summary names the entries, or says that there is nothing to do."""
    if not entries:
        return StoreEdit(store, Message("thoughts.already"))
    return StoreEdit(store, Message(f"thoughts.{code}", what=name_of(entries), **values))


def _require(entries: Sequence[Entry], allowed: Callable[[Entry], bool], code: str) -> None:
    """Refuse with the code's sentence if an entry isn't allowed."""
    for entry in entries:
        if not allowed(entry):
            raise Refusal(
                f"thoughts.{code}", what=entry.text, status=Message(f"thoughts.status_{entry.status}")
            )


def _require_pending_or_filed(entries: Sequence[Entry]) -> None:
    _require(entries, lambda entry: entry.status == "pending" or entry.in_mdbase, "restore_first")


def _make_merge_safe(
    edits: StoreEdit,
    entry: Entry,
    among: Sequence[Entry],
    place: str,
    text: str | None = None,
    shape: Shape | None = None,
) -> None:
    """Make a change to an entry hold through merges: it goes to `place`, with `text` and `shape` if those are given.

    The step is logged on the trail, and a line that a merge doubled is removed, since the change is meant for both.
    `among` are the entries that the same operation handles. If another copy of the thought, outside those, stays in
    force, it is logged as repeated on purpose, so that it isn't taken for an old line that a merge brought back.
    """
    if not edits.store.is_merged_by_union:
        return
    copies = edits.copies(entry.key) if entry.in_mdbase else []
    twins = [twin for twin in copies if twin is not entry and twin not in among]
    if entry.in_force and any(twin.in_force for twin in twins):
        edits.note_repeat(entry.date, entry.text)
    for twin in twins:
        if (twin.marks.overruled or entry.marks.overruled) and version_of(twin) == version_of(entry):
            edits.unfile(twin)
    edits.note_step(entry, text or entry.text, place, shape)


def known_dimension(store: Store, typed: str) -> str:
    """The existing dimension that a typed name means. Refuses any other, with the nearest."""
    name = valid_name(typed) or typed
    if name not in store.dimensions():
        raise Refusal(
            "thoughts.no_such_dimension", name=typed, nearest=nearest(name, store.dimensions()) or "general"
        )
    return name


def target_dimension(store: Store, typed: str) -> str:
    """The dimension that a typed name means, which may be new. Refuses a deprecated one."""
    name = typed if typed in store.dimensions() else checked_name(typed)
    if store.is_deprecated(name):
        raise Refusal("thoughts.dimension_is_deprecated", name=name)
    return name


def file_pending(
    edits: StoreEdit, entry: Entry, dimension: str, *, insist: bool = False, **marks: str
) -> None:
    """Move a thought from the inbox to a dimension in mdbase, and keep its inbox line as a record.

    If the skill's sortin has filed it already, that copy is updated instead of adding a second. The copy stays in
    its own dimension unless `insist` is set, which means that the person chose this one. `marks` go to
    `filed.with_marks`, to file the thought as struck out.
    """
    edits.record(entry)
    edits.sorted_in = True
    copy = edits.claim_copy(entry)
    reshaped = copy and entry.shape not in (PLAIN, copy.shape)
    if not copy:
        shape = shape_to_file(entry, dimension, is_chosen=insist)
        lines = filed.new_lines(entry.text, edits.dialect, shape=shape)
    elif reshaped:
        lines = filed.with_text(edits.lines_of(copy), entry.text, entry.shape)
    else:
        lines = edits.lines_of(copy)
    if marks:
        lines = filed.with_marks(lines, **marks)
    if not copy:
        edits.note_filing(entry, dimension, struck=bool(marks))
        edits.file(dimension, entry.key, lines)
    elif insist and copy.dimension != dimension:
        edits.relocate(copy, dimension, lines)
    elif marks or reshaped:
        edits.rewrite(copy, lines)


def approve(store: Store, entries: Sequence[Entry], dimension: str | None = None) -> Plan:
    """File pending thoughts in a dimension, or each where it is routed."""
    _require_pending_or_filed(entries)
    chosen = target_dimension(store, dimension) if dimension is not None else None
    routes = {e: chosen or store.router.route(e).dimension for e in entries if e.status == "pending"}
    edits = _start_edit(store, "approved", list(routes), dimension=", ".join(sorted(set(routes.values()))))
    for entry, destination in routes.items():
        file_pending(edits, entry, destination, insist=bool(chosen))
    return edits.finish()


def move(store: Store, entries: Sequence[Entry], dimension: str) -> Plan:
    """Move entries to a dimension. A pending thought stays pending, with its new destination."""
    _require_pending_or_filed(entries)
    dimension = target_dimension(store, dimension)
    entries = [entry for entry in entries if entry.dimension != dimension or _is_guessed(entry)]
    edits = _start_edit(store, "moved", entries, dimension=dimension)
    for entry in entries:
        if entry.in_mdbase:
            lines = edits.lines_of(entry)
            if entry.marks.done is not None:
                lines = filed.with_marks(lines, done=None)
            edits.relocate(entry, dimension, lines)
            if entry.marks.retired is None:
                _make_merge_safe(edits, entry, entries, first_place(dimension))
        else:
            _make_merge_safe(edits, entry, entries, place_in(INBOX, dimension))
            edits.revise(entry, entry.text, checked_name(dimension))
    return edits.finish()


def fill_in(store: Store, entry: Entry, dimension: str | None, keywords: tuple[str, ...]) -> Plan:
    """Give a pending thought the dimension and the keywords that it lacks."""
    edits = StoreEdit(store, Message("hooks.already_heard", what=entry.text))
    home = entry.dimension
    if dimension and not home:
        home = checked_name(target_dimension(store, dimension))
    shape = entry.shape._replace(keywords=entry.shape.keywords or keywords)
    if entry.status != "pending" or (home, shape) == (entry.dimension, entry.shape):
        return edits.plan
    _make_merge_safe(edits, entry, [entry], place_in(INBOX, home), shape=shape)
    edits.replace_pending(entry, [(entry.text, shape)], home)
    return edits.finish()


def _is_guessed(entry: Entry) -> bool:
    """Whether it was filed on a guess, which moving it to the same dimension confirms."""
    return entry.in_mdbase and entry.shape.guessed


def _take_record(store: Store, entry: Entry, taken: set[Entry]) -> Entry | None:
    """Find a record of an approved entry that isn't in `taken`, and add it there so that no repeat gets it too."""
    record = next((e for e in store.records(entry.date) if e.key == entry.key and e not in taken), None)
    if record:
        taken.add(record)
    return record


def ignore(store: Store, entries: Sequence[Entry], reason: str = "triage", since: str | None = None) -> Plan:
    """Move entries to `ignored/`, from wherever they are. `since` is when the ignore interval began."""
    entries = [entry for entry in entries if entry.status != "ignored"]
    edits = _start_edit(store, "ignored", entries)
    taken = set[Entry]()
    for entry in entries:
        date = entry.date
        stamp = entry.time
        dimension = entry.dimension and valid_name(entry.dimension)
        _make_merge_safe(edits, entry, entries, IGNORED)
        if entry.status == "pending":
            edits.withdraw(entry)
            note_racing_copy(edits, entry)
        elif entry.status == "sorted":
            edits.rewrite(entry, [])
        else:
            edits.unfile(entry)
            record = _take_record(store, entry, taken) or lookup.record_on_another_day(store, entry, taken)
            if record:
                edits.rewrite(record, [])
                date = record.date
            else:
                record = _withdraw_racing_line(edits, entry)
            stamp = (record and record.time) or stamp or stamps.clock()
        if since:
            stamp = f"{since}~{stamps.clock()}"
        edits.add_ignored(entry.text, date, stamp, dimension, reason, entry.shape)
    return edits.finish()


def note_racing_copy(edits: StoreEdit, entry: Entry) -> None:
    """Note in the plan that the skill's sortin may be filing the inbox line that we are ignoring or rewording.

    The sign is a copy in mdbase that no record explains, in a file that was just written. The check that
    follows every change (`races/settle.py`) reads the note, and removes the copy if the sortin did make it.
    """
    copy = edits.claim_copy(entry)
    if copy and was_just_written(edits.store, copy.block.name):
        edits.plan.notes.setdefault("racing", []).append([entry.block.name, *entry.key])


def _withdraw_racing_line(edits: StoreEdit, copy: Entry) -> Entry | None:
    """Withdraw and return the inbox line that the skill's sortin has just filed as `copy`, but not yet marked."""
    store = edits.store
    if not was_just_written(store, copy.block.name) or store.unsettled.wrote_last(copy.block.name):
        return None
    line = next((entry for entry in store.day(copy.date).pending if entry.key == copy.key), None)
    if not line or store.is_from_git(copy.block.name) or not edits.claim_copy(line):
        return None
    edits.withdraw(line)
    return line


def restore(store: Store, entries: Sequence[Entry]) -> Plan:
    """Put ignored thoughts back in the inbox, and deprecated, superseded and expired entries back in force.

    A line that is marked as sorted, as when the skill's sortin failed to file it, goes back to the inbox too.
    """
    for entry in entries:
        if entry.marks.overruled:
            raise Refusal("git.overruled", what=entry.text)
        if entry.status == "deprecated" and entry.marks.retired is None:
            raise Refusal("thoughts.dimension_is_deprecated", name=entry.dimension)
    entries = [entry for entry in entries if entry.status not in ("pending", "active") or entry.is_expired]
    edits = _start_edit(store, "restored", entries)
    for entry in entries:
        if entry.in_mdbase:
            lines = filed.with_marks(edits.lines_of(entry), retired=None, superseded_by=None)
            shape = entry.shape
            if shape.until and shape.until < stamps.today():
                shape = shape._replace(until=None)
                lines = filed.with_text(lines, entry.text, shape)
            edits.rewrite(entry, lines)
            _make_merge_safe(edits, entry, entries, place_in(entry.dimension, entry.marks.state), shape=shape)
        else:
            _make_merge_safe(edits, entry, entries, place_in(INBOX, entry.dimension))
            edits.rewrite(entry, [])
            edits.put_back(entry)
    return edits.finish()


def deprecate(store: Store, entries: Sequence[Entry]) -> Plan:
    """Strike entries out."""
    _require(entries, lambda entry: entry.in_mdbase, "not_in_mdbase")
    entries = [entry for entry in entries if entry.marks.retired is None]
    edits = _start_edit(store, "deprecated", entries)
    for entry in entries:
        edits.rewrite(entry, filed.with_marks(edits.lines_of(entry), retired=stamps.today()))
        _make_merge_safe(edits, entry, entries, STRUCK)
    return edits.finish()


def set_deprecated(edits: StoreEdit, dimension: str, deprecated: bool) -> None:
    """Add or remove the line that deprecates a whole dimension."""
    for file in edits.store.dimension_files(dimension):
        if deprecated:
            if not file.deprecated:
                edits.change(file.name).insert(0, [DEPRECATED])
            continue
        for section in file.sections:
            if section.marker is not None:
                edits.change(file.name).remove(section.start + section.marker)


def deprecate_dimension(store: Store, dimension: str, deprecated: bool = True) -> Plan:
    """Deprecate a whole dimension, or with `deprecated=False` restore it."""
    dimension = known_dimension(store, dimension)
    code = "thoughts.dimension_deprecated" if deprecated else "thoughts.dimension_restored"
    edits = StoreEdit(store, Message(code, name=dimension))
    set_deprecated(edits, dimension, deprecated)
    return edits.finish()


def supersede(store: Store, old: Entry, new: Entry) -> Plan:
    """Strike out `old` as replaced by `new`. Either may still be pending, and is then filed."""
    if old is new:
        raise Refusal("thoughts.supersede_itself")
    _require_pending_or_filed([old])
    _require([new], lambda entry: entry.status in ("pending", "active"), "not_in_force")
    if new.is_expired:
        raise Refusal("thoughts.not_in_force", what=new.text, status=Message("shaping.expired_label"))
    edits = StoreEdit(store, Message("thoughts.superseded", old=old.text, new=new.text))
    home = old.dimension if old.in_mdbase else store.router.route(old).dimension
    assert home
    marks = {"retired": stamps.today(), "superseded_by": new.id}
    if old.in_mdbase:
        edits.rewrite(old, filed.with_marks(edits.lines_of(old), **marks))
        _make_merge_safe(edits, old, [new], STRUCK)
    else:
        file_pending(edits, old, home, insist=False, **marks)
    if new.status == "pending":
        route = store.router.route(new)
        dimension = route.dimension
        if route.guessed and not store.is_deprecated(home):
            dimension = home
        file_pending(edits, new, dimension)
    return edits.finish()


def strike_as_superseded(successor: str, edits: StoreEdit, entry: Entry) -> None:
    """Strike out an entry as replaced by the one with this id, which is in another store."""
    marks = {"retired": stamps.today(), "superseded_by": successor}
    if entry.in_mdbase:
        edits.rewrite(entry, filed.with_marks(edits.lines_of(entry), **marks))
        _make_merge_safe(edits, entry, [entry], STRUCK)
    else:
        file_pending(edits, entry, edits.store.router.route(entry).dimension, insist=False, **marks)


def edit(store: Store, entry: Entry, text: str, *, keep_original: bool = False) -> Plan:
    """Change an entry's wording. The old one is gone, unless `keep_original`."""
    text = checked_lines(text)
    edits = StoreEdit(store, Message("thoughts.edited", what=text))
    edits.plan.result = {"id": make_id(entry.date, text), "text": text, "date": entry.date}
    if text == entry.text:
        return edits.plan
    if has_secret(entry.text) and not has_secret(text):
        edits.plan.notices.append(Message("thoughts.secret_in_history"))
    shape = entry.shape
    if keep_original:
        shape = shape._replace(original=entry.original_text)
    reword(edits, entry, [text], shape)
    return edits.finish()


def reword(edits: StoreEdit, entry: Entry, texts: Sequence[str], shape: Shape) -> None:
    """Replace an entry, wherever it is, by one entry for each text, all with this scope and original (`shape`).

    The first text counts as the entry's new wording: the trail logs it as that, and entries that were superseded by
    the old wording now name it. The record of an approved entry is reworded too.
    """
    parts = []
    for text, guards in zip(texts, shared_out(shape.guards, texts), strict=True):
        own = shape._replace(guards=guards, keywords=_keywords_for(text, texts, shape.keywords))
        if text == shape.original:
            own = own._replace(original=None)
        parts.append((text, own))
    edits.keys.update((entry.date, text) for text in texts)
    _make_merge_safe(edits, entry, [], place_of(entry), *parts[0])
    if shape.original and shape.original != entry.shape.original and is_withheld(shape.original):
        edits.plan.notices.append(Message("shaping.secret_in_original"))
    if entry.status == "pending":
        edits.replace_pending(entry, parts, entry.dimension)
        if entry.text not in texts:
            note_racing_copy(edits, entry)
    elif entry.in_mdbase:
        lines = edits.lines_of(entry)
        edits.rewrite(entry, [line for part in parts for line in filed.with_text(lines, *part)])
        record = list(texts) != [entry.text] and _take_record(edits.store, entry, set())
        if record:
            _reword_raw(edits, record, parts)
        elif entry.text not in texts:
            _withdraw_racing_line(edits, entry)
        twins = (copy for copy in edits.copies(entry.key) if copy is not entry)
        if entry.text not in texts and not any(twin.marks.superseded_by is None for twin in twins):
            _repoint(edits, entry, make_id(entry.date, texts[0]))
    else:
        _reword_raw(edits, entry, parts)


def _keywords_for(text: str, texts: Sequence[str], keywords: Sequence[str]) -> tuple[str, ...]:
    """The keywords that one part of a split thought keeps: all but those that only other parts mention."""
    own = text.casefold()
    whole = "\n".join(texts).casefold()
    return tuple(word for word in keywords if word.casefold() in own or word.casefold() not in whole)


def _reword_raw(edits: StoreEdit, entry: Entry, parts: list[tuple[str, Shape]]) -> None:
    """Replace a line of `ignored/`, or a record, by one line for each text and shape in `parts`.

    If git would see an ignored line's new words though they are private, they go to this checkout's own file.
    """
    stamp = f"{entry.time}~{entry.marks.until}" if entry.marks.until else entry.time
    if entry.status == "ignored" and edits.would_leak(entry):
        edits.rewrite(entry, [])
        for text, shape in parts:
            edits.add_ignored(text, entry.date, stamp, entry.dimension, entry.marks.reason or "triage", shape)
        return
    if entry.date and entry.date != raw.read_name(entry.block.name).date:
        stamp = f"{entry.date} {stamp or ''}".strip()
    reason = entry.marks.reason or ""
    if entry.status == "ignored" and not reason:
        reason = "triage"
    lines = (raw.render(text, stamp, entry.dimension, edits.dialect, reason, shape) for text, shape in parts)
    edits.rewrite(entry, list(chain.from_iterable(lines)))


def _repoint(edits: StoreEdit, entry: Entry, new_id: str) -> None:
    """Make the entries that were superseded by this one name its new id."""
    old_id = entry.id
    for file in edits.store.dimension_files():
        if not file.document.may_contain(old_id):
            continue
        for other in file.entries:
            if other.marks.superseded_by == old_id and other is not entry:
                edits.rewrite(other, filed.with_marks(edits.lines_of(other), superseded_by=new_id))


def set_backlog_state(store: Store, entries: Sequence[Entry], state: str) -> Plan:
    """Move backlog entries to the section of a state: pending, doing or done."""
    for entry in entries:
        if not (entry.in_mdbase and entry.dimension == BACKLOG):
            raise Refusal("thoughts.not_in_backlog", what=entry.text)
    entries = [entry for entry in entries if entry.marks.state != state]
    edits = _start_edit(store, "backlog_moved", entries, state=Message(f"thoughts.state_{state}"))
    done = stamps.today() if state == "done" else None
    for entry in entries:
        lines = filed.with_marks(edits.lines_of(entry), done=done)
        edits.relocate(entry, BACKLOG, lines, state)
        if entry.marks.retired is None:
            _make_merge_safe(edits, entry, entries, place_in(BACKLOG, state))
    return edits.finish()
