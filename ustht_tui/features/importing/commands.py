"""The `import` command: file what a project's documents have decided."""

import os
import re
from argparse import Namespace
from typing import Any

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, app_command, arg, command
from ustht_tui.features.importing.candidates import count_lines, find_candidates
from ustht_tui.features.importing.filing import Candidate, plan_import
from ustht_tui.messages import Message, Problem, Refusal, current_language
from ustht_tui.session.location import Location
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store import scope
from ustht_tui.store.edit.verdicts import target_dimension
from ustht_tui.store.entry import make_id
from ustht_tui.store.format import stamps
from ustht_tui.store.format.shape import Shape

_TAKE = re.compile(r"(?:(.+)[:：])?(\d{1,9})(?:=(.+))?")  # [FILE:]LINE[=DIMENSION]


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
    store = session.read_store()
    dimension = None
    if arguments.dim is not None:
        dimension = target_dimension(store, arguments.dim)
    paths = [session.start / os.path.expanduser(path) for path in arguments.path]
    problems: list[Problem] = []
    found = find_candidates(store, session.folder, paths, problems, again=arguments.again)
    taken: dict[Candidate, str | None] = {}
    for typed in arguments.take or ():
        taken.update(_taken_by(session, found, typed))
    wanted = []
    passed = []
    for candidate in found:
        placed = candidate._replace(dimension=taken.get(candidate) or dimension or candidate.dimension)
        if not candidate.passed or candidate in taken or (arguments.proposed and candidate.is_undecided):
            wanted.append(placed)
        else:
            passed.append(placed)
    if arguments.passed:
        result = _list_passed(passed)
    else:
        result = _import(session, wanted, count_lines(passed), secrets=arguments.yes)
    result.data["passed_over"] = count_lines(passed)
    return result.with_problems(_still_true(problems, passed, session), session.project)


@app_command("import-candidates", effects=Effect.STORE)
def import_candidates(session: Session, arguments: Namespace) -> Result:
    """File the `candidates` that were ticked on screen, without reading their documents again."""
    return Result.of(change_store(session, lambda store: plan_import(store, arguments.candidates)))


def _still_true(problems: list[Problem], passed: list[Candidate], location: Location) -> list[Problem]:
    """The problems, without the warning that a record isn't in force where all of it was imported anyway."""
    folder = location.folder
    left_out = {folder / candidate.source for candidate in passed if candidate.has_lapsed}
    return [
        problem
        for problem in problems
        if problem.message.code != "upkeep.not_in_force" or problem.path in left_out
    ]


def _item(candidate: Candidate) -> dict[str, Any]:
    return {name: value for name, value in candidate._asdict().items() if name != "passed"}


def _line(candidate: Candidate) -> str:
    text = scope.as_told(candidate.text, Shape(paths=candidate.paths), current_language())
    return f"[{candidate.dimension}]  {text}  ({candidate.source}:{candidate.line})"


def _list_passed(passed: list[Candidate]) -> Result:
    items = [{**_item(candidate), "reason": candidate.passed} for candidate in passed]
    lines = [_line(candidate) for candidate in passed]
    return Result([*lines, Message("imports.passed_count", count=count_lines(passed))], items=items)


def _import(session: Session, wanted: list[Candidate], passed_lines: int, *, secrets: bool) -> Result:
    plan = change_store(session, lambda store: plan_import(store, wanted, secrets=secrets))
    # Reversed, so that of candidates with one id the first wins: it is the one that was filed.
    by_id = {make_id(stamps.today(), candidate.text): candidate for candidate in reversed(wanted)}
    items = [{"id": id, **_item(by_id[id])} for id in plan.result["ids"]]
    lines: list[str | Message] = [f"{id}  {_line(by_id[id])}" for id in plan.result["ids"]]
    lines.append(plan.summary)
    if passed_lines:
        lines.append(Message("imports.passed_over", count=passed_lines))
    result = Result.of(plan, items=items)
    result.lines = lines
    return result


def _taken_by(location: Location, found: list[Candidate], typed: str) -> dict[Candidate, str | None]:
    """The candidates that one `--take` names, each with the dimension that it gives, if any.

    Its FILE is as it is listed, or as it is typed from here. It may be left out if only one file has candidates.
    """
    match = _TAKE.fullmatch(typed)
    if not match:
        raise UsageError("imports.bad_take", typed=typed)
    file, line, dimension = match.groups()
    named = [candidate for candidate in found if candidate.line == int(line)]
    if file:
        project = location.folder
        meant = {os.path.realpath(folder / file) for folder in (project, location.start)}
        named = [candidate for candidate in named if os.path.realpath(project / candidate.source) in meant]
    if not named:
        raise Refusal("imports.nothing_there", typed=typed)
    possible = named if file else found
    if len({candidate.source for candidate in possible}) > 1:
        raise Refusal("imports.which_file", typed=typed)
    if dimension:
        dimension = target_dimension(location.store, dimension)
    return dict.fromkeys(named, dimension)
