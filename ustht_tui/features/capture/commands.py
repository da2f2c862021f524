"""`add`, which agents run all day. It imports little and reads only what it must."""

from argparse import Namespace
from functools import partial

from ustht_tui.agents.running import OTHER, RunningAgent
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
from ustht_tui.store.format.shape import MAX_KEYWORDS, PLAIN, Shape, spell
from ustht_tui.store.store import Store
from ustht_tui.text.invisible import has_invisible
from ustht_tui.text.secrets import has_secret, without_secrets


def _numbered_id(store: Store, shared: str, text: str) -> str:
    """The id of the thought just added: `shared`, with its number if the same words were said before today.

    Mdbase is read only if today's raw lines show that the thought may be a repeat.
    """
    date = stamps.today()
    names = store.names_on(date, raw.AGENT, raw.OURS, raw.RECORD, raw.IGNORED)
    if sum(store.document(name).text.count(f"] {spell(text)}") for name in names) < 2:
        return shared
    others = [*store.entries_on(date, raw.IGNORED), *store.day(date).pending]
    if any(record.text == text for record in store.records(date)):
        others += store.filed_on(date).get((date, text), ())
    repeats = sum(entry.key == (date, text) for entry in others)
    if repeats > 1:
        return f"{shared}-{repeats}"
    return shared


@command(
    "add",
    "cli.add",
    arg("text", help="cli.text", metavar="TEXT", nargs="+"),
    arg("--dim", help="cli.dim_suggested", metavar="D"),
    arg("--keep-lines", help="shaping.keep_lines", action="store_true"),
    arg("--keywords", help="keywords.help", metavar="WORD", nargs="+", action="extend"),
    effects=Effect.STORE,
)
def add(session: Session, arguments: Namespace) -> Result:
    """Put a thought in the inbox, unless it is to be ignored or the prompt hook has captured it already."""
    text = " ".join(arguments.text)
    wording, has_ignore_suffix = capture.split_ignore_suffix(text)
    if has_ignore_suffix:
        return Result.of(change_store(session, partial(capture.ignore_text, text=wording), needs_skill=False))
    since = _ignoring_since(session)
    if since:
        return Result.of(change_store(session, partial(capture.ignore_text, text=wording, since=since)))
    shape = _with_keywords(session, arguments.keywords)
    if not (session.caller.has_panes or arguments.keep_lines):
        heard = heard_already(session.read_store, HookLog(session.state), text)
        if heard:
            return _same_as_heard(session, heard, arguments.dim, shape.keywords)
    planner = partial(
        capture.add, text=text, dimension=arguments.dim, keep_lines=arguments.keep_lines, shape=shape
    )
    result = Result.of(change_store(session, planner, stack=session.caller.captures_onto, quick=True))
    if not session.dry:
        result.data["id"] = _numbered_id(session.store, result.data["id"], result.data["text"])
    result.lines = [f"{result.data['id']}  {result.data['message']}"]
    if has_secret(text):
        result.notices.append(Message("cli.added_secret", id=result.data["id"]))
    if has_invisible(text):
        result.notices.append(Message("invisible.added", id=result.data["id"]))
    if not session.caller.has_panes:
        _list_nearest(session, result)
    return result


def _with_keywords(session: Session, typed: list[str] | None) -> Shape:
    """A new thought's shape. A keyword that can't be kept is left out, so that the thought isn't lost over it."""
    if not typed:
        return PLAIN
    from ustht_tui.store.keywords import fit_keywords

    keywords, left_out = fit_keywords(typed)
    if left_out:
        session.notices.append(Message("keywords.left_out", count=left_out, limit=MAX_KEYWORDS))
    return Shape(keywords=keywords)


def _ignoring_since(session: Session) -> str | None:
    """When the open ignore interval began, or None. That of an agent's conversation keeps no time, so it is now."""
    if session.interval:
        return session.interval.since
    agent = session.started_by
    if agent is None or session.caller.has_panes:
        return None
    from ustht_tui.features.capture.ignoring import is_ignoring

    tool = None if agent.tool == OTHER else agent.tool
    if is_ignoring(tool, _certain_conversation(agent), str(session.state), str(session.store.journal.state)):
        return stamps.clock()
    return None


def _certain_conversation(agent: RunningAgent) -> str | None:
    """The conversation that runs this command, or None if its id may be that of any conversation's subagent."""
    from ustht_tui.agents.registry import KNOWN_AGENTS
    from ustht_tui.features.conversations.origin import origin_of

    known = KNOWN_AGENTS.get(agent.tool)
    if agent.conversation and known and known.signs.subagents_differ and not origin_of(agent.conversation):
        return None
    return agent.conversation


def _list_nearest(session: Session, result: Result) -> None:
    """Add the nearest entries in force. The agent reads meaning better than we do, and can propose a verdict."""
    from ustht_tui.features.recall.queries import neighbours

    nearest = neighbours(session, without_secrets(result.data["text"]))
    result.data["nearest"] = [{"id": hit.id, "text": hit.text, "dimension": hit.dimension} for hit in nearest]
    if not nearest:
        return
    result.remarks.append(say("hooks.nearest"))
    for hit in nearest:
        text = f"{hit.topic}: {hit.text}" if hit.topic else hit.text
        result.remarks.append(f"  {hit.id}  {text}")
    if session.started_by:
        result.remarks.append(say("hooks.propose_hint", id=result.data["id"]))


def _same_as_heard(
    session: Session, heard: Entry, dimension: str | None, keywords: tuple[str, ...]
) -> Result:
    """Answer with the thought that the hook captured, instead of adding a second.

    While it is pending, it takes the agent's dimension and keywords, if it has none.
    """
    from ustht_tui.store import lookup
    from ustht_tui.store.edit import verdicts

    def planner(store: Store) -> Plan:
        if heard.status != "pending":
            return Plan(Message("hooks.already_heard", what=heard.text))
        (entry,) = lookup.current(store, [heard])
        return verdicts.fill_in(store, entry, dimension, keywords)

    result = Result.of(change_store(session, planner, stack=session.caller.captures_onto))
    result.data.update(id=heard.id, text=heard.text, date=heard.date)
    result.lines = [f"{heard.id}  {say('hooks.already_heard', what=heard.text)}"]
    is_settled = heard.status != "pending" or heard.shape.keywords
    if keywords and is_settled and keywords != heard.shape.keywords:
        result.notices.append(Message("keywords.decided_already"))
    if heard.status == "ignored":
        result.notices.append(Message("hooks.heard_and_ignored"))
    _list_nearest(session, result)
    return result
