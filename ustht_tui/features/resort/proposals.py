"""Resort: proposals that keep mdbase true as it grows. Finding them reads no file and writes none."""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from functools import cache, partial
from typing import TypeVar

from ustht_tui.features.resort.dimensions import merges, moves
from ustht_tui.features.resort.model import Proposal, Snapshot, snapshot
from ustht_tui.features.resort.plan import plan_proposals, plan_unattended
from ustht_tui.messages import Message
from ustht_tui.store import scope
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.names import GENERAL
from ustht_tui.text.judging.compare import Relation, identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.judging.reading import read
from ustht_tui.text.judging.related import related_pairs
from ustht_tui.text.secrets import is_withheld

__all__ = [
    "Progress",
    "Proposal",
    "Snapshot",
    "plan_proposals",
    "plan_unattended",
    "propose",
    "safe_folds",
    "snapshot",
]

T = TypeVar("T")
Progress = Callable[[int, int], None]
_PAIRS_PER_ENTRY = 3  # a subject that changed ten times would otherwise give 45 proposals
_STEP = 200  # entries between reports
# Where each phase starts and ends, in percent.
_GROUPING, _COMPARING, _MOVING, _PAIRING = (0, 4), (4, 86), (86, 96), (96, 100)


class _Phases:
    """One bar over all phases. Every long loop goes through here, so that any of them can be cancelled."""

    def __init__(self, progress: Progress | None, size: int) -> None:
        self._progress, self._size = progress, size

    def report(self, phase: tuple[int, int], done: int, total: int) -> None:
        if self._progress:
            start, end = phase
            self._progress(
                self._size * (start * total + (end - start) * done) // (100 * total or 1), self._size
            )

    def over(self, phase: tuple[int, int], items: Sequence[T]) -> Iterator[T]:
        for start in range(0, len(items), _STEP):
            self.report(phase, start, len(items))
            yield from items[start : start + _STEP]


@contextmanager
def _without_collections() -> Iterator[None]:
    """Readings are many and form no cycles. Walking them would stall the app, and slow a resort by 5% or more."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collections()
def propose(snapshot: Snapshot, dismissed: Set[str], progress: Progress | None = None) -> list[Proposal]:
    """Safe folds first, then conflicts, reworded duplicates, merges and moves. `progress` may raise."""
    phases = _Phases(progress, len(snapshot.entries))
    groups = _identical(snapshot, phases.over(_GROUPING, snapshot.entries))
    kept = [group[-1] for group in groups]
    reading = cache(read)
    texts = [entry.text for entry in kept]
    pairs = list(related_pairs(texts, partial(phases.report, _COMPARING), reading))
    alike = [
        *(group for group in groups if len(group) > 1),
        *(groups[a] + groups[b] for a, b, relation in pairs if relation.kind == "duplicate"),
    ]
    merging = [merge for merge in merges(snapshot, alike) if merge.key not in dismissed]
    leaving = {merge.source for merge in merging}
    staying = [entry for entry in kept if entry.dimension not in leaving]
    moving = moves(snapshot, staying, leaving, reading, partial(phases.report, _MOVING))
    reading.cache_clear()  # the proposals need its room
    best_first = phases.over(_PAIRING, sorted(pairs, key=lambda pair: -pair[2].score))
    found = [
        *_folds(snapshot, groups),
        *sorted(_pairs(snapshot, groups, best_first, dismissed), key=lambda proposal: proposal.kind),
        *merging,
        *moving,
    ]
    phases.report(_PAIRING, 1, 1)
    return [proposal for proposal in found if not proposal.is_in(dismissed)]


def safe_folds(snapshot: Snapshot, dismissed: Set[str]) -> list[Proposal]:
    """What may be applied with nobody looking. Much quicker than `propose`."""
    groups = _identical(snapshot, snapshot.entries)
    return [fold for fold in _folds(snapshot, groups) if not fold.is_in(dismissed)]


def _identical(snapshot: Snapshot, entries: Iterable[Entry]) -> list[list[Entry]]:
    """Entries by wording and topic, each group ending with the copy to keep."""
    groups: dict[str | tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.in_force or (entry.status == "pending" and not is_withheld(entry.all_text)):
            key = identity_key(entry.text) or entry.text
            groups[
                (key, *_topic(snapshot, entry)) if entry in snapshot.topics or entry.shape.is_scoped else key
            ].append(entry)
    for group in groups.values():
        if len(group) > 1:
            keeper = max(group, key=_worth_keeping)  # of repeats the first, whose id has no suffix
            group.remove(keeper)
            group.append(keeper)
    return list(groups.values())


def _topic(snapshot: Snapshot, entry: Entry) -> list[str]:
    """The same words under another heading, or with another scope, are another rule."""
    limits = [*entry.shape.paths, *filter(None, [entry.shape.until])]
    return [identity_key(snapshot.topics[entry]), *limits] if entry in snapshot.topics else limits


def _worth_keeping(entry: Entry) -> tuple[bool, bool, bool, str, bool]:
    """Folding must not turn a rule into a remark, or work in progress into a wish."""
    placed = entry.dimension not in (None, GENERAL)
    rule = entry.dimension == "rules"
    return (entry.marks.state == "doing", rule, placed, entry.date or "", entry.in_mdbase)


def _folds(snapshot: Snapshot, groups: list[list[Entry]]) -> Iterator[Proposal]:
    for group in groups:
        if len(group) > 1:
            text = group[-1].text
            parts = [identity_key(text), *_topic(snapshot, group[-1])]
            yield Proposal(
                "duplicate",
                tuple(group),
                Message("upkeep.identical", count=len(group)),
                safe=True,
                key=key_of("fold", *parts),
                title=f"{text} ×{len(group)}",
                caseless_key=key_of("fold", *map(str.lower, parts)),
            )


def _pairs(
    snapshot: Snapshot,
    groups: list[list[Entry]],
    pairs: Iterable[tuple[int, int, Relation]],
    dismissed: Set[str],
) -> Iterator[Proposal]:
    """The older side comes first. A thought is as new as its latest copy, even a folded one."""
    folded: dict[str, list[Entry]] = defaultdict(list)
    for entry in snapshot.entries:
        if entry.status == "superseded":
            folded[entry.marks.superseded_by or ""].append(entry)

    def last_said(index: int) -> Entry:
        kept = groups[index][-1]
        copies = (
            [e for e in folded.get(kept.id, ()) if identity_key(e.text) == identity_key(kept.text)]
            if folded
            else []
        )
        return max((*groups[index], *copies), key=snapshot.said_at)

    offered: Counter[int] = Counter()
    guessed: set[int] = set()
    for one, other, relation in pairs:
        if not relation.sure and one in guessed and other in guessed:
            continue  # in a list of look-alikes, each is asked about once
        said = {index: last_said(index) for index in (one, other)}
        older, newer = sorted(said, key=lambda index: snapshot.said_at(said[index]))
        old, new = groups[older][-1], groups[newer][-1]
        parts = [
            identity_key(old.text),
            identity_key(new.text),
            *_topic(snapshot, old),
            *_topic(snapshot, new),
        ]
        key, caseless = key_of("pair", *sorted(parts)), key_of("pair", *sorted(map(str.lower, parts)))
        if key in dismissed or caseless in dismissed or offered[older] == _PAIRS_PER_ENTRY:
            continue
        offered[older] += 1
        guessed.update((one, other))
        reason, ordered = relation.reason, snapshot.tells_order(*said.values())
        if _topic(snapshot, old) != _topic(snapshot, new):
            mine, theirs = (
                snapshot.topics.get(entry) or scope.note(entry.shape) or "–" for entry in (old, new)
            )
            reason = Message("upkeep.other_topics", why=reason, one=mine, other=theirs)
        reason = reason if ordered else Message("upkeep.unordered", why=reason)
        sign = "≈" if relation.kind == "duplicate" or not relation.sure else "→" if ordered else "↔"
        title = f"{old.text} {sign} {new.text}"
        yield Proposal(
            relation.kind, (old, new), reason, False, key, title, sure=relation.sure, ordered=ordered
        )
