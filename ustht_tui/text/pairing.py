"""Asking the ranking about every text at once, at a cost for each that doesn't grow with their number."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, combinations
from zlib import crc32

from ustht_tui.text.ranking import Ranking

Subject = tuple[str, ...]  # a text's terms, without repeats

_SCORED_EACH = 15  # texts that the ranking may score for each one wanted
_COMBINED = 5
_SHORT, _USUAL = 5, 10  # terms
_LEAST_SHARE = 0.3
_BATCH = 200
_MAX_SIZE = 255


def candidates(subjects: Sequence[Subject], count: int) -> Iterator[list[int]]:
    """For each subject, the positions of the `count` others most like it; more if it is short, and quick to compare."""
    budget = min(count * _SCORED_EACH, _MAX_SIZE - 1)
    sizes = bytearray(
        128 * len(subjects) + 9973
    )  # how many texts have each key; a collision only adds a candidate
    spread = Counter(chain.from_iterable(subjects))
    keys = [array("I", {key % len(sizes) for key in _keys(subject, spread, budget)}) for subject in subjects]
    del spread
    for key in chain.from_iterable(keys):
        sizes[key] += sizes[key] < _MAX_SIZE
    ranking = Ranking()
    ranking.add((n, [str(key) for key in own if 1 < sizes[key] < _MAX_SIZE]) for n, own in enumerate(keys))

    def query(number: int) -> str:
        """The rarest keys, as many as the budget allows."""
        left, chosen = budget, list[str]()
        for key in sorted(keys[number], key=sizes.__getitem__):
            if sizes[key] > 1:
                if (left := left - sizes[key]) < 0 and chosen:
                    break
                chosen.append(str(key))
        return " OR ".join(chosen) or "none"

    # SQLite ranks the next batch on another thread while the caller compares this one.
    with ThreadPoolExecutor(1) as worker:

        def ask(start: int) -> Future[list[list[int]]]:
            queries = list(map(query, range(start, min(start + _BATCH, len(subjects)))))
            return worker.submit(ranking.best_of_each, queries, max(16, 2 * count))

        asked = ask(0)
        for start in range(0, len(subjects), _BATCH):
            answers, asked = asked.result(), ask(start + _BATCH)
            for number, others in enumerate(answers, start):
                cheap = count * _USUAL // max(2, len(subjects[number]))
                yield _likest(subjects, number, others)[: max(count, min(cheap, 16))]


def _keys(subject: Subject, spread: Counter[str], budget: int) -> list[int]:
    """Common terms are rare in combination: the rarest in twos, all together, and of a few, all but one."""
    shared = sorted([term for term in subject if spread[term] > 1], key=spread.__getitem__)
    hashes = [crc32(term.encode(errors="replace")) for term in shared]
    if not shared or spread[shared[-1]] <= budget:
        return hashes
    whole = sum(hashes) + 1
    singles = [key for key, term in zip(hashes, shared, strict=True) if spread[term] <= budget]
    all_but_one = [whole - key for key in hashes] if 1 < len(hashes) <= _SHORT else []
    return [*singles, *map(sum, combinations(hashes[:_COMBINED], 2)), whole, *all_but_one]


def _likest(subjects: Sequence[Subject], number: int, others: list[int]) -> list[int]:
    """The query had only some terms; this goes by all."""
    own = set(subjects[number])
    shares = {
        other: 2 * len(own.intersection(subjects[other])) / (len(own) + len(subjects[other]))
        for other in others
        if other != number
    }
    return sorted((n for n in shares if shares[n] >= _LEAST_SHARE), key=shares.__getitem__, reverse=True)
