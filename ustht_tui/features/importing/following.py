"""Imported entries that their source has left behind: it changed, went away or was superseded."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from ustht_tui.features.importing import past
from ustht_tui.features.importing.sources import (
    MARKDOWN,
    SourceDocument,
    from_mark,
    markdown_in,
    read_source,
)
from ustht_tui.files import disk
from ustht_tui.files.document import signature_of
from ustht_tui.files.git import in_every_worktree
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.answers import IMPORTED_WORDINGS
from ustht_tui.store.entry import Entry, too_long
from ustht_tui.store.store import Store
from ustht_tui.text.documents.statements import Statement
from ustht_tui.text.documents.succession import names_of
from ustht_tui.text.judging.compare import identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.secrets import is_withheld

_ALIKE = 0.55  # of their characters, for one wording to pass for a revision of another


class Drift(NamedTuple):
    """With `text` or `source` the entry can be updated; with neither, only deprecated."""

    entry: Entry
    why: Message
    text: str | None = None
    source: str | None = None
    sure: bool = True

    @property
    def key(self) -> str:
        """A rejection holds until the source changes again."""
        return key_of("source", self.why.code, self.entry.id, self.text or "", self.source or "")


class Follower:
    """Asked again, it reads only the documents that have changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._project = Path(os.path.realpath(store.root.parent))
        self._read: dict[Path, tuple[object, SourceDocument | None]] = {}
        self._versions: dict[SourceDocument, list[SourceDocument]] = {}
        self._ever: tuple[set[str], set[tuple[str, str]]] = (set(), set())
        self._hashes: set[str] = set()

    def drifts(self) -> Iterator[Drift | None]:
        """Yields None after each small piece of work."""
        by_source: dict[str, list[Entry]] = defaultdict(list)
        for dimension in self._store.dimension_files():
            for entry in dimension.entries:
                if entry.marks.source:
                    by_source[entry.marks.source].append(entry)
            yield None
        with suppress(Refusal):
            self._hashes = IMPORTED_WORDINGS.read(self._store).keys if by_source else set()
        folders: dict[Path, dict[Path, SourceDocument]] = {}
        for mark, entries in by_source.items():
            if not any(entry.in_force for entry in entries) or not (copies := self._copies(mark)):
                continue
            file = next(filter(os.path.exists, copies), None)
            if not file:
                yield from self._gone(copies[0], from_mark(mark), entries)
            elif source := self._source(file):
                if file.parent not in folders:
                    folders[file.parent] = {}
                    yield from self._read_folder(file.parent, folders[file.parent])
                yield from self._in_source(file, source, entries, folders[file.parent])
            yield None

    def _copies(self, mark: str) -> list[Path]:
        """The file in each worktree, as they may share this store. An agent's mark may name no file at all."""
        name = from_mark(mark)
        if not name.lower().endswith(MARKDOWN) and not (self._project / name).name.startswith("."):
            name = name if name.endswith(".txt") or os.path.isfile(self._project / name) else ""
        if not name or "://" in name or "\0" in name:
            return []
        copies = ((top, Path(os.path.realpath(top / name))) for top in in_every_worktree(self._project))
        return [file for top, file in copies if file.is_relative_to(top)]

    def _source(self, file: Path) -> SourceDocument | None:
        """None if it can't be read, which says nothing of its decisions."""
        signature = signature_of(file)
        if file not in self._read or self._read[file][0] != signature:
            self._read[file] = (signature, None)
            with suppress(Refusal):
                self._read[file] = (signature, read_source(file, []))
        return self._read[file][1]

    def _read_folder(self, folder: Path, into: dict[Path, SourceDocument]) -> Iterator[None]:
        for file in (folder / name for name in sorted(disk.names_in(folder))):
            if (
                file.name.lower().endswith(MARKDOWN)
                and not file.is_symlink()
                and (source := self._source(file))
            ):
                into[file] = source
                yield None

    def _gone(self, file: Path, name: str, entries: list[Entry]) -> Iterator[Drift | None]:
        """It may have been renamed, or moved with its name."""
        waiting = [entry for entry in entries if entry.in_force]
        nearby = next(folder for folder in file.parents if os.path.isdir(folder))
        for other in markdown_in(nearby, self._project, []):
            if waiting and (other.parent == file.parent or other.name == file.name):
                source, path = self._source(other), other.relative_to(self._project).as_posix()
                found = {e: source.origins(e.original_text) for e in waiting} if source else {}
                for entry in filter(found.get, waiting):
                    withdrawn = _withdrawn(entry, path, found[entry])
                    yield withdrawn or Drift(
                        entry, Message("imports.moved", source=name, to=path), source=path
                    )
                waiting = [entry for entry in waiting if not found.get(entry)]
            yield None
        yield from (Drift(entry, Message("imports.gone", source=name)) for entry in waiting)

    def _in_source(
        self, file: Path, source: SourceDocument, entries: list[Entry], beside: dict[Path, SourceDocument]
    ) -> Iterator[Drift | None]:
        name = from_mark(entries[0].marks.source or "")
        origins = {entry: source.origins(entry.original_text) for entry in entries}
        wordings = self._as_imported(source, name, [e for e in entries if e.in_force and not origins[e]])
        origins |= {entry: source.origins(text) for entry, text in wordings.items()}
        held = {found for entry in entries if entry.in_force for found in origins[entry]}
        replaced = list(_replaced(file, source, beside))
        for entry in (entry for entry in entries if entry.in_force):
            # Of a person's own wording, it is only known that it stands somewhere in the document.
            places = origins[entry] or [s for s in source.statements if s.kind != "passed"]
            newer = (
                Drift(
                    entry,
                    Message("imports.partly" if partly else "imports.replaced", source=name, by=by),
                    sure=not partly,
                )
                for lines, by, partly in replaced
                if places and all(place.line in lines for place in places)
            )
            drift = _withdrawn(entry, name, places) or next(newer, None)
            if not drift and entry in wordings and not origins[entry]:
                drift = self._changed(entry, wordings[entry], name, source, held)
            yield drift

    def _as_imported(self, source: SourceDocument, name: str, entries: list[Entry]) -> dict[Entry, str]:
        """The wording that each had in the document. One that nothing witnesses is the person's own."""

        def is_witnessed(text: str) -> bool:
            key = identity_key(text)
            if key_of(key) in self._hashes or key_of(key.lower()) in self._hashes:
                return True
            return any(version.origins(text) for version in self._past(source, name))

        found = {entry: entry.original_text for entry in entries if is_witnessed(entry.original_text)}
        if reworded := [entry for entry in entries if entry not in found]:
            asked, ever = self._ever
            if not asked.issuperset(entry.text for entry in reworded):
                self._ever = (asked | {e.text for e in reworded}, ever := past.imported_ever(self._store))
            present = {text for e in (*self._store.filed(), *self._store.ignored()) for text in e.wordings}
            lost = [
                t
                for mark, t in sorted(ever)
                if from_mark(mark) == name and t not in present and is_witnessed(t)
            ]
            for entry in reworded:
                cutoff = 0 if len(lost) == len(reworded) == 1 else _ALIKE
                if close := get_close_matches(entry.original_text, lost, 1, cutoff):
                    found[entry] = close[0]
        return found

    def _past(self, source: SourceDocument, name: str) -> list[SourceDocument]:
        if source not in self._versions:
            self._versions[source] = list(past.versions(self._project, name)) if self._store.checkout else []
        return self._versions[source]

    def _changed(
        self, entry: Entry, old: str, name: str, source: SourceDocument, held: set[Statement]
    ) -> Drift | None:
        before = next((version for version in self._past(source, name) if version.origins(old)), None)
        others = (self._source(copy) for copy in self._copies(name)[1:] if copy.exists())
        if not before and any(other and other.origins(old) for other in others):
            return None  # imported in a worktree whose branch isn't merged yet
        fresh = {
            s.text: s
            for s in source.statements
            if s not in held
            and not (s.lapsed and not s.lapsed.is_undecided)
            and not (before and before.origins(s.text))
        }
        texts = get_close_matches(old, fresh, 1, _ALIKE)
        texts += [text for text, s in fresh.items() if old.endswith(s.own)]  # under another heading
        deciding = [s.text for s in source.statements if s.kind != "passed"]
        sure = bool(texts) and old == entry.text
        texts += deciding if len(deciding) == 1 and deciding[0] in fresh else []
        if not texts:
            return Drift(entry, Message("imports.removed", source=name))
        place = f"{name}:{fresh[texts[0]].line}"
        if is_withheld(texts[0]) or too_long(texts[0]):
            return Drift(entry, Message("imports.changed_withheld", source=place), sure=False)
        if identity_key(texts[0]) == identity_key(entry.text):
            return None  # the person has made the same change
        return Drift(entry, Message("imports.changed", source=place), texts[0], sure=sure)


def _withdrawn(entry: Entry, name: str, places: Iterable[Statement]) -> Drift | None:
    """A record that is only proposed was imported on purpose."""
    records = [place.lapsed for place in places]
    if records and records[0] and all(record and not record.is_undecided for record in records):
        return Drift(entry, Message("imports.lapsed", source=name, status=records[0].status))
    return None


def _replaced(
    file: Path, source: SourceDocument, beside: dict[Path, SourceDocument]
) -> Iterator[tuple[range, str, bool]]:
    """Lines of `source`, the file that supersedes them, and whether it does so only in part."""
    names = names_of(file.name, source.lines)
    for path, other in beside.items():
        for claim in other.claims:
            lines = names.get(claim.name)
            if lines and not (other is source and claim.line in lines):
                yield lines, path.name, claim.partly
