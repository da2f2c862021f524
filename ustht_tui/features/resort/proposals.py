"""Resort's own search for duplicates, conflicts and misfiled entries. It reads no file and writes none.

A fold is the proposal to keep one of several identical entries. A pair is two entries that are worded differently,
but repeat or contradict each other.
"""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from functools import cache, partial
from typing import NamedTuple, TypeVar

from ustht_tui.features.resort.dimensions import merges, moves
from ustht_tui.features.resort.snapshot import Snapshot
from ustht_tui.messages import Message
from ustht_tui.review.proposal import Proposal
from ustht_tui.store import scope
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.names import GENERAL
from ustht_tui.text.judging.compare import Relation
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.judging.reading import read
from ustht_tui.text.judging.related import related_pairs
from ustht_tui.text.secrets import is_withheld

T = TypeVar("T")
Progress = Callable[[int, int], None]  # done, total
Group = list[Entry]  # identical entries, ending with the copy to keep
_PAIRS_PER_ENTRY = 3  # a subject that changed ten times would otherwise give 45 proposals
_ENTRIES_PER_REPORT = 200


class _Phase(NamedTuple):
    """Where a phase of the search starts and ends on the progress bar, in percent."""

    start: int
    end: int


_GROUPING = _Phase(0, 4)
_COMPARING = _Phase(4, 86)
_MOVING = _Phase(86, 96)
_PAIRING = _Phase(96, 100)


class _Pair(NamedTuple):
    """Two related groups, by their indexes."""

    one: int
    other: int
    relation: Relation


class _ProgressBar:
    """One bar over all phases. Every long loop reports here, so that any of them can be cancelled."""

    def __init__(self, progress: Progress | None, size: int) -> None:
        self._progress = progress
        self._size = size

    def report(self, phase: _Phase, done: int, total: int) -> None:
        """Report that `done` of a phase's `total` steps are done, as a position on the whole bar."""
        if not self._progress:
            return
        percent_times_total = phase.start * total + (phase.end - phase.start) * done
        self._progress(self._size * percent_times_total // max(100 * total, 1), self._size)

    def track(self, phase: _Phase, items: Sequence[T]) -> Iterator[T]:
        """Yield the items, and report on the way."""
        for start in range(0, len(items), _ENTRIES_PER_REPORT):
            self.report(phase, start, len(items))
            yield from items[start : start + _ENTRIES_PER_REPORT]


@contextmanager
def _garbage_collector_paused() -> Iterator[None]:
    """Pause the cycle collector.

    The parsed texts are many and form no cycles. Walking them would stall the app, and slow a resort by 5% or more.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_garbage_collector_paused()
def propose(snapshot: Snapshot, rejected: Set[str], progress: Progress | None = None) -> list[Proposal]:
    """Find all proposals: safe folds first, then conflicts, reworded duplicates, merges and moves.

    `progress` may raise, to cancel the search.
    """
    bar = _ProgressBar(progress, len(snapshot.entries))
    groups = _identical(snapshot, bar.track(_GROUPING, snapshot.entries))
    kept = [group[-1] for group in groups]
    cached_read = cache(read)
    related = related_pairs([entry.text for entry in kept], partial(bar.report, _COMPARING), cached_read)
    pairs = [_Pair(*pair) for pair in related]

    alike = [group for group in groups if len(group) > 1]
    alike += [groups[pair.one] + groups[pair.other] for pair in pairs if pair.relation.kind == "duplicate"]
    merging = [merge for merge in merges(snapshot, alike) if merge.key not in rejected]

    emptied = {merge.source for merge in merging}
    staying = [entry for entry in kept if entry.dimension not in emptied]
    moving = moves(snapshot, staying, emptied, cached_read, partial(bar.report, _MOVING))
    cached_read.cache_clear()  # free its memory for the proposals

    best_first = bar.track(_PAIRING, sorted(pairs, key=lambda pair: -pair.relation.score))
    pairing = sorted(
        _pair_proposals(snapshot, groups, best_first, rejected), key=lambda proposal: proposal.kind
    )
    found = [*_folds(snapshot, groups), *pairing, *merging, *moving]
    bar.report(_PAIRING, 1, 1)
    return [proposal for proposal in found if not proposal.is_in(rejected)]


def safe_folds(snapshot: Snapshot, rejected: Set[str]) -> list[Proposal]:
    """Find only the folds of identical entries, which may be applied unasked. Much quicker than `propose`."""
    groups = _identical(snapshot, snapshot.entries)
    return [fold for fold in _folds(snapshot, groups) if not fold.is_in(rejected)]


def _identical(snapshot: Snapshot, entries: Iterable[Entry]) -> list[Group]:
    """Group the entries by wording and context. A pending thought that looks like a secret is left out."""
    groups: dict[tuple[str, ...], Group] = defaultdict(list)
    for entry in entries:
        if entry.in_force or (entry.status == "pending" and not is_withheld(entry.all_text)):
            wording = identity_key(entry.text) or entry.text
            groups[(wording, *_context(snapshot, entry))].append(entry)
    for group in groups.values():
        if len(group) > 1:
            keeper = max(group, key=_worth_keeping)  # on a tie the first, whose id has no suffix
            group.remove(keeper)
            group.append(keeper)
    return list(groups.values())


def _context(snapshot: Snapshot, entry: Entry) -> list[str]:
    """The entry's topic heading, paths and end date. The same words in another context are another rule."""
    context = list(entry.shape.paths)
    if entry in snapshot.topics:
        context.insert(0, identity_key(snapshot.topics[entry]))
    if entry.shape.until:
        context.append(entry.shape.until)
    return context


def _worth_keeping(entry: Entry) -> tuple[bool, bool, bool, str, bool]:
    """A sort key for identical copies: the greatest is kept.

    Work in progress wins, then a rule, then one with a dimension other than general, then the latest, then a filed
    one. So folding never turns a rule into a remark, or work in progress into a wish.
    """
    in_progress = entry.marks.state == "doing"
    is_rule = entry.dimension == "rules"
    is_placed = entry.dimension not in (None, GENERAL)
    return (in_progress, is_rule, is_placed, entry.date or "", entry.in_mdbase)


def _folds(snapshot: Snapshot, groups: list[Group]) -> Iterator[Proposal]:
    """A safe proposal for each group of several copies."""
    for group in groups:
        if len(group) < 2:
            continue
        kept = group[-1]
        parts = [identity_key(kept.text), *_context(snapshot, kept)]
        yield Proposal(
            "duplicate",
            tuple(group),
            Message("upkeep.identical", count=len(group)),
            safe=True,
            key=key_of("fold", *parts),
            title=f"{kept.text} ×{len(group)}",
            caseless_key=key_of("fold", *map(str.lower, parts)),
        )


def _pair_proposals(
    snapshot: Snapshot, groups: list[Group], pairs: Iterable[_Pair], rejected: Set[str]
) -> Iterator[Proposal]:
    """A proposal for each related pair, with its older side first. Few are offered for any one entry."""
    superseded: dict[str, list[Entry]] = defaultdict(list)  # by the id of the successor
    for entry in snapshot.entries:
        if entry.status == "superseded":
            superseded[entry.marks.superseded_by or ""].append(entry)
    times_offered: Counter[int] = Counter()  # as the older side
    in_a_proposal: set[int] = set()
    for one, other, relation in pairs:
        if not relation.sure and one in in_a_proposal and other in in_a_proposal:
            continue  # in a list of look-alikes, each is asked about once
        latest = {index: _latest_copy(snapshot, groups[index], superseded) for index in (one, other)}
        older, newer = sorted(latest, key=lambda index: snapshot.said_at(latest[index]))
        old = groups[older][-1]
        new = groups[newer][-1]
        key = pair_key(snapshot, old, new)
        caseless_key = key_of("pair", *sorted(map(str.lower, _pair_parts(snapshot, old, new))))
        if key in rejected or caseless_key in rejected or times_offered[older] == _PAIRS_PER_ENTRY:
            continue
        times_offered[older] += 1
        in_a_proposal.update((one, other))
        ordered = snapshot.tells_order(latest[one], latest[other])
        yield Proposal(
            relation.kind,
            (old, new),
            _pair_reason(snapshot, old, new, relation, ordered),
            safe=False,
            key=key,
            title=f"{old.text} {_pair_sign(relation, ordered)} {new.text}",
            sure=relation.sure,
            ordered=ordered,
        )


def pair_key(snapshot: Snapshot, one: Entry, other: Entry) -> str:
    """The key of the proposal about two entries, in either order."""
    return key_of("pair", *sorted(_pair_parts(snapshot, one, other)))


def _pair_parts(snapshot: Snapshot, one: Entry, other: Entry) -> list[str]:
    return [
        identity_key(one.text),
        identity_key(other.text),
        *_context(snapshot, one),
        *_context(snapshot, other),
    ]


def _latest_copy(snapshot: Snapshot, group: Group, superseded: dict[str, list[Entry]]) -> Entry:
    """The copy that was said last. A thought is as new as its latest copy, even one that was folded earlier."""
    kept = group[-1]
    copies = list(group)
    if superseded:  # otherwise no id need be computed
        for entry in superseded.get(kept.id, ()):
            if identity_key(entry.text) == identity_key(kept.text):
                copies.append(entry)
    return max(copies, key=snapshot.said_at)


def _pair_reason(snapshot: Snapshot, old: Entry, new: Entry, relation: Relation, ordered: bool) -> Message:
    """Why the two are related, with a warning if their contexts differ or their order is unknown."""

    def context_in_words(entry: Entry) -> str:
        return snapshot.topics.get(entry) or scope.note(entry.shape) or "–"

    reason = relation.reason
    if _context(snapshot, old) != _context(snapshot, new):
        reason = Message(
            "upkeep.other_topics", why=reason, one=context_in_words(old), other=context_in_words(new)
        )
    if not ordered:
        reason = Message("upkeep.unordered", why=reason)
    return reason


def _pair_sign(relation: Relation, ordered: bool) -> str:
    """The sign between a pair's texts: `≈` if they are alike, `→` for a conflict in known order, else `↔`."""
    if relation.kind == "duplicate" or not relation.sure:
        return "≈"
    return "→" if ordered else "↔"
