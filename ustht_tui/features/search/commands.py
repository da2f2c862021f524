"""The `search` command."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command, positive
from ustht_tui.features.library.reading import readers_settings
from ustht_tui.features.search.search import Hit, matching_line, passages_of, search
from ustht_tui.files.diff import short_path
from ustht_tui.library.item import Item
from ustht_tui.library.kinds import KINDS
from ustht_tui.library.loading import load_listing
from ustht_tui.messages import Problem, Refusal, say
from ustht_tui.session.audience import note_left_out, reading_agent
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.stamps import find_date
from ustht_tui.store.store_files import PERSONAL
from ustht_tui.text.query import Query

_SOURCES = ("inbox", "mdbase", "ignored", *KINDS)


class _Row(NamedTuple):
    """One result. The field names are its JSON keys."""

    source: str
    id: str | None  # a passage has none
    text: str
    status: str | None  # only an entry has one
    path: Path
    line: int
    store: str | None = None  # the library has none


def day(typed: str) -> str:
    """The argument type of `--since` and `--until`: one date, which it returns as YYYY-MM-DD."""
    found = find_date(typed.strip())
    if found is None or not found.date or found.rest:
        raise ValueError(typed)
    return found.date


@command(
    "search",
    "upkeep.search",
    arg("query", help="upkeep.query", metavar="QUERY", nargs="+"),
    arg(
        "--source",
        help="upkeep.source",
        action="append",
        choices=_SOURCES,
    ),
    arg("--limit", help="upkeep.limit", metavar="N", type=positive),
    arg("--since", help="upkeep.since", metavar="DATE", type=day),
    arg("--until", help="upkeep.until", metavar="DATE", type=day),
)
def search_everywhere(session: Session, arguments: Namespace) -> Result:
    """List the entries and library items that match, best first, and then the passages of mdbase that do."""
    query = " ".join(arguments.query).strip()
    if not query:
        raise UsageError("cli.missing", names="QUERY", command="ustht search")
    wanted = arguments.source or _SOURCES
    stores = [part.read_store() for part in session.each_store() if part.store.exists]
    library, problems = _library(session, wanted)
    entries = [entry for store in stores for entry in store.entries()]
    rows = []
    for hit in search(query, entries, library):
        if hit.source not in wanted or not _is_within(_date_of(hit), arguments):
            continue
        if hit.source == "ignored" and reading_agent(session):
            note_left_out(session)
        elif isinstance(hit.target, Entry):
            name = session.store_of(hit.path).name
            rows.append(_Row(hit.source, hit.id, hit.text, hit.target.status, hit.path, hit.line, name))
        else:
            line = matching_line(hit.target, query)
            rows.append(_Row(hit.source, hit.id, hit.text, None, hit.path, line))
    words = Query(query)
    for store in stores:
        passages = passages_of(store) if "mdbase" in wanted else ()
        for passage in passages:
            if words.matches(passage.text) and _is_within(passage.date, arguments):
                rows.append(_Row("mdbase", None, passage.text, None, passage.path, passage.line, store.name))
        problems += [problem for problem in store.problems() if problem.severity == "error"]
    shown = rows[: arguments.limit]
    lines = [_line_of(row, session.project) for row in shown] or [say("upkeep.no_match", query=query)]
    result = Result(lines, items=[row._asdict() for row in shown], data={"query": query, "total": len(rows)})
    if len(shown) < len(rows):
        result.remarks.append(say("upkeep.more_hits", shown=len(shown), total=len(rows)))
    return result.with_problems(problems, session.project)


def _date_of(hit: Hit) -> str | None:
    if isinstance(hit.target, Entry):
        return hit.target.date
    return hit.target.fields.get("date") or hit.target.fields.get("last_verified")


def _is_within(date: str | None, arguments: Namespace) -> bool:
    """Whether a date is in the period from `--since` to `--until`, both included. What has no date is in no period."""
    if not (arguments.since or arguments.until):
        return True
    if not date:
        return False
    without_time = str(date)[: len("YYYY-MM-DD")]
    earliest = arguments.since or ""
    latest = arguments.until or "9"  # sorts after any date
    return earliest <= without_time <= latest


def _library(session: Session, wanted: Sequence[str]) -> tuple[list[Item], list[Problem]]:
    """The library's items of the wanted kinds. A kind that can't be read is a problem, and the others still load."""
    items = []
    problems = []
    with readers_settings(session) as settings:
        for source in KINDS:
            if source not in wanted:
                continue
            try:
                items += load_listing(source, settings).items
            except Refusal as refusal:
                problems.append(Problem("warning", refusal.message))
    return items, problems


def _line_of(row: _Row, project: Path) -> str:
    """A result as it is printed: `id  [source]  text  (path:line)`."""
    label = row.source
    if row.store == PERSONAL:
        label += ", " + say("personal.label")
    if row.status in ("deprecated", "superseded"):
        label += ", " + say(f"thoughts.status_{row.status}")
    text = row.text.removeprefix(f"{row.id}: ")  # a library item's begins with its name
    text = text.replace("\n", "\n    ")
    return f"{row.id or '-'}  [{label}]  {text}  ({short_path(row.path, project)}:{row.line})"
