"""The trail: what each changed thought was, and what it became.

A union merge brings back any line that was changed beside another's change. The trail tells which is the old one.
Git sees the trail, so a rewording that isn't approved yet goes on a *private* one, which stays in its checkout.
"""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.store.entry import UNDATED, Entry
from ustht_tui.store.format.names import BACKLOG
from ustht_tui.store.format.shape import Shape

INBOX = "(inbox)"
IGNORED = "(ignored)"
STRUCK = "(struck)"
DECLINED = "(declined)"
_REPEATED = "repeated"


class Version(NamedTuple):
    """A thought's wording and place at one time."""

    wording: str  # a fingerprint, so that the trail shares no text
    place: str


def fingerprint(text: str) -> str:
    """A short stand-in for a text, from which it can't be read."""
    return f"{len(text)}:{zlib.crc32(text.encode('utf-8', 'replace')):08x}"


def place_in(dimension: str | None, state: str | None = None) -> str:
    """The trail's word for a dimension and its backlog state, or for `INBOX` and the suggested dimension."""
    return "_".join(":".join(filter(None, (dimension, state))).split())


def first_place(dimension: str) -> str:
    """The place of an entry that arrives in a dimension."""
    return place_in(dimension, "pending" if dimension == BACKLOG else None)


def place_of(entry: Entry) -> str:
    """The trail's word for where an entry is."""
    if entry.status == "ignored":
        return IGNORED
    if not entry.in_mdbase:
        return place_in(INBOX, entry.dimension)
    if entry.marks.retired is not None:
        return STRUCK
    return place_in(entry.dimension, entry.marks.state)


def _version(text: str, place: str, shape: Shape) -> Version:
    """Make a version. The place gets a fingerprint of its terms, unless the thought is struck out or dropped."""
    if shape.terms and place not in (STRUCK, IGNORED, DECLINED):
        place += "@" + fingerprint("\n".join(shape.terms))[-8:]
    return Version(fingerprint(text), place)


def version_of(entry: Entry) -> Version:
    return _version(entry.text, place_of(entry), entry.shape)


def step_line(date: str | None, old: Version, text: str, place: str, shape: Shape) -> str:
    """The trail's line for changing a version to this text, place and scope."""
    return " ".join((date or UNDATED, *old, *_version(text, place, shape)))


def repeat_line(date: str | None, text: str) -> str:
    """The trail's line for words that were said again on purpose."""
    return f"{date or UNDATED} {fingerprint(text)} {_REPEATED}"


def repeat_mark(text: str) -> str:
    """The comment that marks words in an inbox file as said again on purpose."""
    return f"<!-- ustht:{_REPEATED} {fingerprint(text)} -->"


class Trail:
    """The two trails' files, read into what they say of each wording."""

    def __init__(self, shared: Document, private: Document) -> None:
        self.wordings: set[str] = set()
        self.rewordings: list[tuple[str, str, str]] = []  # date, old, new
        self._steps: dict[str, list[tuple[Version, Version]]] = {}  # by the wording that they lead to
        self._left: set[Version] = set()  # versions that a thought was changed from, and not back to
        self._ever_left: set[Version] = set()
        self._reworded: set[str] = set()
        self._repeated: set[tuple[str, str]] = set()
        self._ignored: set[tuple[str, str]] = set()  # date and wording
        self._earlier: dict[tuple[str, str], set[str]] = {}  # the wordings that led to a date and wording
        self._origins: dict[tuple[str, str], Version] = {}  # by the date and the wording given in private
        # The private one comes first, so that what was shared since has the last word.
        self._read(private, is_private=True)
        self._read(shared, is_private=False)

    def _read(self, document: Document, *, is_private: bool) -> None:
        """Take in one trail's lines. A line of any other form is passed over."""
        for words in map(str.split, document.lines()):
            if len(words) == 3 and words[2] == _REPEATED:
                self._repeated.add((words[0], words[1]))
            elif len(words) == 5:
                date = words[0]
                old = Version(*words[1:3])
                new = Version(*words[3:])
                if is_private:
                    self._origins[date, new.wording] = self._origins.get((date, old.wording), old)
                self._step(date, old, new)

    def _step(self, date: str, old: Version, new: Version) -> None:
        """Take in one change from the trail."""
        self.wordings.update((old.wording, new.wording))
        self._ignored.discard((date, new.wording))
        so_far = self._earlier.get((date, old.wording), set()) | {old.wording}
        if new.place == IGNORED:
            self._ignored.update((date, wording) for wording in so_far)
        self._steps.setdefault(new.wording, []).append((old, new))
        self._ever_left.add(old)
        self._left.add(old)
        self._left.discard(new)
        if old.wording != new.wording:
            self.rewordings.append((date, old.wording, new.wording))
            self._reworded.add(old.wording)
            self._earlier[date, new.wording] = so_far
        if new.place != DECLINED:
            self._reworded.discard(new.wording)

    def knows(self, entry: Entry) -> bool:
        """Whether any step is to or from this entry's wording."""
        return fingerprint(entry.text) in self.wordings

    def origin_of(self, entry: Entry) -> Version:
        """An entry's version before it was reworded in private, by whose wording other clones know it."""
        version = version_of(entry)
        return self._origins.get((entry.date or UNDATED, version.wording), version)

    def is_outdated(self, entry: Entry) -> bool:
        """Whether someone changed the thought from this version into another."""
        if not self._left:
            return False
        version = version_of(entry)
        return version in self._left or (entry.status == "pending" and version.wording in self._reworded)

    def was_ever_left(self, entry: Entry) -> bool:
        """Whether someone changed the thought from this version into another, even if it came back since."""
        return version_of(entry) in self._ever_left

    def led_to(self, earlier: Entry, later: Entry) -> bool:
        """Whether one version was changed into another of the same words, in any number of steps, and not back."""
        start = version_of(earlier)
        reached = {start}
        for old, new in self._steps.get(start.wording, ()):
            if new == start:
                reached = {start}
            elif old in reached:
                reached.add(new)
        return version_of(later) in reached - {start}

    def with_later_wordings(self, texts: Iterable[str]) -> set[str]:
        """The fingerprints of these texts, and of all that they were reworded into."""
        wordings = set(map(fingerprint, texts))
        for _, old, new in self.rewordings:
            if old in wordings:
                wordings.add(new)
        return wordings

    def was_ignored(self, entry: Entry) -> bool:
        """Whether the last that anyone did to this thought, in these or later words, was to ignore it."""
        return bool(self._ignored) and (entry.date or UNDATED, fingerprint(entry.text)) in self._ignored

    def is_repeated(self, entry: Entry) -> bool:
        """Whether the person said it more than once, so that its copies weren't made by a merge."""
        return bool(self._repeated) and (entry.date or UNDATED, fingerprint(entry.text)) in self._repeated
