"""Telling an agent what is in force: the brief at the start, and later what has changed.

An entry is in force if it is filed, and neither struck out nor done. The brief lists those entries, and a `Draft` is
the text that is being put together for the agent, within a limit on its size.
"""

import zlib
from collections.abc import Sequence

from ustht_tui.agents.adapter import Agent
from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.features.conversations.delivery import add_preface, plan_start, unreadable_files
from ustht_tui.features.conversations.draft import MAX_LINE, Draft, key_of, with_topic
from ustht_tui.features.conversations.fitting import (
    add_left_out,
    add_retired,
    add_what_fits,
    text_of,
    within_budget,
)
from ustht_tui.features.recall import queries
from ustht_tui.features.recall.index import Index
from ustht_tui.features.recall.queries import InForce
from ustht_tui.session.session import Session
from ustht_tui.store.ranks import Rank
from ustht_tui.store.topics import topics_of
from ustht_tui.text.secrets import is_withheld


def tell_start(session: Session, draft: Draft, agent: Agent, conversation: Conversation) -> None:
    """Add how to use ustht, and the brief, leaving out what the agent reads from its own files."""
    index = Index.of(session)
    conversation.version = queries.version(index)  # first, so that a change meanwhile is told later
    entries = queries.in_force(index)
    conversation.in_force = " ".join(map(_stamp_of, entries))
    delivery = plan_start(session, agent, entries, conversation.role)
    loaded = [fate.entry for fate in delivery.fates if fate.delivery == "file"]
    conversation.knows = {key_of(entry.id): text_of(entry)[:MAX_LINE] for entry in loaded}
    conversation.briefed_at = conversation.progress
    conversation.owed = [key_of(entry.id) for entry in delivery.told]
    if draft.carrier == delivery.draft.carrier:
        draft.lines += delivery.draft.lines
        draft.told.update(delivery.draft.told)
        draft.later = delivery.draft.later
    else:  # it comes with a prompt, or the running agent has older hooks than its settings do
        add_preface(draft, session.store, delivery.stale, conversation.role)
        add_what_fits(draft, "hooks.in_force", delivery.told)
        add_left_out(draft, delivery.left_out)


def start_parts(session: Session, agent: Agent) -> list[str]:
    """What a new conversation would be told, a text for each hook that has something to say."""
    if not (session.has_store and session.rules_hold()):
        return []
    return [part.text for part in plan_start(session, agent).draft.parts]


def start_text(session: Session, agent: Agent) -> str:
    """What a new conversation would be told."""
    return "\n".join(start_parts(session, agent))


def tell_changes(session: Session, draft: Draft, conversation: Conversation) -> None:
    """Add the entries that ended, and those that came into force, since the conversation was last told.

    Entries that it is still owed come too. While a dimension file can't be read, missing entries aren't reported as
    ended, since they may be in that file.
    """
    index = Index.of(session)
    version = queries.version(index)
    if version == conversation.version and not conversation.owed:
        return
    entries = queries.in_force(index)
    before = conversation.in_force.split()
    current = {key_of(entry.id) for entry in entries}
    missing = [stamp for stamp in before if key_of(stamp) not in current]
    in_doubt = []
    if missing and unreadable_files(session.store):
        in_doubt = missing
    else:
        _tell_retired(session, draft, conversation, sorted(set(map(key_of, missing))), entries)
    unchanged = set(before)
    owed = set(conversation.owed)

    def is_news(entry: InForce) -> bool:
        if _stamp_of(entry) not in unchanged or key_of(entry.id) in owed:
            return True
        return entry.rank == Rank.PINNED and key_of(entry.id) not in conversation.knows

    new = list(filter(is_news, entries))
    due = within_budget(draft, new, session.settings.brief_characters)
    conversation.owed = [key_of(entry.id) for entry in due]
    if owed:
        add_what_fits(draft, "room.continued", due)
    else:
        add_what_fits(draft, "hooks.newly_in_force", due)
    told_in_time = set(due)
    add_left_out(draft, [entry for entry in new if entry not in told_in_time])
    conversation.version = version
    conversation.in_force = " ".join([*map(_stamp_of, entries), *in_doubt])


def _tell_retired(
    session: Session, draft: Draft, conversation: Conversation, keys: list[str], in_force: Sequence[InForce]
) -> None:
    """Say that the entries with these keys ended, unless the same words are still in force."""
    if not keys:
        return
    ended = {key: conversation.knows.pop(key, "") for key in keys}
    untold = {key for key, text in ended.items() if not text}  # the agent may have read them by itself
    for part in session.each_store() if untold else ():
        store = part.read_store()
        topics = topics_of(store)
        for entry in store.filed():
            if not entry.in_force and key_of(entry.id) in untold:
                ended[key_of(entry.id)] = with_topic(topics.get(entry, ""), entry.text)
    holding = {text_of(entry)[:MAX_LINE] for entry in in_force}
    texts = [text for text in ended.values() if text and text[:MAX_LINE] not in holding]
    add_retired(draft, [text for text in texts if not is_withheld(text)])


def _stamp_of(entry: InForce) -> str:
    """An entry's id, with a checksum after `@` if it has a scope or a heading, which can change under one id."""
    id = entry.id.partition("-")[0]
    if entry.is_scoped or entry.topic:
        return f"{id}-@{zlib.crc32(text_of(entry).encode()):x}"
    return id
