"""Rules that an agent is told twice, or that may contradict each other, across files, thoughts and memories."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.agents.loading.readers import CLAUDE_FILE, READERS, loaded_at_start
from ustht_tui.agents.loading.settings import repository_of
from ustht_tui.agents.loading.syntax import as_claude_sees
from ustht_tui.agents.tools import CLAUDE, CODEX, CURSOR, GEMINI, INSTRUCTION_FILES
from ustht_tui.config.settings import Settings
from ustht_tui.features.doctor.examiner import Finding
from ustht_tui.files.diff import short_path
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.answers import answered, pair_key
from ustht_tui.library.memory import overlap
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.mentions import Mentions
from ustht_tui.library.privacy import may_show
from ustht_tui.library.skills import wording
from ustht_tui.library.tree import Tree
from ustht_tui.messages import Message, Problem
from ustht_tui.session.session import Session
from ustht_tui.store.brief_block import without_block
from ustht_tui.store.entry import Entry
from ustht_tui.text.judging.compare import Relation
from ustht_tui.text.judging.policy import PairPolicy
from ustht_tui.text.judging.related import RelatedIndex
from ustht_tui.text.sentences import prose_sentences

_SHORTEST, _LONGEST = 14, 240  # bytes of one statement
_POLICY = PairPolicy(duplicate_from=0.8, conflict_from=0.75, long_conflicts="none", closest=3)
_COMMAND = re.compile(r"`\w[^`]* [^`]*`")
_BARE = 60
_NEWEST = 2_000  # thoughts that are compared


class Statement(NamedTuple):
    text: str
    path: Path
    line: int
    kind: Literal["file", "memory", "thought"]
    tools: frozenset[str]
    entry: Entry | None = None


def across_sources(session: Session) -> list[Finding]:
    """The store must have been read."""
    top = repository_of(session.project) or session.project
    thoughts = (
        [entry for entry in session.store.entries() if entry.is_current] if session.store.exists else []
    )
    told = frozenset(READERS)
    newest = sorted(thoughts, key=lambda entry: entry.date or "")[-_NEWEST:]
    settings = session.readers_settings()
    statements = [s for s in _in_files(session.start) if may_show(settings, "instructions", s.path)]
    statements += _in_memories(settings)
    statements += (Statement(e.text, e.path, e.line, "thought", told, e) for e in newest)
    return [*_clashes(statements, top), *_stale(thoughts, top, session.project)]


def _stale(thoughts: list[Entry], top: Path, project: Path) -> Iterator[Finding]:
    """A plan names what doesn't exist yet."""
    mentions = Mentions(Tree(top))
    lines = [(n, entry.text) for n, entry in enumerate(thoughts) if entry.dimension != "backlog"]
    found = [
        (n, Message("context.missing_path", name=name))
        for n, name in mentions.missing_paths(lines, [project])
    ]
    for number, message in (*found, *mentions.stale_commands(lines)):
        entry = thoughts[number]
        yield Finding(Problem("warning", message, entry.path, entry.line), entry=entry)


def _in_files(start: Path) -> Iterator[Statement]:
    readers: dict[str, set[str]] = defaultdict(set)
    paths: dict[str, Path] = {}
    for tool in (CLAUDE.name, CODEX.name, GEMINI.name, CURSOR.name):
        for row in loaded_at_start(tool, start):
            # A copy of AGENTS.md that is kept for Claude Code is no fault, though Cursor reads both.
            if row.path.suffix in ("", ".md", ".mdc") and (tool, row.path.name) != (CURSOR.name, CLAUDE_FILE):
                readers[real := os.path.realpath(row.path)].add(tool)
                paths.setdefault(real, row.path)
    for real, path in paths.items():
        lines = read_or_stand_in(path).lines()
        seen, own = as_claude_sees(lines), set(without_block(lines))
        visible = [line if number in seen and line in own else "" for number, line in enumerate(lines)]
        for number, text in prose_sentences(visible):
            if _SHORTEST <= _size(text) <= _LONGEST and text[-1] not in ":：" and text[0] not in "@<[":
                yield Statement(text, path, number, "file", frozenset(readers[real]))


def _in_memories(settings: Settings) -> Iterator[Statement]:
    for memory in Memories.read(settings, None).memories:
        for text in (
            ()
            if memory.is_log or not memory.folder.shared
            else overlap.claims(memory.lead, memory.description)
        ):
            yield Statement(text, memory.path, memory.start + 1, "memory", frozenset([CLAUDE.name]))


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _is_bare_order(text: str) -> bool:
    """Within one file, two statements that differ are nearly always about two cases. These leave no room for one."""
    return (
        _size(text) <= _BARE
        and not re.search("[`:：]", text)
        and (text.isascii() or wording.is_requirement(text))
    )


def _verdict(later: Statement, earlier: Statement, relation: Relation) -> str | None:
    if later.path == earlier.path and (later.kind != "file" or later.line == earlier.line):
        return None
    if later.kind == earlier.kind != "file":  # the memory's checks and `resort` compare their own
        return None
    if relation.kind == "conflict":
        # Two commands that differ are for two jobs.
        two_commands = all(_COMMAND.search(s.text) for s in (later, earlier))
        stated = all(s.kind != "file" or wording.is_directive(s.text) for s in (later, earlier))
        two_cases = later.path == earlier.path and not all(map(_is_bare_order, (later.text, earlier.text)))
        return "conflict" if stated and not two_commands and not two_cases else None
    said_elsewhere = later.kind == "memory" and earlier.path.name in INSTRUCTION_FILES
    if later.entry and later.entry.marks.source:  # imported on purpose
        return None
    together = later.path != earlier.path and later.tools & earlier.tools and not said_elsewhere
    return "same" if together else None


def _clashes(statements: list[Statement], top: Path) -> Iterator[Finding]:
    """Each contradiction; and of what two files both say, the first, with the count."""
    index, places = RelatedIndex(), defaultdict[str, list[Statement]](list)
    first: dict[tuple[Path, Path], tuple[Statement, Statement]] = {}
    counts: Counter[tuple[Path, Path]] = Counter()
    both_stand = answered()
    told: set[tuple[Path, int]] = set()
    for later in statements:
        related = index.related(later.text, _POLICY) if places else []
        for earlier, relation in ((found, how) for text, how in related for found in places[text]):
            if (later.path, later.line) in told or not (verdict := _verdict(later, earlier, relation)):
                continue
            told.add((later.path, later.line))
            if pair_key(later.text, earlier.text) in both_stand:
                continue
            if verdict == "conflict":
                message = Message("context.may_contradict", text=later.text, **_about(later, earlier, top))
                yield Finding(Problem("warning", message, later.path, later.line), entry=later.entry)
            else:
                first.setdefault((later.path, earlier.path), (later, earlier))
                counts[later.path, earlier.path] += 1
        if later.kind != "thought":
            index.add(later.text)
            places[later.text].append(later)
    for pair, (later, earlier) in first.items():
        message = Message("context.said_twice", count=counts[pair], **_about(later, earlier, top))
        yield Finding(Problem("warning", message, later.path, later.line), entry=later.entry)


def _about(later: Statement, earlier: Statement, top: Path) -> dict[str, str]:
    place = f"{short_path(earlier.path, top)}:{earlier.line}"
    return {"other": earlier.text, "place": place, "pair": pair_key(later.text, earlier.text)}
