"""Status changes and feedback that lie uncommitted in a checkout, so that they can travel in a pull request."""

from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import as_document
from ustht_tui.library.cards.card import Card
from ustht_tui.library.cards.publishing.pushes import read_pushes
from ustht_tui.library.cards.publishing.repository import Repository
from ustht_tui.library.cards.stats import Counts, Stats

_FIELDS = ("status", "last_verified", "supersedes", "superseded_by")


class Changes(NamedTuple):
    """What a library lacks."""

    fields: dict[Path, dict[str, str]]
    counts: dict[str, Counts]  # as they are to be


NO_CHANGES = Changes({}, {})


class Edits:
    def __init__(self, repository: Repository) -> None:
        self.repository, self.checkout = repository, repository.library
        self.head = repository.git.commit_of("HEAD")
        self.committed = repository.library_at(self.head) if self.head else self.checkout
        self.fields: dict[Path, dict[str, str]] = {}
        self.reworded: list[str] = []  # cards in which more than those fields changed
        self._seen: list[Document] = []
        for old in self.committed.cards():
            self._compare(old, Card(self.checkout.read(old.path)))
        before, now = Stats(self.committed), Stats(self.checkout)
        rises = {id: [a - b for a, b in zip(now.of(id), before.of(id), strict=True)] for id in now.rows}
        self.rises = {id: rise for id, rise in rises.items() if any(rise)}
        self._stats = now
        shown = {card.id for card in self.committed.cards() if not card.is_hidden}
        self.count = len(self.fields) + len(shown & set(self.rises))
        self._stay = False  # some can't be sent: their card is hidden, or isn't on the remote

    def _compare(self, old: Card, new: Card) -> None:
        if not (old.head.present and new.head.present):
            return
        if values := {name: new.field(name) for name in _FIELDS if new.field(name) != old.field(name)}:
            alone = Card(as_document(old.path, old.with_fields(**values)))
            if (alone.head.data, alone.body) == (new.head.data, new.body):
                self.fields[old.path] = values
                self._seen.append(new.document)
            else:
                self.reworded.append(new.id)

    def missing_at(self, commit: str) -> Changes:
        """Feedback is added to what others gave meanwhile, and never twice."""
        library = self.repository.library_at(commit)
        cards = {card.path: card for card in library.cards() if card.head.present}
        fields = {
            path: values
            for path, values in self.fields.items()
            if path in cards and cards[path].with_fields(**values) != cards[path].lines
        }
        stats, merged, counts = Stats(library), self._merged_into(commit), {}
        shown = {card.id for card in cards.values() if not card.is_hidden}
        for id in sorted(shown & {*self.rises, *merged}):
            rise, sent, old = self.rises.get(id, Counts()), merged.get(id, Counts()), stats.of(id)
            added = Counts(
                *(max(0, have + up - gone) for have, up, gone in zip(old, rise, sent, strict=True))
            )
            # Two machines can have seen the same conversations.
            new = added._replace(consulted=max(old.consulted, self._stats.of(id).consulted))
            if new != old:
                counts[id] = new
        self._stay = bool(set(self.rises) - shown or set(self.fields) - set(cards))
        return Changes(fields, counts)

    def _merged_into(self, commit: str) -> dict[str, list[int]]:
        """A squash makes a new commit, so a push is recognised by the file that it carried."""
        for push in reversed(read_pushes(self.checkout.root)):
            words = ("log", "--format=%H", f"--find-object={push.stats_blob}", f"{self.head}..{commit}")
            if push.counts and self.repository.git.attempt(*words).text:
                return push.counts
        return {}

    def plan_taking_back(self, plan: Plan) -> bool:
        """Once merged, the same edits in the checkout would stop `git pull`. False if it has moved on."""
        seen = [*self._seen, *([self._stats.document] if self.rises else [])]
        if self._stay or any(self.checkout.read(old.path).data != old.data for old in seen):
            return False
        derived = [self.checkout.registry] if self.fields and not self.reworded else []
        for path in (*(document.path for document in seen), *derived):
            self.checkout.guard(path)
            if (committed := self.committed.read(path)).exists:
                plan.write(self.checkout.read(path), committed.text)
            elif path not in derived:
                plan.delete(self.checkout.read(path))
        return True
