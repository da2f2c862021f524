"""Commands that show what the store holds."""

from argparse import Namespace

from ustht_tui.commands.entries import entry_item, expiry_notices, item_line, listing
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command, entry_id
from ustht_tui.files.diff import short_path
from ustht_tui.messages import Message, Problem
from ustht_tui.session.audience import refuse_ignored
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store import lookup
from ustht_tui.store.edit.export import export
from ustht_tui.store.edit.verdicts import known_dimension
from ustht_tui.store.format.layout import INDEX
from ustht_tui.store.store import Store

WHICH = (
    arg("dimension", help="cli.one_dimension", metavar="DIMENSION", nargs="?"),
    arg("--all", help="cli.all_dimensions", action="store_true"),
)


def problems_in(store: Store, folder: str) -> list[Problem]:
    """The store's problems with files in one of its folders."""
    root = store.root / folder
    return [problem for problem in store.problems() if problem.path and problem.path.is_relative_to(root)]


def _chosen_dimension(arguments: Namespace) -> str | None:
    """The dimension that was typed, if any. Refuses it together with `--all`."""
    if arguments.all and arguments.dimension:
        raise UsageError("cli.one_of", choices="DIMENSION, --all")
    return str(arguments.dimension) if arguments.dimension else None


@command("raw", "cli.raw")
def raw(session: Session, arguments: Namespace) -> Result:
    """List the pending thoughts."""
    store = session.read_store()
    result = listing(store, store.pending(), "cli.inbox_empty", problems_in(store, "raw"))
    result.notices += expiry_notices(store)
    return result


@command(
    "show",
    "cli.show",
    arg("id", help="cli.id", metavar="ID", type=entry_id),
    arg("--context", help="transcript.context", action="store_true"),
)
def show(session: Session, arguments: Namespace) -> Result:
    """Show one entry, with its status and place, and where a pending one would go."""
    store = session.read_store()
    (entry,) = lookup.find(store, [arguments.id])
    refuse_ignored(session, [entry])
    ids = lookup.Ids(other for other in store.entries() if other.date == entry.date)
    unreviewed = session.review().unreviewed if entry.in_mdbase else ()
    item = entry_item(store, entry, ids, unreviewed)
    status = Message(f"thoughts.status_{entry.status}")
    place = f"{status} · {short_path(entry.path, session.project)}:{entry.line}"
    lines = [item_line(item), place]
    if entry.status == "pending":
        lines.append(f"→ {item['dimension']} ({store.router.route(entry).reason})")
    if arguments.context:
        from ustht_tui.features.triage.context import add_context

        add_context(session, entry, item, lines)
    return Result(lines, items=[item], data=item)


@command("mdbase show", "cli.mdbase_show", *WHICH)
def mdbase_show(session: Session, arguments: Namespace) -> Result:
    """List the entries of one dimension or of `--all`; without either, show the index."""
    store = session.read_store()
    typed = _chosen_dimension(arguments)
    if typed or arguments.all:
        dimension = known_dimension(store, typed) if typed else None
        problems = problems_in(store, "mdbase")
        return listing(store, store.filed(dimension), "cli.no_entries", problems, session.review().unreviewed)
    items = [
        {
            "dimension": file.dimension,
            "entries": len(file.entries),
            "deprecated": file.deprecated,
            "path": str(file.document.path),
        }
        for file in store.dimension_files()
    ]
    counts = [f"{item['entries']:>6}  {item['dimension']}" for item in items]
    return Result(store.document(INDEX).lines() or counts, items=items)


@command("mdbase export", "cli.mdbase_export", *WHICH, effects=Effect.STORE)
def mdbase_export(session: Session, arguments: Namespace) -> Result:
    return Result.of(change_store(session, lambda store: export(store, _chosen_dimension(arguments))))
