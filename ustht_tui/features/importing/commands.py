"""`import`"""

import os
import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.importing.candidates import count_lines, find_candidates
from ustht_tui.features.importing.filing import Candidate, plan_import
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.edit.verdicts import target_dimension
from ustht_tui.store.entry import make_id
from ustht_tui.store.format import stamps

_TAKE = re.compile(r"(?:(.+)[:：])?(\d{1,9})(?:=(.+))?")
_LINE = "[{dimension}]  {text}  ({source}:{line})"


@command(
    "import",
    "upkeep.import",
    arg("path", help="upkeep.import_path", metavar="PATH", nargs="+"),
    arg("--dim", help="upkeep.import_dim", metavar="D"),
    arg("--passed", help="imports.passed", action="store_true"),
    arg("--take", help="imports.take", metavar="FILE:LINE[=D]", action="append"),
    arg("--proposed", help="imports.proposed", action="store_true"),
    arg("--again", help="health.import_again", action="store_true"),
    arg("--yes", help="cli.yes_secret", action="store_true"),
    effects=Effect.STORE,
)
def import_(session: Session, arguments: Namespace) -> Result:
    store, problems = session.read_store(), list[Problem]()
    chosen = target_dimension(store, arguments.dim) if arguments.dim is not None else None
    paths = [session.start / os.path.expanduser(path) for path in arguments.path]
    project = session.folder
    found = find_candidates(store, project, paths, problems, again=arguments.again)
    named = {c: dim for typed in arguments.take or () for c, dim in _named(session, project, found, typed)}
    wanted, passed = list[Candidate](), list[Candidate]()
    for candidate in found:
        proposed = arguments.proposed and candidate.passed and candidate.passed.code == "imports.undecided"
        is_wanted = not candidate.passed or proposed or candidate in named
        dimension = named.get(candidate) or chosen or candidate.dimension
        (wanted if is_wanted else passed).append(candidate._replace(dimension=dimension))
    count = count_lines(passed)
    if arguments.passed:
        items = [{**_item(candidate), "reason": candidate.passed} for candidate in passed]
        result = Result(
            [*map(_LINE.format_map, items), Message("imports.passed_count", count=count)], items=items
        )
    else:
        result = _import(session, wanted, secrets=arguments.yes)
        result.lines = [*result.lines, *([Message("imports.passed_over", count=count)] if count else [])]
    result.data["passed_over"] = count
    left = {project / c.source for c in passed if c.passed and c.passed.code != "imports.no_cue"}
    problems = [p for p in problems if p.message.code != "upkeep.not_in_force" or p.path in left]
    return result.with_problems(problems, session.project)


def _item(candidate: Candidate) -> dict[str, Any]:
    return {name: value for name, value in candidate._asdict().items() if name != "passed"}


def _import(session: Session, wanted: list[Candidate], *, secrets: bool) -> Result:
    plan = change_store(session, lambda store: plan_import(store, wanted, secrets=secrets))
    by_id = {make_id(stamps.today(), candidate.text): candidate for candidate in reversed(wanted)}
    items = [{"id": id, **_item(by_id[id])} for id in plan.result["ids"]]
    result = Result.of(plan, items=items)
    result.lines = [*(f"{item['id']}  {_LINE.format_map(item)}" for item in items), plan.summary]
    return result


def _named(
    session: Session, project: Path, found: list[Candidate], typed: str
) -> list[tuple[Candidate, str | None]]:
    """FILE is as it is listed, or as it is typed from here."""
    if not (match := _TAKE.fullmatch(typed)):
        raise UsageError("imports.bad_take", typed=typed)
    file, line, dimension = match.groups()
    files = {os.path.realpath(folder / file) for folder in (project, session.start)} if file else None
    there = [
        c
        for c in found
        if c.line == int(line) and (not files or os.path.realpath(project / c.source) in files)
    ]
    if not there:
        raise Refusal("imports.nothing_there", typed=typed)
    if len({candidate.source for candidate in (there if file else found)}) > 1:
        raise Refusal("imports.which_file", typed=typed)
    return [(candidate, dimension and target_dimension(session.store, dimension)) for candidate in there]
