"""The one flow for going through proposals: list them, take an answer to each, and apply the answers by a command."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.execution import invoke_for_app
from ustht_tui.commands.result import Result
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Progress
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.host import Host

Row = TypeVar("Row")
Found = TypeVar("Found")


class Verdict(NamedTuple):
    """An answer to a proposal, known by the sign that stands before its row."""

    sign: str
    style: str

    def drawn(self) -> Text:
        return Text(self.sign, self.style)


ACCEPT = Verdict("✓ ", "good")
REJECT = Verdict("✗ ", "error")
UNDECIDED = Verdict("· ", "muted")


class ReviewFlow(ABC, Generic[Row]):
    """A list of proposals and the person's answers so far. A subclass says how a row reads, and what the keys do."""

    title: Message
    is_checklist = False  # rows start with a suggested answer, and one key ticks or unticks them

    def __init__(self, app: Host) -> None:
        self.app = app
        self.verdicts: dict[Row, Verdict] = {}  # in the order in which they were given
        self.dialog: ListDialog[Row] = ListDialog(self.title, self._draw, self.explain)
        self.dialog.verbs = self.verbs()
        self.rows = self.dialog.rows
        if not self.is_checklist:
            self.dialog.decided = self.verdicts

    @abstractmethod
    def verbs(self) -> list[Verb]:
        """What the keys do, in the order of their hints."""

    @abstractmethod
    def columns(self, row: Row) -> tuple[Text, Text]:
        """A row's text, and the note at its right end."""

    @abstractmethod
    def explain(self, row: Row) -> Sequence[RenderableType]:
        """The detail that is shown under the list."""

    def sign(self, row: Row) -> Text:
        """What stands before a row's text."""
        return self.verdicts.get(row, UNDECIDED).drawn()

    async def after_answer(self) -> None:
        """Called after each answer, for a subclass to update totals such as a count in the title."""

    def _draw(self, row: Row, width: int) -> Text:
        """A row's whole line: its sign, its text, and the note at the right."""
        text, note = self.columns(row)
        left = Text.assemble(self.sign(row), text)
        return styled.columns(left, note, width, lines=self.rows.max_lines, indent=2)

    @property
    def current(self) -> Row:
        """The row under the cursor. Refuses in an empty list."""
        if self.rows.current is None:
            raise Refusal("app.nothing_here")
        return self.rows.current

    async def open(self) -> None:
        """Show the list. This returns at once; the keys act on it from then on."""
        await self.app.ask(self.dialog)

    async def open_and_search(
        self, waiting: Message, search: Callable[[Progress], Found], show: Callable[[Found], None]
    ) -> None:
        """Open the list at once, run `search` in a thread, and `show` its result. Closing the list stops it."""

        async def search_and_show() -> None:
            found = await self.dialog.gather(search)
            if found is not None:
                show(found)

        await self.open()
        self.dialog.fill([], waiting)
        await self.app.briefly(search_and_show())

    def answer_verb(
        self, action: str, label: Message, verdict: Verdict, applies: Callable[[], bool] = lambda: True
    ) -> Verb:
        """A key that gives this verdict to the row under the cursor. It is offered only while `applies` is true."""
        return Verb(action, label, partial(self._answer, verdict), applies)

    async def _answer(self, verdict: Verdict) -> None:
        """Give the verdict and go to the next row. Giving the same one again takes it back."""
        row = self.rows.current
        if row is None:
            return
        is_new = self.verdicts.pop(row, None) != verdict
        if is_new:
            self.verdicts[row] = verdict
        if is_new or self.is_checklist:
            self.rows.step("down")
        self.rows.redraw()
        await self.after_answer()

    def answered(self, verdict: Verdict) -> list[Row]:
        """The rows that were given this verdict."""
        return [row for row, given in self.verdicts.items() if given == verdict]

    async def apply(self, command: str, /, **values: object) -> Result:
        """Run the app command that makes the answers one change, and close the list. A refusal leaves it open."""
        run = partial(invoke_for_app, self.app.session, command, **values)
        result = await self.app.busy(Message("app.writing"), run)
        await self.dialog.close()
        return result
