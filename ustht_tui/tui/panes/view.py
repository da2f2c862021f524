"""What a pane needs of the app, to list and describe things."""

from typing import TYPE_CHECKING, Any, Protocol

from textual.geometry import Size

from ustht_tui.commands.actions import Keymap
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.tui.sync.changes import ChangeSync
from ustht_tui.tui.sync.delivery import DeliverySync
from ustht_tui.tui.sync.library import LibrarySync
from ustht_tui.tui.sync.store import StoreSync

if TYPE_CHECKING:
    from ustht_tui.tui.sync.agents import AgentSync


class View(Protocol):
    session: Session
    keymap: Keymap
    store_sync: StoreSync
    library_sync: LibrarySync
    change_sync: ChangeSync
    delivery_sync: DeliverySync
    agent_sync: "AgentSync | None"  # once the store is loaded
    revealed: set[object]  # the `reveal_key` of each entry or item whose secrets are shown

    @property
    def size(self) -> Size: ...
    @property
    def is_narrow(self) -> bool: ...


def reveal_key(shown: Any) -> object:
    """What identifies an entry, edit or library item in `View.revealed`."""
    if isinstance(shown, Entry):
        return shown.key
    return (shown.source, shown.id)
