"""What may go to which tool. No secret goes, and nothing that the person ignored."""

import re
from collections.abc import Iterable
from functools import cached_property

from ustht_tui.agents.transcripts.listing import Listing, Summary
from ustht_tui.features.assist.advice import AdviceLog
from ustht_tui.features.assist.asking import JUDGES, program_of
from ustht_tui.features.harvest.sources import Territory
from ustht_tui.features.resort.snapshot import snapshot
from ustht_tui.library.privacy import may_read_all
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.audience import ignored_wordings
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.text.display import letters_of
from ustht_tui.text.secrets import HIDDEN, for_agents, is_withheld, may_hold_password

_ENDS_OF_KEY = re.compile(r"[!-~]{3}…[!-~]{4}")  # what a mask leaves of a long key
_SHORTEST_SOUGHT = 6  # bytes; a shorter wording would be found inside other words


class Outgoing:
    """What one run of `assist` may send. `tool` is the one that the person named, and `others` their `--others`."""

    def __init__(self, session: Session, tool: str | None, others: bool) -> None:
        self.session = session
        self.store = session.read_store()
        self.snapshot = snapshot(self.store)
        self.asked = AdviceLog(session).asked()
        self.language = session.settings.language
        self.territory = Territory(session)
        self.notices: list[Message] = []
        self._named = tool
        self._others = others
        self._installed = [name for name in JUDGES if program_of(name)]
        ignored = (text for part in session.each_store() for text in ignored_wordings(part.read_store()))
        self._ignored = {letters_of(line) for text in ignored for line in text.splitlines()} - {""}
        self._sought = [letters for letters in self._ignored if len(letters.encode()) >= _SHORTEST_SOUGHT]

    @cached_property
    def conversations(self) -> list[Summary]:
        """The project's, the latest first. A subagent's prompts are another agent's, so it has none here."""
        listed = Listing(self.territory.roots, self.territory.holds).conversations()
        return [summary for summary in listed if not summary.parent]

    @cached_property
    def usual_tool(self) -> str:
        """The named tool, or else the installed one that was last used in the project."""
        if self._named:
            return self._named
        if not self._installed:
            raise Refusal("assist.no_tool", programs=", ".join(JUDGES))
        for summary in self.conversations:
            if summary.tool in self._installed:
                return summary.tool
        return self._installed[0]

    def reader_of(self, typed_to: str) -> str | None:
        """The tool that gets a conversation's text, or None if none may."""
        if typed_to == self._named or (not self._named and typed_to in self._installed):
            return typed_to
        if self.may_read_others(self.usual_tool):
            return self.usual_tool
        return None

    def may_read_others(self, tool: str) -> bool:
        return self._others or may_read_all(self.session.settings, tool)

    def entries(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those that may go, one for each id, in the order in which they were said."""
        by_id = {entry.id: entry for entry in entries}
        sendable = [entry for entry in by_id.values() if not may_be_secret(entry.all_text)]
        if len(sendable) < len(by_id):
            self.notices.append(Message("assist.withheld", count=len(by_id) - len(sendable)))
        return sorted(sendable, key=self.snapshot.said_at)

    def rules(self) -> list[Entry]:
        """The entries in force that may go."""
        deprecated = set(filter(self.store.is_deprecated, self.store.dimensions()))
        filed = (entry for entry in self.store.filed() if entry.dimension not in deprecated)
        return self.entries(entry for entry in filed if entry.in_force)

    def cleaned(self, text: str) -> str:
        """A conversation's text without its secrets, or "" if it holds an ignored thought."""
        letters = letters_of(text)
        if letters in self._ignored or any(ignored in letters for ignored in self._sought):
            return ""
        lines = _ENDS_OF_KEY.sub(HIDDEN, for_agents(text)).split("\n")
        return "\n".join(HIDDEN if may_hold_password(line) else line for line in lines)


def may_be_secret(text: str) -> bool:
    return is_withheld(text) or may_hold_password(text)
