"""Commands that change a thought's form: `split`, `restate` and `scope`."""

from argparse import Namespace
from collections.abc import Callable, Sequence

from ustht_tui.commands.entries import entry_item, item_line, named_entries
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.importing.in_source import IN_SOURCE, change_with_sources
from ustht_tui.features.triage.commands import ID, YES
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.session.audience import refuse_ignored
from ustht_tui.session.consent import require_consent
from ustht_tui.session.kept_briefs import imagined
from ustht_tui.session.session import Session
from ustht_tui.store import scope as scopes
from ustht_tui.store.edit import shaping
from ustht_tui.store.entry import Entry
from ustht_tui.store.keywords import checked_keywords
from ustht_tui.store.lookup import Ids
from ustht_tui.store.store import Store


def reshape(
    session: Session,
    named: str | Entry,
    change: Callable[[Store, Entry], Plan],
    texts: Sequence[str] = (),
    *,
    yes: bool = False,
    in_source: bool = False,
) -> Result:
    """Apply `change` to the named entry, and list the entries that come of it.

    `texts` are its new wordings. In mdbase, a likely secret among them needs `yes`, as approving does.
    """
    found: list[Entry] = []  # the entry, at each attempt to plan

    def planner(store: Store) -> Plan:
        (entry,) = named_entries(store, [named])
        refuse_ignored(session, [entry])
        found.append(entry)
        plan = change(store, entry)
        if entry.in_mdbase and plan.changes:
            drafts = (Entry(text, entry.date, None, None, entry.status, entry.block) for text in texts)
            require_consent(drafts, given=yes, code="shaping.secret_needs_yes")
        return plan

    plan = change_with_sources(session, planner, in_source=in_source)
    before = found[-1]
    after = imagined(session, plan) if session.dry else session.store
    same_day = [entry for entry in after.entries() if entry.date == before.date]
    made = _in_place_of(before, plan.result.pop("texts"), same_day)
    ids = Ids(same_day)
    items = [entry_item(after, entry, ids) for entry in made]
    plan.result["ids"] = [item["id"] for item in items]
    plan.result["id"] = items[0]["id"] if items else before.id
    result = Result.of(plan, items=items)
    result.lines = [plan.summary, *map(item_line, items)]
    return result


def _in_place_of(before: Entry, texts: list[str], same_day: list[Entry]) -> list[Entry]:
    """For each text, the entry with that wording which is nearest to where `before` stood."""

    def distance(entry: Entry) -> tuple[bool, bool, int]:
        return (entry.dimension != before.dimension, entry.path != before.path, abs(entry.line - before.line))

    beside = [entry for entry in same_day if (entry.status, entry.time) == (before.status, before.time)]
    nearest = []
    for text in texts:
        matches = [entry for entry in beside if entry.text == text]
        if matches:
            nearest.append(min(matches, key=distance))
    return nearest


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
    return reshape(
        session,
        arguments.id,
        lambda store, entry: shaping.split(store, entry, texts, keep_original=bool(session.agent)),
        texts,
        yes=arguments.yes,
    )


@command(
    "restate",
    "shaping.restate",
    ID,
    arg("text", help="shaping.wording", metavar="TEXT", nargs="+"),
    YES,
    IN_SOURCE,
    effects=Effect.STORE,
)
def restate(session: Session, arguments: Namespace) -> Result:
    text = " ".join(arguments.text)
    return reshape(
        session,
        arguments.id,
        lambda store, entry: shaping.restate(store, entry, text),
        [text],
        in_source=arguments.in_source,
        yes=arguments.yes,
    )


@command(
    "scope",
    "shaping.scope",
    ID,
    arg("--paths", help="shaping.paths", metavar="GLOB", nargs="+", action="extend"),
    arg("--until", help="shaping.last_day", metavar="DATE"),
    arg("--pin", help="room.pin", action="store_true"),
    arg("--keywords", help="keywords.help", metavar="WORD", nargs="+", action="extend"),
    arg("--no-paths", help="shaping.no_paths", action="store_true"),
    arg("--no-until", help="shaping.no_until", action="store_true"),
    arg("--no-pin", help="room.no_pin", action="store_true"),
    arg("--no-keywords", help="keywords.help_none", action="store_true"),
    arg("--everywhere", help="personal.everywhere", action="store_true"),
    arg("--here", help="personal.here", action="store_true"),
    YES,
    IN_SOURCE,
    effects=Effect.STORE,
)
def scope(session: Session, arguments: Namespace) -> Result:
    """Set or lift the paths that an entry is limited to, its last day, its pin and its keywords."""
    if arguments.no_paths and arguments.paths is not None:
        raise UsageError("cli.one_of", choices="--paths, --no-paths")
    if arguments.no_until and arguments.until is not None:
        raise UsageError("cli.one_of", choices="--until, --no-until")
    if arguments.no_pin and arguments.pin:
        raise UsageError("cli.one_of", choices="--pin, --no-pin")
    if arguments.no_keywords and arguments.keywords is not None:
        raise UsageError("cli.one_of", choices="--keywords, --no-keywords")
    # For each: None leaves it as it is, and an empty value lifts it.
    paths = None
    if arguments.no_paths or arguments.paths is not None:
        paths = scopes.checked_globs(arguments.paths or [], session.folder)
    until = None
    if arguments.until and arguments.until.strip():
        until = scopes.checked_day(arguments.until)
    elif arguments.no_until or arguments.until is not None:
        until = ""
    pinned = None
    if arguments.pin or arguments.no_pin:
        pinned = bool(arguments.pin)
    keywords = None
    if arguments.no_keywords or arguments.keywords is not None:
        keywords = checked_keywords(arguments.keywords or [])
    has_limits = (paths, until, pinned, keywords) != (None, None, None, None)
    if arguments.everywhere or arguments.here:
        return _choose_store(session, arguments, has_limits=has_limits)
    if not has_limits:
        raise UsageError("shaping.scope_needs_flag")
    return reshape(
        session,
        arguments.id,
        lambda store, entry: shaping.rescope(store, entry, paths, until, pinned, keywords),
        in_source=arguments.in_source,
    )


def _choose_store(session: Session, arguments: Namespace, *, has_limits: bool) -> Result:
    """Move the entry to the personal store (`--everywhere`), or to the project's (`--here`)."""
    from ustht_tui.features.personal.moving import move_to_other_store

    if arguments.everywhere and arguments.here:
        raise UsageError("cli.one_of", choices="--everywhere, --here")
    if has_limits:
        raise UsageError("personal.move_alone")
    (entry,) = named_entries(session.read_store(), [arguments.id])
    if arguments.everywhere == session.store.is_personal:
        plan = Plan(Message("thoughts.already"))
        plan.result.update(ids=[entry.id], store=session.store.name)
    else:
        plan = move_to_other_store(session, [entry], yes=arguments.yes)
    plan.result["id"] = entry.id
    return Result.of(plan)
