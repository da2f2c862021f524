"""One run of the program on one project: what it may write, and the loop of read, plan and apply."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.agents.running import RunningAgent, running_agent
from ustht_tui.config.settings import Settings
from ustht_tui.files import disk
from ustht_tui.files.document import cause_of
from ustht_tui.files.history import CAPTURED, DONE, UNLISTED
from ustht_tui.files.journal import Journal, Stale
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.thoughts.format.layout import is_dimension_file, is_raw_file
from ustht_tui.thoughts.locate import find_project, nested_repository, working_folder
from ustht_tui.thoughts.merging.conflicts import refuse_among_markers
from ustht_tui.thoughts.store import Store
from ustht_tui.thoughts.worktrees import backup
from ustht_tui.workspace.changes.own import UserJournal
from ustht_tui.workspace.reviewed.notes import REVIEWED
from ustht_tui.workspace.state import project_state

if TYPE_CHECKING:
    from ustht_tui.workspace.hooks.written import WrittenBriefs
    from ustht_tui.workspace.interval import Interval
    from ustht_tui.workspace.reviewed.look import Look
    from ustht_tui.workspace.reviewed.requests import Request
    from ustht_tui.workspace.reviewed.reviewer import Reviewer

_ATTEMPTS = 8
_PATIENT_ATTEMPTS = 2  # after these, a file that an agent keeps writing is replaced and swept
_REPAIR_ROUNDS = 8
_MAX_UNSETTLED = 50  # beyond this, even a quick write stops to settle

StorePlanner = Callable[[Store], Plan]
Progress = Callable[[Message, int, int], None]  # what is happening, done, total (0 if unknown)


class PreviewStale(Exception):
    """The files changed after the preview. `plan` is what would happen now."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan


class Caller(NamedTuple):
    """How the ways in differ. All else is the same for a key, a script and a shell command."""

    captures_onto: str = CAPTURED  # in a shell it is usually an agent that captures
    undoes: tuple[str, ...] = (DONE, CAPTURED)
    runs_several: bool = False  # more commands follow in this process
    stays_open: bool = False  # it keeps to its project, and settles between keys
    has_panes: bool = False  # which show paths, diffs and advice in their own way


SHELL, SCRIPT = Caller(), Caller(runs_several=True)
APP = Caller(DONE, undoes=(DONE,), runs_several=True, stays_open=True, has_panes=True)


class Session:
    def __init__(self, start: Path, *, readonly: bool = False) -> None:
        self.start = start
        self.project = find_project(start)
        self.store = Store(self.project)
        self.settings = Settings(self.project)
        self.readonly = readonly
        self.dry = False
        self.caller = SHELL
        self.started_by = running_agent()
        self.request: Request | None = None  # the typed `/ustht` command that an agent is running
        self.interval: Interval | None = None
        self.progress: Progress = lambda message, done, total: None
        self.notices: list[Message] = []  # from recovery and repair, until someone shows them
        self.applied: set[int] = set()  # the stamps of this session's changes
        self._previewed: Plan | None = None

    @contextmanager
    def restricted(
        self, *, dry: bool = False, readonly: bool = False, to: Plan | None = None
    ) -> Iterator[None]:
        """With `to`, a change raises PreviewStale unless it is still the one that was previewed."""
        before = (self.dry, self.readonly, self._previewed)
        self.dry, self.readonly, self._previewed = self.dry or dry, self.readonly or readonly, to
        try:
            yield
        finally:
            self.dry, self.readonly, self._previewed = before

    def move_to(self, project: Path) -> None:
        """For `init` below another project, which gets a store of its own."""
        if project != self.project and not self.caller.stays_open:
            self.project, self.store, self.settings = project, Store(project), Settings(project)
            vars(self).pop("user_journal", None)

    @property
    def agent(self) -> RunningAgent | None:
        """The agent that gives the commands, or None for the person. Keys in the app are always the person's."""
        if self.caller.has_panes or self.request:
            return None
        return self.started_by

    def readers_settings(self) -> Settings:
        """Settings with which an agent reads only what it may."""
        return self.settings.for_reader(self.agent.tool if self.agent else None)

    @property
    def folder(self) -> Path:
        """Where agents work. In a worktree that borrows the main checkout's store, it isn't `project`."""
        return working_folder(self.start, self.project)

    @property
    def state(self) -> Path:
        """This project's folder in the user's state directory."""
        return project_state(self.project)

    @cached_property
    def user_journal(self) -> Journal:
        return UserJournal(self.state, self.settings, lambda: self.agent)

    @property
    def journals(self) -> list[Journal]:
        return [self.store.journal, self.user_journal] if self.store.exists else [self.user_journal]

    def take_notices(self) -> list[Message]:
        taken, self.notices = list(dict.fromkeys(self.notices)), []
        return taken

    def recover(self) -> None:
        for journal in () if self.readonly or self.dry else self.journals:
            try:
                self.notices += journal.recover()
            except Refusal as refusal:
                self.notices.append(refusal.message)
        self.notices += self.keep_worktree_inboxes()
        if self.caller.stays_open:
            self.drop_lapsed()

    def keep_worktree_inboxes(self) -> list[Message]:
        """Back up this worktree's inbox, and take over those of removed worktrees. Returns the notices."""
        notices: list[Message] = []
        if self.readonly or self.dry or not self.store.exists:
            return notices
        backup.update(self.store, notices)
        if not backup.left_behind(self.store):
            return notices
        from ustht_tui.thoughts.worktrees.rescue import plan_rescue

        try:
            with self.restricted(), self.store.journal.writing():
                for path in backup.left_behind(self.store):  # another process may have come first
                    planner = partial(plan_rescue, backup=path)
                    plan = self.change_store(planner, stack=UNLISTED, needs_skill=False, quick=True)
                    disk.remove(path)
                    if plan.changes:
                        notices += [plan.summary, *plan.notices]
        except Refusal as refusal:
            notices.append(refusal.message)
        return notices

    def read_store(self) -> Store:
        """The store as it is now."""
        if self.store.root.is_symlink():
            raise Refusal("files.symlink", path=self.store.root)
        if not self.store.exists:
            raise Refusal("session.no_store", path=self.project)
        self.store.refresh()
        return self.store

    def require_writable(self) -> None:
        if self.readonly and not self.dry:
            raise Refusal("session.readonly")

    def require_person(self) -> None:
        """Refuse an agent what can't be left to wait for review."""
        if self.agent and not self.dry:
            raise Refusal("reviewed.persons_only")

    def reviewer(self) -> "Reviewer":
        from ustht_tui.workspace.reviewed.reviewer import Reviewer  # `add` does without

        return Reviewer(self.store, write=self.store.exists and not (self.readonly or self.dry))

    def review(self) -> "Look":
        """What waits for review in the store as it was last read."""
        return self.reviewer().look()

    def init_store(self, dialect: str) -> Plan:
        from ustht_tui.thoughts.edit import capture

        self.require_writable()
        root, is_new = self.store.root, not os.path.lexists(self.store.root)
        self.store.refresh()
        plan = capture.init(self.store, dialect)
        try:
            for name in () if self.dry else capture.FOLDERS:
                disk.confine(root / name, root)
                disk.make_folders(root / name)
            if not self.dry:
                self._apply_to_store(plan, UNLISTED)
            if is_new and not (self.dry or self.agent):
                self.reviewer().start_over()
        except (OSError, Refusal) as error:
            self.store.refresh()
            if is_new and not self.store.files:  # or every command would take the empty folders for a store
                disk.remove_flat_folder(root)
            if isinstance(error, Refusal):
                raise
            raise Refusal("files.write_failed", path=root, cause=cause_of(error)) from error
        return plan

    def change_store(
        self,
        planner: StorePlanner,
        *,
        stack: str = DONE,
        replaces: str | None = None,
        needs_skill: bool = True,
        quick: bool = False,
    ) -> Plan:
        """Plan on fresh files and apply, planning again if they change meanwhile. A dry session only plans.

        `quick` skips repairs.
        """
        self.require_writable()
        if self.dry or not self.store.exists:
            return self._with_briefs(self.preview(planner, needs_skill=needs_skill))
        journal = self.store.journal
        with journal.writing():
            self.notices += journal.recover()
            attempt = 0
            while True:
                if not quick or len(disk.names_in(journal.work)) > _MAX_UNSETTLED:
                    self._repair(let_go=not self.caller.stays_open)
                else:
                    self.store.refresh()
                try:
                    self._sweep_interval()
                    plan = self._plan(planner, needs_skill)
                    self._check_preview(plan)
                    with self._reviewing(plan):
                        self._apply_to_store(plan, stack, replaces, force=attempt >= _PATIENT_ATTEMPTS)
                    if self.interval:
                        self.interval.spare(self.store)
                    if plan.changes and not self.caller.stays_open:
                        self._name_a_surprising_store()
                    return self._with_briefs(plan)
                except Stale:
                    if (attempt := attempt + 1) == _ATTEMPTS:
                        raise

    def _bears_on_mdbase(self, plan: Plan) -> bool:
        names = (self.store.name_of(change.path) for change in plan.changes)
        return REVIEWED in plan.notes or any(map(is_dimension_file, names))

    def _reviewing(self, plan: Plan) -> AbstractContextManager[None]:
        """Around applying a plan: the person's change to mdbase counts as reviewed, and an agent's waits."""
        if not self._bears_on_mdbase(plan):
            return nullcontext()
        from ustht_tui.workspace.reviewed import own

        if self.agent:
            return own.agents_change(self.reviewer(), plan)
        return own.persons_change(self.reviewer(), plan, self.request)

    def _name_a_surprising_store(self) -> None:
        if repository := nested_repository(self.start, self.project):
            self.notices.append(
                Message("git.nested_repository", repository=repository, store=self.store.root)
            )

    def briefs(self, plan: Plan | None = None) -> "WrittenBriefs":
        """With a `plan` that isn't applied, the briefs as it would leave them."""
        from ustht_tui.workspace.hooks.written import WrittenBriefs

        if plan is None:
            return WrittenBriefs(self.store, self.folder, self.state, self.review)
        from ustht_tui.workspace.reviewed.own import imagined_look

        after = self.imagined(plan)
        look = imagined_look(self.store, after, None if self.agent else plan)
        return WrittenBriefs(after, self.folder, self.state, lambda: look)

    def _with_briefs(self, plan: Plan) -> Plan:
        if self._bears_on_mdbase(plan) and self.briefs().any_kept():
            with self.restricted():
                plan.followers.append(self._keep_briefs(self.briefs(plan if self.dry else None)))
            plan.notices += plan.followers[-1].notices
        return plan

    def drop_lapsed(self) -> None:
        """An entry expires without any change, so whoever comes by next takes it out of a kept brief."""
        if self.store.exists and not (self.readonly or self.dry) and self.briefs().any_lapsed():
            self.read_store()
            kept = self._keep_briefs(self.briefs())
            self.notices += [kept.summary, *kept.notices] if kept.changes else kept.notices

    def _keep_briefs(self, briefs: "WrittenBriefs") -> Plan:
        """A kept brief follows from the store, so it needs no undo of its own."""
        try:
            return self.change_files(briefs.plan_kept, stack=UNLISTED)
        except Refusal as refusal:
            failed = Plan(refusal.message)
            failed.notices.append(refusal.message)
            return failed

    def imagined(self, plan: Plan) -> Store:
        """The store as the plan would leave it."""
        after = Store(self.project)
        after.imagine({after.name_of(change.path): change.result() for change in plan.changes})
        return after

    def preview(self, planner: StorePlanner, *, needs_skill: bool = True) -> Plan:
        self.read_store()
        return self._plan(planner, needs_skill)

    def _plan(self, planner: StorePlanner, needs_skill: bool) -> Plan:
        if needs_skill and not self.store.define.skill:
            raise Refusal("session.skill_off")
        plan = planner(self.store)
        refuse_among_markers(plan)
        return plan

    def _apply_to_store(
        self, plan: Plan, stack: str, replaces: str | None = None, force: bool = False
    ) -> None:
        paths = [change.path for change in plan.changes]
        if not paths and REVIEWED not in plan.notes:
            return
        if stack != CAPTURED and (
            overtaken := self.store.unsettled.overtaken
        ):  # a capture can't spare the time
            plan.notes["overtaken"] = sorted(change.stamp for change in overtaken)
        with self._backing_up(plan):
            try:
                record = self.store.journal.apply(plan, stack, replaces, force)
            except Stale:
                self.store.refresh(suspect=paths)
                raise
            self.applied.add(record.stamp)
            self.store.note_written(record)

    def _backing_up(self, plan: Plan) -> AbstractContextManager[None]:
        """Around applying a plan: a linked worktree's backup follows its inbox."""
        if any(is_raw_file(self.store.name_of(change.path)) for change in plan.changes):
            return backup.updated_after(self.store, plan.notices)
        return nullcontext()

    def settle(self) -> None:
        """Mend what other writers did to our last changes, and let go of those that have settled."""
        if not (self.readonly or self.dry or self.store.git_is_at_work) and self.store.exists:
            with self.store.journal.writing():
                self.notices += self.store.journal.recover()
                self._repair()
                self._sweep_interval()

    def _sweep_interval(self) -> None:
        if self.interval and self.store.define.skill:
            self._apply_to_store(self.interval.sweep(self.store), CAPTURED, force=True)

    def _repair(self, *, let_go: bool = True) -> None:
        from ustht_tui.thoughts.races.settle import is_mid_write, plan_repair

        store = self.store
        for attempt in range(_REPAIR_ROUNDS):
            due = [change for change in store.unsettled.changes if change.is_due]
            git_was_at_work = store.git_is_at_work
            store.refresh()  # after noting what is due, so that no link goes unread
            if git_was_at_work or not store.define.skill:
                return
            try:
                plan = plan_repair(store)
                if store.git_is_at_work:  # it began meanwhile
                    return
                refuse_among_markers(plan)
                self._apply_to_store(plan, UNLISTED, force=attempt >= _PATIENT_ATTEMPTS)
            except Stale:
                continue
            except Refusal as refusal:
                self.notices.append(refusal.message)
                return
            if plan.changes:
                self.notices.append(plan.summary)
                continue
            if due and let_go and not is_mid_write(store):
                self.notices += plan.notices
                store.let_go(due)
            return

    def change_files(
        self,
        planner: Callable[[], Plan],
        *,
        stack: str = DONE,
        replaces: str | None = None,
    ) -> Plan:
        """Like `change_store`, for files outside `.ustht/`. The planner must read them anew on each call."""
        self.require_writable()
        if self.dry:
            return planner()
        with self.user_journal.writing():
            self.notices += self.user_journal.recover()
            attempt = 0
            while True:
                plan = planner()
                self._check_preview(plan)
                try:
                    if plan.changes:
                        self.applied.add(self.user_journal.apply(plan, stack, replaces).stamp)
                    return plan
                except Stale:
                    if (attempt := attempt + 1) == _ATTEMPTS:
                        raise

    def _check_preview(self, plan: Plan) -> None:
        if self._previewed and plan.effect() != self._previewed.effect():
            raise PreviewStale(plan)
