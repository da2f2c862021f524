"""Mending what an unlocked writer did to our last changes. Planning a repair writes nothing.

That writer is the agent's skill, whose `sortin` files the inbox in mdbase and marks the inbox file as processed. A
change *settles* two seconds after it is made, and only until then is it mended unasked. A file written later may
have been edited on purpose, so that difference gets a warning instead.
A *link* is a hard link to a file that we replaced; a line written there afterwards is *late*. A *leftover* is a
decided line that came back to the inbox. A *claim* is what our latest change expects of a thought in mdbase.
"""

from collections import Counter
from functools import cached_property

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry, Key
from ustht_tui.store.format import raw
from ustht_tui.store.races.claims import Claim, latest_claims
from ustht_tui.store.races.day import on_record
from ustht_tui.store.races.unsettled import Change, adds_marker, is_inbox_file, was_just_written
from ustht_tui.store.store import Store

_CLOCK_SLACK_NS = 50_000_000  # file times come from a coarser clock
_REWORDED_RATIO = 0.5


def plan_repair(store: Store) -> Plan:
    """Plan the next repair. Apply it and ask again, until a plan has no changes; that one carries the warnings."""
    repair = _Repair(store)
    steps = [repair.sweep_inbox]
    if repair.is_disturbed() and not is_mid_write(store):
        steps = [repair.sweep_links, repair.sweep_inbox, repair.sweep_marked, repair.check_mdbase]
    for step in steps:
        step()
        if repair.mended:
            break
    edits = repair.edits
    edits.plan.summary = Message("thoughts.repaired", count=repair.mended)
    if repair.mended:
        return edits.finish()
    return edits.plan


def is_mid_write(store: Store) -> bool:
    """Whether a dimension file has just become empty, as it does between a writer's truncate and its write."""
    return any(was_just_written(store, n) and not store.document(n).data for n in store.dimension_names())


class _Repair:
    """One round of repairs. `mended` counts them."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.unsettled = store.unsettled
        self.edits = StoreEdit(store, Message("files.some_change"))
        self.mended = 0
        self._foreign = self._foreign_writes()

    def _foreign_writes(self) -> dict[str, int]:
        """The files that someone else has written since our oldest unsettled change, with the time of that."""
        changes = self.unsettled.changes
        if not changes:
            return {}
        since = changes[0].began - _CLOCK_SLACK_NS
        recent = {n: s.modified_ns for n, s in self.store.files.items() if s.modified_ns >= since}
        return {name: at for name, at in recent.items() if not self.unsettled.wrote_last(name)}

    def is_disturbed(self) -> bool:
        """Whether anyone else has written to the store since our unsettled changes, or was writing as one began."""
        if self._foreign or self.unsettled.links:
            return True
        return any(change.noted("racing") for change in self.unsettled.changes)

    def _may_mend(self, name: str, change: Change, entry: Entry) -> bool:
        """Count a repair if a write to the file may have raced with the change. Otherwise only warn."""
        if self._may_have_raced(name, change):
            self.mended += 1
            return True
        self.edits.plan.notices.append(Message("thoughts.differs", what=entry.text, path=name))
        return False

    def _may_have_raced(self, name: str, change: Change) -> bool:
        """Whether the file was written after the change began, and before it settled.

        One that is gone, or dated earlier as a restored backup is, was meant.
        """
        signature = self.store.files.get(name)
        if not signature or signature.modified_ns < change.began - _CLOCK_SLACK_NS:
            return False
        return self._foreign.get(name, 0) <= change.deadline

    def _crossed_a_sortin(self, claim: Claim) -> bool:
        """Whether the skill's sortin marked an inbox file just as we took the thought's line out of it.

        That dates the sortin better than the dimension does, which is written before the mark, and by later sortins.
        """
        return any(
            self._was_marked_by_skill(name) and self._may_have_raced(name, change)
            for name, change in claim.taken_from
        )

    def sweep_inbox(self) -> None:
        """Remove leftovers from the inbox, and copy late lines into it.

        A new capture that reads like a decided line is moved to our own file, or it would later pass for a
        leftover.
        """
        edits = self.edits
        for day in map(self.store.day, self.store.days()):
            # Lists hide a line that git put back. Removing it unasked would make `git stash pop` fail.
            ours = {
                name for name in {e.block.name for e in day.leftovers} if not self.store.is_from_git(name)
            }
            leftovers = [entry for entry in day.leftovers if entry.block.name in ours]
            for entry in leftovers:
                edits.withdraw(entry)
            for entry in day.late:
                self._rescue(entry)
            for entry in day.said_again:
                edits.withdraw(entry)
                edits.put_back(entry)
                edits.note_said_again(entry.date, entry.text)
            self.mended += len(leftovers) + len(day.late) + len(day.said_again)

    def _rescue(self, late: Entry) -> None:
        """Copy a late line into the inbox, or record it as sorted if the skill has just filed it."""
        edits = self.edits
        copy = edits.claim_copy(late)
        if copy and copy.block.name in self._foreign:
            edits.record(late)
            edits.pass_on_shape(late, copy)
        else:
            edits.put_back(late)
        edits.plan.notes.setdefault("rescued", []).append([late.block.name, *late.line_key])

    def sweep_links(self) -> None:
        """Copy into mdbase or `ignored/` the entries that were written to a file there as we replaced it."""
        store = self.store
        edits = self.edits
        rescued = set()
        for link in self.unsettled.links:
            if is_inbox_file(link.name):
                continue
            for entry in link.late():
                claim = self.claims.get(entry.key)
                # `check_mdbase` refiles what we filed. A copy that we only expect to be there has no other source.
                is_ours = claim and (claim.filed or claim.copies <= 0)
                if entry.key in rescued or is_ours or self._is_elsewhere(entry):
                    continue
                rescued.add(entry.key)
                lines = link.written.lines()[entry.start : entry.start + entry.length]
                if entry.dimension and entry.in_mdbase:
                    edits.file(entry.dimension, entry.key, lines, entry.marks.state)
                elif store.document(link.name).encoding.certain:
                    edits.change(link.name).append(lines)
        self.mended += len(rescued)

    def _is_elsewhere(self, entry: Entry) -> bool:
        """Whether the thought is in mdbase or ignored."""
        if self.edits.copies(entry.key):
            return True
        # The skill's `ignore --last` files a thought under the day on which it is ignored.
        days = {entry.date, *self.store.days()[-2:]}
        return any(e.text == entry.text for day in days for e in self.store.entries_on(day, raw.IGNORED))

    def sweep_marked(self) -> None:
        """Mend the inbox files that the skill marked as processed while we were changing them.

        If its marker landed in a link, the lines that it filed are still pending. Those are recorded as sorted.
        """
        store = self.store
        edits = self.edits
        touched = {
            name: change
            for change in self.unsettled.standing
            for name, file in change.files.items()
            if file.kind == "list" and is_inbox_file(name)
        }
        for name, change in touched.items():
            if name in self._foreign and store.is_processed(name):
                self._sweep_marked_file(name, change)
        links = [
            link
            for link in self.unsettled.links
            if is_inbox_file(link.name) and raw.is_processed(link.written)
        ]
        sorted_by_skill = {e.line_key for link in links for e in raw.RawFile(link.written, link.name).entries}
        for day in {raw.read_name(link.name).day for link in links}:
            for entry in store.day(day).pending:
                copy = entry.line_key in sorted_by_skill and edits.claim_copy(entry)
                if copy:
                    edits.record(entry)
                    edits.pass_on_shape(entry, copy)
                    self.mended += 1

    def _sweep_marked_file(self, name: str, change: Change) -> None:
        """Mend one inbox file that the skill marked as processed.

        Lines that we had taken out are removed again. A line that is also pending elsewhere is kept once: here if
        it was filed, and otherwise as pending. One that was neither filed nor ignored goes back to the inbox.
        """
        store = self.store
        edits = self.edits
        named = raw.read_name(name)
        gone = self.unsettled.withdrawn(name)
        if named.role == raw.AGENT:
            gone |= on_record(store, named.day)
        pending = {entry.line_key for entry in store.day(named.day).pending}
        present = store.raw_file(name).entries
        for entry in present:
            if entry.line_key in gone or entry.line_key in pending:
                if entry.line_key in gone or not edits.copies(entry.key):
                    edits.rewrite(entry, [])
                    self.mended += 1
                else:
                    twin = next(e for e in store.day(named.day).pending if e.line_key == entry.line_key)
                    edits.withdraw(twin)
                    edits.pass_on_shape(twin, edits.copies(entry.key)[-1])
                    self.mended += 1
            elif not self._is_elsewhere(entry) and self._may_mend(name, change, entry):
                edits.rewrite(entry, [])
                edits.put_back(entry)
        # Marking is a read and a write too, so it can erase a line that we had just added.
        known = gone | pending | {entry.line_key for entry in present}
        for adder in self.unsettled.standing:
            for entry in adder.moves(name)[1]:
                handled = entry.line_key in known or self._was_taken_after(adder, entry)
                if not handled and not self._is_elsewhere(entry) and self._may_mend(name, adder, entry):
                    known.add(entry.line_key)
                    edits.put_back(entry)

    def _was_taken_after(self, change: Change, entry: Entry) -> bool:
        """Whether a later change of ours decided about the thought."""
        claim = self.claims.get(entry.key)
        return bool(claim and claim.change.stamp > change.stamp)

    def check_mdbase(self) -> None:
        """Make mdbase agree with each claim: remove extra copies, refile a missing entry, and redo a reverted edit."""
        edits = self.edits
        allowances = dict[str | None, Counter[Key]]()
        for key, claim in self.claims.items():
            copies = edits.copies(key)
            if copies and key[0] not in allowances:
                allowances[key[0]] = self._skill_may_file(key[0])
            surplus = len(copies) - claim.copies - allowances.get(key[0], Counter())[key]
            if surplus >= len(copies) > 0 and self._is_recorded(key):
                surplus = len(copies) - 1  # whatever a journal says, an approved thought keeps a copy
            filed, lines = claim.filed or (None, [])
            if copies and surplus > 0:
                ours_first = sorted(copies, key=lambda copy: not (filed and _same_place(copy, filed)))
                crossed = self._crossed_a_sortin(claim)
                for copy in ours_first[-surplus:]:
                    if crossed:
                        edits.unfile(copy)
                        self.mended += 1
                    elif self._may_mend(copy.block.name, claim.change, copy):
                        edits.unfile(copy)
            elif filed and filed.dimension and not copies:
                if not self._was_reworded(filed) and self._may_mend(filed.block.name, claim.change, filed):
                    edits.file(filed.dimension, filed.key, lines, filed.marks.state)
            elif filed and len(copies) == 1:
                present = edits.lines_of(copies[0])
                reverted = present != lines and present in claim.removed[-1:]
                if reverted and self._may_mend(copies[0].block.name, claim.change, filed):
                    edits.rewrite(copies[0], lines)

    def _is_recorded(self, key: Key) -> bool:
        """Whether ustht has recorded the thought as approved."""
        return any(entry.key == key for entry in self.store.entries_on(key[0], raw.RECORD))

    def _skill_may_file(self, date: str | None) -> Counter[Key]:
        """Count the day's thoughts that the skill has sorted, or may be sorting this moment."""
        ours = {entry.line_key for entry in self.store.entries_on(date, raw.RECORD)}
        theirs = {e.line_key: e for e in self.store.records(date) if e.line_key not in ours}
        return Counter(entry.key for entry in (*theirs.values(), *self.store.day(date).pending))

    def _was_reworded(self, filed: Entry) -> bool:
        """Whether a missing entry was reworded on purpose, and not erased by a writer that had an old copy of the file.

        The sign is a similar entry with the same file and date, whose text never came through the inbox.
        """
        from difflib import SequenceMatcher

        captured = {e.text for e in (*self.store.records(filed.date), *self.store.day(filed.date).pending)}
        others = (
            e.text
            for e in self.store.dimension_file(filed.block.name).on(filed.date)
            if e.key not in self.claims
        )
        return any(
            text not in captured
            and SequenceMatcher(None, text[:500], filed.text[:500]).ratio() >= _REWORDED_RATIO
            for text in others
        )

    @cached_property
    def claims(self) -> dict[Key, Claim]:
        return latest_claims(self.unsettled.standing, self._was_marked_by_skill)

    def _was_marked_by_skill(self, name: str) -> bool:
        """Whether someone else has marked this inbox file as processed, in the file itself or in its link."""
        links = (link for link in self.unsettled.links if link.name == name)
        ours = (change.files[name] for change in self.unsettled.changes if name in change.files)
        marked_by_us = any(map(adds_marker, ours))
        marked = self.store.is_processed(name) and (name in self._foreign or not marked_by_us)
        return marked or any(raw.is_processed(link.written) for link in links)


def _same_place(one: Entry, other: Entry) -> bool:
    return (one.block.name, one.status) == (other.block.name, other.status)
