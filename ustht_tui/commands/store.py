"""The commands that agents run all day. They import little and read only what they must."""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command
from ustht_tui.files.history import CAPTURED, DONE
from ustht_tui.files.plan import Plan
from ustht_tui.messages import LANGUAGES, Message, current_language, say
from ustht_tui.thoughts.census import census
from ustht_tui.thoughts.edit import capture
from ustht_tui.thoughts.format import raw, stamps
from ustht_tui.thoughts.store import Store
from ustht_tui.workspace.session import Session

STATE = arg("state", help="cli.state", nargs="?", choices=("on", "off"), type=str.lower)


@command("init", "cli.init", arg("--dialect", help="cli.dialect", choices=LANGUAGES), writes=True)
def init(session: Session, arguments: Namespace) -> Result:
    session.move_to(session.start)
    if session.store.exists and session.read_store().files:
        return Result.of(Plan(Message("cli.already_initialised", path=session.store.root)))
    return Result.of(session.init_store(arguments.dialect or current_language()))


@command("status", "cli.status")
def status(session: Session, arguments: Namespace) -> Result:
    store = session.read_store()
    define, counts = store.define, census(store)
    when = define.last_sortin or say("cli.never")
    text = say("cli.status_text", path=store.root, last_sortin=when, **define.switches, **counts)
    data = {"path": store.root, "dialect": store.dialect.name, **define.switches}
    return Result(text.splitlines(), data={**data, "last_sortin": define.last_sortin, **counts})


def _switch(session: Session, name: str, state: str | None) -> Result:
    if state is None:
        state = session.read_store().define.switches[name]
        return Result([Message(f"thoughts.{name}_{state}")], data={name: state})
    plan = session.change_store(
        lambda store: capture.switch(store, name, state == "on"), needs_skill=name != "skill"
    )
    plan.result[name] = state
    return Result.of(plan)


@command("skill", "cli.skill", STATE, writes=True)
def skill(session: Session, arguments: Namespace) -> Result:
    return _switch(session, "skill", arguments.state)


@command("instant", "cli.instant", STATE, writes=True)
def instant(session: Session, arguments: Namespace) -> Result:
    return _switch(session, "instant", arguments.state)


def _numbered_id(store: Store, shared: str, text: str) -> str:
    """Mdbase is read only if today's raw lines show that the thought may be a repeat."""
    names = store.names_on(stamps.today(), raw.AGENT, raw.OURS, raw.RECORD, raw.IGNORED)
    if sum(store.document(name).text.count(f"] {text}") for name in names) < 2:
        return shared
    date = stamps.today()
    others = [*store.entries_on(date, raw.IGNORED), *store.day(date).pending]
    if any(record.text == text for record in store.records(date)):
        others += store.filed_on(date).get((date, text), ())
    repeats = sum(entry.key == (date, text) for entry in others)
    return f"{shared}-{repeats}" if repeats > 1 else shared


@command(
    "add",
    "cli.add",
    arg("text", help="cli.text", metavar="TEXT", nargs="+"),
    arg("--dim", help="cli.dim_suggested", metavar="D"),
    writes=True,
)
def add(session: Session, arguments: Namespace) -> Result:
    from ustht_tui.text.secrets import has_secret

    text = " ".join(arguments.text)
    wording, ignored = capture.split_ignore_suffix(text)
    if ignored or session.interval:
        since = session.interval.since if session.interval and not ignored else None
        planned = session.change_store(
            lambda s: capture.ignore_text(s, wording, since), needs_skill=not ignored
        )
        return Result.of(planned)
    stack = DONE if session.in_app else CAPTURED
    result = Result.of(
        session.change_store(lambda s: capture.add(s, text, arguments.dim), stack=stack, quick=True)
    )
    if not session.dry:
        result.data["id"] = _numbered_id(session.store, result.data["id"], result.data["text"])
    result.lines = [f"{result.data['id']}  {result.data['message']}"]
    if has_secret(text):
        result.notices.append(Message("cli.added_secret", id=result.data["id"]))
    today = sum(
        session.store.document(name).data.count(b"\n") for name in session.store.open_names(stamps.today())
    )
    if today > capture.SORTIN_HINT_AFTER and not session.in_app:
        result.notices.append(Message("cli.suggest_sortin"))
    return result
