"""Running a command on the store that holds the entries which it is given."""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Command
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Session
from ustht_tui.session.together import together
from ustht_tui.store import lookup
from ustht_tui.store.entry import Entry
from ustht_tui.store.store import Store


def holder(session: Session, name: str | Entry) -> Store:
    """The store of a typed id, or of an entry on the screen. Refuses an id that fits an entry in each."""
    personal = session.personal
    if isinstance(name, Entry):
        return session.store_of(name.path)
    if session.store is personal or not _matching(personal, name):
        return session.store
    # A merge can bring back the line of a rule that was made personal. That line is no second rule.
    if any(not entry.marks.overruled for entry in _matching(session.store, name)):
        raise Refusal("personal.in_both", id=name)
    return personal


def _matching(store: Store, typed: str) -> list[Entry]:
    if not store.exists:
        return []
    with store.journal.reading():
        store.refresh()
        return lookup.matching(store, typed)


def by_store(session: Session, command: Command, arguments: Namespace) -> list[tuple[Session, Namespace]]:
    """The session and the arguments for each store that the command is to run on.

    A list of ids is divided between the stores. Single ids from both, as `supersede` may get, are left to the handler.
    """
    stores = set()
    for argument in command.arguments:
        named = getattr(arguments, argument.name, None)
        if not (argument.names_entries and named):
            continue
        if not isinstance(named, list):
            stores.add(holder(session, named))
            continue
        shares: dict[Store, list[str | Entry]] = {}
        for name in named:
            shares.setdefault(holder(session, name), []).append(name)
        return [
            (session.on(store), Namespace(**{**vars(arguments), argument.name: share}))
            for store, share in shares.items()
        ]
    if len(stores) == 1:
        return [(session.on(stores.pop()), arguments)]
    return [(session, arguments)]


def run_on_both(session: Session, command: Command, parts: list[tuple[Session, Namespace]]) -> Result:
    """Run a command that writes on each store, as one change."""
    for part, _ in parts:
        part.read_store()
    with together(session):
        first, second = (command.handler(part, arguments) for part, arguments in parts)
    return joined_results(first, second)


def joined_results(first: Result, second: Result) -> Result:
    """One result for what a command did in each store."""
    first.lines = [*first.lines, *second.lines]
    first.plans += second.plans
    first.notices = list(dict.fromkeys([*first.notices, *second.notices]))
    for name, value in second.data.items():
        if isinstance(value, list):
            first.data[name] = [*first.data.get(name, ()), *value]
    first.data["changed"] = first.data["changed"] or second.data["changed"]
    first.data["message"] = Message("personal.both", one=first.data["message"], other=second.data["message"])
    return first
