"""Entries as JSON items and as lines of text."""

from collections.abc import Container, Iterator, Sequence
from typing import Any

from ustht_tui.commands.result import Result
from ustht_tui.messages import Message, Problem, say
from ustht_tui.store import lookup, scope
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.shape import Shape
from ustht_tui.store.lookup import Ids
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import PERSONAL
from ustht_tui.text.invisible import has_invisible
from ustht_tui.text.secrets import has_secret


def named_entries(store: Store, named: Sequence[str | Entry]) -> list[Entry]:
    """Look entries up: by id from a shell, or as they stood on the screen."""
    shown = [entry for entry in named if isinstance(entry, Entry)]
    if shown:
        return lookup.current(store, shown)
    return lookup.find(store, list(map(str, named)))


def entry_item(store: Store, entry: Entry, ids: Ids, unreviewed: Container[Entry] = ()) -> dict[str, Any]:
    """An entry as JSON. A pending one has the dimension that approving would give it."""
    dimension = entry.dimension
    guessed = False
    if entry.status == "pending":
        route = store.router.route(entry)
        dimension = route.dimension
        guessed = bool(route.guessed)
    marks = entry.marks
    return {
        "id": ids.of(entry),
        "store": store.name,
        "text": entry.text,
        "date": entry.date,
        "time": entry.time,
        "dimension": dimension,
        "guessed": guessed,
        "status": entry.status,
        "reviewed": entry.status != "pending" and entry not in unreviewed,
        "state": marks.state,
        "source": marks.source,
        "superseded_by": marks.superseded_by,
        "original": marks.shape.original,
        "paths": list(marks.shape.paths),
        "until": marks.shape.until,
        "pinned": marks.shape.pinned,
        "guards": [{**one.to_json(), "description": scope.describe_guard(one)} for one in marks.shape.guards],
        "keywords": list(marks.shape.keywords),
        "expired": entry.is_expired,
        "secret": has_secret(entry.all_text),
        "invisible": has_invisible(entry.all_text),
        "path": str(entry.path),
        "line": entry.line,
    }


def item_line(item: dict[str, Any]) -> str:
    """An `entry_item` as text: id, time, labels and wording, with further lines indented."""
    when = " ".join(part for part in (item["date"], item["time"]) if part)
    labels = ", ".join(_labels(item))
    if labels:
        labels = f"[{labels}]"
    text = item["text"]
    if item["original"]:
        text += f"\n{say('shaping.original', what=item['original'])}"
    columns = (item["id"], when, labels, text.replace("\n", "\n    "))
    return "  ".join(column for column in columns if column)


def _labels(item: dict[str, Any]) -> Iterator[str]:
    """The labels of an entry's line: store, dimension (with `?` if guessed), status, scope and warnings."""
    if item["store"] == PERSONAL:
        yield say("personal.label")
    if item["dimension"] and item["guessed"]:
        yield f"{item['dimension']}?"
    elif item["dimension"]:
        yield item["dimension"]
    if item["status"] in ("deprecated", "superseded"):
        yield say(f"thoughts.status_{item['status']}")
    if item["state"]:
        yield say(f"thoughts.state_{item['state']}")
    if item["invisible"]:
        yield say("invisible.label")
    if item["paths"] or item["until"]:
        yield scope.note(Shape(None, item["paths"], item["until"]))
    if item["pinned"]:
        yield say("room.pinned_label")
    for guard in item["guards"]:
        yield str(guard["description"])
    if item["expired"]:
        yield say("shaping.expired_label")
    if not item["reviewed"] and item["status"] != "pending":
        yield say("reviewed.label")


def expiry_notices(store: Store) -> list[Message]:
    """A notice of how many entries have expired, if any has."""
    expired = store.expired()
    if not expired:
        return []
    return [Message("shaping.expired_count", count=len(expired))]


def listing(
    store: Store,
    entries: Sequence[Entry],
    empty: str,
    problems: Sequence[Problem] = (),
    unreviewed: Container[Entry] = (),
) -> Result:
    """List entries. `empty` is the code of the message for when there are none."""
    dates = {entry.date for entry in entries}
    ids = Ids(entry for entry in store.entries() if entry.date in dates)
    items = [entry_item(store, entry, ids, unreviewed) for entry in entries]
    result = Result(map(item_line, items), items=items)
    if not items:
        result.lines = [Message(empty)]
    return result.with_problems(problems, store.root.parent)
