"""Planning the person's answers to proposals as one change, and so one undo.

A proposal suggests tidying thoughts: moving one to another dimension (a topic file of mdbase), replacing older ones
by a newer one or a duplicate, editing one, or merging two dimensions.
"""

from collections.abc import Sequence

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.answers import REJECTED_PROPOSALS
from ustht_tui.review.proposal import Proposal
from ustht_tui.store import lookup
from ustht_tui.store.edit import verdicts
from ustht_tui.store.edit.sortin import sort_inbox
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import filed, stamps
from ustht_tui.store.format.names import GENERAL, valid_name
from ustht_tui.store.ranks import shape_to_file
from ustht_tui.store.store import Store


def plan_proposals(store: Store, accepted: Sequence[Proposal], rejected: Sequence[str] = ()) -> Plan:
    """Apply the accepted proposals, and remember the keys of the rejected ones.

    A proposal that no longer fits the files, or that an earlier one has overtaken, is skipped with a notice.
    """
    outcome = _Outcome(store, accepted)
    edits = StoreEdit(store, Message("upkeep.nothing_applied"))
    outcome.write(edits)
    edits.plan.summary = summary_of_answers(len(outcome.applied), len(rejected))
    plan = edits.finish()
    if rejected:
        REJECTED_PROPOSALS.read(store).update(plan, sorted(rejected))
    return plan


def summary_of_answers(applied: int, rejected: int) -> Message:
    """Say how many proposals were applied and how many rejected."""
    if applied and rejected:
        return Message("upkeep.applied_and_rejected", count=applied, rejected=rejected)
    if applied:
        return Message("upkeep.applied", count=applied)
    if rejected:
        return Message("upkeep.rejected", count=rejected)
    return Message("upkeep.nothing_applied")


def plan_reconsider(store: Store) -> Plan:
    """Forget every rejection, so that those proposals come back."""
    rejections = REJECTED_PROPOSALS.read(store)
    plan = Plan(Message("upkeep.reconsidered", count=len(rejections.keys)))
    rejections.update(plan, withdrawn=rejections.keys)
    return plan


def plan_unattended(store: Store, folds: Sequence[Proposal]) -> Plan:
    """File the whole inbox in mdbase, and apply those of the proposals (`folds`) that are safe without asking."""
    outcome = _Outcome(store, [fold for fold in folds if fold.safe])
    edits = StoreEdit(store, Message("upkeep.nothing_safe"))
    newly_filed = outcome.write(edits)
    sort_inbox(edits, [entry for entry in store.pending() if entry not in newly_filed])
    result = edits.plan.result
    for dimension in newly_filed.values():
        result["dimensions"][dimension] = result["dimensions"].get(dimension, 0) + 1
    result["sorted"] += len(newly_filed)
    result["folded"] = len(outcome.successors)
    if result["sorted"] or result["folded"]:
        edits.plan.summary = Message("upkeep.resorted", sorted=result["sorted"], folded=result["folded"])
    return edits.finish()


def filed_by_skill(store: Store) -> set[Entry]:
    """The pending lines that the agent's skill has filed in mdbase already. Such a copy is no duplicate."""
    edits = StoreEdit(store, Message("files.some_change"))
    return {entry for entry in store.pending() if edits.claim_copy(entry)}


def _find_again(store: Store, entries: list[Entry]) -> dict[Entry, Entry]:
    """Map each entry to itself in the store as it is now, leaving out those that have changed.

    They are looked up together, which is quick and tells repeats apart. Halving the list finds the changed ones.
    """
    entries = list(dict.fromkeys(entries))
    try:
        return dict(zip(entries, lookup.current(store, entries), strict=True))
    except Refusal:
        if len(entries) == 1:
            return {}
    half = len(entries) // 2
    found = _find_again(store, entries[:half])
    claimed = set(found.values())
    for earlier, now in _find_again(store, entries[half:]).items():
        if now not in claimed:
            found[earlier] = now
    return found


class _Outcome:
    """What becomes of each entry under all the proposals together, worked out first so that lines change once."""

    def __init__(self, store: Store, proposals: Sequence[Proposal]) -> None:
        self.store = store
        self.successors: dict[Entry, Entry] = {}  # each superseded entry, and what replaces it
        self.destinations: dict[Entry, str] = {}  # each moved entry, and its new dimension
        self.merged: dict[str, str] = {}  # each emptied dimension, and where its entries go
        # The proposals that bring an edit of their own.
        self.own_edits: list[tuple[Proposal, list[Entry]]] = []
        self.edited: set[Entry] = set()  # their entries
        self.applied: list[str] = []  # the proposals' keys
        self.skipped: dict[str, Message] = {}  # why, by key
        self._filed_already = filed_by_skill(store)
        unique = {proposal.key: proposal for proposal in proposals}.values()
        named = [entry for proposal in unique if proposal.kind != "merge" for entry in proposal.entries]
        self._current = _find_again(store, named)
        for proposal in unique:
            try:
                self._add(proposal)
                self.applied.append(proposal.key)
            except Refusal as refusal:
                self._skip(proposal, refusal)

    def _skip(self, proposal: Proposal, refusal: Refusal) -> None:
        self.skipped[proposal.key] = Message("upkeep.skipped", what=proposal.title, why=refusal.message)

    def _add(self, proposal: Proposal) -> None:
        """Note what the proposal does. Refuses if its entries have changed, or an earlier one dealt with them."""
        target = ""
        if proposal.target:
            target = verdicts.target_dimension(self.store, proposal.target)
        if proposal.kind == "merge":
            self._add_merge(proposal.source or "", target)
            return
        for entry in proposal.entries:
            if entry not in self._current or self._current[entry] in self._filed_already:
                raise Refusal("upkeep.outdated")
        entries = [self._current[entry] for entry in proposal.entries]
        if any(entry in self.edited for entry in entries):
            raise Refusal("upkeep.overtaken")
        if proposal.edit:
            if any(self._is_affected(entry) or not entry.is_current for entry in entries):
                raise Refusal("upkeep.overtaken")
            self.own_edits.append((proposal, entries))
            self.edited.update(entries)
        elif proposal.kind == "move":
            self.destinations[entries[-1]] = target
        else:
            *older, last = entries
            self._add_replacement(older, last, target, are_duplicates=proposal.kind == "duplicate")

    def _add_merge(self, source: str, target: str) -> None:
        """Note that `source` is emptied into `target`. Refuses if it is deprecated or an earlier proposal clashes."""
        if (
            source in self.merged
            or any(entry.dimension == source for entry in self.edited)
            or self._after_merges(target) == source
            or self.store.is_deprecated(source)
        ):
            raise Refusal("upkeep.overtaken")
        self.merged[source] = target

    def _add_replacement(self, older: list[Entry], kept: Entry, target: str, *, are_duplicates: bool) -> None:
        """Let `kept` supersede the older entries, and move to `target` if one is given."""
        survivor = self._last_successor(kept)
        older = [entry for entry in older if entry not in self.successors and entry is not survivor]
        if not older:
            raise Refusal("upkeep.overtaken")
        self.successors.update(dict.fromkeys(older, kept))
        if target:
            self.destinations[kept] = target
        # What takes an entry's place also takes its dimension, unless it has a better one.
        unplaced = kept.dimension is None or (kept.dimension == GENERAL and are_duplicates)
        inherited = older[-1].dimension
        if unplaced and inherited and not self.store.is_deprecated(inherited):
            self.destinations.setdefault(kept, inherited)

    def _is_affected(self, entry: Entry) -> bool:
        """Whether an earlier proposal supersedes the entry, keeps it in another's place, or moves it."""
        paired = entry in self.successors or entry in self.successors.values()
        return paired or self._moves(entry)

    def _moves(self, entry: Entry) -> bool:
        return entry in self.destinations or entry.dimension in self.merged

    def _last_successor(self, entry: Entry) -> Entry:
        """The entry that stays in force at the end of a chain of replacements."""
        while entry in self.successors:
            entry = self.successors[entry]
        return entry

    def _after_merges(self, dimension: str) -> str:
        """The dimension that holds this one's entries once all merges are done."""
        while dimension in self.merged:
            dimension = self.merged[dimension]
        return dimension

    def _final_dimension(self, entry: Entry) -> str:
        """The dimension in which an entry ends up. A superseded thought without one follows its successor."""
        if entry in self.destinations:
            return self._after_merges(self.destinations[entry])
        if entry.dimension is None and entry in self.successors:
            return self._final_dimension(self._last_successor(entry))
        if entry.in_mdbase and entry.dimension:
            return self._after_merges(entry.dimension)
        return self._after_merges(self.store.router.route(entry).dimension)

    def write(self, edits: StoreEdit) -> dict[Entry, str]:
        """Put the outcome into `edits`. Returns the pending thoughts that it filed, each with its dimension."""
        newly_filed = {}
        paired = {*self.successors, *self.successors.values()}
        for entry in (*self.store.filed(), *self.store.pending()):
            if entry not in paired and not self._moves(entry):
                continue
            dimension = self._final_dimension(entry)
            if entry.in_mdbase:
                self._write_filed(edits, entry, dimension)
            elif entry in paired:
                self._file_pending(edits, entry, dimension)
                newly_filed[entry] = dimension
            else:  # a pending thought that only moves stays pending
                edits.revise(entry, entry.text, valid_name(dimension))
        self._write_entry_edits(edits)
        for source in self.merged:
            verdicts.set_deprecated(edits, source, True)
        edits.plan.notices += self.skipped.values()
        edits.plan.result.update(applied=self.applied, skipped=list(self.skipped))
        return newly_filed

    def _write_filed(self, edits: StoreEdit, entry: Entry, dimension: str) -> None:
        """Move an entry of mdbase to its dimension, and strike it out if it is superseded."""
        lines = self._marked_if_superseded(entry, edits.lines_of(entry))
        if dimension != entry.dimension:
            edits.relocate(entry, dimension, lines, entry.marks.state)
        elif entry in self.successors:
            edits.rewrite(entry, lines)

    def _file_pending(self, edits: StoreEdit, entry: Entry, dimension: str) -> None:
        shape = shape_to_file(entry, dimension, is_chosen=entry in self.destinations)
        lines = filed.new_lines(entry.text, edits.dialect, shape=shape)
        edits.record(entry)
        edits.file(dimension, entry.key, self._marked_if_superseded(entry, lines))
        edits.sorted_in = True

    def _marked_if_superseded(self, entry: Entry, lines: list[str]) -> list[str]:
        if entry not in self.successors:
            return lines
        return filed.with_marks(lines, retired=stamps.today(), superseded_by=self.successors[entry].id)

    def _write_entry_edits(self, edits: StoreEdit) -> None:
        """Make the edits that proposals bring of their own. One that is refused is counted as skipped."""
        for proposal, entries in self.own_edits:
            assert proposal.edit
            try:
                proposal.edit.write(edits, *entries)
            except Refusal as refusal:
                self.applied.remove(proposal.key)
                self._skip(proposal, refusal)
