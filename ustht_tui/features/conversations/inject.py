"""Telling an agent what is in force: the brief at the start, and later what has changed.

An entry is in force if it is filed, and neither struck out nor done. The brief lists those entries, and a `Draft` is
the text that is being put together for the agent, within a limit on its size.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.features.conversations.draft import MAX_LINE, Draft, key_of, with_topic
from ustht_tui.features.recall import queries
from ustht_tui.features.recall.index import Index
from ustht_tui.features.recall.queries import InForce
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import read_document
from ustht_tui.session.location import Location
from ustht_tui.session.session import Session
from ustht_tui.store import brief
from ustht_tui.store.brief_block import item_key, read_block
from ustht_tui.store.merging.conflicts import is_unsound
from ustht_tui.store.store import Store
from ustht_tui.store.topics import topics_of
from ustht_tui.text.secrets import is_withheld

_ROOM_FOR_TITLE = 200
_MAX_FILE_LIST = 200  # characters
_MAX_DIMENSION_LIST = 120


def tell_start(session: Session, draft: Draft, agent: Agent, conversation: Conversation) -> None:
    """Add how to use ustht, and the brief, leaving out what the agent reads from its own files."""
    index = Index.of(session)
    conversation.version = queries.version(index)  # first, so that a change meanwhile is told later
    entries = queries.in_force(index)
    conversation.in_force = " ".join(map(_stamp_of, entries))
    loaded = _loaded(session, agent, entries)
    conversation.knows = {key_of(entry.id): _text_of(entry)[:MAX_LINE] for entry in loaded.entries}
    draft.add("hooks.how_to_recall")
    if session.store.define.instant:
        draft.add("hooks.how_to_capture")
    else:
        draft.add("hooks.how_to_capture_if_asked")
    unreadable = _unreadable(session.store)
    if unreadable:
        draft.add("hooks.unreadable", files=", ".join(unreadable)[:_MAX_FILE_LIST])
    _add_retired(draft, loaded.stale)
    already_read = set(loaded.entries)
    _add_brief(draft, "hooks.in_force", [entry for entry in entries if entry not in already_read], draft.room)


def start_text(session: Session, agent: Agent) -> str:
    """What a new conversation would be told."""
    if not (session.store.exists and session.rules_hold()):
        return ""
    draft = Draft(session.store.dialect.name, agent)
    tell_start(session, draft, agent, Conversation({}))
    return draft.text


def tell_changes(session: Session, draft: Draft, conversation: Conversation) -> None:
    """Add the entries that ended, and those that came into force, since the conversation was last told.

    While a dimension file can't be read, missing entries aren't reported as ended, since they may be in that file.
    """
    index = Index.of(session)
    version = queries.version(index)
    if version == conversation.version:
        return
    entries = queries.in_force(index)
    before = conversation.in_force.split()
    current = {key_of(entry.id) for entry in entries}
    missing = [stamp for stamp in before if key_of(stamp) not in current]
    in_doubt = []
    if missing and _unreadable(session.store):
        in_doubt = missing
    else:
        _tell_retired(session.store, draft, conversation, sorted(set(map(key_of, missing))), entries)
    unchanged = set(before)
    new = [entry for entry in entries if _stamp_of(entry) not in unchanged]
    _add_brief(draft, "hooks.newly_in_force", new, draft.room * 3 // 4)
    conversation.version = version
    conversation.in_force = " ".join([*map(_stamp_of, entries), *in_doubt])


def _tell_retired(
    store: Store, draft: Draft, conversation: Conversation, keys: list[str], in_force: Sequence[InForce]
) -> None:
    """Say that the entries with these keys ended, unless the same words are still in force."""
    if not keys:
        return
    ended = {key: conversation.knows.pop(key, "") for key in keys}
    untold = {key for key, text in ended.items() if not text}  # the agent may have read them by itself
    if untold:
        topics = topics_of(store)
        for entry in store.filed():
            if not entry.in_force and key_of(entry.id) in untold:
                ended[key_of(entry.id)] = with_topic(topics.get(entry, ""), entry.text)
    holding = {_text_of(entry)[:MAX_LINE] for entry in in_force}
    texts = [text for text in ended.values() if text and text[:MAX_LINE] not in holding]
    _add_retired(draft, [text for text in texts if not is_withheld(text)])


def _add_brief(draft: Draft, title: str, entries: Sequence[InForce], room: int) -> None:
    """Add the entries that fit in `room`, by dimension, and say how many didn't."""
    arranged = brief.Arrangement(entries, draft.language)
    chosen = arranged.within(room - _ROOM_FOR_TITLE, draft.size)
    if chosen:
        draft.add(title)
        draft.lines += arranged.render(chosen)[1:]
        draft.told.update((key_of(entry.id), _text_of(entry)) for entry in chosen)
    left_out = Counter(entry.dimension for entry in entries if entry not in chosen)
    if left_out:
        draft.lines.append("")
        dimensions = brief.spread(left_out)[:_MAX_DIMENSION_LIST]
        draft.add("hooks.left_out", count=left_out.total(), dimensions=dimensions)


def _add_retired(draft: Draft, texts: Sequence[str]) -> None:
    """Add the texts that no longer hold, in up to a third of the room, and say how many didn't fit."""
    fitted = draft.add_list("hooks.retired", [text[:MAX_LINE] for text in texts], draft.room // 3)
    if fitted < len(texts):
        draft.add("hooks.more_retired", count=len(texts) - fitted)


def _text_of(entry: InForce) -> str:
    return with_topic(entry.topic, entry.text)


def _stamp_of(entry: InForce) -> str:
    """An entry's id, with a checksum after `@` if it has a scope or a heading, which can change under one id."""
    id = entry.id.partition("-")[0]
    if entry.is_scoped or entry.topic:
        return f"{id}-@{zlib.crc32(_text_of(entry).encode()):x}"
    return id


def _unreadable(store: Store) -> list[str]:
    """The dimension files that can't be trusted. Their entries are missing from the index, but may still hold."""
    return [name for name in store.dimension_names() if is_unsound(store.document(name))]


class _Loaded(NamedTuple):
    """What the agent reads from its own files anyway."""

    entries: list[InForce]
    stale: list[str]  # what they say that no longer holds


def _loaded(location: Location, agent: Agent, entries: Sequence[InForce]) -> _Loaded:
    """Find which entries in force the agent already reads in its own files, and what those say that has ended.

    The files in question hold a brief that ustht wrote, or are documents that entries were imported from.
    """
    from ustht_tui.agents.loading.readers import loaded_at_start

    texts = {row.path: row.text for row in loaded_at_start(agent.name, location.start)}
    if not texts:
        return _Loaded([], [])
    written = []
    for path, text in texts.items():
        block = read_block(read_document(path))
        if block:
            written += [item for item in block.items if item in text]
    unspaced = {path: "".join(text.split()) for path, text in texts.items()}
    in_brief = set(written)
    folder = location.folder

    def is_loaded(entry: InForce) -> bool:
        if in_brief and item_key(entry.text) in in_brief:
            return True
        if entry.imported_from:
            return _is_in(entry.text, unspaced.get(folder / entry.imported_from))
        return False

    claimed = [*written, *_struck_in_source(location, unspaced)]
    stale = []
    if claimed:
        current = {item_key(entry.text) for entry in entries}
        stale = [text for text in claimed if item_key(text) not in current and not is_withheld(text)]
    return _Loaded([entry for entry in entries if is_loaded(entry)], stale)


def _struck_in_source(location: Location, unspaced: dict[Path, str]) -> Iterator[str]:
    """Imported entries that were struck out, while the file that the agent loads still says them."""
    store = location.store
    sources = {short_path(path, location.folder): text for path, text in unspaced.items()}
    for name in store.dimension_names():
        if any(store.document(name).may_contain(f"{source.lower()}] ~~") for source in sources):
            for entry in store.dimension_file(name).entries:
                if entry.is_retired and _is_in(entry.text, sources.get(entry.marks.source or "")):
                    yield entry.text


def _is_in(text: str, unspaced: str | None) -> bool:
    """Whether a file says this, whatever its line breaks, and without the lead-in that import may have added."""
    return unspaced is not None and "".join(text.rpartition(": ")[2].split()) in unspaced
