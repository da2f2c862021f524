"""What documents have decided that the store doesn't hold yet, and where it would go."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ustht_tui.features.importing.filing import Candidate, known_wordings, memory_of
from ustht_tui.features.importing.sources import (
    SourceDocument,
    as_mark,
    checked_path,
    markdown_in,
    read_source,
)
from ustht_tui.files.encoding import without_strays
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.store.edit.capture import checked_text
from ustht_tui.store.entry import MAX_THOUGHT_BYTES, too_long
from ustht_tui.store.format.names import BACKLOG, GENERAL, STANDARD
from ustht_tui.store.store import Store
from ustht_tui.text.documents.statements import Statement
from ustht_tui.text.judging.compare import identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.judging.reading import read


def find_candidates(
    store: Store, project: Path, paths: Sequence[Path | str], problems: list[Problem], *, again: bool = False
) -> list[Candidate]:
    """What the store doesn't hold and, unless `again`, never imported. What can't be read joins `problems`."""
    project, memory = Path(os.path.realpath(project)), memory_of(store)
    known, remembered = known_wordings(store), set() if again else set(memory.text.split())
    imported: dict[str | None, list[str]] = defaultdict(list)
    for entry in store.filed():
        imported[entry.marks.source].append(entry.original_text)
    found, gone, ignored = [], 0, {identity_key(entry.text) for entry in store.ignored()}
    for file, source in _sources(project, paths, problems):
        name = without_strays(file.relative_to(project).as_posix())
        held = {statement for text in imported[as_mark(name)] for statement in source.origins(text)}
        for statement, whole in _with_siblings(_fitting(file, source, problems)):
            text, passed = checked_text(statement.text), _why_passed(statement)
            key, short = identity_key(text), identity_key(text.removeprefix(statement.subject))
            if statement in held or key in known or short in ignored:
                continue
            # Earlier releases remembered a wording without its subject, and the first in lower case.
            if any(key_of(k) in remembered for k in (key, *({short, key.lower(), short.lower()} - known))):
                gone += not passed
            else:
                found.append(Candidate(text, name, statement.line, _dimension_for(store, whole), passed))
            if not passed:
                known.add(key)
    if gone:
        problems.append(Problem("warning", Message("upkeep.imported_before", count=gone, path=memory.path)))
    return found


def count_lines(candidates: Sequence[Candidate]) -> int:
    return len({(candidate.source, candidate.line) for candidate in candidates})


def _sources(
    project: Path, paths: Sequence[Path | str], problems: list[Problem]
) -> Iterator[tuple[Path, SourceDocument]]:
    named = [checked_path(project, path) for path in paths]
    files = (
        file for path in named for file in (markdown_in(path, project, problems) if path.is_dir() else [path])
    )
    for file in dict.fromkeys(files):
        try:
            yield file, read_source(file, problems)
        except Refusal as refusal:
            if file in named:
                raise
            problems.append(Problem("warning", refusal.message))


def _fitting(file: Path, source: SourceDocument, problems: list[Problem]) -> list[Statement]:
    deciding = [statement for statement in source.statements if statement.kind != "passed"]
    for start, _, status in dict.fromkeys(s.lapsed for s in deciding if s.lapsed):
        problems.append(Problem("warning", Message("upkeep.not_in_force", status=status), file, start + 1))
    too_much = Message("thoughts.too_long", limit=MAX_THOUGHT_BYTES // 1024)
    problems += [Problem("warning", too_much, file, s.line) for s in deciding if too_long(s.text)]
    return [statement for statement in source.statements if not too_long(statement.text)]


def _why_passed(statement: Statement) -> Message | None:
    if statement.kind == "passed":
        return Message("imports.no_cue")
    if not (record := statement.lapsed):
        return None
    return Message("imports.undecided" if record.is_undecided else "imports.withdrawn", status=record.status)


def _with_siblings(statements: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """Each with what decides its dimension: the items that complete one sentence are filed together."""
    sentences: dict[int, list[str]] = defaultdict(list)
    for statement in statements:
        sentences[statement.sentence].append(statement.text)
    whole = {line: " ".join(texts) for line, texts in sentences.items() if line}
    for statement in statements:
        text = whole.get(statement.sentence)
        yield statement, statement._replace(text=text, own=text) if text else statement


def _dimension_for(store: Store, statement: Statement) -> str:
    """A rule may sound like a task or name a tool in passing, so it takes clear signs to file it elsewhere."""
    guess = store.router.suggester.suggest(statement.text)
    wanted = {"todo": BACKLOG, "rule": "rules"}.get(statement.kind, GENERAL)
    if statement.kind == "todo" or guess.dimension in (GENERAL, BACKLOG):
        is_telling = False
    elif statement.kind != "rule" or guess.dimension not in STANDARD:
        is_telling = True
    elif guess.dimension == "dev-stack":
        is_telling = guess.confident and bool(read(re.sub(r"`[^`]*[ /][^`]*`", "", statement.own)).chosen)
    else:
        is_telling = guess.confident and guess.dimension != "plans"
    return guess.dimension if is_telling or store.is_deprecated(wanted) else wanted
