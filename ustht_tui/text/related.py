"""Finding an entry's duplicates and contradictions among very many, without comparing all pairs."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from zlib import crc32

from ustht_tui.text.compare import IDENTICAL, Relation, identity_key, relate_readings
from ustht_tui.text.lexicon import MINOR, lexicon
from ustht_tui.text.reading import Reading, read

_BUCKETS = 1 << 16
_CANDIDATES = 24  # compared in full for one text
_VOTES_EACH = 60  # index entries read for each candidate
_PAIRS_BUDGET = 25_000  # full comparisons that related_pairs shares out, before its minimum for each text


def _hash(key: str) -> int:
    return crc32(key.encode("utf-8", "replace"))  # unlike hash(), the same in every run


def _keys(reading: Reading) -> set[int]:
    """Single terms find rewordings. Pairs of terms and the whole subject stay rare when every term is common."""
    kinds = lexicon().kinds
    terms = [term for term in reading.terms if kinds.get(term) != MINOR][:16] or list(reading.terms)
    hashes = list(map(_hash, terms))
    subject = sum(hashes)
    keys = {subject, *hashes, *(left + right for left, right in pairwise(hashes[:8]))}
    for option in (reading.chosen + reading.rejected)[:6]:
        keys.update((_hash(option.name), option.group * 251, *map(_hash, option.topics[:1])))
    values = [each.value for each in reading.amounts] + [each.name for each in reading.chosen]
    if values:
        keys.add(subject + sum(map(_hash, values)))
    return {key % _BUCKETS for key in keys}


class _Postings:
    """Entry numbers by hashed key. A fixed number of buckets bounds memory; a collision only adds a candidate."""

    def __init__(self) -> None:
        self._buckets: dict[int, array[int]] = {}

    def add(self, number: int, keys: Iterable[int]) -> None:
        buckets = self._buckets
        for key in keys:
            if key in buckets:
                buckets[key].append(number)
            else:
                buckets[key] = array("I", (number,))

    def holding(self, key: int) -> Iterable[int]:
        return self._buckets.get(key, ())

    def candidates(self, keys: Iterable[int], count: int) -> list[int]:
        """The entries that share most of the rarest keys; of a common key, only the newest are looked at."""
        buckets = sorted(filter(None, map(self._buckets.get, keys)), key=len)
        left = count * _VOTES_EACH
        share = left // 3
        votes = array("I")
        for bucket in buckets:
            newest = bucket[: -share - 1 : -1]
            votes += newest
            if (left := left - len(newest)) < share // 2:
                break
        tally = Counter(votes)
        return sorted(tally, key=tally.__getitem__, reverse=True)[:count]


class RelatedIndex:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._known: set[str] = set()
        self._postings = _Postings()
        self._identities = array("I")

    def add(self, text: str) -> None:
        if text not in self._known:
            self._known.add(text)
            self._texts.append(text)
            self._identities.append(identity := _hash(identity_key(text)))
            self._postings.add(len(self._texts) - 1, {*_keys(read(text)), identity % _BUCKETS})

    def related(self, text: str, limit: int = 3) -> list[tuple[str, Relation]]:
        """The best related texts first, starting with `text` itself if it was added."""
        reading, key = read(text), identity_key(text)
        found = {text: IDENTICAL} if text in self._known else {}
        identity = _hash(key)
        for number in self._postings.holding(identity % _BUCKETS):
            if self._identities[number] == identity and identity_key(self._texts[number]) == key:
                found[self._texts[number]] = IDENTICAL
                if len(found) >= limit:
                    break
        for number in self._postings.candidates(_keys(reading), _CANDIDATES):
            other = self._texts[number]
            if other not in found and (relation := relate_readings(other, read(other), text, reading)):
                found[other] = relation
        return sorted(found.items(), key=lambda item: -item[1].score)[:limit]


def related_pairs(
    texts: Iterable[str], progress: Callable[[int, int], None] | None = None
) -> Iterator[tuple[int, int, Relation]]:
    """Related texts as (earlier index, later index, relation).

    Every identical copy is paired with its first occurrence, and with nothing else. Other texts are compared
    with their likeliest earlier ones: fewer of them as the texts get many. `progress` may raise to cancel.
    """
    listed = list(texts)
    effort = max(2, min(_CANDIDATES, _PAIRS_BUDGET // max(1, len(listed))))
    postings = _Postings()
    firsts: dict[str, int] = {}
    readings: dict[int, Reading] = {}
    for later, text in enumerate(listed):
        if progress and later % 200 == 0:
            progress(later, len(listed))
        if (first := firsts.setdefault(identity_key(text), later)) != later:
            yield first, later, IDENTICAL
            continue
        reading = readings[later] = read(text)
        keys = _keys(reading)
        for earlier in sorted(postings.candidates(keys, effort)):
            if relation := relate_readings(listed[earlier], readings[earlier], text, reading):
                yield earlier, later, relation
        postings.add(later, keys)
    if progress and listed:
        progress(len(listed), len(listed))
