"""Reading what may be recalled from the files. Imported only when they have changed."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.library import sources
from ustht_tui.messages import Refusal
from ustht_tui.text.secrets import for_agents, is_withheld
from ustht_tui.thoughts.brief import told_text
from ustht_tui.thoughts.lookup import Ids
from ustht_tui.thoughts.merging.conflicts import is_unsound
from ustht_tui.thoughts.store import Store
from ustht_tui.thoughts.topics import topics_of
from ustht_tui.workspace.recall.stamps import folders_below

if TYPE_CHECKING:
    from ustht_tui.library.item import Item

_LIBRARY_DEPTH = 3
_MAX_BODY = 20_000
_SURROGATE = re.compile("[\ud800-\udfff]")  # stands for a byte that could not be read; SQLite refuses it


class Row(NamedTuple):
    wording: str  # all that it is found by
    id: str
    text: str
    path: str
    line: int
    dimension: str | None = None
    date: str | None = None
    topic: str = ""
    state: str | None = None
    imported_from: str | None = None
    told: str | None = None  # the text with its scope, if it has one
    paths: str | None = None  # globs, one a line


def gather(source: str, settings: Settings) -> tuple[list[Row], list[str]]:
    """The rows, and the paths whose change would outdate them."""
    if source == "mdbase":
        store = Store(settings.project)
        store.refresh()
        paths = [
            *folders_below(store.root / "mdbase"),
            *(f"{store.root}/{n}" for n in store.dimension_names()),
            *(
                f"{store.root}/{name}" for name in ("trail", ".gitattributes")
            ),  # a merge can retire an entry by these alone
        ]
        return list(_entries(store)), paths
    try:
        listing = sources.load(source, settings)
    except Refusal:
        return [], []
    rows = [
        row
        for row in map(_item, filter(_is_live, listing.items))
        if not _SURROGATE.search(row.wording + row.id)
    ]
    paths = [path for top in listing.watched for path in folders_below(top, _LIBRARY_DEPTH)]
    paths += (str(path) for item in listing.items for path in (item.path, item.path.parent))
    return rows, list(dict.fromkeys(paths))


def _entries(store: Store) -> Iterator[Row]:
    ids, topics = Ids(store.entries()), topics_of(store)
    for file in store.dimension_files():
        path = str(store.root / file.name)
        for entry in () if store.is_deprecated(file.dimension) or is_unsound(file.document) else file.entries:
            if entry.in_force and not _SURROGATE.search(
                f"{entry.all_text}{entry.dimension}{topics.get(entry)}"
            ):
                topic, marks = for_agents(topics[entry]) if entry in topics else "", entry.marks
                wording = f"{topic}\n{entry.text}" if topic and topic == topics[entry] else entry.text
                if marks.shape.original and not is_withheld(marks.shape.original):
                    wording += f"\n{marks.shape.original}"
                paths = "\n".join(marks.shape.paths) or None
                wording += f"\n{paths}" if paths and is_withheld(paths) else ""  # which keeps it out
                told = told_text(entry, store.dialect.name) if marks.shape.is_scoped else None
                place = (path, entry.line, entry.dimension, entry.date, topic)
                yield Row(wording, ids.of(entry), entry.text, *place, marks.state, marks.source, told, paths)


def _is_live(item: "Item") -> bool:
    return item.fields.get("status") not in ("draft", "retired") and item.fields.get("loading") != "never"


def _item(item: "Item") -> Row:
    about = ": ".join(dict.fromkeys(filter(None, (item.name, " ".join(item.description.split())))))
    head = " ".join([about, *item.fields.get("tags", ())])
    return Row(f"{head}\n{head}\n{item.body[:_MAX_BODY]}", item.id, about, str(item.path), item.line)
