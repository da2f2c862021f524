"""The `purge` command."""

from argparse import Namespace

from ustht_tui.commands.entries import named_entries
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command, entry_id
from ustht_tui.features.purge.purge import purge, purge_history
from ustht_tui.messages import Refusal
from ustht_tui.session.audience import refuse_ignored
from ustht_tui.session.session import Session


@command(
    "purge",
    "health.purge",
    arg("ids", help="cli.ids", metavar="ID", type=entry_id, nargs="*"),
    arg("--history", help="health.history", action="store_true"),
    arg("--yes", help="health.yes", action="store_true"),
    effects=Effect.STORE | Effect.FILES,
)
def purge_thoughts(session: Session, arguments: Namespace) -> Result:
    """Erase the named thoughts for good, or with `--history` all that undo remembers."""
    if bool(arguments.ids) == arguments.history:
        raise UsageError("cli.one_of", choices="ID, --history")
    session.require_person()
    with session.store.journal.reading():
        entries = named_entries(session.read_store(), arguments.ids)
    refuse_ignored(session, entries)
    if not (arguments.yes or session.dry):
        raise Refusal("health.needs_yes")
    if arguments.history:
        return Result.of(purge_history(session))
    return Result.of(purge(session, entries))
