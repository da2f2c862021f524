"""Reading what may be recalled from the files. Imported only when they have changed."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.config.places import ledger_path, personal_link, project_state, waiting_root
from ustht_tui.config.settings import Settings
from ustht_tui.features.recall.stamps import folders_below
from ustht_tui.files.document import checksum_of_file
from ustht_tui.library.loading import load_listing
from ustht_tui.messages import Refusal
from ustht_tui.review.mdbase.look import Look
from ustht_tui.review.mdbase.reviewer import Reviewer
from ustht_tui.store.brief import told_text
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.layout import ATTRIBUTES, DEFINE, TRAILS
from ustht_tui.store.locate import personal_store, store_in
from ustht_tui.store.lookup import Ids
from ustht_tui.store.merging.conflicts import is_unsound
from ustht_tui.store.ranks import rank_of
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import FOLDER
from ustht_tui.store.topics import topics_of
from ustht_tui.store.waiting_place import owner_of
from ustht_tui.text.guard import Guard
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.secrets import for_agents, is_withheld

if TYPE_CHECKING:
    from ustht_tui.library.item import Item

_LIBRARY_DEPTH = 3
_MAX_BODY = 20_000
_SURROGATE = re.compile("[\ud800-\udfff]")  # stands for a byte that could not be read; SQLite refuses it


class Row(NamedTuple):
    """An entry or a library item, as the index holds it."""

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
    rank: int | None = None  # in a brief
    personal: bool = False
    reviewed: bool = True
    guards: tuple[Guard, ...] = ()
    keywords: tuple[str, ...] = ()  # they are in the wording too

    @property
    def details(self) -> tuple[str | int | None, ...]:
        """What an agent may be told besides the text, in the order of the index's columns."""
        return (
            self.dimension,
            self.date,
            self.topic,
            self.state,
            self.imported_from,
            self.told,
            self.paths,
            self.rank,
            self.personal,
        )


class Gathered(NamedTuple):
    rows: list[Row]
    paths: list[str]  # whose change would outdate them
    ledgers: tuple[str | None, ...] = ()  # for mdbase, the checksums of the ledgers that they agree with


def gather(source: str, settings: Settings, *, write: bool) -> Gathered:
    """Read one source of the settings' project. `write` lets the review ledger be brought up to date."""
    if source == "mdbase":
        return _gather_mdbase(settings, write)
    try:
        listing = load_listing(source, settings)
    except Refusal:
        return Gathered([], [])
    rows = [_item_row(item) for item in listing.items if _is_live(item)]
    readable = [row for row in rows if not _SURROGATE.search(row.wording + row.id)]
    paths = []
    for top in listing.watched:
        paths += folders_below(top, _LIBRARY_DEPTH)
    for item in listing.items:
        paths += [str(item.path), str(item.path.parent)]
    return Gathered(readable, list(dict.fromkeys(paths)))


def _gather_mdbase(settings: Settings, write: bool) -> Gathered:
    """The rows of both stores, and every path whose change could alter them."""
    personal = personal_store()  # the session's may belong to another thread
    store = store_in(settings.project, personal, left_out=settings.store_left_out)
    own = Gathered([], [], (None,))
    if store is not personal:
        own = _gather_store(store, write, store)
    if store.is_waiting:  # until a `.ustht/` arrives, or it is switched on again beside one
        behind = [store.project / FOLDER, store.root / DEFINE, ledger_path(store.review_state)]
        unused_ledger = checksum_of_file(ledger_path(project_state(store.project)))
        own = Gathered(own.rows, [*own.paths, *map(str, behind)], (unused_ledger,))
    else:
        own_switch = waiting_root(owner_of(store.project)) / DEFINE
        own = Gathered(own.rows, [*own.paths, str(own_switch)], own.ledgers)
    link = str(personal_link())  # it may come to be, or to lead elsewhere
    if not personal.exists:
        return Gathered(own.rows, [*own.paths, link], own.ledgers)
    everywhere = _gather_store(personal, write, store if store.exists else personal)
    paths = [*own.paths, *everywhere.paths, link, str(personal.root / DEFINE)]
    return Gathered(_each_once(own.rows, everywhere.rows), paths, own.ledgers + everywhere.ledgers)


def _each_once(own: list[Row], personal: list[Row]) -> list[Row]:
    """Both stores' rows. A rule that both have is the personal one, with what the project's adds to how it is told."""
    places = {_as_rule(row): place for place, row in enumerate(personal) if row.reviewed}
    if not places:
        return own + personal
    rows = []
    for row in own:
        place = places.get(_as_rule(row))
        if place is None or not row.reviewed:
            rows.append(row)
            continue
        twin = personal[place]
        rank = min(twin.rank or 0, row.rank or 0)
        imported_from = row.imported_from or twin.imported_from
        guards = tuple(dict.fromkeys(twin.guards + row.guards))
        personal[place] = twin._replace(rank=rank, imported_from=imported_from, guards=guards)
        if row.keywords and not twin.keywords:
            personal[place] = personal[place]._replace(wording=row.wording, keywords=row.keywords)
    return rows + personal


def _as_rule(row: Row) -> object:
    """A value that is equal for the same words, under the same heading, with the same scope."""
    scope = (row.told or "").removeprefix(row.text)
    return (identity_key(row.text), row.topic, scope)


def _gather_store(store: Store, write: bool, told_in: Store) -> Gathered:
    """The rows of one store, in the language of `told_in`. The personal one has none while it is switched off."""
    store.refresh()
    reviewer = Reviewer(store, write=write and store.exists)
    look = reviewer.look()
    paths = folders_below(store.root / "mdbase")
    paths += (f"{store.root}/{name}" for name in store.dimension_names())
    paths += (f"{store.root}/{name}" for name in (*TRAILS, ATTRIBUTES))  # these can retire an entry
    paths += map(str, reviewer.paths_behind(look))
    ledger = look.ledger.saved_checksum if store.exists else None  # without a store, none is saved
    is_off = store.is_personal and not (store.define.skill or look.skill_off_waits)
    rows = []
    if store.exists and not is_off:
        rows = list(_entry_rows(store, look, told_in.dialect.name))
    return Gathered(rows, paths, (ledger,))


def _entry_rows(store: Store, look: Look, language: str) -> Iterator[Row]:
    """The entries in force, with the reviewed wording of those that an unreviewed edit took out."""
    ids = Ids(store.entries())
    unreviewed, lifted = look.for_brief()
    lifted |= look.in_unreadable_files()
    topics = topics_of(store) | lifted
    entries = list(lifted)
    for file in store.dimension_files():
        if not is_unsound(file.document):
            entries += file.entries
    for entry in entries:
        if entry.in_force and not _SURROGATE.search(f"{entry.all_text}{entry.dimension}{topics.get(entry)}"):
            row = _entry_row(entry, ids.of(entry), topics.get(entry, ""), language)
            yield row._replace(personal=store.is_personal, reviewed=entry not in unreviewed)


def _entry_row(entry: Entry, id: str, topic: str, language: str) -> Row:
    """An entry's row. Its heading, original wording and keywords find it too, unless they must be kept from agents."""
    shape = entry.shape
    told_topic = for_agents(topic)
    wording = entry.text
    if topic and topic == told_topic:
        wording = f"{topic}\n{wording}"
    if shape.original and not is_withheld(shape.original):
        wording += f"\n{shape.original}"
    keywords = shape.keywords
    if keywords and is_withheld("\n".join((wording, *keywords))):
        keywords = ()
    if keywords:
        wording += "\n" + ", ".join(keywords)
    paths = "\n".join(shape.paths) or None
    if paths and is_withheld(paths):
        wording += f"\n{paths}"  # which keeps it out of the index
    return Row(
        wording=wording,
        id=id,
        text=entry.text,
        path=str(entry.path),
        line=entry.line,
        dimension=entry.dimension,
        date=entry.date,
        topic=told_topic,
        state=entry.marks.state,
        imported_from=entry.marks.source,
        told=told_text(entry, language) if shape.is_scoped else None,
        paths=paths,
        rank=int(rank_of(entry)),
        guards=shape.guards,
        keywords=keywords,
    )


def _is_live(item: "Item") -> bool:
    """Whether an agent could come to read this library item."""
    return item.fields.get("status") not in ("draft", "retired") and item.fields.get("loading") != "never"


def _item_row(item: "Item") -> Row:
    """A library item's row. Its name, description and tags are in the wording twice, to outweigh the body."""
    description = " ".join(item.description.split())
    about = ": ".join(dict.fromkeys(part for part in (item.name, description) if part))
    head = " ".join([about, *item.fields.get("tags", ())])
    return Row(f"{head}\n{head}\n{item.body[:_MAX_BODY]}", item.id, about, str(item.path), item.line)
