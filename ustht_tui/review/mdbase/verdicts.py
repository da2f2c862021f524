"""Keeping and reverting changes to mdbase, and bringing back what git took, as plans.

A row is one change that the person hasn't reviewed, as the `Version`s of entries that went and came. The *trail* is
the log of changes to thoughts, by which an old line that a git merge brings back is recognised.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from ustht_tui.files.history import DONE
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.mdbase.look import Look
from ustht_tui.review.mdbase.notes import LET_GO, REVIEWED, SKILL_KEPT
from ustht_tui.review.mdbase.rows import REWORDED_RATIO, EntryChange, likeness_of
from ustht_tui.review.mdbase.switch_row import SkillOff
from ustht_tui.review.mdbase.switches import restore_switches
from ustht_tui.review.mdbase.versions import Delta, Version, parse, versions_in
from ustht_tui.store.edit.placement import Place, place_lines
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import UNDATED, Entry
from ustht_tui.store.format import filed, raw, stamps
from ustht_tui.store.format.define import SKILL
from ustht_tui.store.format.dialect import Dialect
from ustht_tui.store.format.dimension import DimensionFile
from ustht_tui.store.format.layout import dimension_of
from ustht_tui.store.merging.trail import STRUCK, fingerprint, place_in
from ustht_tui.store.store import Store


def plan_keep(store: Store, look: Look, rows: Sequence[EntryChange]) -> Plan:
    """Accept changes. The plan's note is what makes them reviewed.

    Mdbase stays as it is, but for old lines that a merge revived, and that the change would put back in force.
    """
    _require_waiting(look, rows)
    edits = StoreEdit(store, Message("changes.kept", what=named(rows)))
    for row in _in_mdbase(rows):
        _note_edit_by_hand(edits, row)
    kept = together(_in_mdbase(rows))
    for old, entries in look.old_copies_of(kept.gone).items():
        if store.trail.is_outdated(entries[0]):
            kept = kept.union(Delta(gone=frozenset([old])))
            for entry in entries:
                edits.unfile(entry)
    plan = edits.finish()
    plan.notes[REVIEWED] = kept.to_json()
    if has_switch(rows):
        plan.notes[SKILL_KEPT] = "off"
    plan.result["changed"] = True
    return plan


def _note_edit_by_hand(edits: StoreEdit, row: EntryChange) -> None:
    """Put a rewording on the trail if that lacks it, so that the old line is known when a merge brings it back."""
    if row.is_of_file or len(row.delta.gone) != 1 or len(row.delta.came) != 1:
        return
    (old,) = row.delta.gone
    (new,) = row.delta.came
    entry = old.as_entry(edits.store.root)
    if old.standing == "active" and old.text != new.text and not edits.store.trail.is_outdated(entry):
        _note_step(edits, [entry], new)


def plan_revert(store: Store, look: Look, rows: Sequence[EntryChange]) -> Plan:
    """Put mdbase back as it was reviewed. A thought that came from the inbox returns there."""
    _require_waiting(look, rows)
    edits = StoreEdit(store, Message("changes.reverted", what=named(rows)))
    _take_back(edits, look, _in_mdbase(rows))
    if has_switch(rows):
        store.define.set(edits.plan, SKILL, "on")
    plan = edits.finish()
    restore_switches(store, look.ledger, plan)
    plan.notes[REVIEWED] = Delta().to_json()
    return plan


def plan_bring_back(store: Store, look: Look, rows: Sequence[EntryChange]) -> Plan:
    """Restore to mdbase the person's decisions that a git reset undid, and stop listing them as lost."""
    edits = StoreEdit(store, Message("reviewed.brought_back", what=named(rows)))
    _take_back(edits, look, rows)
    plan = edits.finish()
    restore_switches(store, look.ledger, plan)
    plan.notes[REVIEWED] = together(rows).reversed().to_json()
    plan.notes[LET_GO] = together(rows).to_json()
    return plan


def plan_let_go(rows: Sequence[EntryChange]) -> Plan:
    """Stop listing the decisions that a git reset undid, without restoring them. No file changes."""
    plan = Plan(Message("reviewed.let_go", what=named(rows)))
    plan.notes[REVIEWED] = Delta().to_json()
    plan.notes[LET_GO] = together(rows).to_json()
    plan.result["changed"] = True
    return plan


def has_switch(rows: Iterable[object]) -> bool:
    """Whether one of the rows is the edit that switched the skill off."""
    return any(isinstance(row, SkillOff) for row in rows)


def _in_mdbase(rows: Sequence[EntryChange]) -> list[EntryChange]:
    return [row for row in rows if not isinstance(row, SkillOff)]


def together(rows: Iterable[EntryChange]) -> Delta:
    """The changes of several rows as one."""
    rows = list(rows)
    gone = frozenset(version for row in rows for version in row.delta.gone)
    came = frozenset(version for row in rows for version in row.delta.came)
    return Delta(gone, came)


def named(rows: Sequence[EntryChange]) -> Message | str:
    """How a summary names these rows."""
    if len(rows) > 1:
        return Message("changes.count", count=len(rows))
    return rows[0].place if rows[0].is_of_file else rows[0].body


def _require_waiting(look: Look, rows: Sequence[EntryChange]) -> None:
    """Refuse if a row's change is no longer among the unreviewed ones, as when its file changed again."""
    for row in rows:
        has_moved_on = bool(row.delta.difference(look.waiting))
        if isinstance(row, SkillOff):
            has_moved_on = not look.skill_off_waits
        if has_moved_on:
            raise Refusal("changes.moved_on", path=row.place)


def _take_back(edits: StoreEdit, look: Look, rows: Sequence[EntryChange]) -> None:
    """Reverse the rows' changes, in their files and in the inbox.

    A file is rebuilt from its last reviewed copy if headings or prose are to be reverted, or if that copy has just
    the wanted entries. Otherwise it is edited as it stands.
    """
    delta = together(rows)
    with_headings = together(row for row in rows if row.is_of_file).files
    held: dict[Version, list[Entry]] = {}
    for name in sorted(delta.files):
        file = edits.store.dimension_file(name)
        now = versions_in(file)
        held.update(now)
        wanted = (now.keys() - delta.came) | {version for version in delta.gone if version.file == name}
        copy = parse(name, look.ledger.copy_of(name))
        start = copy
        has = versions_in(copy)
        if name not in with_headings and has.keys() != wanted:
            start = file
            has = now
        counts = {version: len(now.get(version) or has.get(version, ())) or 1 for version in wanted}
        data = _holding(start, has, counts, (copy, file), edits.dialect)
        if data is None:
            edits.change(name).delete = True
        else:
            edits.change(name).set_lines(parse(name, data).document.lines())
    edits.keys.update((version.date, version.text) for version in delta.gone | delta.came)
    records = _Records(edits)
    for row in rows:
        if not row.is_of_file:
            _follow_in_inbox(edits, records, row, held, look)


def _holding(
    start: DimensionFile,
    has: dict[Version, list[Entry]],
    wanted: dict[Version, int],
    spelled_in: Sequence[DimensionFile],
    dialect: Dialect,
) -> bytes | None:
    """The contents of `start` once it holds each version the wanted number of times, or None if it isn't to exist.

    `has` is what it holds now. A missing entry's lines are copied from the first file of `spelled_in` that has them,
    or else written anew.
    """
    surplus = {
        entry: version for version, entries in has.items() for entry in entries[wanted.get(version, 0) :]
    }
    lacking = Counter(wanted) - Counter({version: len(entries) for version, entries in has.items()})
    missing = [version for version in lacking.elements() if version.standing != "prose"]
    if not surplus and not missing:
        return start.document.contents
    spellings = _spellings(spelled_in, set(missing))
    order = {version: index for index, version in enumerate(spellings)}
    replaceable = {_place_of(version): entry for entry, version in surplus.items()}
    staying = {version: entries[: wanted.get(version, 0)] for version, entries in has.items()}
    last_under = {_place_of(version): entries[-1] for version, entries in staying.items() if entries}
    change = FileChange(start.document, "list")
    by_date: dict[Place, list[str]] = {}
    at_end: list[str] = []
    for version in sorted(missing, key=lambda version: (order.get(version, len(order)), repr(version))):
        lines = spellings.get(version) or _spelled(version, dialect)
        old = replaceable.pop(_place_of(version), None)
        neighbour = last_under.get(_place_of(version))
        if old:
            change.replace(old.start, old.length, lines)
            del surplus[old]
        elif neighbour:
            change.insert(neighbour.start + neighbour.length, lines)
        elif version.topic:
            at_end += ["", f"## {version.date or dialect.undated}", "", f"### {version.topic}", "", *lines]
        else:
            by_date.setdefault((version.state, version.date), []).extend(lines)
    place_lines(change, start, by_date, list(surplus), dialect)
    change.append(at_end)
    return change.result()


def _place_of(version: Version) -> tuple[object, ...]:
    return (version.date, version.topic, version.state)


def _spellings(files: Sequence[DimensionFile], wanted: set[Version]) -> dict[Version, list[str]]:
    """The lines that these files have for the wanted versions."""
    found: dict[Version, list[str]] = {}
    for file in files:
        lines = file.document.lines()
        for version, entries in versions_in(file).items():
            if version in wanted:
                found.setdefault(version, lines[entries[0].start : entries[0].start + entries[0].length])
    return found


def _spelled(version: Version, dialect: Dialect) -> list[str]:
    """Lines for a version that no file holds any more."""
    lines = filed.one_line_each(filed.new_lines(version.text, dialect, version.source, version.shape))
    return filed.with_marks(lines, retired=stamps.today()) if version.standing == "struck" else lines


class _Records:
    """The lines that `raw/` and `ignored/` have for thoughts. Each is handed out once."""

    def __init__(self, edits: StoreEdit) -> None:
        self._store = edits.store
        self._by_date: dict[str | None, dict[tuple[str, str], list[Entry]]] = {}

    def take(self, version: Version, status: str) -> Entry | None:
        """A line with this version's date and wording that has this status, if one is left."""
        date = version.date
        if date not in self._by_date:
            self._by_date[date] = {}
            store = self._store
            for entry in (
                *store.day(date).pending,
                *store.records(date),
                *store.entries_on(date, raw.IGNORED),
            ):
                self._by_date[date].setdefault((entry.status, entry.text), []).append(entry)
        found = self._by_date[date].get((status, version.text))
        return found.pop() if found else None

    def was_reworded(self, old: Version, new: Version) -> bool:
        """Whether the trail or the journal shows that the thought with `old`'s words got `new`'s."""
        return _leads_to(self._store.trail.rewordings, old, new) or _leads_to(self._journalled, old, new)

    @cached_property
    def _journalled(self) -> list[Sequence[str]]:
        """The rewordings of records that can still be undone, oldest first. Only a store in git has a trail."""
        journal = self._store.journal
        rewordings = []
        for path in journal.history.stack(DONE):
            with suppress(Refusal):
                rewordings += journal.load(path).notes.get("reworded", [])
        return rewordings


def _leads_to(rewordings: Iterable[Sequence[str]], old: Version, new: Version) -> bool:
    """Whether these rewordings, each a date and two fingerprints, end with `old` in the words of `new`."""
    wording = fingerprint(old.text)
    for date, before, after in rewordings:
        if (date, before) == (old.date or UNDATED, wording):
            wording = after
    return wording == fingerprint(new.text)


def _follow_in_inbox(
    edits: StoreEdit, records: _Records, row: EntryChange, held: dict[Version, list[Entry]], look: Look
) -> None:
    """Take back what the change did to the thought outside mdbase, and put the reversal on the trail.

    A thought that returns to mdbase leaves the inbox or `ignored/`, a reworded one's inbox record gets its old
    words, and one that was newly filed becomes pending again. `held` has the entries that now hold each version.
    """
    before = min(row.delta.gone, key=repr, default=None)
    same_words = [version for version in row.delta.came if before and version.text == before.text]
    if before and not same_words:
        _refile(edits, records, before, look)
    for version in row.delta.came:
        record = records.take(version, "sorted")
        is_same_thought = version in same_words
        if before and not same_words:
            is_same_thought = _is_rewording(records, before, version, has_record=bool(record))
        if before and is_same_thought:
            _note_step(edits, held.get(version, []), before)
            if record and version.text != before.text:
                edits.rewrite_record(record, before.text, before.shape)
        elif record:
            repeats = [records.take(version, "sorted") for _ in held.get(version, [])[1:]]
            for each in filter(None, (record, *repeats)):
                edits.rewrite(each, [])
                edits.put_back(each)


def _is_rewording(records: _Records, old: Version, new: Version, *, has_record: bool) -> bool:
    """Whether `new` is the same thought as `old`.

    Words with an inbox record may be a captured thought, however alike the two are. In doubt they go back to the
    inbox, so that no thought is lost.
    """
    if has_record:
        return records.was_reworded(old, new)
    is_restated = (new.shape.original or new.text) == (old.shape.original or old.text)
    return is_restated or likeness_of(old, new) >= REWORDED_RATIO


def _refile(edits: StoreEdit, records: _Records, version: Version, look: Look) -> None:
    """Take an entry that returns to mdbase out of the inbox or `ignored/`, if it was moved there."""
    pending = records.take(version, "pending")
    if pending:
        edits.record(pending)
        return
    rival = _ignored_rival(edits.store, version)
    if rival:
        edits.rewrite(rival, [])
        return
    ignored = records.take(version, "ignored") or _ignored_in_later_words(edits.store, version)
    if ignored:
        edits.rewrite(ignored, [])
    if version in look.ledger.overruled and not ignored:  # it is to be out of force again
        return
    # Otherwise the trail would still call this version outdated.
    entry = version.as_entry(edits.store.root)
    old_copies = look.old_copies_of([version])
    if old_copies and not ignored:
        if edits.store.trail.is_outdated(version.as_on_trail(edits.store.root)):
            for entries in old_copies.values():
                _note_step(edits, entries, version)
    elif ignored or edits.store.trail.is_outdated(entry):
        is_struck = version.standing == "struck"
        edits.note_filing(entry, dimension_of(version.file), struck=is_struck, was=ignored)


def _ignored_in_later_words(store: Store, version: Version) -> Entry | None:
    """The thought's line in `ignored/`, if it was reworded before it went there."""
    wordings = store.trail.with_later_wordings([version.text]) - {fingerprint(version.text)}
    lines = store.entries_on(version.date, raw.IGNORED)
    return next((line for line in lines if fingerprint(line.text) in wordings), None)


def _ignored_rival(store: Store, version: Version) -> Entry | None:
    """The thought's line in `ignored/` in earlier words, which a teammate has changed meanwhile."""
    for rivals in store.questions():
        if any(entry.id == version.id for entry in rivals.choices):
            ignored = (entry for entry in rivals.choices if entry.status == "ignored")
            return next((entry for entry in ignored if entry.text != version.text), None)
    return None


def _note_step(edits: StoreEdit, entries: list[Entry], to: Version) -> None:
    """Log on the trail that the first of these entries, if there is one, is changed into the version `to`."""
    place = STRUCK if to.standing == "struck" else place_in(dimension_of(to.file), to.state)
    for entry in entries[:1]:
        edits.note_step(entry, to.text, place, to.shape)
