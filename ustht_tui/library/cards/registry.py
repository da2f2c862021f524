"""The registry: the public index of a library, which can always be rebuilt from its cards."""

from collections import Counter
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


def read_table(document: Document) -> Table:
    return Table(document, columns=_COLUMNS, new_as_list=True)


class Registry:
    def __init__(self, library: CardLibrary) -> None:
        self.library = library
        self.table = read_table(library.read(library.registry))
        self._address = self._usual_address()

    def _usual_address(self) -> str:
        """What the other cards' URLs start with; failing that, a URL relative to the registry's own."""
        prefixes = Counter(
            url.removesuffix(f"{id}.md")
            for id, row in self.table.rows.items()
            if isinstance(url := row.get("public_url"), str) and url.endswith(f"/{id}.md")
            if url.startswith(("http://", "https://", "/"))
        )
        return min(prefixes, key=len) if prefixes else "cards/" if self.library.nested else ""

    def _entry(self, card: Card) -> dict[str, Any]:
        old = self.table.rows.get(card.id, {})
        tags: list[str] | str = card.listed("tags")
        if isinstance(old.get("tags"), str):
            tags = old["tags"] if [tag.strip() for tag in old["tags"].split(",")] == tags else ",".join(tags)
        place = quote(card.path.relative_to(self.library.folder).as_posix(), errors="replace")
        address = old.get("public_url")
        absolute = isinstance(address, str) and address.startswith(("http://", "https://", "/"))
        copied = {name: card.field(name) for name in ("type", "summary_zh", "last_verified") if name in old}
        return {
            **old,
            **({"id": card.id} if self.table.as_list or not old else {}),
            "title": card.title,
            "summary": card.description,
            "tags": tags,
            "status": card.status,
            "context_cost": card.field("context_cost"),
            "produces": card.field("produces"),
            "public_url": address if absolute else self._address + place,
            **{name: value for name, value in copied.items() if value},
        }

    def rows_for(self, cards: Iterable[Card]) -> Rows:
        """Entries keep their order, and a card that can't be read for now keeps its entry."""
        old, new = self.table.rows, Rows()
        for card in cards:
            if card.head.present and not card.is_hidden:
                new.setdefault(card.id, self._entry(card))
            elif not card.head.present and card.id in old:
                new.setdefault(card.id, old[card.id])
        order = [id for id in old if id in new] + sorted(id for id in new if id not in old)
        return {id: new[id] for id in (sorted(order) if list(old) == sorted(old) else order)}

    def rebuild(self, plan: Plan, cards: Iterable[Card]) -> None:
        if self.library.builds_registry:
            raise Refusal("cards.own_registry")
        self.library.guard(self.library.registry)
        self.table.write(plan, self.rows_for(cards), "derived")

    def follow(self, plan: Plan, changed: Iterable[Card]) -> None:
        """Update these cards' entries, if they have any."""
        if self.library.builds_registry:
            plan.notices.append(Message("cards.own_registry_edit"))
        elif self.table.problem:
            plan.notices.append(Message("cards.registry_left", cause=self.table.problem.message))
        elif entries := {card.id: self._entry(card) for card in changed if card.id in self.table.rows}:
            self.library.guard(self.library.registry)
            self.table.write(plan, {**self.table.rows, **entries}, "derived")

    def differences(self, cards: list[Card]) -> list[Problem]:
        if self.table.problem:
            return [self.table.problem]
        if self.library.builds_registry:
            return [Problem("warning", Message("cards.own_registry"), self.library.root)]
        old, new = self.table.rows, self.rows_for(cards)
        found = [
            *(Message("cards.registry_lacks", id=id) for id in new if id not in old),
            *(Message("cards.registry_differs", id=id) for id in new if id in old and old[id] != new[id]),
            *(Message("cards.registry_extra", id=id) for id in old if id not in new),
        ]
        return [Problem("error", message, self.library.registry) for message in found]
