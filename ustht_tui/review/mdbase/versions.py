"""A dimension file as a set of versions, so that changes to it can be added and subtracted."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.store.entry import Block, Entry, Marks, make_id
from ustht_tui.store.format.dimension import DimensionFile
from ustht_tui.store.format.layout import dimension_of
from ustht_tui.store.format.shape import Shape
from ustht_tui.store.topics import loose_spans, topics_in
from ustht_tui.text.guard import Guard

# `shelved` is an entry of a deprecated dimension. `prose` is text that is no entry.
Standing = Literal["active", "struck", "shelved", "prose"]


class Version(NamedTuple):
    """Everything about an entry that bears on what an agent is told, however its lines are spelled."""

    file: str  # its name inside the store
    text: str
    standing: Standing
    date: str | None = None
    topic: str = ""
    state: str | None = None  # in the backlog
    source: str | None = None
    shape: Shape = Shape()

    @property
    def id(self) -> str:
        return make_id(self.date, self.text)

    @property
    def undated(self) -> "Version":
        """The same without its date, which a merge can change."""
        return self._replace(date=None)

    def as_entry(self, root: Path) -> Entry:
        """Make an `Entry` of this version, for when no file holds it."""
        block = Block(root / self.file, self.file)
        marks = Marks(source=self.source, state=self.state, shape=self.shape)
        status: Literal["active", "deprecated"] = "active" if self.standing == "active" else "deprecated"
        return Entry(self.text, self.date, None, dimension_of(self.file), status, block, marks=marks)

    def as_on_trail(self, root: Path) -> Entry:
        """The same entry, with the mark by which the trail knows that it is struck out."""
        entry = self.as_entry(root)
        if self.standing == "struck":
            entry.marks = entry.marks._replace(retired="")
        return entry


def load_versions(stored: Iterable[Any]) -> set[Version]:
    """Read versions back from JSON. Raises TypeError or ValueError if they have another shape."""
    versions = set()
    for *fields, (original, paths, *others) in stored:
        if not isinstance(fields[0], str) or not isinstance(fields[1], str):
            raise TypeError(fields)
        shape = Shape(original, tuple(paths), *others)
        guards = tuple(Guard(*guard) for guard in shape.guards)
        shape = shape._replace(guards=guards, keywords=tuple(shape.keywords))
        versions.add(Version(*fields)._replace(shape=shape))
    return versions


def dump_versions(versions: Iterable[Version]) -> list[Version]:
    """Put versions in a steady order for JSON."""
    return sorted(versions, key=repr)


class Delta(NamedTuple):
    """The versions that a change took away, and those that it brought."""

    gone: frozenset[Version] = frozenset()
    came: frozenset[Version] = frozenset()

    @classmethod
    def between(cls, before: Iterable[Version], after: Iterable[Version]) -> "Delta":
        old = frozenset(before)
        new = frozenset(after)
        return cls(old - new, new - old)

    @classmethod
    def from_json(cls, stored: Any) -> "Delta":
        return cls(frozenset(load_versions(stored["gone"])), frozenset(load_versions(stored["came"])))

    def to_json(self) -> dict[str, list[Version]]:
        return {"gone": dump_versions(self.gone), "came": dump_versions(self.came)}

    def __bool__(self) -> bool:
        return bool(self.gone or self.came)

    @property
    def files(self) -> set[str]:
        return {version.file for version in self.gone | self.came}

    def reversed(self) -> "Delta":
        return Delta(self.came, self.gone)

    def union(self, other: "Delta") -> "Delta":
        return Delta(self.gone | other.gone, self.came | other.came)

    def intersection(self, other: "Delta") -> "Delta":
        return Delta(self.gone & other.gone, self.came & other.came)

    def difference(self, other: "Delta") -> "Delta":
        return Delta(self.gone - other.gone, self.came - other.came)

    def undated_difference(self, other: "Delta") -> "Delta":
        """The same, whatever the dates. A merge can leave a line under another day's heading."""
        other_gone = {version.undated for version in other.gone}
        other_came = {version.undated for version in other.came}
        gone = frozenset(version for version in self.gone if version.undated not in other_gone)
        came = frozenset(version for version in self.came if version.undated not in other_came)
        return Delta(gone, came)


def versions_in(file: DimensionFile) -> dict[Version, list[Entry]]:
    """Each version in a file, with the entries that hold it. Prose has none."""
    topics = topics_in(file)
    found: dict[Version, list[Entry]] = {}
    for entry in file.entries:
        marks = entry.marks
        standing: Standing = "active"
        if marks.retired is not None:
            standing = "struck"
        elif file.deprecated:
            standing = "shelved"
        topic = topics.get(entry, "")
        version = Version(
            file.name, entry.text, standing, entry.date, topic, marks.state, marks.source, marks.shape
        )
        found.setdefault(version, []).append(entry)
    for _, text in loose_spans(file):
        found[Version(file.name, text, "prose")] = []
    return found


def parse(name: str, data: bytes | None) -> DimensionFile:
    """Read a dimension file from bytes that aren't in the store."""
    return DimensionFile(Document(Path(name), data), name)


@lru_cache(maxsize=4)
def versions_of_bytes(name: str, data: bytes | None) -> frozenset[Version]:
    return frozenset(versions_in(parse(name, data)))
