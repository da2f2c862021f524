"""What documents have decided that the store doesn't hold yet, and where it would go.

A statement is "passed" over if it doesn't read like a decision, and "lapsed" if its decision record isn't in force.
Both are imported only on request. A dimension is the topic under which an entry is filed.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ustht_tui.features.importing.filing import Candidate, known_wordings
from ustht_tui.features.importing.reach import globs_of
from ustht_tui.features.importing.sources import (
    SourceDocument,
    as_mark,
    checked_path,
    expanded,
    markdown_in,
    read_source,
)
from ustht_tui.files.encoding import without_strays
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.review.answers import IMPORTED_WORDINGS
from ustht_tui.store.edit.capture import checked_text
from ustht_tui.store.entry import MAX_THOUGHT_BYTES, too_long
from ustht_tui.store.format.names import BACKLOG, GENERAL, STANDARD
from ustht_tui.store.store import Store
from ustht_tui.text.documents.statements import Statement
from ustht_tui.text.judging.identity import Wordings, identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.judging.reading import read

_COMMAND_OR_PATH = re.compile(r"`[^`]*[ /][^`]*`")


def find_candidates(
    store: Store, project: Path, paths: Sequence[Path | str], problems: list[Problem], *, again: bool = False
) -> list[Candidate]:
    """The statements of these documents that the store doesn't hold and, unless `again`, never imported.

    What can't be read is added to `problems`.
    """
    project = Path(os.path.realpath(project))
    imported_before = IMPORTED_WORDINGS.read(store)
    remembered = set() if again else imported_before.keys
    known = known_wordings(store)
    ignored = Wordings(entry.text for entry in store.ignored())
    filed_from: dict[str | None, list[str]] = defaultdict(list)
    for entry in store.filed():
        filed_from[entry.marks.source].append(entry.original_text)
    found = []
    deleted_since = 0
    scopes: dict[str, list[tuple[str, ...]]] = defaultdict(list)  # of each document that has a wording
    for file, document, globs in _documents(project, paths, problems):
        name = without_strays(file.relative_to(project).as_posix())
        in_store = {statement for text in filed_from[as_mark(name)] for statement in document.origins(text)}
        in_store.update(document.held_by_sentence(filed_from[as_mark(name)]))
        for statement, sentence in _with_whole_sentence(_importable(file, document, problems)):
            text = checked_text(statement.text)
            without_subject = text.removeprefix(statement.subject)
            if statement.kind != "passed":
                scopes[identity_key(text)].append(globs)
            if statement in in_store or text in known or without_subject in ignored:
                continue
            passed = _why_passed(statement)
            if not _was_imported(text, without_subject, known, remembered):
                dimension = _dimension_for(store, sentence)
                found.append(Candidate(text, name, statement.line, dimension, passed, globs, guess=dimension))
            elif not passed:
                deleted_since += 1
            if not passed:
                known.add(text)
    if deleted_since:
        message = Message("upkeep.imported_before", count=deleted_since, path=IMPORTED_WORDINGS.path(store))
        problems.append(Problem("warning", message))
    return [_widened(candidate, scopes[identity_key(candidate.text)]) for candidate in found]


def _widened(candidate: Candidate, scopes: list[tuple[str, ...]]) -> Candidate:
    """A wording is imported once, so it is for the files of every document that has it."""
    paths: tuple[str, ...] = ()
    if candidate.paths and () not in scopes:
        paths = tuple(dict.fromkeys(chain(candidate.paths, *scopes)))
    return candidate._replace(paths=paths, is_widened=paths != candidate.paths)


def count_lines(candidates: Sequence[Candidate]) -> int:
    """On how many lines of their documents the candidates stand."""
    return len({(candidate.source, candidate.line) for candidate in candidates})


def _was_imported(text: str, without_subject: str, known: Wordings, remembered: set[str]) -> bool:
    """Whether a wording's hash is among the `remembered` ones.

    Earlier releases remembered a wording without its subject, and the first release in lower case. Such a form
    doesn't count if the store holds it, since the hash is then that entry's.
    """
    key = identity_key(text)
    if key_of(key) in remembered:
        return True
    short = identity_key(without_subject)
    return any(
        key_of(form) in remembered and form not in known for form in (short, key.lower(), short.lower())
    )


def _documents(
    project: Path, paths: Sequence[Path | str], problems: list[Problem]
) -> Iterator[tuple[Path, SourceDocument, tuple[str, ...]]]:
    """Read the named files, and the markdown in the named folders, each with the globs that it is for.

    Only a named file that can't be read refuses.
    """
    named = [checked_path(project, path) for typed in paths for path in expanded(project, typed)]
    files: list[Path] = []
    for path in named:
        if path.is_dir():
            files += markdown_in(path, project, problems)
        else:
            files.append(path)
    for file in dict.fromkeys(files):
        try:
            document = read_source(file, problems)
            yield file, document, globs_of(project, file, document.lines)
        except Refusal as refusal:
            if file in named:
                raise
            problems.append(Problem("warning", refusal.message, file))


def _importable(file: Path, document: SourceDocument, problems: list[Problem]) -> list[Statement]:
    """The statements that aren't too long for a thought. Warns of the rest, and of records that aren't in force."""
    deciding = [statement for statement in document.statements if statement.kind != "passed"]
    lapsed_records = dict.fromkeys(statement.lapsed for statement in deciding if statement.lapsed)
    for record in lapsed_records:
        message = Message("upkeep.not_in_force", status=record.status)
        problems.append(Problem("warning", message, file, record.start + 1))
    for statement in deciding:
        if too_long(statement.text):
            message = Message("thoughts.too_long", limit=MAX_THOUGHT_BYTES // 1024)
            problems.append(Problem("warning", message, file, statement.line))
    return [statement for statement in document.statements if not too_long(statement.text)]


def _why_passed(statement: Statement) -> Message | None:
    """Why the statement is imported only on request, or None if it is imported anyway."""
    if statement.kind == "passed":
        return Message("imports.no_cue")
    record = statement.lapsed
    if not record:
        return None
    if record.is_undecided:
        return Message("imports.undecided", status=record.status)
    return Message("imports.withdrawn", status=record.status)


def _with_whole_sentence(statements: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """Pair each statement with the one that decides its dimension.

    That is itself, unless it is one of the list items that complete a sentence: those are filed together.
    """
    items: dict[int, list[str]] = defaultdict(list)
    for statement in statements:
        if statement.sentence:
            items[statement.sentence].append(statement.text)
    sentences = {line: " ".join(texts) for line, texts in items.items()}
    for statement in statements:
        whole = sentences.get(statement.sentence)
        if whole:
            yield statement, statement._replace(text=whole, own=whole)
        else:
            yield statement, statement


def _dimension_for(store: Store, statement: Statement) -> str:
    """Choose between the usual dimension for a statement's kind and the one that its words suggest.

    A rule may sound like a task or name a tool in passing, so it takes clear signs to file it elsewhere.
    """
    guess = store.router.suggester.suggest(statement.text)
    usual = {"todo": BACKLOG, "rule": "rules"}.get(statement.kind, GENERAL)
    if statement.kind == "todo" or guess.dimension in (GENERAL, BACKLOG):
        trusts_guess = False
    elif statement.kind != "rule" or guess.dimension not in STANDARD:
        trusts_guess = True
    elif guess.dimension == "dev-stack":
        trusts_guess = guess.confident and _chooses_a_tool(statement)
    else:
        trusts_guess = guess.confident and guess.dimension != "plans"
    if trusts_guess or store.is_deprecated(usual):
        return guess.dimension
    return usual


def _chooses_a_tool(statement: Statement) -> bool:
    """Whether the statement chooses something in its prose, and not only inside a command or a path."""
    return bool(read(_COMMAND_OR_PATH.sub("", statement.own)).chosen)
