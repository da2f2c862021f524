"""Guessing a thought's dimension from cue words and from what the store's own entries teach."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ustht_tui.messages import Message
from ustht_tui.text.judging.reading import Reading, read
from ustht_tui.text.lexicon import lexicon, phrases, sections
from ustht_tui.text.secrets import without_secrets
from ustht_tui.text.words import FIRST_UNSPACED, Phrases, split, stem

FALLBACK = "general"
_ENOUGH = 1.0  # a weaker guess falls back
_CONFIDENT = 3.0
_CLEAR_LEAD = 2.0  # over the next dimension
_FURTHER_CUE = 0.75  # what each further cue for one dimension counts, of the one before
_TELLING = 3.5  # a cue that is enough, alone, to move an entry out of general
_A_CLUE = 1.0  # what a word must weigh to count as a second clue
_PRODUCT = 2.5  # naming a product is a cue for dev-stack
_OWN_NAME = 4.0  # as is a word of the dimension's name, for the user's own dimensions
_LEARNED = 4.0  # the most that one learned word can count
# How often a word must be seen to count half of that: in the user's own dimension, and in one that has cues.
_DOUBT = 1
_DOUBT_BESIDE_CUES = 5
_CHINESE_PAIR = 0.6  # of a word's weight, since pairs of characters overlap
_UNLISTED_PRODUCT = 1.8  # a word after one of these
_BEFORE_PRODUCT = frozenset(
    {"use", "uses", "using", "with", "via", "through", "on", "by", "to", *"用选走上靠接成"}
)
_CAPITALISED = 0.6  # any other word with a capital, which may be a product too


class Guess(NamedTuple):
    """The dimension that is suggested for a thought."""

    dimension: str
    reason: Message
    confident: bool


class Evidence(NamedTuple):
    """All that a guess needs of a text."""

    cues: tuple[tuple[str, str, float], ...]  # dimension, words, weight
    features: tuple[str, ...]


class _Cue(NamedTuple):
    """A phrase, and its weight for each dimension."""

    written: str
    anywhere: dict[str, float]
    opening: dict[str, float]  # counts only as the first words


@cache
def _cues() -> Phrases[_Cue]:
    """The phrases of `data/cues.txt`, and the products of `data/choices.txt` as cues for dev-stack."""
    cues: Phrases[_Cue] = Phrases()
    for heading, lines in sections("cues").items():
        dimension, weight, *opening = heading.split()
        for phrase in phrases(" ".join(lines)):
            cue = cues.setdefault(phrase, _Cue(phrase, {}, {}))
            weights = cue.opening if opening else cue.anywhere
            weights[dimension] = float(weight)
    for heading, lines in sections("choices").items():
        options = " ".join(line.partition(":")[2] for line in lines)
        for phrase in phrases(options.replace("/", " ")):
            if heading == "products":
                cues.setdefault(phrase, _Cue(phrase, {"dev-stack": _PRODUCT}, {}))
            elif phrase[0].isupper():  # known, so that "English" isn't taken for an unlisted product
                cues.setdefault(phrase, _Cue(phrase, {}, {}))
    return cues


def _features(reading: Reading) -> tuple[str, ...]:
    """The terms, options and topics of a text from which its dimension can be learned."""
    minor = lexicon().minor
    features = [term for term in reading.terms if len(term) > 1 and term not in minor]
    for option in reading.chosen + reading.rejected:
        features.append(option.name)
        features += option.topics[:1]
    return tuple(dict.fromkeys(features))


def evidence_of(text: str, reading: Reading) -> Evidence:
    return Evidence(_cues_in(text), _features(reading))


def as_example(reading: Reading) -> Evidence:
    """The evidence of a text that is only learned from. Its cues are left out: they take time, and teach nothing."""
    return Evidence((), _features(reading))


class Suggester:
    """Guesses dimensions, having learned from `examples`. It suggests only those named there, or else `general`."""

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
        if not self._taught:  # spares reading it
            return self.judge(Evidence(_cues_in(text), ()))
        return self.judge(evidence_of(text, read(text)))

    def judge(self, evidence: Evidence) -> Guess:
        """Guess from evidence that was gathered already."""
        best, score, confident = self._best(evidence)
        if score < _ENOUGH:
            return Guess(FALLBACK, Message("judgement.no_cue"), False)
        if sum(self._learned_for(best, evidence)) > score / 2:
            return Guess(best, Message("judgement.learned", dimension=best), confident)
        words = [words for dimension, words, _ in evidence.cues if dimension == best]
        return Guess(best, Message("judgement.cues", words=", ".join(words[:3])), confident)

    def clear_home(self, evidence: Evidence, *, placed: bool) -> str | None:
        """Where a filed entry plainly belongs. One word may have another sense, so that takes two clues.

        For an entry that isn't `placed` yet, one telling clue is enough.
        """
        best, _, confident = self._best(evidence)
        if not confident:
            return None
        cues = [weight for dimension, _, weight in evidence.cues if dimension == best]
        learned = sum(weight >= _A_CLUE for weight in self._learned_for(best, evidence))
        # A cue is often a learned word too, so the two kinds are counted apart.
        if len(cues) > 1 or learned > 1:
            return best
        if not placed and (learned or max(cues, default=0) >= _TELLING):
            return best
        return None

    def speaks_for(self, dimension: str, evidence: Evidence) -> bool:
        """Whether this dimension is the one that would be guessed."""
        best, score, _ = self._best(evidence)
        return best == dimension and score >= _ENOUGH

    def _best(self, evidence: Evidence) -> tuple[str, float, bool]:
        """The likeliest dimension, its score, and whether it is clearly ahead."""
        scores: dict[str, float] = defaultdict(float)
        worth: dict[str, float] = {}
        for dimension, _, weight in evidence.cues:
            # Each further cue adds less, so that a list of nouns doesn't outvote one telling phrase.
            share = worth.get(dimension, 1.0)
            scores[dimension] += weight * share
            worth[dimension] = share * _FURTHER_CUE
        for feature in evidence.features:
            for dimension, weight in self._taught.get(feature, ()):
                scores[dimension] += weight
        ranked = sorted(self._names.intersection(scores), key=lambda name: (-scores[name], name))
        if not ranked:
            return FALLBACK, 0.0, False
        best = ranked[0]
        score = lead = scores[best]
        if len(ranked) > 1:
            lead -= scores[ranked[1]]
        return best, score, score >= _CONFIDENT and lead >= _CLEAR_LEAD

    def _learned_for(self, dimension: str, evidence: Evidence) -> list[float]:
        """The weight of each learned word that points to this dimension."""
        weights = []
        for feature in evidence.features:
            weights += [weight for name, weight in self._taught.get(feature, ()) if name == dimension]
        return weights


@cache
def _standard() -> frozenset[str]:
    """The dimensions that have cues."""
    return frozenset(heading.split()[0] for heading in sections("cues"))


def _cues_in(text: str) -> tuple[tuple[str, str, float], ...]:
    """The cues in a text, each as dimension, words and weight. The weightiest come first."""
    found: dict[tuple[str, str], float] = {}
    written = split(text)
    for at, cue in _cues().scan(list(map(stem, written))):
        word = written[at]
        if cue is not None:
            weights = cue.anywhere if at else cue.anywhere | cue.opening
            for dimension, weight in weights.items():
                found[dimension, cue.written] = weight
        elif len(word) < 3:
            continue
        elif word[0] == "#":
            found["ui/details", word] = _PRODUCT  # a colour
        elif at:
            weight = _unlisted_product(written[at - 1], word)
            if weight:
                found["dev-stack", word] = weight
    heaviest_first = sorted(found, key=found.__getitem__, reverse=True)
    return tuple((dimension, words, found[dimension, words]) for dimension, words in heaviest_first)


def _unlisted_product(before: str, word: str) -> float:
    """How much an unknown word weighs as the name of a product, given the word before it."""
    if not word.isascii() or not word[0].isalpha():
        return 0.0
    if before.lower() in _BEFORE_PRODUCT and not (word.islower() and before.isascii()):
        return _UNLISTED_PRODUCT
    if word.islower():
        return 0.0
    return _CAPITALISED


def _learn(
    examples: Mapping[str, Sequence[str]], known: Mapping[str, Evidence] | None
) -> dict[str, list[tuple[str, float]]]:
    """For each word, the dimensions that it points to. It weighs more if it is often there, and seldom elsewhere."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for dimension, texts in examples.items():
        features: list[str] = []
        for text in dict.fromkeys(texts):
            evidence = known[text] if known else as_example(read(text))
            features += evidence.features
        for feature, count in Counter(features).items():
            counts[feature][dimension] = count
    cued = _standard()
    taught: dict[str, list[tuple[str, float]]] = {}
    for feature, seen in counts.items():
        rates = {dimension: count / (len(examples[dimension]) + 10) for dimension, count in seen.items()}
        total = sum(rates.values())
        most = _LEARNED if feature < FIRST_UNSPACED else _LEARNED * _CHINESE_PAIR
        taught[feature] = []
        for dimension, count in seen.items():
            if dimension != FALLBACK:  # whatever had no home teaches only that a word is not telling
                doubt = _DOUBT_BESIDE_CUES if dimension in cued else _DOUBT
                trust = count / (count + doubt)
                taught[feature].append((dimension, most * trust * (rates[dimension] / total) ** 2))
    return taught
