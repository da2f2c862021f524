"""Whether two entries say the same, disagree about one subject, or have nothing to do with each other."""

import re
from itertools import chain
from operator import indexOf, ne
from typing import Literal, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.text.judging.identity import identity_key as identity_key
from ustht_tui.text.judging.identity import same_wording
from ustht_tui.text.judging.literals import wording
from ustht_tui.text.judging.overlap import A_WORD, Overlap
from ustht_tui.text.judging.reading import REMOVAL, Amount, Reading, read
from ustht_tui.text.lexicon import opposites, pivots
from ustht_tui.text.markup import link_targets, without_emphasis, without_styling
from ustht_tui.text.secrets import has_secret
from ustht_tui.text.terms import terms
from ustht_tui.text.words import LONGEST, split, stem

# Words after which a sentence names its choice.
_BEFORE_CHOICE = re.compile(r"(?:\b(?:by|with|via|using|uses?|called|named|through) |[用按叫走选] ?)$")
_CLAUSE = r"(.+?)(?=[,;!，；。！(（—]|[.:](?: |$)| (?:because|since|so|as|-) |因为|$)"
_ALWAYS = re.compile(
    rf"(?:\b(?:always|must(?! not| never))\b|总是|始终|必须|一律|务必){_CLAUSE}", re.I | re.M
)
_NEVER = re.compile(
    rf"(?:\b(?:never|must not|do not|don['’]t)\b|不要|禁止|严禁|不得|绝不){_CLAUSE}", re.I | re.M
)
_UNLESS = re.compile(r"\b(?:without|unless|until|before|after|not)\b|未经|除非|没有", re.I)
_CLAUSE_START = re.compile(r"[.;:] |[。；：\n]")
_DUPLICATE_FROM = 0.56
_CONFLICT_FROM = 0.5
# One sentence with another word in it is usually about another thing; more surely so if a value differs too.
_SAME_FRAME_FROM = 0.66
_SAME_FRAME_OTHER_VALUE_FROM = 0.78
_WORTH_A_LOOK = 0.45
_MANY_WORDS = 5
# Shares of terms in common.
_ALIKE_FROM, _OTHER_CODE_FROM, _SURE_FROM, _RELABELLED_FROM = 0.45, 0.6, 0.7, 0.8
_SAME_CLAUSE_FROM = 0.8
_SURELY_SAME_FROM = 0.95
_CODE_COST = 0.2  # taken off the share of the prose, where the code differs


class Relation(NamedTuple):
    kind: Literal["duplicate", "conflict"]
    score: float  # 1.0 only for texts with the same wording
    reason: Message
    sure: bool = False  # otherwise the two are only worth a look, and `kind` is a guess


IDENTICAL = Relation("duplicate", 1.0, Message("judgement.identical"), sure=True)
_REFORMATTED = Relation("duplicate", 1.0, Message("judgement.reformatted"), sure=True)


def identical(a: str, b: str) -> Relation | None:
    """The relation of two texts that have the same wording, and None for any others."""
    if identity_key(a) == identity_key(b):
        return IDENTICAL
    if same_wording(a, b):
        return _REFORMATTED
    return None


def relate(a: str, b: str) -> Relation | None:
    """How `a` and `b` are related; the reason names `a`'s side first."""
    return identical(a, b) or relate_readings(a, read(a), b, read(b))


def relate_readings(a: str, one: Reading, b: str, other: Reading) -> Relation | None:
    """`relate` for texts that are already read and known not to be identical."""
    if link_targets(a) and link_targets(b):  # where two links lead may be the difference
        found = _relation(without_emphasis(a), one, without_emphasis(b), other)
    else:
        found = _relation(without_styling(a), one, without_styling(b), other)
    if found and found.reason.values and (has_secret(a) or has_secret(b)):
        return found._replace(reason=Message("judgement.alike"), sure=False)  # the reason would quote words
    return found


def _relation(a: str, one: Reading, b: str, other: Reading) -> Relation | None:
    if opposed := _always_and_never(a, b) or _always_and_never(b, a):
        return opposed
    if one.terms == other.terms and (recased := _other_case(a, b)):
        return recased
    overlap = Overlap(one, other)
    if overlap.shared < A_WORD:
        return None
    found = None if overlap.names_other_things() else _by_reading(a, one, b, other, overlap)
    if found is None and (overlap.shared < 1.8 or overlap.score(extra_cost=0.35) < _WORTH_A_LOOK):
        return None
    return _by_wording(a, b, found)


def _always_and_never(demanding: str, forbidding: str) -> Relation | None:
    """By the clauses that say so, whatever reasons follow them."""
    if not (
        (always := _ALWAYS.search(demanding, 0, LONGEST)) and (never := _NEVER.search(forbidding, 0, LONGEST))
    ):
        return None
    if _NEVER.search(always[1]) or _UNLESS.findall(always[1]) != _UNLESS.findall(never[1]):
        return None  # "always review before merging", "never merge without a review"
    contexts = (text[: found.start()] for text, found in ((demanding, always), (forbidding, never)))
    settings = [frozenset(terms(_CLAUSE_START.split(before)[-1])) for before in contexts]
    mine, theirs = frozenset(terms(always[1])) | settings[0], frozenset(terms(never[1])) | settings[1]
    if (likeness := _share(mine, theirs)) < _SAME_CLAUSE_FROM or always[0] in forbidding:
        return None
    return Relation("conflict", likeness, Message("judgement.negated"), sure=mine == theirs)


def _other_case(a: str, b: str) -> Relation | None:
    """`-d` and `-D`."""
    if identity_key(a.lower()) != identity_key(b.lower()):
        return None
    mine, theirs = next(
        (pair for pair in zip(a.split(), b.split(), strict=False) if ne(*map(identity_key, pair))), (a, b)
    )
    return Relation("conflict", 0.99, Message("judgement.other_case", one=mine, other=theirs))


def _by_wording(a: str, b: str, found: Relation | None) -> Relation | None:
    """The word lists read short, plain sentences well. Longer ones, and code, must also share most of their words."""
    one, other = wording(a), wording(b)
    likeness, is_plain = _share(one.terms, other.terms), one.is_plain and other.is_plain
    own, other_own = [c for c in one.code if c not in b], [c for c in other.code if c not in a]
    if own and other_own and len(one.prose & other.prose) > 1:
        likeness = max(likeness, _share(one.prose, other.prose) - _CODE_COST)
    if likeness < _ALIKE_FROM and not is_plain:
        return None
    if (
        one.label
        and other.label
        and one.label != other.label
        and likeness < _RELABELLED_FROM
        and not is_plain
    ):
        return None  # "Lint: …" and "Format: …"
    if found and found.kind == "conflict":
        is_clear = likeness >= _SURE_FROM or (is_plain and found.score >= _SURE_FROM)
        return found._replace(sure=is_clear and found.reason.code != "judgement.changed")
    if len(a) > LONGEST or len(b) > LONGEST:
        return None
    if own and other_own and (found or likeness >= _OTHER_CODE_FROM):
        return Relation("conflict", max(likeness, _CONFLICT_FROM), _other_choice(own[0], other_own[0]))
    if found:
        is_clear = (is_plain and found.score >= _SURELY_SAME_FROM) or terms(a) == terms(b)
        agree = one.code == other.code and bool(_NEVER.search(a)) == bool(_NEVER.search(b))
        return found._replace(sure=is_clear and agree)
    if not is_plain and len(one.terms & other.terms) >= _MANY_WORDS:
        return Relation("duplicate", likeness, Message("judgement.alike"))
    return None


def _share(mine: frozenset[str], theirs: frozenset[str]) -> float:
    return min(0.99, 2 * len(mine & theirs) / (len(mine) + len(theirs) or 1))


def _by_reading(a: str, one: Reading, b: str, other: Reading, overlap: Overlap) -> Relation | None:
    changes = one.changes != other.changes
    reason = _other_option(one, other) or _other_amount(one, other) or _displaced(a, one, b, other)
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
    if reason is None and one.retracts != other.retracts:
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


def _displaced(a: str, one: Reading, b: str, other: Reading) -> Message | None:
    """One says "RTT instead of UART", and the other has UART but lacks something that took its place."""
    for text, giving_up, keeping in ((a, one, other), (b, other, one)):
        if giving_up.displaced and not (keeping.displaced or keeping.denied):
            kept = [term for term in giving_up.displaced if term in keeping.terms]
            taken = {*giving_up.terms, *(option.name for option in giving_up.chosen)}
            if kept and taken - {*giving_up.displaced, *keeping.terms, *(o.name for o in keeping.chosen)}:
                return Message("judgement.rejected", choice=_as_written(kept[0], text))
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
