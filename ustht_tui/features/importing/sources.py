"""The documents that may be imported, and what one of them says."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from ustht_tui import system
from ustht_tui.files.depth import MAX_DEPTH
from ustht_tui.files.document import cause_of, read_document
from ustht_tui.files.encoding import without_strays
from ustht_tui.files.walk import walk
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.store.brief_block import without_block
from ustht_tui.store.store_files import FOLDER
from ustht_tui.text.documents import succession
from ustht_tui.text.documents.statements import WRAPPER, Statement, read_statements
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.leads import NEGATIVE

MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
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
_ESCAPES = {"]": "%5D", "\n": "%0A", "\r": "%0D"}  # these would end the source mark
_CONTEXT_END = re.compile(r":[*_]* |：[*_]*|(?<=[.!?]) |(?<=[。！？])")
_EXCEPTION = re.compile(r"(?i)(?:except|unless|but|however|only)\b|除|但|不过")
_CONTEXT_PARTS = re.compile(r"[:：›]")


def as_mark(source: str) -> str:
    """Escape a file's path for an entry's source mark."""
    return source.translate(str.maketrans(_ESCAPES))


def from_mark(mark: str) -> str:
    """The path that a source mark names."""
    for character, escape in _ESCAPES.items():
        mark = mark.replace(escape, character)
    return mark


def _key(text: str) -> str:
    """A wording's identity key without emphasis or wrapping tags, so that a formatter changes no decision."""
    return identity_key(re.sub(r"[*_]", "", WRAPPER.sub(" ", text)))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


class SourceDocument:
    """A document's lines and statements, indexed to find where an imported wording came from."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = without_block([without_strays(line) for line in lines])
        self.statements = read_statements(self.lines)
        self._all_letters = _letters(" ".join(self.lines))
        self._by_text: dict[str, list[Statement]] = defaultdict(list)
        self._by_own: dict[str, list[Statement]] = defaultdict(list)
        self._by_sentence: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for part in statement.parts:
                self._by_sentence[_key(part.text)].append(part)
            self._by_text[_key(statement.text)].append(statement)
            for own in filter(None, (statement.own, statement.opening, *statement.steps)):
                self._by_own[_key(own)].append(statement)

    @cached_property
    def claims(self) -> list[succession.Claim]:
        """Where it says that it supersedes another record. A record that was never accepted supersedes nothing."""
        lapsed = {statement.lapsed for statement in self.statements if statement.lapsed}
        never_accepted = [record for record in lapsed if not record.was_replaced]
        return [
            claim
            for claim in succession.claims(self.lines)
            if not any(record.start < claim.line <= record.end for record in never_accepted)
        ]

    def origins(self, text: str) -> list[Statement]:
        """The statements that an imported wording came from; none if the document no longer says it.

        Earlier releases put other words of the headings before a statement. So its own words are enough, if
        whatever leads up to them is somewhere in the document and no negation has been put above them since.
        """
        exact = self._by_text.get(_key(text))
        if exact:
            return exact
        for cut in (0, *(match.end() for match in _CONTEXT_END.finditer(text))):
            context = text[:cut]
            found = self._by_own.get(_key(text[cut:]))
            if not found or not self._mentions_all(context):
                continue
            if NEGATIVE.search(context):
                return list(found)
            return [statement for statement in found if not _has_negative_lead(statement)]
        return []

    def places(self, wordings: Iterable[str]) -> list[Statement]:
        """Where the document has the first of these wordings that it has: as a statement, or a sentence of one."""
        for text in wordings:
            found = [*self.origins(text), *self._by_sentence.get(_key(text), ())]
            if found:
                return found
        return []

    def held_by_sentence(self, texts: Iterable[str]) -> list[Statement]:
        """The paragraphs whose every deciding sentence is among these wordings.

        A long paragraph is imported by the sentence, and reads as one statement once it has been shortened.
        """
        held = {part for text in texts for part in self._by_sentence.get(_key(text), ())}
        return [
            statement
            for statement in self.statements
            if not held.isdisjoint(statement.parts)
            and all(part in held or _adds_nothing(part) for part in statement.parts)
        ]

    def _mentions_all(self, context: str) -> bool:
        """Whether each heading or lead-in of `context` stands somewhere in the document."""
        return all(_letters(part) in self._all_letters for part in _CONTEXT_PARTS.split(context))


def _adds_nothing(sentence: Statement) -> bool:
    return sentence.kind == "passed" and not _EXCEPTION.match(sentence.own)


def _has_negative_lead(statement: Statement) -> bool:
    """Whether the words above the statement negate it, as "Never:" does."""
    lead = statement.text.removeprefix(statement.subject).removesuffix(statement.own)
    return bool(NEGATIVE.search(lead))


def read_source(file: Path, problems: list[Problem]) -> SourceDocument:
    """Read a document. Refuses one whose encoding is uncertain; lesser faults are added to `problems`."""
    document = read_document(file, limit=_MAX_BYTES)
    if not document.encoding.certain:
        raise Refusal("upkeep.undecodable", path=file)
    problems += document.problems()
    return SourceDocument(document.lines())


def expanded(project: Path, typed: Path | str) -> list[Path | str]:
    """The paths that a name with `*` or `?` stands for, or else the name. Neither the app nor cmd expands one."""
    name = os.path.expanduser(typed)
    if os.path.lexists(project / name):
        return [typed]
    return [*sorted(glob.glob(name, root_dir=project))] or [typed]


def checked_path(project: Path, typed: Path | str) -> Path:
    """Resolve a path to import. Refuses all but a folder or a text document in the project, outside its store."""
    path = Path(system.real_path(project / os.path.expanduser(typed)))
    if not path.is_relative_to(project):
        raise Refusal("upkeep.outside_project", path=path, project=project)
    if FOLDER in path.relative_to(project).parts:
        raise Refusal("upkeep.inside_store", path=path)
    if not path.exists():
        raise Refusal("upkeep.no_such_path", path=path)
    if not path.is_dir() and path.suffix.lower() not in (*MARKDOWN, *_PLAIN_TEXT):
        raise Refusal("upkeep.not_markdown", path=path)
    return path


def markdown_in(folder: Path, project: Path, problems: list[Problem]) -> Iterator[Path]:
    """The markdown files below a folder.

    Hidden and third-party folders hold other people's decisions, so they are read only when named.
    """

    def report(error: OSError) -> None:
        message = Message("files.unreadable", path=error.filename, cause=cause_of(error))
        problems.append(Problem("warning", message))

    for parent, folders, names in walk(folder, report):
        folders[:] = sorted(
            name for name in folders if not name.startswith(".") and name not in _FOREIGN_FOLDERS
        )
        if len(parent.parts) - len(folder.parts) >= MAX_DEPTH:
            for name in folders:
                too_deep = Message("files.too_deep", path=name, limit=MAX_DEPTH)
                problems.append(Problem("warning", too_deep, parent / name))
            folders.clear()
        for name in sorted(names):
            if name.startswith(".") or not name.lower().endswith(MARKDOWN):
                continue
            try:
                yield checked_path(project, Path(parent, name))
            except Refusal as refusal:
                problems.append(Problem("warning", refusal.message, Path(parent, name)))
