"""The app's command for moving the marked entries between the stores. The shell has `scope` and `approve`."""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, app_command
from ustht_tui.features.personal.moving import move_to_other_store
from ustht_tui.messages import Refusal
from ustht_tui.session.session import Session


@app_command("move-to-other-store", effects=Effect.STORE)
def move_entries(session: Session, arguments: Namespace) -> Result:
    """Make the entries `ids` personal, or the project's if they are personal."""
    stores = {session.store_of(entry.path) for entry in arguments.ids}
    if len(stores) > 1:
        raise Refusal("personal.one_direction")
    return Result.of(move_to_other_store(session.on(stores.pop()), arguments.ids, yes=arguments.yes))
