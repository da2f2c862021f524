"""Which related pairs a caller wants from the finder in `related.py`."""

from math import inf
from typing import Literal, NamedTuple

from ustht_tui.text.judging.compare import Relation
from ustht_tui.text.markup import without_styling

NEVER = inf  # a score that no pair reaches
_ONE_STATEMENT = 110  # bytes


class PairPolicy(NamedTuple):
    """The least that a pair must be to be reported. The defaults let every related pair through.

    A pair is long if either text is more than one short statement. Two long passages on one subject always differ
    in some detail, which is no contradiction.
    """

    duplicate_from: float = 0.0
    long_duplicate_from: float = 0.0
    conflict_from: float = 0.0
    only_sure_conflicts: bool = False
    long_conflicts: Literal["all", "sure_negations", "none"] = "all"
    closest: int | None = None  # how many of a text's relatives in a `RelatedIndex` are considered

    def accepts(self, one: str, other: str, relation: Relation) -> bool:
        if relation.kind == "duplicate":
            if relation.score < self.duplicate_from:
                return False
            return relation.score >= self.long_duplicate_from or not _is_long(one, other)
        if relation.score < self.conflict_from or (self.only_sure_conflicts and not relation.sure):
            return False
        if self.long_conflicts == "all" or not _is_long(one, other):
            return True
        is_sure_negation = relation.sure and relation.reason.code == "judgement.negated"
        return self.long_conflicts == "sure_negations" and is_sure_negation


EVERY_PAIR = PairPolicy()
CLOSEST_THREE = PairPolicy(closest=3)
CONTRADICTIONS = PairPolicy(duplicate_from=NEVER, only_sure_conflicts=True)


def _is_long(*texts: str) -> bool:
    return any(len(without_styling(text).encode(errors="replace")) > _ONE_STATEMENT for text in texts)
