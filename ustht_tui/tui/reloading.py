"""Drawing again the parts of the screen that a change bears on.

`guard=True` says that a change is someone else's. If it took away the row under the cursor, the next key that acts on
a row is refused, so that it doesn't hit one that the person hasn't read.
"""

from typing import Any

from ustht_tui.tui import layout
from ustht_tui.tui.host import WholeApp
from ustht_tui.tui.panes.base import Feed, Pane


class Reloader:
    """Shows what `sync/` last read. It has a method for each body of data."""

    def __init__(self, app: WholeApp) -> None:
        self._app = app
        self._stale_panes: list[Pane[Any]] = []  # for `catch_up` to reload

    def store(self, *, guard: bool = False) -> None:
        """Show the store: in the focused pane now, and in the others a paint later."""
        app = self._app
        if app.agent_sync and app.agent_sync.proposals:
            app.agent_sync.read_soon()
        app.delivery_sync.renew_soon()
        self._stale_panes = [pane for pane in self._panes_of(Feed.STORE) if pane is not app.pane]
        if Feed.STORE in app.pane.feeds:
            self._reload_pane(app.pane, guard)
            app.describe(keep_place=True)
        if not app.store_sync.is_behind:  # or catching up draws it
            self.frame()
        app.pane.rows.call_after_refresh(self.catch_up)

    def catch_up(self) -> None:
        """Do what a change to the store deferred until after its paint. It also runs before each action."""
        self._app.store_sync.catch_up()
        self._app.store_sync.review_if_due()
        while self._stale_panes:
            self._stale_panes.pop().reload()

    def unreviewed(self) -> None:
        """Look for unreviewed changes to mdbase, and show the store again if those have changed."""
        if self._app.change_sync.read_store_if_stale():
            self.store(guard=True)

    def library(self, *, guard: bool = False) -> None:
        """Show the library, and have it searched for waiting edits."""
        app = self._app
        app.change_sync.poke()
        app.delivery_sync.renew_soon()
        self._reload_feed(Feed.LIBRARY, guard)
        if Feed.LIBRARY in app.pane.feeds:
            app.describe(keep_place=True)

    def changes(self, *, guard: bool) -> None:
        """Show the edits that wait for a verdict."""
        app = self._app
        self._reload_feed(Feed.CHANGES, guard)
        if Feed.CHANGES in app.pane.feeds and not app.chores.paused:
            app.describe(keep_place=guard)

    def agents(self) -> None:
        """Show the agents' doings. The detail of any entry may mention them."""
        app = self._app
        if app.agent_sync:
            app.delivery_sync.follow_setups(app.agent_sync.setups)
        self._reload_feed(Feed.AGENTS, guard=True)
        app.describe(keep_place=True)

    def conversations(self) -> None:
        """Show the conversations, and the open one's timeline."""
        app = self._app
        self._reload_feed(Feed.AGENTS, guard=True)
        if Feed.AGENTS in app.pane.feeds:
            app.describe(keep_place=True)
            app.footer.refresh()

    def delivery(self) -> None:
        """Show how the entries reach the agents."""
        app = self._app
        app.mdbase.rows.redraw()
        self.frame()
        if app.pane is app.mdbase:
            app.describe(keep_place=True)

    def inbox_rows(self) -> None:
        """Draw the inbox's rows again, for their signs and their guessed dimensions."""
        self._app.inbox.rows.redraw()

    def frame(self) -> None:
        """Draw the header and the message line again, and signal any arrival."""
        self._app.alerts.look()
        self._app.header.refresh()
        self._app.message_line.redraw()

    def _panes_of(self, feed: Feed) -> list[Pane[Any]]:
        """The panes that show this body of data."""
        return [pane for pane in self._app.panes if feed in pane.feeds]

    def _reload_feed(self, feed: Feed, guard: bool) -> None:
        """Reload the panes that show this body of data, and the header and the message line."""
        for pane in self._panes_of(feed):
            self._reload_pane(pane, guard)
        layout.arrange(self._app)
        self.frame()

    def _reload_pane(self, pane: Pane[Any], guard: bool) -> None:
        """Reload a pane. With `guard`, if the focused cursor lost its item, keep that in `slipped`."""
        before = pane.rows.current
        kept_cursor = pane.reload()
        if (
            guard
            and not kept_cursor
            and pane is self._app.pane
            and pane.slipped is None
            and pane.rows.current
        ):
            pane.slipped = before
