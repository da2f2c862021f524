"""The doctor's findings in the store, renewed whenever it has been quiet for a while."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ustht_tui.messages import Refusal
from ustht_tui.tui.sync.chores import Chore
from ustht_tui.tui.sync.display import Display

if TYPE_CHECKING:
    from ustht_tui.features.doctor.examiner import Examiner
    from ustht_tui.features.doctor.finding import Finding


class Checkup:
    """Runs the doctor's checks on the store, and holds their last findings."""

    def __init__(self, display: Display) -> None:
        self.findings: list[Finding] = []
        self.seconds = 0.0  # how long the last examination in the background took
        self._display = display
        self._examiner: Examiner | None = None

    def start_behind(self) -> None:
        """Examine the store in the background, and then update the header."""
        self._display.chores.start(Chore.EXAMINE, self._timed())

    def run_now(self) -> None:
        """Examine the store to the end, in place of any examination in the background."""
        self._display.chores.start(Chore.EXAMINE, self._steps())
        self._display.chores.finish(Chore.EXAMINE)

    def _timed(self) -> Iterator[object]:
        """Examine in steps, note how long that took, and redraw the header."""
        began = time.monotonic()
        yield from self._steps()
        self.seconds = time.monotonic() - began
        self._display.reload.frame()

    def _steps(self) -> Iterator[object]:
        """Examine the store, yielding after each small step. The findings are replaced only at the end."""
        from ustht_tui.features.doctor.examiner import Examiner
        from ustht_tui.features.doctor.unreviewed import with_missing_entries

        session = self._display.session
        store = session.store
        found = []
        self._examiner = self._examiner or Examiner(store)
        if store.exists:
            with suppress(Refusal):
                for finding in with_missing_entries(session, self._examiner.steps()):
                    if finding:
                        found.append(finding)
                    yield None
        self.findings = found
