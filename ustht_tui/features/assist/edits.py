"""What accepting each kind of advice writes."""

from datetime import datetime

from ustht_tui.features.assist.advice import Advice
from ustht_tui.messages import Refusal
from ustht_tui.store.edit import verdicts
from ustht_tui.store.edit.capture import checked_lines
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.store.format import filed, stamps
from ustht_tui.store.format.names import valid_name
from ustht_tui.store.format.shape import Shape
from ustht_tui.store.keywords import fit_keywords
from ustht_tui.store.merging import trail
from ustht_tui.store.ranks import shape_to_file
from ustht_tui.text.guard import Guard


def completed(shape: Shape, advice: Advice) -> Shape:
    """The shape with what it lacks taken from the advice. What the person has set stays."""
    return shape._replace(
        paths=shape.paths or advice.paths,
        until=shape.until or advice.until or None,
        keywords=shape.keywords or advice.keywords,
        guards=shape.guards or advice.guards,
    )


def keep(advice: Advice, edits: StoreEdit, *entries: Entry) -> None:
    """File the last entry, a pending thought, as advised, and strike out the others as replaced by it."""
    *replaced, entry = entries
    if entry.status != "pending":
        raise Refusal("upkeep.outdated")
    store = edits.store
    dimension = verdicts.target_dimension(store, advice.dimension or store.router.route(entry).dimension)
    text = advice.wording or entry.text
    shape = completed(shape_to_file(entry, dimension, is_chosen=bool(advice.dimension)), advice)
    if text == entry.original_text:
        shape = shape._replace(original=None)
    else:
        shape = shape._replace(original=entry.original_text)
    marks = entry.marks._replace(shape=shape)
    kept = Entry(text, entry.date, entry.time, valid_name(dimension), "pending", entry.block, marks=marks)
    if (text, shape) != (entry.text, entry.shape):
        edits.note_step(entry, text, trail.place_of(entry), shape)
    edits.withdraw(entry)
    edits.add_record(kept)
    edits.note_filing(kept, dimension, was=entry)
    edits.file(dimension, kept.key, filed.new_lines(text, edits.dialect, shape=shape))
    edits.sorted_in = True
    for old in replaced:
        verdicts.strike_as_superseded(kept.id, edits, old)


def drop(edits: StoreEdit, entry: Entry) -> None:
    """Move a pending thought to `ignored/`."""
    if entry.status != "pending":
        raise Refusal("upkeep.outdated")
    edits.note_step(entry, entry.text, trail.IGNORED)
    edits.withdraw(entry)
    dimension = entry.dimension and valid_name(entry.dimension)
    edits.add_ignored(entry.text, entry.date, entry.time, dimension, "triage", entry.shape)


def annotate(advice: Advice, edits: StoreEdit, entry: Entry) -> None:
    verdicts.reword(edits, entry, [entry.text], completed(entry.shape, advice))


def strike(edits: StoreEdit, entry: Entry) -> None:
    """Deprecate an entry."""
    edits.rewrite(entry, filed.with_marks(edits.lines_of(entry), retired=stamps.today()))
    edits.note_step(entry, entry.text, trail.STRUCK)


def combine(advice: Advice, edits: StoreEdit, *entries: Entry) -> None:
    """Give the last entry the joint wording, and all their keywords and guards. The others become history."""
    *others, entry = entries
    keywords, _ = fit_keywords(keyword for each in entries for keyword in each.shape.keywords)
    shape = entry.shape._replace(
        original=entry.original_text,
        keywords=keywords,
        pinned=any(each.shape.pinned for each in entries),
        guards=guards_of(entries),
    )
    verdicts.reword(edits, entry, [advice.wording], shape)
    for other in others:
        verdicts.strike_as_superseded(make_id(entry.date, advice.wording), edits, other)


def guards_of(entries: tuple[Entry, ...]) -> tuple[Guard, ...]:
    return tuple(dict.fromkeys(guard for entry in entries for guard in entry.shape.guards))


def add(advice: Advice, edits: StoreEdit) -> None:
    """Put a decision in the inbox, dated when it was said, with the quotation as its original."""
    when = datetime.fromtimestamp(advice.at)
    day = f"{when:%Y-%m-%d}"
    quote = checked_lines(advice.quote)
    text = advice.wording or quote
    if any(entry.text == text for entry in edits.store.day(day).pending):
        raise Refusal("upkeep.overtaken")
    shape = Shape()
    if text != quote:
        shape = Shape(original=quote)
    edits.add_pending(text, day, f"{when:%H:%M}", valid_name(advice.dimension), shape)
