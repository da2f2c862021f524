"""How much of their subject two sentences share."""

from ustht_tui.text.judging.reading import Amount, Reading
from ustht_tui.text.lexicon import CONCEPT_MARK, MINOR, Option, lexicon
from ustht_tui.text.words import FIRST_UNSPACED

A_WORD = 0.7  # the least that a word of substance weighs
_NO_KIND = {None, MINOR, "other"}
_A_LITTLE = 0.3  # the weight of a minor concept, a lone Chinese character, or two amounts that differ
_SAME_ROOT = 5  # letters
# How far a pair of Chinese characters is in another text, by how many of the two are.
_PAIR_LIKENESS = (0.0, 0.3, 1.0)


class _Side:
    """What one of two readings has, set against the other."""

    __slots__ = ("alone", "gaps", "lone_products", "order", "own", "reading")

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.own = 0.0  # the weight of what it has alone
        self.alone: list[str] = []  # those terms
        self.order: list[str] = []  # the shared words of substance
        self.gaps: set[int] = set()  # the places between those where it has a word of its own
        self.lone_products: list[Option] = []

    def unlisted_names(self) -> list[str]:
        """The proper names that only it has, and that the lexicon doesn't know."""
        return [term for term in self.alone if term in self.reading.names]


class Overlap:
    """The weight of what two readings share, and of what each has alone."""

    def __init__(self, one: Reading, other: Reading) -> None:
        self._kinds = lexicon().kinds
        self._common = set(one.terms).intersection(other.terms)
        self._one = _Side(one)
        self._other = _Side(other)
        self.shared = 0.0
        self.has_lone_value = False  # an option or amount that the other has no counterpart for
        for side, rival in ((self._one, other), (self._other, one)):
            self._weigh_terms(side, rival)
            if side.reading.chosen or side.reading.rejected:
                self._weigh_options(side, rival)
        if one.amounts and other.amounts:
            self._weigh_amounts(one.amounts + one.former, other.amounts + other.former)
        elif one.amounts or other.amounts:
            self.has_lone_value = True

    @property
    def own(self) -> tuple[float, float]:
        """The weight of what each has alone."""
        return self._one.own, self._other.own

    @property
    def both_add(self) -> bool:
        """Whether each has at least a word of its own."""
        return min(self.own) >= A_WORD

    def score(self, detail_cost: float) -> float:
        """The share that they have in common, from 0 to 1.

        What both add counts against them in full. What only one adds is mostly detail or a reason, and is
        multiplied by `detail_cost`.
        """
        less, more = sorted(self.own)
        return round(self.shared / (self.shared + less + detail_cost * (more - less)), 3)

    def names_other_things(self) -> bool:
        """Whether each names its own thing of one kind: the login page and the settings page."""
        kinds = set(map(self._kinds.get, self._one.alone)) - _NO_KIND
        return bool(kinds) and not kinds.isdisjoint(map(self._kinds.get, self._other.alone))

    def differs_in_one_place(self) -> bool:
        """Whether the shared words keep their order, and each has its own word in the same gap."""
        return self._one.order == self._other.order and not self._one.gaps.isdisjoint(self._other.gaps)

    def take_rival_names(self) -> tuple[str, str] | None:
        """Find two names for one job that the lexicon doesn't list together, and stop counting them as subject."""
        one = self._one
        other = self._other
        if self.shared < A_WORD:
            return None
        mine = one.unlisted_names() + [product.written for product in one.lone_products]
        if not mine:
            return None
        theirs = other.unlisted_names() + [product.written for product in other.lone_products]
        if not theirs:
            return None
        all_are_listed = not one.unlisted_names() and not other.unlisted_names()
        if all_are_listed and one.lone_products[0].topics[0] not in other.lone_products[0].topics:
            return None
        one.own = max(0.0, one.own - len(mine))
        other.own = max(0.0, other.own - len(theirs))
        return mine[0], theirs[0]

    def _weigh_terms(self, side: _Side, rival: Reading) -> None:
        """Add each of a side's terms to what is shared, or to its own. A shared term adds half from each side.

        Resort spends much of its time in this loop, which is why it calls nothing that it needn't.
        """
        implied: list[str] = []
        for option in rival.chosen + rival.rejected:
            implied += option.topics
        rival_terms = " ".join(("", *rival.terms))
        shared = own = 0.0
        for term in side.reading.terms:
            is_concept = term[0] == CONCEPT_MARK
            if is_concept:
                weight = _A_LITTLE if self._kinds[term] == MINOR else 1.0
            elif term < FIRST_UNSPACED:
                weight = 1.0
            elif len(term) == 2:
                weight = A_WORD
            else:
                weight = _A_LITTLE
            if term in self._common:
                shared += weight / 2
                if weight >= A_WORD:
                    side.order.append(term)
                continue
            # How far it is in the other text anyway: implied, cut differently or in another form.
            likeness = 0.0
            if is_concept:
                likeness = float(term in implied)
            elif term >= FIRST_UNSPACED:
                likeness = _PAIR_LIKENESS[(term[0] in rival_terms) + (term[-1] in rival_terms)]
            elif len(term) >= _SAME_ROOT and term.isalpha():
                root = term[:_SAME_ROOT]
                likeness = float(f" {root}" in rival_terms or CONCEPT_MARK + root in rival_terms)
            shared += weight * likeness / 2
            own += weight * (1 - likeness)
            if likeness < 1 or is_concept:
                side.alone.append(term)
                if weight >= A_WORD:
                    side.gaps.add(len(side.order))
        self.shared += shared + 1e-9  # halves of a word must not add up to a hair less than one
        side.own += own

    def _weigh_options(self, side: _Side, rival: Reading) -> None:
        """Add a side's options. One that both name is shared, and so, for less, is one whose rival the other names."""
        mine = side.reading.chosen + side.reading.rejected
        theirs = rival.chosen + rival.rejected
        their_names = {option.name for option in theirs}
        their_groups = {option.group for option in theirs}
        contested = {option.name for option in mine if option.group in their_groups}
        by_name = {option.name: option for option in mine}
        for name, option in by_name.items():
            if name in their_names:
                self.shared += 0.65 if option.is_product else 0.5
            elif name in contested:
                self.shared += 0.5 if option.is_product else 0.25
            elif option in side.reading.chosen:
                self.has_lone_value = True
                if option.is_product:
                    side.own += 1.0
                    side.lone_products.append(option)
                else:
                    side.own += A_WORD

    def _weigh_amounts(self, mine: tuple[Amount, ...], theirs: tuple[Amount, ...]) -> None:
        """Add the closest two amounts to what is shared. If none are of one measure, each side has a word more."""
        shared = 0.0
        for one in mine:
            for other in theirs:
                if one.equals(other):
                    shared = A_WORD
                elif one.compares_with(other):
                    shared = max(shared, _A_LITTLE)
        self.shared += shared
        if not shared:
            self._one.own += 1
            self._other.own += 1
