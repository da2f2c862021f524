"""`context`"""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from ustht_tui.agents.loading.readers import READERS
from ustht_tui.agents.loading.row import Row
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command
from ustht_tui.config.settings import Settings
from ustht_tui.features.context.context import Context, cost, title_of, when, why
from ustht_tui.features.library.reading import readers_settings
from ustht_tui.library.item import find_id
from ustht_tui.library.privacy import may_show
from ustht_tui.messages import Message, say
from ustht_tui.session.session import Session
from ustht_tui.text.display import bar

_BAR = 10
_COLUMN = 10


@command(
    "context",
    "context.help",
    arg("tool", help="context.arg_tool", nargs="?", choices=tuple(READERS)),
    arg("--sort", help="context.arg_sort", choices=("order", "cost")),
    arg("--show", help="context.arg_show", metavar="NAME"),
)
def context(session: Session, arguments: Namespace) -> Result:
    found = Context(session)
    tools = [arguments.tool] if arguments.tool else list(READERS)
    rows = {}
    with readers_settings(session) as settings:
        for tool in tools:
            loaded = found.rows(tool, by_cost=arguments.sort == "cost")
            rows[tool] = [row for row in loaded if tool == settings.reader or _may_show(settings, row)]
    if arguments.show is not None:
        if not arguments.tool:
            raise UsageError("context.show_needs_tool")
        return _text(found, arguments.tool, rows[arguments.tool], arguments.show)
    return Result(
        _listed(found, arguments.tool, rows[arguments.tool]) if arguments.tool else _compared(found, rows),
        items=[_item(tool, row) for tool in tools for row in rows[tool]],
        data={"tokens": {tool: cost(rows[tool]) for tool in tools}},
    )


def _may_show(settings: Settings, row: Row) -> bool:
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
        "from_docs": READERS[tool].from_docs,
    }


def _text(found: Context, tool: str, rows: list[Row], typed: str) -> Result:
    by_path = {str(row.path): row for row in rows}
    row = by_path[find_id(typed, {path: found.label(row) for path, row in by_path.items()})]
    item = {**_item(tool, row), "text": row.text, "lost": row.lost}
    result = Result(row.text.splitlines(), items=[item])
    result.remarks.append(f"{when(row)}: {why(row)}")
    return result


def _listed(found: Context, tool: str, rows: list[Row]) -> Iterator[Message | str]:
    yield Message("context.total", tool=title_of(tool), count=cost(rows))
    tokens, heading = [row.tokens for row in rows], None
    for row, count in zip(rows, tokens, strict=True):
        if heading != (heading := when(row)):
            yield from ("", heading)
        yield f"{count:>7,} {bar(count, max(1, *tokens), _BAR)}  {found.label(row)}  ({why(row)})"


def _compared(found: Context, rows: dict[str, list[Row]]) -> Iterator[Message | str]:
    """A line for each file, and one for all the skills."""

    def line(cells: list[str], label: object = "") -> str:
        return f"{''.join(cell.rjust(_COLUMN) for cell in cells)}  {label}".rstrip()

    def cell(row: Row | None) -> str:
        if row is None or row.loaded == "never":
            return "-"
        return f"{row.tokens:,}{'!' * bool(row.cut_line)}" if row.loaded == "start" else f"({row.tokens:,})"

    files = [{row.path: row for row in own if row.kind != "skill"} for own in rows.values()]
    yield line([f"{tool}{'*' * READERS[tool].from_docs}" for tool in rows])
    for path, row in {path: row for own in files for path, row in own.items()}.items():
        yield line([cell(own.get(path)) for own in files], found.label(row))
    skills = (cost([row for row in own if row.kind == "skill"]) for own in rows.values())
    yield line([f"{count:,}" for count in skills], say("app.skills"))
    yield line([f"{cost(own):,}" for own in rows.values()], say("context.at_start"))
    yield from ("", Message("context.legend"))
