"""Proposals about dimensions: entries in the wrong one, and two that are really one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from itertools import combinations

from ustht_tui.features.resort.model import Proposal, Snapshot
from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.names import BACKLOG, GENERAL, STANDARD
from ustht_tui.text.judging.compare import identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.judging.reading import Reading
from ustht_tui.text.judging.suggest import Suggester, as_example, evidence_of
from ustht_tui.text.secrets import has_secret

_ROUNDS = 4  # each judges a quarter of the entries by the rest, so that none vouches for itself
_EXAMPLES = 150
_KNOWN_AFTER = 8  # entries, before we can tell what doesn't belong in a person's own dimension
_MIN_SHARED = 2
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
    """Only where another dimension clearly fits and nothing speaks for the present one.

    An entry under a topic heading stays: someone put it there, and it may mean something else without it.
    """
    names = [name for name in snapshot.dimensions if name not in closed]
    members: dict[str, list[Entry]] = {name: [] for name in names}
    for entry in entries:
        members.get(entry.dimension or "", []).append(entry)
    judged = [n for n in names if n != BACKLOG and (n in STANDARD or len(members[n]) >= _KNOWN_AFTER)]
    found, done = [], 0
    for turn in range(_ROUNDS):
        examples = {
            name: [e.text for i, e in enumerate(own) if i % _ROUNDS != turn and e.in_mdbase][-_EXAMPLES:]
            for name, own in members.items()
        }
        known = {text: as_example(read(text)) for texts in examples.values() for text in texts}
        suggester = Suggester(examples, known)
        for name in judged:
            alone = None
            for entry in members[name][turn::_ROUNDS]:
                if (done := done + 1) % 200 == 0:
                    progress(done, len(entries))
                own = evidence_of(entry.text, read(entry.text))
                target = suggester.clear_home(own, placed=name != GENERAL)
                if target in (None, name, GENERAL) or entry in snapshot.topics or has_secret(entry.text):
                    continue
                alone = alone or Suggester({GENERAL: examples.get(GENERAL, []), name: examples[name]}, known)
                if name == GENERAL or not alone.speaks_for(name, own):
                    guess = suggester.judge(own)
                    found.append(_move(entry, name, guess.dimension, guess.reason))
    return sorted(found, key=lambda move: (move.source, move.target, move.title))


def _move(entry: Entry, source: str, target: str, why: Message) -> Proposal:
    reason = Message("upkeep.misfiled", source=source, target=target, why=why)
    wording, title = identity_key(entry.text), f"{entry.text} → {target}"
    key, caseless = key_of("move", wording, source), key_of("move", wording.lower(), source)
    return Proposal("move", (entry,), reason, False, key, title, source, target, caseless_key=caseless)


def merges(snapshot: Snapshot, alike: list[list[Entry]]) -> Iterator[Proposal]:
    """`alike` are groups of entries that say the same. A standard dimension is never the one emptied.

    Nor is one with topic headings, which its entries would lose.
    """
    members: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in snapshot.entries:
        if entry.is_current:
            members[entry.dimension].append(entry)
    shared: dict[tuple[str | None, str | None], set[Entry]] = defaultdict(set)
    for group in alike:
        for other in {entry.dimension for entry in group} if len(group) > 1 else ():
            for entry in group:
                shared[entry.dimension, other].add(entry)
    with_topics = {entry.dimension for entry in snapshot.topics if entry.in_force}
    meanings = {_stem(word): _stem(name) for name, words in _SAME_MEANING.items() for word in words.split()}
    meaning = {name: meanings.get(_stem(name), _stem(name)) for name in snapshot.dimensions}
    by_weight = sorted(snapshot.dimensions, key=lambda name: (name in STANDARD, len(members[name])))
    for source, target in combinations(by_weight, 2):
        count, total = len(shared.get((source, target), ())), len(members[source])
        if source in STANDARD or source in with_topics or not total:
            continue
        if meaning[source] == meaning[target]:
            reason = Message("upkeep.same_name", source=source, target=target)
        elif target != GENERAL and count >= _MIN_SHARED and 2 * count >= total:
            reason = Message("upkeep.same_entries", source=source, target=target, count=count, total=total)
        else:
            continue
        key, title = key_of("merge", *sorted((source, target))), f"{source} → {target}"
        yield Proposal("merge", tuple(members[source]), reason, False, key, title, source, target)


def _stem(name: str) -> str:
    """`ui-detail` and `ui/details` are one name."""
    return "".join(word.removesuffix("s") for word in re.split(r"[-/_ ]", name))
