"""`memory …`: writing and looking after the notes that agents keep as their memory."""

from argparse import Namespace
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.config.settings import Settings
from ustht_tui.features.library.reading import (
    ID,
    IDS,
    INTO,
    MERGED_TEXT,
    ROOT,
    WHOLE_ID,
    WHOLE_IDS,
    readers_settings,
    register_reading,
    root_of,
    without_private_diff,
)
from ustht_tui.files.plan import Plan
from ustht_tui.library.item import Listing
from ustht_tui.library.memory import operations
from ustht_tui.library.memory.compose import Note
from ustht_tui.library.memory.entries import shortened
from ustht_tui.library.memory.folders import TYPES
from ustht_tui.library.memory.source import items_aside, load_memory
from ustht_tui.library.memory.upkeep import age, archive, index_repair, trim
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session

_DESCRIPTION = arg("--description", help="memory.arg_description", metavar="TEXT")
_TEXT = arg("--text", help="memory.arg_text", metavar="TEXT")

register_reading("memory")


def _change(session: Session, arguments: Namespace, planner: Callable[..., Plan], *values: Any) -> Result:
    """Apply `planner(settings, root, *values)`, which sees only the memories that the caller may read."""
    root = root_of(session, arguments)
    with readers_settings(session) as settings:
        return Result.of(change_files(session, lambda: planner(settings, root, *values)))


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
    """Write a new memory, or add to a named one. If a similar one exists, fail and list it, unless forced."""
    targets = [typed for typed in (arguments.append_to, arguments.merge_into) if typed is not None]
    if len(targets) > 1 or (targets and arguments.force):
        raise UsageError("memory.one_choice")
    note = Note(arguments.name, arguments.text or "", arguments.description or "", arguments.type)
    root = root_of(session, arguments, must_exist=False)
    if targets:
        planner = partial(operations.plan_addition, merge=arguments.merge_into is not None)
        with readers_settings(session) as settings:
            return Result.of(change_files(session, lambda: planner(settings, root, note, targets[0])))
    with readers_settings(session) as settings:
        try:
            plan = change_files(
                session, lambda: operations.plan_new(settings, root, note, force=arguments.force)
            )
        except operations.Similar as similar:
            return Result(data={"changed": False, "similar": similar.ids}, error=similar.message)
    return without_private_diff(session, Result.of(plan), "memory")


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
    """Change a memory's name, description or text."""
    values = (arguments.name, arguments.description, arguments.text)
    if values == (None, None, None):
        raise UsageError("memory.nothing_to_edit")
    return _change(session, arguments, operations.plan_edit, arguments.id, *values)


@command(
    "memory type",
    "memory.help_type",
    IDS,
    arg("type", help="memory.arg_type", choices=TYPES),
    ROOT,
    effects=Effect.FILES,
)
def retype(session: Session, arguments: Namespace) -> Result:
    """Give the named memories a type."""
    return _change(session, arguments, operations.plan_type, arguments.id, arguments.type)


@command(
    "memory merge",
    "memory.help_merge",
    WHOLE_ID,
    INTO,
    _DESCRIPTION,
    MERGED_TEXT,
    ROOT,
    effects=Effect.FILES,
)
def merge(session: Session, arguments: Namespace) -> Result:
    """Merge one memory into another, with the description and the text that are given, if any."""
    values = (arguments.id, arguments.into, arguments.description, arguments.text)
    return _change(session, arguments, operations.plan_merge, *values)


@command("memory delete", "memory.help_delete", WHOLE_IDS, ROOT, effects=Effect.FILES)
def delete(session: Session, arguments: Namespace) -> Result:
    return _change(session, arguments, operations.plan_delete, arguments.id)


@command("memory confirm", "memory.help_confirm", IDS, ROOT, effects=Effect.FILES)
def confirm(session: Session, arguments: Namespace) -> Result:
    """Record that the named memories are still true."""

    def planner() -> Plan:
        listing = _listing(session, settings, arguments, arguments.id)
        return age.plan_confirm(list(dict.fromkeys(map(listing.find, arguments.id))))

    with readers_settings(session) as settings:
        return Result.of(change_files(session, planner))


@command("memory archive", "memory.help_archive", WHOLE_IDS, ROOT, effects=Effect.FILES)
def archive_memories(session: Session, arguments: Namespace) -> Result:
    return _change(session, arguments, archive.plan_archive, arguments.id)


@command("memory restore", "memory.help_restore", IDS, ROOT, effects=Effect.FILES)
def restore(session: Session, arguments: Namespace) -> Result:
    """Bring archived memories back."""
    return _change(session, arguments, archive.plan_restore, arguments.id)


@command(
    "memory promote",
    "memory.help_promote",
    ID,
    arg("--to", help="memory.arg_to", choices=("card", "rule"), required=True),
    arg("--name", help="promote.arg_name", metavar="NAME"),
    arg("--yes", help="promote.arg_yes", action="store_true"),
    ROOT,
    effects=Effect.FILES,
)
def promote(session: Session, arguments: Namespace) -> Result:
    """Make a card or a rule of a memory. One with a likely secret needs `--yes`."""
    from ustht_tui.features.promotion.memory import plan_promotion

    def planner() -> Plan:
        item = _listing(session, settings, arguments, [arguments.id]).find(arguments.id)
        return plan_promotion(
            session.settings, item, arguments.to, arguments.name, with_secrets=arguments.yes
        )

    with readers_settings(session) as settings:
        return Result.of(change_files(session, planner))


def _listing(session: Session, settings: Settings, arguments: Namespace, typed: list[str]) -> Listing:
    """Read the memories; those of other projects too if a typed id names one, as `ID@PROJECT`."""
    root = root_of(session, arguments)
    listing = load_memory(settings, root)
    if any("@" in id for id in typed):
        listing.aside = items_aside(settings, root, everywhere=True)
    return listing


@command(
    "memory dates",
    "memory.help_dates",
    IDS,
    arg("--written", help="memory.arg_written", metavar="YYYY-MM-DD", type=date.fromisoformat),
    ROOT,
    effects=Effect.FILES,
)
def dates(session: Session, arguments: Namespace) -> Result:
    """Replace relative dates in the named memories with absolute ones. `--written` gives the day to count from."""
    if arguments.written and not date(1970, 1, 1) <= arguments.written <= date.today():
        raise UsageError("cli.bad_value", name="--written", value=str(arguments.written))
    return _change(session, arguments, operations.plan_dates, arguments.id, arguments.written)


@command(
    "memory index",
    "memory.help_index",
    arg("--trim", help="memory.arg_trim", action="store_true"),
    arg("--keep", help="memory.arg_keep", metavar="KEY", action="append"),
    arg("--move", help="memory.arg_move", metavar="KEY", action="append"),
    ROOT,
    effects=Effect.FILES,
)
def index(session: Session, arguments: Namespace) -> Result:
    """Repair the index, or with `--trim` move out what makes it too long."""
    keep = arguments.keep or []
    move = arguments.move or []
    if (keep and move) or ((keep or move) and not arguments.trim):
        raise UsageError("memory.keep_or_move")
    if not arguments.trim:
        return _change(session, arguments, index_repair.plan_repair)
    result = _change(session, arguments, trim.plan_trim, keep, move)
    if session.dry:
        rows = [
            f"{piece['key']}  [{piece['reason']}]  {shortened(piece['excerpt'], 70)}"
            for piece in result.data["pieces"]
            if piece["moves"]
        ]
        result.lines = [*result.lines, *rows]
    return result
