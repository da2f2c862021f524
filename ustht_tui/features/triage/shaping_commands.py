"""`split`, `restate` and `scope`"""

from argparse import Namespace
from collections.abc import Callable, Sequence

from ustht_tui.commands.entries import entry_item, item_line, named_entries
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.triage.commands import ID, YES
from ustht_tui.files.plan import Plan
from ustht_tui.session.consent import require_consent
from ustht_tui.session.kept_briefs import imagined
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store import scope as scopes
from ustht_tui.store.edit import shaping
from ustht_tui.store.entry import Entry
from ustht_tui.store.lookup import Ids
from ustht_tui.store.store import Store


def _reshape(
    session: Session,
    named: str | Entry,
    change: Callable[[Store, Entry], Plan],
    texts: Sequence[str] = (),
    *,
    yes: bool = False,
) -> Result:
    """Lists the entries that come of it. New words in mdbase pass the gate that approving has."""
    found: list[Entry] = []

    def planner(store: Store) -> Plan:
        (entry,) = found[:] = named_entries(store, [named])
        plan = change(store, entry)
        if entry.in_mdbase and plan.changes:
            drafts = (Entry(text, entry.date, None, None, entry.status, entry.block) for text in texts)
            require_consent(drafts, given=yes, code="shaping.secret_needs_yes")
        return plan

    plan, before = change_store(session, planner), found[0]
    after = imagined(session, plan) if session.dry else session.store
    same_day = [entry for entry in after.entries() if entry.date == before.date]
    beside = [e for e in same_day if (e.status, e.time) == (before.status, before.time)]
    beside.sort(
        key=lambda e: (e.dimension != before.dimension, e.path != before.path, abs(e.line - before.line))
    )
    made = [entry for text in plan.result.pop("texts") for entry in [e for e in beside if e.text == text][:1]]
    ids = Ids(same_day)
    items = [entry_item(after, entry, ids) for entry in made]
    plan.result.update(ids=[item["id"] for item in items], id=items[0]["id"] if items else before.id)
    result = Result.of(plan, items=items)
    result.lines = [plan.summary, *map(item_line, items)]
    return result


@command(
    "split",
    "shaping.split",
    ID,
    arg("texts", help="shaping.parts", metavar="TEXT", nargs="+"),
    YES,
    effects=Effect.STORE,
)
def split(session: Session, arguments: Namespace) -> Result:
    texts = arguments.texts
    return _reshape(session, arguments.id, lambda s, e: shaping.split(s, e, texts), texts, yes=arguments.yes)


@command(
    "restate",
    "shaping.restate",
    ID,
    arg("text", help="shaping.wording", metavar="TEXT", nargs="+"),
    YES,
    effects=Effect.STORE,
)
def restate(session: Session, arguments: Namespace) -> Result:
    text = " ".join(arguments.text)
    return _reshape(
        session, arguments.id, lambda s, e: shaping.restate(s, e, text), [text], yes=arguments.yes
    )


@command(
    "scope",
    "shaping.scope",
    ID,
    arg("--paths", help="shaping.paths", metavar="GLOB", nargs="+", action="extend"),
    arg("--until", help="shaping.last_day", metavar="DATE"),
    arg("--no-paths", help="shaping.no_paths", action="store_true"),
    arg("--no-until", help="shaping.no_until", action="store_true"),
    effects=Effect.STORE,
)
def scope(session: Session, arguments: Namespace) -> Result:
    if arguments.no_paths and arguments.paths is not None:
        raise UsageError("cli.one_of", choices="--paths, --no-paths")
    if arguments.no_until and arguments.until is not None:
        raise UsageError("cli.one_of", choices="--until, --no-until")
    typed = [] if arguments.no_paths else arguments.paths
    day = "" if arguments.no_until else arguments.until
    if typed is None and day is None:
        raise UsageError("shaping.scope_needs_flag")
    paths = None if typed is None else scopes.checked_globs(typed, session.folder)
    until = day and day.strip() and scopes.checked_day(day)
    return _reshape(session, arguments.id, lambda store, entry: shaping.rescope(store, entry, paths, until))
