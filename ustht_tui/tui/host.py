"""What the rest of this package needs of the app. `app.py` documents the methods."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Protocol, TypeVar

from textual.screen import Screen

from ustht_tui.commands.actions import Action
from ustht_tui.messages import Message, Problem
from ustht_tui.tui.alerts import Alerts
from ustht_tui.tui.dialogs.base import Dialog
from ustht_tui.tui.editor import Editor
from ustht_tui.tui.message_line import MessageLine
from ustht_tui.tui.panes.base import Pane
from ustht_tui.tui.panes.library import LibraryPane
from ustht_tui.tui.panes.thoughts import InboxPane, MdbasePane
from ustht_tui.tui.panes.view import View
from ustht_tui.tui.sync.display import Display, Reloads
from ustht_tui.tui.sync.projects import ProjectSync
from ustht_tui.tui.theming import Theming
from ustht_tui.tui.widgets.lines import Bar, Page
from ustht_tui.tui.widgets.prompt import Prompt

T = TypeVar("T")


class Host(View, Protocol):
    """The app as a flow, the header and the footer see it."""

    panes: list[Pane[Any]]
    pane: Pane[Any]  # the focused one
    inbox: InboxPane
    mdbase: MdbasePane
    library: LibraryPane
    editor: Editor
    reload: Reloads
    project_sync: ProjectSync
    last_verdict: tuple[str, str | None] | None  # an action's id, and the dimension that it was given
    command_history: list[str]
    running_behind: Message | None  # the title of a command that runs in the background

    @property
    def config_problems(self) -> list[Problem]: ...
    def tell(self, *messages: Message | str) -> None: ...
    def complain(self, *messages: Message | str) -> None: ...
    async def ask(self, dialog: Dialog) -> None: ...
    async def open_prompt(self, prompt: Prompt) -> None: ...
    async def busy(self, message: Message, work: Callable[[], T]) -> T: ...
    async def briefly(self, work: Coroutine[Any, Any, None]) -> None: ...
    async def perform(self, action: Action) -> None: ...
    def pane_named(self, name: str) -> Pane[Any]: ...
    def switch_to(self, pane: Pane[Any]) -> None: ...
    def describe(self, *, keep_place: bool = False) -> None: ...
    def restyle(self) -> None: ...
    def copy_to_clipboard(self, text: str) -> None: ...
    def call_later(self, callback: Callable[..., Any], *args: Any) -> bool: ...
    def exit(self) -> None: ...


class WholeApp(Host, Display, Protocol):
    """The app with its widgets, for the modules that `app.py` hands a job to."""

    header: Bar
    tabs: Bar
    detail: Page
    message_line: MessageLine
    footer: Bar
    prompt: Prompt | None
    alerts: Alerts
    theming: Theming

    @property
    def screen(self) -> Screen[object]: ...
    async def close_prompt(self) -> None: ...
    async def guarded(self, work: Awaitable[None]) -> None: ...
    def report_problems(self) -> None: ...
    def run_worker(self, work: Awaitable[None]) -> object: ...
