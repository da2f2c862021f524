"""Going to another project. The app ends with its path, and `run.py` opens the next on the same screen."""

from pathlib import Path
from typing import cast

from textual.app import App

from ustht_tui.features.projects.projects import Project
from ustht_tui.files.diff import short_path
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.store.locate import store_in
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.host import Host


def _choice(project: Project) -> Choice:
    """A project's row in the picker: its name and path, and how many thoughts wait there."""
    note = str(project.trouble or say("projects.waiting", count=project.pending))
    label = f"{project.path.name}  {short_path(project.path, None)}"
    return Choice(project.path, label, note, str(project.path))


async def do_projects(app: Host) -> None:
    async def go(path: Path) -> None:
        if not (path.is_dir() and store_in(path, app.session.personal).exists):
            raise Refusal("projects.gone", path=short_path(path, None))
        cast(App[Path], app).exit(path)

    if app.running_behind:
        raise Refusal("app.still_running", what=app.running_behind)
    found = await app.project_sync.look()
    if not found:
        raise Refusal("projects.no_others")
    await app.ask(Picker(Message("keys.projects"), fuzzy(list(map(_choice, found))), go))
