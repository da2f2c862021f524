"""`add`, which agents run all day. It imports little and reads only what it must."""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.capture.capture_log import heard_already
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, say
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.edit import capture
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw, stamps
from ustht_tui.store.format.shape import spell
from ustht_tui.store.store import Store
from ustht_tui.text.invisible import has_invisible
from ustht_tui.text.secrets import has_secret, without_secrets


def _numbered_id(store: Store, shared: str, text: str) -> str:
    """Mdbase is read only if today's raw lines show that the thought may be a repeat."""
    names = store.names_on(stamps.today(), raw.AGENT, raw.OURS, raw.RECORD, raw.IGNORED)
    if sum(store.document(name).text.count(f"] {spell(text)}") for name in names) < 2:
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
    arg("--keep-lines", help="shaping.keep_lines", action="store_true"),
    effects=Effect.STORE,
)
def add(session: Session, arguments: Namespace) -> Result:
    text = " ".join(arguments.text)
    wording, ignored = capture.split_ignore_suffix(text)
    if ignored or session.interval:
        since = session.interval.since if session.interval and not ignored else None
        planned = change_store(
            session, lambda s: capture.ignore_text(s, wording, since), needs_skill=not ignored
        )
        return Result.of(planned)
    if not (session.caller.has_panes or arguments.keep_lines) and (
        heard := heard_already(session.read_store, HookLog(session.state), text)
    ):
        return _same_as_heard(session, heard, arguments.dim)
    result = Result.of(
        change_store(
            session,
            lambda s: capture.add(s, text, arguments.dim, keep_lines=arguments.keep_lines),
            stack=session.caller.captures_onto,
            quick=True,
        )
    )
    if not session.dry:
        result.data["id"] = _numbered_id(session.store, result.data["id"], result.data["text"])
    result.lines = [f"{result.data['id']}  {result.data['message']}"]
    if has_secret(text):
        result.notices.append(Message("cli.added_secret", id=result.data["id"]))
    if has_invisible(text):
        result.notices.append(Message("invisible.added", id=result.data["id"]))
    return result if session.caller.has_panes else _with_nearest(session, result)


def _with_nearest(session: Session, result: Result) -> Result:
    """The agent reads meaning better than we do, so it gets what it needs to propose a verdict."""
    from ustht_tui.features.recall.queries import neighbours

    near = neighbours(session, without_secrets(result.data["text"]))
    result.data["nearest"] = [{"id": hit.id, "text": hit.text, "dimension": hit.dimension} for hit in near]
    if near:
        rows = (f"  {hit.id}  {hit.topic}{': ' * bool(hit.topic)}{hit.text}" for hit in near)
        result.remarks += [say("hooks.nearest"), *rows, say("hooks.propose_hint", id=result.data["id"])]
    return result


def _same_as_heard(session: Session, heard: Entry, dimension: str | None) -> Result:
    """One thought, not two. The agent's dimension is still welcome."""
    from ustht_tui.store import lookup
    from ustht_tui.store.edit import verdicts

    def planner(store: Store) -> Plan:
        if dimension and heard.status == "pending" and not heard.dimension:
            return verdicts.move(store, lookup.current(store, [heard]), dimension)
        return Plan(Message("hooks.already_heard", what=heard.text))

    result = Result.of(change_store(session, planner, stack=session.caller.captures_onto))
    result.data.update(id=heard.id, text=heard.text, date=heard.date)
    result.lines = [f"{heard.id}  {say('hooks.already_heard', what=heard.text)}"]
    result.notices += [Message("hooks.heard_and_ignored")] * (heard.status == "ignored")
    return _with_nearest(session, result)
