"""Whether two entries say the same, disagree about one subject, or have nothing to do with each other."""

import re
import unicodedata
from itertools import chain
from operator import indexOf, ne
from typing import Literal, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.text.lexicon import opposites, pivots
from ustht_tui.text.overlap import A_WORD, Overlap
from ustht_tui.text.reading import REMOVAL, Amount, Reading, read
from ustht_tui.text.words import LONGEST, split, stem

_OTHER_WIDTH = re.compile("[\uff01-\uffee]")
_WIDTHS = {chr(point): unicodedata.normalize("NFKC", chr(point)) for point in range(0xFF01, 0xFFEF)}
# A space means nothing beside Chinese or a comma, but "1, 500" is not "1,500".
_IDLE_SPACE = re.compile(
    r" (?:(?=[^\x00-\u2fff\uac00-\ud7af]|[,;])|(?<=[^\x00-\u2fff\uac00-\ud7af] )|(?<=[,;] )(?!\d))"
)
_ENDS_IN_ARGUMENT = re.compile(r"(?:\bcd|\badd|\bbuild|\binstall|-\w+) \.\.?$|/\.+$")
# Words after which a sentence names its choice.
_BEFORE_CHOICE = re.compile(r"(?:\b(?:by|with|via|using|uses?|called|named|through) |[用按叫走选] ?)$")
_DUPLICATE_FROM = 0.56
_CONFLICT_FROM = 0.5
# One sentence with another word in it is usually about another thing; more surely so if a value differs too.
_SAME_FRAME_FROM = 0.66
_SAME_FRAME_OTHER_VALUE_FROM = 0.78


class Relation(NamedTuple):
    kind: Literal["duplicate", "conflict"]
    score: float  # 1.0 only for texts with the same identity key
    reason: Message


IDENTICAL = Relation("duplicate", 1.0, Message("judgement.identical"))


def identity_key(text: str) -> str:
    """Equal for texts that differ only in case, width, spacing and closing punctuation."""
    if not text.isascii():  # not NFKC, which would make 10² into 102
        text = unicodedata.normalize("NFC", _OTHER_WIDTH.sub(lambda match: _WIDTHS[match[0]], text))
    spaced = " ".join(text.lower().split())
    key = spaced.rstrip(".,;:!?。、… ")
    if not key or (spaced.endswith((" .", "..", "/.")) and _ENDS_IN_ARGUMENT.search(spaced[-24:])):
        key = spaced
    return _IDLE_SPACE.sub("", key)


def relate(a: str, b: str) -> Relation | None:
    """How `a` and `b` are related; the reason names `a`'s side first."""
    if identity_key(a) == identity_key(b):
        return IDENTICAL
    return relate_readings(a, read(a), b, read(b))


def relate_readings(a: str, one: Reading, b: str, other: Reading) -> Relation | None:
    """`relate` for texts that are already read and known not to be identical."""
    overlap = Overlap(one, other)
    if overlap.shared < A_WORD or overlap.names_other_things():
        return None
    changes = one.changes != other.changes
    reason = _other_option(one, other) or _other_amount(one, other)
    if reason is None and (names := overlap.take_rival_names()):
        reason = _other_choice(_as_written(names[0], a), _as_written(names[1], b))
    score = min(0.99, overlap.score(extra_cost=0.2 if changes else 0.35))
    if overlap.both_add and reason is None and (endings := _other_ending(a, b)):
        return Relation("conflict", max(score, _CONFLICT_FROM), _other_choice(*endings))
    if score < _CONFLICT_FROM:
        return None
    if overlap.both_add and not changes:
        if overlap.shared < 1.5 or _one_part_swapped(a, b):
            return None  # one word in common is no subject
        needed = _SAME_FRAME_FROM if reason is None else _SAME_FRAME_OTHER_VALUE_FROM
        if score < needed and overlap.differs_in_one_place():
            return None
    if reason is None and _one_denies(one, other):
        reason = Message("judgement.negated")
    if reason is None and changes and (overlap.both_add or overlap.has_lone_value):
        reason = Message("judgement.changed")
    if reason is not None:
        return Relation("conflict", score, reason)
    if score < _DUPLICATE_FROM or (overlap.shared < 1.3 and max(overlap.own) >= A_WORD):
        return None
    if len(a) > LONGEST or len(b) > LONGEST:
        return None  # the unread rest may say anything
    if sum(overlap.own) < 1.4 and _turned_round(a, b):
        return Relation("conflict", score, Message("judgement.opposite"))
    return Relation("duplicate", score, Message("judgement.reworded"))


def _other_choice(one: str, other: str) -> Message:
    return Message("judgement.other_choice", one=one, other=other)


def _other_option(one: Reading, other: Reading) -> Message | None:
    if not (one.chosen or other.chosen):
        return None
    mine, theirs = {option.name for option in one.chosen}, {option.name for option in other.chosen}
    for option in one.chosen:
        for rival in other.chosen:
            if option.group == rival.group and option.name not in theirs and rival.name not in mine:
                return _other_choice(option.written, rival.written)
    for rejected, wanted in ((one.rejected, theirs - mine), (other.rejected, mine - theirs)):
        for option in rejected:
            if option.name in wanted:
                return Message("judgement.rejected", choice=option.written)
    return None


def _other_amount(one: Reading, other: Reading) -> Message | None:
    if not (one.amounts and other.amounts):
        return None
    mine, theirs = _unmatched(one.amounts, other.amounts), _unmatched(other.amounts, one.amounts)
    return (
        Message("judgement.other_number", one=mine.written, other=theirs.written) if mine and theirs else None
    )


def _unmatched(mine: tuple[Amount, ...], theirs: tuple[Amount, ...]) -> Amount | None:
    for amount in mine:
        if not any(map(amount.equals, theirs)):
            return amount
    return None


def _one_denies(one: Reading, other: Reading) -> bool:
    if bool(one.denied) == bool(other.denied):
        return False
    denying, plain = (one, other) if one.denied else (other, one)
    if plain.rejected or (denying.rejected and (denying.chosen or plain.chosen)):
        return False  # the options have settled it
    if REMOVAL in denying.denied and "=delete" in plain.terms:
        return False  # "drop it" and "delete it"
    return not set(denying.denied).isdisjoint(plain.terms)


def _turned_round(a: str, b: str) -> bool:
    """Whether one word became its opposite, or the two sides of a word like "before" changed places."""
    mine, theirs = ([stem(unit) for unit in split(text) if unit.isalnum()] for text in (a, b))
    if len(mine) != len(theirs):
        return False
    swaps = [frozenset(pair) for pair in zip(mine, theirs, strict=True) if pair[0] != pair[1]]
    if len(swaps) == 1:
        return swaps[0] in opposites()
    if sorted(mine) != sorted(theirs):
        return False
    for pivot in pivots().intersection(mine):
        left, other_left = set(mine[: mine.index(pivot)]), set(theirs[: theirs.index(pivot)])
        if left - other_left and other_left - left:
            return True
    return False


def _other_ending(a: str, b: str) -> tuple[str, str] | None:
    """The two ends of one sentence that stops at its choice: "sorted by name", "sorted by date"."""
    if a[:3].lower() != b[:3].lower():
        return None
    start = a[: _shared_start(a[:LONGEST].lower(), b[:LONGEST].lower())].lower()
    if start[-1:].isascii():
        start = start[: start.rfind(" ") + 1]
    if not _BEFORE_CHOICE.search(start[-10:]):
        return None
    ends = a[len(start) :].strip(" .。"), b[len(start) :].strip(" .。")
    is_short = all(len(end) <= (24 if end.isascii() else 6) and end.count(" ") < 3 for end in ends)
    return ends if is_short and all(ends) and len(start) > (8 if start.isascii() else 2) else None


def _one_part_swapped(a: str, b: str) -> bool:
    a, b = a[:LONGEST].lower().rstrip(".。"), b[:LONGEST].lower().rstrip(".。")
    quarter = len(a) // 4
    if not b.startswith(a[:quarter]) and not b.endswith(a[len(a) - quarter :]):
        return False
    kept = _shared_start(a, b) + _shared_start(a[::-1], b[::-1])
    return kept >= 0.55 * max(len(a), len(b))


def _shared_start(a: str, b: str) -> int:
    return indexOf(chain(map(ne, a, b), (True,)), True)


def _as_written(term: str, text: str) -> str:
    at = text.lower().find(term.lower())
    rest = re.match("[a-z]*", text[at + len(term) :])
    return text[at : at + len(term)] + rest[0] if at >= 0 and rest else term
