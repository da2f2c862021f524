"""`projects`"""

import os
from argparse import Namespace
from pathlib import Path

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.projects.projects import Projects, plan_forgetting
from ustht_tui.files.diff import short_path
from ustht_tui.messages import Message, Problem, say
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session


@command("projects list", "projects.list")
def list_(session: Session, arguments: Namespace) -> Result:
    projects = Projects(session)
    found = [*filter(None, [projects.here()]), *projects.elsewhere()]
    lines, items = [], []
    for path, pending, worktrees, _ in found:
        current = path == session.project
        lines.append(
            f"{'*' if current else ' '} {say('projects.waiting', count=pending):>12}  {short_path(path, None)}"
        )
        lines += [f"{'':16}{say('projects.shared_with', path=short_path(w, None))}" for w in worktrees]
        items.append({"path": path, "pending": pending, "current": current, "worktrees": worktrees})
    problems = [Problem("warning", project.trouble, project.path) for project in found if project.trouble]
    return Result(lines or [Message("projects.none")], items=items).with_problems(problems, session.project)


@command(
    "projects forget",
    "projects.forget",
    arg("path", help="projects.path", metavar="PATH"),
    effects=Effect.FILES,
)
def forget(session: Session, arguments: Namespace) -> Result:
    path = Path(os.path.realpath(session.start / os.path.expanduser(arguments.path)))
    return Result.of(change_files(session, lambda: plan_forgetting(session, path)))
