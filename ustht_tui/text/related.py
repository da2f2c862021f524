"""Finding an entry's duplicates and contradictions among very many, without comparing all pairs."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import add
from typing import NamedTuple
from zlib import crc32

from ustht_tui.text.compare import IDENTICAL, Relation, identity_key, relate_readings
from ustht_tui.text.lexicon import lexicon
from ustht_tui.text.reading import Reading, read

_BUCKETS = 1 << 16
_CANDIDATES = 32  # compared in full for one text
_VOTES_EACH = 150  # index entries read for each candidate
_PAIRS_BUDGET = 25_000  # full comparisons that related_pairs shares out, before its minimum for each text


def _hash(key: str) -> int:
    return crc32(key.encode("utf-8", "replace"))  # unlike hash(), the same in every run


class _Keys(NamedTuple):
    buckets: set[int]
    statement: int  # of the subject and its values together, in any order


def _keys(reading: Reading) -> _Keys:
    """Single terms find rewordings; pairs of terms and the whole subject stay rare among common terms."""
    minor = lexicon().minor
    terms = [term for term in reading.terms if term not in minor] or reading.terms
    hashes = list(map(_hash, terms[:16]))
    statement = sum(hashes)
    keys = [statement, *hashes, *map(add, hashes, hashes[1:8])]
    for option in (reading.chosen + reading.rejected)[:6]:
        keys += (_hash(option.name), option.group * 251, *map(_hash, option.topics[:1]))
        statement += _hash(option.name)
    for amount in reading.amounts:
        statement += _hash(amount.value)
    return _Keys({key % _BUCKETS for key in keys}, statement & 0xFFFFFFFF)


class _Chains:
    """Entry numbers by a whole 32-bit hash, in twelve bytes each: a dict would take a hundred."""

    def __init__(self) -> None:
        self._newest = array("i", [-1]) * _BUCKETS
        self._older, self._hashes, self._numbers = array("i"), array("I"), array("I")

    def add(self, number: int, key: int) -> None:
        self._older.append(self._newest[key % _BUCKETS])
        self._hashes.append(key)
        self._numbers.append(number)
        self._newest[key % _BUCKETS] = len(self._numbers) - 1

    def newest_first(self, key: int) -> Iterator[int]:
        link = self._newest[key % _BUCKETS]
        while link >= 0:
            if self._hashes[link] == key:
                yield self._numbers[link]
            link = self._older[link]


class _Postings:
    """Entry numbers by key. A fixed number of buckets bounds memory; a collision only adds a candidate."""

    def __init__(self) -> None:
        self._buckets: list[array[int] | None] = [None] * _BUCKETS
        self._statements = _Chains()
        self._sizes = bytearray()  # how many keys each entry has

    def add(self, number: int, keys: _Keys) -> None:
        for key in keys.buckets:
            if bucket := self._buckets[key]:
                bucket.append(number)
            else:
                self._buckets[key] = array("I", (number,))
        self._statements.add(number, keys.statement)
        self._sizes += bytes(number - len(self._sizes))
        self._sizes.append(len(keys.buckets))

    def candidates(self, keys: _Keys, count: int) -> list[int]:
        """The entries that share most of the rarest keys; of a common key, only the newest are seen."""
        same = list(islice(self._statements.newest_first(keys.statement), count // 2))
        left = count * _VOTES_EACH
        share = left // 3
        votes = array("I")
        for bucket in sorted(filter(None, map(self._buckets.__getitem__, keys.buckets)), key=len):
            newest = bucket[: -share - 1 : -1]
            votes += newest
            if (left := left - len(newest)) < share // 2:
                break
        tally = Counter(votes)
        best = sorted(tally, key=tally.__getitem__, reverse=True)[: count * 10]
        # A long entry shares keys with everything, so what counts is the shared part of both.
        sizes, size = self._sizes, len(keys.buckets)
        best.sort(key=lambda number: (size + sizes[number]) / tally[number])
        return list(dict.fromkeys(same + best[:count]))[:count]


class RelatedIndex:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._postings = _Postings()
        self._identities = _Chains()

    def add(self, text: str) -> None:
        identity = _hash(identity_key(text))
        if all(self._texts[number] != text for number in self._identities.newest_first(identity)):
            self._texts.append(text)
            self._identities.add(len(self._texts) - 1, identity)
            self._postings.add(len(self._texts) - 1, _keys(read(text)))

    def related(self, text: str, limit: int = 3) -> list[tuple[str, Relation]]:
        """The best related texts first, starting with `text` itself if it was added."""
        reading, key = read(text), identity_key(text)
        copies = [self._texts[number] for number in self._identities.newest_first(_hash(key))]
        found = {copy: IDENTICAL for copy in sorted(copies, key=text.__ne__) if identity_key(copy) == key}
        for number in self._postings.candidates(_keys(reading), _CANDIDATES):
            other = self._texts[number]
            if other not in found and (relation := relate_readings(other, read(other), text, reading)):
                found[other] = relation
        return sorted(found.items(), key=lambda item: -item[1].score)[:limit]


def related_pairs(
    texts: Iterable[str],
    progress: Callable[[int, int], None] | None = None,
    read: Callable[[str], Reading] = read,
    identity_key: Callable[[str], str] = identity_key,
) -> Iterator[tuple[int, int, Relation]]:
    """Related texts as (earlier index, later index, relation).

    Every identical copy is paired with its first occurrence, and with nothing else. Other texts are compared
    with their likeliest earlier ones: fewer of them as the texts get many. `progress` may raise to cancel.
    A caller that has read the texts already passes its own `read` and `identity_key`.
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
