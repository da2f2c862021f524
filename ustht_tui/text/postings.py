"""An index that names the few texts, among very many, that are worth comparing with one."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import add
from typing import NamedTuple
from zlib import crc32

from ustht_tui.text.lexicon import lexicon
from ustht_tui.text.reading import Reading

_BUCKETS = 1 << 16
_VOTES_EACH = 150  # index entries read for each candidate


def stable_hash(key: str) -> int:
    return crc32(key.encode("utf-8", "replace"))  # unlike hash(), the same in every run


class Keys(NamedTuple):
    buckets: set[int]
    statement: int  # of the subject and its values together, in any order


def keys_of(reading: Reading) -> Keys:
    """Single terms find rewordings; pairs of terms and the whole subject stay rare among common terms."""
    minor = lexicon().minor
    terms = [term for term in reading.terms if term not in minor] or reading.terms
    hashes = list(map(stable_hash, terms[:16]))
    statement = sum(hashes)
    keys = [statement, *hashes, *map(add, hashes, hashes[1:8])]
    for option in (reading.chosen + reading.rejected)[:6]:
        keys += (stable_hash(option.name), option.group * 251, *map(stable_hash, option.topics[:1]))
        statement += stable_hash(option.name)
    for amount in reading.amounts:
        statement += stable_hash(amount.value)
    return Keys({key % _BUCKETS for key in keys}, statement)


class Postings:
    """Entry numbers by key. A fixed number of buckets bounds memory; a collision only adds a candidate."""

    def __init__(self) -> None:
        self._buckets: list[array[int] | None] = [None] * _BUCKETS
        self._statements: dict[int, list[int]] = defaultdict(list)
        self._sizes = bytearray()  # how many keys each entry has

    def add(self, keys: Keys) -> None:
        """Entries are numbered from 0, in the order they come."""
        number = len(self._sizes)
        for key in keys.buckets:
            if bucket := self._buckets[key]:
                bucket.append(number)
            else:
                self._buckets[key] = array("I", (number,))
        self._statements[keys.statement].append(number)
        self._sizes.append(len(keys.buckets))

    def candidates(self, keys: Keys, count: int) -> list[int]:
        """The entries that share most of the rarest keys; of a common key, only the newest are seen."""
        same = list(islice(reversed(self._statements.get(keys.statement, ())), count // 2))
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


def likeliest_earlier(readings: Iterable[Reading], count: int) -> Iterator[list[int]]:
    """For each text, the positions of up to `count` before it."""
    postings = Postings()
    for keys in map(keys_of, readings):
        yield sorted(postings.candidates(keys, count))
        postings.add(keys)
