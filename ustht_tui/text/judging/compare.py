"""Whether two entries say the same, disagree about one subject, or have nothing to do with each other."""

import re
from os.path import commonprefix
from typing import Literal, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.text.judging.identity import identity_key, same_wording
from ustht_tui.text.judging.literals import wording
from ustht_tui.text.judging.overlap import A_WORD, Overlap
from ustht_tui.text.judging.reading import REMOVAL, Amount, Reading, read
from ustht_tui.text.lexicon import opposites, pivots
from ustht_tui.text.markup import link_targets, without_emphasis, without_styling
from ustht_tui.text.patterns import regex
from ustht_tui.text.secrets import has_secret
from ustht_tui.text.terms import terms
from ustht_tui.text.words import LONGEST, split, stem

# Words after which a sentence names its choice.
_BEFORE_CHOICE = regex(r"(?:\b(?:by|with|via|using|uses?|called|named|through) |[用按叫走选] ?)$")
_CLAUSE = r"(.+?)(?=[,;!，；。！(（—]|[.:](?: |$)| (?:because|since|so|as|-) |因为|$)"
_ALWAYS = regex(rf"(?:\b(?:always|must(?! not| never))\b|总是|始终|必须|一律|务必){_CLAUSE}", re.I | re.M)
_NEVER = regex(rf"(?:\b(?:never|must not|do not|don['’]t)\b|不要|禁止|严禁|不得|绝不){_CLAUSE}", re.I | re.M)
_UNLESS = regex(r"\b(?:without|unless|until|before|after|not)\b|未经|除非|没有", re.I)
_CLAUSE_START = regex(r"[.;:] |[。；：\n]")
_DUPLICATE_FROM = 0.56
_CONFLICT_FROM = 0.5
# One sentence with another word in it is usually about another thing; more surely so if a value differs too.
_SAME_FRAME_FROM = 0.66
_SAME_FRAME_OTHER_VALUE_FROM = 0.78
_WORTH_A_LOOK = 0.45
_MANY_WORDS = 5
# Shares of terms in common.
_ALIKE_FROM = 0.45
_OTHER_CODE_FROM = 0.6
_SURE_FROM = 0.7
_RELABELLED_FROM = 0.8
_SAME_CLAUSE_FROM = 0.8
_SURELY_SAME_FROM = 0.95
_CODE_COST = 0.2  # taken off the share of the prose, where the code differs
_NOT_IDENTICAL = 0.99  # the highest score of two different wordings
# How much it counts against a pair that one text says more than the other; less if that one announces a change.
_DETAIL_COST = 0.35
_DETAIL_COST_IN_A_CHANGE = 0.2
# Weights of terms, on which a word of substance is about 1.
_OVER_ONE_WORD = 1.3
_A_SWAPPED_PAIR = 1.4
_A_SUBJECT = 1.5
_TWO_WORDS = 1.8
_KEPT_AROUND_A_SWAP = 0.55  # the share of their characters that two texts have in common at their two ends


class Relation(NamedTuple):
    """How two texts are related, and why."""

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
    """Judge by the plainest signs first, then by the two readings, and check that against the words themselves."""
    opposed = _always_and_never(a, b) or _always_and_never(b, a)
    if opposed:
        return opposed
    if one.terms == other.terms:
        recased = _other_case(a, b)
        if recased:
            return recased
    overlap = Overlap(one, other)
    if overlap.shared < A_WORD:
        return None
    found = None
    if not overlap.names_other_things():
        found = _by_reading(a, one, b, other, overlap)
    if found is None and (overlap.shared < _TWO_WORDS or overlap.score(_DETAIL_COST) < _WORTH_A_LOOK):
        return None
    return _by_wording(a, b, found)


def _always_and_never(demanding: str, forbidding: str) -> Relation | None:
    """A conflict if one text demands the very clause that the other forbids, whatever reasons follow."""
    always = _ALWAYS.search(demanding, 0, LONGEST)
    if not always:
        return None
    never = _NEVER.search(forbidding, 0, LONGEST)
    if not never:
        return None
    if _NEVER.search(always[1]) or _UNLESS.findall(always[1]) != _UNLESS.findall(never[1]):
        return None  # "always review before merging", "never merge without a review"
    demanded = _clause_terms(always)
    forbidden = _clause_terms(never)
    likeness = _share(demanded, forbidden)
    if likeness < _SAME_CLAUSE_FROM or always[0] in forbidding:
        return None
    return Relation("conflict", likeness, Message("judgement.negated"), sure=demanded == forbidden)


def _clause_terms(order: re.Match[str]) -> frozenset[str]:
    """The terms after an "always" or a "never", and those before it that say where it holds."""
    setting = _CLAUSE_START.split(order.string[: order.start()])[-1]
    return frozenset(terms(order[1]) + terms(setting))


def _other_case(a: str, b: str) -> Relation | None:
    """A conflict if the texts differ only in a case that matters, as `-d` and `-D` do."""
    if identity_key(a.lower()) != identity_key(b.lower()):
        return None
    reason = Message("judgement.other_case", one=a, other=b)
    for mine, theirs in zip(a.split(), b.split(), strict=False):
        if identity_key(mine) != identity_key(theirs):
            reason = Message("judgement.other_case", one=mine, other=theirs)
            break
    return Relation("conflict", _NOT_IDENTICAL, reason)


def _by_wording(a: str, b: str, found: Relation | None) -> Relation | None:
    """Confirm, replace or drop what the readings gave, by the words and the code that the texts share.

    The word lists read short, plain sentences well. Longer ones, and code, must also share most of their words.
    """
    one = wording(a)
    other = wording(b)
    likeness = _share(one.terms, other.terms)
    is_plain = one.is_plain and other.is_plain
    own = [code for code in one.code if code not in b]
    other_own = [code for code in other.code if code not in a]
    if own and other_own and len(one.prose & other.prose) > 1:
        likeness = max(likeness, _share(one.prose, other.prose) - _CODE_COST)
    if likeness < _ALIKE_FROM and not is_plain:
        return None
    has_other_label = one.label and other.label and one.label != other.label  # "Lint: …" and "Format: …"
    if has_other_label and likeness < _RELABELLED_FROM and not is_plain:
        return None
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
    """The share of their terms that two texts have in common (Dice's coefficient)."""
    return min(_NOT_IDENTICAL, 2 * len(mine & theirs) / (len(mine) + len(theirs) or 1))


def _by_reading(a: str, one: Reading, b: str, other: Reading, overlap: Overlap) -> Relation | None:
    """Judge by what the word lists found: one subject, and then another option, amount or a negation, or none."""
    changes = one.changes != other.changes
    reason = _other_option(one, other) or _other_amount(one, other) or _displaced(a, one, b, other)
    if reason is None:
        names = overlap.take_rival_names()
        if names:
            reason = _other_choice(_as_written(names[0], a), _as_written(names[1], b))
    detail_cost = _DETAIL_COST_IN_A_CHANGE if changes else _DETAIL_COST
    score = min(_NOT_IDENTICAL, overlap.score(detail_cost))
    if overlap.both_add and reason is None:
        endings = _other_ending(a, b)
        if endings:
            return Relation("conflict", max(score, _CONFLICT_FROM), _other_choice(*endings))
    if score < _CONFLICT_FROM:
        return None
    if overlap.both_add and not changes:
        if overlap.shared < _A_SUBJECT or _one_part_swapped(a, b):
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
    if score < _DUPLICATE_FROM or (overlap.shared < _OVER_ONE_WORD and max(overlap.own) >= A_WORD):
        return None
    if len(a) > LONGEST or len(b) > LONGEST:
        return None  # the unread rest may say anything
    if sum(overlap.own) < _A_SWAPPED_PAIR and _turned_round(a, b):
        return Relation("conflict", score, Message("judgement.opposite"))
    return Relation("duplicate", score, Message("judgement.reworded"))


def _other_choice(one: str, other: str) -> Message:
    return Message("judgement.other_choice", one=one, other=other)


def _other_option(one: Reading, other: Reading) -> Message | None:
    """The reason for a conflict, if the two choose rival options or one rejects the other's choice."""
    if not (one.chosen or other.chosen):
        return None
    mine = {option.name for option in one.chosen}
    theirs = {option.name for option in other.chosen}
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
    """The reason for a conflict, if one says "RTT instead of UART", and the other has UART and lacks RTT."""
    for text, giving_up, keeping in ((a, one, other), (b, other, one)):
        if not giving_up.displaced or keeping.displaced or keeping.denied:
            continue
        kept = [term for term in giving_up.displaced if term in keeping.terms]
        replacements = _mentioned(giving_up) - _mentioned(keeping) - set(giving_up.displaced)
        if kept and replacements:
            return Message("judgement.rejected", choice=_as_written(kept[0], text))
    return None


def _mentioned(reading: Reading) -> set[str]:
    return {*reading.terms, *(option.name for option in reading.chosen)}


def _other_amount(one: Reading, other: Reading) -> Message | None:
    """The reason for a conflict, if each names an amount that the other doesn't."""
    if not (one.amounts and other.amounts):
        return None
    mine = _unmatched(one.amounts, other.amounts)
    theirs = _unmatched(other.amounts, one.amounts)
    if mine and theirs:
        return Message("judgement.other_number", one=mine.written, other=theirs.written)
    return None


def _unmatched(mine: tuple[Amount, ...], theirs: tuple[Amount, ...]) -> Amount | None:
    """The first of `mine` that equals none of `theirs`."""
    for amount in mine:
        if not any(map(amount.equals, theirs)):
            return amount
    return None


def _one_denies(one: Reading, other: Reading) -> bool:
    """Whether one negates a term that the other plainly states."""
    if bool(one.denied) == bool(other.denied):
        return False
    denying = one if one.denied else other
    plain = other if one.denied else one
    if plain.rejected or (denying.rejected and (denying.chosen or plain.chosen)):
        return False  # the options have settled it
    if REMOVAL in denying.denied and "=delete" in plain.terms:
        return False  # "drop it" and "delete it"
    return not set(denying.denied).isdisjoint(plain.terms)


def _turned_round(a: str, b: str) -> bool:
    """Whether one word became its opposite, or the two sides of a word like "before" changed places."""
    mine = _word_stems(a)
    theirs = _word_stems(b)
    if len(mine) != len(theirs):
        return False
    swaps = [frozenset(pair) for pair in zip(mine, theirs, strict=True) if pair[0] != pair[1]]
    if len(swaps) == 1:
        return swaps[0] in opposites()
    if sorted(mine) != sorted(theirs):
        return False
    for pivot in pivots().intersection(mine):
        left = set(mine[: mine.index(pivot)])
        other_left = set(theirs[: theirs.index(pivot)])
        if left - other_left and other_left - left:
            return True
    return False


def _word_stems(text: str) -> list[str]:
    return [stem(unit) for unit in split(text) if unit.isalnum()]


def _other_ending(a: str, b: str) -> tuple[str, str] | None:
    """The two endings, if the texts are one sentence that stops at its choice: "sorted by name", "sorted by date"."""
    if a[:3].lower() != b[:3].lower():
        return None
    start = a[: _shared_start(a[:LONGEST].lower(), b[:LONGEST].lower())].lower()
    if start[-1:].isascii():
        start = start[: start.rfind(" ") + 1]  # whole words only
    shortest_start = 9 if start.isascii() else 3
    if len(start) < shortest_start or not _BEFORE_CHOICE.search(start[-10:]):
        return None
    mine = a[len(start) :].strip(" .。")
    theirs = b[len(start) :].strip(" .。")
    if _is_a_few_words(mine) and _is_a_few_words(theirs):
        return mine, theirs
    return None


def _is_a_few_words(text: str) -> bool:
    longest = 24 if text.isascii() else 6
    return 0 < len(text) <= longest and text.count(" ") < 3


def _one_part_swapped(a: str, b: str) -> bool:
    """Whether the texts are mostly the same characters, but for one stretch."""
    a = a[:LONGEST].lower().rstrip(".。")
    b = b[:LONGEST].lower().rstrip(".。")
    quarter = len(a) // 4
    if not b.startswith(a[:quarter]) and not b.endswith(a[len(a) - quarter :]):
        return False
    kept = _shared_start(a, b) + _shared_start(a[::-1], b[::-1])
    return kept >= _KEPT_AROUND_A_SWAP * max(len(a), len(b))


def _shared_start(a: str, b: str) -> int:
    """The length of their common prefix."""
    return len(commonprefix([a, b]))  # noqa: RUF071 (by character, as is meant)


def _as_written(term: str, text: str) -> str:
    """The word in `text` that a stem came from, or else the stem."""
    start = text.lower().find(term.lower())
    if start < 0:
        return term
    end = start + len(term)
    while end < len(text) and "a" <= text[end] <= "z":
        end += 1
    return text[start:end]
