"""Filing what a project's own documents have decided, word for word and with the source."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.disk import confine
from ustht_tui.files.document import Document, cause_of, read_document
from ustht_tui.files.encoding import without_strays
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.text.compare import identity_key
from ustht_tui.text.documents.statements import Statement, read_statements
from ustht_tui.text.secrets import is_withheld
from ustht_tui.text.withheld import held_notices
from ustht_tui.thoughts.brief_block import without_block
from ustht_tui.thoughts.edit.capture import checked_text
from ustht_tui.thoughts.edit.store_edit import StoreEdit
from ustht_tui.thoughts.edit.verdicts import target_dimension
from ustht_tui.thoughts.entry import MAX_THOUGHT_BYTES, make_id, too_long
from ustht_tui.thoughts.format import filed, stamps
from ustht_tui.thoughts.format.names import BACKLOG, GENERAL
from ustht_tui.thoughts.resort.model import key_of
from ustht_tui.thoughts.store import Store
from ustht_tui.thoughts.store_files import FOLDER

_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
_PLAIN_TEXT = ("", ".txt")  # read when named, as `.cursorrules` is, but not looked for
_FOREIGN_FOLDERS = {
    "node_modules",
    "vendor",
    "third_party",
    "site-packages",
    "venv",
    "dist",
    "build",
    "target",
}
_MAX_BYTES = 2 * 1024 * 1024
_SOURCE_ESCAPES = str.maketrans({"]": "%5D", "\n": "%0A", "\r": "%0D"})  # these would end the source mark


class Candidate(NamedTuple):
    text: str
    source: str  # the file's path inside the project
    line: int
    dimension: str


def find_candidates(
    store: Store,
    project: Path,
    path: Path | str,
    problems: list[Problem] | None = None,
    *,
    again: bool = False,
) -> list[Candidate]:
    """What the store doesn't hold and, unless `again`, never imported. What can't be read joins `problems`."""
    project, problems = Path(os.path.realpath(project)), [] if problems is None else problems
    chosen = _checked(project, path)
    known, found = _known(store), []
    memory, gone = _memory(store), 0
    remembered = set() if again else set(memory.text.split())
    for file in _markdown_in(chosen, project, problems) if chosen.is_dir() else [chosen]:
        try:
            statements = _read(file, problems)
        except Refusal as refusal:
            if file == chosen:
                raise
            problems.append(Problem("warning", refusal.message))
            continue
        source = without_strays(file.relative_to(project).as_posix())
        for statement, whole in _with_siblings(statements):
            text = checked_text(statement.text)
            if (key := identity_key(text)) in known:
                continue
            known.add(key)
            # The first release remembered every wording in lower case.
            if key_of(key) in remembered or (key.lower() not in known and key_of(key.lower()) in remembered):
                gone += 1
            else:
                found.append(Candidate(text, source, statement.line, _dimension_for(store, whole)))
    if gone:
        problems.append(Problem("warning", Message("upkeep.imported_before", count=gone, path=memory.path)))
    return found


def _with_siblings(statements: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """Each with what decides its dimension: the items that complete one sentence are filed together."""
    sentences: dict[int, list[str]] = defaultdict(list)
    for statement in statements:
        sentences[statement.sentence].append(statement.text)
    whole = {line: " ".join(texts) for line, texts in sentences.items() if line}
    for statement in statements:
        yield statement, statement._replace(text=whole.get(statement.sentence, statement.text))


def _memory(store: Store) -> Document:
    """Hashes of what was imported. They change in the import's own plan, so that undo takes them back too."""
    path = store.journal.state / "imported"
    confine(path, store.root)
    return read_document(path)


def _known(store: Store) -> set[str]:
    return {identity_key(wording) for entry in store.entries() for wording in entry.wordings}


def _checked(project: Path, typed: Path | str) -> Path:
    path = Path(os.path.realpath(project / os.path.expanduser(typed)))
    if not path.is_relative_to(project):
        raise Refusal("upkeep.outside_project", path=path, project=project)
    if FOLDER in path.relative_to(project).parts:
        raise Refusal("upkeep.inside_store", path=path)
    if not path.exists():
        raise Refusal("upkeep.no_such_path", path=path)
    if not path.is_dir() and path.suffix.lower() not in (*_MARKDOWN, *_PLAIN_TEXT):
        raise Refusal("upkeep.not_markdown", path=path)
    return path


def _markdown_in(folder: Path, project: Path, problems: list[Problem]) -> Iterator[Path]:
    """Hidden and third-party folders hold other people's decisions; they are read only when named."""

    def report(error: OSError) -> None:
        problems.append(
            Problem("warning", Message("files.unreadable", path=error.filename, cause=cause_of(error)))
        )

    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _FOREIGN_FOLDERS)
        for name in sorted(name for name in names if name.lower().endswith(_MARKDOWN) and name[0] != "."):
            try:
                yield _checked(project, Path(parent, name))
            except Refusal as refusal:
                problems.append(Problem("warning", refusal.message, Path(parent, name)))


def _read(file: Path, problems: list[Problem]) -> list[Statement]:
    document = read_document(file, limit=_MAX_BYTES)
    if not document.encoding.certain:
        raise Refusal("upkeep.undecodable", path=file)
    problems += document.problems()
    read = read_statements(without_block([without_strays(line) for line in document.lines()]))
    deciding = [statement for statement in read if statement.kind != "passed"]
    statements = [statement for statement in deciding if not statement.lapsed]
    for start, _, status in dict.fromkeys(s.lapsed for s in deciding if s.lapsed):
        problems.append(Problem("warning", Message("upkeep.not_in_force", status=status), file, start + 1))
    too_much = Message("thoughts.too_long", limit=MAX_THOUGHT_BYTES // 1024)
    problems += [Problem("warning", too_much, file, s.line) for s in statements if too_long(s.text)]
    return [statement for statement in statements if not too_long(statement.text)]


def _dimension_for(store: Store, statement: Statement) -> str:
    guess = store.router.suggester.suggest(statement.text).dimension
    if statement.kind == "todo":
        wanted = BACKLOG
    elif guess in (GENERAL, BACKLOG):  # a rule may sound like a task, but is never done
        wanted = "rules" if statement.kind == "rule" else GENERAL
    else:
        return guess
    return guess if store.is_deprecated(wanted) else wanted


def plan_import(store: Store, candidates: Sequence[Candidate], *, secrets: bool = False) -> Plan:
    """Likely secrets and invisible text are held back unless `secrets` allows them."""
    edits, known, today = (
        StoreEdit(store, Message("upkeep.nothing_to_import")),
        _known(store),
        stamps.today(),
    )
    homes = {name: target_dimension(store, name) for name in {c.dimension for c in candidates}}
    ids, hashes, sources, held = [], [], set(), []
    for text, source, line, dimension in candidates:
        if (key := identity_key(text)) in known:
            continue
        known.add(key)
        if not secrets and is_withheld(text):
            held.append((f"{source}:{line}", text))
            continue
        lines = filed.new_lines(text, edits.dialect, source.translate(_SOURCE_ESCAPES))
        edits.file(homes[dimension], today, lines)
        ids.append(make_id(today, text))
        hashes.append(key_of(key))
        sources.add(source)
    if ids:
        edits.plan.edit(_memory(store), "derived").append(hashes)
        edits.plan.summary = Message("upkeep.imported", count=len(ids), files=len(sources))
    edits.plan.notices += held_notices(held, "upkeep.import_held", "invisible.import_held")
    edits.plan.result.update(imported=len(ids), ids=ids, held=[place for place, _ in held])
    return edits.finish()
