"""Guessing a thought's dimension from cue words and from what the store's own entries teach."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from ustht_tui.messages import Message
from ustht_tui.text.judging.reading import Reading, read
from ustht_tui.text.lexicon import lexicon, phrases, sections
from ustht_tui.text.secrets import without_secrets
from ustht_tui.text.words import FIRST_UNSPACED, Phrases, split, stem

FALLBACK = "general"
_ENOUGH = 1.0  # a weaker guess falls back
_CONFIDENT, _CLEAR_LEAD = 3.0, 2.0
_TELLING = 3.5  # a cue that is enough, alone, to move an entry out of general
_A_CLUE = 1.0  # what a word must weigh to count as a second clue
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


class Evidence(NamedTuple):
    """All that a guess needs of a text."""

    cues: tuple[tuple[str, str, float], ...]  # dimension, words, weight
    features: tuple[str, ...]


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


def _features(reading: Reading) -> tuple[str, ...]:
    minor = lexicon().minor
    features = [term for term in reading.terms if len(term) > 1 and term not in minor]
    if options := reading.chosen + reading.rejected:
        features += [name for option in options for name in (option.name, *option.topics[:1])]
        return tuple(dict.fromkeys(features))
    return tuple(features)


def evidence_of(text: str, reading: Reading) -> Evidence:
    return Evidence(_cues_in(text), _features(reading))


def as_example(reading: Reading) -> Evidence:
    """Only what it can teach: its cues take a quarter of the time, and teach nothing."""
    return Evidence((), _features(reading))


class Suggester:
    """Suggests only the dimensions named in `examples`, or else `general`."""

    def __init__(
        self, examples: Mapping[str, Sequence[str]], known: Mapping[str, Evidence] | None = None
    ) -> None:
        """`known` saves reading the examples again."""
        self._names = set(examples)
        self._taught = _learn(examples, known)
        for name in sorted(self._names - _standard()):
            for feature in _features(read(name.rpartition("/")[2])):
                self._taught.setdefault(feature, []).append((name, _OWN_NAME))

    def suggest(self, text: str) -> Guess:
        text = without_secrets(text)  # the reason quotes words
        return self.judge(evidence_of(text, read(text)) if self._taught else Evidence(_cues_in(text), ()))

    def judge(self, evidence: Evidence) -> Guess:
        best, score, confident = self._best(evidence)
        if score < _ENOUGH:
            return Guess(FALLBACK, Message("judgement.no_cue"), False)
        if sum(self._learned_for(best, evidence)) > score / 2:
            return Guess(best, Message("judgement.learned", dimension=best), confident)
        words = [words for dimension, words, _ in evidence.cues if dimension == best]
        return Guess(best, Message("judgement.cues", words=", ".join(words[:3])), confident)

    def clear_home(self, evidence: Evidence, *, placed: bool) -> str | None:
        """Where a filed entry plainly belongs. One word may have another sense, so that takes two clues."""
        best, _, confident = self._best(evidence)
        if not confident:
            return None
        cues = [weight for dimension, _, weight in evidence.cues if dimension == best]
        learned = sum(weight >= _A_CLUE for weight in self._learned_for(best, evidence))
        # A cue is often a learned word too, so the two kinds are counted apart.
        is_clear = max(len(cues), learned) > 1 or (
            not placed and (learned or max(cues, default=0) >= _TELLING)
        )
        return best if is_clear else None

    def speaks_for(self, dimension: str, evidence: Evidence) -> bool:
        best, score, _ = self._best(evidence)
        return best == dimension and score >= _ENOUGH

    def _best(self, evidence: Evidence) -> tuple[str, float, bool]:
        scores: dict[str, float] = defaultdict(float)
        worth: dict[str, float] = {}
        for dimension, _, weight in evidence.cues:
            # Each further cue adds less, so that a list of nouns doesn't outvote one telling phrase.
            share = worth.get(dimension, 1.0)
            scores[dimension] += weight * share
            worth[dimension] = share * 0.75
        for taught in filter(None, map(self._taught.get, evidence.features)):
            for dimension, weight in taught:
                scores[dimension] += weight
        ranked = sorted([(-score, name) for name, score in scores.items() if name in self._names])
        if not ranked:
            return FALLBACK, 0.0, False
        score, best = -ranked[0][0], ranked[0][1]
        lead = score + (ranked[1][0] if len(ranked) > 1 else 0)
        return best, score, score >= _CONFIDENT and lead >= _CLEAR_LEAD

    def _learned_for(self, dimension: str, evidence: Evidence) -> list[float]:
        taught = filter(None, map(self._taught.get, evidence.features))
        return [weight for pointers in taught for name, weight in pointers if name == dimension]


@cache
def _standard() -> frozenset[str]:
    return frozenset(heading.split()[0] for heading in sections("cues"))


def _cues_in(text: str) -> tuple[tuple[str, str, float], ...]:
    """The weightiest first."""
    found: dict[tuple[str, str], float] = {}
    written = split(text)
    for at, cue in _cues().scan(list(map(stem, written))):
        if cue is not None:
            for dimension, weight in (cue.anywhere if at else cue.anywhere | cue.opening).items():
                found[dimension, cue.written] = weight
        elif len(word := written[at]) < 3:
            continue
        elif word[0] == "#":
            found["ui/details", word] = _PRODUCT  # a colour
        elif at and (weight := _unlisted_product(written[at - 1], word)):
            found["dev-stack", word] = weight
    return tuple(sorted([(*cue, weight) for cue, weight in found.items()], key=itemgetter(2), reverse=True))


def _unlisted_product(before: str, word: str) -> float:
    if not word.isascii() or not word[0].isalpha():
        return 0.0
    if before.lower() in _BEFORE_PRODUCT and not (word.islower() and before.isascii()):
        return 1.8
    return 0.0 if word.islower() else 0.6


def _learn(
    examples: Mapping[str, Sequence[str]], known: Mapping[str, Evidence] | None
) -> dict[str, list[tuple[str, float]]]:
    """For each word, the dimensions it points to: more so the more often, and the more only, it is there."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for dimension, texts in examples.items():
        features = (
            (known[text] if known else as_example(read(text))).features for text in dict.fromkeys(texts)
        )
        for feature, count in Counter(chain.from_iterable(features)).items():
            counts[feature][dimension] = count
    cued = _standard()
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
