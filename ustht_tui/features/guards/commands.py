"""The `guard` command: set, lift and list guards, and let a stopped call through."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import Any

from ustht_tui.agents.registry import AGENTS
from ustht_tui.commands.entries import named_entries
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command, entry_id
from ustht_tui.features.guards import patterns, stops, suggesting
from ustht_tui.features.guards.offers import offered
from ustht_tui.features.setup.installed import installed_hooks
from ustht_tui.features.triage.shaping_commands import reshape
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.audience import reading_agent, refuse_ignored
from ustht_tui.session.session import Session
from ustht_tui.store.edit import shaping
from ustht_tui.store.entry import Entry
from ustht_tui.store.lookup import Ids
from ustht_tui.store.scope import describe_guard
from ustht_tui.store.store import Store
from ustht_tui.text.guard import DEFAULT_BEFORE, KINDS, Guard
from ustht_tui.text.secrets import is_withheld

_GOES_WITH = {"unless": "command", "in": "text", "before": "needs"}


@command(
    "guard",
    "guards.help",
    arg("id", help="guards.arg_id", metavar="ID", nargs="?", type=entry_id),
    arg("--command", help="guards.arg_command", metavar="CMD"),
    arg("--unless", help="guards.arg_unless", metavar="CMD"),
    arg("--path", help="guards.arg_path", metavar="GLOB"),
    arg("--text", help="guards.arg_text", metavar="TEXT"),
    arg("--in", help="guards.arg_in", metavar="GLOB"),
    arg("--needs", help="guards.arg_needs", metavar="CMD"),
    arg("--before", help="guards.arg_before", metavar="CMD"),
    arg("--suggest", help="offers.arg_suggest", action="store_true"),
    arg("--accept", help="offers.arg_accept", action="store_true"),
    arg("--remind", help="guards.arg_remind", action="store_true"),
    arg("--off", help="guards.arg_off", action="store_true"),
    arg("--allow", help="guards.arg_allow", action="store_true"),
    effects=Effect.STORE,
)
def guard(session: Session, arguments: Namespace) -> Result:
    typed = _typed_guard(session, arguments)
    if arguments.suggest or arguments.accept:
        if typed or arguments.off or arguments.allow:
            raise UsageError("offers.alone")
        return _suggested(session, arguments)
    if arguments.allow and (typed or arguments.off or arguments.remind):
        raise UsageError("guards.allow_alone")
    if arguments.allow:
        return _allow(session, arguments.id)
    if arguments.off and arguments.remind:
        raise UsageError("cli.one_of", choices="--off, --remind")
    if not (typed or arguments.off or arguments.remind):
        return _listing(session, arguments.id)
    if not arguments.id:
        raise UsageError("guards.needs_id")
    if arguments.off:
        return _change(session, arguments.id, lambda entry: _without(entry, typed))
    if typed:
        return _set_and_try(session, suggesting.named_entry(session, arguments.id), [typed])
    return _change(session, arguments.id, _as_reminders)


def _suggested(session: Session, arguments: Namespace) -> Result:
    """List the guards that the wording suggests, or set them."""
    if not arguments.accept:
        return suggesting.suggestions(session, arguments.id)
    if not arguments.id:
        raise UsageError("guards.needs_id")
    entry = suggesting.named_entry(session, arguments.id)
    shaping.require_open(entry)
    guards = offered(entry, session.folder)
    if not guards:
        raise Refusal("offers.none")
    if arguments.remind:
        guards = [guard._replace(remind=True) for guard in guards]
    return _set_and_try(session, entry, guards)


def _set_and_try(session: Session, entry: Entry, guards: Sequence[Guard]) -> Result:
    """Set guards. A preview also tries them on the past."""
    result = set_guards(session, entry, guards)
    suggesting.add_trial(session, result, entry, guards)
    return result


def set_guards(
    session: Session, named: str | Entry, guards: Sequence[Guard], instead_of: Sequence[Guard] = ()
) -> Result:
    """Add guards to an entry, and take off those `instead_of`. Each also replaces one that is for the same thing."""

    def with_new(entry: Entry) -> list[Guard]:
        kept = [guard for guard in entry.shape.guards if guard not in instead_of]
        by_subject = {_subject(guard): guard for guard in (*kept, *guards)}
        return list(by_subject.values())

    result = _change(session, named, with_new)
    if guards and not _has_hook_before_tools(session):
        result.notices.append(Message("guards.no_hooks"))
    return result


def _has_hook_before_tools(session: Session) -> bool:
    for agent in AGENTS.values():
        events = [hook.event for hook in installed_hooks(session.folder, agent)]
        if agent.hooks.before_tool_event in events:
            return True
    return False


def _typed_guard(session: Session, arguments: Namespace) -> Guard | None:
    """The guard that the flags spell, if any."""
    given = {}
    for name in (*KINDS, *_GOES_WITH):
        if getattr(arguments, name) is not None:
            given[name] = patterns.checked_line(getattr(arguments, name), f"--{name}")
    for name, kind in _GOES_WITH.items():
        if name in given and kind not in given:
            raise UsageError("guards.goes_with", flag=f"--{name}", other=f"--{kind}")
    kinds = [kind for kind in KINDS if kind in given]
    if not kinds:
        return None
    if len(kinds) > 1:
        raise UsageError("cli.one_of", choices=", ".join(f"--{kind}" for kind in kinds))
    (kind,) = kinds
    if kind == "needs":
        given.setdefault("before", DEFAULT_BEFORE)
    typed = Guard(
        kind,
        given[kind],
        within=given.get("in", ""),
        before=given.get("before", ""),
        unless=given.get("unless", ""),
        remind=arguments.remind,
    )
    return patterns.checked(typed, session.folder)


def _subject(guard: Guard) -> Guard:
    return guard._replace(unless="", remind=False)


def _without(entry: Entry, lifted: Guard | None) -> list[Guard]:
    """An entry's guards but for those of one kind and pattern. With none named, all go."""
    if not lifted:
        return []
    kept = [one for one in entry.shape.guards if (one.kind, one.pattern) != (lifted.kind, lifted.pattern)]
    if len(kept) == len(entry.shape.guards):
        raise Refusal("guards.no_such", what=entry.text)
    return kept


def _as_reminders(entry: Entry) -> list[Guard]:
    if not entry.shape.guards:
        raise UsageError("guards.goes_with", flag="--remind", other=", ".join(f"--{kind}" for kind in KINDS))
    return [guard._replace(remind=True) for guard in entry.shape.guards]


def _change(session: Session, named: str | Entry, wanted: Callable[[Entry], list[Guard]]) -> Result:
    """Give an entry the guards that `wanted` names for it."""

    def plan(store: Store, entry: Entry) -> Plan:
        guards = tuple(wanted(entry))
        if not (entry.in_mdbase or set(guards) >= set(entry.shape.guards)):
            session.require_person()  # in the inbox, nothing would show that one was lifted
        return shaping.set_guards(store, entry, guards)

    return reshape(session, named, plan)


def _allow(session: Session, named: str | Entry | None) -> Result:
    """Let the latest stopped call through once; with an entry, the latest that its guards stopped."""
    if reading_agent(session):  # even for a typed command, which it could run again and again
        raise Refusal("guards.allow_by_typing")
    session.require_writable()
    rule = ""
    if named:
        store = session.read_store()
        (entry,) = named_entries(store, [named])
        rule = Ids(store.entries()).of(entry)
    stop = stops.waiting_stop(session.state, rule)
    if not stop:
        raise Refusal("guards.nothing_to_allow")
    if not session.dry:
        stops.allow(session.state, stop)
    data = {"what": stop.what, "ids": stop.rules, "conversation": stop.conversation}
    return Result([Message("guards.allowed", what=stop.what)], data=data)


def _listing(session: Session, named: str | Entry | None) -> Result:
    """The guards of one entry, or of all that are open in both stores."""
    if named:
        entries = named_entries(session.read_store(), [named])
        refuse_ignored(session, entries)
        items = _items(session, entries)
    else:
        items = []
        for part in session.each_store():
            store = part.read_store()
            items += _items(part, [one for one in store.entries() if one.status in ("pending", "active")])
    if not items:
        return Result([Message("guards.none")], items=[])
    return Result(map(_line, items), items=items)


def _items(session: Session, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """An item for each guard, with those that still hold although an unreviewed change took them away."""
    ids = Ids(session.store.entries())
    look = session.review()
    asked = {entry.key for entry in entries}
    reviewed = [entry for entry in look.lifted() if entry.key in asked]
    unreviewed = look.unreviewed
    items = {}
    for entry in (*entries, *reviewed):
        for guard in entry.shape.guards:
            items[entry.key, guard] = {
                "id": ids.of(entry),
                "store": session.store.name,
                "text": entry.text,
                **guard.to_json(),
                "holds": entry.in_force and entry not in unreviewed and not is_withheld(entry.text),
                "description": describe_guard(guard),
            }
    return list(items.values())


def _line(item: dict[str, Any]) -> str:
    description = item["description"]
    if not item["holds"]:
        description = Message("guards.not_holding", line=description)
    rule = item["text"].partition("\n")[0]
    return f"{item['id']}  [{description}]  {rule}"
