"""Several lists read as one. Copying 100,000 rows at each key would take longer than painting."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import TypeVar, overload

T = TypeVar("T")


class Joined(Sequence[T]):
    """A read-only sequence over several lists, one after another, which copies none of them."""

    def __init__(self, parts: list[Sequence[T]]) -> None:
        self._parts = parts
        self._starts = list(accumulate(map(len, parts), initial=0))  # of each part, and then the end

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, at: int) -> T: ...
    @overload
    def __getitem__(self, at: slice) -> list[T]: ...
    def __getitem__(self, at: int | slice) -> T | list[T]:
        wanted = range(len(self))[at]  # resolves negative indexes and open ends, as a list would
        if isinstance(wanted, range):
            assert wanted.step == 1
            first = self._part_at(wanted.start)
            skipped = wanted.start - self._starts[first]
            return list(islice(chain.from_iterable(self._parts[first:]), skipped, skipped + len(wanted)))
        part = self._part_at(wanted)
        return self._parts[part][wanted - self._starts[part]]

    def _part_at(self, index: int) -> int:
        """The number of the part that holds this index."""
        return bisect_right(self._starts, index) - 1

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(self._parts)

    def __contains__(self, item: object) -> bool:
        return any(item in part for part in self._parts)
