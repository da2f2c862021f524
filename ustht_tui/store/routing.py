"""Where approving would put a pending thought, and why."""

from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.names import STANDARD
from ustht_tui.store.store_files import StoreFiles

if TYPE_CHECKING:
    from ustht_tui.text.judging.suggest import Evidence, Suggester

_EXAMPLES = 150  # the newest of each dimension: enough to learn from, and quick at any size


class Route(NamedTuple):
    dimension: str
    guessed: bool
    reason: Message


class Router:
    """Chooses dimensions for pending thoughts.

    It keeps what it learned until told to learn again, so that a guess on screen is the one that a key acts on.
    """

    def __init__(self, store: StoreFiles) -> None:
        self._store = store
        self._suggester: Suggester | None = None
        self._taught: dict[str, list[str]] = {}
        self._known: dict[str, Evidence] = {}
        self._chosen: dict[str, Route | None] = {}
        self._seen: object = None

    def learning(self) -> Iterator[None]:
        """Learn from the store as it is now, in small steps. Until the last, guesses stay as they were."""
        from ustht_tui.text.judging.reading import read  # slow to import, and often unneeded
        from ustht_tui.text.judging.suggest import Suggester, as_example

        names = filter(self._as_chosen, sorted({*STANDARD, *self._store.dimensions()}))
        known = {}
        examples = {name: self._examples(name) for name in names}
        for text in chain.from_iterable(examples.values()):
            known[text] = self._known.get(text) or as_example(read(text))
            if text not in self._known:
                yield
        if examples != self._taught or not self._suggester:
            self._suggester = Suggester(examples, known)
            self._taught = examples
            self._known = known

    def _examples(self, dimension: str) -> list[str]:
        """The texts of a dimension's newest active entries."""
        files = self._store.dimension_files(dimension)
        newest = [entry for file in files for entry in file.entries[-_EXAMPLES:]][-_EXAMPLES:]
        return [entry.text for entry in newest if entry.status == "active"]

    def route(self, entry: Entry) -> Route:
        """The dimension that the thought names, unless that is deprecated; otherwise a guess."""
        chosen = entry.dimension and self._as_chosen(entry.dimension)
        if chosen:
            return chosen
        guess = self.suggester.suggest(entry.text)
        if guess.dimension in self._taught and not self._as_chosen(guess.dimension):
            self._suggester = None  # it has been deprecated since
            guess = self.suggester.suggest(entry.text)
        reason = guess.reason
        if entry.dimension:
            reason = Message("thoughts.suggestion_unused", name=entry.dimension, guess=guess.reason)
        return Route(guess.dimension, True, reason)

    @property
    def suggester(self) -> "Suggester":
        if self._suggester is None:
            deque(self.learning(), maxlen=0)
        assert self._suggester
        return self._suggester

    def hold(self) -> None:
        """Keep the cached answers on which dimensions are deprecated, until `release` or the store's next refresh."""
        self._seen = self._store.files

    def release(self) -> bool:
        """End a `hold`. Returns whether a dimension was deprecated or restored meanwhile."""
        held = self._chosen
        self._seen = None
        return any(route != self._as_chosen(dimension) for dimension, route in held.items())

    def _as_chosen(self, dimension: str) -> Route | None:
        """The route for a thought that names this dimension, or None if it is deprecated."""
        if self._seen is not self._store.files:
            self._seen = self._store.files
            self._chosen = {}
        if dimension not in self._chosen:
            closed = self._store.is_deprecated(dimension)
            self._chosen[dimension] = None if closed else Route(dimension, False, Message("thoughts.chosen"))
        return self._chosen[dimension]
