"""Accepted proposals as one change. Each entry's fate is settled first, so that its lines change once."""

from collections.abc import Sequence

from ustht_tui.features.resort.model import Proposal, filed_by_skill
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.store import lookup
from ustht_tui.store.edit import verdicts
from ustht_tui.store.edit.sortin import sort_inbox
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import filed, stamps
from ustht_tui.store.format.names import GENERAL, valid_name
from ustht_tui.store.store import Store


def plan_proposals(store: Store, proposals: Sequence[Proposal]) -> Plan:
    """One that no longer fits the files, or that an earlier one has overtaken, is skipped with a notice."""
    fates = _Fates(store, proposals)
    edits = StoreEdit(store, Message("upkeep.nothing_applied"))
    fates.write(edits)
    if fates.applied:
        edits.plan.summary = Message("upkeep.applied", count=len(fates.applied))
    return edits.finish()


def plan_unattended(store: Store, folds: Sequence[Proposal]) -> Plan:
    """Sort in the inbox and apply the safe proposals."""
    fates = _Fates(store, [fold for fold in folds if fold.safe])
    edits = StoreEdit(store, Message("upkeep.nothing_safe"))
    taken = fates.write(edits)
    sort_inbox(edits, [entry for entry in store.pending() if entry not in taken])
    result = edits.plan.result
    for dimension in taken.values():
        result["dimensions"][dimension] = result["dimensions"].get(dimension, 0) + 1
    result.update(sorted=result["sorted"] + len(taken), folded=len(fates.successors))
    if result["sorted"] or result["folded"]:
        edits.plan.summary = Message("upkeep.resorted", sorted=result["sorted"], folded=result["folded"])
    return edits.finish()


class _Fates:
    def __init__(self, store: Store, proposals: Sequence[Proposal]) -> None:
        self.store = store
        self.successors: dict[Entry, Entry] = {}
        self.homes: dict[Entry, str] = {}
        self.merged: dict[str, str] = {}
        self.edited: dict[Entry, Proposal] = {}
        self.applied: list[str] = []
        self.skipped: dict[str, Message] = {}
        self._filed_already = filed_by_skill(store)
        unique = {proposal.key: proposal for proposal in proposals}.values()
        found = self._find_all(
            [e for proposal in unique if proposal.kind != "merge" for e in proposal.entries]
        )
        for proposal in unique:
            try:
                self._take(proposal, found)
                self.applied.append(proposal.key)
            except Refusal as refusal:
                self._skip(proposal, refusal)

    def _skip(self, proposal: Proposal, refusal: Refusal) -> None:
        self.skipped[proposal.key] = Message("upkeep.skipped", what=proposal.title, why=refusal.message)

    def _find_all(self, entries: list[Entry]) -> dict[Entry, Entry]:
        """All at once, which is quick and tells repeats apart; halving leaves out those that changed."""
        entries = list(dict.fromkeys(entries))
        try:
            return dict(zip(entries, lookup.current(self.store, entries), strict=True))
        except Refusal:
            if len(entries) == 1:
                return {}
        half = len(entries) // 2
        found = self._find_all(entries[:half])
        claimed = set(found.values())
        return found | {old: now for old, now in self._find_all(entries[half:]).items() if now not in claimed}

    def _take(self, proposal: Proposal, found: dict[Entry, Entry]) -> None:
        target = verdicts.target_dimension(self.store, proposal.target) if proposal.target else ""
        if proposal.kind == "merge":
            source = proposal.source or ""
            if (
                source in self.merged
                or any(entry.dimension == source for entry in self.edited)
                or self._after_merges(target) == source
                or self.store.is_deprecated(source)
            ):
                raise Refusal("upkeep.overtaken")
            self.merged[source] = target
            return
        if any(entry not in found or found[entry] in self._filed_already for entry in proposal.entries):
            raise Refusal("upkeep.outdated")
        *older, last = [found[entry] for entry in proposal.entries]
        if any(entry in self.edited for entry in (*older, last)):
            raise Refusal("upkeep.overtaken")
        if proposal.edit:
            if self._has_fate(last) or not last.is_current:
                raise Refusal("upkeep.overtaken")
            self.edited[last] = proposal
            return
        if proposal.kind == "move":
            self.homes[last] = target
            return
        older = [entry for entry in older if entry not in self.successors and entry is not self._heir(last)]
        if not older:
            raise Refusal("upkeep.overtaken")
        self.successors.update(dict.fromkeys(older, last))
        if target:
            self.homes[last] = target
        # What takes an entry's place also takes its dimension, unless it has a better one.
        unplaced = last.dimension is None or (last.dimension == GENERAL and proposal.kind == "duplicate")
        if unplaced and older[-1].dimension and not self.store.is_deprecated(older[-1].dimension):
            self.homes.setdefault(last, older[-1].dimension)

    def _has_fate(self, entry: Entry) -> bool:
        paired = entry in self.successors or entry in self.successors.values()
        return paired or entry in self.homes or entry.dimension in self.merged

    def _heir(self, entry: Entry) -> Entry:
        while entry in self.successors:
            entry = self.successors[entry]
        return entry

    def _after_merges(self, dimension: str) -> str:
        while dimension in self.merged:
            dimension = self.merged[dimension]
        return dimension

    def _home(self, entry: Entry) -> str:
        if entry in self.homes:
            return self._after_merges(self.homes[entry])
        if entry.dimension is None and entry in self.successors:
            return self._home(self._heir(entry))
        filed_in = entry.dimension if entry.in_mdbase else None
        return self._after_merges(filed_in or self.store.router.route(entry).dimension)

    def write(self, edits: StoreEdit) -> dict[Entry, str]:
        """Returns the pending thoughts that it filed, and where."""
        store, taken = self.store, {}
        decided = {*self.successors, *self.successors.values()}
        for entry in (*store.filed(), *store.pending()):
            if not (entry in decided or entry in self.homes or entry.dimension in self.merged):
                continue
            home = self._home(entry)
            lines = (
                edits.lines_of(entry)
                if entry.in_mdbase
                else filed.new_lines(entry.text, edits.dialect, shape=entry.shape)
            )
            if successor := self.successors.get(entry):
                lines = filed.with_marks(lines, retired=stamps.today(), superseded_by=successor.id)
            if entry.in_mdbase and home != entry.dimension:
                edits.relocate(entry, home, lines, entry.marks.state)
            elif entry.in_mdbase:
                if successor:
                    edits.rewrite(entry, lines)
            elif entry in decided:
                edits.record(entry)
                edits.file(home, entry.date, lines)
                edits.sorted_in, taken[entry] = True, home
            else:
                edits.revise(entry, entry.text, valid_name(home))
        for entry, proposal in self.edited.items():
            assert proposal.edit
            try:
                proposal.edit.write(edits, entry)
            except Refusal as refusal:
                self.applied.remove(proposal.key)
                self._skip(proposal, refusal)
        for source in self.merged:
            verdicts.set_deprecated(edits, source, True)
        edits.plan.notices += self.skipped.values()
        edits.plan.result.update(applied=self.applied, skipped=list(self.skipped))
        return taken
