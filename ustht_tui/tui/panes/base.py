"""What all panes share: a title, a filter, a list, and perhaps a tree beside it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from ustht_tui.commands.actions import Action
from ustht_tui.messages import Message, say
from ustht_tui.text.display import fold
from ustht_tui.tui import styled
from ustht_tui.tui.panes.view import View
from ustht_tui.tui.widgets.joined import Joined
from ustht_tui.tui.widgets.rows import Heading, Rows

T = TypeVar("T")


class Group(NamedTuple, Generic[T]):
    title: str
    items: list[T]


class Branch(NamedTuple):
    """A row of a pane's tree."""

    name: str
    label: str
    size: int | None
    sign: str = ""
    retired: bool = False


class Pane(Horizontal, Generic[T]):
    def __init__(
        self, view: View, name: str, identity: Callable[[T], Hashable], *, tree: bool = False
    ) -> None:
        super().__init__(id=name)
        self.view, self.kind = view, name
        self.rows: Rows[T] = Rows(self.draw, identity)
        self.branches: Rows[Branch] | None = Rows(_draw_branch, lambda b: b.name, "tree") if tree else None
        self.on_tree = False
        self.filter = ""
        self.slipped: T | None = None  # what was under the cursor until someone else took it away
        self._matches: dict[int, tuple[list[T], str, list[T]]] = {}
        self._shown = 0
        self._title = Content()

    def compose(self) -> ComposeResult:
        if self.branches:
            yield self.branches
        yield self.rows

    @property
    def scope(self) -> str:
        return self.kind

    @property
    def branch(self) -> str:
        return self.branches.current.name if self.branches and self.branches.current else ""

    @property
    def active_rows(self) -> Rows[Any]:
        return self.branches if self.on_tree and self.branches else self.rows

    def hint_for(self, action: Action) -> Message | None:
        """What the footer calls it, if it is worth a place for the item under the cursor."""
        return action.short_label

    def list_branches(self) -> list[Branch]:
        return []

    def groups(self) -> Iterable[Group[T]]:
        raise NotImplementedError

    def matching(self, items: list[T], term: str) -> list[T]:
        raise NotImplementedError

    def draw(self, item: T, width: int) -> Text:
        raise NotImplementedError

    def describe(self) -> list[RenderableType]:
        raise NotImplementedError

    def summary(self) -> str:
        raise NotImplementedError

    def advice(self) -> Message:
        """What an empty list says."""
        raise NotImplementedError

    def reload(self, *, reread: bool = True) -> bool:
        """Returns whether the cursor is still on the same item."""
        if self.branches:
            self.branches.set_items(list(self.list_branches()))
        parts: list[Sequence[T | Heading]] = []
        earlier, self._matches, shown = self._matches, {}, 0
        for title, members in self.groups():
            if members := self._filtered(members, earlier):
                parts += [[Heading(title)], members] if title else [members]
                shown += len(members)
        no_match = Message("app.filter_empty", filter=self.filter)
        self.rows.empty = str(no_match if self.filter else self.advice())
        self._shown = shown
        kept = self.rows.set_items(Joined(parts), reread=reread)
        self.set_class(self._has_nothing(), "-empty")
        self.retitle()
        return kept

    def _has_nothing(self) -> bool:
        """Then it gives up its rows to the others, unless it is focused."""
        in_tree = any(branch.size != 0 for branch in self.branches.choices()) if self.branches else False
        return self.view.store_sync.loaded and not (self._shown or self.filter or in_tree)

    def _filtered(self, members: list[T], earlier: dict[int, tuple[list[T], str, list[T]]]) -> list[T]:
        """A longer filter only narrows what the shorter one found."""
        query = fold(self.filter)
        if not query.strip():
            return members
        source, asked, found = earlier.get(id(members), (None, "", members))
        if source is not members or not query.startswith(asked):
            asked, found = "", members
        for term in query.split() if asked != query else ():
            found = self.matching(found, term)
        self._matches[id(members)] = (members, query, found)
        return found

    def retitle(self) -> None:
        parts = [f"{self.view.keymap.label(self.kind)} {say(f'app.{self.kind}')}", self.summary()]
        parts.append(f"/{self.filter} ({self._shown})" if self.filter else "")
        parts.append(say("app.marked", count=len(self.rows.marked)) if self.rows.marked else "")
        title = Content(styled.line(" · ".join(filter(None, parts))).plain)
        if title != self._title:
            self._title = self.border_title = title

    def activate(self, active: bool) -> None:
        self.set_class(active, "-active")
        for rows in self.query(Rows):
            rows.active = active and rows is self.active_rows
            rows.redraw()

    def step(self, action: str) -> None:
        self.slipped = None
        if action in ("left", "right"):
            self.on_tree = bool(self.branches) and action == "left"
            self.activate(True)
        elif self.active_rows.step(action) and self.on_tree:
            self.open_branch()

    def open_branch(self, name: str | None = None) -> None:
        if name is not None and self.branches:
            self.branches.go_to(Branch(name, "", None))
        self.rows.cursor, self.rows.items = 0, []
        self.clear_marks()
        self.reload()

    def clear_marks(self) -> None:
        self.rows.marked, self.rows.range_start = set(), None
        self.rows.redraw()

    def jump_to(self, item: T, branch: str | None = None) -> bool:
        self.filter, self.on_tree, self.slipped = "", False, None
        self.open_branch(branch)
        return self.rows.go_to(item)


def _draw_branch(branch: Branch, width: int) -> Text:
    size = "…" if branch.size is None else f"{branch.size:,}"
    count = Text.assemble((branch.sign, "warning"), (size, "muted"))
    return styled.columns(styled.line(branch.label, "retired" if branch.retired else ""), count, width)
