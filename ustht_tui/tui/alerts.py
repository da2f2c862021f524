"""Ringing the terminal's bell, or having it notify, when something arrives in the inbox."""

import os
import time
from collections.abc import Callable

from ustht_tui.messages import say
from ustht_tui.text.display import one_line
from ustht_tui.tui.panes.view import View

QUIET_SECONDS = 2.0  # after an alert, so that a burst rings once; and after a key, since the person is here
_BELL = "\a"


class Alerts:
    """Notices new thoughts and edits, and signals them as the setting `alert` says. `write` goes to the terminal."""

    def __init__(self, view: View, write: Callable[[str], None]) -> None:
        self._view = view
        self._write = write
        self._thoughts = 0  # that had arrived at the last look
        self._edits: set[str] | None = None  # the ids that waited then
        self._quiet_until = 0.0

    def start(self) -> None:
        """Take the edits that wait now as known. Only later ones are arrivals."""
        self._edits = self._waiting_edits()

    def hush(self) -> None:
        """Stay quiet for a moment."""
        self._quiet_until = time.monotonic() + QUIET_SECONDS

    def look(self) -> None:
        """Signal what has arrived since the last look, if anything has."""
        count = self._take_arrivals()
        session = self._view.session
        setting = session.settings.values["alert"]
        if not count or setting == "off" or time.monotonic() < self._quiet_until:
            return
        self.hush()
        if setting == "notify":
            # Never the thought itself: a notification can show on a locked screen, and is kept by the desktop.
            self._write(_notification(say("alert.arrived", project=session.project.name, count=count)))
        self._write(_BELL)

    def _take_arrivals(self) -> int:
        thoughts = self._view.store_sync.arrivals.count
        count = thoughts - self._thoughts
        self._thoughts = thoughts
        if self._edits is not None:
            edits = self._waiting_edits()
            count += len(edits - self._edits)
            self._edits = edits
        return count

    def _waiting_edits(self) -> set[str]:
        return {change.id for change in self._view.change_sync.changes}


def _notification(text: str) -> str:
    """The escape (OSC 9) that asks a terminal to notify. tmux passes on only what is wrapped for it."""
    escape = f"\x1b]9;{one_line(text)}\x1b\\"
    if "TMUX" in os.environ:
        doubled = escape.replace("\x1b", "\x1b\x1b")
        return f"\x1bPtmux;{doubled}\x1b\\"
    return escape
