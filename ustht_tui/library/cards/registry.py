"""The registry: the public index of a library, which can always be rebuilt from its cards.

That is why it is written as "derived": if it has changed again, an undo skips it instead of refusing.
"""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.cards.card import Card
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.table import Rows, Table
from ustht_tui.messages import Message, Problem, Refusal

_COLUMNS = ("title", "summary", "status", "public_url")
_OPTIONAL_COLUMNS = ("type", "summary_zh", "last_verified")  # kept up to date only in a row that has them
_ABSOLUTE_URL_STARTS = ("http://", "https://", "/")


def read_table(document: Document) -> Table:
    """Parse a `registry.json` into rows by card id."""
    return Table(document, columns=_COLUMNS, new_as_list=True)


class Registry:
    """A library's `registry.json`, with one row for each card that isn't hidden."""

    def __init__(self, library: CardLibrary) -> None:
        self.library = library
        self.table = read_table(library.read(library.registry))
        self._url_prefix = self._usual_url_prefix()

    def _usual_url_prefix(self) -> str:
        """What the other cards' URLs start with; failing that, a URL relative to the registry's own."""
        prefixes = []
        for id, row in self.table.rows.items():
            url = _absolute_url(row)
            if url.endswith(f"/{id}.md"):
                prefixes.append(url.removesuffix(f"{id}.md"))
        if prefixes:
            return min(prefixes, key=len)
        return "cards/" if self.library.nested else ""

    def _row(self, card: Card) -> dict[str, Any]:
        """A card's row, brought up to date. Keys that we don't know stay."""
        old = self.table.rows.get(card.id, {})
        relative_url = quote(card.path.relative_to(self.library.folder).as_posix(), errors="replace")
        row = dict(old)
        if self.table.as_list or not old:
            row["id"] = card.id
        row.update(
            title=card.title,
            summary=card.description,
            tags=_tags_in_style_of(old.get("tags"), card.listed("tags")),
            status=card.status,
            context_cost=card.field("context_cost"),
            produces=card.field("produces"),
            public_url=_absolute_url(old) or self._url_prefix + relative_url,
        )
        for name in _OPTIONAL_COLUMNS:
            if name in old and card.field(name):
                row[name] = card.field(name)
        return row

    def rows_for(self, cards: Iterable[Card]) -> Rows:
        """The rows that these cards should have. Rows keep their order, and an unreadable card keeps its row."""
        old = self.table.rows
        new: Rows = {}
        for card in cards:
            if card.head.present and not card.is_hidden:
                new.setdefault(card.id, self._row(card))
            elif not card.head.present and card.id in old:
                new.setdefault(card.id, old[card.id])
        order = [id for id in old if id in new] + sorted(id for id in new if id not in old)
        if list(old) == sorted(old):
            order.sort()
        return {id: new[id] for id in order}

    def rebuild(self, plan: Plan, cards: Iterable[Card]) -> None:
        """Plan to make the registry list exactly these cards. Refuses if the repository generates its own."""
        if self.library.builds_registry:
            raise Refusal("cards.own_registry")
        self.library.guard(self.library.registry)
        self.table.write(plan, self.rows_for(cards), "derived")

    def update_rows(self, plan: Plan, changed: Iterable[Card]) -> None:
        """Plan to update these cards' rows, if they have any. A registry that we can't edit gets a notice."""
        if self.library.builds_registry:
            plan.notices.append(Message("cards.own_registry_edit"))
            return
        if self.table.problem:
            plan.notices.append(Message("cards.registry_left", cause=self.table.problem.message))
            return
        updated = {card.id: self._row(card) for card in changed if card.id in self.table.rows}
        if updated:
            self.library.guard(self.library.registry)
            self.table.write(plan, self.table.rows | updated, "derived")

    def differences(self, cards: list[Card]) -> list[Problem]:
        """A problem for each row that is missing, out of date or left over."""
        if self.table.problem:
            return [self.table.problem]
        if self.library.builds_registry:
            return [Problem("warning", Message("cards.own_registry"), self.library.root)]
        old = self.table.rows
        new = self.rows_for(cards)
        found = [
            *(Message("cards.registry_lacks", id=id) for id in new if id not in old),
            *(Message("cards.registry_differs", id=id) for id in new if id in old and old[id] != new[id]),
            *(Message("cards.registry_extra", id=id) for id in old if id not in new),
        ]
        return [Problem("error", message, self.library.registry) for message in found]


def _absolute_url(row: dict[str, Any]) -> str:
    """A row's `public_url`, or "" if it is missing or relative."""
    url = row.get("public_url")
    if isinstance(url, str) and url.startswith(_ABSOLUTE_URL_STARTS):
        return url
    return ""


def _tags_in_style_of(old: object, tags: list[str]) -> list[str] | str:
    """The tags as a list, or separated by commas if the old value was. Unchanged ones keep their spacing."""
    if not isinstance(old, str):
        return tags
    if [tag.strip() for tag in old.split(",")] == tags:
        return old
    return ",".join(tags)
