"""Where approving would put a pending thought, and why."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.names import STANDARD

if TYPE_CHECKING:
    from ustht_tui.text.suggest import Suggester
    from ustht_tui.thoughts.store import Store

_EXAMPLES = 150  # the newest of each dimension: enough to learn from, and quick at any size


class Route(NamedTuple):
    dimension: str
    guessed: bool
    reason: Message


class Router:
    """Keeps what it learned until `forget`, so that a guess on screen is the one that a key acts on."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._suggester: Suggester | None = None
        self._deprecated: dict[str, bool] = {}
        self._seen: object = None
        self._chosen = Message("thoughts.chosen")

    def forget(self) -> None:
        self._suggester = None

    def route(self, entry: Entry) -> Route:
        if entry.dimension and not self._is_deprecated(entry.dimension):
            return Route(entry.dimension, False, self._chosen)
        guess = self.suggester.suggest(entry.text)
        unused = entry.dimension and Message(
            "thoughts.suggestion_unused", name=entry.dimension, guess=guess.reason
        )
        return Route(guess.dimension, True, unused or guess.reason)

    @property
    def suggester(self) -> Suggester:
        if self._suggester is None:
            from ustht_tui.text.suggest import Suggester

            store = self._store
            names = [
                name for name in sorted({*STANDARD, *store.dimensions()}) if not self._is_deprecated(name)
            ]
            examples = {
                name: [e.text for e in store.filed(name)[-_EXAMPLES:] if e.status == "active"]
                for name in names
            }
            self._suggester = Suggester(examples)
        return self._suggester

    def _is_deprecated(self, dimension: str) -> bool:
        if self._seen is not self._store.files:
            self._seen, self._deprecated = self._store.files, {}
        if dimension not in self._deprecated:
            self._deprecated[dimension] = self._store.is_deprecated(dimension)
        return self._deprecated[dimension]
