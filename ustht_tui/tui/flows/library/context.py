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

_BAR_CELLS = 8
_PREVIEW_LINES = 30
_LINES_BEFORE_CUT = 2


def _as_seen(row: Row) -> tuple[list[Text], list[Text]]:
    """Style a row's text: the lines that reach the agent, and under a mark those that are cut off."""
    lines = styled.masked((row.text + row.lost).split("\n"))
    kept_count = row.text.count("\n") + 1
    style = "muted" if row.loaded == "never" else ""
    kept = [styled.text(line, style, reveal=True) for line in lines[:kept_count]]
    if not row.cut_line:
        return kept, []
    last = lines[kept_count - 1]  # the cut may fall inside it
    column = len(row.text.rpartition("\n")[2])
    kept[-1] = styled.text(last[:column], style, reveal=True)
    rest = [*filter(None, [last[column:]]), *lines[kept_count:]]
    mark = styled.text(Message("context.cut_here", line=row.cut_line), "warning")
    return kept, [mark, *(styled.text(line, "muted", reveal=True) for line in rest)]


class _View:
    """The dialog that lists what one agent loads, with the cost of each part."""

    def __init__(self, app: Host) -> None:
        self.app = app
        self.context = Context(app.session)
        self.tool = next(iter(installed(self.context.top) or KNOWN_AGENTS))
        self.by_cost = False
        self.most_tokens = 1  # of any row, for which the bar is full
        self.dialog: ListDialog[Row] = ListDialog(Message("keys.context"), self._draw, self._explain)
        self.dialog.rows = Rows(self._draw, lambda row: row.path)
        self.dialog.add_class("-listing")
        self.dialog.verbs = [
            Verb("open", Message("context.read"), self._read),
            Verb("next_pane", Message("context.next_tool"), self._next_tool),
            Verb("sortin", Message("context.sort"), self._sort),
            Verb("configure", Message("context.switch"), self._switch),
            Verb("edit_outside", Message("app.edit_file"), self._edit),
        ]

    async def fill(self, *, from_top: bool = False) -> None:
        """Read what the agent loads, and list it under a heading for each time of loading."""
        rows = await self.app.busy(
            Message("app.working"), lambda: self.context.rows(self.tool, by_cost=self.by_cost)
        )
        self.most_tokens = max([1, *(row.tokens for row in rows)])
        listed: list[Row | Heading] = []
        for index, row in enumerate(rows):
            if not index or rows[index - 1].loaded != row.loaded:
                listed.append(Heading(str(when(row))))
            listed.append(row)
        self.dialog.retitle(Message("context.total", tool=title_of(self.tool), count=cost(rows)))
        self.dialog.rows.empty = say("context.nothing")
        self.dialog.rows.set_items(listed)
        if from_top:
            self.dialog.rows.step("top")
        current = self.dialog.rows.current
        self.dialog.page.show(self._explain(current) if current else [])

    def _draw(self, row: Row, width: int) -> Text:
        style = "muted" if row.loaded == "never" else ""
        cost_bar = bar(row.tokens, self.most_tokens, _BAR_CELLS)
        size = Text.assemble((f"{row.tokens:>6,} ", style), (cost_bar, style or "accent"))
        left = Text.assemble(size, " ", styled.line(self.context.label(row), style))
        reason = styled.line(why(row), "warning" if row.cut_line else "muted")
        lines = self.dialog.rows.max_lines
        if lines == 1:
            reason.truncate(max(width // 4, width - left.cell_len - 2), overflow="ellipsis")
        return styled.columns(left, reason, width, lines=lines, indent=size.cell_len + 1)

    def _explain(self, row: Row) -> list[RenderableType]:
        kept, lost = _as_seen(row)
        reason = styled.text(f"{when(row)} · {why(row)}", "warning" if row.cut_line else "bold")
        shown = [*kept[-_LINES_BEFORE_CUT:], *lost] if lost else kept
        return [reason, styled.text(place(self.app, row.path), "muted"), *shown[:_PREVIEW_LINES]]

    @property
    def _row(self) -> Row:
        if not self.dialog.rows.current:
            raise Refusal("app.nothing_here")
        return self.dialog.rows.current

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
        """Switch the skill under the cursor on or off for this agent."""
        row = self._row
        if row.kind != "skill":
            raise Refusal("context.not_a_skill")
        state = "on" if row.reason.code == "context.switched_off" else "off"
        words = ["skills", "set", str(row.path), "--enabled", state, "--tool", self.tool]
        result = await commands.run(self.app, words)
        await self.fill()
        self.dialog.tell(styled.text(result.data["message"], "good"))

    async def _edit(self) -> None:
        if not self._row.path.is_file():
            raise Refusal("app.no_file")
        await edit_file(self.app, self._row.path, self._row.cut_line or 1)
        await self.fill()


async def do_context(app: Host) -> None:
    view = _View(app)
    await app.ask(view.dialog)
    await view.fill(from_top=True)
