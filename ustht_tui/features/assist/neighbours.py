"""Choosing the rules that a batch is compared with."""

from collections.abc import Sequence

from ustht_tui.features.assist.batch import BATCH_TOKENS
from ustht_tui.text.judging.related import RelatedIndex
from ustht_tui.text.tokens import estimate_tokens

_NEAREST = 8  # of each text


class Neighbours:
    """A growing set of texts. A batch gets all of them while they fit, and after that the nearest by their words."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._tokens = 0
        self._index = RelatedIndex()
        self._unindexed: list[str] = []

    @property
    def all_fit(self) -> bool:
        return self._tokens <= BATCH_TOKENS

    def add(self, texts: Sequence[str]) -> None:
        for text in texts:
            if text not in self._sizes:
                self._sizes[text] = estimate_tokens(text)
                self._tokens += self._sizes[text]
                self._unindexed.append(text)

    def of(self, texts: Sequence[str]) -> list[str]:
        """The texts to send with these."""
        if self.all_fit:
            return list(self._sizes)
        self._index.add(*self._unindexed)
        self._unindexed.clear()
        ranked = [self._index.ranked(text, _NEAREST) for text in texts]
        nearest_first = (found[place] for place in range(_NEAREST) for found in ranked if place < len(found))
        chosen = []
        room = BATCH_TOKENS
        for text in dict.fromkeys(nearest_first):
            if self._sizes[text] <= room:
                room -= self._sizes[text]
                chosen.append(text)
        return chosen
