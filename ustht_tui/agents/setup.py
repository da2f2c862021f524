"""Where an agent looks for hooks, what makes it skip one, and how it is told to allow a command.

An adapter's `setup.py` has `SETUP`, an `AgentSetup`. Every agent that ustht installs into has one.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import Agent, Handler
from ustht_tui.agents.fields import Record
from ustht_tui.config.settings import Settings
from ustht_tui.messages import Message

ALLOWED_COMMANDS = ("add", "recall", "propose")  # those that the hooks teach; none decides anything
OWN_FILE_MARK = "Written by ustht. Uninstalling removes it."


class InstalledHook(NamedTuple):
    """One of our hooks in a file of settings."""

    path: Path
    event: str
    matcher: str
    arguments: tuple[str, ...]
    keys: Record  # the object that holds its command
    group: Record | None  # the entry of the event's list that holds it, unless it is such an entry itself
    position: tuple[int, int]  # of that entry in the event's list, and of the hook in the entry

    def stands_for(self, wanted: Handler) -> bool:
        return (self.event, self.matcher, self.arguments) == (wanted.event, wanted.matcher, wanted.arguments)


class Stop(NamedTuple):
    """Why an agent skips a hook."""

    message: Message  # ends with the step that mends it
    path: Path


class Listed(NamedTuple):
    """Values that we add to a list in the file of settings that has our hooks."""

    keys: tuple[str, ...]  # lead to the list
    values: list[str]


class OwnFile(NamedTuple):
    """A file that is wholly ours. It begins with `OWN_FILE_MARK` in a comment, which `text` leaves out."""

    name: str  # in a project
    text: str
    is_personal: bool = False  # it holds a path of this machine, so git is to ignore it
    comment: str = "#"  # begins one, in its language


class AgentSetup:
    """The defaults suit an agent that reads the settings of its starting folder, and the person's."""

    leaves_sandbox = False  # it runs an allowed command outside its sandbox
    always_asks = False  # before `ALLOWED_COMMANDS`, since its settings can't allow just those
    may_lose_path = False  # its commands run in a login shell, whose PATH can differ from a hook's
    rules_match_tilde = True  # a rule can allow a command that starts with `~/`

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def handlers(self, settings: Settings) -> list[Handler]:
        """The adapter's hooks, with any keys that all of them need."""
        return self.agent.hooks.handlers(settings)

    def hook_folder(self, folder: Path) -> Path:
        """The folder whose settings must have the hooks, for them to run in `folder`."""
        return folder

    def hook_files(self, start: Path) -> list[Path]:
        """The files whose hooks it runs when it is started in a folder."""
        hooks = self.agent.hooks
        return [*(start / name for name in hooks.files), self.agent.home / hooks.user_file]

    def stops(self, start: Path) -> Callable[[InstalledHook], Stop | None]:
        """A function that says why it skips a hook when it is started in a folder, if it does."""
        return lambda hook: None

    def is_trusted(self, hook: InstalledHook) -> bool:
        """Whether it is sure to run a project's hook wherever it runs the person's own."""
        return False

    def allowing_lists(self, by_path: str, *, in_home: bool) -> list[Listed]:
        """What its settings need, so that it runs `ALLOWED_COMMANDS` unasked. `by_path` is how it types ustht."""
        return []

    def allowing_files(self, by_path: str) -> list[OwnFile]:
        """The files that it needs for the same. Their names don't depend on `by_path`."""
        return []

    def plugins(self) -> list[OwnFile]:
        """The files without which it runs no hooks."""
        return []

    def switched_off(self, key: str, path: Path) -> Stop:
        return Stop(Message("reach.switched_off", title=self.agent.title, key=key), path)

    def forbidden(self, key: str, path: Path) -> Stop:
        return Stop(Message("reach.forbidden", title=self.agent.title, key=key), path)


def setup_of(agent: Agent) -> AgentSetup:
    setup: AgentSetup = import_module(f"{type(agent).__module__}.setup").SETUP
    return setup


def allowed_prefixes(by_path: str) -> list[str]:
    """How the allowed commands begin, by name and by path."""
    return [f"{typed} {command}" for typed in ("ustht", by_path) for command in ALLOWED_COMMANDS]
