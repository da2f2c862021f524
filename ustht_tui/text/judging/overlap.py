"""How much of their subject two sentences share."""

from ustht_tui.text.judging.reading import Amount, Reading
from ustht_tui.text.lexicon import MINOR, Option, lexicon
from ustht_tui.text.words import FIRST_UNSPACED

A_WORD = 0.7  # the least that a word of substance weighs
_NO_KIND = {None, MINOR, "other"}


class Overlap:
    """The weight of what two readings share, and of what each has alone. Pairs are (one, other)."""

    def __init__(self, one: Reading, other: Reading) -> None:
        self._kinds = lexicon().kinds
        self._readings = one, other
        self._common = set(one.terms).intersection(other.terms)
        self.shared = 0.0
        self._orders: tuple[list[str], list[str]] = [], []  # of the shared words of substance
        self._gaps: tuple[set[int], set[int]] = (
            set(),
            set(),
        )  # between those, where each has a word of its own
        self.own = [0.0, 0.0]
        self.has_lone_value = False  # an option or amount that the other has no counterpart for
        self._alone: tuple[list[str], list[str]] = [], []
        self._lone_products: tuple[list[Option], list[Option]] = [], []
        for side, (reading, rival) in enumerate(((one, other), (other, one))):
            self._weigh_terms(side, reading, rival)
            if reading.chosen or reading.rejected:
                self._weigh_options(side, reading, rival)
        if one.amounts and other.amounts:
            self._weigh_amounts(one.amounts + one.former, other.amounts + other.former)
        elif one.amounts or other.amounts:
            self.has_lone_value = True

    @property
    def both_add(self) -> bool:
        return min(self.own) >= A_WORD

    def score(self, extra_cost: float) -> float:
        """What both add counts against them; what only one adds is mostly detail or a reason."""
        less, more = sorted(self.own)
        return round(self.shared / (self.shared + less + extra_cost * (more - less)), 3)

    def names_other_things(self) -> bool:
        """Whether each names its own thing of one kind: the login page and the settings page."""
        mine, theirs = self._alone
        kinds = set(map(self._kinds.get, mine)) - _NO_KIND
        return bool(kinds) and not kinds.isdisjoint(map(self._kinds.get, theirs))

    def differs_in_one_place(self) -> bool:
        """Whether the shared words keep their order, and each has its own word in the same gap."""
        return self._orders[0] == self._orders[1] and not self._gaps[0].isdisjoint(self._gaps[1])

    def take_rival_names(self) -> tuple[str, str] | None:
        """Two names for one job that the lexicon doesn't list together. They stop counting as subject."""
        one, other = self._readings
        mine, theirs = self._lone_products
        if self.shared < A_WORD or not ((one.names or mine) and (other.names or theirs)):
            return None
        unknown = [
            [term for term in alone if term in reading.names]
            for reading, alone in zip(self._readings, self._alone, strict=True)
        ]
        found = [unknown[0] + [each.written for each in mine], unknown[1] + [each.written for each in theirs]]
        if not all(found) or not (any(unknown) or mine[0].topics[0] in theirs[0].topics):
            return None
        self.own = [max(0.0, weight - len(names)) for weight, names in zip(self.own, found, strict=True)]
        return found[0][0], found[1][0]

    def _weigh_terms(self, side: int, one: Reading, other: Reading) -> None:
        """Resort spends much of its time in this loop, which is why it calls nothing that it needn't."""
        common, kinds, order, alone = self._common, self._kinds, self._orders[side], self._alone[side]
        options = other.chosen + other.rejected
        implied = [topic for option in options for topic in option.topics] if options else ()
        joined = " ".join(("", *other.terms))
        shared = own = 0.0
        for term in one.terms:
            if is_concept := term[0] == "=":
                weight = 0.3 if kinds[term] == MINOR else 1.0
            else:
                weight = 1.0 if term < FIRST_UNSPACED else A_WORD if len(term) == 2 else 0.3
            if term in common:
                shared += weight / 2
                if weight >= A_WORD:
                    order.append(term)
                continue
            # How far it is in the other text anyway: implied, cut differently or in another form.
            if is_concept:
                likeness = float(term in implied)
            elif term >= FIRST_UNSPACED:
                likeness = (0.0, 0.3, 1.0)[(term[0] in joined) + (term[-1] in joined)]
            else:
                likeness = float(
                    len(term) > 4
                    and term.isalpha()
                    and (f" {term[:5]}" in joined or f"={term[:5]}" in joined)
                )
            shared += weight * likeness / 2
            own += weight * (1 - likeness)
            if likeness < 1 or is_concept:
                alone.append(term)
                if weight >= A_WORD:
                    self._gaps[side].add(len(order))
        self.shared += shared + 1e-9  # halves of a word must not add up to a hair less than one
        self.own[side] += own

    def _weigh_options(self, side: int, one: Reading, other: Reading) -> None:
        mine, theirs = one.chosen + one.rejected, other.chosen + other.rejected
        names, groups = {rival.name for rival in theirs}, {rival.group for rival in theirs}
        contested = {option.name for option in mine if option.group in groups}
        for name, option in {option.name: option for option in mine}.items():
            if name in names:
                self.shared += 0.65 if option.is_product else 0.5
            elif name in contested:
                self.shared += 0.5 if option.is_product else 0.25
            elif option in one.chosen:
                self.own[side] += 1.0 if option.is_product else A_WORD
                self.has_lone_value = True
                if option.is_product:
                    self._lone_products[side].append(option)

    def _weigh_amounts(self, mine: tuple[Amount, ...], theirs: tuple[Amount, ...]) -> None:
        shared = 0.0
        for one in mine:
            for other in theirs:
                if one.compares_with(other):
                    shared = max(shared, A_WORD if one.value == other.value else 0.3)
        self.shared += shared
        if not shared:
            self.own = [weight + 1 for weight in self.own]
