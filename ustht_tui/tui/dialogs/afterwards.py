"""Asking one thing after another."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from ustht_tui.tui.dialogs.base import Callback, Dialog


class Afterwards(Dialog):
    """An invisible dialog that waits beneath others, and calls `then` once they have closed, however they end."""

    def __init__(self, then: Callback, complain: Callable[[str], None]) -> None:
        super().__init__("")
        self._then = then
        self._complain = complain
        self._refusal = ""
        self.after_nested = self._go_on

    def compose(self) -> ComposeResult:
        return ()

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        await self._go_on()

    def tell(self, text: Text) -> None:
        """Take a refusal from the dialog above, after which `after_nested` isn't called, and go on all the same."""
        self._refusal = text.plain.removeprefix("! ")
        self.app.call_later(self._go_on)

    async def _go_on(self) -> None:
        """If no dialog is left on top, close, call `then`, and show any refusal over what that opened."""
        if self.app.screen is self:
            await self.close()
            await self._then()
            if self._refusal:
                self._complain(self._refusal)
