"""Rules that an agent is told twice, across files, thoughts and memories.

"Later" and "earlier" are places in the list of statements, not times: files come first, then memories, then thoughts.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.agents.loading.readers import loaded_at_start
from ustht_tui.agents.loading.settings import repository_of
from ustht_tui.agents.loading.syntax import visible_lines
from ustht_tui.agents.registry import AGENTS, INSTRUCTION_FILES, KNOWN_AGENTS, memories
from ustht_tui.config.settings import Settings
from ustht_tui.features.doctor.finding import Finding, warning_about
from ustht_tui.files.diff import short_path
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.answers import answered, pair_key
from ustht_tui.library.memory import overlap
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.mentions import Mentions
from ustht_tui.library.privacy import may_show
from ustht_tui.library.tree import Tree
from ustht_tui.messages import Message, Problem
from ustht_tui.session.session import Session
from ustht_tui.store.brief_block import without_block
from ustht_tui.store.entry import Entry
from ustht_tui.text.judging.compare import Relation
from ustht_tui.text.judging.policy import PairPolicy
from ustht_tui.text.judging.related import RelatedIndex
from ustht_tui.text.sentences import prose_sentences

_SHORTEST = 14  # bytes of one statement
_LONGEST = 240
POLICY = PairPolicy(duplicate_from=0.8, conflict_from=0.75, long_conflicts="none", closest=3)
_NEWEST = 2_000  # thoughts that are compared


class Statement(NamedTuple):
    """One thing that agents are told, and where it stands."""

    text: str
    path: Path
    line: int
    kind: Literal["file", "memory", "thought"]
    tools: frozenset[str]  # the agents that are told it
    entry: Entry | None = None


def across_sources(session: Session) -> list[Finding]:
    """Repeats between sources, and thoughts that name what is gone. Read the store first."""
    top = repository_of(session.project) or session.project
    thoughts = []
    if session.store.exists:
        thoughts = [entry for entry in session.store.entries() if entry.is_current]
    every_tool = frozenset(KNOWN_AGENTS)
    newest = sorted(thoughts, key=lambda entry: entry.date or "")[-_NEWEST:]
    settings = session.readers_settings()
    statements = [s for s in _in_files(session.start) if may_show(settings, "instructions", s.path)]
    statements += _in_memories(settings)
    statements += (Statement(e.text, e.path, e.line, "thought", every_tool, e) for e in newest)
    return [*_said_twice(statements, top), *_stale(thoughts, top, session.project)]


def _stale(thoughts: list[Entry], top: Path, project: Path) -> Iterator[Finding]:
    """The thoughts that name a missing path or command. The backlog is left out: it names what doesn't exist yet."""
    mentions = Mentions(Tree(top))
    lines = [(n, entry.text) for n, entry in enumerate(thoughts) if entry.dimension != "backlog"]
    found = [
        (n, Message("context.missing_path", name=name)) for n, name in mentions.missing_code(lines, [project])
    ]
    for number, message in (*found, *mentions.stale_commands(lines)):
        yield warning_about(thoughts[number], message)


def _in_files(start: Path) -> Iterator[Statement]:
    """The sentences of the instruction files that any agent loads at its start."""
    readers: dict[str, set[str]] = defaultdict(set)
    paths: dict[str, Path] = {}
    for tool, agent in AGENTS.items():
        for row in loaded_at_start(tool, start):
            # A copy of AGENTS.md that is kept for one agent is no fault, though another reads both.
            if row.path.suffix in ("", ".md", ".mdc") and row.path.name not in agent.borrowed_files:
                real = os.path.realpath(row.path)
                readers[real].add(tool)
                paths.setdefault(real, row.path)
    for real, path in paths.items():
        yield from statements_in(path, frozenset(readers[real]))


def statements_in(path: Path, tools: frozenset[str]) -> Iterator[Statement]:
    """The sentences of one instruction file that these agents load, without our own block."""
    lines = read_or_stand_in(path).lines()
    seen = visible_lines(lines)
    own = set(without_block(lines))
    visible = [line if number in seen and line in own else "" for number, line in enumerate(lines)]
    for number, text in prose_sentences(visible):
        if _SHORTEST <= _size(text) <= _LONGEST and text[-1] not in ":：" and text[0] not in "@<[":
            yield Statement(text, path, number, "file", tools)


def _in_memories(settings: Settings) -> Iterator[Statement]:
    """What the memories that agents load assert."""
    readers = frozenset(memories())
    for memory in Memories.read(settings, None).memories:
        if memory.is_log or not memory.folder.shared:
            continue
        for text in overlap.claims(memory.lead, memory.description):
            yield Statement(text, memory.path, memory.start + 1, "memory", readers)


def _size(text: str) -> int:
    """The text's length in UTF-8 bytes."""
    return len(text.encode(errors="replace"))


def _is_fault(later: Statement, earlier: Statement, relation: Relation) -> bool:
    """Whether two related statements are worth a warning, given where each stands."""
    if later.path == earlier.path and (later.kind != "file" or later.line == earlier.line):
        return False
    if later.kind == earlier.kind != "file":  # the memory's checks and `resort` compare their own
        return False
    return relation.kind != "conflict" and _is_said_twice(later, earlier)


def _is_said_twice(later: Statement, earlier: Statement) -> bool:
    """Whether one agent is told both, from two files."""
    if later.entry and later.entry.marks.source:
        return False  # imported on purpose
    if later.kind == "memory" and earlier.path.name in INSTRUCTION_FILES:
        return False  # the memory's own checks report that
    return later.path != earlier.path and bool(later.tools & earlier.tools)


def _repeats(statements: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """Each statement with an earlier one that it repeats, the closest first."""
    index = RelatedIndex()
    by_text: dict[str, list[Statement]] = defaultdict(list)
    for later in statements:
        if by_text:
            for text, relation in index.related(later.text, POLICY):
                for earlier in by_text[text]:
                    if _is_fault(later, earlier, relation):
                        yield later, earlier
        if later.kind != "thought":
            index.add(later.text)
            by_text[later.text].append(later)


def _said_twice(statements: list[Statement], top: Path) -> Iterator[Finding]:
    """A finding for each two files that repeat each other. A line gets at most one."""
    both_stand = answered()
    reported_lines: set[tuple[Path, int]] = set()
    repeats: dict[tuple[Path, Path], list[tuple[Statement, Statement]]] = defaultdict(list)
    for later, earlier in _repeats(statements):
        if (later.path, later.line) in reported_lines:
            continue
        reported_lines.add((later.path, later.line))
        if pair_key(later.text, earlier.text) not in both_stand:
            repeats[later.path, earlier.path].append((later, earlier))
    for pairs in repeats.values():
        later, earlier = pairs[0]
        message = Message("context.said_twice", count=len(pairs), **_about(later, earlier, top))
        yield Finding(Problem("warning", message, later.path, later.line), entry=later.entry)


def _about(later: Statement, earlier: Statement, top: Path) -> dict[str, str]:
    """The values by which a message names the earlier statement, and the pair's key."""
    place = f"{short_path(earlier.path, top)}:{earlier.line}"
    return {"other": earlier.text, "place": place, "pair": pair_key(later.text, earlier.text)}
