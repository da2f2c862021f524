"""Finding the entries that repeat, contradict or resemble one another, in the background.

A chore is a generator that the app runs a step at a time between key presses. A sign is the mark on an inbox row that
shows such a relation.
"""

from collections.abc import Iterable, Iterator

from ustht_tui.features.history.activity import Event
from ustht_tui.features.triage.relatives import Relative, Relatives
from ustht_tui.store.entry import Entry
from ustht_tui.text.judging.compare import Relation
from ustht_tui.tui.sync.chores import Chore
from ustht_tui.tui.sync.display import Display


class Neighbours:
    """Keeps the index of related entries current through chores, and the signs that the inbox draws from it."""

    def __init__(self, display: Display) -> None:
        self.signs: dict[str, str] = {}  # for the inbox rows on screen: their closest relation, by text
        self._display = display
        self._relatives = Relatives(display.session)

    def add(self, entries: Iterable[Entry]) -> None:
        """Queue entries for indexing."""
        self._relatives.add(entries)

    def follow(self, events: list[Event]) -> None:
        """Update the index for the entries that were added to the store or removed from it."""
        self._relatives.follow(events)

    def nearest(self, entry: Entry) -> list[Relative]:
        """The entries most like this one, best first. One that is retired or ignored has none."""
        return self._relatives.of(entry) if entry.is_current else []

    def of(self, entry: Entry) -> list[tuple[Entry, Relation]]:
        """Those of the nearest entries that this one plainly repeats or contradicts."""
        return [(other, relation) for other, relation in self.nearest(entry) if relation and relation.sure]

    def ranked(self, text: str, limit: int) -> list[Entry]:
        """The entries that bear on a text, best first."""
        return self._relatives.ranked(text, limit)

    def index_behind(self) -> None:
        """Start indexing the queued entries in the background."""
        self._display.chores.start(Chore.RELATE, self._index())

    def sign_behind(self) -> None:
        """Start working out, in the background, the signs of the inbox rows in view."""
        self._display.chores.start(Chore.SIGN_ROWS, self._sign())

    def _index(self) -> Iterator[object]:
        """The chore that indexes the queued entries, and then renews the detail and the signs."""
        indexed = False
        for _ in self._relatives.indexing():
            indexed = True
            yield None
        if indexed:
            self._display.describe(keep_place=True)
        yield from self._sign()

    def _sign(self) -> Iterator[object]:
        """The chore that finds the closest relation of each inbox row in view."""
        signs: dict[str, str] = {}
        for entry in self._display.inbox_on_screen():
            relation = next((relation for _, relation in self.nearest(entry) if relation), None)
            if relation:
                signs[entry.text] = relation.kind if relation.sure else "alike"
            yield None
        if signs != self.signs:
            self.signs = signs
            self._display.reload.inbox_rows()
