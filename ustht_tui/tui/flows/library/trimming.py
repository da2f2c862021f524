"""Choosing what leaves an oversized MEMORY.md."""

from typing import Any

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.library.memory.folders import OVERFLOW
from ustht_tui.library.memory.index import MAX_LINES, MAX_UNITS
from ustht_tui.messages import Message, Refusal
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.flows import commands
from ustht_tui.tui.host import Host

_TRIM = ["memory", "index", "--trim"]


async def do_trim_index(app: Host) -> None:
    app.session.require_writable()
    first = await commands.run(app, [*_TRIM, "--dry"])
    pieces: dict[str, dict[str, Any]] = {piece["key"]: piece for piece in first.data["pieces"]}
    going = {key for key, piece in pieces.items() if piece["moves"]}
    if not pieces:
        app.tell(first.data["message"])
        return

    def words() -> list[str]:
        if not going:
            raise Refusal("tidy.nothing_chosen", key=app.keymap.label("mark"))
        return [*_TRIM, *(f"--move={key}" for key in going)]

    def draw(key: str, width: int) -> Text:
        sign = Text("→ ", "warning") if key in going else Text("  ")
        text = styled.line(pieces[key]["excerpt"].removeprefix("- "))
        return styled.columns(Text.assemble(sign, text), styled.line(pieces[key]["reason"], "muted"), width)

    def explain(key: str) -> list[RenderableType]:
        fate = Message("tidy.moves", file=OVERFLOW) if key in going else Message("tidy.stays")
        return [styled.text(fate, "bold"), styled.text(pieces[key]["excerpt"])]

    def measure(after: list[dict[str, Any]]) -> None:
        lines, size = (max(index[name] for index in after) for name in ("lines", "characters"))
        left = Message(
            "tidy.would_leave", lines=lines, most=MAX_LINES, size=f"{size:,}", limit=f"{MAX_UNITS:,}"
        )
        review.retitle(Message("tidy.trim_title", count=len(going), file=OVERFLOW))
        review.tell(styled.text(left, "good" if lines <= MAX_LINES and size <= MAX_UNITS else "error"))

    async def toggle() -> None:
        going.symmetric_difference_update(filter(None, [review.rows.current]))
        review.rows.step("down")
        review.rows.redraw()
        measure((await commands.run(app, [*words(), "--dry"])).data["after"])

    async def apply() -> None:
        await commands.show(app, Message("keys.trim_index"), await commands.run(app, words(), closing=review))

    review: ListDialog[str] = ListDialog(Message("keys.trim_index"), draw, explain)
    review.add_class("-listing")
    review.verbs = [
        Verb("mark", Message("tidy.move_or_keep"), toggle),
        Verb("open", Message("app.apply"), apply),
    ]
    await app.ask(review)
    review.fill(list(pieces), "")
    measure(first.data["after"])
