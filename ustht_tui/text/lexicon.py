"""The word lists in `data/`, loaded on first use. Each file explains its own lines."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from ustht_tui.text.words import Phrases, stem

CONCEPT_MARK = "="  # begins a concept's term, so that no unknown word is mistaken for it
MINOR = "minor"  # the kind of concept that says little about a sentence's subject


class Option(NamedTuple):
    """One of several alternatives, such as MySQL among databases."""

    group: int
    name: str
    written: str
    topics: tuple[str, ...]  # the concepts that naming it implies
    is_product: bool


class Sense:
    """What a phrase means: a role in the sentence, a concept, or options."""

    __slots__ = ("concept", "options", "role", "unit")

    def __init__(self) -> None:
        self.role = ""
        self.concept = ""
        self.options: tuple[Option, ...] = ()
        self.unit: tuple[str, float] | None = (
            None  # its measure, and its size in that measure's smallest unit
        )

    @property
    def is_only_unit(self) -> bool:
        return not (self.role or self.concept or self.options)


class Lexicon(NamedTuple):
    """Every listed phrase with its sense, and what is known of concepts and numerals."""

    senses: Phrases[Sense]
    kinds: dict[str, str]  # of each concept
    minor: frozenset[str]
    numerals: dict[str, int]


def sections(name: str) -> dict[str, list[str]]:
    """The lines under each `[heading]` of a data file."""
    found: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in (Path(__file__).parent / "data" / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = found.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            lines.append(line)
    return found


def phrases(line: str) -> list[str]:
    """The phrases on a line of a data file. Spaces separate them, and `_` is a space inside one."""
    return [phrase.replace("_", " ") for phrase in line.split()]


@cache
def grammar() -> dict[str, list[str]]:
    """The phrases that have each role in a sentence, such as "negation"."""
    return {role: phrases(" ".join(lines)) for role, lines in sections("grammar").items()}


@cache
def opposites() -> set[frozenset[str]]:
    """The pairs of stems that are each other's opposite."""
    pairs = phrases(" ".join(sections("opposites")["pairs"]))
    return {frozenset(map(stem, pair.split("/"))) for pair in pairs}


@cache
def pivots() -> frozenset[str]:
    """The words, such as "before", whose two sides can't change places without changing the meaning."""
    return frozenset(phrases(" ".join(sections("opposites")["pivots"])))


@cache
def lexicon() -> Lexicon:
    senses: Phrases[Sense] = Phrases()
    kinds = {}
    for kind, lines in sections("concepts").items():
        for synonyms in map(phrases, lines):
            concept = CONCEPT_MARK + synonyms[0]
            kinds[concept] = kind
            for phrase in synonyms:
                sense = senses.setdefault(phrase, Sense())
                sense.concept = sense.concept or concept
    _add_options(senses)
    for role, words in grammar().items():
        for phrase in words:
            sense = senses.setdefault(phrase, Sense())
            sense.role = sense.role or role
    amounts = sections("amounts")
    for measure, size, *names in map(phrases, amounts["units"]):
        for name in names:
            senses.setdefault(name, Sense()).unit = (measure, float(size))
    numerals: dict[str, int] = {}
    for value, *names in map(phrases, amounts["numerals"]):
        numerals.update(dict.fromkeys(names, int(value)))
    minor = frozenset(concept for concept, kind in kinds.items() if kind == MINOR)
    return Lexicon(senses, kinds, minor, numerals)


def _add_options(senses: Phrases[Sense]) -> None:
    """Add the options of `data/choices.txt`, in which each line is one group of rivals."""
    groups = [(heading, line) for heading, lines in sections("choices").items() for line in lines]
    for group, (heading, line) in enumerate(groups):
        about, _, options = line.partition(":")
        topics = tuple(senses.setdefault(topic, Sense()).concept for topic in phrases(about))
        for spellings in (option.split("/") for option in phrases(options)):
            for written in spellings:
                sense = senses.setdefault(written, Sense())
                if all(option.group != group for option in sense.options):
                    sense.options += (Option(group, spellings[0], written, topics, heading == "products"),)
