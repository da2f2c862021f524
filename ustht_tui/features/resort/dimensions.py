"""Proposals about dimensions: entries in the wrong one, and two that are really one.

A dimension is one topic's file of entries, such as `rules` or `plans`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from itertools import combinations

from ustht_tui.features.resort.snapshot import Snapshot
from ustht_tui.messages import Message
from ustht_tui.review.proposal import Proposal
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.names import BACKLOG, GENERAL, STANDARD
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.judging.reading import Reading
from ustht_tui.text.judging.suggest import Suggester, as_example, evidence_of
from ustht_tui.text.secrets import has_secret

_ROUNDS = 4  # each judges a quarter of the entries by the rest, so that none vouches for itself
_MAX_EXAMPLES = 150  # of each dimension, the latest
_KNOWN_AFTER = 8  # entries, before we can tell what doesn't belong in a person's own dimension
_MIN_SHARED = 2  # entries that two dimensions have in common, before a merge is proposed
_ENTRIES_PER_REPORT = 200
_SAME_MEANING = {
    "rules": "constraints conventions guidelines principles project-rules",
    "plans": "planning roadmap project-plans",
    "dev-stack": "stack tech tech-stack techstack technology technologies",
    "backlog": "todo to-do tasks",
    "general": "misc miscellaneous other",
    "database": "db",
    "auth": "authentication",
    "tests": "testing",
    "deploy": "deployment deploying",
    "docs": "documentation",
    "performance": "perf",
    "architecture": "arch",
    "config": "configuration",
    "infra": "infrastructure",
    "i18n": "internationalisation internationalization",
    "a11y": "accessibility",
}


def moves(
    snapshot: Snapshot,
    entries: list[Entry],
    closed: Set[str | None],
    read: Callable[[str], Reading],
    progress: Callable[[int, int], None],
) -> list[Proposal]:
    """Propose to move an entry where another dimension clearly fits it and nothing speaks for its present one.

    The `closed` dimensions take no part. An entry under a topic heading stays: someone put it there, and it may
    mean something else without it.
    """
    members: dict[str, list[Entry]] = {name: [] for name in snapshot.dimensions if name not in closed}
    for entry in entries:
        if entry.dimension in members:
            members[entry.dimension].append(entry)
    judged = [name for name in members if _can_be_judged(name, len(members[name]))]
    found = []
    done = 0
    for turn in range(_ROUNDS):
        examples = {name: _examples_for_turn(own, turn) for name, own in members.items()}
        known = {text: as_example(read(text)) for texts in examples.values() for text in texts}
        suggester = Suggester(examples, known)
        for name in judged:
            against_general = None  # knows only this dimension and `general`; built when first needed
            for entry in members[name][turn::_ROUNDS]:
                done += 1
                if done % _ENTRIES_PER_REPORT == 0:
                    progress(done, len(entries))
                evidence = evidence_of(entry.text, read(entry.text))
                target = suggester.clear_home(evidence, placed=name != GENERAL)
                if target in (None, name, GENERAL) or entry in snapshot.topics or has_secret(entry.text):
                    continue
                if not against_general:
                    against_general = Suggester(
                        {GENERAL: examples.get(GENERAL, []), name: examples[name]}, known
                    )
                if name == GENERAL or not against_general.speaks_for(name, evidence):
                    guess = suggester.judge(evidence)
                    found.append(_move(entry, name, guess.dimension, guess.reason))
    return sorted(found, key=lambda move: (move.source, move.target, move.title))


def _can_be_judged(dimension: str, size: int) -> bool:
    """Whether we can tell what doesn't belong in a dimension with so many entries."""
    return dimension != BACKLOG and (dimension in STANDARD or size >= _KNOWN_AFTER)


def _examples_for_turn(members: list[Entry], turn: int) -> list[str]:
    """The texts of a dimension's filed entries, without those that are judged in this round."""
    texts = [entry.text for index, entry in enumerate(members) if index % _ROUNDS != turn and entry.in_mdbase]
    return texts[-_MAX_EXAMPLES:]


def _move(entry: Entry, source: str, target: str, why: Message) -> Proposal:
    """The proposal to move one entry from `source` to `target`."""
    wording = identity_key(entry.text)
    return Proposal(
        "move",
        (entry,),
        Message("upkeep.misfiled", source=source, target=target, why=why),
        safe=False,
        key=key_of("move", wording, source),
        title=f"{entry.text} → {target}",
        source=source,
        target=target,
        caseless_key=key_of("move", wording.lower(), source),
    )


def merges(snapshot: Snapshot, alike: list[list[Entry]]) -> Iterator[Proposal]:
    """Propose to merge a dimension into a larger one whose name means the same, or that repeats half its entries.

    `alike` are groups of entries that say the same. A standard dimension is never the one emptied. Nor is one
    with topic headings, which its entries would lose.
    """
    members: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in snapshot.entries:
        if entry.is_current:
            members[entry.dimension].append(entry)
    shared = _shared_entries(alike)
    with_topics = {entry.dimension for entry in snapshot.topics if entry.in_force}
    meaning = _meanings(snapshot.dimensions)
    lightest_first = sorted(snapshot.dimensions, key=lambda name: (name in STANDARD, len(members[name])))
    for source, target in combinations(lightest_first, 2):
        total = len(members[source])
        if source in STANDARD or source in with_topics or not total:
            continue
        count = len(shared.get((source, target), ()))
        if meaning[source] == meaning[target]:
            reason = Message("upkeep.same_name", source=source, target=target)
        elif target != GENERAL and count >= _MIN_SHARED and 2 * count >= total:
            reason = Message("upkeep.same_entries", source=source, target=target, count=count, total=total)
        else:
            continue
        yield Proposal(
            "merge",
            tuple(members[source]),
            reason,
            safe=False,
            key=key_of("merge", *sorted((source, target))),
            title=f"{source} → {target}",
            source=source,
            target=target,
        )


def _shared_entries(alike: list[list[Entry]]) -> dict[tuple[str | None, str | None], set[Entry]]:
    """For each two dimensions, the entries of the first that an entry of the second repeats."""
    shared: dict[tuple[str | None, str | None], set[Entry]] = defaultdict(set)
    for group in alike:
        if len(group) < 2:
            continue
        for other in {entry.dimension for entry in group}:
            for entry in group:
                shared[entry.dimension, other].add(entry)
    return shared


def _meanings(dimensions: list[str]) -> dict[str, str]:
    """Map each dimension to a word that is equal for names that mean the same."""
    usual_name = {}
    for name, synonyms in _SAME_MEANING.items():
        for synonym in synonyms.split():
            usual_name[_stem(synonym)] = _stem(name)
    return {name: usual_name.get(_stem(name), _stem(name)) for name in dimensions}


def _stem(name: str) -> str:
    """The name without separators and plurals, so that `ui-detail` and `ui/details` are equal."""
    return "".join(word.removesuffix("s") for word in re.split(r"[-/_ ]", name))
