"""What all panes share: a title, a filter, a list, and perhaps a tree beside it."""

from collections.abc import Hashable, Iterable, Sequence
from enum import Enum, auto
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message as Notice
from textual.strip import Strip

from ustht_tui.commands.actions import Action
from ustht_tui.messages import Message, say
from ustht_tui.text.display import fold
from ustht_tui.tui import styled
from ustht_tui.tui.panes.view import View
from ustht_tui.tui.sizes import SLIM_BELOW
from ustht_tui.tui.widgets.joined import Joined
from ustht_tui.tui.widgets.lines import StyledOnce
from ustht_tui.tui.widgets.rows import Heading, Rows

T = TypeVar("T")


class Feed(Enum):
    """A body of data that `tui/sync/` keeps current. A pane is reloaded when one of its feeds changes."""

    STORE = auto()
    CHANGES = auto()  # the edits that wait for a verdict
    LIBRARY = auto()
    AGENTS = auto()  # their conversations and hooks


class Group(NamedTuple, Generic[T]):
    """Rows under one heading; with an empty title, under none."""

    title: str
    items: list[T]


class Branch(NamedTuple):
    """A row of a pane's tree."""

    name: str
    label: str
    size: int | None  # None while it is being read
    sign: str = ""  # shown before the size
    retired: bool = False


class _Filtered(NamedTuple, Generic[T]):
    """What a filter found in one group."""

    members: list[T]
    query: str
    found: list[T]


class Pane(Horizontal, StyledOnce, Generic[T]):
    """A titled list of items of type T. Each row of `PANES` in `commands/actions.py` names a subclass."""

    feeds: ClassVar[tuple[Feed, ...]] = ()
    has_tree: ClassVar[bool] = False
    wraps: ClassVar[bool] = False  # whether `draw` uses the lines that `rows.max_lines` allows

    class Retitled(Notice):
        """Posted when its title has changed."""

    def __init__(self, view: View, name: str) -> None:
        super().__init__(id=name)
        self.view = view
        self.kind = name  # as in its row of `PANES`
        self.rows: Rows[T] = Rows(self.draw, self.identity)
        self.branches: Rows[Branch] | None = None
        if self.has_tree:
            self.branches = Rows(_draw_branch, lambda branch: branch.name, "tree")
        self.on_tree = False  # whether the keys move in the tree, not in the list
        self.filter = ""
        self.slipped: T | None = None  # what was under the cursor until someone else took it away
        self._filtered: dict[int, _Filtered[T]] = {}  # by the `id` of each group's list
        self._shown_count = 0
        self._title = Content()

    # What a subclass must supply

    def groups(self) -> Iterable[Group[T]]:
        """The items to list, before filtering."""
        raise NotImplementedError

    def identity(self, item: T) -> Hashable:
        """A value that is equal for an item before and after a reload, so that cursor and marks stay on it."""
        raise NotImplementedError

    def matching(self, items: list[T], term: str) -> list[T]:
        """The items that match one case-folded word of the filter."""
        raise NotImplementedError

    def draw(self, item: T, width: int) -> Text:
        """The item's line in the list."""
        raise NotImplementedError

    def describe(self) -> list[RenderableType]:
        """What the detail shows for the cursor's place."""
        raise NotImplementedError

    def summary(self) -> str:
        """The counts that follow the pane's name in its title."""
        raise NotImplementedError

    def advice(self) -> Message:
        """What an empty list says."""
        raise NotImplementedError

    # What a subclass may change

    @property
    def scope(self) -> str:
        """The name that decides which actions the keys stand for just now; see `Action.scopes`."""
        return self.kind

    @property
    def wants_tall_detail(self) -> bool:
        """Whether the detail should get more lines where it lies below the panes."""
        return False

    @property
    def is_companion(self) -> bool:
        """Whether it stays open together with the inbox in a narrow terminal, where other panes are put away."""
        return False

    async def load(self) -> None:
        """Wait for its data, when a key has given it the focus."""

    def list_branches(self) -> list[Branch]:
        """The rows of its tree, if it `has_tree`."""
        return []

    def branch_of(self, target: object) -> str | None:
        """The branch that lists an entry or item; "" if this pane lists it without a tree, None if it doesn't."""
        return None

    def name_of(self, item: T) -> str:
        """What a message calls the item."""
        return self.draw(item, self.size.width).plain.strip()

    def hint_for(self, action: Action) -> Message | None:
        """What the footer calls an action; None if it is of no use for the item under the cursor."""
        return action.short_label

    def label_for(self, action: Action) -> Message | None:
        """What the help calls an action; None if it is of no use for the item under the cursor."""
        return action.label

    # The same in all panes

    def compose(self) -> ComposeResult:
        if self.branches:
            yield self.branches
        yield self.rows

    def render_line(self, y: int) -> Strip:
        """A blank, since its lists cover all but its border. Textual's own blanks are slow to draw."""
        return Strip.blank(self.line_width, self.base_style)

    @property
    def branch(self) -> str:
        """The name of the tree's open branch; empty if there is none."""
        if self.branches and self.branches.current:
            return self.branches.current.name
        return ""

    @property
    def active_rows(self) -> Rows[Any]:
        """The tree or the list, whichever the keys move in."""
        if self.on_tree and self.branches:
            return self.branches
        return self.rows

    def reload(self, *, reread: bool = True) -> bool:
        """List the items again. Returns whether the cursor is still on the same item.

        `reread=False` promises that the items are the same objects as before, as when only the filter changed.
        """
        if self.branches:
            self.branches.set_items(list(self.list_branches()))
        parts: list[Sequence[T | Heading]] = []
        earlier = self._filtered
        self._filtered = {}
        self._shown_count = 0
        for group in self.groups():
            shown = self._apply_filter(group.items, earlier.get(id(group.items)))
            if not shown:
                continue
            if group.title:
                parts.append([Heading(group.title)])
            parts.append(shown)
            self._shown_count += len(shown)
        if self.filter:
            self.rows.empty = say("app.filter_empty", filter=self.filter)
        else:
            self.rows.empty = str(self.advice())
        kept_cursor = self.rows.set_items(Joined(parts), reread=reread)
        self.set_class(self._is_empty(), "-empty")
        self.retitle()
        return kept_cursor

    def _is_empty(self) -> bool:
        """Whether it has nothing to show. Then it gives up its height to the others, unless it is focused."""
        if self._shown_count or self.filter or not self.view.store_sync.loaded:
            return False
        return not self.branches or all(branch.size == 0 for branch in self.branches.choices())

    def _apply_filter(self, members: list[T], earlier: _Filtered[T] | None) -> list[T]:
        """The members that match the filter. If it only grew since `earlier`, just that result is searched."""
        query = fold(self.filter)
        if not query.strip():
            return members
        if not (earlier and earlier.members is members and query.startswith(earlier.query)):
            earlier = _Filtered(members, "", members)
        found = earlier.found
        if query != earlier.query:
            for term in query.split():
                found = self.matching(found, term)
        self._filtered[id(members)] = _Filtered(members, query, found)
        return found

    def retitle(self) -> None:
        """Update the title: key, name, summary, filter and the number of marks."""
        name = say(f"app.{self.kind}")
        parts = [f"{self.view.keymap.label(self.kind)} {name}", self.summary()]
        if self._hides_tree and self.branches and self.branches.current:
            parts.insert(1, f"{self.view.keymap.label('left')} ‹ {self.branches.current.label.strip()}")
        if self.filter:
            parts.append(f"/{self.filter} ({self._shown_count})")
        if self.rows.marked:
            parts.append(say("app.marked", count=len(self.rows.marked)))
        title = Content(styled.line(styled.dotted(*parts)).plain)
        if title != self._title:
            self._title = title
            self.border_title = title
            self.post_message(self.Retitled())

    @property
    def _hides_tree(self) -> bool:
        """Whether the list has the whole width, because there is little and the keys move in the list."""
        return not self.on_tree and self.view.size.width < SLIM_BELOW

    def activate(self, active: bool) -> None:
        """Draw it as focused, or as not."""
        self.set_class(active, "-active")
        if self.branches:
            self.branches.display = not self._hides_tree
            self.retitle()
        for rows in self.query(Rows):
            rows.active = active and rows is self.active_rows
            rows.redraw()

    def step(self, action: str) -> None:
        """Carry out a movement action. `left` and `right` go between the tree and the list."""
        self.slipped = None
        if action in ("left", "right"):
            self.on_tree = self.has_tree and action == "left"
            self.activate(True)
        elif self.active_rows.step(action) and self.on_tree:
            self.open_branch()

    def open_branch(self, name: str | None = None) -> None:
        """List this branch from its top; without a name, the one under the tree's cursor."""
        if name is not None and self.branches:
            self.branches.go_to(Branch(name, "", None))
        self.rows.cursor = 0
        self.rows.items = []
        self.clear_marks()
        self.reload()

    def clear_marks(self) -> None:
        self.rows.marked = set()
        self.rows.range_start = None
        self.rows.redraw()

    def jump_to(self, item: T, branch: str | None = None) -> bool:
        """Clear the filter, and put the cursor on the item. Returns whether it is listed."""
        self.filter = ""
        self.on_tree = False
        self.slipped = None
        self.open_branch(branch)
        return self.rows.go_to(item)


def _draw_branch(branch: Branch, width: int) -> Text:
    """A row of the tree: its label, and at the right its sign and its number of items."""
    size = "…" if branch.size is None else f"{branch.size:,}"
    count = Text.assemble((branch.sign, "warning"), (size, "muted"))
    label = styled.line(branch.label, "retired" if branch.retired else "")
    return styled.columns(label, count, width)
