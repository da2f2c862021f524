"""Resort: proposals that keep mdbase true as it grows. Finding them reads no file and writes none."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Set

from ustht_tui.messages import Message
from ustht_tui.text.compare import Relation, identity_key
from ustht_tui.text.related import related_pairs
from ustht_tui.text.secrets import has_secret
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.names import GENERAL
from ustht_tui.thoughts.resort_dimensions import merges, moves
from ustht_tui.thoughts.resort_model import Proposal, Snapshot, key_of, snapshot
from ustht_tui.thoughts.resort_plan import plan_proposals, plan_unattended

__all__ = ["Proposal", "Snapshot", "plan_proposals", "plan_unattended", "propose", "safe_folds", "snapshot"]

Progress = Callable[[int, int], None]
_PAIRS_PER_ENTRY = 3  # a subject that changed ten times would otherwise give 45 proposals


def propose(snapshot: Snapshot, dismissed: Set[str], progress: Progress | None = None) -> list[Proposal]:
    """Safe folds first, then conflicts, reworded duplicates, merges and moves. `progress` may raise."""
    groups = _identical(snapshot)
    kept = [group[-1] for group in groups]
    report, half = progress or (lambda done, total: None), len(kept)
    pairs = list(
        related_pairs(
            [entry.text for entry in kept], lambda done, total: report(half * done // (total or 1), 2 * half)
        )
    )
    alike = [*groups, *(groups[a] + groups[b] for a, b, relation in pairs if relation.kind == "duplicate")]
    merging = [merge for merge in merges(snapshot, alike) if merge.key not in dismissed]
    leaving = {merge.source for merge in merging}
    staying = [entry for entry in kept if entry.dimension not in leaving]
    moving = moves(snapshot, staying, leaving, lambda done: report(half + done, 2 * half))
    found = [
        *_folds(groups),
        *sorted(_pairs(snapshot, groups, pairs, dismissed), key=lambda proposal: proposal.kind),
        *merging,
        *moving,
    ]
    report(2 * half, 2 * half)
    return [proposal for proposal in found if proposal.key not in dismissed]


def safe_folds(snapshot: Snapshot, dismissed: Set[str]) -> list[Proposal]:
    """What may be applied with nobody looking. Much quicker than `propose`."""
    return [fold for fold in _folds(_identical(snapshot)) if fold.key not in dismissed]


def _identical(snapshot: Snapshot) -> list[list[Entry]]:
    """Entries by wording, each group ending with the copy to keep."""
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in snapshot.entries:
        if entry.in_force or (entry.status == "pending" and not has_secret(entry.text)):
            groups[identity_key(entry.text) or entry.text].append(entry)
    for group in groups.values():
        if len(group) > 1:
            keeper = max(group, key=_worth_keeping)  # of repeats the first, whose id has no suffix
            group.remove(keeper)
            group.append(keeper)
    return list(groups.values())


def _worth_keeping(entry: Entry) -> tuple[bool, bool, bool, str, bool]:
    """Folding must not turn a rule into a remark, or work in progress into a wish."""
    placed = entry.dimension not in (None, GENERAL)
    rule = entry.dimension == "rules"
    return (entry.marks.state == "doing", rule, placed, entry.date or "", entry.in_mdbase)


def _folds(groups: list[list[Entry]]) -> Iterator[Proposal]:
    for group in groups:
        if len(group) > 1:
            text = group[-1].text
            yield Proposal(
                "duplicate",
                tuple(group),
                Message("upkeep.identical", count=len(group)),
                safe=True,
                key=key_of("fold", identity_key(text)),
                title=f"{text} ×{len(group)}",
            )


def _pairs(
    snapshot: Snapshot, groups: list[list[Entry]], pairs: list[tuple[int, int, Relation]], dismissed: Set[str]
) -> Iterator[Proposal]:
    """The older side always gives way. A thought is as new as its latest copy, even a folded one."""
    folded: dict[str, list[Entry]] = defaultdict(list)
    for entry in snapshot.entries if pairs else ():
        if entry.status == "superseded":
            folded[entry.marks.superseded_by or ""].append(entry)

    def last_said(index: int) -> tuple[tuple[str, str, int], int]:
        kept = groups[index][-1]
        copies = [e for e in folded.get(kept.id, ()) if identity_key(e.text) == identity_key(kept.text)]
        return max(map(snapshot.said_at, (*groups[index], *copies))), index

    times = {index: last_said(index) for index in {index for pair in pairs for index in pair[:2]}}
    offered: Counter[int] = Counter()
    for one, other, relation in sorted(pairs, key=lambda pair: -pair[2].score):
        older, newer = sorted((one, other), key=times.__getitem__)
        old, new = groups[older][-1], groups[newer][-1]
        key = key_of("pair", *sorted((identity_key(old.text), identity_key(new.text))))
        if key in dismissed or offered[older] == _PAIRS_PER_ENTRY:
            continue
        offered[older] += 1
        sign = "→" if relation.kind == "conflict" else "≈"
        title = f"{old.text} {sign} {new.text}"
        yield Proposal(relation.kind, (old, new), relation.reason, safe=False, key=key, title=title)
