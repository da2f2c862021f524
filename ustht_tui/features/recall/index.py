"""The recall index: a cache of what may be told to an agent, which follows the files.

It is in the user's state directory, so git never sees it and a cloned project can't bring its own.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from ustht_tui import __version__
from ustht_tui.config.places import ledger_path
from ustht_tui.features.recall.stamps import stamp_of
from ustht_tui.files.document import checksum
from ustht_tui.session.session import Session
from ustht_tui.store.format import stamps
from ustht_tui.text.ranking import Ranking
from ustht_tui.text.terms import terms

T = TypeVar("T")

_FORMAT = zlib.crc32(f"5 {__version__}".encode()) >> 1
_WAIT_SECONDS = 0.1
_PLACES = (
    "HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "XDG_DATA_HOME",
    "MEMORY_WORKSPACE",
    "DETERMINFLOW_DATA_DIR",
)
_TABLES = (
    "CREATE TABLE sources(source TEXT PRIMARY KEY, paths BLOB, stamp TEXT, version TEXT)",
    "CREATE TABLE wordings(number INTEGER PRIMARY KEY, source TEXT, wording TEXT)",
    "CREATE TABLE vectors(number INTEGER PRIMARY KEY, model TEXT, vector BLOB)",
    "CREATE TABLE rows(source, number INTEGER, id, text, path BLOB, line, dimension, date, topic, state, origin, "
    "told, globs, reviewed)",
    "CREATE INDEX rows_with_globs ON rows(source) WHERE globs IS NOT NULL",
    "CREATE INDEX unreviewed_rows ON rows(source) WHERE NOT reviewed",
    "CREATE INDEX rows_by_number ON rows(number)",
)


def index_path(session: Session) -> Path:
    return session.state / "recall.sqlite"


def clear(session: Session) -> None:
    for suffix in ("", "-journal"):
        with suppress(FileNotFoundError, NotADirectoryError):
            os.unlink(f"{index_path(session)}{suffix}")


def consult(session: Session, sources: Sequence[str], read: Callable[[sqlite3.Connection], T]) -> T:
    """Run `read` on an index that is current for these sources, whatever state the file was in."""
    path = index_path(session)

    def run(database: sqlite3.Connection) -> T:
        with closing(database):
            _update(database, session, sources)
            return read(database)

    for _ in range(0 if session.readonly or session.dry else 2):
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not path.exists():
                path.touch(mode=0o600)
            return run(_connect(path))
        except (sqlite3.DatabaseError, OSError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_READONLY")):
                break
            with suppress(OSError):
                clear(session)
    with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
        return run(_copy_of(path))
    return run(_connect(":memory:"))


def _connect(name: Path | str, *, uri: bool = False) -> sqlite3.Connection:
    return sqlite3.connect(name, timeout=_WAIT_SECONDS, isolation_level=None, uri=uri)


def _copy_of(path: Path) -> sqlite3.Connection:
    """In memory, so that an index that can't be written still spares most of the work."""
    copy = _connect(":memory:")
    with closing(_connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as stored:
        stored.execute("BEGIN")
        stored.execute(
            "SELECT count(*) FROM sources"
        )  # takes the lock, for which `backup` would wait for ever
        stored.backup(copy)
    return copy


def _update(database: sqlite3.Connection, session: Session, sources: Sequence[str]) -> None:
    database.execute("PRAGMA synchronous = OFF")
    if _format_of(database) != _FORMAT:
        _create(database)
    context = repr((session.project, session.settings.values, [os.environ.get(name) for name in _PLACES]))
    known = {row[0]: row[1:] for row in database.execute("SELECT source, paths, stamp FROM sources")}
    for source in sources:
        paths, stamp = known.get(source, (b"", ""))
        dated = context + stamps.today() * (source == "mdbase")  # an entry expires with no file changing
        ledger = _ledger_checksum(session) if source == "mdbase" else None
        if not stamp or stamp != stamp_of(os.fsdecode(paths).split("\0"), f"{dated} {ledger}"):
            _reindex(database, session, source, dated)


def _ledger_checksum(session: Session) -> str | None:
    """By its contents and not its times, because gathering may write it."""
    try:
        return checksum(ledger_path(session.state).read_bytes())
    except OSError:
        return None


def _format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _create(database: sqlite3.Connection) -> None:
    database.execute("BEGIN IMMEDIATE")
    if _format_of(database) != _FORMAT:
        for table in _TABLES:  # fails on another version's tables, which gets the file replaced
            database.execute(table)
        Ranking(database).create()
        database.execute(f"PRAGMA user_version = {_FORMAT}")
    database.execute("COMMIT")


def _reindex(database: sqlite3.Connection, session: Session, source: str, context: str) -> None:
    """Only wordings that are new are checked for secrets and cut into terms."""
    from ustht_tui.features.recall.gather import gather
    from ustht_tui.text.secrets import is_withheld

    started = time.time_ns()
    rows, paths, ledger = gather(source, session)
    stamp = stamp_of(paths, f"{context} {ledger}", read_at=started) if paths else ""
    database.execute("BEGIN IMMEDIATE")
    numbers = dict(database.execute("SELECT wording, number FROM wordings WHERE source = ?", (source,)))
    wanted = dict.fromkeys(row.wording for row in rows)
    gone = [numbers.pop(wording) for wording in numbers.keys() - wanted.keys()]
    ranking = Ranking(database)
    ranking.remove(gone)
    for table in ("wordings", "vectors"):
        database.executemany(f"DELETE FROM {table} WHERE number = ?", ((number,) for number in gone))
    first = database.execute("SELECT coalesce(max(number), 0) + 1 FROM wordings").fetchone()[0]
    new = list(enumerate((w for w in wanted if w not in numbers and not is_withheld(w)), first))
    database.executemany("INSERT INTO wordings VALUES (?, ?, ?)", ((n, source, w) for n, w in new))
    ranking.add((number, terms(wording)) for number, wording in new)
    numbers.update((wording, number) for number, wording in new)
    kept = [row for row in rows if row.wording in numbers]
    database.execute("DELETE FROM rows WHERE source = ?", (source,))
    database.executemany(
        "INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((source, numbers[r.wording], r.id, r.text, os.fsencode(r.path), *r[4:]) for r in kept),
    )
    told = [(row.id, *row[5:-1]) for row in kept if row.reviewed]
    version = f"{len(told)}-{zlib.crc32(ascii(told).encode()):08x}"
    watched = os.fsencode("\0".join(paths))
    database.execute("REPLACE INTO sources VALUES (?, ?, ?, ?)", (source, watched, stamp, version))
    database.execute("COMMIT")
