"""The recall index: a cache of what may be told to an agent, which follows the files.

It is in the user's state directory, so git never sees it and a cloned project can't bring its own.

A source is mdbase, of the project's store and the personal one, or one part of the library. Its stamp is a
fingerprint of the files that it was read from. The ledger is the record of what the person has reviewed.
"""

from __future__ import annotations

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ustht_tui import __version__
from ustht_tui.agents.registry import HOME_VARIABLES
from ustht_tui.config.places import ledger_path, personal_ledger, personal_link
from ustht_tui.config.settings import Settings
from ustht_tui.features.recall.stamps import stamp_of
from ustht_tui.files.document import checksum_of_file
from ustht_tui.files.state import locked, remove_file
from ustht_tui.messages import Refusal
from ustht_tui.store.format import stamps
from ustht_tui.text.bearing import keyword_terms
from ustht_tui.text.ranking import Ranking
from ustht_tui.text.terms import terms

if TYPE_CHECKING:
    from ustht_tui.features.recall.gather import Row
    from ustht_tui.session.location import Location
    from ustht_tui.session.session import Session

T = TypeVar("T")

_FORMAT = zlib.crc32(f"10 {__version__}".encode()) >> 1
_FILE = "recall.sqlite"
_BUSY_SECONDS = 1  # for SQLite's own locks, which are held for one query or one commit
_REBUILD_SECONDS = 20  # for another process's rebuild; Claude Code gives a prompt hook 30
_VARIABLES = ("HOME", "XDG_DATA_HOME", *HOME_VARIABLES)  # they move the library's folders
_TABLES = (
    "CREATE TABLE sources(source TEXT PRIMARY KEY, paths BLOB, stamp TEXT, version TEXT)",
    "CREATE TABLE wordings(number INTEGER PRIMARY KEY, source TEXT, wording TEXT, keywords TEXT)",
    "CREATE TABLE vectors(number INTEGER PRIMARY KEY, model TEXT, vector BLOB)",
    "CREATE TABLE rows(source, number INTEGER, id, text, path BLOB, line, dimension, date, topic, state, origin, "
    "told, globs, rank, personal, reviewed, told_path, guards)",
    "CREATE INDEX rows_with_guards ON rows(source) WHERE guards IS NOT NULL",
    "CREATE INDEX rows_with_globs ON rows(source) WHERE globs IS NOT NULL",
    "CREATE INDEX unreviewed_rows ON rows(source) WHERE NOT reviewed",
    "CREATE INDEX rows_by_number ON rows(number)",
)


def index_path(location: Location) -> Path:
    return location.state / _FILE


def clear(location: Location) -> None:
    """Delete the index. The next query builds it again."""
    clear_in(location.state)


def clear_in(state: Path) -> None:
    """Delete the index in a project's state folder."""
    _delete(state / _FILE)


def _delete(path: Path) -> None:
    remove_file(path)
    remove_file(f"{path}-journal")


class Index:
    """One project's index. It needs no store until it has to be rebuilt."""

    def __init__(self, settings: Settings, state: Path, *, writable: bool = True) -> None:
        self.settings = settings
        self._state = state
        self._path = state / _FILE
        self._writable = writable

    @classmethod
    def of(cls, session: Session) -> Index:
        return cls(session.settings, session.state, writable=not (session.readonly or session.dry))

    def consult(self, sources: Sequence[str], read: Callable[[sqlite3.Connection], T]) -> T:
        """Run `read` on a database that is current for these sources, whatever state the file was in.

        A damaged file is replaced. One that can't be written is copied into memory, and updated there.
        """
        if self._writable:
            for _attempt in range(2):
                try:
                    return self._read_file(sources, read)
                except (sqlite3.DatabaseError, OSError, UnicodeDecodeError) as error:
                    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_READONLY")):
                        break
                    with suppress(OSError):
                        _delete(self._path)
        with suppress(sqlite3.DatabaseError, UnicodeDecodeError), closing(_copy_of(self._path)) as copy:
            self._update(copy, sources)
            return read(copy)
        with closing(_connect(":memory:")) as empty:
            self._update(empty, sources)
            return read(empty)

    def _read_file(self, sources: Sequence[str], read: Callable[[sqlite3.Connection], T]) -> T:
        """Run `read` on the index's file, after creating or updating it if need be."""
        self._state.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not self._path.exists():
            self._path.touch(mode=0o600)
        with closing(_connect(self._path)) as database:
            if not self._is_current(database, sources):
                with self._rebuilding():
                    self._update(database, sources)
            return read(database)

    @contextmanager
    def _rebuilding(self) -> Iterator[None]:
        """Wait for another process's rebuild, which usually leaves nothing to do. If that is stuck, go ahead."""
        with ExitStack() as held:
            with suppress(Refusal, OSError):
                held.enter_context(locked(self._state / "recall.lock", seconds=_REBUILD_SECONDS))
            yield

    def _is_current(self, database: sqlite3.Connection, sources: Sequence[str]) -> bool:
        try:
            return _format_of(database) == _FORMAT and not self._outdated(database, sources)
        except sqlite3.OperationalError:  # another process is writing it
            return False

    def _outdated(self, database: sqlite3.Connection, sources: Sequence[str]) -> list[str]:
        """The sources whose files or context have changed since they were indexed."""
        outdated = []
        for source in sources:
            row = database.execute("SELECT paths, stamp FROM sources WHERE source = ?", (source,)).fetchone()
            paths, stamp = row or (b"", "")
            context = f"{self._context(source)} {self._ledger_checksums(source)}"
            if not stamp or stamp != stamp_of(split_paths(paths), context):
                outdated.append(source)
        return outdated

    def _context(self, source: str) -> str:
        """What a source's rows depend on, besides files."""
        variables = [os.environ.get(name) for name in _VARIABLES]
        context = repr((self.settings.project, self.settings.values, self.settings.store_left_out, variables))
        if source == "mdbase":
            return context + stamps.today()  # an entry expires with no file changing
        return context

    def _ledger_checksums(self, source: str) -> tuple[str | None, ...]:
        """For mdbase, the stores' ledgers by their contents. Times won't do, because gathering may write them."""
        if source != "mdbase":
            return ()
        if personal_link().is_dir():
            return (checksum_of_file(ledger_path(self._state)), checksum_of_file(personal_ledger()))
        return (checksum_of_file(ledger_path(self._state)),)

    def _update(self, database: sqlite3.Connection, sources: Sequence[str]) -> None:
        """Create the tables if they are missing, and index each outdated source again."""
        database.execute("PRAGMA synchronous = OFF")
        if _format_of(database) != _FORMAT:
            _create(database)
        for source in self._outdated(database, sources):
            self._reindex(database, source)

    def _reindex(self, database: sqlite3.Connection, source: str) -> None:
        """Read a source's files, and replace its rows."""
        from ustht_tui.features.recall.gather import gather

        context = self._context(source)
        started = time.time_ns()
        rows, paths, ledgers = gather(source, self.settings, write=self._writable)
        stamp = ""
        if paths:
            stamp = stamp_of(paths, f"{context} {ledgers}", read_at=started)
        database.execute("BEGIN IMMEDIATE")
        numbers = _update_wordings(database, source, rows)
        kept = [row for row in rows if row.wording in numbers]
        database.execute("DELETE FROM rows WHERE source = ?", (source,))
        database.executemany(
            "INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (_columns(source, numbers[row.wording], row) for row in kept),
        )
        watched = os.fsencode("\0".join(paths))
        database.execute("REPLACE INTO sources VALUES (?, ?, ?, ?)", (source, watched, stamp, _version(kept)))
        database.execute("COMMIT")


def split_paths(stored: bytes) -> list[str]:
    """The paths in the column `sources.paths`."""
    return os.fsdecode(stored).split("\0")


def _connect(name: Path | str, *, uri: bool = False) -> sqlite3.Connection:
    return sqlite3.connect(name, timeout=_BUSY_SECONDS, isolation_level=None, uri=uri)


def _copy_of(path: Path) -> sqlite3.Connection:
    """A copy in memory, so that an index that can't be written still spares most of the work."""
    copy = _connect(":memory:")
    with closing(_connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as stored:
        stored.execute("BEGIN")
        # This takes the lock, for which `backup` would wait for ever.
        stored.execute("SELECT count(*) FROM sources")
        stored.backup(copy)
    return copy


def _format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _create(database: sqlite3.Connection) -> None:
    """Create the tables, unless another process has just done so."""
    database.execute("BEGIN IMMEDIATE")
    if _format_of(database) != _FORMAT:
        for table in _TABLES:  # fails on another version's tables, which gets the file replaced
            database.execute(table)
        Ranking(database).create()
        database.execute(f"PRAGMA user_version = {_FORMAT}")
    database.execute("COMMIT")


def _update_wordings(database: sqlite3.Connection, source: str, rows: list[Row]) -> dict[str, int]:
    """Make the ranking hold the rows' wordings, unless secret or invisible. Returns the number of each.

    Only wordings that are new are checked for secrets and cut into terms.
    """
    from ustht_tui.text.secrets import is_withheld

    numbers = dict(database.execute("SELECT wording, number FROM wordings WHERE source = ?", (source,)))
    wanted = {row.wording: row.keywords for row in rows}
    gone = [numbers.pop(wording) for wording in numbers.keys() - wanted.keys()]
    ranking = Ranking(database)
    ranking.remove(gone)
    for table in ("wordings", "vectors"):
        database.executemany(f"DELETE FROM {table} WHERE number = ?", ((number,) for number in gone))
    first = database.execute("SELECT coalesce(max(number), 0) + 1 FROM wordings").fetchone()[0]
    unseen = [wording for wording in wanted if wording not in numbers and not is_withheld(wording)]
    new = {wording: number for number, wording in enumerate(unseen, first)}
    database.executemany(
        "INSERT INTO wordings VALUES (?, ?, ?, ?)",
        ((number, source, wording, keyword_terms(wanted[wording])) for wording, number in new.items()),
    )
    ranking.add((number, terms(wording)) for wording, number in new.items())
    return numbers | new


def _columns(source: str, number: int, row: Row) -> tuple[object, ...]:
    """A row as the table `rows` has it."""
    path = os.fsencode(row.path)
    told_path = b"" if source == "mdbase" else _told_path(row.path).encode(errors="surrogateescape")
    guards = None
    if row.guards:
        guards = json.dumps(row.guards)
    return (source, number, row.id, row.text, path, row.line, *row.details, row.reviewed, told_path, guards)


def _told_path(path: str) -> str:
    """A file's path as an agent is told it. It is stored because looking for secrets is slow to start."""
    from ustht_tui.files.diff import short_path
    from ustht_tui.text.secrets import for_agents

    return for_agents(short_path(Path(path), None))


def _version(rows: list[Row]) -> str:
    """A checksum of what agents are told of these rows. Where in its file a row stands doesn't count."""
    told = [(row.id, *row.details) for row in rows if row.reviewed]
    return f"{len(told)}-{zlib.crc32(ascii(told).encode()):08x}"
