"""Finding the line of an agent's instruction files that says the opposite of a thought."""

import os
import re
from collections.abc import Iterator, Mapping

from ustht_tui.features.doctor.clashes import POLICY, Statement, statements_in
from ustht_tui.features.why.lines import LoadedLines
from ustht_tui.library.answers import answered, pair_key
from ustht_tui.library.privacy import may_show
from ustht_tui.library.skills import wording
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.text.judging.related import RelatedIndex
from ustht_tui.text.markup import without_styling

_COMMAND = re.compile(r"`\w[^`]* [^`]*`")
_LONGEST_BARE_ORDER = 60  # bytes


class Contradictions:
    """Finds the loaded line that surely contradicts an entry. Run `indexing` first."""

    def __init__(self, loaded: Mapping[str, LoadedLines], session: Session) -> None:
        self._loaded = loaded  # by tool
        self._folder = session.folder
        self._settings = session.readers_settings()
        self._index = RelatedIndex()
        self._statements: dict[str, dict[str, Statement]] = {}  # by text, and then by tool
        self._both_stand = answered()

    def indexing(self) -> Iterator[None]:
        """Take in the files' sentences, one at each step."""
        for tool, lines in self._loaded.items():
            for row in lines.rows:
                if not may_show(self._settings, "instructions", row.path):
                    continue
                for statement in statements_in(row.path, frozenset([tool])):
                    if row.cut_line and statement.line >= row.cut_line:
                        break
                    if statement.text not in self._statements:
                        self._index.add(statement.text)
                    self._statements.setdefault(statement.text, {}).setdefault(tool, statement)
                    yield

    def of(self, entry: Entry) -> dict[str, Statement]:
        """For each tool that loads one, the line that says otherwise."""
        found: dict[str, Statement] = {}
        if not (self._statements and entry.is_current):
            return found
        for text, relation in self._index.related(entry.text, POLICY):
            if relation.kind != "conflict" or not relation.sure:
                continue
            if pair_key(entry.text, text) in self._both_stand:
                continue
            for tool, statement in self._statements[text].items():
                if _may_contradict(self._as_statement(entry, statement), statement):
                    found.setdefault(tool, statement)
        return found

    def _as_statement(self, entry: Entry, other: Statement) -> Statement:
        """An imported entry counts as a line of its source, where two lines that differ are about two cases."""
        source = entry.marks.source
        if source and os.path.realpath(self._folder / source) == os.path.realpath(other.path):
            return Statement(entry.text, other.path, 0, "file", other.tools)
        return Statement(entry.text, entry.path, entry.line, "thought", other.tools)


def _may_contradict(later: Statement, earlier: Statement) -> bool:
    """Whether two conflicting statements are likely to give opposite orders about the same case."""
    both = (later, earlier)
    if all(_COMMAND.search(statement.text) for statement in both):
        return False  # two commands that differ are for two jobs
    if any(statement.kind == "file" and not wording.is_directive(statement.text) for statement in both):
        return False  # it only describes
    # Within one file, two statements that differ are nearly always about two cases.
    return later.path != earlier.path or all(_is_bare_order(statement.text) for statement in both)


def _is_bare_order(text: str) -> bool:
    """Whether a statement is so short and plain that it can't be about a special case."""
    text = without_styling(text)
    if len(text.encode(errors="replace")) > _LONGEST_BARE_ORDER or re.search("[`:：]", text):
        return False
    return text.isascii() or wording.is_requirement(text)
