"""`memory …`"""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

from ustht_tui.commands.library.reading import ID, ROOT, WHOLE_ID, register_reading, root_of
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.files.plan import Plan
from ustht_tui.library.memory import index_repair, operations
from ustht_tui.library.memory.compose import Note
from ustht_tui.library.memory.folders import TYPES
from ustht_tui.workspace.session import Session

_DESCRIPTION = arg("--description", help="memory.arg_description", metavar="TEXT")
_TEXT = arg("--text", help="memory.arg_text", metavar="TEXT")

register_reading("memory")


def _change(session: Session, arguments: Namespace, planner: Callable[..., Plan], *values: Any) -> Result:
    root = root_of(session, arguments)
    return Result.of(session.change_files(lambda: planner(session.settings, root, *values)))


@command(
    "memory new",
    "memory.help_new",
    arg("name", help="memory.arg_name", metavar="NAME"),
    arg("--type", help="memory.arg_new_type", choices=TYPES),
    _DESCRIPTION,
    _TEXT,
    arg("--append-to", help="memory.arg_append_to", metavar="ID"),
    arg("--merge-into", help="memory.arg_merge_into", metavar="ID"),
    arg("--force", help="memory.arg_force", action="store_true"),
    ROOT,
    effects=Effect.FILES,
)
def new(session: Session, arguments: Namespace) -> Result:
    targets = [typed for typed in (arguments.append_to, arguments.merge_into) if typed is not None]
    if len(targets) + arguments.force > 1:
        raise UsageError("memory.one_choice")
    note = Note(arguments.name, arguments.text or "", arguments.description or "", arguments.type)
    root = root_of(session, arguments, must_exist=False)

    def planner() -> Plan:
        if targets:
            merge = arguments.merge_into is not None
            return operations.plan_addition(session.settings, root, note, targets[0], merge=merge)
        return operations.plan_new(session.settings, root, note, force=arguments.force)

    try:
        return Result.of(session.change_files(planner))
    except operations.Similar as similar:
        return Result(data={"changed": False, "similar": similar.ids}, error=similar.message)


@command(
    "memory edit",
    "memory.help_edit",
    ID,
    arg("--name", help="memory.arg_name", metavar="NAME"),
    _DESCRIPTION,
    _TEXT,
    ROOT,
    effects=Effect.FILES,
)
def edit(session: Session, arguments: Namespace) -> Result:
    values = (arguments.name, arguments.description, arguments.text)
    if values == (None, None, None):
        raise UsageError("memory.nothing_to_edit")
    return _change(session, arguments, operations.plan_edit, arguments.id, *values)


@command(
    "memory type",
    "memory.help_type",
    ID,
    arg("type", help="memory.arg_type", choices=TYPES),
    ROOT,
    effects=Effect.FILES,
)
def retype(session: Session, arguments: Namespace) -> Result:
    return _change(session, arguments, operations.plan_type, arguments.id, arguments.type)


@command(
    "memory merge",
    "memory.help_merge",
    WHOLE_ID,
    arg("into", help="memory.arg_into", metavar="INTO"),
    ROOT,
    effects=Effect.FILES,
)
def merge(session: Session, arguments: Namespace) -> Result:
    return _change(session, arguments, operations.plan_merge, arguments.id, arguments.into)


@command("memory delete", "memory.help_delete", WHOLE_ID, ROOT, effects=Effect.FILES)
def delete(session: Session, arguments: Namespace) -> Result:
    return _change(session, arguments, operations.plan_delete, arguments.id)


@command("memory dates", "memory.help_dates", ID, ROOT, effects=Effect.FILES)
def dates(session: Session, arguments: Namespace) -> Result:
    return _change(session, arguments, operations.plan_dates, arguments.id)


@command(
    "memory index",
    "memory.help_index",
    arg("--trim", help="memory.arg_trim", action="store_true"),
    ROOT,
    effects=Effect.FILES,
)
def index(session: Session, arguments: Namespace) -> Result:
    return _change(session, arguments, index_repair.plan_trim if arguments.trim else index_repair.plan_repair)
