"""The entries that are nearest to a thought, kept current as the store changes."""

from collections.abc import Iterable, Iterator

from ustht_tui.features.history.activity import Event, likeness
from ustht_tui.features.recall.queries import meanings_for_app
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.text.judging.compare import IDENTICAL, Relation
from ustht_tui.text.judging.related import Neighbour, RelatedIndex

_SHOWN = 3
_MAX_REMEMBERED = 2000
_BATCH = 50  # texts that are indexed in one step
_BATCH_WITH_MODEL = 4

Relative = tuple[Entry, Relation | None]


def age(entry: Entry) -> tuple[str, bool, str, int]:
    """A sort key that puts older thoughts first."""
    return (entry.date or "", entry.status == "pending", entry.time or "", entry.start)


class Relatives:
    """An index of the current entries' texts, which finds the entries nearest to a thought."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._start_index()
        self._first: dict[str, Entry] = {}  # by text
        self._repeats: dict[str, list[Entry]] = {}  # further entries with the same text
        self._waiting: list[str] = []  # texts that aren't indexed yet
        self._answers: dict[str, list[Neighbour]] = {}  # remembered until the index grows

    def _start_index(self) -> None:
        """Begin an empty index, which also compares by meaning if a model is available."""
        meanings = meanings_for_app(self._session)
        self._index = RelatedIndex(meanings)
        self._dropped = 0  # texts in the index that no entry has any more
        self._batch = _BATCH_WITH_MODEL if meanings else _BATCH

    def add(self, entries: Iterable[Entry]) -> None:
        """Take in the current ones of these entries. Their texts wait for `indexing`."""
        for entry in entries:
            if entry.is_current:
                if self._first.setdefault(entry.text, entry) is entry:
                    self._waiting.append(entry.text)
                else:
                    self._repeats.setdefault(entry.text, []).append(entry)

    def _saying(self, text: str) -> list[Entry]:
        """The entries that have this text."""
        if text not in self._first:
            return []
        return [self._first[text], *self._repeats.get(text, ())]

    def follow(self, events: list[Event]) -> None:
        """Take in what was added to the store, and forget what was removed."""
        self.add(event.entry for event in events if event.kind == "added")
        for event in events:
            if event.kind == "removed":
                self._remove(event.entry)
        if self._dropped > len(self._first) + _MAX_REMEMBERED:  # the index only ever grows
            self._start_index()
            self._waiting = list(self._first)

    def _remove(self, entry: Entry) -> None:
        """Forget an entry. Its text stays in the index, and is counted in `_dropped` if no other entry has it."""
        same_text = self._saying(entry.text)
        gone = next((other for other in same_text if likeness(other) == likeness(entry)), None)
        if gone is None:
            return
        same_text.remove(gone)
        if same_text:
            self._first[entry.text] = same_text[0]
            self._repeats[entry.text] = same_text[1:]
        else:
            del self._first[entry.text]
            self._repeats.pop(entry.text, None)
            self._dropped += 1

    def indexing(self) -> Iterator[None]:
        """Index the waiting texts, a batch at each step."""
        while self._waiting:
            self._index_batch()
            yield

    def _index_batch(self) -> None:
        self._index.add(*self._waiting[-self._batch :])
        del self._waiting[-self._batch :]
        self._answers.clear()

    def of(self, entry: Entry) -> list[Relative]:
        """The few nearest entries, best first: those in mdbase, and pending ones that came before this."""
        found = []
        for text, relation in self._nearest_texts(entry.text):
            for other in self._saying(text):
                if likeness(other) != likeness(entry) and (other.in_mdbase or age(other) < age(entry)):
                    found.append((other, relation))
                    if len(found) == _SHOWN:
                        return found
        return found

    def _nearest_texts(self, text: str) -> list[Neighbour]:
        """The text itself, and then those nearest to it. The answer is cached until more texts are indexed."""
        if text not in self._answers:
            if 0 < len(self._waiting) <= self._batch:
                self._index_batch()
            if len(self._answers) > _MAX_REMEMBERED:
                self._answers.clear()
            others = [(other, relation) for other, relation in self._index.nearest(text) if other != text]
            self._answers[text] = [(text, IDENTICAL), *others]
        return self._answers[text]

    def ranked(self, text: str, limit: int) -> list[Entry]:
        """The current entries that bear on a text, best first."""
        return [entry for found in self._index.ranked(text, limit) for entry in self._saying(found)][:limit]
