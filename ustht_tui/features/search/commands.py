"""`search`"""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command, positive
from ustht_tui.features.library.reading import readers_settings
from ustht_tui.features.search.search import passages_of, search
from ustht_tui.files.diff import short_path
from ustht_tui.library.item import Item
from ustht_tui.library.kinds import KINDS
from ustht_tui.library.loading import load_listing
from ustht_tui.messages import Problem, Refusal, say
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.stamps import find_date
from ustht_tui.text.query import Query


def day(typed: str) -> str:
    if (found := find_date(typed.strip())) is None or not found.date or found.rest:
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
        choices=("inbox", "mdbase", "ignored", *KINDS),
    ),
    arg("--limit", help="upkeep.limit", metavar="N", type=positive),
    arg("--since", help="upkeep.since", metavar="DATE", type=day),
    arg("--until", help="upkeep.until", metavar="DATE", type=day),
)
def search_everywhere(session: Session, arguments: Namespace) -> Result:
    if not (query := " ".join(arguments.query).strip()):
        raise UsageError("cli.missing", names="QUERY", command="ustht search")
    wanted = arguments.source or ("inbox", "mdbase", "ignored", *KINDS)
    store = session.read_store() if session.store.exists else None
    library, problems = _library(session, wanted)
    items: list[dict[str, Any]] = []
    for source, id_, text, path, line, target in search(query, store.entries() if store else [], library):
        status = target.status if isinstance(target, Entry) else None
        date = (
            target.date
            if isinstance(target, Entry)
            else target.fields.get("date") or target.fields.get("last_verified")
        )
        if source in wanted and _is_within(date, arguments):
            items.append(
                {"source": source, "id": id_, "text": text, "status": status, "path": path, "line": line}
            )
    words = Query(query)
    for _, text, path, line, date in passages_of(store) if store and "mdbase" in wanted else ():
        if words.matches(text) and _is_within(date, arguments):
            items.append(
                {"source": "mdbase", "id": None, "text": text, "status": None, "path": path, "line": line}
            )
    shown = items[: arguments.limit]
    lines = [_hit_line(item, session) for item in shown] or [say("upkeep.no_match", query=query)]
    result = Result(lines, items=shown, data={"query": query, "total": len(items)})
    if len(shown) < len(items):
        result.remarks.append(say("upkeep.more_hits", shown=len(shown), total=len(items)))
    problems += [problem for problem in (store.problems() if store else ()) if problem.severity == "error"]
    return result.with_problems(problems, session.project)


def _is_within(date: str | None, arguments: Namespace) -> bool:
    """Both days count. What has no date is in no period."""
    if not (arguments.since or arguments.until):
        return True
    return bool(date) and bool((arguments.since or "") <= str(date)[:10] <= (arguments.until or "9"))


def _library(session: Session, wanted: Sequence[str]) -> tuple[list[Item], list[Problem]]:
    """A source that can't be read is reported, and the others are still searched."""
    items, problems = [], []
    with readers_settings(session) as settings:
        for source in KINDS:
            try:
                items += load_listing(source, settings).items if source in wanted else []
            except Refusal as refusal:
                problems.append(Problem("warning", refusal.message))
    return items, problems


def _hit_line(item: dict[str, Any], session: Session) -> str:
    retired = item["status"] in ("deprecated", "superseded")
    label = ", ".join([item["source"], *([say(f"thoughts.status_{item['status']}")] if retired else [])])
    text = item["text"].replace("\n", "\n    ")
    return f"{item['id'] or '-'}  [{label}]  {text}  ({short_path(item['path'], session.project)}:{item['line']})"
