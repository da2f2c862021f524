"""Checking a guard that the person typed."""

from pathlib import Path

from ustht_tui.features.guards.check import spelling_of
from ustht_tui.messages import Refusal
from ustht_tui.store.scope import checked_globs
from ustht_tui.text.guard import Guard
from ustht_tui.text.secrets import is_withheld
from ustht_tui.text.shell.grammar import syntax_tree

MAX_PATTERN = 200


def checked_line(typed: str, flag: str) -> str:
    """A flag's value without the spaces around it."""
    line = typed.strip()
    if not 0 < len(line) <= MAX_PATTERN or not line.isprintable() or is_withheld(line):
        raise Refusal("guards.bad_pattern", flag=flag, limit=MAX_PATTERN)
    return line


def checked(guard: Guard, folder: Path) -> Guard:
    """The guard as it is stored, with its globs relative to the project. Refuses one that could stop nothing."""
    if guard.kind == "path":
        return guard._replace(pattern=_glob(guard.pattern, folder))
    if guard.kind == "text":
        return guard._replace(within=guard.within and _glob(guard.within, folder))
    guard = guard._replace(pattern=_command(guard.pattern))
    if guard.unless:
        guard = guard._replace(unless=_command(guard.unless))
        _refuse_case(guard.pattern, guard.unless)
    if guard.before:
        guard = guard._replace(before=_command(guard.before))
        _refuse_case(guard.before, guard.pattern)
    return guard


def _glob(typed: str, folder: Path) -> str:
    globs = checked_globs([typed], folder)
    if len(globs) != 1:
        raise Refusal("guards.one_glob", text=typed)
    return globs[0]


def _command(typed: str) -> str:
    """One simple command, without the backquotes in which a rule may have it."""
    command = typed
    if typed.startswith("`") and typed.endswith("`"):
        command = typed.strip("` ")
    root = syntax_tree(command)
    if root.has_error or [child.type for child in root.children] != ["command"]:
        raise Refusal("guards.one_command", text=typed)
    return command


def _refuse_case(stopped: str, passing: str) -> None:
    if spelling_of(stopped).is_case_of(spelling_of(passing)):
        raise Refusal("guards.never_stops", text=stopped, other=passing)
