"""What a sentence is about, and what it says of it: the options, amounts and denials in it."""

import re
from operator import add
from sys import intern
from typing import NamedTuple

from ustht_tui.text.lexicon import Option, Sense, lexicon
from ustht_tui.text.markup import without_styling
from ustht_tui.text.words import FIRST_UNSPACED, LONGEST, split, stem

REMOVAL = "-"  # among the denied terms if the negation was a verb such as "drop"

_CLAUSE_ENDS = frozenset(",;!?。—(.:-")
_BOUNDS = ("=maximum", "=minimum")
_VERSION = re.compile(r"v\d+")


class Amount(NamedTuple):
    value: str  # in the measure's smallest unit
    measure: str  # "" for a bare number
    written: str

    def compares_with(self, other: "Amount") -> bool:
        return self.measure == other.measure or not self.measure or not other.measure

    def equals(self, other: "Amount") -> bool:
        return self.value == other.value and self.compares_with(other)


class Reading(NamedTuple):
    """Tuples rather than sets: resort holds thousands of these."""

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
    written = split(without_styling(text[:LONGEST]))
    return _Reader(written, list(map(stem, written))).reading()


class _Reader:
    def __init__(self, written: list[str], stems: list[str]) -> None:
        self.written, self.stems = written, stems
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
        self.first_term, self.first_option = len(self.terms), len(self.chosen)
        self.negations = 0
        self.negated_term = self.negated_option = 0
        self.contrasting = self.after_from = self.removes = False

    def reading(self) -> Reading:
        words = lexicon()
        stems, numerals, terms = self.stems, words.numerals, self.terms
        found = words.senses.scan(stems)
        found.append((len(stems), None))
        unknown, skip_to = "", 0
        for index, (at, sense) in enumerate(found[:-1]):
            if at < skip_to:
                continue
            unit = stems[at]
            is_amount = (unit[0] in "0123456789#v-" or unit in numerals) and (
                end := self._amount(found, index)
            )
            if (
                unit >= FIRST_UNSPACED
                and not is_amount
                and (sense is None or (sense.unit and sense.is_only_unit and found[index + 1][0] == at + 1))
            ):
                unknown += unit
                continue
            if is_amount:
                skip_to = end
            elif sense is None and unit[0].isalpha():
                terms.append(unit)
                if self.contrasting:
                    self.displaced.append(unit)
                elif self.after_from and not self.sources:
                    self.sources.append(unit)
                if self.is_chinese or (at and not self.written[at].islower()):
                    self.names.append(unit)
            if unknown:
                unknown = self._characters(unknown)
            if is_amount:
                continue
            if sense is None:
                if unit in _CLAUSE_ENDS:
                    self._end_clause()
            elif sense.role != "filler" or sense.concept or sense.options:
                self._known(sense, at)
        self._characters(unknown)
        self._end_clause()
        if self.changes:
            self._keep_destinations()
        return Reading(
            tuple(dict.fromkeys(self.terms)),
            tuple(self.names),
            tuple(self.denied),
            tuple(self.chosen),
            tuple(self.rejected),
            tuple(self.amounts),
            tuple(self.former),
            self.changes,
            tuple(self.displaced + self.sources if self.changes else self.displaced),
            self.retracts,
        )

    def _characters(self, run: str) -> str:
        """With no dictionary entry to say where words end, every pair of characters is a term."""
        if len(run) > 2:
            self.terms += map(intern, map(add, run, run[1:]))
        elif run:
            self.terms.append(intern(run))
        return ""

    def _known(self, sense: Sense, at: int) -> None:
        role = sense.role
        if sense.options:
            (self.rejected if self.contrasting else self.chosen).extend(sense.options)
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
            self.retracts, role = True, "change"
        if role in ("change", "replace", "reversal"):
            self.changes = True
        if role in ("negation", "reversal"):
            if not self.negations:
                self.negated_term, self.negated_option = len(self.terms), len(self.chosen)
            self.negations += 1
            self.removes = bool(sense.concept)
        elif role == "contrast":
            self.contrasting = True
        elif role in ("from", "replace"):
            self.after_from = True
        elif role == "conjunction" or (role == "change" and self.negations):
            self._end_clause()

    def _end_clause(self) -> None:
        terms = self.terms[self.first_term :] if self.negations else []
        # Two negations cancel ("never merge without review"), and "not over 5" is a limit, not a denial.
        if self.negations % 2 and not (self.amounts and any(bound in terms for bound in _BOUNDS)):
            follows = self.chosen[self.negated_option :]
            if not follows and len(self.terms) - self.negated_term < 2:  # "MySQL 不用了", "tabs are banned"
                follows = self.chosen[self.first_option :]
            if follows:
                self.rejected += follows
                del self.chosen[-len(follows) :]
            if not follows or len(self.chosen) == self.first_option:
                affirmed = self.terms[: self.first_term] if self.negated_term == self.first_term else ()
                self.denied += [term for term in terms if term not in affirmed]
                self.denied += [REMOVAL] * self.removes
        self._start_clause()

    def _keep_destinations(self) -> None:
        """In "MySQL 换成 SQLite" or "to 4 from 8", only one of the two is what is now wanted."""
        for group in {option.group for option in self.chosen}:
            rivals = [option for option in self.chosen if option.group == group]
            if len({option.name for option in rivals}) > 1:
                old = next((option for option in rivals if option in self.origins), rivals[0])
                self.rejected += [option for option in self.chosen if option.name == old.name]
                self.chosen = [option for option in self.chosen if option.name != old.name]
        if len(self.amounts) == 2 and len({amount.measure for amount in self.amounts} - {""}) < 2:
            self.former.append(self.amounts.pop(self.amounts[1] in self.origins))

    def _amount(self, found: list[tuple[int, Sense | None]], index: int) -> int:
        """Record the amount that starts here, if one does, and return where it ends."""
        start, sense = found[index]
        unit, numerals, last = self.stems[start], lexicon().numerals, len(found) - 1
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
        measure, size = following.unit if following and following.unit else ("", 1.0)
        if unit in numerals and not measure and (unit == "a" or not unit.isascii()):
            return 0
        if unit == "a" and (measure != "time" or self.amounts or self.stems[start + 1] == "second"):
            return 0  # "for a week" is an amount; "5 a day" and "a second look" are not
        if unit == "一" and measure == "count":
            return 0  # "一个" is only an article
        end = found[index + 1 if measure else index][0]
        if size != 1 and number.replace(".", "", 1).isdecimal():
            number = f"{float(number) * size:.12g}"
        gap = " " if unit.isascii() and self.stems[end - 1].isascii() and len(self.stems[end - 1]) > 2 else ""
        measure = "color" if unit[0] == "#" else "" if measure == "count" else measure
        amount = Amount(number, measure, gap.join(self.written[start:end]))
        is_former = self.contrasting or (self.negations and self.amounts)
        (self.former if is_former else self.amounts).append(amount)
        if self.after_from:
            self.origins.append(amount)
            self.after_from = False
        return end


def _spelled_out(parts: list[int]) -> int:
    """二十五 and "twenty five" are both 25."""
    total = digit = 0
    for part in parts[:8]:
        if part in (10, 100, 1000, 10000):
            total, digit = total + (digit or 1) * part, 0
        else:
            digit += part
    return total + digit
