"""A `.ustht/` folder's files as last seen. Each is parsed when first needed, and again once it changes.

`raw/` has the inbox, a few files for each day; a file's *role* says who writes it. An inbox file marked as
*processed* holds *records*: lines that have been filed. `mdbase/` has the approved thoughts, by *dimension*
(topic). *The skill* is the agent's own scripts, which write here too.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.config.places import personal_root, project_state
from ustht_tui.files.document import Document, Signature, read_document, signature_of
from ustht_tui.files.git import Checkout, find_checkout
from ustht_tui.files.journal import Journal
from ustht_tui.files.record import Record
from ustht_tui.messages import Problem, Refusal
from ustht_tui.store.entry import UNDATED, Entry, Key
from ustht_tui.store.format import raw
from ustht_tui.store.format.define import Define
from ustht_tui.store.format.dialect import CHINESE, ENGLISH, PROCESSED, Dialect
from ustht_tui.store.format.layout import (
    ATTRIBUTES,
    DEFINE,
    INDEX,
    PRIVATE_TRAIL,
    TOP_FILES,
    TRAIL,
    TRAILS,
    UNION,
    dimension_of,
    is_dimension_file,
    is_raw_file,
    list_files,
)
from ustht_tui.store.format.names import BACKLOG
from ustht_tui.store.format.raw import RawFile, RawName
from ustht_tui.store.merging.conflicts import marker_problems
from ustht_tui.store.merging.trail import Trail

if TYPE_CHECKING:
    from ustht_tui.store.format.dimension import DimensionFile

FOLDER = ".ustht"
PROJECT = "project"
PERSONAL = "personal"
MARKED_START = f"{PROCESSED}\n".encode()
_DIALECT_SAMPLE = 30  # newest raw files


class StoreFiles:
    """Files are named by their path inside the store, such as `raw/2026-06-01.md`."""

    def __init__(self, project: Path, name: str = PROJECT, root: Path | None = None) -> None:
        self.project = project  # by which its state folder is named; for the personal store, the data folder
        self.name = name  # by which a reference to an entry can name this store
        self.root = root or project / FOLDER
        self.is_waiting = name == PROJECT and self.root != project / FOLDER  # kept outside its project
        self._captures_by_default = False
        self._prefix = f"{self.root}{os.sep}"
        self.journal = Journal(self.root / ".tui", self.root)
        self.files: dict[str, Signature] = {}
        self.listed_at = 0.0  # when `files` was last taken, in seconds
        self._by_day: dict[str, list[RawName]] = {}
        self._dimension_names: list[str] = []
        self.odd_files: list[Problem] = []
        self._documents: dict[str, Document] = {}
        self._processed: dict[str, bool] = {}
        self._raw: dict[str, RawFile] = {}
        self._dimensions: dict[str, DimensionFile] = {}
        self._written: set[Signature | None] = set()
        self._dialect: Dialect | None = None
        self._trail: Trail | None = None
        self.last_record: Record | None = None  # saves reading our own change back

    @property
    def exists(self) -> bool:
        return self.root.is_dir() and not self.root.is_symlink()

    @property
    def is_personal(self) -> bool:
        return self.name == PERSONAL

    @property
    def stands_in(self) -> bool:
        """Whether this waiting store is used in place of a `.ustht/` that is switched off or not accepted."""
        return self.is_waiting and os.path.lexists(self.project / FOLDER)

    @property
    def review_state(self) -> Path:
        """The state folder that has its ledger. A waiting store's says nothing of a `.ustht/` that arrives later."""
        if self.is_waiting:
            return project_state(self.root)
        return project_state(self.project)

    def holds(self, path: Path) -> bool:
        """Whether a path is inside this store. Quicker than `is_relative_to`, for long lists."""
        return str(path).startswith(self._prefix)

    def name_of(self, path: Path) -> str:
        return "/".join(path.parts[len(self.root.parts) :])

    def refresh(self, suspect: Iterable[Path] = ()) -> set[str]:
        """Look at the folder again, and return the names of the files that differ. `suspect` ones always count."""
        if not vars(self).get("checkout"):  # `git init` may come later
            vars(self).pop("checkout", None)
        if self.is_waiting:
            self._captures_by_default = _captures_everywhere()
        files: dict[str, Signature] = {}
        self.odd_files = []
        self.listed_at = time.time()
        if self.exists:
            files, self.odd_files = list_files(self.root)
        changed = {name for name, _ in files.items() ^ self.files.items()} | set(map(self.name_of, suspect))
        self._take(files, changed)
        return changed

    def imagine(self, contents: dict[str, bytes | None]) -> None:
        """Read the folder as if these files had been written, to plan a further step."""
        self.refresh()
        self._take(dict.fromkeys(contents, Signature(0, 0, 0)) | self.files, set(contents))
        self._documents.update((name, Document(self.root / name, data)) for name, data in contents.items())

    def note_written(self, record: Record) -> None:
        """Take in our own change. That is cheaper than `refresh`, and the files are known to be whole."""
        written = {self.name_of(file.path): signature_of(file.path) for file in record.files}
        written = {
            n: s
            for n, s in written.items()
            if n in (*TOP_FILES, *TRAILS, INDEX) or is_raw_file(n) or is_dimension_file(n)
        }
        self._written = set(written.values())
        self.last_record = record
        self._take({name: found for name, found in (self.files | written).items() if found}, set(written))

    def _take(self, files: dict[str, Signature], changed: set[str]) -> None:
        """Take in a new listing, and forget what was read of the files that changed."""
        if files.keys() != self.files.keys():
            self._by_day = {}
            for named in sorted(raw.read_name(name) for name in files if is_raw_file(name)):
                self._by_day.setdefault(named.day, []).append(named)
            self._dimension_names = sorted(filter(is_dimension_file, files))
        self.files = files
        for name in changed:
            for cache in (self._documents, self._processed, self._raw):
                cache.pop(name, None)
            if name not in files:
                self._dimensions.pop(name, None)
        if changed:
            self._dialect = None
        if not changed.isdisjoint(TRAILS):
            self._trail = None

    def document(self, name: str) -> Document:
        """A file's contents. One that can't be read comes back empty and unwritable, with the cause."""
        if name not in self._documents:
            path = self.root / name
            try:
                if name in self.files:
                    document = read_document(path, patient=self.files[name] not in self._written)
                else:
                    document = Document(path, None)
            except Refusal as refusal:
                document = Document.unreadable(path, refusal)
            self._documents[name] = document
        return self._documents[name]

    @property
    def define(self) -> Define:
        return Define(self.document(DEFINE), captures_by_default=self._captures_by_default)

    @property
    def dialect(self) -> Dialect:
        """The store's language, English or Chinese: that of its index's heading, else of most recent inbox lines."""
        if self._dialect is None:
            index = self.document(INDEX).text
            named = [dialect for dialect in (CHINESE, ENGLISH) if dialect.index_heading[3:] in index]
            self._dialect = named[0] if len(named) == 1 else self._dialect_of_suffixes()
        return self._dialect

    def _dialect_of_suffixes(self) -> Dialect:
        newest = sorted(name for name in self.files if is_raw_file(name))[-_DIALECT_SAMPLE:]
        texts = [self.document(name).text for name in newest]
        return max((ENGLISH, CHINESE), key=lambda dialect: sum(text.count(dialect.suffix) for text in texts))

    # git

    @cached_property
    def checkout(self) -> Checkout | None:
        if self.is_waiting:
            return None
        return find_checkout(self.root)

    @property
    def git_is_at_work(self) -> bool:
        return bool(self.checkout and self.checkout.is_at_work)

    def is_from_git(self, name: str) -> bool:
        """Whether a file is as git left it. The skill's scripts delete nothing, so a missing one counts."""
        return bool(self.checkout and (name not in self.files or self.checkout.has_seen(self.files[name])))

    @property
    def is_merged_by_union(self) -> bool:
        """Whether git merges the store by keeping both sides, so that a changed line can come back."""
        return bool(self.checkout) and self.document(ATTRIBUTES).may_contain(UNION)

    @property
    def trail(self) -> Trail:
        """The log of changes to thoughts, by which an old line that a merge brought back is recognised."""
        if not self._trail:
            self._trail = Trail(self.document(TRAIL), self.document(PRIVATE_TRAIL))
        return self._trail

    # raw/ and ignored/

    def days(self) -> list[str]:
        return list(self._by_day)

    def names_on(self, day: str | None, *roles: int) -> list[str]:
        """The day's files that have one of these roles."""
        return [named.name for named in self._by_day.get(day or UNDATED, ()) if named.role in roles]

    def raw_file(self, name: str) -> RawFile:
        if name not in self._raw:
            self._raw[name] = RawFile(self.document(name), name)
        return self._raw[name]

    def is_processed(self, name: str) -> bool:
        """Whether a raw file is marked as processed. Most of an old store are, and their first bytes say so."""
        if name not in self._processed:
            unread = name in self.files and name not in self._documents
            marked = unread and _starts_with_marker(f"{self.root}/{name}")
            self._processed[name] = marked or raw.is_processed(self.document(name))
        return self._processed[name]

    def open_names(self, day: str | None) -> list[str]:
        """The day's files that make up the inbox."""
        return [name for name in self.names_on(day, raw.AGENT, raw.OURS) if not self.is_processed(name)]

    def release(self, names: Iterable[str]) -> None:
        """Drop from memory those of these raw files that are processed: no pane shows them, and they are many."""
        for name in names:
            if name.startswith("raw/") and self.is_processed(name):
                self._raw.pop(name, None)
                self._documents.pop(name, None)

    def entries_on(self, day: str | None, *roles: int) -> list[Entry]:
        return [entry for name in self.names_on(day, *roles) for entry in self.raw_file(name).entries]

    def ignored(self) -> list[Entry]:
        return [entry for day in self._by_day for entry in self.entries_on(day, raw.IGNORED)]

    def records(self, day: str | None) -> list[Entry]:
        """The day's raw lines that have been sorted, by us or by the skill."""
        marked = filter(self.is_processed, self.names_on(day, raw.AGENT, raw.OURS))
        return self.entries_on(day, raw.RECORD) + [e for name in marked for e in self.raw_file(name).entries]

    # mdbase/

    def dimension_file(self, name: str) -> DimensionFile:
        from ustht_tui.store.format.dimension import DimensionFile  # spares `add` and `status` 2 ms

        earlier = self._dimensions.get(name)
        document = self.document(name)
        if earlier is None or earlier.document is not document:
            self._dimensions[name] = DimensionFile(document, name, earlier)
        return self._dimensions[name]

    def dimension_names(self) -> list[str]:
        """The names of the dimension files."""
        return self._dimension_names

    def dimensions_read_as_empty(self) -> list[Path]:
        """The dimension files that had no bytes when they were read. It reads no other."""
        read = filter(None, map(self._documents.get, self._dimension_names))
        return [document.path for document in read if document.signature and not document.contents]

    def dimension_files(self, dimension: str | None = None) -> list[DimensionFile]:
        """The parsed files of all dimensions, or of one.

        One dimension can have two files, where a store mixes the flat layout with `details/`.
        """
        return [self.dimension_file(n) for n in self._dimension_names if dimension in (None, dimension_of(n))]

    def dimensions(self) -> list[str]:
        return sorted(set(map(dimension_of, self._dimension_names)))

    def is_deprecated(self, dimension: str) -> bool:
        names = [name for name in self._dimension_names if dimension_of(name) == dimension]
        marked = (
            name
            for name in names
            if name in self._dimensions or self.document(name).may_contain("deprecated")
        )
        return any(self.dimension_file(name).deprecated for name in marked)

    def file_for(self, dimension: str) -> DimensionFile:
        """The file that takes a dimension's new entries. It may not exist yet."""
        existing = self.dimension_files(dimension)
        if existing:
            choose = min if dimension == BACKLOG else max  # only the backlog belongs outside `details/`
            return choose(existing, key=lambda file: file.name.count("/"))
        others = [name for name in self._dimension_names if name != f"mdbase/{BACKLOG}.md"]
        is_flat = others and not any(name.startswith("mdbase/details/") for name in others)
        if is_flat or dimension == BACKLOG:
            return self.dimension_file(f"mdbase/{dimension}.md")
        return self.dimension_file(f"mdbase/details/{dimension}.md")

    def filed(self, dimension: str | None = None) -> list[Entry]:
        """The entries in mdbase, or in one dimension."""
        entries: list[Entry] = []
        for file in self.dimension_files(dimension):
            entries += file.entries
        return entries

    def filed_on(self, date: str | None) -> dict[Key, list[Entry]]:
        """Mdbase's entries of one day, by date and wording."""
        copies: dict[Key, list[Entry]] = {}
        for file in self.dimension_files():
            for entry in file.on(date):
                copies.setdefault(entry.key, []).append(entry)
        return copies

    def unreadable(self, days: Iterable[str] | None = None) -> Iterator[Problem]:
        """The files of the inbox and mdbase that can't be read, or hold a conflict. It reads no entry."""
        yield from self.odd_files
        if days is None:
            days = self.days()
        inbox = (name for day in days for name in self.open_names(day))
        for name in (DEFINE, *inbox, *self._dimension_names):
            yield from (problem for problem in self.document(name).problems() if problem.severity == "error")
            yield from marker_problems(self.document(name))[:1]

    def problems(self) -> Iterator[Problem]:
        """What can't be read in the files that the panes show."""
        yield from self.odd_files
        yield from self.define.problems
        yield from marker_problems(self.document(INDEX))
        for day in self._by_day:
            for name in (*self.open_names(day), *self.names_on(day, raw.IGNORED)):
                yield from self.raw_file(name).problems
        for file in self.dimension_files():
            yield from file.problems


def _captures_everywhere() -> bool:
    """Whether the personal store has capture on. A waiting store follows that, until it has a setting of its own."""
    try:
        define = Define(read_document(personal_root() / DEFINE))
    except Refusal:
        return False
    return define.skill and define.instant


def _starts_with_marker(path: str) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(len(MARKED_START)) == MARKED_START
    except OSError:
        return False
