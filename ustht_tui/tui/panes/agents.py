"""The Agents pane: the conversations above, and under them the timeline of the one that is open.

One more row above, the *setups*, lists below what is installed for each agent.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.messages import Message, say
from ustht_tui.text.display import fold
from ustht_tui.tui.panes.base import Branch, Feed, Group, Pane
from ustht_tui.tui.panes.view import View
from ustht_tui.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from ustht_tui.features.watching.roster import Listed
    from ustht_tui.tui.panes.timeline import Timeline

SETUPS = "setups"  # the name of that row, and its scope
_ROWS_ABOVE = 3  # of conversations, while the keys are elsewhere
_ROWS_ABOVE_ON_TREE = 6


class AgentsPane(Pane[Any]):
    """Its tree is the list of conversations. What draws a row is loaded after the first paint."""

    feeds = (Feed.AGENTS, Feed.STORE, Feed.CHANGES, Feed.LIBRARY)
    has_tree = True
    wraps = True

    def __init__(self, view: View, name: str) -> None:
        super().__init__(view, name)
        self.branches: Rows[Branch] = Rows(self._draw_branch, lambda branch: branch.name, "conversations")
        self.on_tree = True
        self._listed: dict[str, Listed] = {}
        self._is_chosen = False  # the person has moved in it, so what is open stays open

    @cached_property
    def timeline(self) -> Timeline:
        from ustht_tui.tui.panes.timeline import Timeline

        return Timeline(self.view)

    @property
    def conversation(self) -> Listed | None:
        """The one that is open."""
        return self._listed.get(self.branch)

    @property
    def scope(self) -> str:
        return SETUPS if self.branch == SETUPS else self.kind

    @property
    def is_companion(self) -> bool:
        return any(each.is_live for each in self._listed.values())

    async def load(self) -> None:
        """Read the setups again, and look for past conversations."""
        agents = self.view.agent_sync
        if agents:
            agents.read()
            await agents.conversations.read()
            await agents.conversations.read()  # the first chose which one to open
            self.run_worker(agents.conversations.read_past())

    def list_branches(self) -> list[Branch]:
        """The conversations. The setups stand after the live ones."""
        agents = self.view.agent_sync
        if agents is None:
            return []
        self._listed = {each.key: each for each in agents.conversations.listed}
        listed = list(filter(self._is_listed, self._listed.values()))
        branches = [Branch(each.key, self.timeline.name_of(each), None) for each in listed]
        place = next(
            (index for index, each in enumerate(listed) if not (each.depth or each.is_live)), len(listed)
        )
        branches.insert(place, Branch(SETUPS, say("app.setups"), None))
        return branches

    def _is_listed(self, listed: Listed) -> bool:
        """Subagents that have ended stand only under the conversation that the person has open."""
        if listed.is_live or not listed.depth:
            return True
        opened = self.conversation
        return self.has_class("-active") and opened is not None and opened.root == listed.root

    def _draw_branch(self, branch: Branch, width: int) -> Text:
        if branch.name == SETUPS:
            return self.timeline.draw_setups(width)
        return self.timeline.draw_conversation(self._listed[branch.name], width)

    def groups(self) -> Iterable[Group[Any]]:
        agents = self.view.agent_sync
        if agents is None:
            return []
        self._open_latest()
        if not (self.has_class("-active") or self.is_companion or self._is_chosen):
            agents.conversations.open("")  # nothing of it is on screen, so no timeline is read
            return []
        agents.conversations.open(self.branch)
        if self.branch == SETUPS:
            return [Group("", self.timeline.setups())]
        return self.timeline.groups(self.branch)

    def _open_latest(self) -> None:
        """Open the live conversation with the latest event. Without one, open the setups if they need the person.

        While the pane has the focus, a conversation that is open stays open.
        """
        is_active = self.has_class("-active")
        if self.is_companion and not is_active:
            self._is_chosen = False
            self.on_tree = True
        if self._is_chosen or (is_active and self.branch != SETUPS):
            return
        roots = [each for each in self._listed.values() if not each.depth]
        if roots and roots[0].is_live:
            self.branches.go_to(Branch(roots[0].key, "", None))
        elif self.timeline.needs_setting_up or not roots:
            self.branches.go_to(Branch(SETUPS, "", None))
        elif self.branch == SETUPS:
            self.branches.go_to(Branch(roots[0].key, "", None))

    def reload(self, *, reread: bool = True) -> bool:
        """List all again, and keep the timeline's end in view if it was.

        While the keys are in the timeline the cursor stays, or a key could hit a sentence that has just come.
        """
        rows = self.rows
        before = rows.current
        shown_before = self.branch
        was_at_end = not rows.items or rows.items[-1] in rows.on_screen()
        kept_cursor = super().reload(reread=reread)
        self._fit_tree()
        if self.branch == SETUPS:
            if shown_before != SETUPS or not (self._is_chosen or self.has_class("-active")):
                rows.move_to(0)
            return kept_cursor
        keeps_cursor = before is not None and not self.on_tree
        if keeps_cursor and was_at_end:
            cursor = rows.cursor
            rows.step("bottom")
            rows.move_to(cursor)
        elif not keeps_cursor:
            rows.step("bottom")
        return kept_cursor or not keeps_cursor

    def _is_empty(self) -> bool:
        return not self.is_companion

    def activate(self, active: bool) -> None:
        was_active = self.has_class("-active")
        super().activate(active)
        if self.view.agent_sync and active != was_active:
            self.reload()
        self._fit_tree()

    def step(self, action: str) -> None:
        self._is_chosen = True
        super().step(action)

    def open_branch(self, name: str | None = None) -> None:
        self._is_chosen = True
        super().open_branch(name)

    def _fit_tree(self) -> None:
        """Give the conversations a few rows: in a narrow terminal just one, unless the keys are among them."""
        most = 1 if self.view.is_narrow else _ROWS_ABOVE
        wanted = len(self.branches.items)
        if not self.has_class("-active"):
            wanted = sum(each.is_live for each in self._listed.values())
        elif self.on_tree:
            most = max(_ROWS_ABOVE_ON_TREE, self.view.size.height // 4)
        self.branches.display = True
        self.branches.styles.height = max(1, min(wanted, most)) + 1  # with its border

    @property
    def _hides_tree(self) -> bool:
        return False

    def identity(self, item: Any) -> Hashable:
        return self.timeline.identity(item)

    def matching(self, items: list[Any], term: str) -> list[Any]:
        return [item for item in items if term in fold(self.timeline.words_of(item))]

    def name_of(self, item: Any) -> str:
        return self.timeline.words_of(item)

    def draw(self, item: Any, width: int) -> Text:
        return self.timeline.draw(item, width, self.rows.max_lines)

    def describe(self) -> list[RenderableType]:
        if self.conversation and (self.on_tree or not self.rows.current):
            return self.timeline.describe_conversation(self.conversation)
        if self.rows.current:
            return self.timeline.describe(self.rows.current)
        return []

    def summary(self) -> str:
        """How many conversations work, and how many wait."""
        states = [each.state for each in self._listed.values() if each.is_live and not each.depth]
        return " · ".join(
            say(f"watch.count_{state}", count=states.count(state)) for state in sorted(set(states))
        )

    def advice(self) -> Message:
        agents = self.view.agent_sync
        opened = agents and agents.conversations.opened
        if opened and opened.key == self.branch:
            return Message("watch.nothing_yet")
        return Message("app.loading")
