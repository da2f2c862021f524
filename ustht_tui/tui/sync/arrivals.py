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

identity: Callable[[Entry], tuple[object, ...]] = attrgetter("date", "time", "text")


class Arrivals:
    def __init__(self) -> None:
        self.unseen: set[tuple[object, ...]] = set()  # in the inbox, until the cursor leaves them
        self.log: deque[tuple[int, Message]] = deque(maxlen=_MAX_LOG)

    def note(self, events: list[Event]) -> None:
        foreign = [event for event in events if not event.own]
        for event in foreign:
            if event.place == "inbox" and event.kind == "added" and len(self.unseen) < _MAX_UNSEEN:
                self.unseen.add(identity(event.entry))
            elif event.place == "inbox":
                self.unseen.discard(identity(event.entry))
        messages = [event.message for event in foreign[: _MAX_LISTED + 1] if event.by == "other"]
        many = [Message("activity.many", count=len(foreign))]
        self.log.extend(
            (time.time_ns(), said) for said in (messages if len(messages) <= _MAX_LISTED else many)
        )
