"""The brief: what is in force, for an agent to read before it starts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.store import scope
from ustht_tui.store.arrangement import UNREVIEWED, Arrangement, in_order
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.names import GENERAL
from ustht_tui.store.ranks import Rank, rank_of
from ustht_tui.store.store import Store
from ustht_tui.store.topics import loose_spans, topics_of
from ustht_tui.text.globs import applies
from ustht_tui.text.secrets import is_withheld
from ustht_tui.text.tokens import estimate_tokens


class _Filed(NamedTuple):
    entry: Entry
    text: str
    dimension: str
    date: str | None
    topic: str
    state: str | None
    rank: int
    personal: bool = False


class Waiting(NamedTuple):
    """How mdbase differs from what the person has reviewed."""

    unreviewed: set[Entry]
    lifted: dict[Entry, str]  # reviewed entries that mdbase has lost or changed, with their topics


class Brief(NamedTuple):
    lines: list[str]  # markdown, in the store's own language so that it is the same for everyone
    entries: list[Entry]
    left_out: list[Entry]  # to fit the budget
    held: list[Entry]  # likely secrets and invisible text
    language: str

    @property
    def tokens(self) -> int:
        return estimate_tokens("\n".join(self.lines))

    @property
    def omission(self) -> Message | None:
        """The sentence that says what the budget left out."""
        if not self.left_out:
            return None
        counts = Counter(entry.dimension for entry in self.left_out)
        return Message("upkeep.left_out", count=len(self.left_out), dimensions=spread(counts))


def told_text(entry: Entry, language: str) -> str:
    """An entry's text as an agent is told it, with its scope."""
    return scope.as_told(entry.text, entry.marks.shape, language)


def make_brief(
    store: Store,
    waiting: Waiting,
    budget: int | None = None,
    paths: Sequence[str] = (),
    *,
    with_unreviewed: bool = False,
) -> Brief:
    """Make a brief of the reviewed entries in force, within a `budget` of tokens if one is given.

    With `paths`, it has only the entries that apply to one of these files. `with_unreviewed` adds the unreviewed
    ones, labelled, at the end. Likely secrets and invisible text are always held back.
    """
    language = store.dialect.name
    topics = topics_of(store) | waiting.lifted
    label = Message("reviewed.label").render(language)
    points = []
    for entry in (*waiting.lifted, *store.filed()):
        if not entry.in_force or (paths and not any(applies(entry.shape.paths, path) for path in paths)):
            continue
        text = told_text(entry, language)
        dimension = entry.dimension or GENERAL
        topic = topics.get(entry, "")
        point = _Filed(entry, text, dimension, entry.date, topic, entry.marks.state, rank_of(entry))
        if store.is_personal:
            point = point._replace(personal=True)
        if entry not in waiting.unreviewed:
            points.append(point)
        elif with_unreviewed:
            points.append(
                point._replace(text=f"[{label}] {text}", dimension=UNREVIEWED, rank=Rank.UNREVIEWED)
            )
    held = [point for point in in_order(points) if is_withheld(point.text)]
    withheld = set(held)
    arranged = Arrangement([point for point in points if point not in withheld], language)
    everything = arranged.points()
    chosen = set(everything)
    lines = arranged.render(chosen)
    if budget is not None and estimate_tokens("\n".join(lines)) > budget:
        chosen = arranged.within(budget, _tokens)
        lines = arranged.render(chosen)
    shown = [point.entry for point in everything if point in chosen]
    left_out = [point.entry for point in everything if point not in chosen]
    return Brief(lines, shown, left_out, [point.entry for point in held], language)


def untold(store: Store) -> Iterator[Message]:
    """Notices about what is in mdbase's files but in no brief: loose prose, and deprecated dimensions' entries."""
    files = store.dimension_files()
    places = [
        f"{file.name}:{line}"
        for file in files
        if not file.deprecated
        for line, _ in islice(loose_spans(file), 1)
    ]
    if places:
        yield Message("upkeep.brief_loose_text", places=", ".join(places))
    retired = Counter(
        entry.dimension
        for file in files
        if file.deprecated
        for entry in file.entries
        if entry.marks.retired is None
    )
    if retired:
        yield Message("upkeep.brief_deprecated", count=retired.total(), dimensions=spread(retired))


def spread(counts: Mapping[Any, int]) -> str:
    """Counts by dimension, as in "rules 3, plans 1"."""
    return ", ".join(f"{dimension} {count}" for dimension, count in counts.items())


def _tokens(lines: list[str]) -> int:
    return estimate_tokens("\n".join(lines) + "\n")
