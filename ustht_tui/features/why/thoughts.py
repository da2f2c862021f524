"""All that `why` can be asked about, and finding one thought by its id or its words."""

import re

from ustht_tui.features.recall.queries import recall
from ustht_tui.features.search.search import search
from ustht_tui.features.why.answers import Question
from ustht_tui.messages import Refusal
from ustht_tui.session.audience import reading_agent
from ustht_tui.session.session import Session
from ustht_tui.store import lookup
from ustht_tui.store.entry import Entry

_ID = re.compile(r"(\w+:)?[0-9a-f]{4,8}(-\d+)?", re.IGNORECASE)
_MAX_MATCHES = 4
_MAX_RANKED = 2000


class Thoughts:
    """Every thought of the project's store and of the personal one.

    An entry that left mdbase without review, or whose file can't be read, is among them, since it is still told.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self.ids: dict[Entry, str] = {}
        self.unreviewed: set[Entry] = set()
        for each in session.each_store():
            entries = list(each.read_store().entries())
            look = each.review()
            filed = {entry.key for entry in entries if entry.in_mdbase}
            absent = [entry for entry in look.lifted() | look.in_unreadable_files() if entry.key not in filed]
            entries += absent
            ids = lookup.Ids(entries)
            self.ids.update((entry, ids.of(entry)) for entry in entries)
            self.unreviewed.update(look.unreviewed, absent)

    def question(self, entry: Entry) -> Question:
        return Question(self._session, entry, self.ids[entry], is_unreviewed=entry in self.unreviewed)

    def named(self, typed: str) -> list[Entry]:
        """The thought with this id; or else a few that have all of these words, or come near them, the best first."""
        is_id = _ID.fullmatch(typed)
        found = []
        if is_id:
            found = self._with_id(typed)
        found = found or self._with_words(typed)
        if found:
            return found
        if is_id:
            raise Refusal("thoughts.no_such_id", id=typed)
        nearest = recall(self._session, typed, limit=_MAX_MATCHES, library=False, strict=True)
        by_id = {id: entry for entry, id in self.ids.items()}
        found = [by_id[hit.id] for hit in nearest if hit.id in by_id] or self._with_id(typed)
        if not found:
            raise Refusal("why.no_match", words=typed)
        return found

    def _with_id(self, typed: str) -> list[Entry]:
        """The thought that an id names, as for any command, or else one that mdbase has lost."""
        for each in self._session.each_store():
            try:
                (entry,) = lookup.find(each.store, [typed])
            except Refusal as refusal:
                if refusal.message.code != "thoughts.no_such_id":
                    raise
            else:
                self.ids.setdefault(entry, entry.id)  # an inbox line that was filed, and is nowhere now
                if entry.status != "sorted" or not self._lost(typed):
                    return [entry]
        return self._lost(typed)

    def _lost(self, typed: str) -> list[Entry]:
        return lookup.Ids(self.unreviewed).matching(typed)

    def _with_words(self, typed: str) -> list[Entry]:
        entries = list(self.ids)
        if reading_agent(self._session):
            entries = [entry for entry in entries if entry.status != "ignored"]
        hits = search(typed, entries, [], _MAX_RANKED)[:_MAX_MATCHES]
        return [hit.target for hit in hits if isinstance(hit.target, Entry)]
