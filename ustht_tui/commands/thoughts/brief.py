"""`brief`"""

import os
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command, positive
from ustht_tui.commands.thoughts.entries import entry_item
from ustht_tui.commands.thoughts.listing import problems_in
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.text.withheld import held_notices
from ustht_tui.thoughts.brief import make_brief, plan_block, untold
from ustht_tui.thoughts.lookup import Ids
from ustht_tui.workspace.session import Session

if TYPE_CHECKING:
    pass


@command(
    "brief",
    "upkeep.brief",
    arg("--write", help="upkeep.write", metavar="FILE"),
    arg("--budget", help="upkeep.budget", metavar="TOKENS", type=positive),
    effects=Effect.FILES,
)
def brief(session: Session, arguments: Namespace) -> Result:
    with session.store.journal.reading():
        store = session.read_store()
        made = make_brief(store, arguments.budget)
    if arguments.write is None:
        result = Result(made.lines or ([] if made.left_out else [Message("upkeep.brief_empty")]))
    else:
        path = _brief_file(session, arguments.write)
        result = Result.of(session.change_files(lambda: plan_block(made, path)))
        result.data["path"] = path
    ids = Ids(store.filed())
    held = [ids.of(entry) for entry in made.held]
    result.items = [entry_item(store, entry, ids) for entry in made.entries]
    result.data.update(text="\n".join(made.lines), tokens=made.tokens, budget=arguments.budget)
    result.data.update(left_out=[ids.of(entry) for entry in made.left_out], held=held)
    result.remarks.append(say("upkeep.brief_size", count=len(made.entries), tokens=made.tokens))
    result.notices += filter(None, [made.omission])
    named = [(ids.of(entry), entry.text) for entry in made.held]
    result.notices += held_notices(named, "upkeep.brief_held", "invisible.brief_held")
    result.notices += untold(store)
    return result.with_problems(problems_in(store, "mdbase"), session.project)


def _brief_file(session: Session, typed: str) -> Path:
    """A link in a cloned project must not send the brief to a file that the person didn't name."""
    path = Path(os.path.abspath(session.start / os.path.expanduser(typed)))
    real = Path(os.path.realpath(path))
    if real.is_relative_to(session.store.root):
        raise Refusal("upkeep.inside_store", path=path)
    if path.is_relative_to(session.project) and not real.is_relative_to(session.project):
        raise Refusal("upkeep.link_leaves_project", path=path, target=real)
    return path
