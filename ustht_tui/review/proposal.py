"""A proposal: a change to some of the store's entries, which the person accepts or rejects."""

from collections.abc import Callable, Set
from typing import Literal, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry

ResortKind = Literal["duplicate", "conflict", "move", "merge", "deprecate", "update", "restate", "everywhere"]
AssistKind = Literal["keep", "drop", "combine", "annotate", "add"]  # each brings its edit


class EntryEdit(NamedTuple):
    """What accepting a proposal does to its entries. `write` refuses, if at all, before it changes anything."""

    label: Message
    write: Callable[..., None]  # takes the `StoreEdit`, and then each entry


class Proposal(NamedTuple):
    """A proposed change, whether it comes from resort's own search, a changed document or an agent.

    In a duplicate or a conflict the last entry stays in force, and the others become history.
    """

    kind: ResortKind | AssistKind
    entries: tuple[Entry, ...]
    reason: Message
    safe: bool  # plain `resort` applies it
    key: str  # the same for as long as the wording is, wherever the entries go
    title: str
    source: str | None = None  # the dimension that a move or a merge takes from
    target: str | None = None  # the dimension that the entries go to
    sure: bool = True  # otherwise the two are only alike, and `kind` is a guess
    ordered: bool = True  # otherwise it can't be told which of the two came later
    caseless_key: str = ""  # under which earlier releases stored its rejection
    edit: EntryEdit | None = None

    def is_in(self, rejected: Set[str]) -> bool:
        """Whether either of its keys is among those of the rejected proposals."""
        return self.key in rejected or self.caseless_key in rejected

    @property
    def is_pair(self) -> bool:
        """Whether it sets two entries against each other, so that `reversed` and `as_same` are answers too."""
        return self.kind in ("duplicate", "conflict") and len(self.entries) == 2 and not self.safe

    @property
    def label(self) -> Message:
        """Its kind, in words for the person."""
        if self.edit:
            return self.edit.label
        if not self.sure:
            return Message("upkeep.alike")
        return Message(f"upkeep.kind_{self.kind}")

    def reversed(self) -> "Proposal":
        """The pair as a conflict in which the first entry replaces the second."""
        return self._replace(entries=self.entries[::-1], kind="conflict")

    def as_same(self) -> "Proposal":
        """The pair as duplicates: the second entry stays, and moves to `rules` if the first was there."""
        if self.entries[0].dimension == "rules":
            return self._replace(kind="duplicate", target="rules")
        return self._replace(kind="duplicate", target=None)
