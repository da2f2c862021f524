"""What several guards make of one call."""

from __future__ import annotations

from ustht_tui.features.guards.check import breach, ends_with_step, is_done_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ustht_tui.features.guards.armed import Armed
    from ustht_tui.features.guards.attempt import Attempt


class Breach:
    def __init__(self, armed: Armed, what: str) -> None:
        self.armed = armed
        self.what = what  # the command or the path


class Findings:
    """A call's breaches, and the `steps` as they will be if it runs.

    `steps` says by a guard's key whether its step has run since the last edit, once that differs from the start.
    A call that `has_failed` is over: it breaches nothing, and its step is no longer done.
    """

    def __init__(
        self, guards: Sequence[Armed], attempt: Attempt, steps: dict[str, bool], *, has_failed: bool = False
    ) -> None:
        self.breaches: list[Breach] = []
        self.steps = dict(steps)
        # The keys of the guards whose step fails if the call does.
        self.at_stake = [armed.key for armed in guards if ends_with_step(armed.guard, attempt)]
        if has_failed:
            self.steps.update(dict.fromkeys(self.at_stake, False))
            return
        for armed in guards:
            is_done = None
            if armed.guard.kind == "needs":
                is_done = steps.get(armed.key, bool(armed.scope))
                afterwards = is_done_after(armed.guard, attempt, armed.scope, is_done)
                if afterwards != is_done:
                    self.steps[armed.key] = bool(afterwards)
            what = breach(armed.guard, attempt, armed.scope, is_done)
            if what:
                self.breaches.append(Breach(armed, what))
