"""Asking one thing after another."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from ustht_tui.tui.dialogs.base import Callback, Dialog


class Afterwards(Dialog):
    """It waits unseen beneath other dialogs, and gives way to `then` once they have closed, however they end."""

    def __init__(self, then: Callback, complain: Callable[[str], None]) -> None:
        super().__init__("")
        self._then, self._complain, self._said = then, complain, ""
        self.after_nested = self._go_on

    def compose(self) -> ComposeResult:
        return ()

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        await self._go_on()

    def tell(self, text: Text) -> None:
        """A refusal skips `after_nested`. It is shown over whatever follows."""
        self._said = text.plain.removeprefix("! ")
        self.app.call_later(self._go_on)

    async def _go_on(self) -> None:
        if self.app.screen is self:
            await self.close()
            await self._then()
            if self._said:
                self._complain(self._said)
