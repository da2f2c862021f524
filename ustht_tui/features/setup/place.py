"""Where ustht is installed for an agent: in a project, or in the agent's home for every project."""

import os
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.setup import AgentSetup, setup_of
from ustht_tui.files.document import Document, read_document
from ustht_tui.messages import Refusal


def read_inside(project: Path, name: str) -> Document:
    """Read a file of the project, refusing one that a link leads out of it."""
    path = project / name
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(os.path.realpath(project)):
        raise Refusal("agent.leaves_project", path=path, target=real)
    return read_document(path)


class Place(NamedTuple):
    """A folder to install into. Its files always go by the names that they have in a project."""

    agent: Agent
    folder: Path
    is_home: bool = False

    @classmethod
    def home_of(cls, agent: Agent) -> "Place":
        return cls(agent, agent.home, is_home=True)

    @property
    def setup(self) -> AgentSetup:
        return setup_of(self.agent)

    @property
    def hook_names(self) -> list[str]:
        """The files that can hold hooks. The first gets them by default."""
        if self.is_home:
            return [self.agent.hooks.shared_file]
        return self.agent.hooks.files

    @property
    def for_hooks(self) -> "Place":
        """The place whose hooks the agent runs here, which for a worktree may be the main checkout."""
        if self.is_home:
            return self
        return Place(self.agent, self.setup.hook_folder(self.folder))

    def path(self, name: str) -> Path:
        if not self.is_home:
            return self.folder / name
        own = self.agent.project_folder or self.agent.folder
        if Path(name).is_relative_to(own):
            return self.folder / Path(name).relative_to(own)
        return Path.home() / name  # shared with other agents

    def read(self, name: str) -> Document:
        """Read a file. A link may lead out of the home, where it is the person's own, but not out of a project."""
        if self.is_home:
            return read_document(self.path(name))
        return read_inside(self.folder, name)
