"""What all dialogs share: a titled box, a line for errors, and all of its keys."""

from collections.abc import Awaitable, Callable, Iterable

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from ustht_tui.commands.actions import Keymap
from ustht_tui.messages import Message
from ustht_tui.tui import styled
from ustht_tui.tui.sizes import SLIM_BELOW
from ustht_tui.tui.widgets.lines import Bars, Page

Callback = Callable[[], Awaitable[None]]


class Dialog(ModalScreen[None]):
    """A box over the panes. The app hands each key to `press`, and the next only when that has returned."""

    keymap: Keymap  # given by whoever opens it
    AUTO_FOCUS = ""

    def __init__(self, title: Message | str, *, large: bool = False) -> None:
        super().__init__()
        self.box = Vertical(classes="box -large" if large else "box")
        self.complaint = Page(id="complaint")
        self.complaint.display = False
        self.key_line = Bars(lambda width: styled.hint_lines(self.hints(), width), id="keys")
        self.warned = False  # that leaving would drop something; the next key clears it
        self.after_nested: Callback | None = None  # once a dialog above this one is done
        self.retitle(title)

    @property
    def row_lines(self) -> int:
        """How many lines a row of its list may take."""
        if self.app.size.width < SLIM_BELOW:
            return 2
        return 1

    def retitle(self, title: Message | str) -> None:
        self.box.border_title = Content(styled.line(title).plain)

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.body()
            yield self.complaint
            yield self.key_line

    def body(self) -> Iterable[Widget]:
        """The widgets inside the box."""
        raise NotImplementedError

    def hints(self) -> list[tuple[str, Message | str]]:
        """Each key to show at the bottom, with what it does."""
        raise NotImplementedError

    def opened(self) -> None:
        """Called once the widgets exist, before any key."""

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        """Handle a key or a paste."""
        raise NotImplementedError

    def tell(self, text: Text) -> None:
        """Show a remark or an error under the body. Empty text hides the line."""
        self.complaint.display = bool(text.plain)
        self.complaint.show([text])

    def action_of(self, key: str) -> str:
        """The id of the first action that has this key, or an empty string if none has."""
        return next((action.id for action in self.keymap.actions_for(key)), "")

    def has_unsaved(self) -> bool:
        """Whether closing would drop something that the person typed or decided."""
        return False

    def may_leave(self) -> bool:
        """Whether the dialog may close. With something unsaved, the first try only warns."""
        if self.warned or not self.has_unsaved():
            return True
        self.warned = True
        self.tell(styled.text(Message("app.unsaved"), "warning"))
        return False

    async def close(self) -> None:
        """Close the dialog, if it is the one in front."""
        if self.app.screen is self:
            await self.app.pop_screen()
