"""Finding an entry's duplicates and contradictions among very many, without comparing all pairs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from ustht_tui.text.compare import IDENTICAL, Relation, identity_key, relate_readings
from ustht_tui.text.postings import Postings, keys_of, stable_hash
from ustht_tui.text.reading import Reading, read
from ustht_tui.text.scout import scouted

_CANDIDATES = 32  # compared in full for one text
_PAIRS_BUDGET = 25_000  # full comparisons that related_pairs shares out, before its minimum for each text


class RelatedIndex:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._postings = Postings()
        self._copies: dict[int, tuple[str, ...]] = {}  # by the hash of their identity, newest first

    def add(self, text: str) -> None:
        identity = stable_hash(identity_key(text))
        if text not in (copies := self._copies.get(identity, ())):
            self._texts.append(text)
            self._copies[identity] = (text, *copies)
            self._postings.add(keys_of(read(text)))

    def related(self, text: str, limit: int = 3) -> list[tuple[str, Relation]]:
        """The best related texts first, starting with `text` itself if it was added."""
        reading, key = read(text), identity_key(text)
        copies = self._copies.get(stable_hash(key), ())
        found = {copy: IDENTICAL for copy in sorted(copies, key=text.__ne__) if identity_key(copy) == key}
        for number in self._postings.candidates(keys_of(reading), _CANDIDATES):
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
    A caller that keeps what was read passes its own `read` and `identity_key`.
    """
    listed = list(texts)
    effort = max(2, min(_CANDIDATES, _PAIRS_BUDGET // max(1, len(listed))))
    firsts: dict[str, int] = {}
    originals = [firsts.setdefault(identity_key(text), index) for index, text in enumerate(listed)]
    distinct = list(firsts.values())
    readings: list[Reading] = []
    with closing(scouted([listed[index] for index in distinct], effort, read)) as leads:
        for later, (text, original) in enumerate(zip(listed, originals, strict=True)):
            if progress and later % 100 == 0:
                progress(later, len(listed))
            if original != later:
                yield original, later, IDENTICAL
                continue
            reading, candidates = next(leads)
            readings.append(reading)
            for number in candidates:
                if relation := relate_readings(listed[distinct[number]], readings[number], text, reading):
                    yield distinct[number], later, relation
    if progress and listed:
        progress(len(listed), len(listed))
