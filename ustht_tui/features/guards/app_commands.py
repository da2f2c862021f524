"""Changing one guard from the app."""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, app_command
from ustht_tui.features.guards.commands import set_guards
from ustht_tui.session.session import Session


@app_command("replace-guards", effects=Effect.STORE)
def replace_guards(session: Session, arguments: Namespace) -> Result:
    """Take the `old` guards off an `entry` and give it the `new`, as one change."""
    holder = session.on(session.store_of(arguments.entry.path))
    return set_guards(holder, arguments.entry, arguments.new, instead_of=arguments.old)
