"""The finder of pairs: texts that repeat or contradict each other.

`related_pairs` searches within one list, and `RelatedIndex` finds the relatives of one text. In both, the ranking
proposes a few candidates, only those are compared in full, and the caller's `PairPolicy` says which are reported.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from sys import intern
from typing import TYPE_CHECKING

from ustht_tui.text.judging.compare import Relation, identical, relate_readings
from ustht_tui.text.judging.identity import same_wording, wording_key
from ustht_tui.text.judging.pairing import CANDIDATES, Subject, candidate_pairs
from ustht_tui.text.judging.policy import CLOSEST_THREE, EVERY_PAIR, PairPolicy
from ustht_tui.text.judging.reading import Reading, read
from ustht_tui.text.lexicon import CONCEPT_MARK, lexicon
from ustht_tui.text.markup import without_styling
from ustht_tui.text.ranking import Ranking
from ustht_tui.text.terms import terms
from ustht_tui.text.words import LONGEST

if TYPE_CHECKING:
    from ustht_tui.text.meaning import Meanings

_REPORT_EVERY = 200  # texts between two calls of `progress`
_MAX_OPTIONS = 6  # of one text, that it is found by

Neighbour = tuple[str, Relation | None]


class RelatedIndex:
    """A growing set of texts, among which the relatives of any text can be looked up."""

    def __init__(self, meanings: "Meanings | None" = None) -> None:
        self._texts: list[str] = []
        self._ranking = Ranking()
        self._meanings = meanings

    def add(self, *texts: str) -> None:
        numbered = list(enumerate(dict.fromkeys(texts), len(self._texts)))
        for number, text in numbered:
            self._ranking.add([(number, terms(_opening(text)) + _extra_terms(text))])
            self._texts.append(text)
        if self._meanings:
            self._meanings.add(numbered)

    def ranked(self, text: str, limit: int) -> list[str]:
        """The texts that the ranking puts first, starting with `text` itself if it was added."""
        scores = self._ranking.best(_opening(text), limit, also=_extra_terms(text))
        if self._meanings:
            scores = self._meanings.joined(text, scores, limit)
        found = dict.fromkeys(self._texts[number] for number in scores)
        return sorted(found, key=lambda other: other != text)

    def nearest(self, text: str) -> list[Neighbour]:
        """The best-ranked texts, each with its relation to `text`: the closest first, and the unrelated last."""
        key = wording_key(text)
        reading = read(text)
        related: list[tuple[str, Relation]] = []
        unrelated: list[Neighbour] = []
        for other in self.ranked(text, CANDIDATES):
            relation = identical(other, text) if wording_key(other) == key else None
            relation = relation or relate_readings(other, read(other), text, reading)
            if relation:
                related.append((other, relation))
            else:
                unrelated.append((other, None))
        related.sort(key=lambda pair: -pair[1].score)
        return [*related, *unrelated]

    def related(self, text: str, policy: PairPolicy = CLOSEST_THREE) -> list[tuple[str, Relation]]:
        """The relatives of `text` that the policy accepts, the closest first."""
        found = [(other, relation) for other, relation in self.nearest(text) if relation]
        closest = found[: policy.closest]
        return [(other, relation) for other, relation in closest if policy.accepts(text, other, relation)]


def related_pairs(
    texts: Sequence[str],
    progress: Callable[[int, int], None] | None = None,
    read: Callable[[str], Reading] = read,
    *,
    policy: PairPolicy = EVERY_PAIR,
) -> Iterator[tuple[int, int, Relation]]:
    """The related texts that the policy accepts, as (earlier index, later index, relation).

    Every identical copy is paired with its first occurrence, and with nothing else. Other texts are compared
    with their best-ranked ones: fewer of them as the texts get many. `progress` may raise to cancel.
    A caller that keeps what was read passes its own `read`.
    """

    def report(steps: int) -> None:
        """Each text takes two steps: it is read, and then compared."""
        if progress:
            progress(steps // 2, len(texts))

    originals: dict[str, list[int]] = defaultdict(list)  # by wording key
    subjects: list[Subject] = []
    for index, text in enumerate(texts):
        if index % _REPORT_EVERY == 0:
            report(index)
        alike = originals[wording_key(text)]
        original = next((other for other in alike if same_wording(texts[other], text)), None)
        if original is None:
            alike.append(index)
            subjects.append(_subject(read(text)))
            continue
        subjects.append(())
        relation = identical(texts[original], text)
        if relation and policy.accepts(texts[original], text, relation):
            yield original, index, relation
    del originals
    for earlier, later in candidate_pairs(subjects, lambda done: report(len(texts) + done)):
        one = texts[earlier]
        other = texts[later]
        relation = relate_readings(one, read(one), other, read(other))
        if relation and policy.accepts(one, other, relation):
            yield earlier, later, relation
    if texts:
        report(2 * len(texts))


def _opening(text: str) -> str:
    return without_styling(text)[:LONGEST]


def _extra_terms(text: str) -> list[str]:
    """What a text is found by besides its words. One with no words, such as "👍", gets a term that its copy shares."""
    found = _senses(read(text))
    if not terms(text[:80]):
        found.append(CONCEPT_MARK + wording_key(text).encode(errors="replace").hex()[:64])
    return found


def _senses(reading: Reading) -> list[str]:
    """The terms that rewordings and rival choices share, across both languages: MySQL and SQLite have one topic."""
    minor = lexicon().minor
    found = [term for term in reading.terms if term[0] == CONCEPT_MARK and term not in minor]
    for option in (reading.chosen + reading.rejected)[:_MAX_OPTIONS]:
        if option.topics:
            found.append(option.topics[0])
        else:
            found.append(f"{CONCEPT_MARK}{option.group}")
    return found


def _subject(reading: Reading) -> Subject:
    """A text's senses and other words; or its minor concepts, if it has nothing else."""
    words = [term for term in reading.terms if term[0] != CONCEPT_MARK]
    found = _senses(reading) + words
    return tuple(map(intern, dict.fromkeys(found or reading.terms)))
