"""The view of what an agent gets when it is started here."""

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.features.context.context import Context, cost, title_of, when, why
from ustht_tui.library.instructions.reach import installed
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.text.display import bar
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.dialogs.reader import Reader
from ustht_tui.tui.flows import commands
from ustht_tui.tui.flows.editing import edit_file
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.describe import place
from ustht_tui.tui.widgets.rows import Heading, Rows

_BAR = 8
_PREVIEW = 30  # lines
_BEFORE_CUT = 2


def _as_seen(row: Row) -> tuple[list[Text], list[Text]]:
    """The lines that arrive; and those that don't, dimmed, under a line that marks the cut."""
    lines = styled.masked((row.text + row.lost).split("\n"))
    arrive = row.text.count("\n") + 1
    style = "muted" if row.loaded == "never" else ""
    kept = [styled.text(line, style, reveal=True) for line in lines[:arrive]]
    if not row.cut_line:
        return kept, []
    last, column = lines[arrive - 1], len(row.text.rpartition("\n")[2])
    kept[-1] = styled.text(last[:column], style, reveal=True)
    rest = [*filter(None, [last[column:]]), *lines[arrive:]]
    mark = styled.text(Message("context.cut_here", line=row.cut_line), "warning")
    return kept, [mark, *(styled.text(line, "muted", reveal=True) for line in rest)]


class _View:
    def __init__(self, app: Host) -> None:
        self.app = app
        self.context = Context(app.session)
        self.tool = next(iter(installed(self.context.top) or KNOWN_AGENTS))
        self.by_cost = False
        self.most = 1
        self.review: ListDialog[Row] = ListDialog(Message("keys.context"), self._draw, self._explain)
        self.review.rows = Rows(self._draw, lambda row: row.path)
        self.review.add_class("-listing")
        self.review.verbs = [
            Verb("open", Message("context.read"), self._read),
            Verb("next_pane", Message("context.next_tool"), self._next_tool),
            Verb("sortin", Message("context.sort"), self._sort),
            Verb("configure", Message("context.switch"), self._switch),
            Verb("edit_outside", Message("app.edit_file"), self._edit),
        ]

    async def fill(self, *, from_top: bool = False) -> None:
        rows = await self.app.busy(
            Message("app.working"), lambda: self.context.rows(self.tool, by_cost=self.by_cost)
        )
        self.most = max([1, *(row.tokens for row in rows)])
        listed: list[Row | Heading] = []
        for index, row in enumerate(rows):
            if not index or rows[index - 1].loaded != row.loaded:
                listed.append(Heading(str(when(row))))
            listed.append(row)
        self.review.retitle(Message("context.total", tool=title_of(self.tool), count=cost(rows)))
        self.review.rows.empty = say("context.nothing")
        self.review.rows.set_items(listed)
        if from_top:
            self.review.rows.step("top")
        current = self.review.rows.current
        self.review.page.show(self._explain(current) if current else [])

    def _draw(self, row: Row, width: int) -> Text:
        style = "muted" if row.loaded == "never" else ""
        size = Text.assemble(
            (f"{row.tokens:>6,} ", style), (bar(row.tokens, self.most, _BAR), "muted" if style else "accent")
        )
        left = Text.assemble(size, " ", styled.line(self.context.label(row), style))
        reason = styled.line(why(row), "warning" if row.cut_line else "muted")
        reason.truncate(max(width // 4, width - left.cell_len - 2), overflow="ellipsis")
        return styled.columns(left, reason, width)

    def _explain(self, row: Row) -> list[RenderableType]:
        kept, lost = _as_seen(row)
        reason = styled.text(f"{when(row)} · {why(row)}", "warning" if row.cut_line else "bold")
        shown = [*kept[-_BEFORE_CUT:], *lost] if lost else kept
        return [reason, styled.text(place(self.app, row.path), "muted"), *shown[:_PREVIEW]]

    @property
    def _row(self) -> Row:
        if not self.review.rows.current:
            raise Refusal("app.nothing_here")
        return self.review.rows.current

    async def _read(self) -> None:
        kept, lost = _as_seen(self._row)
        await self.app.ask(Reader(self.context.label(self._row), [*kept, *lost], large=True))

    async def _next_tool(self) -> None:
        tools = list(KNOWN_AGENTS)
        self.tool = tools[(tools.index(self.tool) + 1) % len(tools)]
        await self.fill(from_top=True)

    async def _sort(self) -> None:
        self.by_cost = not self.by_cost
        await self.fill(from_top=True)

    async def _switch(self) -> None:
        row = self._row
        if row.kind != "skill":
            raise Refusal("context.not_a_skill")
        state = "on" if row.reason.code == "context.switched_off" else "off"
        words = ["skills", "set", str(row.path), "--enabled", state, "--tool", self.tool]
        result = await commands.run(self.app, words)
        await self.fill()
        self.review.tell(styled.text(result.data["message"], "good"))

    async def _edit(self) -> None:
        if not self._row.path.is_file():
            raise Refusal("app.no_file")
        await edit_file(self.app, self._row.path, self._row.cut_line or 1)
        await self.fill()


async def do_context(app: Host) -> None:
    view = _View(app)
    await app.ask(view.review)
    await view.fill(from_top=True)
