"""One run of the program on one project: who is asking, and what they may write."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.agents.running import RunningAgent, running_agent
from ustht_tui.config.settings import Settings
from ustht_tui.files.history import CAPTURED, DONE
from ustht_tui.files.journal import Journal
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.location import Location
from ustht_tui.store.store import Store

if TYPE_CHECKING:
    from ustht_tui.review.mdbase.look import Look
    from ustht_tui.review.mdbase.requests import Request
    from ustht_tui.review.mdbase.reviewer import Reviewer
    from ustht_tui.session.interval import Interval

Progress = Callable[[Message, int, int], None]  # what is happening, done, total (0 if unknown)


class PreviewStale(Exception):
    """The files changed after the preview. `plan` is what would happen now."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan


class Caller(NamedTuple):
    """How the app, a script and a shell command differ. All else is the same for the three."""

    captures_onto: str = CAPTURED  # in a shell it is usually an agent that captures
    undoes: tuple[str, ...] = (DONE, CAPTURED)
    runs_several: bool = False  # more commands follow in this process
    stays_open: bool = False  # it keeps to its project, and settles between keys
    has_panes: bool = False  # which show paths, diffs and advice in their own way


SHELL = Caller()
SCRIPT = Caller(runs_several=True)
APP = Caller(DONE, undoes=(DONE,), runs_several=True, stays_open=True, has_panes=True)


class Session(Location):
    """A location, with who gives the commands and what they may write.

    `store_changes` and `file_changes` do the writing.
    """

    def __init__(self, start: Path, *, readonly: bool = False) -> None:
        super().__init__(start)
        self.readonly = readonly
        self.dry = False
        self.caller = SHELL
        self.started_by = running_agent()
        self.request: Request | None = None  # the typed `/ustht` command that an agent is running
        self.interval: Interval | None = None
        self.progress: Progress = lambda message, done, total: None
        self.notices: list[Message] = []  # from recovery and repair, until someone shows them
        self.applied: set[int] = set()  # the stamps of this session's changes
        self.half_note: dict[str, str] = {}  # filled while both stores change as one: see `together.py`
        self._previewed: Plan | None = None

    def on(self, store: Store) -> "Session":
        """This session, pointed at `project_store` or at `personal`.

        The project, the caller and the notices are shared. It has this moment's limits, so don't keep it.
        """
        if store is self.store:
            return self
        pointed = self._copy()
        pointed.store = store
        pointed.interval = None
        return pointed

    def in_project(self, project: Path) -> "Session":
        """This session on a project's store, which may be another project's."""
        if project == self.project:
            return self.on(self.project_store)
        other = self._copy()
        other.start = project
        other._open(project)
        other.interval = None
        vars(other).pop("user_journal", None)
        return other

    def without_store(self) -> "Session":
        """This session, as if the project had no `.ustht/`."""
        outside = self._copy()
        outside.leave_store_out()
        outside.interval = None
        return outside

    def with_store(self) -> "Session":
        """This session, on the `.ustht/` that it leaves out."""
        inside = self._copy()
        inside._open(self.project)
        inside.interval = None
        return inside

    def as_upkeep(self) -> "Session":
        """This session, for finishing the person's interrupted change, whoever gives the present command."""
        upkeep = self._copy()
        upkeep.started_by = None
        upkeep.request = None
        upkeep._previewed = None
        return upkeep

    def _copy(self) -> "Session":
        copy = object.__new__(Session)  # importing `copy` would cost every command 2 ms
        vars(copy).update(vars(self))
        return copy

    def each_store(self) -> list["Session"]:
        """This session, and then one on the personal store if that exists and is another."""
        if self.store.is_personal or not self.personal.exists:
            return [self]
        return [self, self.on(self.personal)]

    @contextmanager
    def restricted(
        self, *, dry: bool = False, readonly: bool = False, to: Plan | None = None
    ) -> Iterator[None]:
        """For a while, only plan (`dry`), refuse to write (`readonly`), or allow only a previewed plan (`to`)."""
        before = (self.dry, self.readonly, self._previewed)
        self.dry = self.dry or dry
        self.readonly = self.readonly or readonly
        self._previewed = to
        try:
            yield
        finally:
            self.dry, self.readonly, self._previewed = before

    def move_to(self, project: Path) -> None:
        """Work on another project from now on, as `init` does below an existing one. The app never moves."""
        if project != self.project and not (self.caller.stays_open or self.store.is_personal):
            self._open(project)
            vars(self).pop("user_journal", None)

    @property
    def writes(self) -> bool:
        """Whether anything may be written to disk."""
        return not (self.readonly or self.dry)

    @property
    def agent(self) -> RunningAgent | None:
        """The agent that gives the commands, or None for the person. Keys in the app are always the person's."""
        if self.caller.has_panes or self.request:
            return None
        return self.started_by

    def readers_settings(self) -> Settings:
        """Settings with which an agent reads only what it may."""
        return self.settings.for_reader(self.agent.tool if self.agent else None)

    @cached_property
    def user_journal(self) -> Journal:
        """The journal of changes outside the store."""
        from ustht_tui.review.library.journal import UserJournal  # `add` does without

        return UserJournal(self.state, self.settings, lambda: self.agent)

    @property
    def journals(self) -> list[Journal]:
        in_stores = [part.store.journal for part in self.each_store() if part.store.exists]
        return [*in_stores, self.user_journal]

    def take_notices(self) -> list[Message]:
        """Hand over the notices that nobody has shown yet, each once."""
        taken = list(dict.fromkeys(self.notices))
        self.notices.clear()  # in place, since `on` shares the list
        return taken

    def require_writable(self) -> None:
        if self.readonly and not self.dry:
            raise Refusal("session.readonly")

    def require_person(self) -> None:
        """Refuse if an agent is asking. For actions that take effect at once, and so can't be held for review."""
        if self.agent and not self.dry:
            raise Refusal("reviewed.persons_only")

    def reviewer(self) -> "Reviewer":
        """The way to the store's record of what was reviewed."""
        from ustht_tui.review.mdbase.reviewer import Reviewer  # `add` does without

        return Reviewer(self.store, write=self.store.exists and self.writes)

    def review(self) -> "Look":
        """What waits for review in the store as it was last read."""
        return self.reviewer().look()

    def rules_hold(self) -> bool:
        """Whether agents are to be told the rules: the skill is on, or nobody has confirmed that it is off."""
        return self.read_store().define.skill or self.review().skill_off_waits

    def check_preview(self, plan: Plan) -> None:
        """Raise PreviewStale if a plan differs from the one that the person agreed to."""
        if self._previewed and plan.effect() != self._previewed.effect():
            raise PreviewStale(plan)
