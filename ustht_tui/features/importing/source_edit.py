"""Finding where files still say the imported entries that a plan ends or changes, and planning to change those lines.

A statement's *heir* is the entry that takes its place. It is written there if it means the same in that place.
Otherwise the statement is removed, and the store is the heir's only home.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.loading.readers import chain_of
from ustht_tui.agents.registry import KNOWN_AGENTS, PERSONAL_FILES
from ustht_tui.features.importing.endings import Ending, find_endings, has_same_scope
from ustht_tui.features.importing.following import Follower
from ustht_tui.features.importing.sources import (
    MARKDOWN,
    SourceDocument,
    as_mark,
    checked_path,
    from_mark,
    read_source,
)
from ustht_tui.files import disk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.answers import IMPORTED_WORDINGS
from ustht_tui.session.kept_briefs import imagined
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import filed
from ustht_tui.store.store import Store
from ustht_tui.text.documents.rewriting import rewritten
from ustht_tui.text.documents.statements import Statement
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.secrets import is_withheld

_MAX_NAMED = 6


class _File:
    """One document, and the statements in it that are to change."""

    def __init__(self, path: Path, name: str, store: Store, endings: Sequence[Ending]) -> None:
        self.path = path
        self.name = name
        self.stored = read_document(path)
        self._document = read_source(path, [])
        ending_entries = {ending.entry for ending in endings}
        imported = [entry for entry in store.filed() if entry.marks.source]
        places = self._places(
            store, [entry for entry in imported if entry.in_force or entry in ending_entries]
        )
        self.found = {ending: places[ending.entry] for ending in endings if places[ending.entry]}
        self._others = {
            entry: found for entry, found in places.items() if found and entry not in ending_entries
        }

    def _places(self, store: Store, entries: list[Entry]) -> dict[Entry, list[Statement]]:
        """Where each entry stands, even if the person has reworded it. A withdrawn record is history."""
        document = self._document
        places = {entry: document.places(entry.wordings) for entry in entries}
        reworded = [
            entry for entry in entries if entry.marks.source == as_mark(self.name) and not places[entry]
        ]
        for entry, text in Follower(store).as_imported(document, self.name, reworded).items():
            places[entry] = document.places([text])
        for found in places.values():
            found[:] = [place for place in found if not place.lapsed or place.lapsed.is_undecided]
        return places

    def says(self, text: str) -> bool:
        return bool(self._document.places([text]))

    def labels(self, ending: Ending) -> list[str]:
        return [f"{self.name}:{line}" for line in sorted({place.line for place in self.found[ending]})]

    def rewrite(self) -> tuple[list[str], set[Ending], set[Ending]]:
        """Change the lines. Returns them, the endings that they no longer say, and those whose heir they now say."""
        free = [ending for ending in self.found if self._is_free(ending)]
        placed = {ending for ending in free if self._takes_heir(ending)}
        lines = self._rewritten(free, placed)
        after = SourceDocument(lines)
        readable = {ending for ending in placed if ending.heir and after.places([ending.heir.text])}
        if readable != placed:
            placed = readable
            lines = self._rewritten(free, placed)
            after = SourceDocument(lines)
        others_stand = all(after.places([found[0].text]) for found in self._others.values())
        if not others_stand:
            return self.stored.lines(), set(), set()
        gone = {
            ending
            for ending in free
            if ending in placed or ending.is_done or not after.places([self.found[ending][0].text])
        }
        return lines, gone, placed

    def _is_free(self, ending: Ending) -> bool:
        """Whether the entry's lines can change without changing what another entry in force says."""
        for place in self.found[ending]:
            is_step = any(ending.entry.text.endswith(step) for step in place.steps)
            if is_step and place.opening not in ending.entry.text:
                return False  # it is one item of a larger rule
            own = place.own.rstrip(".。")
            for other in (other for found in self._others.values() for other in found):
                if other == place or (other.line >= place.line and own in _context(other)):
                    return False
        return True

    def _takes_heir(self, ending: Ending) -> bool:
        """Whether the heir would mean the same here as in the store, and isn't said by a file already."""
        heir = ending.heir
        if not heir or "\n" in heir.text or is_withheld(heir.text) or not has_same_scope(heir, ending.entry):
            return False
        is_reworded = heir.marks.source == ending.entry.marks.source and heir.date == ending.entry.date
        if (heir.marks.source and not is_reworded) or self.says(heir.text):
            return False
        return all(
            heir.text.startswith(_context(place)) or _context(place).strip() == place.subject
            for place in self.found[ending]
        )

    def _rewritten(self, endings: list[Ending], placed: set[Ending]) -> list[str]:
        lines = self.stored.lines()
        changes = {}
        ticked = set()
        written = set()
        for ending in endings:
            for place in self.found[ending]:
                if ending.is_done and "[ ]" in lines[place.line - 1]:
                    ticked.add(place.line)
                elif ending.heir and ending in placed and ending.heir not in written:
                    changes[place] = ending.heir.text.removeprefix(_context(place))
                    written.add(ending.heir)
                else:
                    changes[place] = ""
        return rewritten(lines, changes, self._staying(changes), ticked)

    def _staying(self, changes: dict[Statement, str]) -> set[int]:
        """The lines of the rules that outlive a list item above them: those in force, and those that stand alone."""
        removed = [place.own.rstrip(".。") for place, new in changes.items() if not new]
        staying = {place.line for found in self._others.values() for place in found}
        for statement in self._document.statements:
            leans = any(own in _context(statement) for own in removed)
            if changes.get(statement, statement.kind != "passed") and not leans:
                staying.add(statement.line)
        return staying


def _context(statement: Statement) -> str:
    """The words above a statement that import puts before it."""
    return statement.text.removesuffix(statement.own)


class SourceEdit:
    """The change to the project's files that goes with a plan for the store."""

    def __init__(self, session: Session, plan: Plan, entries: Sequence[Entry]) -> None:
        self._session = session
        self._store_plan = plan
        self._endings = list(find_endings(session.store, imagined(session, plan), entries))
        self._files: list[_File] = []
        self._homes: dict[Entry, str | None] = {}  # the source that each heir has afterwards
        self._notices: list[Message] = []
        self._changed: list[str] = []
        for path in self._paths():
            with suppress(Refusal):  # `plan_files` names a source that gave nothing
                self._files.append(
                    _File(path, short_path(path, session.folder), session.store, self._endings)
                )

    def _paths(self) -> list[Path]:
        """The sources, and the other files in the project that may hold a copy, or the rule since it moved."""
        project = self._session.folder
        sources = dict.fromkeys(
            project / from_mark(ending.entry.marks.source or "") for ending in self._endings
        )
        paths = []
        for path in (*sources, *_instruction_files(project, list(sources)), *_beside_missing(list(sources))):
            with suppress(Refusal, OSError, ValueError):
                paths.append(checked_path(project, path))
        return [path for path in dict.fromkeys(paths) if path.is_file()]

    def tell_what_stays(self, plan: Plan) -> None:
        """Add to the store's plan where the files go on saying what no longer holds."""
        labels = []
        for file in self._files:
            for ending in file.found:
                if ending.entry.status == "active":
                    labels += file.labels(ending)
        if not labels:
            return
        plan.result["still_in"] = labels
        code = "imports.still_says" if self._session.caller.has_panes else "imports.still_says_hint"
        plan.notices.append(Message(code, places=_listed(labels)))

    def plan_files(self) -> Plan:
        """Plan the change to the files."""
        plan = Plan(self._store_plan.summary)
        for file in self._files:
            if not file.found:
                continue
            lines, gone, placed = file.rewrite()
            change = plan.edit(file.stored)
            change.set_lines(lines)
            if not change.is_empty:
                self._changed.append(file.name)
            for ending in file.found:
                if ending not in gone:
                    self._notices.append(Message("imports.entangled", places=_listed(file.labels(ending))))
                elif ending.heir:
                    self._note_home(ending, ending.heir, file, is_placed=ending in placed)
        missed = (ending for ending in self._endings if not any(ending in file.found for file in self._files))
        for source in dict.fromkeys(ending.entry.marks.source for ending in missed):
            self._notices.append(Message("imports.not_in_source", source=from_mark(source or "")))
        if self._store_plan.changes:
            plan.summary = Message("imports.with_source", change=plan.summary, files=_listed(self._changed))
        else:
            plan.summary = Message("imports.only_source", files=_listed(self._changed))
        return plan

    def _note_home(self, ending: Ending, heir: Entry, file: _File, *, is_placed: bool) -> None:
        """Choose an heir's source: the first file that it was written to, or none if it was written nowhere."""
        is_rescoped = heir.key == ending.entry.key
        was_there = not is_rescoped and file.says(heir.text)
        if is_placed or (was_there and not heir.marks.source):
            self._homes[heir] = self._homes.get(heir) or as_mark(file.name)
        elif heir.marks.source == ending.entry.marks.source and not was_there:
            self._homes.setdefault(heir, None)

    def complete(self, plan: Plan) -> None:
        """Add to the store's plan what follows from `plan_files`, so that each heir follows the right source."""
        store = self._session.store
        plan.notices += self._notices
        plan.result["in_source"] = self._changed
        for heir, source in self._homes.items():
            if source != heir.marks.source:
                _set_source(store, plan, heir, source)
        hashes = [key_of(identity_key(heir.text)) for heir, source in self._homes.items() if source]
        if hashes:
            IMPORTED_WORDINGS.read(store).update(plan, hashes)


def _set_source(store: Store, plan: Plan, heir: Entry, source: str | None) -> None:
    """Change an heir's source mark, in the lines that the plan writes or else in the file."""
    document = store.document(heir.block.name)
    change = plan.edit(document, "list")
    line = Document(heir.path, change.result()).lines()[heir.start]
    marked = filed.with_source(line, source, store.dialect)
    for edit in change.edits:
        for index, new in enumerate(edit.new):
            if new.rstrip("\r\n") == line:
                edit.new[index] = marked + new[len(line) :]
                return
    copies = store.filed_on(heir.date)[heir.key]
    untouched = next(entry for entry in copies if entry.path == heir.path and entry.in_force)
    change.replace(untouched.start, 1, [marked])
    # As `StoreEdit` does for each entry that it rewrites. Settling would otherwise take this one for a stray copy.
    change.swept = True
    plan.notes["copies"].append([*heir.key, len(copies)])


def _instruction_files(project: Path, sources: list[Path]) -> Iterator[Path]:
    """The shared files that an agent loads at the top, or beside these sources."""
    folders = list(dict.fromkeys(source.parent for source in sources if os.path.isdir(source.parent)))
    for tool in KNOWN_AGENTS:
        for row in chain_of(tool, project, folders).rows:
            if row.path.name not in PERSONAL_FILES:
                yield row.path


def _beside_missing(sources: list[Path]) -> Iterator[Path]:
    """The documents in the folder of each source that is gone, since it may have been renamed."""
    for folder in dict.fromkeys(source.parent for source in sources if not os.path.lexists(source)):
        for name in sorted(disk.names_in(folder)):
            if name.lower().endswith(MARKDOWN) and name not in PERSONAL_FILES:
                yield folder / name


def _listed(names: list[str]) -> str:
    if len(names) > _MAX_NAMED:
        return ", ".join([*names[:_MAX_NAMED], "…"])
    return ", ".join(names)
