"""What a person can decide about entries. Each function plans; none writes."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.secrets import has_secret
from ustht_tui.thoughts.edit.capture import checked_text
from ustht_tui.thoughts.edit.store_edit import StoreEdit
from ustht_tui.thoughts.entry import Entry, make_id
from ustht_tui.thoughts.format import filed, raw, spans, stamps
from ustht_tui.thoughts.format.dimension import DEPRECATED
from ustht_tui.thoughts.format.names import BACKLOG, checked_name, valid_name
from ustht_tui.thoughts.races.unsettled import SETTLE_SECONDS
from ustht_tui.thoughts.store import Store


def _what(entries: Sequence[Entry]) -> str | Message:
    return entries[0].text if len(entries) == 1 else Message("thoughts.several", count=len(entries))


def _ledger(store: Store, code: str, entries: Sequence[Entry], **values: object) -> StoreEdit:
    summary = (
        Message(f"thoughts.{code}", what=_what(entries), **values) if entries else Message("thoughts.already")
    )
    return StoreEdit(store, summary)


def _require(entries: Sequence[Entry], allowed: tuple[str, ...], code: str) -> None:
    for entry in entries:
        if entry.status not in allowed:
            raise Refusal(
                f"thoughts.{code}", what=entry.text, status=Message(f"thoughts.status_{entry.status}")
            )


def known_dimension(store: Store, typed: str) -> str:
    from ustht_tui.text.nearest import nearest

    name = valid_name(typed) or typed
    if name not in store.dimensions():
        raise Refusal(
            "thoughts.no_such_dimension", name=typed, nearest=nearest(name, store.dimensions()) or "general"
        )
    return name


def target_dimension(store: Store, typed: str) -> str:
    name = typed if typed in store.dimensions() else checked_name(typed)
    if store.is_deprecated(name):
        raise Refusal("thoughts.dimension_is_deprecated", name=name)
    return name


def file_pending(
    ledger: StoreEdit, entry: Entry, dimension: str, *, insist: bool = False, **marks: str
) -> None:
    """Move a thought from the inbox to mdbase. If the skill's sortin has filed it already, it stays single."""
    ledger.record(entry)
    ledger.sorted_in = True
    copy = ledger.claim_copy(entry)
    lines = ledger.lines_of(copy) if copy else filed.new_lines(entry.text, ledger.dialect)
    lines = filed.with_marks(lines, **marks) if marks else lines
    if not copy:
        ledger.file(dimension, entry.date, lines)
    elif insist and copy.dimension != dimension:
        ledger.relocate(copy, dimension, lines)
    elif marks:
        ledger.rewrite(copy, lines)


def approve(store: Store, entries: Sequence[Entry], dimension: str | None = None) -> Plan:
    _require(entries, ("pending", "active", "deprecated", "superseded"), "restore_first")
    chosen = target_dimension(store, dimension) if dimension is not None else None
    routes = {e: chosen or store.router.route(e).dimension for e in entries if e.status == "pending"}
    ledger = _ledger(store, "approved", list(routes), dimension=", ".join(sorted(set(routes.values()))))
    for entry, destination in routes.items():
        file_pending(ledger, entry, destination, insist=bool(chosen))
    return ledger.finish()


def sortin(store: Store) -> Plan:
    """Approve the whole inbox, except what looks like a secret."""
    ledger = StoreEdit(store, Message("thoughts.nothing_to_sort"))
    sort_inbox(ledger, store.pending())
    return ledger.finish()


def sort_inbox(ledger: StoreEdit, entries: Sequence[Entry]) -> None:
    counts: Counter[str] = Counter()
    held, route = [], ledger.store.router.route
    for date, run in groupby(entries, attrgetter("date")):
        routes = {}
        for entry in run:
            if has_secret(entry.text):
                held.append(entry.id)
            else:
                routes[entry] = route(entry).dimension
        counts.update(routes.values())
        _file_day(ledger, date, routes)
    ledger.mark_emptied = True
    ledger.plan.result.update(sorted=sum(counts.values()), dimensions=dict(counts), held=held)
    if counts:
        spread = ", ".join(f"{dimension} +{count}" for dimension, count in sorted(counts.items()))
        ledger.plan.summary = Message("thoughts.sorted", count=sum(counts.values()), dimensions=spread)
    if held:
        ledger.plan.notices.append(Message("thoughts.held_back", count=len(held), ids=", ".join(held[:10])))


def _file_day(ledger: StoreEdit, date: str | None, routes: dict[Entry, str]) -> None:
    """`file_pending` for each. Where mdbase has nothing of that day, none can have a copy, and all go at once."""
    if ledger.filed_on(date) or not routes:
        for entry, dimension in routes.items():
            file_pending(ledger, entry, dimension)
        return
    ledger.record(*routes)
    ledger.sorted_in = True
    lines: dict[str, list[str]] = defaultdict(list)
    for entry, dimension in routes.items():
        lines[dimension] += filed.new_lines(entry.text, ledger.dialect)
    for dimension, added in lines.items():
        ledger.file(dimension, date, added)


def move(store: Store, entries: Sequence[Entry], dimension: str) -> Plan:
    """A pending thought stays pending, with its new destination."""
    _require(entries, ("pending", "active", "deprecated", "superseded"), "restore_first")
    dimension = target_dimension(store, dimension)
    entries = [entry for entry in entries if entry.dimension != dimension]
    ledger = _ledger(store, "moved", entries, dimension=dimension)
    for entry in entries:
        if entry.in_mdbase:
            lines = ledger.lines_of(entry)
            lines = filed.with_marks(lines, done=None) if entry.marks.done is not None else lines
            ledger.relocate(entry, dimension, lines)
        else:
            ledger.revise(entry, entry.text, checked_name(dimension))
    return ledger.finish()


def _take_record(store: Store, entry: Entry, taken: set[Entry]) -> Entry | None:
    record = next((e for e in store.records(entry.date) if e.key == entry.key and e not in taken), None)
    if record:
        taken.add(record)
    return record


def ignore(store: Store, entries: Sequence[Entry], reason: str = "triage", since: str | None = None) -> Plan:
    """`since` is when the ignore interval began."""
    entries = [entry for entry in entries if entry.status != "ignored"]
    ledger, taken = _ledger(store, "ignored", entries), set[Entry]()
    for entry in entries:
        stamp, dimension = entry.time, entry.dimension and valid_name(entry.dimension)
        if entry.status == "pending":
            ledger.withdraw(entry)
            _note_racing_copy(ledger, entry)
        elif entry.status == "sorted":
            ledger.rewrite(entry, [])
        else:
            ledger.unfile(entry)
            if record := _take_record(store, entry, taken):
                ledger.rewrite(record, [])
            stamp = (record and record.time) or stamp or stamps.clock()
        stamp = f"{since}~{stamps.clock()}" if since else stamp
        ledger.add_ignored(entry.text, entry.date, stamp, dimension, reason)
    return ledger.finish()


def _note_racing_copy(ledger: StoreEdit, entry: Entry) -> None:
    """The skill's sortin may have filed this line a moment ago. Settling finds out, and takes the copy back."""
    copy = ledger.claim_copy(entry)
    if copy and time.time() - ledger.store.files[copy.block.name].modified_ns / 1e9 < SETTLE_SECONDS:
        ledger.plan.notes.setdefault("racing", []).append([entry.block.name, *entry.key])


def restore(store: Store, entries: Sequence[Entry]) -> Plan:
    """Ignored and stranded thoughts go back to the inbox; deprecated and superseded ones are in force again."""
    for entry in entries:
        if entry.status == "deprecated" and entry.marks.retired is None:
            raise Refusal("thoughts.dimension_is_deprecated", name=entry.dimension)
    entries = [entry for entry in entries if entry.status not in ("pending", "active")]
    ledger = _ledger(store, "restored", entries)
    for entry in entries:
        if entry.in_mdbase:
            ledger.rewrite(entry, filed.with_marks(ledger.lines_of(entry), retired=None, superseded_by=None))
        else:
            ledger.rewrite(entry, [])
            ledger.put_back(entry)
    return ledger.finish()


def deprecate(store: Store, entries: Sequence[Entry]) -> Plan:
    _require(entries, ("active", "deprecated", "superseded"), "not_in_mdbase")
    entries = [entry for entry in entries if entry.marks.retired is None]
    ledger = _ledger(store, "deprecated", entries)
    for entry in entries:
        ledger.rewrite(entry, filed.with_marks(ledger.lines_of(entry), retired=stamps.today()))
    return ledger.finish()


def set_deprecated(ledger: StoreEdit, dimension: str, deprecated: bool) -> None:
    for file in ledger.store.dimension_files(dimension):
        if deprecated and not file.deprecated:
            ledger.change(file.name).insert(0, [DEPRECATED])
        for section in () if deprecated else file.sections:
            if section.marker is not None:
                ledger.change(file.name).remove(section.start + section.marker)


def deprecate_dimension(store: Store, dimension: str, deprecated: bool = True) -> Plan:
    dimension = known_dimension(store, dimension)
    code = "thoughts.dimension_deprecated" if deprecated else "thoughts.dimension_restored"
    ledger = StoreEdit(store, Message(code, name=dimension))
    set_deprecated(ledger, dimension, deprecated)
    return ledger.finish()


def supersede(store: Store, old: Entry, new: Entry) -> Plan:
    """Either may still be pending, and is then filed."""
    if old is new:
        raise Refusal("thoughts.supersede_itself")
    _require([old], ("pending", "active", "deprecated", "superseded"), "restore_first")
    _require([new], ("pending", "active"), "not_in_force")
    ledger = StoreEdit(store, Message("thoughts.superseded", old=old.text, new=new.text))
    home = old.dimension if old.in_mdbase else store.router.route(old).dimension
    assert home
    marks = {"retired": stamps.today(), "superseded_by": new.id}
    if old.in_mdbase:
        ledger.rewrite(old, filed.with_marks(ledger.lines_of(old), **marks))
    else:
        file_pending(ledger, old, home, insist=False, **marks)
    if new.status == "pending":
        route = store.router.route(new)
        file_pending(
            ledger, new, home if route.guessed and not store.is_deprecated(home) else route.dimension
        )
    return ledger.finish()


def edit(store: Store, entry: Entry, text: str) -> Plan:
    text = spans.storable(checked_text(text))
    ledger = StoreEdit(store, Message("thoughts.edited", what=text))
    new_id = make_id(entry.date, text)
    ledger.plan.result = {"id": new_id, "text": text, "date": entry.date}
    if text == entry.text:
        return ledger.plan
    ledger.keys.add((entry.date, text))
    if has_secret(entry.text) and not has_secret(text):
        ledger.plan.notices.append(Message("thoughts.secret_in_history"))
    if entry.status == "pending":
        ledger.revise(entry, text, entry.dimension)
        _note_racing_copy(ledger, entry)
    elif entry.in_mdbase:
        ledger.rewrite(entry, filed.with_text(ledger.lines_of(entry), text))
        if record := _take_record(store, entry, set()):
            _reword_raw(ledger, record, text)
        if (
            sum(copy.marks.superseded_by is None for copy in ledger.copies(entry.key) if copy is not entry)
            == 0
        ):
            _repoint(ledger, entry, new_id)
    else:
        _reword_raw(ledger, entry, text)
    return ledger.finish()


def _reword_raw(ledger: StoreEdit, entry: Entry, text: str) -> None:
    stamp = f"{entry.time}~{entry.marks.until}" if entry.marks.until else entry.time
    if entry.date and entry.date != raw.read_name(entry.block.name).date:
        stamp = f"{entry.date} {stamp or ''}".strip()
    reason = entry.marks.reason or ("triage" if entry.status == "ignored" else "")
    ledger.rewrite(entry, raw.render(text, stamp, entry.dimension, ledger.dialect, reason))


def _repoint(ledger: StoreEdit, entry: Entry, new_id: str) -> None:
    old_id = entry.id
    for file in ledger.store.dimension_files():
        for other in file.entries if file.document.may_contain(old_id) else ():
            if other.marks.superseded_by == old_id and other is not entry:
                ledger.rewrite(other, filed.with_marks(ledger.lines_of(other), superseded_by=new_id))


def set_backlog_state(store: Store, entries: Sequence[Entry], state: str) -> Plan:
    for entry in entries:
        if not (entry.in_mdbase and entry.dimension == BACKLOG):
            raise Refusal("thoughts.not_in_backlog", what=entry.text)
    entries = [entry for entry in entries if entry.marks.state != state]
    ledger = _ledger(store, "backlog_moved", entries, state=Message(f"thoughts.state_{state}"))
    for entry in entries:
        lines = filed.with_marks(ledger.lines_of(entry), done=stamps.today() if state == "done" else None)
        ledger.relocate(entry, BACKLOG, lines, state)
    return ledger.finish()
