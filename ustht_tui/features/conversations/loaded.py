"""Which entries an agent reads in its own instruction files, so that a hook needn't tell them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.features.recall.queries import InForce
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import read_document
from ustht_tui.session.location import Location
from ustht_tui.store import scope
from ustht_tui.store.brief_block import item_key, read_block
from ustht_tui.store.format.shape import Shape
from ustht_tui.text.passages import Passages
from ustht_tui.text.secrets import is_withheld


class Loaded(NamedTuple):
    """What an agent reads in its own files anyway, each with the file."""

    entries: dict[InForce, Path]
    stale: dict[str, Path]  # what they say that no longer holds


def find_loaded(location: Location, agent: Agent, entries: Sequence[InForce]) -> Loaded:
    """Find which entries in force the agent already reads in its own files, and what those say that has ended.

    The files in question hold a brief that ustht wrote, or entries were imported from them or promoted to them.
    """
    from ustht_tui.agents.loading.readers import loaded_at_start

    texts = {row.path: row.text for row in loaded_at_start(agent.name, location.start)}
    if not texts:
        return Loaded({}, {})
    written = _in_kept_briefs(texts)
    files = {path: Passages(text) for path, text in texts.items()}
    alone = {text: path for path in reversed(files) for text in files[path].standing_alone}
    loaded = {}
    for entry in entries:
        if written and item_key(entry.text) in written:
            loaded[entry] = written[item_key(entry.text)]
            continue
        if entry.imported_from:
            path = _file_that_says(location, files, entry)
        else:
            path = alone.get(" ".join(entry.text.split()))
        if path:
            loaded[entry] = path
    struck = dict(_struck_in_source(location, files))
    if struck:  # its words may live on as a part of its successor
        held = Passages("\n".join(entry.text for entry in loaded))
        struck = {text: path for text, path in struck.items() if not held.say(text)}
    claimed = written | struck
    stale = {}
    if claimed:
        current = {item_key(entry.text) for entry in entries}
        for text, path in claimed.items():
            if item_key(text) not in current and not is_withheld(text):
                stale[text] = path
    return Loaded(loaded, stale)


def _in_kept_briefs(texts: dict[Path, str]) -> dict[str, Path]:
    """The items of the briefs that ustht wrote into these files, as far as the agent loads them."""
    written: dict[str, Path] = {}
    for path, text in texts.items():
        block = read_block(read_document(path))
        if block:
            written.update((item, path) for item in block.items if item in text)
    return written


def _file_that_says(location: Location, files: dict[Path, Passages], entry: InForce) -> Path | None:
    """The loaded file that says an imported entry: its source under any name, or a copy.

    A scope is said only by standing in the instruction file of just that folder.
    """
    for path, passages in files.items():
        text = entry.text
        if entry.globs == f"{scope.escaped(short_path(path.parent, location.folder))}/**":
            note = scope.as_told("", Shape(paths=(entry.globs,)), location.store.dialect.name)
            text = text.removesuffix(note)
        if passages.say(text):
            return path
    return None


def _struck_in_source(location: Location, files: dict[Path, Passages]) -> Iterator[tuple[str, Path]]:
    """Imported entries that were struck out, while a file that the agent loads still says them."""
    store = location.store
    for name in store.dimension_names():
        if not store.document(name).may_contain("] ~~"):
            continue
        for entry in store.dimension_file(name).entries:
            if entry.is_retired and entry.marks.source:
                yield from ((entry.text, path) for path in files if files[path].say(entry.text))
