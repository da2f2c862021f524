"""Commands about what has happened: undo, redo, the log, and events as they come."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from datetime import datetime
from threading import Event

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.history.activity import Activity
from ustht_tui.files.plan import Plan
from ustht_tui.files.record import Damaged
from ustht_tui.files.replay import Conflict
from ustht_tui.files.watch import Watcher
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session import undo as history
from ustht_tui.session.audience import ignored_wordings, note_left_out, quotes_any, reading_agent
from ustht_tui.session.session import Session
from ustht_tui.store.format import stamps

SKIP = arg("--skip", help="cli.skip", action="store_true")


def _reversal(reverse: Callable[[], Plan], verb: str) -> Result:
    """The result of an undo or a redo. One that can't be done fails with a hint at `--skip`."""
    try:
        return Result.of(reverse())
    except (Conflict, Damaged) as refusal:
        return Result(error=refusal.message, notices=[Message("cli.skip_hint", command=verb)])


@command("undo", "cli.undo", SKIP, effects=Effect.STORE | Effect.FILES)
def undo(session: Session, arguments: Namespace) -> Result:
    return _reversal(lambda: history.undo(session, skip=arguments.skip), "undo")


@command("redo", "cli.redo", SKIP, effects=Effect.STORE | Effect.FILES)
def redo(session: Session, arguments: Namespace) -> Result:
    return _reversal(lambda: history.redo(session, skip=arguments.skip), "redo")


@command("log", "cli.log")
def log(session: Session, arguments: Namespace) -> Result:
    logged = history.log(session)
    if reading_agent(session):
        stores = [part.read_store() for part in session.each_store() if part.store.exists]
        ignored = {wording for store in stores for wording in ignored_wordings(store)}
        shown = [line for line in logged if not quotes_any(line.summary, ignored)]
        if len(shown) < len(logged):
            note_left_out(session)
        logged = shown
    items = [
        {
            "at": f"{datetime.fromtimestamp(stamp / 1e9):%Y-%m-%d %H:%M:%S}",
            "code": summary.code,
            "message": summary,
        }
        for stamp, summary in logged
    ]
    lines = [f"{item['at']}  {item['message']}" for item in items]
    return Result(lines or [Message("cli.log_empty")], items=items)


@command("watch", "cli.watch", shell_only=True)
def watch(session: Session, arguments: Namespace) -> Result:
    if session.caller.runs_several:
        raise Refusal("cli.watch_elsewhere")
    session.read_store()
    result = Result()
    result.stream = _events(session)
    return result


def _events(session: Session) -> Iterator[Result]:
    """A result for each change to an entry or a switch, until the caller stops asking."""
    store = session.store
    activity = Activity(session, [store])
    changed = Event()
    watcher = Watcher([store.root], changed.set)
    activity.events()  # the first look, against which the next is compared
    switches = session.store.define.switches
    watcher.start()
    try:
        yield Result(
            [Message("activity.watching", path=store.root)], data={"event": "watching", "path": store.root}
        )
        while changed.wait():
            changed.clear()
            with store.journal.reading():
                store.refresh()
                events = activity.events()
            if reading_agent(session):
                ignored = {event.entry.text for event in events if event.place == "ignored"}
                events = [event for event in events if event.entry.text not in ignored]
                if ignored:
                    yield Result(data={"event": "withheld"}, notices=[Message("session.ignored_left_out")])
            for event in events:
                line = f"{stamps.now():%H:%M:%S}  {say(f'activity.{event.by}')}  {event.entry.id}  {event.message}"
                yield Result([line.replace("\n", " ↵ ")], data=event.to_json())
            if switches != store.define.switches:
                switches = store.define.switches
                line = f"{stamps.now():%H:%M:%S}  {say('activity.switches', **switches)}"
                yield Result([line], data={"event": "switched", **switches})
    finally:
        watcher.stop()
