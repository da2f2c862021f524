"""Choosing what leaves an oversized MEMORY.md.

That file is the index of an agent's memories. Trimming moves pieces of it to an overflow file.
"""

from typing import Any

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.library.memory.folders import OVERFLOW
from ustht_tui.library.memory.index import MAX_LINES, MAX_UNITS
from ustht_tui.messages import Message, Refusal
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import Verb
from ustht_tui.tui.flows import commands
from ustht_tui.tui.flows.review import ReviewFlow, Verdict
from ustht_tui.tui.host import Host

_TRIM = ["memory", "index", "--trim"]
_MOVE = Verdict("→ ", "warning")
_STAY = Verdict("  ", "")


async def do_trim_index(app: Host) -> None:
    """List the index's pieces, with those that a trim would move ticked, for the person to adjust and apply."""
    app.session.require_writable()
    suggested = (await commands.run(app, [*_TRIM, "--dry"])).data
    if not suggested["pieces"]:
        app.tell(suggested["message"])
        return
    review = _TrimReview(app, suggested["pieces"])
    await review.open()
    review.show(suggested["after"])


class _TrimReview(ReviewFlow[str]):
    """A row is the key of one piece of the index. Those that the command would move start ticked."""

    title = Message("keys.trim_index")
    is_checklist = True

    def __init__(self, app: Host, pieces: list[dict[str, Any]]) -> None:
        super().__init__(app)
        self._pieces = {piece["key"]: piece for piece in pieces}
        self.verdicts.update((key, _MOVE) for key, piece in self._pieces.items() if piece["moves"])
        self.dialog.add_class("-listing")

    def show(self, indexes_after: list[dict[str, Any]]) -> None:
        """List the pieces, and say how large the index would be after the suggested trim."""
        self.dialog.fill(list(self._pieces), "")
        self._show_size(indexes_after)

    def verbs(self) -> list[Verb]:
        return [
            self.answer_verb("mark", Message("tidy.move_or_keep"), _MOVE),
            Verb("open", Message("app.apply"), self._trim),
        ]

    def sign(self, row: str) -> Text:
        """An arrow before a piece that will move."""
        return self.verdicts.get(row, _STAY).drawn()

    def columns(self, row: str) -> tuple[Text, Text]:
        """The start of the piece, and the command's reason for moving or keeping it."""
        piece = self._pieces[row]
        return styled.line(piece["excerpt"].removeprefix("- ")), styled.line(piece["reason"], "muted")

    def explain(self, row: str) -> list[RenderableType]:
        """Whether the piece moves or stays, and its excerpt."""
        fate = Message("tidy.moves", file=OVERFLOW) if row in self.verdicts else Message("tidy.stays")
        return [styled.text(fate, "bold"), styled.text(self._pieces[row]["excerpt"])]

    async def after_answer(self) -> None:
        """Do a dry run with the pieces that are ticked now, and show the size that it would leave."""
        dry_run = await commands.run(self.app, [*self._command(), "--dry"])
        self._show_size(dry_run.data["after"])

    def _show_size(self, indexes_after: list[dict[str, Any]]) -> None:
        """Say how large the largest index would be after the trim, and whether that fits."""
        lines = max(index["lines"] for index in indexes_after)
        size = max(index["characters"] for index in indexes_after)
        fits = lines <= MAX_LINES and size <= MAX_UNITS
        left = Message(
            "tidy.would_leave", lines=lines, most=MAX_LINES, size=f"{size:,}", limit=f"{MAX_UNITS:,}"
        )
        self.dialog.retitle(Message("tidy.trim_title", count=len(self.verdicts), file=OVERFLOW))
        self.dialog.tell(styled.text(left, "good" if fits else "error"))

    def _command(self) -> list[str]:
        """The words of the command that moves the ticked pieces. Refuses if none is ticked."""
        if not self.verdicts:
            raise Refusal("tidy.nothing_chosen", key=self.app.keymap.label("mark"))
        return [*_TRIM, *(f"--move={key}" for key in self.verdicts)]

    async def _trim(self) -> None:
        """Move the ticked pieces, close the list, and show the result."""
        result = await commands.run(self.app, self._command(), closing=self.dialog)
        await commands.show(self.app, self.title, result)
