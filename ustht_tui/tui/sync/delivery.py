"""How the entries reach each agent, renewed whenever the project has been quiet for a while.

Keys only look up what was last worked out.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from ustht_tui.messages import Refusal
from ustht_tui.session.session import APP, Session
from ustht_tui.store.entry import Entry
from ustht_tui.tui.sync.chores import Chore
from ustht_tui.tui.sync.display import Display
from ustht_tui.tui.sync.timers import Timers, Wait

if TYPE_CHECKING:
    from ustht_tui.features.doctor.clashes import Statement
    from ustht_tui.features.setup.health import Setup
    from ustht_tui.features.why.contrary import Contradictions
    from ustht_tui.features.why.reach import Reach

_QUIET_SECONDS = 1.0
_STEP_SECONDS = 0.002  # that one step of the chore waits for the thread


class DeliverySync:
    """Holds what each agent in use would get, and the loaded lines that contradict the entries last shown."""

    def __init__(self, display: Display) -> None:
        self.reaches: list[Reach] | None = None  # until they are first read
        self.left_out: set[str] = set()  # the ids that are left for on demand, for any agent
        self.folder = display.session.folder  # from which files are named
        self._display = display
        self._timers = Timers(display)
        self._setups: list[tuple[Setup, bool]] | None = None
        self._seconds = 0.0  # how long the last reading took
        self._contradictions: Contradictions | None = None
        self._contrary: dict[str, dict[str, Statement]] = {}  # by an entry's text, and then by tool

    def renew(self) -> None:
        """Work it all out again, once nothing more urgent waits."""
        self._display.chores.start(Chore.DELIVERY, self._steps())

    def renew_soon(self) -> None:
        """Renew once the changes have paused."""
        if self._setups is not None:  # the first reading comes when the store is loaded
            self._timers.start(Wait.QUIET_TO_DELIVER, _QUIET_SECONDS + 2 * self._seconds, self.renew)

    def follow_setups(self, setups: list[Setup]) -> None:
        """Renew if the agents' setups have changed. That a hook has run once more is no change."""
        now = [(setup._replace(run=None), setup.run is None) for setup in setups]
        if now != self._setups:
            self._setups = now
            self.renew()

    def contrary_to(self, entry: Entry) -> dict[str, Statement]:
        """The loaded lines that say otherwise, by tool. The first time it has none, and looks for them behind."""
        if not entry.in_force:
            return {}
        if self._contradictions and entry.text not in self._contrary:
            self._display.chores.start(Chore.CONTRADICT, self._compare_behind(entry))
        return self._contrary.get(entry.text, {})

    def compare_now(self, entry: Entry) -> None:
        """Look for the loaded lines that contradict an entry in force."""
        if self._contradictions and entry.in_force and entry.text not in self._contrary:
            self._contrary[entry.text] = self._contradictions.of(entry)

    def _compare_behind(self, entry: Entry) -> Iterator[None]:
        yield
        self.compare_now(entry)
        if self._contrary[entry.text]:
            self._display.describe(keep_place=True)

    def _steps(self) -> Iterator[None]:
        """The chore. Planning a brief can't be cut into steps, so a thread does that, on a store of its own."""
        session = self._display.session
        reading: Future[list[Reach]] = Future()
        began = time.monotonic()
        Thread(target=_read_into, args=(reading, session.start), daemon=True).start()
        while wait([reading], _STEP_SECONDS).not_done:
            yield
        self._seconds = time.monotonic() - began
        from ustht_tui.features.why.contrary import Contradictions
        from ustht_tui.features.why.reach import left_out

        found = reading.result()
        contradictions = Contradictions({reach.agent.name: reach.lines for reach in found}, session)
        yield from contradictions.indexing()
        self.reaches = found
        self.left_out = {key.partition(":")[2] for key in left_out(found)}
        self._contradictions = contradictions
        self._contrary = {}
        self._display.reload.delivery()


def _read_into(reading: Future[list[Reach]], start: Path) -> None:
    try:
        reading.set_result(_read(start))
    except Exception as error:
        reading.set_exception(error)


def _read(start: Path) -> list[Reach]:
    """Read all that a key could ask of a `Reach`, and write nothing."""
    from ustht_tui.features.why.reach import agents_in_use, reaches

    for name in ("contrary", "wording"):  # here, so that no key waits for them
        import_module(f"ustht_tui.features.why.{name}")
    try:
        session = Session(start, readonly=True)
        session.caller = APP
        session.read_store()
        found = reaches(session, agents_in_use(session))
    except (Refusal, OSError):  # the panes and the doctor name what is wrong with the store
        return []
    for reach in found:
        reach.read_files()
    return found
