"""Where a project's things are: its store, its settings and its state."""

from pathlib import Path

from ustht_tui.config.places import project_state
from ustht_tui.config.settings import Settings
from ustht_tui.messages import Refusal
from ustht_tui.store.locate import find_project, working_folder
from ustht_tui.store.store import Store


class Location:
    """The project that a folder belongs to. It only reads."""

    def __init__(self, start: Path) -> None:
        self.start = start
        self._open(find_project(start))

    def _open(self, project: Path) -> None:
        self.project = project  # the folder that holds `.ustht/`, or would
        self.store = Store(project)
        self.settings = Settings(project)

    @property
    def folder(self) -> Path:
        """Where agents work. In a worktree that borrows the main checkout's store, it isn't `project`."""
        return working_folder(self.start, self.project)

    @property
    def state(self) -> Path:
        """This project's folder in the user's state directory."""
        return project_state(self.project)

    def read_store(self) -> Store:
        """The store as it is now."""
        if self.store.root.is_symlink():
            raise Refusal("files.symlink", path=self.store.root)
        if not self.store.exists:
            raise Refusal("session.no_store", path=self.project)
        self.store.refresh()
        return self.store
