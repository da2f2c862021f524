"""A text's neighbours among very many: the ranking finds them, and only those are compared."""

from collections.abc import Callable, Iterator, Sequence
from sys import intern
from typing import TYPE_CHECKING

from ustht_tui.text.judging.compare import IDENTICAL, Relation, identity_key, relate_readings
from ustht_tui.text.judging.pairing import Subject, candidates
from ustht_tui.text.judging.reading import Reading, read
from ustht_tui.text.lexicon import lexicon
from ustht_tui.text.ranking import Ranking
from ustht_tui.text.terms import terms
from ustht_tui.text.words import LONGEST

if TYPE_CHECKING:
    from ustht_tui.text.meaning import Meanings

_CANDIDATES = 24  # compared in full for one text
_PAIRS_BUDGET = 25_000  # full comparisons that related_pairs shares out, before its minimum for each text
_HUGE = 40_000  # texts
_BATCH = 200

Neighbour = tuple[str, Relation | None]


def _senses(reading: Reading) -> list[str]:
    """Terms that rewordings and rival choices share, across both languages: MySQL and SQLite have one topic."""
    minor = lexicon().minor
    found = [term for term in reading.terms if term[0] == "=" and term not in minor]
    for option in (reading.chosen + reading.rejected)[:6]:
        found += option.topics[:1] or [f"={option.group}"]
    return found


class RelatedIndex:
    def __init__(self, meanings: "Meanings | None" = None) -> None:
        self._texts: list[str] = []
        self._ranking = Ranking()
        self._meanings = meanings

    def add(self, *texts: str) -> None:
        new = list(dict.fromkeys(texts))
        found = ([*terms(text[:LONGEST]), *_senses(read(text)), *_wordless(text)] for text in new)
        self._ranking.add(enumerate(found, len(self._texts)))
        if self._meanings:
            self._meanings.add(enumerate(new, len(self._texts)))
        self._texts += new

    def ranked(self, text: str, limit: int) -> list[str]:
        """Best first, starting with `text` itself if it was added."""
        scores = self._ranking.best(text[:LONGEST], limit, also=[*_senses(read(text)), *_wordless(text)])
        if self._meanings:
            scores = self._meanings.joined(text, scores, limit)
        return list(dict.fromkeys(sorted(map(self._texts.__getitem__, scores), key=text.__ne__)))

    def nearest(self, text: str) -> list[Neighbour]:
        """Those with a relation first, the closest first; then the others as they are ranked."""
        key, reading = identity_key(text), read(text)
        found = [
            (
                other,
                IDENTICAL
                if identity_key(other) == key
                else relate_readings(other, read(other), text, reading),
            )
            for other in self.ranked(text, _CANDIDATES)
        ]
        return sorted(found, key=lambda pair: -pair[1].score if pair[1] else 0)

    def related(self, text: str, limit: int = 3) -> list[tuple[str, Relation]]:
        return [(other, relation) for other, relation in self.nearest(text) if relation][:limit]


def _wordless(text: str) -> list[str]:
    """So that a text such as "👍" still finds its copy."""
    return [] if terms(text[:80]) else ["=" + identity_key(text).encode(errors="replace").hex()[:64]]


def related_pairs(
    texts: Sequence[str],
    progress: Callable[[int, int], None] | None = None,
    read: Callable[[str], Reading] = read,
) -> Iterator[tuple[int, int, Relation]]:
    """Related texts as (earlier index, later index, relation).

    Every identical copy is paired with its first occurrence, and with nothing else. Other texts are compared
    with their best-ranked ones: fewer of them as the texts get many. `progress` may raise to cancel.
    A caller that keeps what was read passes its own `read`.
    """
    effort = max(2 if len(texts) < _HUGE else 1, min(_CANDIDATES, _PAIRS_BUDGET // max(1, len(texts))))
    firsts: dict[str, int] = {}
    subjects: list[Subject] = []
    for index, text in enumerate(texts):
        if progress and index % _BATCH == 0:
            progress(index // 2, len(texts))
        if (first := firsts.setdefault(identity_key(text), index)) != index:
            yield first, index, IDENTICAL
        subjects.append(_subject(read(text)) if first == index else ())
    del firsts
    compared: set[int] = set()
    for index, others in enumerate(candidates(subjects, effort)):
        if progress and index % _BATCH == 0:
            progress((len(texts) + index) // 2, len(texts))
        for other in others:
            a, b = min(index, other), max(index, other)
            if (pair := a * len(texts) + b) in compared:
                continue
            if other > index:
                compared.add(pair)
            if relation := relate_readings(texts[a], read(texts[a]), texts[b], read(texts[b])):
                yield a, b, relation
    if progress and texts:
        progress(len(texts), len(texts))


def _subject(reading: Reading) -> Subject:
    words = [term for term in reading.terms if term[0] != "="]
    return tuple(map(intern, dict.fromkeys([*_senses(reading), *words] or reading.terms)))
