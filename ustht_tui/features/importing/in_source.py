"""Changing the store, and with it the files that an imported entry came from.

The files are written first. If ustht is killed before it writes the store, the entry is still in force and is told, and
the doctor offers the rest of the change.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from ustht_tui.commands.table import arg
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Refusal
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import StorePlanner, change_store, preview
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.dimension import DEPRECATED
from ustht_tui.store.format.layout import is_dimension_file
from ustht_tui.store.store import Store

if TYPE_CHECKING:
    from ustht_tui.features.importing.source_edit import SourceEdit

IN_SOURCE = arg("--in-source", help="imports.in_source", action="store_true")
Concerned = Callable[[Store, Plan], Sequence[Entry]]


def rewritten_by(store: Store, plan: Plan) -> list[Entry]:
    """The imported entries whose lines a plan replaces, or whose dimension it deprecates."""
    found = []
    for change in plan.changes:
        name = store.name_of(change.path)
        if not (is_dimension_file(name) and change.document.exists):
            continue
        replaced = {edit.start + offset for edit in change.edits for offset in range(edit.length)}
        is_whole = any(DEPRECATED in line for edit in change.edits for line in edit.new[:1])
        if replaced or is_whole:
            imported = (entry for entry in store.dimension_file(name).entries if entry.marks.source)
            found += [entry for entry in imported if is_whole or entry.start in replaced]
    return found


def change_with_sources(
    session: Session, planner: StorePlanner, *, in_source: bool, concerned: Concerned = rewritten_by
) -> Plan:
    """Apply a change to the store. With `in_source`, the files that say what it ends or rewords follow, as one undo.

    Without, the plan's notices say where they still say it. `concerned` picks the entries to look for.
    """

    if session.store.is_personal:  # its entries' sources are some project's files, which it never writes
        return change_store(session, planner)

    def source_edit(store: Store, plan: Plan) -> "SourceEdit | None":
        entries = concerned(store, plan)
        if not entries:
            return None
        from ustht_tui.features.importing.source_edit import SourceEdit  # it loads a markdown parser

        return SourceEdit(session, plan, entries)

    def plan_and_tell(store: Store) -> Plan:
        plan = planner(store)
        edit = source_edit(store, plan)
        if edit:
            edit.tell_what_stays(plan)
        return plan

    if not (in_source and session.store.exists):
        return change_store(session, plan_and_tell)
    edits: list[SourceEdit | None] = []  # one for each attempt

    def plan_files() -> Plan:
        plan = preview(session, planner)
        edit = source_edit(session.store, plan)
        edits.append(edit)
        if not edit:
            return Plan(plan.summary)
        return edit.plan_files()

    def plan_store(store: Store) -> Plan:
        plan = planner(store)
        edit = edits[-1]
        if edit:
            edit.complete(plan)
        return plan

    return _apply_both(session, plan_files, plan_store)


def _apply_both(session: Session, plan_files: Callable[[], Plan], plan_store: StorePlanner) -> Plan:
    """Change the files and then the store, with nothing in between. Returns the store's plan, with the other."""
    from ustht_tui.session.undo import joined, undo

    session.require_writable()
    with ExitStack() as locks:
        if not session.dry:
            locks.enter_context(session.store.journal.writing())
            locks.enter_context(session.user_journal.writing())
        files = change_files(session, plan_files)
        if not files.changes:
            return change_store(session, plan_store)
        try:
            plan = change_store(session, lambda store: joined(plan_store(store)))
        except Refusal:
            if not (session.dry or session.store.journal.interrupted()):
                undo(session)
            raise
    plan.summary = files.summary
    plan.result["changed"] = True
    plan.followers.insert(0, files)
    plan.notices += files.notices
    return plan
