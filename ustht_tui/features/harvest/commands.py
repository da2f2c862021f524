"""The `harvest` command: list the decisions in past conversations, or take the person's answers to them."""

from argparse import Namespace
from datetime import datetime
from typing import Any

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, app_command, arg, command
from ustht_tui.config.settings import user_config
from ustht_tui.features.harvest.answers import plan_answers
from ustht_tui.features.harvest.finds import Find, finds_in, key_of, known_to, local_time
from ustht_tui.features.harvest.sayings import Reading
from ustht_tui.features.harvest.sources import Territory
from ustht_tui.library.privacy import may_read_all
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.audience import ignored_wordings, note_left_out, reading_agent
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.format import stamps

_INDENT = " " * 10  # under a text that follows its key
_EARLIEST_DAY = "1971-01-01"  # an earlier one has no timestamp on some systems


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
    accept = _distinct_keys(arguments.accept)
    reject = _distinct_keys(arguments.reject)
    both = set(accept) & set(reject)
    if both:
        raise UsageError("harvest.both", key=min(both))
    since = 0 if arguments.since is None else _start_of_day(arguments.since)
    session.read_store()
    if accept or reject:
        session.require_writable()
    reading = _read_logs(session, since)
    session.read_store()  # anew, since the logs may have taken a while
    finds = finds_in(reading.sayings, known_to(session), session.progress)
    if reading_agent(session):
        finds = _without_ignored(session, finds)
    if accept or reject:
        result = _answer_by_key(session, finds, accept, reject)
    else:
        result = _list(reading, finds, with_rejected=arguments.all)
    result.data.update(conversations=reading.conversations, unknown_records=reading.unknown_records)
    result.notices += reading.notices
    return result


@app_command("answer-finds", effects=Effect.STORE)
def answer_finds(session: Session, arguments: Namespace) -> Result:
    """Take the latest wording of the `accepted` finds and reject all wordings of the `rejected`, reading no log."""
    accepted = [find.last for find in arguments.accepted]
    rejected = [find.wordings for find in arguments.rejected]
    return Result.of(change_store(session, lambda store: plan_answers(store, accepted, rejected)))


def _read_logs(session: Session, since: float) -> Reading:
    """Read the project's logs. An agent gets only its own tool's, unless the person has allowed it more."""
    agent = reading_agent(session)
    only_tool = None
    if agent and not may_read_all(session.settings, agent.tool):
        only_tool = agent.tool
    reading = Reading(Territory(session), session.progress, since, only_tool)
    if reading.left_out_tools:
        session.notices.append(Message("harvest.withheld", tool=only_tool, path=user_config()))
    return reading


def _without_ignored(session: Session, finds: list[Find]) -> list[Find]:
    """Leave out the decisions that the person has ignored in any of their wordings."""
    ignored = set(map(key_of, ignored_wordings(session.store)))
    shown = [find for find in finds if ignored.isdisjoint(find.wordings)]
    if len(shown) < len(finds):
        note_left_out(session)
    return shown


def _distinct_keys(typed: list[str] | None) -> list[str]:
    return list(dict.fromkeys(key.lower() for key in typed or ()))


def _start_of_day(typed: str) -> float:
    """The timestamp of local midnight on the typed date."""
    found = stamps.find_date(typed.strip())
    if not found or not found.date:
        raise UsageError("harvest.bad_date", value=typed)
    return datetime.fromisoformat(max(found.date, _EARLIEST_DAY)).timestamp()


def _list(reading: Reading, finds: list[Find], *, with_rejected: bool) -> Result:
    shown = [find for find in finds if with_rejected or not find.rejected]
    hidden = len(finds) - len(shown)
    lines: list[str | Message] = [line for find in shown for line in _lines(find)]
    lines.append(Message("harvest.found", count=len(shown), conversations=reading.conversations))
    if hidden:
        lines.append(Message("harvest.hidden", count=hidden))
    if any(not find.entry for find in shown):
        lines.append(Message("harvest.how_to_answer"))
    return Result(lines, items=[_item(find) for find in shown], data={"hidden": hidden})


def _lines(find: Find) -> list[str]:
    """A find for people: its latest wording, how often it was said, and its other wordings."""
    facts = [str(fact) for fact in (find.how_often, find.standing) if fact]
    lines = [f"{key_of(find.last.text)}  {find.last.text}", _INDENT + " · ".join(facts)]
    for key, saying in find.wordings.items():
        if saying is not find.last:
            lines.append(f"{_INDENT}≈ {key}  {saying.text}")
    return lines


def _answer_by_key(session: Session, finds: list[Find], accept: list[str], reject: list[str]) -> Result:
    """Answer by any wording's key: it accepts those words, or rejects the decision in all its wordings."""
    by_key = {key: find for find in finds for key in find.wordings}
    for key in (*accept, *reject):
        if key not in by_key:
            raise Refusal("harvest.no_such_key", key=key)
    accepted = [by_key[key].wordings[key] for key in accept]
    rejected_finds = dict.fromkeys(by_key[key] for key in reject)
    rejected = [find.wordings.keys() - accept for find in rejected_finds]
    plan = change_store(session, lambda store: plan_answers(store, accepted, rejected))
    answered = dict.fromkeys(by_key[key] for key in (*accept, *reject))
    return Result.of(plan, items=[_item(find) for find in answered])


def _item(find: Find) -> dict[str, Any]:
    return {
        "key": key_of(find.last.text),
        "text": find.last.text,
        "times": len(find.sayings),
        "first": f"{local_time(find.sayings[0]):%Y-%m-%d %H:%M}",
        "last": f"{local_time(find.last):%Y-%m-%d %H:%M}",
        "tools": find.tools,
        "entry": find.entry and find.entry.id,
        "again": len(find.again),
        "told": find.told,
        "rejected": find.rejected,
        "wordings": [{"key": key, "text": saying.text} for key, saying in find.wordings.items()],
    }
