"""The library's pane: drafts, cards, memory, skills and rules."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.actions import LIBRARY
from ustht_tui.library.answers import is_hint
from ustht_tui.library.kinds import KINDS
from ustht_tui.messages import Message, say
from ustht_tui.text.display import fold
from ustht_tui.tui import styled
from ustht_tui.tui.panes import describe
from ustht_tui.tui.panes.base import Branch, Feed, Group, Pane
from ustht_tui.tui.panes.view import View

if TYPE_CHECKING:
    from ustht_tui.library.item import Item, Listing


def _group(item: Item) -> str:
    """The heading under which an item is listed. Another project's items stand under its name."""
    project = item.fields.get("project")
    if project:
        return f"@{project}"
    return KINDS[item.source].group_title(item) or say("app.no_type")


class LibraryPane(Pane["Item"]):
    """The items of the source that is chosen in its tree."""

    feeds = (Feed.LIBRARY,)
    has_tree = True

    def __init__(self, view: View, name: str) -> None:
        super().__init__(view, name)
        self.on_tree = True

    @property
    def wants_tall_detail(self) -> bool:
        return True

    async def load(self) -> None:
        await self.view.library_sync.ready()

    def identity(self, item: Item) -> Hashable:
        return (item.source, item.id)

    def name_of(self, item: Item) -> str:
        return item.name

    def branch_of(self, target: object) -> str | None:
        from ustht_tui.library.item import Item  # after the first paint

        return target.source if isinstance(target, Item) else None

    @property
    def scope(self) -> str:
        return self.branch or LIBRARY[0]

    @property
    def listing(self) -> Listing | None:
        return self.view.library_sync.listings.get(self.scope)

    def list_branches(self) -> list[Branch]:
        branches = []
        for name in LIBRARY:
            listing = self.view.library_sync.listings.get(name)
            owners = [listing.problems, *(item.problems for item in listing.items)] if listing else []
            to_mend = sum(not all(map(is_hint, problems)) for problems in owners)
            sign = f"!{to_mend}/" if to_mend else ""
            branches.append(Branch(name, say(f"app.{name}"), len(listing.items) if listing else None, sign))
        return branches

    def groups(self) -> Iterable[Group[Item]]:
        shown = [*self.listing.items, *self.listing.aside] if self.listing else []
        for title, items in groupby(shown, _group):
            yield Group(title, list(items))

    def matching(self, items: list[Item], term: str) -> list[Item]:
        return [
            item for item in items if term in fold(f"{item.id} {item.name} {item.description} {item.type}")
        ]

    def draw(self, item: Item, width: int) -> Text:
        severities = {problem.severity for problem in item.problems if not is_hint(problem)}
        sign = Text("✗", "error") if "error" in severities else Text("!" if severities else " ", "warning")
        about = styled.line(
            f"  {item.description}" if KINDS[item.source].row_shows_description else "", "muted"
        )
        archived = "strike" if item.type == "archived" else ""
        return styled.columns(
            Text.assemble(styled.line(item.name or item.id, archived), about),
            Text.assemble(styled.line(item.badge, "muted"), " ", sign),
            width,
        )

    def describe(self) -> list[RenderableType]:
        if self.rows.current and not self.on_tree:
            return describe.item(self.view, self.rows.current)
        return describe.source(self.view, self.scope, self.listing) if self.listing else []

    def summary(self) -> str:
        listings = self.view.library_sync.listings
        counts = [
            say(f"app.count_{name}", count=len(found.items))
            for name, found in listings.items()
            if found.items
        ]
        return " · ".join(counts[:3])

    def advice(self) -> Message:
        if self.listing is None:
            return Message("app.loading")
        return Message(f"app.{self.scope}_empty", new=self.view.keymap.label("new"))
