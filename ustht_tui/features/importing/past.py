"""What git and the undo history remember of imports. An entry's own line says only which file it came from."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ustht_tui.features.importing.sources import SourceDocument
from ustht_tui.files.git_command import read_git
from ustht_tui.files.history import DONE
from ustht_tui.messages import Refusal
from ustht_tui.review.answers import IMPORTED_WORDINGS
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import filed, shape
from ustht_tui.store.races.unsettled import hunk_entries
from ustht_tui.store.store import Store

_SUMMARY_BYTES = 300  # a record begins with its summary
_COMMITS = 50
_GIT_SECONDS = 5


def imported_here(store: Store) -> Iterator[Entry]:
    journal = store.journal
    for path in journal.history.stack(DONE) if IMPORTED_WORDINGS.path(store).is_file() else ():
        with suppress(OSError, Refusal):
            if not path.is_file():
                continue
            with path.open("rb") as stored:
                if b'"upkeep.imported"' not in stored.read(_SUMMARY_BYTES):
                    continue
            for file in journal.load(path).files:
                for hunk in file.hunks:
                    found = hunk_entries(store.name_of(file.path), file, hunk.heading, hunk.new)
                    yield from (entry for entry, _ in found if entry.marks.source)


def imported_ever(store: Store) -> set[tuple[str, str]]:
    """The source and the wording of each imported entry that this machine or a commit has seen."""
    patches = _log(store.root, "mdbase", "--unified=0", r"-G\[(source|来源)") if store.checkout else ""
    lines = (filed.read_line(line[1:]) for line in patches.split("\n") if line.startswith("+- "))
    committed = {(line.source, shape.read(line.wording)[0]) for line in lines if line.source}
    return committed | {(entry.marks.source or "", entry.text) for entry in imported_here(store)}


def versions(project: Path, name: str) -> Iterator[SourceDocument]:
    """A document as it was committed, the latest first."""
    for patch in re.split(r"(?m)^diff --git ", _log(project, name, "--unified=1000000"))[1:]:
        lines = patch.partition("\n@@")[2].split("\n")[1:]
        yield SourceDocument([line[1:].strip("\r\ufeff") for line in lines if line.startswith((" ", "+"))])


def _log(folder: Path, name: str, *options: str) -> str:
    words = ["-c", "diff.suppressBlankEmpty=false", "--literal-pathspecs", "log", f"-{_COMMITS}", "--patch"]
    words += ["--format=", "--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature", *options]
    return read_git(folder, *words, "--", name, seconds=_GIT_SECONDS).output.decode(errors="replace")
