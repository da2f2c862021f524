"""Choosing which pairs of texts are worth comparing, at a cost for each text that doesn't grow with their number."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, combinations
from math import log
from zlib import crc32

from ustht_tui.text.ranking import Ranking

Subject = tuple[str, ...]  # a text's terms, without repeats

CANDIDATES = 24  # the most texts that one text is compared with
_PAIRS_BUDGET = 25_000  # comparisons that are shared out among all texts, before the minimum for each
_HUGE = 40_000  # texts, from which the minimum is one candidate each instead of two
_MANY_CANDIDATES = 12
_SCORED_EACH = 15  # texts that the ranking may score for each candidate wanted
_COMBINED = 5  # the rarest terms of a text that are also looked up in twos
_SHORT_SUBJECT = 5  # terms
_USUAL_SUBJECT = 10
_LEAST_SHARE = 0.2  # of their terms' weight, that two candidates have in common
_LEAST_SHARE_IN_A_CROWD = 0.35
_BATCH = 200
_MAX_COUNT = 255  # what a byte holds


def candidate_pairs(
    subjects: Sequence[Subject], progress: Callable[[int], None] | None = None, *, most: int = CANDIDATES
) -> Iterator[tuple[int, int]]:
    """Each pair of subjects that are alike, once, as (earlier index, later index).

    Each subject asks for at most `most` others, or a few more if it is short. `progress` is told
    now and then how many subjects are done.
    """
    if not subjects:
        return
    offered: set[tuple[int, int]] = set()
    for index, others in enumerate(
        _Search(subjects, min(most, _candidates_for_each(len(subjects)))).candidates()
    ):
        if progress and index % _BATCH == 0:
            progress(index)
        for other in others:
            if other > index:
                offered.add((index, other))
                yield index, other
            elif (other, index) not in offered:
                yield other, index


def _candidates_for_each(total: int) -> int:
    least = 2 if total < _HUGE else 1
    return max(least, min(CANDIDATES, _PAIRS_BUDGET // total))


class _Search:
    """A ranking of subjects by their keys: hashes of rare terms, and of rare combinations of common terms."""

    def __init__(self, subjects: Sequence[Subject], wanted: int) -> None:
        self._subjects = subjects
        self._wanted = wanted
        self._budget = min(self._wanted * _SCORED_EACH, _MAX_COUNT - 1)  # texts that one query may match
        self._least_share = _LEAST_SHARE if self._wanted >= _MANY_CANDIDATES else _LEAST_SHARE_IN_A_CROWD

        frequency = Counter(chain.from_iterable(subjects))
        # Whole numbers, so that no sum depends on the order of a set.
        self._weights = {
            term: round(1000 * log(1 + len(subjects) / count)) for term, count in frequency.items()
        }
        self._total_weights = [sum(self._weights[term] for term in subject) for subject in subjects]

        # A hash table of how many texts have each key. A collision only adds a candidate.
        slots = 64 * len(subjects) + 9973
        self._counts = bytearray(slots)
        self._keys = []
        for subject in subjects:
            keys = {key % slots for key in _keys(subject, frequency, self._budget)}
            self._keys.append(array("I", keys))
            for key in keys:
                if self._counts[key] < _MAX_COUNT:
                    self._counts[key] += 1

        self._ranking = Ranking()
        self._ranking.add(enumerate(map(self._useful_keys, self._keys)))
        self._ranking.compact()

    def candidates(self) -> Iterator[list[int]]:
        """For each subject in turn, the indexes of those most like it.

        SQLite ranks the next batch on another thread while the caller compares this one.
        """
        with ThreadPoolExecutor(1) as worker:
            upcoming = self._rank_batch(worker, 0)
            for start in range(0, len(self._subjects), _BATCH):
                batch = upcoming.result()
                upcoming = self._rank_batch(worker, start + _BATCH)
                for index, others in enumerate(batch, start):
                    yield self._most_alike(index, others)

    def _useful_keys(self, keys: Sequence[int]) -> list[str]:
        """The keys that another text has too, but not too many others."""
        most = min(4 * self._budget, _MAX_COUNT - 1)
        return [str(key) for key in keys if 1 < self._counts[key] <= most]

    def _rank_batch(self, worker: ThreadPoolExecutor, start: int) -> Future[list[list[int]]]:
        queries = [self._query(keys) for keys in self._keys[start : start + _BATCH]]
        return worker.submit(self._ranking.best_of_each, queries, max(_MANY_CANDIDATES, 2 * self._wanted))

    def _query(self, keys: Sequence[int]) -> str:
        """A full-text query for a subject's rarest shared keys, as many as the budget allows."""
        counts = self._counts
        matches = 0
        chosen: list[str] = []
        for key in sorted(keys, key=counts.__getitem__):
            if counts[key] == 1:
                continue
            matches += counts[key]
            if matches > self._budget and chosen:
                break
            chosen.append(str(key))
        return " OR ".join(chosen) or "none"

    def _most_alike(self, index: int, others: list[int]) -> list[int]:
        """The best of a query's matches, by the weight of all the terms in common, since the query had only some."""
        own = set(self._subjects[index])
        weight_of = self._weights.__getitem__
        scored = []
        for other in others:
            if other == index:
                continue
            shared = sum(map(weight_of, own.intersection(self._subjects[other])))
            share = 2 * shared / (self._total_weights[index] + self._total_weights[other])
            if share >= self._least_share:
                scored.append((share, other))
        scored.sort(reverse=True)
        # A short text is quick to compare, so it gets more candidates.
        affordable = self._wanted * _USUAL_SUBJECT // max(2, len(own))
        count = max(self._wanted, min(affordable, _MANY_CANDIDATES))
        return [other for _, other in scored[:count]]


def _keys(subject: Subject, frequency: Counter[str], budget: int) -> list[int]:
    """The hashes by which a subject is found.

    A term that more than `budget` texts have is rare only in combination: the rarest terms in twos, all of them
    together, and, if they are few, all but one.
    """
    shared = [term for term in subject if frequency[term] > 1]
    shared.sort(key=frequency.__getitem__)
    hashes = [crc32(term.encode(errors="replace")) for term in shared]
    if not shared or frequency[shared[-1]] <= budget:
        return hashes
    keys = [key for key, term in zip(hashes, shared, strict=True) if frequency[term] <= budget]
    keys += map(sum, combinations(hashes[:_COMBINED], 2))
    whole = sum(hashes) + 1
    keys.append(whole)
    if 1 < len(hashes) <= _SHORT_SUBJECT:
        keys += [whole - key for key in hashes]
    return keys
