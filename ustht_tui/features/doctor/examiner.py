"""Everything that is wrong in a store. Examining again reads only the files that have changed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ustht_tui.features.doctor import skill_limits
from ustht_tui.features.doctor.finding import Finding as Finding
from ustht_tui.features.doctor.git_checks import merge_findings, misdated_findings, secrets_git_would_take
from ustht_tui.features.doctor.lost_imports import lost_imports
from ustht_tui.features.doctor.repair import with_suffix_left
from ustht_tui.features.importing.following import Follower
from ustht_tui.files.document import read_document, signature_of
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.review.answers import REJECTED_PROPOSALS
from ustht_tui.store import lookup
from ustht_tui.store.edit import index
from ustht_tui.store.edit.erase import regular_files
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw
from ustht_tui.store.format.layout import DEFINE, INDEX, is_dimension_file, is_raw_file
from ustht_tui.store.merging.conflicts import both_sides, marker_problems
from ustht_tui.store.store import Store
from ustht_tui.text.display import hidden_part
from ustht_tui.text.secrets import has_secret, secret_lines

_ENTRIES_PER_STEP = 100


class Examiner:
    """Each result is kept beside what it came from. The store makes a new `Day` when any file of one changes."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._follower = Follower(store)
        self._raw: dict[str, tuple[object, list[Finding]]] = {}
        self._exported: dict[Path, tuple[object, list[Finding]]] = {}
        self._stranded: dict[str, tuple[object, set[str | None], list[Entry]]] = {}

    def steps(self) -> Iterator[Finding | None]:
        """Yields None after each small piece of work, so that the app can run it between key presses."""
        secrets = []
        for finding in self._findings():
            if finding and finding.problem.message.code in ("health.secret", "health.secret_exported"):
                secrets.append(finding.problem)
            yield finding
        yield from secrets_git_would_take(self.store, secrets)

    def _findings(self) -> Iterator[Finding | None]:
        store = self.store
        self._raw = {name: kept for name, kept in self._raw.items() if name in store.files}
        self._stranded = {day: self._stranded[day] for day in store.days() if day in self._stranded}
        yield from map(Finding, store.odd_files)
        for name in sorted(store.files):
            yield from self._in_raw_file(name) if is_raw_file(name) else _in_file(store, name)
            yield None
        if index.is_stale(store):
            stale = Problem("warning", Message("health.stale_index"), store.root / INDEX, 1)
            yield Finding(stale, fixable=True)
        for path in regular_files(store.root / "export"):
            yield from self._in_export(path)
        for entries in _shown_entries(store):
            yield from _secrets_in(entries)
            yield None
        yield from self._lost()
        yield from merge_findings(store)
        yield None
        yield from map(Finding, lost_imports(store))
        yield from self._left_behind()

    def _left_behind(self) -> Iterator[Finding | None]:
        drifts, rejected = [], set[str]()
        for found in self._follower.drifts():
            drifts += [found] if found else []
            yield None
        with suppress(Refusal):
            rejected = REJECTED_PROPOSALS.read(self.store).keys if drifts else rejected
        for drift in drifts:
            if drift.key not in rejected:
                code = "imports.can_update" if drift.text or drift.source else "imports.can_deprecate"
                what = skill_limits.excerpt(drift.entry)
                yield _about(drift.entry, Message(code, what=what, why=drift.why, key=drift.key))

    def _in_raw_file(self, name: str) -> list[Finding]:
        store = self.store
        source = (store.day(raw.read_name(name).day), store.dialect)
        if name not in self._raw or self._raw[name][0] != source:
            self._raw[name] = (source, list(_in_file(store, name)))
            store.release([name])
        return self._raw[name][1]

    def _in_export(self, path: Path) -> Iterator[Finding | None]:
        """A copy keeps a secret after the entry has been edited."""
        source, found = signature_of(path), []
        if path not in self._exported or self._exported[path][0] != source:
            try:
                lines = read_document(path).lines()
            except Refusal:
                return
            for start in range(0, len(lines), _ENTRIES_PER_STEP):
                above = min(start, 2)  # where a password's label may be
                for number in secret_lines(lines[start - above : start + _ENTRIES_PER_STEP]):
                    if number > above:
                        message = Message("health.secret_exported")
                        found.append(Finding(Problem("warning", message, path, start - above + number)))
                yield None
            self._exported[path] = (source, found)
        yield from self._exported[path][1]

    def _lost(self) -> Iterator[Finding | None]:
        stranded = []
        for day in self.store.days():
            stranded.append(self._stranded_on(day))
            yield None
        yield from misdated_findings(self.store, (entry for entries in stranded for entry in entries))
        # The same words under another date or heading are the same thought, tidied by an agent.
        missing = {entry.text for entries in stranded for entry in entries}
        for entries in _shown_entries(self.store) if missing else ():
            missing.difference_update(entry.text for entry in entries)
            missing.difference_update(raw.split_suffix(e.text)[0] for e in entries if "|" in e.text)
            yield None
        for entries in stranded:
            lost = [entry for entry in entries if entry.text in missing]
            for entry in lost:
                yield _about(entry, Message("health.stranded", id=entry.id, what=skill_limits.excerpt(entry)))
            yield from _secrets_in(lost)
            yield None

    def _stranded_on(self, day: str) -> list[Entry]:
        store = self.store

        def source(dates: set[str | None]) -> object:
            return (
                store.day(day),
                [file.sections_on(date) for date in dates for file in store.dimension_files()],
            )

        if day not in self._stranded or self._stranded[day][0] != source(self._stranded[day][1]):
            dates = {entry.date for entry in store.records(day)}
            self._stranded[day] = (source(dates), dates, lookup.stranded(store, [day]))
            store.release(store.names_on(day, raw.AGENT, raw.OURS, raw.RECORD))
        return self._stranded[day][2]


def _in_file(store: Store, name: str) -> Iterator[Finding]:
    if is_raw_file(name):
        problems = store.raw_file(name).problems
    elif is_dimension_file(name):
        problems = store.dimension_file(name).problems
    elif name in (DEFINE, INDEX):
        problems = store.define.problems if name == DEFINE else index.problems(store)
    else:
        problems = store.document(name).problems() + marker_problems(store.document(name))
    resolvable = bool(problems) and both_sides(store.document(name)) is not None
    # A stray byte is told below, with its fix.
    for problem in problems:
        if problem.message.code != "files.stray_byte":
            yield Finding(problem, resolvable and problem.message.code == "thoughts.conflict_marker")
    for fault in skill_limits.faults_in(store, name):
        yield Finding(fault.problem, fixable=fault.lines is not None)
    if is_dimension_file(name):
        file = store.dimension_file(name)
        for entry in with_suffix_left(store, file):
            message = Message("health.suffix_in_text", what=skill_limits.excerpt(entry))
            yield _about(entry, message, fixable=not file.document.stray_line)


def _shown_entries(store: Store) -> Iterator[list[Entry]]:
    groups = [store.dimension_file(name).entries for name in store.dimension_names()]
    for group in groups:
        yield from _in_steps(group)
    for day in store.days():
        yield from _in_steps(store.entries_on(day, raw.IGNORED) + store.day(day).pending)


def _in_steps(entries: list[Entry]) -> Iterator[list[Entry]]:
    return (entries[start : start + _ENTRIES_PER_STEP] for start in range(0, len(entries), _ENTRIES_PER_STEP))


def _secrets_in(entries: Iterable[Entry]) -> Iterator[Finding]:
    for entry in entries:
        if hidden := hidden_part(entry.all_text):
            yield _about(entry, Message("invisible.in_entry", id=entry.id, hidden=hidden))
        if has_secret(entry.all_text):
            yield _about(entry, Message("health.secret", id=entry.id, what=skill_limits.excerpt(entry)))


def _about(entry: Entry, message: Message, *, fixable: bool = False) -> Finding:
    return Finding(Problem("warning", message, entry.path, entry.line), fixable, entry)
