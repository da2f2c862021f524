"""Where a project's things are: its store, its settings and its state."""

from pathlib import Path

from ustht_tui.config.places import project_state
from ustht_tui.config.settings import Settings
from ustht_tui.messages import Refusal
from ustht_tui.store.locate import find_project, personal_store, root_for, store_in, working_folder
from ustht_tui.store.store import Store


class Location:
    """The project that a folder belongs to. It only reads."""

    def __init__(self, start: Path) -> None:
        self.start = start
        self.personal = personal_store()
        self._open(find_project(start))

    def _open(self, project: Path, *, left_out: bool = False) -> None:
        self.project = project  # the folder that holds `.ustht/`, or would
        self.project_store = store_in(project, self.personal, left_out=left_out)
        self.store = self.project_store  # the one that is read and written
        self.settings = Settings(project, store_left_out=left_out)

    def leave_store_out(self) -> None:
        """Go on as if the project had no `.ustht/`."""
        self._open(self.project, left_out=True)

    def follow_store(self) -> bool:
        """Find the project's store again, which may have moved into the project or out. Returns whether it had."""
        store = self.project_store
        if store.is_personal:
            return False
        root = root_for(self.project, self.personal, left_out=self.settings.store_left_out)
        if root == store.root:
            return False
        store.move_to(root)
        return True

    @property
    def has_store(self) -> bool:
        """Whether there is a store to read. The personal one and a waiting one are empty until first written."""
        return self.store.exists or self.store.is_personal or self.store.is_waiting

    @property
    def folder(self) -> Path:
        """Where agents work. In a worktree that borrows the main checkout's store, it isn't `project`."""
        return working_folder(self.start, self.project)

    @property
    def state(self) -> Path:
        """This project's folder in the user's state directory."""
        return project_state(self.project)

    @property
    def stores(self) -> list[Store]:
        """This store and the personal one, each once, whether or not they exist."""
        return list(dict.fromkeys((self.store, self.personal)))

    def store_of(self, path: Path) -> Store:
        """The store that holds an entry's file."""
        if self.personal.holds(path):
            return self.personal
        return self.project_store

    def read_store(self) -> Store:
        """The store as it is now."""
        if self.store.root.is_symlink():
            raise Refusal("files.symlink", path=self.store.root)
        if not self.has_store:
            raise Refusal("session.no_store", path=self.project)
        self.store.refresh()
        return self.store
