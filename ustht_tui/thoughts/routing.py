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
        self._chosen: dict[str, Route | None] = {}
        self._seen: object = None

    def forget(self) -> None:
        self._suggester = None

    def route(self, entry: Entry) -> Route:
        if entry.dimension and (chosen := self._as_chosen(entry.dimension)):
            return chosen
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
            names = [name for name in sorted({*STANDARD, *store.dimensions()}) if self._as_chosen(name)]
            examples = {
                name: [e.text for e in store.filed(name)[-_EXAMPLES:] if e.status == "active"]
                for name in names
            }
            self._suggester = Suggester(examples)
        return self._suggester

    def _as_chosen(self, dimension: str) -> Route | None:
        """None if the dimension is deprecated."""
        if self._seen is not self._store.files:
            self._seen, self._chosen = self._store.files, {}
        if dimension not in self._chosen:
            closed = self._store.is_deprecated(dimension)
            self._chosen[dimension] = None if closed else Route(dimension, False, Message("thoughts.chosen"))
        return self._chosen[dimension]
