"""Asking the ranking about every text at once, at a cost for each that doesn't grow with their number."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, combinations
from math import log
from zlib import crc32

from ustht_tui.text.ranking import Ranking

Subject = tuple[str, ...]  # a text's terms, without repeats

_SCORED_EACH = 15  # texts that the ranking may score for each one wanted
_COMBINED = 5
_SHORT, _USUAL = 5, 10  # terms
_LEAST_SHARE, _LEAST_SHARE_IN_A_CROWD = 0.2, 0.35
_MANY = 12
_BATCH = 200
_MAX_SIZE = 255


def candidates(subjects: Sequence[Subject], count: int) -> Iterator[list[int]]:
    """For each subject, the positions of the `count` others most like it; more if it is short, and quick to compare."""
    least = _LEAST_SHARE if count >= _MANY else _LEAST_SHARE_IN_A_CROWD
    budget = min(count * _SCORED_EACH, _MAX_SIZE - 1)
    sizes = bytearray(
        64 * len(subjects) + 9973
    )  # how many texts have each key; a collision only adds a candidate
    spread = Counter(chain.from_iterable(subjects))
    keys = [array("I", {key % len(sizes) for key in _keys(subject, spread, budget)}) for subject in subjects]
    # Whole numbers, so that no sum depends on the order of a set.
    weights = {term: round(1000 * log(1 + len(subjects) / size)) for term, size in spread.items()}
    totals = array("I", (sum(map(weights.__getitem__, subject)) for subject in subjects))
    del spread
    for key in chain.from_iterable(keys):
        sizes[key] += sizes[key] < _MAX_SIZE
    ranking = Ranking()
    ranking.add(
        (n, [str(key) for key in own if 1 < sizes[key] <= 4 * budget and sizes[key] < _MAX_SIZE])
        for n, own in enumerate(keys)
    )

    ranking.compact()

    def query(number: int) -> str:
        """The rarest keys, as many as the budget allows."""
        left, chosen = budget, list[str]()
        for key in sorted(keys[number], key=sizes.__getitem__):
            if sizes[key] > 1:
                if (left := left - sizes[key]) < 0 and chosen:
                    break
                chosen.append(str(key))
        return " OR ".join(chosen) or "none"

    def likest(number: int, others: list[int]) -> list[int]:
        """The query had only some terms; this goes by all, the rare ones most."""
        own, total, weight = set(subjects[number]), totals[number], weights.__getitem__
        shares = [
            (share, other)
            for other in others
            if other != number
            and (share := 2 * sum(map(weight, own.intersection(subjects[other]))) / (total + totals[other]))
            >= least
        ]
        cheap = count * _USUAL // max(2, len(own))
        return [other for _, other in sorted(shares, reverse=True)[: max(count, min(cheap, _MANY))]]

    # SQLite ranks the next batch on another thread while the caller compares this one.
    with ThreadPoolExecutor(1) as worker:

        def ask(start: int) -> Future[list[list[int]]]:
            queries = list(map(query, range(start, min(start + _BATCH, len(subjects)))))
            return worker.submit(ranking.best_of_each, queries, max(_MANY, 2 * count))

        asked = ask(0)
        for start in range(0, len(subjects), _BATCH):
            answers, asked = asked.result(), ask(start + _BATCH)
            for number, others in enumerate(answers, start):
                yield likest(number, others)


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
