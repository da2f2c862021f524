"""Finding the imported entries whose document has since changed, moved, gone or been superseded.

An entry's source mark names the document that it was imported from. `drift.py` has the comparisons.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from ustht_tui.features.importing import past
from ustht_tui.features.importing.drift import (
    ALIKE,
    Drift,
    completed,
    deciding_statements,
    new_statements,
    only_decision,
    replacements_in,
    rescoped,
    revision_of,
    superseded,
    withdrawn,
)
from ustht_tui.features.importing.filing import scope_key
from ustht_tui.features.importing.reach import globs_of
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
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.secrets import is_withheld


class _Cached(NamedTuple):
    signature: object  # of the file, when it was read
    document: SourceDocument | None


class Follower:
    """Compares imported entries with their documents. Asked again, it reads only the documents that changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._project = Path(os.path.realpath(store.root.parent))
        self._documents: dict[Path, _Cached] = {}
        self._versions: dict[SourceDocument, list[SourceDocument]] = {}
        self._imported_hashes: set[str] = set()
        self._imported_ever: set[tuple[str, str]] = set()  # source marks and wordings
        self._looked_up: set[str] = set()  # reworded texts that were known when `_imported_ever` was read

    def drifts(self) -> Iterator[Drift | None]:
        """Yield each drift, and None after each small piece of work, so that the app can handle keys between."""
        by_mark: dict[str, list[Entry]] = defaultdict(list)
        for dimension in self._store.dimension_files():
            for entry in dimension.entries:
                if entry.marks.source:
                    by_mark[entry.marks.source].append(entry)
            yield None
        if not by_mark:
            return
        folders: dict[Path, dict[Path, SourceDocument]] = {}
        for mark, entries in by_mark.items():
            if not any(entry.in_force for entry in entries):
                continue
            copies = self._copies(mark)
            if not copies:
                continue
            file = next(filter(os.path.exists, copies), None)
            if not file:
                yield from self._drifts_of_missing(copies[0], from_mark(mark), entries)
                yield None
                continue
            document = self._document(file)
            if document:
                if file.parent not in folders:
                    folders[file.parent] = {}
                    yield from self._read_folder(file.parent, folders[file.parent])
                yield from self._drifts_in(file, document, entries, folders[file.parent])
            yield None

    def _copies(self, mark: str) -> list[Path]:
        """The paths that a source mark names, one in each git worktree, since they may share this store."""
        name = from_mark(mark)
        if not self._names_a_file(name):
            return []
        copies = []
        for top in in_every_worktree(self._project):
            file = Path(os.path.realpath(top / name))
            if file.is_relative_to(top):
                copies.append(file)
        return copies

    def _names_a_file(self, name: str) -> bool:
        """Whether a source is a document's path. One that an agent wrote may be an address, or mere words."""
        if not name or "://" in name or "\0" in name:
            return False
        path = self._project / name
        if name.lower().endswith(MARKDOWN) or name.endswith(".txt") or path.name.startswith("."):
            return True
        return os.path.isfile(path)

    def _document(self, file: Path) -> SourceDocument | None:
        """Read a document, or reuse it if unchanged. None if it can't be read; callers then report no drift."""
        signature = signature_of(file)
        if file not in self._documents or self._documents[file].signature != signature:
            try:
                document = read_source(file, [])
            except Refusal:
                document = None
            self._documents[file] = _Cached(signature, document)
        return self._documents[file].document

    def _read_folder(self, folder: Path, into: dict[Path, SourceDocument]) -> Iterator[None]:
        """Put a folder's markdown documents `into` a dict, yielding after each."""
        for name in sorted(disk.names_in(folder)):
            file = folder / name
            if not name.lower().endswith(MARKDOWN) or file.is_symlink():
                continue
            document = self._document(file)
            if document:
                into[file] = document
                yield None

    def _drifts_of_missing(self, file: Path, name: str, entries: list[Entry]) -> Iterator[Drift | None]:
        """Look for the entries of a missing file in files nearby: it may have been renamed, or moved."""
        not_found = [entry for entry in entries if entry.in_force]
        nearest_folder = next(folder for folder in file.parents if os.path.isdir(folder))
        for other in markdown_in(nearest_folder, self._project, []):
            if not_found and (other.parent == file.parent or other.name == file.name):
                moved = self._moved_to(other, name, not_found)
                yield from moved.values()
                not_found = [entry for entry in not_found if entry not in moved]
            yield None
        for entry in not_found:
            yield Drift(entry, Message("imports.gone", source=name))

    def _moved_to(self, file: Path, old_name: str, entries: list[Entry]) -> dict[Entry, Drift]:
        """A drift for each of the entries that this other file holds."""
        document = self._document(file)
        if not document:
            return {}
        name = file.relative_to(self._project).as_posix()
        drifts = {}
        for entry in entries:
            places = document.origins(entry.original_text)
            if places:
                moved = Drift(entry, Message("imports.moved", source=old_name, to=name), source=name)
                drifts[entry] = withdrawn(entry, name, places) or moved
        return drifts

    def _drifts_in(
        self, file: Path, document: SourceDocument, entries: list[Entry], siblings: dict[Path, SourceDocument]
    ) -> Iterator[Drift | None]:
        """Compare a document with the entries from it. Its `siblings` in the folder may supersede it."""
        name = from_mark(entries[0].marks.source or "")
        in_force = [entry for entry in entries if entry.in_force]
        origins = {
            entry: document.origins(entry.original_text) or document.origins(entry.text) for entry in in_force
        }
        shortened = document.held_by_sentence(entry.original_text for entry in entries)
        for entry in in_force:
            if shortened and not origins[entry]:
                sentences = set(document.places(entry.wordings))
                origins[entry] = [whole for whole in shortened if not sentences.isdisjoint(whole.parts)]
        as_imported = self.as_imported(document, name, [entry for entry in in_force if not origins[entry]])
        for entry, text in as_imported.items():
            origins[entry] = document.origins(text)
        in_store = {statement for statements in origins.values() for statement in statements}
        replacements = list(replacements_in(file, document, siblings))
        globs = self._globs(name, document)
        outdated = self._outdated_scopes(document, name, {entry.shape.paths for entry in in_force} - {globs})
        for entry in in_force:
            # Where the entry's own statement isn't known, any deciding one of the document may be its source.
            places = origins[entry] or deciding_statements(document)
            drift = withdrawn(entry, name, places) or superseded(entry, name, places, replacements)
            if not drift and entry in as_imported and not origins[entry]:
                drift = self._changed(entry, as_imported[entry], name, document, in_store)
            drift = drift or completed(entry, name, origins[entry])
            if not drift and globs is not None and entry.shape.paths in outdated:
                drift = rescoped(entry, name, globs)
            yield drift

    def _globs(self, name: str, document: SourceDocument) -> tuple[str, ...] | None:
        """The globs that a version of a document is for. None if they can't be a scope."""
        try:
            return globs_of(self._project, self._project / name, document.lines)
        except Refusal:
            return None

    def _outdated_scopes(
        self, document: SourceDocument, name: str, scopes: set[tuple[str, ...]]
    ) -> set[tuple[str, ...]]:
        """Those of the scopes that the document once had. The others are the person's own."""
        if not scopes:
            return set()
        with suppress(Refusal):
            self._imported_hashes = IMPORTED_WORDINGS.read(self._store).keys
        remembered = {paths for paths in scopes if scope_key(name, paths) in self._imported_hashes}
        if remembered == scopes:
            return scopes
        committed = {self._globs(name, version) for version in self._committed_versions(document, name)}
        return remembered | (scopes & committed)

    def as_imported(self, document: SourceDocument, name: str, entries: list[Entry]) -> dict[Entry, str]:
        """The wording with which each entry was imported, although the person may have reworded it since.

        An entry is left out if nothing shows that it ever came from the document: its wording is the person's own.
        """
        if entries:
            with suppress(Refusal):
                self._imported_hashes = IMPORTED_WORDINGS.read(self._store).keys
        found = {}
        reworded = []
        for entry in entries:
            if self._came_from(document, name, entry.original_text):
                found[entry] = entry.original_text
            else:
                reworded.append(entry)
        if not reworded:
            return found
        lost = self._lost_wordings(document, name, reworded)
        cutoff = ALIKE
        if len(lost) == len(reworded) == 1:  # only one match is possible, so take it however unlike
            cutoff = 0
        for entry in reworded:
            closest = get_close_matches(entry.original_text, lost, n=1, cutoff=cutoff)
            if closest:
                found[entry] = closest[0]
        return found

    def _came_from(self, document: SourceDocument, name: str, text: str) -> bool:
        """Whether this wording is remembered as imported, or stood in a committed version of the document."""
        key = identity_key(text)
        if key_of(key) in self._imported_hashes or key_of(key.lower()) in self._imported_hashes:
            return True
        return any(version.origins(text) for version in self._committed_versions(document, name))

    def _lost_wordings(self, document: SourceDocument, name: str, reworded: list[Entry]) -> list[str]:
        """The wordings that were once imported from the document, and that no entry has any more."""
        texts = {entry.text for entry in reworded}
        if not texts <= self._looked_up:
            self._imported_ever = past.imported_ever(self._store)
            self._looked_up |= texts
        entries = (*self._store.filed(), *self._store.ignored())
        present = {text for entry in entries for text in entry.wordings}
        return [
            text
            for mark, text in sorted(self._imported_ever)
            if from_mark(mark) == name and text not in present and self._came_from(document, name, text)
        ]

    def _committed_versions(self, document: SourceDocument, name: str) -> list[SourceDocument]:
        """The document's versions in git, the latest first. Git is asked again only when the document changes."""
        if not self._store.checkout:
            return []
        if document not in self._versions:
            self._versions[document] = list(past.versions(self._project, name))
        return self._versions[document]

    def _changed(
        self, entry: Entry, old: str, name: str, document: SourceDocument, in_store: set[Statement]
    ) -> Drift | None:
        """The drift of an entry whose imported wording, `old`, the document no longer has: reworded, or removed.

        None if another worktree still has that wording, or if the entry already reads like the new one. `in_store`
        holds the statements that entries came from, which can't be the rewording.
        """
        versions = self._committed_versions(document, name)
        before = next((version for version in versions if version.origins(old)), None)
        if not before and self._in_another_worktree(name, old):
            return None  # imported on a branch that isn't merged yet
        new = new_statements(document, before, in_store)
        revision = revision_of(old, new)
        sure = revision is not None and old == entry.text
        revision = revision or only_decision(document, new)
        if not revision:
            return Drift(entry, Message("imports.removed", source=name))
        place = f"{name}:{revision.line}"
        if is_withheld(revision.text) or too_long(revision.text):
            return Drift(entry, Message("imports.changed_withheld", source=place), sure=False)
        if identity_key(revision.text) == identity_key(entry.text):
            return None  # the person has made the same change
        return Drift(entry, Message("imports.changed", source=place), revision.text, sure=sure)

    def _in_another_worktree(self, name: str, text: str) -> bool:
        """Whether another worktree's copy of the document has this wording."""
        others = (self._document(copy) for copy in self._copies(name)[1:] if copy.exists())
        return any(other and other.origins(text) for other in others)
