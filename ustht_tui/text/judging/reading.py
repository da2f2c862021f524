"""What a sentence is about, and what it says of it: the options, amounts and denials in it."""

from itertools import pairwise
from sys import intern
from typing import NamedTuple

from ustht_tui.text.lexicon import Option, Sense, lexicon
from ustht_tui.text.markup import without_styling
from ustht_tui.text.patterns import regex
from ustht_tui.text.words import FIRST_UNSPACED, split, stem

REMOVAL = "-"  # among the denied terms if the negation was a verb such as "drop"

_CLAUSE_ENDS = frozenset(",;!?。—(.:-")
_BOUNDS = ("=maximum", "=minimum")
_NUMBER_STARTS = "0123456789#v-"  # also a colour, a version and a negative number
_VERSION = regex(r"v\d+")


class Amount(NamedTuple):
    """A number in a sentence, with what it measures."""

    value: str  # in the measure's smallest unit
    measure: str  # "" for a bare number
    written: str

    def compares_with(self, other: "Amount") -> bool:
        return self.measure == other.measure or not self.measure or not other.measure

    def equals(self, other: "Amount") -> bool:
        return self.value == other.value and self.compares_with(other)


class Reading(NamedTuple):
    """What the word lists find in a text. It has tuples rather than sets, since resort holds thousands."""

    terms: tuple[str, ...]  # concepts ("=login"), other words' stems, and pairs of other Chinese characters
    names: tuple[str, ...]  # the terms that look like proper names
    denied: tuple[str, ...]  # the terms in a negated clause
    chosen: tuple[Option, ...]
    rejected: tuple[Option, ...]
    amounts: tuple[Amount, ...]
    former: tuple[Amount, ...]  # the 8 of "from 8 to 4"
    changes: bool  # it says that something changes
    displaced: tuple[str, ...]  # the terms after "instead of", or after the "from" of a change
    retracts: bool  # "never mind"


def read(text: str) -> Reading:
    """Read a text's opening with the word lists."""
    written = split(without_styling(text))
    return _Reader(written, list(map(stem, written))).reading()


class _Reader:
    """One pass over a text's units, which gathers the fields of its `Reading` clause by clause."""

    def __init__(self, written: list[str], stems: list[str]) -> None:
        self.written = written
        self.stems = stems
        self.characters = ""  # the run of unlisted Chinese characters that is being read
        self.is_chinese = max(stems, default="") >= FIRST_UNSPACED
        self.terms: list[str] = []
        self.names: list[str] = []
        self.denied: list[str] = []
        self.chosen: list[Option] = []
        self.rejected: list[Option] = []
        self.amounts: list[Amount] = []
        self.former: list[Amount] = []
        self.origins: list[Option | Amount] = []  # what came right after "from" or "replace"
        self.displaced: list[str] = []
        self.sources: list[str] = []  # the first unlisted word after "from" or "replace"
        self.changes = self.retracts = False
        self._start_clause()

    def _start_clause(self) -> None:
        # Where the clause, and its first negation, begin in `terms` and in `chosen`.
        self.first_term = len(self.terms)
        self.first_option = len(self.chosen)
        self.negated_term = self.negated_option = 0
        self.negations = 0
        self.contrasting = False  # after "instead of"
        self.after_from = False
        self.removes = False  # the negation is a verb such as "drop"

    def reading(self) -> Reading:
        words = lexicon()
        stems = self.stems
        found = words.senses.scan(stems)
        found.append((len(stems), None))  # so that every phrase has one after it
        amount_end = 0
        for index, (at, sense) in enumerate(found[:-1]):
            if at < amount_end:
                continue
            unit = stems[at]
            if unit[0] in _NUMBER_STARTS or unit in words.numerals:
                amount_end = self._read_amount(found, index)
                if amount_end:
                    self._end_characters()
                    continue
            if unit >= FIRST_UNSPACED:
                # With no number before it, a one-character unit is part of some other word.
                is_bare_unit = sense and sense.unit and sense.is_only_unit and found[index + 1][0] == at + 1
                if sense is None or is_bare_unit:
                    self.characters += unit
                    continue
            if sense is None and unit[0].isalpha():
                self._read_unlisted(at)
            if self.characters:
                self._end_characters()
            if sense is None:
                if unit in _CLAUSE_ENDS:
                    self._end_clause()
            elif sense.role != "filler" or sense.concept or sense.options:
                self._read_listed(sense, at)
        self._end_characters()
        self._end_clause()
        if self.changes:
            self._keep_destinations()
            self.displaced += self.sources
        return Reading(
            tuple(dict.fromkeys(self.terms)),
            tuple(self.names),
            tuple(self.denied),
            tuple(self.chosen),
            tuple(self.rejected),
            tuple(self.amounts),
            tuple(self.former),
            self.changes,
            tuple(self.displaced),
            self.retracts,
        )

    def _end_characters(self) -> None:
        """Make terms of the run of Chinese: every pair of characters, since no entry says where its words end."""
        run = self.characters
        if len(run) > 2:
            self.terms += [intern(first + second) for first, second in pairwise(run)]
        elif run:
            self.terms.append(intern(run))
        self.characters = ""

    def _read_unlisted(self, at: int) -> None:
        """Record a word that the lexicon doesn't have."""
        unit = self.stems[at]
        self.terms.append(unit)
        if self.contrasting:
            self.displaced.append(unit)
        elif self.after_from and not self.sources:
            self.sources.append(unit)
        if self.is_chinese or (at and not self.written[at].islower()):
            self.names.append(unit)

    def _read_listed(self, sense: Sense, at: int) -> None:
        """Record a phrase of the lexicon: its options or concept, and what its role does to the clause."""
        role = sense.role
        if sense.options:
            if self.contrasting:
                self.rejected += sense.options
            else:
                self.chosen += sense.options
            if self.after_from:
                self.origins += sense.options
                self.after_from = False
        elif sense.concept and not self.contrasting:
            self.terms.append(sense.concept)
        elif sense.is_only_unit:
            self.terms.append(self.stems[at])  # a unit with no number before it
        if not role or role == "filler":
            return
        if role == "change" and self.written[at].lower() == "changes":
            return  # nearly always the noun
        if role == "retraction":
            self.retracts = True
            role = "change"
        if role in ("change", "replace", "reversal"):
            self.changes = True
        if role in ("negation", "reversal"):
            if not self.negations:
                self.negated_term = len(self.terms)
                self.negated_option = len(self.chosen)
            self.negations += 1
            self.removes = bool(sense.concept)
        elif role == "contrast":
            self.contrasting = True
        elif role in ("from", "replace"):
            self.after_from = True
        elif role == "conjunction" or (role == "change" and self.negations):
            self._end_clause()

    def _end_clause(self) -> None:
        if self.negations % 2:  # two cancel: "never merge without review"
            self._negate_clause()
        self._start_clause()

    def _negate_clause(self) -> None:
        """Turn the clause's options into rejected ones, and mark its terms as denied unless an option remains."""
        terms = self.terms[self.first_term :]
        if self.amounts and any(bound in terms for bound in _BOUNDS):
            return  # "not over 5" is a limit, not a denial
        negated = self.chosen[self.negated_option :]
        if not negated and len(self.terms) - self.negated_term < 2:  # "MySQL 不用了", "tabs are banned"
            negated = self.chosen[self.first_option :]
        if negated:
            self.rejected += negated
            del self.chosen[-len(negated) :]
            if len(self.chosen) != self.first_option:
                return
        if self.negated_term == self.first_term:  # a clause that opens with the negation takes nothing back
            affirmed = self.terms[: self.first_term]
            terms = [term for term in terms if term not in affirmed]
        self.denied += terms
        if self.removes:
            self.denied.append(REMOVAL)

    def _keep_destinations(self) -> None:
        """Set aside what a change leaves behind: MySQL in "MySQL 换成 SQLite", and 8 in "to 4 from 8"."""
        for group in {option.group for option in self.chosen}:
            rivals = [option for option in self.chosen if option.group == group]
            if len({option.name for option in rivals}) > 1:
                old = next((option for option in rivals if option in self.origins), rivals[0])
                self.rejected += [option for option in self.chosen if option.name == old.name]
                self.chosen = [option for option in self.chosen if option.name != old.name]
        if len(self.amounts) == 2 and self.amounts[0].compares_with(self.amounts[1]):
            earlier = 1 if self.amounts[1] in self.origins else 0
            self.former.append(self.amounts.pop(earlier))

    def _read_amount(self, found: list[tuple[int, Sense | None]], index: int) -> int:
        """Record the amount that starts here, if one does, and return the unit after it; or else 0."""
        start, sense = found[index]
        unit = self.stems[start]
        numerals = lexicon().numerals
        last = len(found) - 1
        if sense is not None and found[index + 1][0] > start + 1:
            return 0  # part of a phrase, as in "2fa" or "一致"
        index += 1
        if unit in numerals:
            while index < last and self.stems[found[index][0]] in numerals and found[index][1] is None:
                index += 1
            number = str(_spelled_out([numerals[part] for part in self.stems[start : found[index][0]]]))
        elif (unit[0] != "v" and unit != "-") or _VERSION.fullmatch(unit):
            number = unit.removeprefix("v").replace(",", "")
        else:
            return 0
        following = found[index][1]
        measure = ""
        size = 1.0
        if following and following.unit:
            measure, size = following.unit
            index += 1
        if unit in numerals and not measure and (unit == "a" or not unit.isascii()):
            return 0
        if unit == "a" and (measure != "time" or self.amounts or self.stems[start + 1] == "second"):
            return 0  # "for a week" is an amount; "5 a day" and "a second look" are not
        if unit == "一" and measure == "count":
            return 0  # "一个" is only an article
        end = found[index][0]
        if size != 1 and number.replace(".", "", 1).isdecimal():
            number = f"{float(number) * size:.12g}"
        if unit[0] == "#":
            measure = "color"
        elif measure == "count":
            measure = ""
        last_unit = self.stems[end - 1]
        is_spaced = unit.isascii() and last_unit.isascii() and len(last_unit) > 2  # "5 days", but "5px"
        gap = " " if is_spaced else ""
        amount = Amount(number, measure, gap.join(self.written[start:end]))
        if self.contrasting or (self.negations and self.amounts):
            self.former.append(amount)
        else:
            self.amounts.append(amount)
        if self.after_from:
            self.origins.append(amount)
            self.after_from = False
        return end


def _spelled_out(parts: list[int]) -> int:
    """The value of a number in words: 二十五 and "twenty five" are both 25."""
    total = digit = 0
    for part in parts[:8]:
        if part in (10, 100, 1000, 10000):
            total += (digit or 1) * part
            digit = 0
        else:
            digit += part
    return total + digit
