"""Entries as JSON items and as lines of text."""

from collections.abc import Container, Sequence
from typing import Any

from ustht_tui.commands.result import Result
from ustht_tui.messages import Message, Problem, say
from ustht_tui.store import lookup, scope
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.shape import Shape
from ustht_tui.store.lookup import Ids
from ustht_tui.store.store import Store
from ustht_tui.text.invisible import has_invisible
from ustht_tui.text.secrets import has_secret


def named_entries(store: Store, named: Sequence[str | Entry]) -> list[Entry]:
    """By id from a shell, or as they stood on the screen."""
    shown = [entry for entry in named if isinstance(entry, Entry)]
    return lookup.current(store, shown) if shown else lookup.find(store, list(map(str, named)))


def entry_item(store: Store, entry: Entry, ids: Ids, unreviewed: Container[Entry] = ()) -> dict[str, Any]:
    route = store.router.route(entry) if entry.status == "pending" else None
    marks = entry.marks
    return {
        "id": ids.of(entry),
        "text": entry.text,
        "date": entry.date,
        "time": entry.time,
        "dimension": route.dimension if route else entry.dimension,
        "guessed": bool(route and route.guessed),
        "status": entry.status,
        "reviewed": entry.status != "pending" and entry not in unreviewed,
        "state": marks.state,
        "source": marks.source,
        "superseded_by": marks.superseded_by,
        "original": marks.shape.original,
        "paths": list(marks.shape.paths),
        "until": marks.shape.until,
        "expired": entry.is_expired,
        "secret": has_secret(entry.all_text),
        "invisible": has_invisible(entry.all_text),
        "path": str(entry.path),
        "line": entry.line,
    }


def item_line(item: dict[str, Any]) -> str:
    when = " ".join(filter(None, (item["date"], item["time"])))
    dimension = item["dimension"] and item["dimension"] + "?" * item["guessed"]
    retired = item["status"] in ("deprecated", "superseded") and str(
        Message(f"thoughts.status_{item['status']}")
    )
    state = item["state"] and str(Message(f"thoughts.state_{item['state']}"))
    invisible = item["invisible"] and str(Message("invisible.label"))
    limits = scope.note(Shape(None, item["paths"], item["until"]))
    expired = item["expired"] and say("shaping.expired_label")
    waits = not item["reviewed"] and item["status"] != "pending" and say("reviewed.label")
    labels = ", ".join(
        label for label in (dimension, retired, state, invisible, limits, expired, waits) if label
    )
    text = item["text"] + (f"\n{say('shaping.original', what=item['original'])}" if item["original"] else "")
    return "  ".join(filter(None, (item["id"], when, labels and f"[{labels}]", text.replace("\n", "\n    "))))


def expiry_notices(store: Store) -> list[Message]:
    return [Message("shaping.expired_count", count=len(expired))] if (expired := store.expired()) else []


def listing(
    store: Store,
    entries: Sequence[Entry],
    empty: str,
    problems: Sequence[Problem] = (),
    unreviewed: Container[Entry] = (),
) -> Result:
    dates = {entry.date for entry in entries}
    ids = Ids(entry for entry in store.entries() if entry.date in dates)
    items = [entry_item(store, entry, ids, unreviewed) for entry in entries]
    result = Result(map(item_line, items) if items else [Message(empty)], items=items)
    return result.with_problems(problems, store.root.parent)
