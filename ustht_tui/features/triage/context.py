"""What `show --context` adds to an entry: the message that it came from, and the agent's words before that."""

from textwrap import indent
from typing import Any

from ustht_tui.agents.registry import title_of
from ustht_tui.config.settings import user_config
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.conversations.source import Source, clue_of, find_source
from ustht_tui.features.harvest.sources import Territory
from ustht_tui.library.privacy import may_read_all
from ustht_tui.messages import Message, say
from ustht_tui.session.audience import reading_agent
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.text.leaning import leaning_word
from ustht_tui.text.times import iso_time, short_when


def add_context(session: Session, entry: Entry, item: dict[str, Any], lines: list[Any]) -> None:
    """Add to the entry's JSON and to its lines. An agent is shown only its own tool's logs, unless allowed more."""
    word = leaning_word(entry.text)
    item["leans_on"] = word or None
    item["context"] = None
    if word:
        lines.append(say("transcript.leans", word=word))
    source = _source_of(session, entry)
    if source is None:
        lines.append(say("transcript.not_found"))
        return
    agent = reading_agent(session)
    if agent and agent.tool != source.tool and not may_read_all(session.settings, agent.tool):
        session.notices.append(Message("harvest.withheld", tool=agent.tool, path=user_config()))
        return
    item["context"] = {**source._asdict(), "at": iso_time(source.at)}
    if source.before:
        lines += ["", f"{title_of(source.tool)}:", *indent(source.before, "  ").splitlines()]
    lines += [
        "",
        f"{say('transcript.you')}, {short_when(source.at)}:",
        *indent(source.message, "  ").splitlines(),
    ]


def _source_of(session: Session, entry: Entry) -> Source | None:
    heard = {heard.id: heard for heard in HookLog(session.state).heard()}
    clue = clue_of(session.store_of(entry.path), entry, heard.get(make_id(entry.date, entry.original_text)))
    if clue is None:
        return None
    return find_source(Territory(session), clue)
