"""The `projects` commands."""

import os
from argparse import Namespace
from pathlib import Path

from ustht_tui import system
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.projects.projects import Project, Projects, plan_forgetting
from ustht_tui.files.diff import short_path
from ustht_tui.messages import Message, Problem, say
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.store.format.define import on_off


@command("projects list", "projects.list")
def list_(session: Session, arguments: Namespace) -> Result:
    """List this project and then the others, each with the number of thoughts that wait in it."""
    projects = Projects(session)
    here = projects.here()
    found = projects.elsewhere()
    if here:
        found.insert(0, here)
    lines = []
    items = []
    for project in found:
        is_current = project.path == session.project
        lines += _lines_of(project, is_current)
        items.append(
            {
                "path": project.path,
                "pending": project.pending,
                "current": is_current,
                "worktrees": project.worktrees,
                "has_store": not project.is_waiting,
                "skill": on_off(not project.is_off),
            }
        )
    problems = [Problem("warning", project.trouble, project.path) for project in found if project.trouble]
    return Result(lines or [Message("projects.none")], items=items).with_problems(problems, session.project)


def _lines_of(project: Project, is_current: bool) -> list[str]:
    """A project's row, and below its path a line for each worktree that shares its store."""
    mark = "*" if is_current else " "
    waiting = say("projects.waiting", count=project.pending)
    lines = [f"{mark} {waiting:>12}  {short_path(project.path, None)}"]
    if project.is_off:
        lines[0] += f"  ({say('waiting.switched_off')})"
    elif project.is_waiting:
        lines[0] += f"  ({say('waiting.no_store')})"
    for worktree in project.worktrees:
        lines.append(" " * 16 + say("projects.shared_with", path=short_path(worktree, None)))
    return lines


@command(
    "projects forget",
    "projects.forget",
    arg("path", help="projects.path", metavar="PATH"),
    effects=Effect.FILES,
)
def forget(session: Session, arguments: Namespace) -> Result:
    path = Path(system.real_path(session.start / os.path.expanduser(arguments.path)))
    return Result.of(change_files(session, lambda: plan_forgetting(session, path)))
