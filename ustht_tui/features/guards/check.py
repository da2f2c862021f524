"""Whether a call breaches a guard. Nothing is run, and the time grows with the call's length and no faster.

`scope` is the globs of the guard's entry. `is_done` bears only on a step that must come first: whether it has run
since the last edit, or None at the start of a conversation.
"""

from __future__ import annotations

from functools import cache

from ustht_tui.features.guards.attempt import Attempt, Edit
from ustht_tui.text.globs import applies, matches_whole
from ustht_tui.text.guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ustht_tui.text.shell.invocation import Invocation
    from ustht_tui.text.shell.spelling import Spelling

_MAX_DEPTH = 32  # of the folders that are tried one by one


def breach(guard: Guard, attempt: Attempt, scope: Sequence[str] = (), is_done: bool | None = None) -> str:
    """The command or the path with which a call breaches a guard, or "" if it doesn't."""
    if guard.kind == "command":
        return _forbidden_command(guard, attempt, scope)
    if guard.kind == "needs":
        return _command_too_early(guard, attempt, scope, is_done)
    for edit in attempt.edits:
        if guard.kind == "path" and _touches(edit, guard.pattern) and applies(scope, edit.path):
            return edit.path
        if guard.kind == "text" and applies(scope, edit.path) and _adds_text(guard, edit, attempt):
            return edit.path
    return ""


def is_done_after(
    guard: Guard, attempt: Attempt, scope: Sequence[str] = (), is_done: bool | None = None
) -> bool | None:
    """What `is_done` is for a `needs` guard once the call has run."""
    if _is_edited(attempt.tool_edits, scope):
        is_done = False
    for invocation in attempt.call.invocations:
        if _is_case_of(invocation, guard.pattern):
            is_done = True
        elif invocation.program == "tee" and not invocation.input:  # it only keeps a log
            continue
        elif _is_edited(attempt.edits_by(invocation), scope):
            is_done = False
    return is_done


def ends_with_step(guard: Guard, attempt: Attempt) -> bool:
    """Whether a `needs` guard's step is a line's last command, so that the line's failure is the step's."""
    if guard.kind != "needs" or not attempt.call.invocations:
        return False
    last = attempt.call.invocations[-1]
    return any(_is_case_of(one, guard.pattern) for one in [last, *last.wrappers])


@cache
def spelling_of(pattern: str) -> Spelling:
    """The command that a pattern names."""
    from ustht_tui.text.shell.invocation import Invocation
    from ustht_tui.text.shell.parse import invocations_in
    from ustht_tui.text.shell.spelling import Spelling

    return Spelling(next(iter(invocations_in(pattern)), Invocation([], ".")))


def _is_case_of(invocation: Invocation, pattern: str) -> bool:
    from ustht_tui.text.shell.spelling import Spelling

    return bool(invocation.words) and Spelling(invocation).is_case_of(spelling_of(pattern))


def _forbidden_command(guard: Guard, attempt: Attempt, scope: Sequence[str]) -> str:
    for invocation in attempt.call.invocations:
        if not _is_case_of(invocation, guard.pattern):
            continue
        if guard.unless and any(_is_case_of(one, guard.unless) for one in [invocation, *invocation.wrappers]):
            continue
        if not scope or any(_is_near(scope, path) for path in [*attempt.places_of(invocation), "."]):
            return " ".join(invocation.words)
    return ""


def _is_near(scope: Sequence[str], path: str) -> bool:
    """Whether a path is in a scope, or in the folder that one of its globs starts with."""
    for glob in scope:
        folder = glob.partition("*")[0].partition("{")[0].rpartition("/")[0]
        if glob.startswith("*") or (folder and applies([f"/{folder}"], path)):
            return True
    return applies(scope, path)


def _command_too_early(guard: Guard, attempt: Attempt, scope: Sequence[str], is_done: bool | None) -> str:
    if is_done is None:
        is_done = bool(scope)  # a rule for certain files waits for an edit to one
    if _is_edited(attempt.tool_edits, scope):
        is_done = False
    for invocation in attempt.call.invocations:
        if _is_case_of(invocation, guard.pattern):
            return ""
        if not is_done and _is_case_of(invocation, guard.before):
            return " ".join(invocation.words)
        if _is_edited(attempt.edits_by(invocation), scope):
            is_done = False
    return ""


def _is_edited(edits: list[Edit], scope: Sequence[str]) -> bool:
    return any(applies(scope, edit.path) and not edit.path.startswith(".git/") for edit in edits)


def _touches(edit: Edit, glob: str) -> bool:
    """Whether an edit is to a file that a glob names, or takes away a folder above the place that it spells out."""
    if applies([glob], edit.path):
        return not _is_backup(edit, glob)
    names = glob.strip("/").split("/")
    depth = edit.path.count("/") + 1
    is_folder = depth < len(names) or glob.endswith("/")
    if depth > len(names) or "**" in names[:depth] or (is_folder and not edit.is_tree):
        return False
    if names[depth - 1].startswith(".") and edit.path.rpartition("/")[2].startswith("*"):
        return False  # which leaves hidden files alone
    return matches_whole(edit.path, "/".join(names[:depth]))  # the shell's own `*` may be in the path


def _is_backup(edit: Edit, glob: str) -> bool:
    """Whether the guarded thing is copied into another folder, where only its name makes the glob match it."""
    if not (edit.source and applies([glob], edit.source)):
        return False
    original = _guarded_part(edit.source, glob)
    copy = _guarded_part(edit.path, glob)
    return len(copy) > 1 and copy != original and copy[-1] == original[-1]


def _guarded_part(path: str, glob: str) -> list[str]:
    """The fewest first names of a path that a glob applies to."""
    names = path.split("/")
    for depth in range(1, min(len(names), _MAX_DEPTH)):
        if applies([glob], "/".join(names[:depth])):
            return names[:depth]
    return names


def _adds_text(guard: Guard, edit: Edit, attempt: Attempt) -> bool:
    if guard.within and not applies([guard.within], edit.path):
        return False
    count = _count(guard.pattern, edit.new)
    if not count:
        return False
    old = edit.old
    if old is None:
        old = attempt.read(edit.full_path)
    return count > _count(guard.pattern, old)


def _count(pattern: str, text: str) -> int:
    """How often a text holds a pattern, other than inside a longer name: `print(` is not in `pprint(`."""
    count = 0
    start = text.find(pattern)
    while start >= 0:
        end = start + len(pattern)
        runs_in = _is_in_name(pattern[0]) and _is_in_name(text[start - 1 : start])
        runs_on = _is_in_name(pattern[-1]) and _is_in_name(text[end : end + 1])
        if not (runs_in or runs_on):
            count += 1
        start = text.find(pattern, end)
    return count


def _is_in_name(character: str) -> bool:
    return character == "_" or (character.isascii() and character.isalnum())
