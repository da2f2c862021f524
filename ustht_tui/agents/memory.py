"""What an adapter's `memory` module provides, as its `MEMORY`."""

from abc import ABC, abstractmethod
from pathlib import Path


class AgentMemory(ABC):
    """Where an agent keeps the memories that it writes by itself."""

    committed_folder: str  # in a repository; teams keep memories there, though the agent doesn't load them

    @abstractmethod
    def folder(self, project: Path) -> Path:
        """The folder of its memories of a project, existing or not."""

    @abstractmethod
    def is_chosen_by_clone(self, project: Path) -> bool:
        """Whether `folder` is named by settings that came with the project, which could name any folder."""

    @abstractmethod
    def is_switched_off(self, start: Path) -> bool:
        """Whether it loads no memories when it is started in this folder."""

    @abstractmethod
    def subagent_parents(self, project: Path) -> list[Path]:
        """The folders that hold a folder of memories for each subagent."""

    @abstractmethod
    def every_project(self) -> dict[Path, str]:
        """The memory folder of each project that it has been used in, existing or not, with a label."""

    @abstractmethod
    def holds(self, path: Path, project: Path) -> bool:
        """Whether a memory's file or folder that lies outside this agent's home folder is its own."""
