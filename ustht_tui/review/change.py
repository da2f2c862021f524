"""What all unreviewed changes have in common, in mdbase and in the library."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ustht_tui.files.diff import short_path
from ustht_tui.messages import say
from ustht_tui.text.secrets import is_withheld, mask

_SUMMARY_CHARACTERS = 20_000
_LABELS = {
    "added": "changes.added",
    "edited": "changes.edited",
    "deleted": "changes.deleted",
    "lost": "reviewed.lost_label",
}


class Change(ABC):
    """One change that the person has yet to keep or revert, as a row of the review list."""

    source: str  # `mdbase`, or the name of a library kind
    store: str | None = None  # for mdbase, `project` or `personal`
    is_bulk = False  # many skills or rules in one folder

    def __init__(self, kind: str, path: Path, base: Path) -> None:
        self.kind = kind  # `added`, `edited`, `deleted` or `lost`
        self.path = path
        self.base = base  # the project
        self.place = short_path(path, base)

    @property
    @abstractmethod
    def id(self) -> str:
        """A short hash of the contents, so that it names only what was shown."""

    @property
    @abstractmethod
    def name(self) -> str:
        """What its row is called."""

    @property
    @abstractmethod
    def paths(self) -> list[str]:
        """The files that it touches."""

    @property
    @abstractmethod
    def counts(self) -> tuple[int, int]:
        """How much was added, and how much removed."""

    @property
    @abstractmethod
    def added(self) -> str:
        """All the text that keeping it would accept."""

    @property
    @abstractmethod
    def body(self) -> str:
        """The prose that was added; or, if there is none, the prose that was removed."""

    @property
    @abstractmethod
    def line(self) -> int:
        """The number of the first line that differs."""

    @abstractmethod
    def diff(self) -> Iterator[str]:
        """The lines of its unified diff."""

    @property
    def kind_label(self) -> str:
        return say(_LABELS[self.kind])

    @property
    def caveat(self) -> str:
        """A sentence on what agents see of it until it is reviewed."""
        return say("changes.caveat")

    @cached_property
    def is_withheld(self) -> bool:
        """Whether it adds a likely secret or invisible text, so that keeping it needs consent."""
        return is_withheld(self.added)

    @cached_property
    def summary(self) -> str:
        """Its first line that isn't a heading, masked."""
        if self.is_bulk:
            return ""
        for line in mask(self.body[:_SUMMARY_CHARACTERS]).splitlines():
            if line.strip() and not line.startswith("#"):
                return line.strip().removeprefix("- ")
        return ""
