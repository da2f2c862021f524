"""Resort: proposals that keep mdbase true as it grows. Finding them reads no file and writes none."""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from functools import cache, partial
from typing import TypeVar

from ustht_tui.messages import Message
from ustht_tui.text.compare import Relation, identity_key
from ustht_tui.text.related import related_pairs
from ustht_tui.text.secrets import is_withheld
from ustht_tui.text.suggest import read_with_evidence
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.format.names import GENERAL
from ustht_tui.thoughts.resort.dimensions import merges, moves
from ustht_tui.thoughts.resort.model import Proposal, Snapshot, key_of, snapshot
from ustht_tui.thoughts.resort.plan import plan_proposals, plan_unattended

__all__ = ["Proposal", "Snapshot", "plan_proposals", "plan_unattended", "propose", "safe_folds", "snapshot"]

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
    phases, keys = _Phases(progress, len(snapshot.entries)), cache(identity_key)
    groups = _identical(snapshot, phases.over(_GROUPING, snapshot.entries), keys)
    kept = [group[-1] for group in groups]
    read = cache(read_with_evidence)
    texts = [entry.text for entry in kept]
    pairs = list(related_pairs(texts, partial(phases.report, _COMPARING), lambda text: read(text)[0], keys))
    evidence = {text: read(text)[1] for text in texts}
    alike = [*groups, *(groups[a] + groups[b] for a, b, relation in pairs if relation.kind == "duplicate")]
    merging = [merge for merge in merges(snapshot, alike) if merge.key not in dismissed]
    leaving = {merge.source for merge in merging}
    staying = [entry for entry in kept if entry.dimension not in leaving]
    moving = moves(snapshot, staying, leaving, evidence, partial(phases.report, _MOVING))
    best_first = phases.over(_PAIRING, sorted(pairs, key=lambda pair: -pair[2].score))
    found = [
        *_folds(snapshot, groups),
        *sorted(_pairs(snapshot, groups, best_first, dismissed, keys), key=lambda proposal: proposal.kind),
        *merging,
        *moving,
    ]
    phases.report(_PAIRING, 1, 1)
    return [proposal for proposal in found if proposal.key not in dismissed]


def safe_folds(snapshot: Snapshot, dismissed: Set[str]) -> list[Proposal]:
    """What may be applied with nobody looking. Much quicker than `propose`."""
    groups = _identical(snapshot, snapshot.entries, identity_key)
    return [fold for fold in _folds(snapshot, groups) if fold.key not in dismissed]


def _identical(snapshot: Snapshot, entries: Iterable[Entry], keys: Callable[[str], str]) -> list[list[Entry]]:
    """Entries by wording and topic, each group ending with the copy to keep."""
    groups: dict[str | tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.in_force or (entry.status == "pending" and not is_withheld(entry.text)):
            key = keys(entry.text) or entry.text
            groups[(key, *_topic(snapshot, entry)) if entry in snapshot.topics else key].append(entry)
    for group in groups.values():
        if len(group) > 1:
            keeper = max(group, key=_worth_keeping)  # of repeats the first, whose id has no suffix
            group.remove(keeper)
            group.append(keeper)
    return list(groups.values())


def _topic(snapshot: Snapshot, entry: Entry) -> list[str]:
    return [identity_key(snapshot.topics[entry])] if entry in snapshot.topics else []


def _worth_keeping(entry: Entry) -> tuple[bool, bool, bool, str, bool]:
    """Folding must not turn a rule into a remark, or work in progress into a wish."""
    placed = entry.dimension not in (None, GENERAL)
    rule = entry.dimension == "rules"
    return (entry.marks.state == "doing", rule, placed, entry.date or "", entry.in_mdbase)


def _folds(snapshot: Snapshot, groups: list[list[Entry]]) -> Iterator[Proposal]:
    for group in groups:
        if len(group) > 1:
            text = group[-1].text
            yield Proposal(
                "duplicate",
                tuple(group),
                Message("upkeep.identical", count=len(group)),
                safe=True,
                key=key_of("fold", identity_key(text), *_topic(snapshot, group[-1])),
                title=f"{text} ×{len(group)}",
            )


def _pairs(
    snapshot: Snapshot,
    groups: list[list[Entry]],
    pairs: Iterable[tuple[int, int, Relation]],
    dismissed: Set[str],
    keys: Callable[[str], str],
) -> Iterator[Proposal]:
    """The older side always gives way. A thought is as new as its latest copy, even a folded one."""
    folded: dict[str, list[Entry]] = defaultdict(list)
    for entry in snapshot.entries:
        if entry.status == "superseded":
            folded[entry.marks.superseded_by or ""].append(entry)

    @cache
    def last_said(index: int) -> tuple[tuple[str, str, int], int]:
        kept = groups[index][-1]
        copies = [e for e in folded.get(kept.id, ()) if keys(e.text) == keys(kept.text)] if folded else []
        return max(map(snapshot.said_at, (*groups[index], *copies))), index

    offered: Counter[int] = Counter()
    for one, other, relation in pairs:
        older, newer = sorted((one, other), key=last_said)
        old, new = groups[older][-1], groups[newer][-1]
        key = key_of(
            "pair", *sorted((keys(old.text), keys(new.text), *_topic(snapshot, old), *_topic(snapshot, new)))
        )
        if key in dismissed or offered[older] == _PAIRS_PER_ENTRY:
            continue
        offered[older] += 1
        sign = "→" if relation.kind == "conflict" else "≈"
        title = f"{old.text} {sign} {new.text}"
        reason = relation.reason
        if _topic(snapshot, old) != _topic(snapshot, new):
            mine, theirs = (snapshot.topics.get(entry, "–") for entry in (old, new))
            reason = Message("upkeep.other_topics", why=reason, one=mine, other=theirs)
        yield Proposal(relation.kind, (old, new), reason, safe=False, key=key, title=title)
