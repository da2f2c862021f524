"""`instructions …`"""

from argparse import Namespace
from collections.abc import Callable

from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Argument, Effect, arg, command
from ustht_tui.features.library.reading import (
    ID,
    ROOT,
    WHOLE_IDS,
    register_reading,
    root_of,
    without_private_diff,
)
from ustht_tui.files.plan import Plan
from ustht_tui.library.instructions import editing
from ustht_tui.library.instructions.collection import Instructions
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session


def _register(verb: str, help: str, planner: Callable[..., Plan], *arguments: Argument) -> None:
    """Register a command that applies `planner(instruction_files, *values)`, with the arguments' values in order."""

    @command(f"instructions {verb}", help, *arguments, ROOT, effects=Effect.FILES)
    def handler(session: Session, given: Namespace) -> Result:
        root = root_of(session, given)
        values = [getattr(given, argument.name) for argument in arguments]

        def plan() -> Plan:
            collection = Instructions(session.project, root)
            return collection.fenced(planner(collection, *values))

        return without_private_diff(session, Result.of(change_files(session, plan)), "instructions")


register_reading("instructions")
_register(
    "new",
    "context.help_new",
    editing.plan_add,
    arg("text", help="context.arg_text", metavar="TEXT"),
    arg("--tool", help="context.arg_for_tool", choices=tuple(KNOWN_AGENTS)),
    arg("--file", help="context.arg_file", metavar="ID"),
)
_register(
    "edit",
    "context.help_edit",
    editing.plan_edit,
    ID,
    arg("--text", help="skills.arg_text", metavar="BODY", required=True),
)
_register(
    "patch",
    "skills.help_patch",
    editing.plan_patch,
    ID,
    arg("old", help="skills.arg_old", metavar="OLD"),
    arg("new", help="skills.arg_new", metavar="NEW"),
)
_register("delete", "context.help_delete", editing.plan_delete, WHOLE_IDS)
_register("fix", "context.help_fix", editing.plan_fix)
