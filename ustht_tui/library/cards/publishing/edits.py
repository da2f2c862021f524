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

_STATUS_FIELDS = ("status", "last_verified", "supersedes", "superseded_by")


class Changes(NamedTuple):
    """The fields and counts to set in a library, so that it has the checkout's edits."""

    fields: dict[Path, dict[str, str]]  # by the card's path
    counts: dict[str, Counts]  # by the card's id, as they are to be


NO_CHANGES = Changes({}, {})


class Edits:
    """How a checkout's status fields and feedback counts differ from its HEAD."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.checkout = repository.library
        self.head = repository.git.commit_of("HEAD")
        self.committed = repository.library_at(self.head) if self.head else self.checkout
        self.fields: dict[Path, dict[str, str]] = {}  # the new values in each card
        self.reworded: list[str] = []  # cards in which more than those fields changed
        self._edited_files: list[Document] = []
        committed_cards = self.committed.cards()
        for old in committed_cards:
            self._compare(old, Card(self.checkout.read(old.path)))
        self._stats = Stats(self.checkout)
        self.increases = _increases(Stats(self.committed), self._stats)
        if self.increases:
            self._edited_files.append(self._stats.document)
        public_ids = {card.id for card in committed_cards if not card.is_hidden}
        self.count = len(self.fields) + len(public_ids.intersection(self.increases))
        self._has_unsendable = False  # some edit's card is hidden, or isn't on the remote

    def _compare(self, old: Card, new: Card) -> None:
        """Record a card's changed status fields, or, if more than those changed, that it was reworded."""
        if not (old.head.present and new.head.present):
            return
        values = {name: new.field(name) for name in _STATUS_FIELDS if new.field(name) != old.field(name)}
        if not values:
            return
        expected = Card(as_document(old.path, old.with_fields(**values)))
        if expected.head.data == new.head.data and expected.body == new.body:
            self.fields[old.path] = values
            self._edited_files.append(new.document)
        else:
            self.reworded.append(new.id)

    def missing_at(self, commit: str) -> Changes:
        """The edits that a commit lacks. Feedback is added to what others gave meanwhile, and never twice."""
        library = self.repository.library_at(commit)
        cards = {card.path: card for card in library.cards() if card.head.present}
        fields = {}
        for path, values in self.fields.items():
            if path in cards and cards[path].with_fields(**values) != cards[path].lines:
                fields[path] = values
        stats = Stats(library)
        merged = self._increases_merged_into(commit)
        public_ids = {card.id for card in cards.values() if not card.is_hidden}
        counts = {}
        for id in sorted(public_ids & {*self.increases, *merged}):
            new = self._combined_counts(id, stats.of(id), Counts(*merged.get(id, ())))
            if new != stats.of(id):
                counts[id] = new
        self._has_unsendable = bool(set(self.increases) - public_ids or set(self.fields) - set(cards))
        return Changes(fields, counts)

    def _combined_counts(self, id: str, remote: Counts, merged: Counts) -> Counts:
        """A card's counts on the remote, plus the checkout's increase, less the part that was merged before."""
        increase = Counts(*self.increases.get(id, ()))
        return Counts(
            # Two machines can have seen the same conversations, so these aren't added up.
            consulted=max(remote.consulted, self._stats.of(id).consulted),
            helped=max(0, remote.helped + increase.helped - merged.helped),
            no_effect=max(0, remote.no_effect + increase.no_effect - merged.no_effect),
        )

    def _increases_merged_into(self, commit: str) -> dict[str, list[int]]:
        """The increases of our latest push that was merged between HEAD and a commit.

        A squash makes a new commit, so a push is recognised by the stats file that it carried.
        """
        for push in reversed(read_pushes(self.checkout.root)):
            words = ("log", "--format=%H", f"--find-object={push.stats_blob}", f"{self.head}..{commit}")
            if push.counts and self.repository.git.attempt(*words).text:
                return push.counts
        return {}

    def plan_reverting(self, plan: Plan) -> bool:
        """Plan to revert the edited files to HEAD, since once merged the same edits would stop `git pull`.

        Returns False, and plans nothing, if the files have changed again, or `missing_at` had to leave an edit out.
        """
        if self._has_unsendable:
            return False
        if any(self.checkout.read(file.path).data != file.data for file in self._edited_files):
            return False
        paths = [file.path for file in self._edited_files]
        if self.fields and not self.reworded:
            paths.append(self.checkout.registry)
        for path in paths:
            self.checkout.guard(path)
            committed = self.committed.read(path)
            if committed.exists:
                plan.write(self.checkout.read(path), committed.text)
            elif path != self.checkout.registry:
                plan.delete(self.checkout.read(path))
        return True


def _increases(before: Stats, now: Stats) -> dict[str, list[int]]:
    """By how much each card's counts went up, in the order of `Counts`. Unchanged cards are left out."""
    found = {}
    for id in now.rows:
        increase = [new - old for new, old in zip(now.of(id), before.of(id), strict=True)]
        if any(increase):
            found[id] = increase
    return found
