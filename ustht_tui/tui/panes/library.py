"""The library's pane: drafts, cards, memory, skills and rules."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.actions import LIBRARY
from ustht_tui.library.kinds import KINDS
from ustht_tui.library.weight import is_hint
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


def _problem_sign(item: Item) -> Text:
    """One character for the worst of an item's problems. Hints don't count."""
    severities = {problem.severity for problem in item.problems if not is_hint(problem)}
    if "error" in severities:
        return Text("✗", "error")
    return Text("!" if severities else " ", "warning")


class LibraryPane(Pane["Item"]):
    """The items of the library kind that is chosen in its tree."""

    feeds = (Feed.LIBRARY,)
    has_tree = True

    def __init__(self, view: View, name: str) -> None:
        super().__init__(view, name)
        self.on_tree = True

    @property
    def wants_tall_detail(self) -> bool:
        return True

    async def load(self) -> None:
        """Wait until the library has been read."""
        await self.view.library_sync.ready()

    def identity(self, item: Item) -> Hashable:
        return (item.source, item.id)

    def name_of(self, item: Item) -> str:
        return item.name

    def branch_of(self, target: object) -> str | None:
        """The kind (cards, memory and so on) of a library item, which is its branch; None for anything else."""
        from ustht_tui.library.item import Item  # after the first paint

        return target.source if isinstance(target, Item) else None

    @property
    def scope(self) -> str:
        """The name of the kind that is open in the tree, or else of the first. It decides what the keys do."""
        return self.branch or LIBRARY[0]

    @property
    def listing(self) -> Listing | None:
        """The open kind's items and problems; None until they have been read."""
        return self.view.library_sync.listings.get(self.scope)

    def list_branches(self) -> list[Branch]:
        return [self._branch(name) for name in LIBRARY]

    def _branch(self, name: str) -> Branch:
        """A kind's row in the tree, with the number of its items, and of those that need mending."""
        title = say(f"app.{name}")
        listing = self.view.library_sync.listings.get(name)
        if listing is None:
            return Branch(name, title, None, "")
        problem_lists = [listing.problems, *(item.problems for item in listing.items)]
        to_mend = sum(not all(map(is_hint, problems)) for problems in problem_lists)
        sign = f"!{to_mend}/" if to_mend else ""
        return Branch(name, title, len(listing.items), sign)

    def groups(self) -> Iterable[Group[Item]]:
        """The open kind's items by heading, followed by those that agents are never given (`aside`)."""
        if self.listing is None:
            return
        for title, items in groupby([*self.listing.items, *self.listing.aside], _group):
            yield Group(title, list(items))

    def matching(self, items: list[Item], term: str) -> list[Item]:
        """The items that have the word in their id, name, description or type."""
        return [
            item for item in items if term in fold(f"{item.id} {item.name} {item.description} {item.type}")
        ]

    def draw(self, item: Item, width: int) -> Text:
        """An item's row: its name (struck out if archived), perhaps its description, its badge and its sign."""
        style = "strike" if item.type == "archived" else ""
        left = Text.assemble(styled.line(item.name or item.id, style))
        if KINDS[item.source].row_shows_description:
            left.append(styled.line(f"  {item.description}", "muted"))
        right = Text.assemble(styled.line(item.badge, "muted"), " ", _problem_sign(item))
        return styled.columns(left, right, width)

    def describe(self) -> list[RenderableType]:
        """The detail of the item under the cursor; of the whole kind if the cursor is in the tree or it is empty."""
        if self.rows.current and not self.on_tree:
            return describe.item(self.view, self.rows.current)
        if self.listing is None:
            return []
        return describe.source(self.view, self.scope, self.listing)

    def summary(self) -> str:
        """The item counts of the first three kinds that have any, for the title."""
        listings = self.view.library_sync.listings
        counts = [
            say(f"app.count_{name}", count=len(found.items))
            for name, found in listings.items()
            if found.items
        ]
        return " · ".join(counts[:3])

    def advice(self) -> Message:
        """What the empty list says: that it is loading, or how to add an item of this kind."""
        if self.listing is None:
            return Message("app.loading")
        return Message(f"app.{self.scope}_empty", new=self.view.keymap.label("new"))
