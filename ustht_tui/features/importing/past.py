"""What git and the undo history remember of imports. An entry's own line says only which file it came from."""

import re
from collections.abc import Iterator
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
_WHOLE_FILE = "--unified=1000000"  # so much context that a patch shows the whole file
_PLAIN_PATCHES = (
    "--patch",
    "--format=",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-show-signature",
)


def imported_here(store: Store) -> Iterator[Entry]:
    """The entries that the imports in this machine's undo history filed, as they were then."""
    if not IMPORTED_WORDINGS.path(store).is_file():
        return
    for path in store.journal.history.stack(DONE):
        try:
            if _records_an_import(path):
                yield from _imported_in(store, path)
        except (OSError, Refusal):
            continue


def _records_an_import(path: Path) -> bool:
    """Whether a record of the undo history is an import's, without reading all of it."""
    if not path.is_file():
        return False
    with path.open("rb") as stored:
        return b'"upkeep.imported"' in stored.read(_SUMMARY_BYTES)


def _imported_in(store: Store, record: Path) -> Iterator[Entry]:
    for file in store.journal.load(record).files:
        for hunk in file.hunks:
            for entry, _ in hunk_entries(store.name_of(file.path), file, hunk.heading, hunk.new):
                if entry.marks.source:
                    yield entry


def imported_ever(store: Store) -> set[tuple[str, str]]:
    """The source mark and the wording of each imported entry that this machine or a commit has seen."""
    found = {(entry.marks.source or "", entry.text) for entry in imported_here(store)}
    if not store.checkout:
        return found
    patches = _patches(store.root, "mdbase", "--unified=0", r"-G\[(source|来源)")
    for added in patches.split("\n"):
        if not added.startswith("+- "):
            continue
        line = filed.read_line(added.removeprefix("+"))
        if line.source:
            text, _ = shape.read(line.wording)
            found.add((line.source, text))
    return found


def versions(project: Path, name: str) -> Iterator[SourceDocument]:
    """A document as each of its recent commits left it, the latest first."""
    _, *patches = re.split(r"(?m)^diff --git ", _patches(project, name, _WHOLE_FILE))
    for patch in patches:
        _, _, hunk = patch.partition("\n@@")
        _, *lines = hunk.split("\n")
        kept_or_added = [line[1:] for line in lines if line.startswith((" ", "+"))]
        yield SourceDocument([line.strip("\r\ufeff") for line in kept_or_added])


def _patches(folder: Path, name: str, *options: str) -> str:
    """What `git log --patch` prints for the last commits that changed this file or folder."""
    log = [
        "-c",
        "diff.suppressBlankEmpty=false",
        "--literal-pathspecs",
        "log",
        f"-{_COMMITS}",
        *_PLAIN_PATCHES,
    ]
    return read_git(folder, *log, *options, "--", name, seconds=_GIT_SECONDS).output.decode(errors="replace")
