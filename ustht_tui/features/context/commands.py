"""The `context` command: what one agent loads, or all of them side by side."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command
from ustht_tui.config.settings import Settings
from ustht_tui.features.context.context import Context, cost, title_of, when, why
from ustht_tui.features.library.reading import readers_settings
from ustht_tui.features.why.reach import crowding, hooked_reaches
from ustht_tui.library.item import find_id
from ustht_tui.library.privacy import may_show
from ustht_tui.messages import Message, say
from ustht_tui.session.session import Session
from ustht_tui.text.display import bar

_BAR_WIDTH = 10
_COLUMN_WIDTH = 10


@command(
    "context",
    "context.help",
    arg("tool", help="context.arg_tool", nargs="?", choices=tuple(KNOWN_AGENTS)),
    arg("--sort", help="context.arg_sort", choices=("order", "cost")),
    arg("--show", help="context.arg_show", metavar="NAME"),
)
def context(session: Session, arguments: Namespace) -> Result:
    found = Context(session)
    tools = [arguments.tool] if arguments.tool else list(KNOWN_AGENTS)
    rows = {}
    with readers_settings(session) as settings:
        for tool in tools:
            loaded = found.rows(tool, by_cost=arguments.sort == "cost")
            rows[tool] = [row for row in loaded if tool == settings.reader or _may_show(settings, row)]
    if arguments.show is not None:
        if not arguments.tool:
            raise UsageError("context.show_needs_tool")
        return _text(found, arguments.tool, rows[arguments.tool], arguments.show)
    if arguments.tool:
        lines = _listed(found, arguments.tool, rows[arguments.tool])
    else:
        lines = _compared(found, rows)
    return Result(
        lines,
        items=[_item(tool, row) for tool in tools for row in rows[tool]],
        data={"tokens": {tool: cost(rows[tool]) for tool in tools}},
        notices=crowding(hooked_reaches(session, tools)),
    )


def _may_show(settings: Settings, row: Row) -> bool:
    """Whether the agent that is asking may see a row of another agent."""
    source = {"memory": "memory", "skill": "skills"}.get(row.kind, "instructions")
    return may_show(settings, source, row.path) and may_show(settings, source, row.imported_by or row.path)


def _item(tool: str, row: Row) -> dict[str, Any]:
    return {
        "tool": tool,
        "kind": row.kind,
        "name": row.name or None,
        "path": str(row.path),
        "loaded": row.loaded,
        "reason": row.reason,
        "reason_code": row.reason.code,
        "tokens": row.tokens,
        "cut_line": row.cut_line,
        "from_docs": KNOWN_AGENTS[tool].from_docs,
    }


def _text(found: Context, tool: str, rows: list[Row], typed: str) -> Result:
    """The text of the row that the person named, as the agent gets it."""
    by_path = {str(row.path): row for row in rows}
    labels = {path: found.label(row) for path, row in by_path.items()}
    row = by_path[find_id(typed, labels)]
    item = {**_item(tool, row), "text": row.text, "lost": row.lost}
    result = Result(row.text.splitlines(), items=[item])
    result.remarks.append(f"{when(row)}: {why(row)}")
    return result


def _listed(found: Context, tool: str, rows: list[Row]) -> Iterator[Message | str]:
    """One agent's rows, under a heading for when they are loaded."""
    yield Message("context.total", tool=title_of(tool), count=cost(rows))
    tokens = [row.tokens for row in rows]
    largest = max([1, *tokens])
    heading = None
    for row, count in zip(rows, tokens, strict=True):
        if when(row) != heading:
            heading = when(row)
            yield ""
            yield heading
        yield f"{count:>7,} {bar(count, largest, _BAR_WIDTH)}  {found.label(row)}  ({why(row)})"


def _compared(found: Context, rows: dict[str, list[Row]]) -> Iterator[Message | str]:
    """A table with a column for each agent, a line for each file, and one line for all the skills."""
    columns = []
    labels = {}
    skill_costs = []
    for own in rows.values():
        files = {row.path: row for row in own if row.kind != "skill"}
        columns.append(files)
        labels.update({path: found.label(row) for path, row in files.items()})
        skill_costs.append(cost([row for row in own if row.kind == "skill"]))
    yield _table_line([_column_title(tool) for tool in rows])
    for path, label in labels.items():
        yield _table_line([_cell(column.get(path)) for column in columns], label)
    yield _table_line([f"{count:,}" for count in skill_costs], say("app.skills"))
    yield _table_line([f"{cost(own):,}" for own in rows.values()], say("context.at_start"))
    yield ""
    yield Message("context.legend")


def _table_line(cells: list[str], label: str = "") -> str:
    aligned = "".join(cell.rjust(_COLUMN_WIDTH) for cell in cells)
    return f"{aligned}  {label}".rstrip()


def _column_title(tool: str) -> str:
    return f"{tool}*" if KNOWN_AGENTS[tool].from_docs else tool


def _cell(row: Row | None) -> str:
    """A file's tokens: in brackets if it is loaded on demand, and with `!` if it is cut short."""
    if row is None or row.loaded == "never":
        return "-"
    if row.loaded == "on-demand":
        return f"({row.tokens:,})"
    if row.cut_line:
        return f"{row.tokens:,}!"
    return f"{row.tokens:,}"
