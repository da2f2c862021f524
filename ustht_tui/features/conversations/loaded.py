"""Which entries an agent reads in its own instruction files, so that a hook needn't tell them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.features.recall.queries import InForce
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import read_document
from ustht_tui.session.location import Location
from ustht_tui.store.brief_block import item_key, read_block
from ustht_tui.text.secrets import is_withheld


class Loaded(NamedTuple):
    """What an agent reads in its own files anyway, each with the file."""

    entries: dict[InForce, Path]
    stale: dict[str, Path]  # what they say that no longer holds


def find_loaded(location: Location, agent: Agent, entries: Sequence[InForce]) -> Loaded:
    """Find which entries in force the agent already reads in its own files, and what those say that has ended.

    The files in question hold a brief that ustht wrote, or are documents that entries were imported from.
    """
    from ustht_tui.agents.loading.readers import loaded_at_start

    texts = {row.path: row.text for row in loaded_at_start(agent.name, location.start)}
    if not texts:
        return Loaded({}, {})
    written = _in_kept_briefs(texts)
    unspaced = {path: "".join(text.split()) for path, text in texts.items()}
    folder = location.folder
    loaded = {}
    for entry in entries:
        if written and item_key(entry.text) in written:
            loaded[entry] = written[item_key(entry.text)]
        elif entry.imported_from and _is_in(entry.text, unspaced.get(folder / entry.imported_from)):
            loaded[entry] = folder / entry.imported_from
    claimed = written | dict(_struck_in_source(location, unspaced))
    stale = {}
    if claimed:
        current = {item_key(entry.text) for entry in entries}
        for text, path in claimed.items():
            if item_key(text) not in current and not is_withheld(text):
                stale[text] = path
    return Loaded(loaded, stale)


def _in_kept_briefs(texts: dict[Path, str]) -> dict[str, Path]:
    """The items of the briefs that ustht wrote into these files, as far as the agent loads them."""
    written = {}
    for path, text in texts.items():
        block = read_block(read_document(path))
        if block:
            written.update((item, path) for item in block.items if item in text)
    return written


def _struck_in_source(location: Location, unspaced: dict[Path, str]) -> Iterator[tuple[str, Path]]:
    """Imported entries that were struck out, while the file that the agent loads still says them."""
    store = location.store
    sources = {short_path(path, location.folder): path for path in unspaced}
    for name in store.dimension_names():
        if any(store.document(name).may_contain(f"{source.lower()}] ~~") for source in sources):
            for entry in store.dimension_file(name).entries:
                path = sources.get(entry.marks.source or "")
                if entry.is_retired and path and _is_in(entry.text, unspaced[path]):
                    yield entry.text, path


def _is_in(text: str, unspaced: str | None) -> bool:
    """Whether a file says this, whatever its line breaks, and without the lead-in that import may have added."""
    return unspaced is not None and "".join(text.rpartition(": ")[2].split()) in unspaced
