"""Whether two entries say the same, disagree about one subject, or have nothing to do with each other."""

import re
import unicodedata
from os.path import commonprefix
from typing import Literal, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.text.lexicon import MINOR, Option, lexicon
from ustht_tui.text.reading import Amount, Reading, read
from ustht_tui.text.words import LONGEST, UNSPACED

_WIDTHS = {point: unicodedata.normalize("NFKC", chr(point)) for point in range(0xFF01, 0xFFEF)}
_SPACE = re.compile(f" (?:(?=[{UNSPACED}。、])|(?<=[{UNSPACED}。、] )|(?<=[,;] )(?!\\d)|(?=[,;]))")
_DUPLICATE_FROM = 0.56
_CONFLICT_FROM = 0.5


class Relation(NamedTuple):
    kind: Literal["duplicate", "conflict"]
    score: float  # 1.0 only for texts with the same identity key
    reason: Message


IDENTICAL = Relation("duplicate", 1.0, Message("judgement.identical"))


def identity_key(text: str) -> str:
    """Equal for texts that differ only in case, width, spacing and closing punctuation."""
    if not text.isascii():  # not NFKC, which would make 10² into 102
        text = unicodedata.normalize("NFC", text.translate(_WIDTHS))
    spaced = " ".join(text.lower().split())
    key = spaced.rstrip(".,;:!?。、… ")
    if not key or (spaced[len(key) :].startswith(" .") and key.isascii() and spaced.endswith("..")):
        key = spaced  # all punctuation, or a path as in "cd .."
    return _SPACE.sub("", key)


def relate(a: str, b: str) -> Relation | None:
    """How `a` and `b` are related; the reason names `a`'s side first."""
    if identity_key(a) == identity_key(b):
        return IDENTICAL
    return relate_readings(a, read(a), b, read(b))


def relate_readings(a: str, one: Reading, b: str, other: Reading) -> Relation | None:
    """`relate` for texts that are already read and known not to be identical."""
    overlap = _Overlap(one, other)
    if overlap.shared < 0.7 or overlap.names_other_things():
        return None
    reason = _other_option(one, other) or _other_amount(one, other)
    if reason is None and (names := overlap.rival_names()):
        reason = Message("judgement.other_choice", one=_as_written(names[0], a), other=_as_written(names[1], b))
    changes = one.changes != other.changes
    both_add = min(overlap.own) >= 0.7
    if both_add and not changes and _one_part_swapped(a, b):
        return None  # the same sentence about something else
    score = min(0.99, overlap.score(extra_cost=0.2 if changes else 0.35))
    if reason is None and overlap.shared < 1.3 and max(overlap.own) > 0.6 and not changes:
        return None  # one word in common is no subject
    if reason is None and _one_denies(one, other):
        reason = Message("judgement.negated")
    if reason is None and changes and (both_add or overlap.unmatched_values):
        reason = Message("judgement.changed")
    if reason is not None:
        return Relation("conflict", score, reason) if score >= _CONFLICT_FROM else None
    if score < _DUPLICATE_FROM or (len(a) > LONGEST and len(b) > LONGEST):
        return None  # the unread ends of two long texts may say anything
    return Relation("duplicate", score, Message("judgement.reworded"))


class _Overlap:
    """The weight of what two readings share, and of what each has alone."""

    def __init__(self, one: Reading, other: Reading) -> None:
        self._kinds = lexicon().kinds
        self._readings = one, other
        mine, theirs = set(one.terms), set(other.terms)
        self.shared = sum(map(self._weight, mine & theirs))
        self.own = [0.0, 0.0]
        self.alone: tuple[list[str], list[str]] = [], []
        self.lone_options: tuple[list[Option], list[Option]] = [], []
        self.unmatched_values = False
        self._weigh_terms(0, mine - theirs, theirs - mine, other)
        self._weigh_terms(1, theirs - mine, mine - theirs, one)
        self._weigh_options(0, one, other)
        self._weigh_options(1, other, one)
        if one.amounts and other.amounts:
            if _values(one.amounts + one.former) & _values(other.amounts + other.former):
                self.shared += 0.7
            elif _comparable(one.amounts, other.amounts):
                self.shared += 0.3
            else:
                self.own = [weight + 1 for weight in self.own]
        elif one.amounts or other.amounts:
            self.unmatched_values = True

    def _weight(self, term: str) -> float:
        if term[0] == "=":
            return 0.3 if self._kinds[term] == MINOR else 1.0
        if term < "\u3040":
            return 1.0
        return 0.7 if len(term) == 2 else 0.3

    def _weigh_terms(self, side: int, terms: set[str], rivals: set[str], other: Reading) -> None:
        implied = [topic for option in other.chosen + other.rejected for topic in option.topics]
        for term in sorted(terms):
            weight = self._weight(term)
            if term in implied:
                self.shared += weight / 2
                continue
            likeness = 0.0 if term[0] == "=" else _likeness(term, rivals, other)
            self.shared += weight * likeness / 2
            self.own[side] += weight * (1 - likeness)
            if not likeness:
                self.alone[side].append(term)

    def _weigh_options(self, side: int, one: Reading, other: Reading) -> None:
        mine, theirs = one.chosen + one.rejected, other.chosen + other.rejected
        for name, option in {option.name: option for option in mine}.items():
            groups = [each.group for each in mine if each.name == name]
            weight = 1.0 if option.is_product else 0.7
            if any(rival.name == name for rival in theirs):
                self.shared += weight / 2 + 0.15
            elif any(rival.group in groups for rival in theirs):
                self.shared += 0.5 if option.is_product else 0.25
            elif option in one.chosen:
                self.own[side] += weight
                self.lone_options[side].append(option)
                self.unmatched_values = True

    def names_other_things(self) -> bool:
        """Whether each names its own thing of one kind: the login page and the settings page."""
        mine, theirs = ({self._kinds.get(term) for term in terms} for terms in self.alone)
        return bool((mine & theirs) - {None, MINOR, "other"})

    def rival_names(self) -> tuple[str, str] | None:
        """Two products that the lexicon doesn't list together, in the same place. They stop being subject."""
        found = []
        for reading, terms, options in zip(self._readings, self.alone, self.lone_options, strict=True):
            names = [term for term in terms if term in reading.names]
            found.append(names + [option.written for option in options if option.is_product])
        if not all(found) or self.shared < 1:
            return None
        self.own = [max(0.0, weight - len(names)) for weight, names in zip(self.own, found, strict=True)]
        return found[0][0], found[1][0]

    def score(self, extra_cost: float) -> float:
        """What both add counts against them; what only one adds is mostly detail or a reason."""
        less, more = sorted(self.own)
        return round(self.shared / (self.shared + less + extra_cost * (more - less)), 3)


def _likeness(term: str, rivals: set[str], other: Reading) -> float:
    """How far an unknown word is in the other text anyway, in another form or cut differently."""
    if term >= "\u3040":
        characters = "".join(other.terms)
        return (0.0, 0.3, 1.0)[(term[0] in characters) + (term[-1] in characters)]
    return float(len(term) > 4 and any(rival.lstrip("=").startswith(term[:5]) for rival in rivals))


def _other_option(one: Reading, other: Reading) -> Message | None:
    mine, theirs = ({option.name for option in reading.chosen} for reading in (one, other))
    for option in one.chosen:
        for rival in other.chosen:
            if option.group == rival.group and option.name not in theirs and rival.name not in mine:
                return Message("judgement.other_choice", one=option.written, other=rival.written)
    for rejected, wanted in ((one.rejected, theirs - mine), (other.rejected, mine - theirs)):
        for option in rejected:
            if option.name in wanted:
                return Message("judgement.rejected", choice=option.written)
    return None


def _values(amounts: tuple[Amount, ...]) -> set[str]:
    return {amount.value for amount in amounts}


def _comparable(mine: tuple[Amount, ...], theirs: tuple[Amount, ...]) -> bool:
    return any(a.measure == b.measure or not a.measure or not b.measure for a in mine for b in theirs)


def _other_amount(one: Reading, other: Reading) -> Message | None:
    mine = tuple(a for a in one.amounts if not any(_same_amount(a, b) for b in other.amounts))
    theirs = tuple(b for b in other.amounts if not any(_same_amount(a, b) for a in one.amounts))
    if mine and theirs:
        return Message("judgement.other_number", one=mine[0].written, other=theirs[0].written)
    return None


def _same_amount(a: Amount, b: Amount) -> bool:
    return a.value == b.value and _comparable((a,), (b,))


def _one_denies(one: Reading, other: Reading) -> bool:
    if bool(one.denied) == bool(other.denied):
        return False
    denying, plain = (one, other) if one.denied else (other, one)
    if plain.rejected or (denying.rejected and denying.chosen) or (denying.rejected and plain.chosen):
        return False  # the options have settled it
    if "=delete" in denying.denied and "=delete" in plain.terms:
        return False  # "drop it" and "delete it"
    return not set(denying.denied).isdisjoint(plain.terms)


def _one_part_swapped(a: str, b: str) -> bool:
    a, b = a[:LONGEST].lower().rstrip(".。"), b[:LONGEST].lower().rstrip(".。")
    kept = len(commonprefix([a, b])) + len(commonprefix([a[::-1], b[::-1]]))
    return kept >= 0.55 * max(len(a), len(b))


def _as_written(term: str, text: str) -> str:
    match = re.search(re.escape(term) + "[a-z]*", text, re.IGNORECASE)
    return match[0] if match else term
