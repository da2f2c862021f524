"""What an agent is told: the brief at the start, and at a prompt what is new and what bears on it."""

import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.tools import Agent
from ustht_tui.features.conversations.log import Conversation
from ustht_tui.features.recall import queries
from ustht_tui.features.recall.queries import InForce, Recalled
from ustht_tui.features.setup import program
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import read_document
from ustht_tui.messages import Message
from ustht_tui.session.session import Session
from ustht_tui.store import brief, scope
from ustht_tui.store.brief_block import item_key, read_block
from ustht_tui.store.format import spans
from ustht_tui.store.merging.conflicts import is_unsound
from ustht_tui.store.store import Store
from ustht_tui.store.topics import topics_of
from ustht_tui.text.secrets import for_agents, is_withheld
from ustht_tui.text.typed import CLOSING, OPENING, as_block, escape_marks

_MAX_BEARING = 4
_NAMED = "named"  # in place of a source: the entry was told because a prompt named one of its files
_MAX_LINE = 600  # characters of an entry that is only pointed at
_RESERVE = 500  # for saying what was left out


class Draft:
    """A text that grows within the agent's cap. It is in the store's language, like the brief."""

    def __init__(self, session: Session, agent: Agent) -> None:
        self.lines: list[str] = []
        self.told: dict[str, str] = {}  # texts by `source:id`
        self._language = session.store.dialect.name
        self._agent = agent
        self._program = program.as_typed()

    def size(self, lines: Iterable[str]) -> int:
        text = "".join(f"{escape_marks(line)}\n" for line in lines)
        return len(text.encode()) if self._agent.hooks.counts_bytes else len(text.encode("utf-16-le")) // 2

    @property
    def room(self) -> int:
        return self._agent.hooks.cap - self.size([OPENING, *self.lines, CLOSING]) - _RESERVE

    def add(self, code: str, /, **values: object) -> None:
        """A sentence, which may name the command as `{ustht}` and the skill as `{call}`."""
        self.lines.append(
            Message(code, ustht=self._program, call=self._agent.call, **values).render(self._language)
        )

    def list_within(self, title: str, texts: Sequence[str], room: int) -> int:
        """Returns how many fitted."""
        items: list[str] = []
        for text in texts:
            first, *following = text.splitlines() or [""]
            item = "\n".join([f"- {first}", *spans.indented(following)])
            if (room := room - self.size([item])) < 0:
                break
            items.append(item)
        if items:
            self.add(title)
            self.lines += items
        return len(items)

    def add_brief(self, title: str, entries: Sequence[InForce], room: int) -> None:
        arranged = brief.Arrangement(entries, self._language)
        chosen = arranged.within(room - 200, self.size)
        if chosen:
            self.add(title)
            self.lines += arranged.render(chosen)[1:]
            self.told.update((_key(entry.id), _said(entry)) for entry in chosen)
        if left_out := Counter(entry.dimension for entry in entries if entry not in chosen):
            self.lines.append("")
            self.add("hooks.left_out", count=left_out.total(), dimensions=brief.spread(left_out)[:120])

    def add_retired(self, texts: Sequence[str]) -> None:
        fitted = self.list_within("hooks.retired", [text[:_MAX_LINE] for text in texts], self.room // 3)
        if fitted < len(texts):
            self.add("hooks.more_retired", count=len(texts) - fitted)

    @property
    def text(self) -> str:
        return as_block(self.lines) if self.lines else ""


def _key(id: str, source: str = "mdbase") -> str:
    """Repeats are one thing to an agent."""
    return f"{source}:{id.partition('-')[0] if source == 'mdbase' else id}"


def _stamped(entry: InForce) -> str:
    """Its id, and after `@` what differs once its scope or its heading does."""
    id = entry.id.partition("-")[0]
    return f"{id}-@{zlib.crc32(_said(entry).encode()):x}" if entry.is_scoped or entry.topic else id


def _said(entry: InForce | Recalled) -> str:
    return _under(entry.topic, entry.text)


def _unreadable(store: Store) -> list[str]:
    """Their entries are missing from the index, which doesn't mean that they no longer hold."""
    return [name for name in store.dimension_names() if is_unsound(store.document(name))]


def _struck_in_source(session: Session, plain: dict[Path, str]) -> Iterator[str]:
    """Imported entries that were struck out, while the file that the agent loads still says them."""
    store = session.store
    sources = {short_path(path, session.folder): text for path, text in plain.items()}
    for name in store.dimension_names():
        if any(store.document(name).may_contain(f"{source.lower()}] ~~") for source in sources):
            for entry in store.dimension_file(name).entries:
                if entry.is_retired and _is_in(entry.text, sources.get(entry.marks.source or "")):
                    yield entry.text


def _is_in(text: str, plain: str | None) -> bool:
    """Whatever its line breaks, and without the lead-in that import may have given it."""
    return plain is not None and "".join(text.rpartition(": ")[2].split()) in plain


class Loaded(NamedTuple):
    """What the agent reads from its own files anyway."""

    entries: list[InForce]
    stale: list[str]  # what they say that no longer holds


def _loaded(session: Session, agent: Agent, entries: Sequence[InForce]) -> Loaded:
    from ustht_tui.agents.loading.readers import loaded_at_start

    texts = {row.path: row.text for row in loaded_at_start(agent.name, session.start)}
    written = [
        item
        for path, text in texts.items()
        if (block := read_block(read_document(path)))
        for item in block.items
        if item in text
    ]
    plain = {path: "".join(text.split()) for path, text in texts.items()}
    in_brief = set(written)

    def is_loaded(entry: InForce) -> bool:
        if in_brief and item_key(entry.text) in in_brief:
            return True
        return bool(entry.imported_from) and _is_in(
            entry.text, plain.get(session.folder / str(entry.imported_from))
        )

    struck = list(_struck_in_source(session, plain))
    current = {item_key(entry.text) for entry in entries} if written or struck else set()
    stale = [text for text in (*written, *struck) if item_key(text) not in current and not is_withheld(text)]
    return Loaded(list(filter(is_loaded, entries)) if texts else [], stale)


def tell_start(session: Session, draft: Draft, agent: Agent, conversation: Conversation) -> None:
    conversation.version = queries.version(session)  # first, so that a change meanwhile is told later
    entries = queries.in_force(session)
    conversation.in_force = " ".join(map(_stamped, entries))
    loaded = _loaded(session, agent, entries)
    conversation.knows = {_key(entry.id): _said(entry)[:_MAX_LINE] for entry in loaded.entries}
    draft.add("hooks.how_to_recall")
    draft.add("hooks.how_to_capture" if session.store.define.instant else "hooks.how_to_capture_if_asked")
    if files := _unreadable(session.store):
        draft.add("hooks.unreadable", files=", ".join(files)[:200])
    draft.add_retired(loaded.stale)
    has = set(loaded.entries)
    draft.add_brief("hooks.in_force", [entry for entry in entries if entry not in has], draft.room)


def start_text(session: Session, agent: Agent) -> str:
    """What a new conversation would be told."""
    draft = Draft(session, agent)
    if session.store.exists and session.read_store().define.skill:
        tell_start(session, draft, agent, Conversation({}))
    return draft.text


def tell_changes(session: Session, draft: Draft, conversation: Conversation) -> None:
    if (version := queries.version(session)) == conversation.version:
        return
    entries = queries.in_force(session)
    before, now = conversation.in_force.split(), {_key(entry.id) for entry in entries}
    missing = [stamp for stamp in before if _key(stamp) not in now]
    if not (in_doubt := missing if missing and _unreadable(session.store) else []):
        _tell_retired(session, draft, conversation, sorted(set(map(_key, missing))), entries)
    unchanged = set(before)
    draft.add_brief(
        "hooks.newly_in_force", [e for e in entries if _stamped(e) not in unchanged], draft.room * 3 // 4
    )
    conversation.version, conversation.in_force = version, " ".join([*map(_stamped, entries), *in_doubt])


def _tell_retired(
    session: Session, draft: Draft, conversation: Conversation, keys: list[str], entries: Sequence[InForce]
) -> None:
    gone = {key: conversation.knows.pop(key, "") for key in keys}
    if untold := {key for key, text in gone.items() if not text}:  # it may have read them by itself
        topics, struck = topics_of(session.store), (e for e in session.store.filed() if not e.in_force)
        gone |= {_key(e.id): _under(topics.get(e, ""), e.text) for e in struck if _key(e.id) in untold}
    holding = {_said(entry)[:_MAX_LINE] for entry in entries} if gone else set()
    draft.add_retired([t for t in gone.values() if t and t[:_MAX_LINE] not in holding and not is_withheld(t)])


def tell_for_files(session: Session, draft: Draft, conversation: Conversation, prompt: str) -> None:
    """Once in a context, even after the brief had it: there it was one of many, about files not yet in play."""
    waiting = [
        e for e in queries.in_force(session, with_globs=True) if _key(e.id, _NAMED) not in conversation.knows
    ]
    if not waiting or not (named := scope.paths_named(prompt, session.start, session.folder)):
        return
    globs = {entry: (entry.globs or "").split("\n") for entry in waiting}
    if bare := {name for name in named if "/" not in name and not os.path.exists(session.folder / name)}:
        named.update(scope.files_called(bare, chain.from_iterable(globs.values()), session.folder))
    due = [entry for entry in waiting if any(scope.applies(globs[entry], path) for path in named)]
    conversation.knows.update((_key(entry.id, _NAMED), "") for entry in due if _key(entry.id) in draft.told)
    due = [entry for entry in due if _key(entry.id) not in draft.told]
    fitted = draft.list_within("shaping.for_named_files", list(map(_said, due)), draft.room)
    for entry in due[:fitted]:
        draft.told[_key(entry.id)], conversation.knows[_key(entry.id, _NAMED)] = _said(entry), ""


def _under(topic: str, text: str) -> str:
    return f"{for_agents(topic)}: {text}" if topic else text


def tell_bearing(draft: Draft, conversation: Conversation, hits: Sequence[Recalled]) -> None:
    known = conversation.knows.keys() | draft.told.keys()
    fresh = [hit for hit in hits if _key(hit.id, hit.source) not in known][:_MAX_BEARING]
    fitted = draft.list_within("hooks.bearing", list(map(_line, fresh)), draft.room)
    draft.told.update((_key(hit.id, hit.source), _said(hit)) for hit in fresh[:fitted])


def _line(hit: Recalled) -> str:
    if hit.source == "mdbase":
        return _said(hit)
    return f"[{hit.source}] {hit.text[:_MAX_LINE]} ({for_agents(short_path(hit.path, None))})"


def remember(conversation: Conversation, draft: Draft) -> None:
    conversation.knows.update((key, text[:_MAX_LINE]) for key, text in draft.told.items())
