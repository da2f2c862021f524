"""Everything that is wrong in a store, in the settings and in the library. Examining writes nothing."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ustht_tui.files.document import read_document
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.text.secrets import has_secret
from ustht_tui.thoughts import index, lookup, raw, scripts
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.erase import regular_files
from ustht_tui.thoughts.listing import DEFINE, INDEX, is_dimension_file, is_raw_file
from ustht_tui.thoughts.mend import plan_fixes, with_suffix_left
from ustht_tui.thoughts.store import Store
from ustht_tui.workspace.preferences import config_problems
from ustht_tui.workspace.session import Session

__all__ = ["Finding", "examine", "examine_store", "plan_fixes"]

_ENTRIES_PER_STEP = 100


class Finding(NamedTuple):
    problem: Problem
    fixable: bool = False  # `plan_fixes` mends it
    entry: Entry | None = None  # the thought to restore, purge or jump to


def examine(session: Session) -> list[Finding]:
    """The store, if there is one, then the settings and the library."""
    from ustht_tui.library import sources

    findings: list[Finding] = []
    if session.store.exists or session.store.root.is_symlink():
        try:
            with session.store.journal.reading():
                findings += filter(None, examine_store(session.read_store()))
        except Refusal as refusal:
            findings.append(Finding(Problem("error", refusal.message, session.store.root)))
    problems = config_problems(session.settings)
    for source in sources.SOURCES:
        try:
            problems += sources.load(source, session.settings).all_problems()
        except Refusal as refusal:
            problems.append(Problem("error", refusal.message))
    return findings + [Finding(problem) for problem in dict.fromkeys(problems)]


def examine_store(store: Store) -> Iterator[Finding | None]:
    """Yields None after each small piece of work, so that the app can run it between key presses."""
    yield from map(Finding, store.odd_files)
    for name in sorted(store.files):
        yield from _examine_file(store, name)
        store.release([name])
        yield None
    if index.is_stale(store):
        yield Finding(Problem("warning", Message("health.stale_index"), store.root / INDEX, 1), fixable=True)
    yield from _exported_secrets(store)
    kept: set[str] = set()
    for entries in _shown_entries(store):
        yield from _secrets_in(entries)
        kept.update(entry.text for entry in entries)
        kept.update(raw.split_suffix(entry.text)[0] for entry in entries if "|" in entry.text)
        yield None
    for day in store.days():
        # The same words under another date or heading are the same thought, tidied by an agent.
        lost = [entry for entry in lookup.stranded(store, [day]) if entry.text not in kept]
        for entry in lost:
            yield _about(entry, Message("health.stranded", id=entry.id, what=scripts.excerpt(entry)))
        yield from _secrets_in(lost)
        store.release(store.names_on(day, raw.AGENT, raw.OURS, raw.RECORD))
        yield None


def _examine_file(store: Store, name: str) -> Iterator[Finding]:
    if is_raw_file(name):
        problems = store.raw_file(name).problems
    elif is_dimension_file(name):
        problems = store.dimension_file(name).problems
    else:
        problems = store.define.problems if name == DEFINE else index.problems(store)
    # A stray byte is told below, with its fix.
    yield from (Finding(problem) for problem in problems if problem.message.code != "files.stray_byte")
    for fault in scripts.faults_in(store, name):
        yield Finding(fault.problem, fixable=fault.lines is not None)
    if is_dimension_file(name):
        file = store.dimension_file(name)
        for entry in with_suffix_left(store, file):
            message = Message("health.suffix_in_text", what=scripts.excerpt(entry))
            yield _about(entry, message, fixable=not file.document.stray_line)


def _exported_secrets(store: Store) -> Iterator[Finding | None]:
    """A copy keeps a secret after the entry has been edited."""
    for path in regular_files(store.root / "export"):
        with suppress(Refusal):
            for number, line in enumerate(read_document(path).lines(), 1):
                if has_secret(line):
                    yield Finding(Problem("warning", Message("health.secret_exported"), path, number))
                elif not number % _ENTRIES_PER_STEP:
                    yield None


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
        if has_secret(entry.text):
            yield _about(entry, Message("health.secret", id=entry.id, what=scripts.excerpt(entry)))


def _about(entry: Entry, message: Message, *, fixable: bool = False) -> Finding:
    return Finding(Problem("warning", message, entry.path, entry.line), fixable, entry)
