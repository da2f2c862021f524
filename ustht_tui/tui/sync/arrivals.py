"""What others did to the store while the app was open."""

import time
from collections import deque
from collections.abc import Callable
from operator import attrgetter

from ustht_tui.features.history.activity import Event
from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry

_MAX_LISTED = 20  # events of one look that the log lists one by one
_MAX_LOG = 500
_MAX_UNSEEN = 2000

# Equal for an entry before and after its file was read again, or it was moved.
identity: Callable[[Entry], tuple[object, ...]] = attrgetter("date", "time", "text", "store_folder")


class Arrivals:
    """Remembers others' changes, for the inbox's dots and for the activity log."""

    def __init__(self) -> None:
        self.unseen: set[tuple[object, ...]] = set()  # in the inbox, until the cursor leaves them
        self.count = 0  # of the thoughts that others have added to the inbox
        self.log: deque[tuple[int, Message]] = deque(maxlen=_MAX_LOG)  # each with its time in ns

    def note(self, events: list[Event]) -> None:
        """Mark others' new thoughts as unseen, and log what wasn't done through ustht."""
        foreign = [event for event in events if not event.own]
        added = sum(event.place == "inbox" and event.kind == "added" for event in foreign)
        moved = sum(event.kind == "removed" for event in foreign)  # reworded or restored, so not new
        self.count += max(0, added - moved)
        for event in foreign:
            if event.place == "inbox" and event.kind == "added" and len(self.unseen) < _MAX_UNSEEN:
                self.unseen.add(identity(event.entry))
            elif event.place == "inbox":
                self.unseen.discard(identity(event.entry))
        messages = [event.message for event in foreign[: _MAX_LISTED + 1] if event.by == "other"]
        if len(messages) > _MAX_LISTED:
            messages = [Message("activity.many", count=len(foreign))]
        self.log.extend((time.time_ns(), message) for message in messages)
