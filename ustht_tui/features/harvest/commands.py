"""`harvest`"""

from argparse import Namespace
from datetime import datetime
from typing import Any

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.harvest.answers import known_to, plan_answers
from ustht_tui.features.harvest.finds import Find, finds_in, key_of, moment
from ustht_tui.features.harvest.sayings import Reading
from ustht_tui.features.harvest.sources import Territory
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.format import stamps


@command(
    "harvest",
    "harvest.command",
    arg("--since", help="harvest.since", metavar="DATE"),
    arg("--accept", help="harvest.accept", metavar="KEY", nargs="+", action="extend"),
    arg("--reject", help="harvest.reject", metavar="KEY", nargs="+", action="extend"),
    arg("--all", help="harvest.all", action="store_true"),
    effects=Effect.STORE | Effect.WAITS,
)
def harvest(session: Session, arguments: Namespace) -> Result:
    accept, reject = (
        list(dict.fromkeys(map(str.lower, keys or ()))) for keys in (arguments.accept, arguments.reject)
    )
    if both := set(accept) & set(reject):
        raise UsageError("harvest.both", key=min(both))
    since = _start_of(arguments.since) if arguments.since is not None else 0
    session.read_store()
    if accept or reject:
        session.require_writable()
    reading = Reading(Territory(session), session.progress, since)
    session.read_store()  # anew, since the logs may have taken a while
    finds = finds_in(reading.sayings, known_to(session), session.progress)
    result = (
        _answer(session, finds, accept, reject) if accept or reject else _list(reading, finds, arguments.all)
    )
    result.data.update(conversations=reading.conversations, unknown_records=reading.unknown)
    result.notices += reading.notices
    return result


def _start_of(typed: str) -> float:
    found = stamps.find_date(typed.strip())
    if not found or not found.date:
        raise UsageError("harvest.bad_date", value=typed)
    return datetime.fromisoformat(max(found.date, "1971-01-01")).timestamp()


def _list(reading: Reading, finds: list[Find], with_rejected: bool) -> Result:
    shown = [find for find in finds if with_rejected or not find.rejected]
    lines: list[str | Message] = []
    for find in shown:
        lines.append(f"{key_of(find.last.text)}  {find.last.text}")
        lines.append(" " * 10 + " · ".join(map(str, filter(None, (find.how_often, find.standing)))))
        others = (pair for pair in find.wordings.items() if pair[1] is not find.last)
        lines += [f"{'':10}≈ {key}  {saying.text}" for key, saying in others]
    lines.append(Message("harvest.found", count=len(shown), conversations=reading.conversations))
    if hidden := len(finds) - len(shown):
        lines.append(Message("harvest.hidden", count=hidden))
    if any(not find.entry for find in shown):
        lines.append(Message("harvest.how_to_answer"))
    return Result(lines, items=list(map(_item, shown)), data={"hidden": hidden})


def _answer(session: Session, finds: list[Find], accept: list[str], reject: list[str]) -> Result:
    """Any wording's key will do: it accepts those words, or rejects the decision in all its wordings."""
    by_key = {key: find for find in finds for key in find.wordings}
    if missing := [key for key in (*accept, *reject) if key not in by_key]:
        raise Refusal("harvest.no_such_key", key=missing[0])
    accepted = [by_key[key].wordings[key] for key in accept]
    rejected = [find.wordings.keys() - accept for find in dict.fromkeys(by_key[key] for key in reject)]
    plan = change_store(session, lambda store: plan_answers(store, accepted, rejected))
    return Result.of(plan, items=list(map(_item, dict.fromkeys(by_key[key] for key in (*accept, *reject)))))


def _item(find: Find) -> dict[str, Any]:
    return {
        "key": key_of(find.last.text),
        "text": find.last.text,
        "times": len(find.sayings),
        "first": f"{moment(find.sayings[0]):%Y-%m-%d %H:%M}",
        "last": f"{moment(find.last):%Y-%m-%d %H:%M}",
        "tools": find.tools,
        "entry": find.entry and find.entry.id,
        "again": len(find.again),
        "told": find.told,
        "rejected": find.rejected,
        "wordings": [{"key": key, "text": saying.text} for key, saying in find.wordings.items()],
    }
