"""The entries that are nearest to a thought, kept current as the store changes."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ustht_tui.features.history.activity import Event, likeness
from ustht_tui.features.recall.queries import meanings_for_app
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.text.judging.compare import IDENTICAL, Relation
from ustht_tui.text.judging.related import Neighbour, RelatedIndex

_SHOWN = 3
_MAX_REMEMBERED = 2000
_BATCH, _BATCH_WITH_MODEL = 50, 4

Relative = tuple[Entry, Relation | None]


def age(entry: Entry) -> tuple[str, bool, str, int]:
    """Sorts older thoughts first."""
    return (entry.date or "", entry.status == "pending", entry.time or "", entry.start)


class Relatives:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._start_index()
        self._first: dict[str, Entry] = {}  # by text
        self._repeats: dict[str, list[Entry]] = {}
        self._waiting: list[str] = []
        self._answers: dict[str, list[Neighbour]] = {}

    def _start_index(self) -> None:
        meanings = meanings_for_app(self._session)
        self._index, self._dropped = RelatedIndex(meanings), 0
        self._batch = _BATCH_WITH_MODEL if meanings else _BATCH

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry.is_current:
                if self._first.setdefault(entry.text, entry) is entry:
                    self._waiting.append(entry.text)
                else:
                    self._repeats.setdefault(entry.text, []).append(entry)

    def _saying(self, text: str) -> list[Entry]:
        return [self._first[text], *self._repeats.get(text, ())] if text in self._first else []

    def follow(self, events: list[Event]) -> None:
        self.add(event.entry for event in events if event.kind == "added")
        for entry in (event.entry for event in events if event.kind == "removed"):
            same = self._saying(entry.text)
            gone = next((other for other in same if likeness(other) == likeness(entry)), None)
            if gone and len(same) == 1:
                del self._first[entry.text]
                self._repeats.pop(entry.text, None)
                self._dropped += 1
            elif gone:
                same.remove(gone)
                self._first[entry.text], *self._repeats[entry.text] = same
        if self._dropped > len(self._first) + _MAX_REMEMBERED:  # the index only ever grows
            self._start_index()
            self._waiting = list(self._first)

    def indexing(self) -> Iterator[None]:
        """The work that `add` put off, in small steps."""
        while self._waiting:
            self._index_batch()
            yield

    def _index_batch(self) -> None:
        self._index.add(*self._waiting[-self._batch :])
        del self._waiting[-self._batch :]
        self._answers.clear()

    def of(self, entry: Entry) -> list[Relative]:
        """Best first. A pending thought is compared with what is in force and with what came before it."""
        if entry.text not in self._answers:  # or it stands until `indexing` has had its turn
            if 0 < len(self._waiting) <= self._batch:
                self._index_batch()
            if len(self._answers) > _MAX_REMEMBERED:
                self._answers.clear()
            others = [pair for pair in self._index.nearest(entry.text) if pair[0] != entry.text]
            self._answers[entry.text] = [(entry.text, IDENTICAL), *others]
        found = (
            (other, relation)
            for text, relation in self._answers[entry.text]
            for other in self._saying(text)
            if likeness(other) != likeness(entry) and (other.in_mdbase or age(other) < age(entry))
        )
        return list(islice(found, _SHOWN))

    def ranked(self, text: str, limit: int) -> list[Entry]:
        """The current entries that bear on a text, best first."""
        return [entry for found in self._index.ranked(text, limit) for entry in self._saying(found)][:limit]
