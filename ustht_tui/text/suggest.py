"""Guessing a thought's dimension from cue words and from what the store's own entries teach."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ustht_tui.messages import Message
from ustht_tui.text.lexicon import lexicon, phrases, sections
from ustht_tui.text.reading import read
from ustht_tui.text.words import FIRST_UNSPACED, Phrases, split, stem

FALLBACK = "general"
_ENOUGH = 1.0  # a weaker guess falls back
_CONFIDENT, _CLEAR_LEAD = 3.0, 2.0
_PRODUCT = 2.5  # naming a product is a cue for dev-stack
_OWN_NAME = 4.0  # as is a word of the dimension's name, for the user's own dimensions
_LEARNED = 4.0  # the most that one learned word can count
_DOUBT, _DOUBT_BESIDE_CUES = 1, 5  # how often a word must be seen to count half of that
_BEFORE_PRODUCT = frozenset(
    {
        "use",
        "uses",
        "using",
        "with",
        "via",
        "through",
        "on",
        "by",
        "to",
        "用",
        "选",
        "走",
        "上",
        "靠",
        "接",
        "成",
    }
)


class Guess(NamedTuple):
    dimension: str
    reason: Message
    confident: bool


class _Cue(NamedTuple):
    written: str
    anywhere: dict[str, float]
    opening: dict[str, float]  # counts only as the first words


@cache
def _cues() -> Phrases[_Cue]:
    cues: Phrases[_Cue] = Phrases()
    for heading, lines in sections("cues").items():
        dimension, weight, *opening = heading.split()
        for phrase in phrases(" ".join(lines)):
            cue = cues.setdefault(phrase, _Cue(phrase, {}, {}))
            (cue.opening if opening else cue.anywhere)[dimension] = float(weight)
    for heading, lines in sections("choices").items():
        for phrase in phrases(" ".join(line.partition(":")[2] for line in lines).replace("/", " ")):
            if heading == "products":
                cues.setdefault(phrase, _Cue(phrase, {"dev-stack": _PRODUCT}, {}))
            elif phrase[0].isupper():  # known, so that "English" isn't taken for an unlisted product
                cues.setdefault(phrase, _Cue(phrase, {}, {}))
    return cues


def _features(text: str) -> set[str]:
    reading, minor = read(text), lexicon().minor
    features = {term for term in reading.terms if len(term) > 1 and term not in minor}
    for option in reading.chosen + reading.rejected:
        features.update((option.name, *option.topics[:1]))
    return features


class Suggester:
    """Suggests only the dimensions named in `examples`, or else `general`."""

    def __init__(self, examples: Mapping[str, Sequence[str]]) -> None:
        self._names = set(examples)
        standard = {heading.split()[0] for heading in sections("cues")}
        self._taught = _learn(examples, standard)
        self._named: dict[str, list[str]] = defaultdict(list)
        for name in sorted(self._names - standard):
            for feature in _features(name.rpartition("/")[2]):
                self._named[feature].append(name)

    def suggest(self, text: str) -> Guess:
        scores: dict[str, float] = defaultdict(float)
        cues = _cues_in(text)
        for dimension, found in cues.items():
            # Each further cue adds less, so that a list of nouns doesn't outvote one telling phrase.
            weights = sorted(found.values(), reverse=True)
            scores[dimension] = sum(weight * 0.75**place for place, weight in enumerate(weights))
        learned = self._learned(text) if self._taught or self._named else {}
        for dimension, weight in learned.items():
            scores[dimension] += weight
        ranked = sorted((-score, name) for name, score in scores.items() if name in self._names)
        if not ranked or -ranked[0][0] < _ENOUGH:
            return Guess(FALLBACK, Message("judgement.no_cue"), False)
        score, best = -ranked[0][0], ranked[0][1]
        lead = score + (ranked[1][0] if len(ranked) > 1 else 0)
        if learned.get(best, 0) > score / 2:
            reason = Message("judgement.learned", dimension=best)
        else:
            words = sorted(cues[best], key=lambda word: -cues[best][word])[:3]
            reason = Message("judgement.cues", words=", ".join(words))
        return Guess(best, reason, score >= _CONFIDENT and lead >= _CLEAR_LEAD)

    def _learned(self, text: str) -> dict[str, float]:
        scores: dict[str, float] = defaultdict(float)
        for feature in sorted(_features(text)):
            for dimension, weight in self._taught.get(feature, ()):
                scores[dimension] += weight
            for dimension in self._named.get(feature, ()):
                scores[dimension] += _OWN_NAME
        return scores


def _cues_in(text: str) -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, float]] = {}
    written = split(text)
    for at, cue in _cues().scan(list(map(stem, written))):
        if cue is not None:
            for dimension, weight in (cue.anywhere if at else cue.anywhere | cue.opening).items():
                found.setdefault(dimension, {})[cue.written] = weight
        elif written[at][0] == "#":
            found.setdefault("ui/details", {})[written[at]] = _PRODUCT  # a colour
        elif at and (weight := _unlisted_product(written[at - 1], written[at])):
            found.setdefault("dev-stack", {})[written[at]] = weight
    return found


def _unlisted_product(before: str, word: str) -> float:
    if len(word) < 3 or not word.isascii() or not word[0].isalpha():
        return 0.0
    if before.lower() in _BEFORE_PRODUCT and not (word.islower() and before.isascii()):
        return 1.8
    return 0.0 if word.islower() else 0.6


def _learn(examples: Mapping[str, Sequence[str]], cued: set[str]) -> dict[str, list[tuple[str, float]]]:
    """For each word, the dimensions it points to: more so the more often, and the more only, it is there."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for dimension, texts in examples.items():
        for text in dict.fromkeys(texts):
            for feature in _features(text):
                counts[feature][dimension] += 1
    taught: dict[str, list[tuple[str, float]]] = {}
    for feature, seen in counts.items():
        rates = {dimension: count / (len(examples[dimension]) + 10) for dimension, count in seen.items()}
        total = sum(rates.values())
        most = _LEARNED if feature < FIRST_UNSPACED else _LEARNED * 0.6  # pairs of characters overlap
        taught[feature] = []
        for dimension, count in seen.items():
            if dimension != FALLBACK:  # whatever had no home teaches only that a word is not telling
                trust = count / (count + (_DOUBT_BESIDE_CUES if dimension in cued else _DOUBT))
                taught[feature].append((dimension, most * trust * (rates[dimension] / total) ** 2))
    return taught
