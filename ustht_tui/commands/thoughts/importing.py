"""`import`"""

import os
from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.messages import Problem
from ustht_tui.thoughts.edit.importing import find_candidates, plan_import
from ustht_tui.thoughts.edit.verdicts import target_dimension
from ustht_tui.thoughts.entry import make_id
from ustht_tui.thoughts.format import stamps
from ustht_tui.thoughts.locate import working_folder
from ustht_tui.workspace.session import Session


@command(
    "import",
    "upkeep.import",
    arg("path", help="upkeep.import_path", metavar="PATH"),
    arg("--dim", help="upkeep.import_dim", metavar="D"),
    arg("--again", help="health.import_again", action="store_true"),
    arg("--yes", help="cli.yes_secret", action="store_true"),
    effects=Effect.STORE,
)
def import_(session: Session, arguments: Namespace) -> Result:
    store, problems = session.read_store(), list[Problem]()
    chosen = target_dimension(store, arguments.dim) if arguments.dim is not None else None
    path = session.start / os.path.expanduser(arguments.path)
    project = working_folder(session.start, session.project)
    found = find_candidates(store, project, path, problems, again=arguments.again)
    found = [candidate._replace(dimension=chosen or candidate.dimension) for candidate in found]
    plan = session.change_store(lambda store: plan_import(store, found, secrets=arguments.yes))
    items = [{"id": make_id(stamps.today(), candidate.text), **candidate._asdict()} for candidate in found]
    imported = set(plan.result["ids"])
    items = [item for item in items if item["id"] in imported]
    result = Result.of(plan, items=items)
    result.lines = [
        *("{id}  [{dimension}]  {text}  ({source}:{line})".format_map(i) for i in items),
        plan.summary,
    ]
    return result.with_problems(problems, session.project)
