"""The app: it puts the screen together, and is what flows ask to show or to run something.

"The detail" is the panel that describes the row under the cursor.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.containers import Container, Vertical
from textual.screen import Screen

from ustht_tui.commands.actions import PANES, Action, Keymap, PaneSpec
from ustht_tui.commands.result import problem_line
from ustht_tui.files.document import cause_of, checksum
from ustht_tui.messages import Message, Problem, Refusal, say
from ustht_tui.session.session import APP, Session
from ustht_tui.store.entry import Entry
from ustht_tui.text.secrets import mask
from ustht_tui.tui import background, clicks, frame, keys, layout, styled
from ustht_tui.tui.alerts import Alerts
from ustht_tui.tui.dialogs.base import Dialog
from ustht_tui.tui.editor import Editor
from ustht_tui.tui.message_line import MessageLine
from ustht_tui.tui.panes.base import Pane
from ustht_tui.tui.panes.library import LibraryPane
from ustht_tui.tui.panes.thoughts import InboxPane, MdbasePane
from ustht_tui.tui.reloading import Reloader
from ustht_tui.tui.sizes import NARROW_BELOW, SHORT_BELOW
from ustht_tui.tui.sync.changes import ChangeSync
from ustht_tui.tui.sync.chores import Chores
from ustht_tui.tui.sync.delivery import DeliverySync
from ustht_tui.tui.sync.display import Reloads
from ustht_tui.tui.sync.library import LibrarySync
from ustht_tui.tui.sync.projects import ProjectSync
from ustht_tui.tui.sync.store import StoreSync
from ustht_tui.tui.theming import Theming
from ustht_tui.tui.widgets.lines import Bar, Page
from ustht_tui.tui.widgets.prompt import Prompt
from ustht_tui.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from ustht_tui.tui.sync.agents import AgentSync

T = TypeVar("T")
P = TypeVar("P", bound=Pane[Any])
_ROWS_AHEAD = 3
_BRIEF_SECONDS = 0.3
_MAX_COMPLAINT = 1000  # characters
_MAX_PROBLEMS = 2  # on the message line; the doctor has the rest


class UsthtApp(App[None], inherit_bindings=False):
    """The screen: a header, the panes beside the detail, a message line and a footer."""

    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # ours is a picker like the others, and speaks both languages
    ALLOW_SELECT = False
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (NARROW_BELOW, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (SHORT_BELOW, "-tall")]  # noqa: RUF012

    def __init__(self, session: Session) -> None:
        super().__init__()
        session.caller = APP
        self.session = session
        self.keymap = Keymap(session.settings)
        self.editor = Editor(self)
        self.agent_sync: AgentSync | None = None
        self.revealed: set[object] = set()
        self.last_verdict: tuple[str, str | None] | None = None
        self.command_history: list[str] = []
        self.running_behind: Message | None = None
        self.chores = Chores()
        self.reload: Reloads = Reloader(self)
        self.project_sync = ProjectSync(self)
        self.store_sync = StoreSync(self)
        self.library_sync = LibrarySync(self)
        self.change_sync = ChangeSync(self)
        self.delivery_sync = DeliverySync(self)
        self.alerts = Alerts(self, self._write_to_terminal)
        self.panes = [self._make_pane(spec) for spec in PANES]
        self.pane = self.panes[0]  # the focused one
        self.pane.add_class("-active")
        # The panes that flows address themselves.
        self.inbox = self._pane_of(InboxPane)
        self.mdbase = self._pane_of(MdbasePane)
        self.library = self._pane_of(LibraryPane)
        self.inbox.rows.view_changed = self.store_sync.sign_rows
        self.detail = Page(id="detail")
        self.message_line = MessageLine(lambda: frame.standing_advice(self))
        self.header = Bar(lambda width: frame.header(self, width))
        self.tabs = Bar(lambda width: layout.tabs(self, width), id="tabs")
        self.footer = Bar(lambda width: frame.footer(self, width))
        self.prompt: Prompt | None = None
        self._has_tall_detail = False
        self.theming = Theming(self, session.settings, self._theme_file_changed)

    def _make_pane(self, spec: PaneSpec) -> Pane[Any]:
        pane_class: type[Pane[Any]] = resolve_name(f"ustht_tui.tui.panes.{spec.widget}")
        return pane_class(self, spec.name)

    def _pane_of(self, pane_class: type[P]) -> P:
        return next(pane for pane in self.panes if isinstance(pane, pane_class))

    def pane_named(self, name: str) -> Pane[Any]:
        return next(pane for pane in self.panes if pane.kind == name)

    def get_default_screen(self) -> Screen[None]:
        """Give the screen its size classes from the start, so that the first paint isn't laid out twice."""
        width_class = "-narrow" if self.is_narrow else "-wide"
        height_class = "-short" if self.size.height < SHORT_BELOW else "-tall"
        screen: Screen[None] = super().get_default_screen()
        return screen.add_class(width_class, height_class, update=False)

    def refresh_css(self, animate: bool = True) -> None:
        """Take the theme's colours. Before there is a screen, Textual would parse every style for nothing."""
        if self.screen_stack:
            super().refresh_css(animate)
        else:
            self.stylesheet.set_variables(self.get_css_variables())

    def compose(self) -> ComposeResult:
        yield self.header
        yield self.tabs
        with Container(id="body"):
            yield Vertical(*self.panes, id="panes")
            yield self.detail
        yield self.message_line
        yield self.footer

    def on_mount(self) -> None:
        """Read enough of the store for the first screen and draw it. The rest starts after the first paint."""
        self.store_sync.start()
        for pane in self.panes:
            pane.activate(pane is self.pane)
            pane.reload()
        layout.arrange(self)
        self.describe()
        self.reload.frame()
        self.call_after_refresh(background.start, self)

    def store_loaded(self) -> None:
        background.follow_agents(self)

    def on_unmount(self) -> None:
        background.stop(self)

    @property
    def is_narrow(self) -> bool:
        return self.size.width < NARROW_BELOW

    def on_resize(self) -> None:
        self.call_later(self._fit_to_size)  # `size` is still the old one

    def _fit_to_size(self) -> None:
        """Arrange the screen for the terminal's size, and describe the cursor's row for it."""
        if not self.pane.is_mounted:
            return
        layout.arrange(self)
        self.pane.activate(True)
        if not self.chores.paused:  # or a worker has the store
            self.describe(keep_place=True)

    def on_pane_retitled(self) -> None:
        if self.is_narrow:  # refreshing a hidden widget has Textual arrange the whole screen again
            self.tabs.refresh()

    def _write_to_terminal(self, escape: str) -> None:
        if self._driver:
            self._driver.write(escape)

    def _fatal_error(self) -> None:
        """Report a crash without local variables, which here hold people's words and secrets."""
        from rich.traceback import Traceback

        self.panic(Traceback(show_locals=False))

    @property
    def config_problems(self) -> list[Problem]:
        return [*self.session.settings.problems, *self.keymap.problems, *self.theming.theme.problems]

    def report_problems(self) -> None:
        """Put the session's notices and the first problems of the settings on the message line."""
        notices = self.session.take_notices()
        problems = self.config_problems[:_MAX_PROBLEMS]
        if notices or problems:
            self.complain(*notices, *(problem_line(problem, self.session.project) for problem in problems))

    def restyle(self) -> None:
        """Draw everything again, after the theme or the language has changed."""
        self.theming.renew()
        self.footer.refresh()
        self.call_after_refresh(self.reload.store)
        self.call_after_refresh(self.reload.library)
        self.call_after_refresh(self.reload.agents)

    def _theme_file_changed(self) -> None:
        self.restyle()
        self.report_problems()

    @property
    def inbox_is_focused(self) -> bool:
        return self.pane is self.inbox

    def inbox_on_screen(self) -> list[Entry]:
        """The thoughts in view, and the next few, so that a key that scrolls finds their relatives worked out."""
        return [row for row in self.inbox.rows.on_screen(_ROWS_AHEAD) if isinstance(row, Entry)]

    def describe(self, *, keep_place: bool = False) -> None:
        """Fill the detail for the focused pane's cursor. Unless `keep_place`, it scrolls to its top."""
        if self._has_tall_detail != self.pane.wants_tall_detail:
            self._fit_to_pane()
        if self.store_sync.is_behind:  # catching up will describe it, with its neighbours as they are now
            if not keep_place:
                self.detail.scroll_to_top()
            return
        title = say("app.detail")
        if self.detail.border_title != title:
            self.detail.border_title = title
        self.detail.show(self.pane.describe(), keep_place=keep_place)

    def switch_to(self, pane: Pane[Any]) -> None:
        """Give a pane the focus."""
        self.reload.catch_up()
        self.pane = pane
        for other in self.panes:
            other.activate(other is pane)
        layout.arrange(self)
        self._fit_to_pane()
        self.describe()
        self.reload.frame()

    def _fit_to_pane(self) -> None:
        """Fit the detail's height and the footer's keys to the focused pane."""
        self._has_tall_detail = self.pane.wants_tall_detail
        self.detail.set_class(self._has_tall_detail, "-reading")
        self.footer.refresh()

    def tell(self, *messages: Message | str) -> None:
        """Say something on the message line, cut to fit."""
        self.message_line.tell(styled.line(" · ".join(map(str, messages))))

    def complain(self, *messages: Message | str) -> None:
        """Show a warning: in the open dialog, or else on the message line, which grows to fit."""
        complaint = mask(" · ".join(map(str, messages)))[:_MAX_COMPLAINT]
        text = Text.assemble(("! ", "error"), styled.text(complaint, "warning"))
        if isinstance(self.screen, Dialog):
            self.screen.tell(text)
        else:
            self.message_line.warn(text)

    async def ask(self, dialog: Dialog) -> None:
        """Open a dialog. This returns at once; the dialog's callbacks act on the answer."""
        dialog.keymap = self.keymap
        await self.push_screen(dialog)
        dialog.opened()
        self._keep_typing(dialog)

    def _keep_typing(self, dialog: Dialog) -> None:
        """If the dialog is a form, have what is typed in it kept on disk."""
        if "ustht_tui.tui.dialogs.form" not in sys.modules:  # so it is no form; skip the slow import
            return
        from ustht_tui.tui.dialogs.form import Form
        from ustht_tui.tui.unsaved import FormKeeper

        if isinstance(dialog, Form) and not self.session.readonly:
            title = dialog.heading
            opened_on = dialog.about or (title, [(field.name, field.value) for field in dialog.fields])
            identity = str(checksum(ascii(opened_on).encode()))
            dialog.keep_with(FormKeeper(self.session.state, title, identity, dialog.about))

    async def open_prompt(self, prompt: Prompt) -> None:
        """Show a line to type in, in the footer's place."""
        self.prompt = prompt
        self.footer.display = False
        await self.screen.mount(prompt)
        self.screen.set_focus(prompt.field)

    async def close_prompt(self) -> None:
        prompt = self.prompt
        self.prompt = None
        self.footer.display = True
        self.screen.set_focus(None)
        if prompt:
            await prompt.remove()

    async def busy(self, message: Message, work: Callable[[], T]) -> T:
        """Run slow work on the store in a thread. The screen goes on painting, and keys wait their turn."""
        self.reload.catch_up()
        self.chores.paused = True
        self.tell(message)
        try:
            return await asyncio.to_thread(work)
        finally:
            self.chores.paused = False
            self.message_line.clear()
            self.store_sync.watcher.poke()

    async def briefly(self, work: Coroutine[Any, Any, None]) -> None:
        """Start work and wait a moment, so that keys typed ahead meet its result. Slow work goes on afterwards."""
        done = asyncio.Event()

        async def run() -> None:
            try:
                await self.guarded(work)
            finally:
                done.set()

        self.run_worker(run(), group="brief")
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), _BRIEF_SECONDS)

    async def on_event(self, event: events.Event) -> None:
        """Handle keys here, one after another, and leave other events to Textual.

        In the widgets' queues, a fast typist's next key could reach a screen that the last one is about to close.
        """
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.app_focus = True
            self.alerts.hush()
            await self.guarded(keys.press(self, event))
            self.chores.give_way()
        else:
            await super().on_event(event)

    async def guarded(self, work: Awaitable[None]) -> None:
        """Run work, and show a refusal or a system error as a warning."""
        try:
            await work
        except Refusal as refusal:
            with_keys = {
                "session.skill_off": Message("app.skill_is_off", key=self.keymap.label("skill")),
                "session.no_store": Message("app.no_store", key=self.keymap.label("new")),
            }
            self.complain(with_keys.get(refusal.message.code, refusal.message))
            self.store_sync.watcher.poke()
        except OSError as error:
            self.complain(Message("cli.system_error", path=error.filename or "", cause=cause_of(error)))

    async def perform(self, action: Action) -> None:
        """Carry out an action as if its key had been pressed."""
        await keys.perform(self, action)

    async def on_rows_clicked(self, event: Rows.Clicked) -> None:
        """Focus the list that was clicked. A double click is Enter."""
        pane = event.rows.parent
        if isinstance(pane, Pane) and not self.prompt:
            pane.on_tree = event.rows is pane.branches
            pane.slipped = None
            if pane.on_tree:
                pane.open_branch()
            self.switch_to(pane)
            if event.times == 2:
                self.post_message(events.Key("enter", None))

    def on_click(self, event: events.Click) -> None:
        """Press the key whose hint was clicked, or focus the pane that was."""
        if self.prompt:
            return
        key = clicks.key_under(event)
        if key:
            self.post_message(key)
        elif isinstance(event.widget, Pane):
            self.switch_to(event.widget)
