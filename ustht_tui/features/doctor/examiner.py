"""Everything that is wrong in a store. Examining again reads only the files that have changed.

Raw files hold the thoughts as they were captured, by day; mdbase holds the filed ones. A thought is stranded if its
raw file marks it as processed, but mdbase lacks it.
"""

from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ustht_tui.features.doctor import skill_limits
from ustht_tui.features.doctor.finding import Finding, excerpt, warning_about
from ustht_tui.features.doctor.git_checks import merge_findings, misdated_findings, secrets_git_would_take
from ustht_tui.features.doctor.repair import with_suffix_left
from ustht_tui.features.importing.following import Follower
from ustht_tui.features.importing.past import imported_here
from ustht_tui.files.document import read_document, signature_of
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.review.answers import REJECTED_PROPOSALS
from ustht_tui.store import lookup
from ustht_tui.store.edit import index
from ustht_tui.store.edit.erase import earlier_wordings, regular_files
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw
from ustht_tui.store.format.layout import DEFINE, INDEX, is_dimension_file, is_raw_file
from ustht_tui.store.merging.conflicts import both_sides, marker_problems
from ustht_tui.store.store import Store
from ustht_tui.text.display import hidden_part
from ustht_tui.text.secrets import has_secret, secret_lines

_ENTRIES_PER_STEP = 100
_LABEL_LINES = 2  # above a password, where its label may be


class _Cached(NamedTuple):
    """One file's findings, which hold for as long as what they were made from compares equal."""

    made_from: object
    findings: list[Finding]


class _Stranded(NamedTuple):
    """One day's processed thoughts that mdbase lacks, and what that was worked out from."""

    made_from: object
    dates: set[str | None]
    entries: list[Entry]


class Examiner:
    """Examines a store, and keeps each result beside what it came from so that the next run can reuse it.

    The store makes a new `Day` object when any of that day's files changes, so comparing it detects a change.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self._follower = Follower(store)
        self._raw: dict[str, _Cached] = {}
        self._exported: dict[Path, _Cached] = {}
        self._stranded: dict[str, _Stranded] = {}

    def steps(self) -> Iterator[Finding | None]:
        """The findings, with None after each small piece of work so that the app can run it between key presses."""
        secrets = []
        for finding in self._findings():
            if finding and finding.problem.message.code in ("health.secret", "health.secret_exported"):
                secrets.append(finding.problem)
            yield finding
        yield from secrets_git_would_take(self.store, secrets)

    def _findings(self) -> Iterator[Finding | None]:
        """Run each check of the store in turn, after dropping what is cached for files and days that are gone."""
        store = self.store
        self._raw = {name: kept for name, kept in self._raw.items() if name in store.files}
        self._stranded = {day: self._stranded[day] for day in store.days() if day in self._stranded}
        yield from map(Finding, store.odd_files)
        for name in sorted(store.files):
            if is_raw_file(name):
                yield from self._in_raw_file(name)
            else:
                yield from _in_file(store, name)
            yield None
        if index.is_stale(store):
            stale = Problem("warning", Message("health.stale_index"), store.root / INDEX, 1)
            yield Finding(stale, fixable=True)
        for path in regular_files(store.root / "export"):
            yield from self._in_export(path)
        for entries in _shown_entries(store):
            yield from _secrets_in(entries)
            yield None
        yield from self._lost_thoughts()
        yield from merge_findings(store)
        yield None
        yield from _lost_imports(store)
        yield from self._changed_at_source()

    def _changed_at_source(self) -> Iterator[Finding | None]:
        """Imported entries whose document has changed since, unless the person rejected following it."""
        drifts = []
        for found in self._follower.drifts():
            if found:
                drifts.append(found)
            yield None
        if not drifts:
            return
        rejected: Set[str] = set()
        with suppress(Refusal):
            rejected = REJECTED_PROPOSALS.read(self.store).keys
        for drift in drifts:
            if drift.key not in rejected:
                code = "imports.can_update" if drift.can_update else "imports.can_deprecate"
                what = excerpt(drift.entry)
                yield warning_about(drift.entry, Message(code, what=what, why=drift.why, key=drift.key))

    def _in_raw_file(self, name: str) -> list[Finding]:
        """The findings in one raw file, reused until a file of its day or the store's dialect changes."""
        store = self.store
        source = (store.day(raw.read_name(name).day), store.dialect)
        if name not in self._raw or self._raw[name].made_from != source:
            self._raw[name] = _Cached(source, list(_in_file(store, name)))
            store.release([name])
        return self._raw[name].findings

    def _in_export(self, path: Path) -> Iterator[Finding | None]:
        """The secrets in an exported file, which keeps them after the entry has been edited."""
        source = signature_of(path)
        if path not in self._exported or self._exported[path].made_from != source:
            try:
                lines = read_document(path).lines()
            except Refusal:
                return
            found = []
            for start in range(0, len(lines), _ENTRIES_PER_STEP):
                above = min(start, _LABEL_LINES)
                for number in secret_lines(lines[start - above : start + _ENTRIES_PER_STEP]):
                    if number > above:
                        message = Message("health.secret_exported")
                        found.append(Finding(Problem("warning", message, path, start - above + number)))
                yield None
            self._exported[path] = _Cached(source, found)
        yield from self._exported[path].findings

    def _lost_thoughts(self) -> Iterator[Finding | None]:
        """Thoughts that are marked as processed but are nowhere in mdbase, or are there under the wrong date."""
        stranded = []
        for day in self.store.days():
            stranded.append(self._stranded_on(day))
            yield None
        yield from misdated_findings(self.store, (entry for entries in stranded for entry in entries))
        # The same words under another date or heading are the same thought, tidied by an agent.
        missing = {entry.text for entries in stranded for entry in entries}
        if not missing:
            return
        for entries in _shown_entries(self.store):
            missing.difference_update(entry.text for entry in entries)
            missing.difference_update(raw.split_suffix(e.text)[0] for e in entries if "|" in e.text)
            yield None
        for entries in stranded:
            lost = [entry for entry in entries if entry.text in missing]
            for entry in lost:
                yield warning_about(entry, Message("health.stranded", id=entry.id, what=excerpt(entry)))
            yield from _secrets_in(lost)
            yield None

    def _stranded_on(self, day: str) -> list[Entry]:
        """One day's processed thoughts that mdbase lacks under their date."""
        store = self.store

        def source(dates: set[str | None]) -> object:
            """What the result depends on: the day's raw files, and mdbase's sections for these dates."""
            return (
                store.day(day),
                [file.sections_on(date) for date in dates for file in store.dimension_files()],
            )

        known = self._stranded.get(day)
        if known is None or known.made_from != source(known.dates):
            dates = {entry.date for entry in store.records(day)}
            self._stranded[day] = _Stranded(source(dates), dates, lookup.stranded(store, [day]))
            store.release(store.names_on(day, raw.AGENT, raw.OURS, raw.RECORD))
        return self._stranded[day].entries


def _in_file(store: Store, name: str) -> Iterator[Finding]:
    """The faults in one file's format and encoding, each marked with whether `doctor --fix` can mend it."""
    if is_raw_file(name):
        problems = store.raw_file(name).problems
    elif is_dimension_file(name):
        problems = store.dimension_file(name).problems
    elif name == DEFINE:
        problems = store.define.problems
    elif name == INDEX:
        problems = index.problems(store)
    else:
        problems = store.document(name).problems() + marker_problems(store.document(name))
    resolvable = bool(problems) and both_sides(store.document(name)) is not None
    # A byte that can't be decoded is reported by `faults_in` below, with its fix.
    for problem in problems:
        if problem.message.code != "files.stray_byte":
            yield Finding(problem, resolvable and problem.message.code == "thoughts.conflict_marker")
    for fault in skill_limits.faults_in(store, name):
        yield Finding(fault.problem, fixable=fault.lines is not None)
    if is_dimension_file(name):
        file = store.dimension_file(name)
        for entry in with_suffix_left(store, file):
            message = Message("health.suffix_in_text", what=excerpt(entry))
            yield warning_about(entry, message, fixable=not file.document.stray_line)


def _shown_entries(store: Store) -> Iterator[list[Entry]]:
    """The filed, ignored and pending entries, a step's worth at a time."""
    groups = [store.dimension_file(name).entries for name in store.dimension_names()]
    for group in groups:
        yield from _in_steps(group)
    for day in store.days():
        yield from _in_steps(store.entries_on(day, raw.IGNORED) + store.day(day).pending)


def _in_steps(entries: list[Entry]) -> Iterator[list[Entry]]:
    return (entries[start : start + _ENTRIES_PER_STEP] for start in range(0, len(entries), _ENTRIES_PER_STEP))


def _secrets_in(entries: Iterable[Entry]) -> Iterator[Finding]:
    """A warning for each entry with invisible text, and for each with a likely secret."""
    for entry in entries:
        hidden = hidden_part(entry.all_text)
        if hidden:
            yield warning_about(entry, Message("invisible.in_entry", id=entry.id, hidden=hidden))
        if has_secret(entry.all_text):
            yield warning_about(entry, Message("health.secret", id=entry.id, what=excerpt(entry)))


def _lost_imports(store: Store) -> Iterator[Finding]:
    """Imported entries that are gone. No raw file has them, so only the undo history shows that they existed."""
    imported = {entry.text: entry for entry in imported_here(store)}
    if not imported:
        return
    present: set[str] = set()
    for entry in (*store.filed(), *store.ignored(), *store.pending()):
        present.update(entry.wordings)
    gone = imported.keys() - present
    if not gone:
        return
    for text in sorted(gone - earlier_wordings(store, present)):
        entry = imported[text]
        message = Message("health.import_gone", source=entry.marks.source, what=excerpt(entry))
        yield Finding(Problem("warning", message, entry.path))
