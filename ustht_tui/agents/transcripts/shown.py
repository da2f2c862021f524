"""What may be shown of a conversation: nothing that `/ustht ignore` covers, and no secret."""

from collections.abc import Iterable

from ustht_tui.agents.transcripts.events import (
    Assigned,
    Called,
    Event,
    Hidden,
    Injected,
    Replied,
    TurnEnded,
    Typed,
    Unknown,
)
from ustht_tui.text.display import fold
from ustht_tui.text.ignoring import ignoring_in
from ustht_tui.text.secrets import mask
from ustht_tui.text.typed import OPENING, ends_of, typed_part

_SHOWN_AT_EACH_END = 20_000  # characters of a long message
_MASKED_AT_EACH_END = 30_000  # more than is shown, so that the cut leaves no half of a secret


class Shown:
    """Takes a log's events in order, and keeps in `events` what may be shown of them.

    `is_ignoring` says whether an interval is open before the first, and is None if that isn't known.
    `hides_turn` says that the first belongs to the turn of a message that is ignored.
    """

    def __init__(self, is_ignoring: bool | None, *, hides_turn: bool = False) -> None:
        self.events: list[Event] = []
        self._is_ignoring = is_ignoring
        self._hides_turn = hides_turn  # the agent's answer may repeat the message
        self._last_message: int | None = None  # its place in `events`

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Typed):
                self._add_message(event)
            elif self._is_shown(event):
                self.events.append(event)

    def _is_shown(self, event: Event) -> bool:
        if isinstance(event, Assigned | Replied | Called):
            return self._is_ignoring is False and not self._hides_turn
        if isinstance(event, Injected):
            return OPENING in event.text
        if isinstance(event, TurnEnded):
            return not (self.events and isinstance(self.events[-1], TurnEnded))
        return not isinstance(event, Unknown)

    def _add_message(self, event: Typed) -> None:
        ignoring = ignoring_in(event.text)
        if ignoring.onward is not None:
            self._is_ignoring = ignoring.onward
        if ignoring.last:
            self._hide_last_turn()
        text = typed_part(event.text)
        is_ignored = says_ignore(event.text)
        if not (text.strip() or is_ignored):
            return
        self._hides_turn = is_ignored or (self._hides_turn and event.is_aside)
        self._last_message = len(self.events)
        if is_ignored or self._is_ignoring:
            self.events.append(Hidden(event.at))
        elif self._is_ignoring is None:
            self.events.append(Hidden(event.at, is_unchecked=True))
        else:
            self.events.append(event._replace(text=text))

    def _hide_last_turn(self) -> None:
        if self._last_message is None:  # it lies before these events, which are all of its turn
            self.events = _without_answer(self.events)
            return
        message, *turn = self.events[self._last_message :]
        if isinstance(message, Typed):
            self.events[self._last_message :] = [Hidden(message.at), *_without_answer(turn)]


def says_ignore(message: str) -> bool:
    """Whether a message asks that it be ignored."""
    return ignoring_in(message).this and "ignore" in fold(message)


def _without_answer(turn: list[Event]) -> list[Event]:
    return [event for event in turn if not isinstance(event, Replied | Called)]


def masked(event: Typed | Assigned | Replied | Injected) -> Event:
    """The event with the secrets in its text masked, and without the middle of a very long text."""
    text = mask(ends_of(event.text, _MASKED_AT_EACH_END))
    return event._replace(text=ends_of(text, _SHOWN_AT_EACH_END))


def is_working_after(events: list[Event]) -> bool | None:
    """Whether the agent's turn is still going on after these events; None if they don't tell."""
    for event in reversed(events):
        if isinstance(event, TurnEnded):
            return False
        if isinstance(event, Assigned | Replied | Called):
            return True
        if isinstance(event, Typed) and typed_part(event.text).strip():
            return True
    return None
