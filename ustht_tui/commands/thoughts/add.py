"""`add`, which agents run all day. It imports little and reads only what it must."""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.messages import Message
from ustht_tui.text.invisible import has_invisible
from ustht_tui.text.secrets import has_secret
from ustht_tui.thoughts.edit import capture
from ustht_tui.thoughts.format import raw, stamps
from ustht_tui.thoughts.store import Store
from ustht_tui.workspace.session import Session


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
    effects=Effect.STORE,
)
def add(session: Session, arguments: Namespace) -> Result:
    text = " ".join(arguments.text)
    wording, ignored = capture.split_ignore_suffix(text)
    if ignored or session.interval:
        since = session.interval.since if session.interval and not ignored else None
        planned = session.change_store(
            lambda s: capture.ignore_text(s, wording, since), needs_skill=not ignored
        )
        return Result.of(planned)
    result = Result.of(
        session.change_store(
            lambda s: capture.add(s, text, arguments.dim), stack=session.caller.captures_onto, quick=True
        )
    )
    if not session.dry:
        result.data["id"] = _numbered_id(session.store, result.data["id"], result.data["text"])
    result.lines = [f"{result.data['id']}  {result.data['message']}"]
    if has_secret(text):
        result.notices.append(Message("cli.added_secret", id=result.data["id"]))
    if has_invisible(text):
        result.notices.append(Message("invisible.added", id=result.data["id"]))
    today = sum(
        session.store.document(name).data.count(b"\n") for name in session.store.open_names(stamps.today())
    )
    if today > capture.SORTIN_HINT_AFTER and not session.caller.has_panes:
        result.notices.append(Message("cli.suggest_sortin"))
    return result
