"""Where lines go in a dimension file, and which headings come and go with them."""

from ustht_tui.config.places import bundled
from ustht_tui.files.plan import FileChange
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.dialect import UNDATED_TITLES, Dialect
from ustht_tui.store.format.dimension import DimensionFile, Section
from ustht_tui.store.format.names import BACKLOG

# A backlog state (or None) and a date
Place = tuple[str | None, str | None]


def place_lines(
    change: FileChange,
    file: DimensionFile,
    added: dict[Place, list[str]],
    removed: list[Entry],
    dialect: Dialect,
) -> None:
    """Add lines under their dates and backlog states, creating headings as needed, and remove entries."""
    if not file.document.exists:
        change.append(_opening(file.dimension, dialect))
    sections = {_place_of(section, file): section for section in file.sections if _takes_entries(section)}
    states = {}  # the last section of each backlog state
    if file.dimension == BACKLOG:
        states = {section.context.state: section for section in file.sections}
    extended = set()
    new_sections: list[tuple[int, list[str]]] = []
    at_end: dict[str | None, list[str]] = {}
    for (state, date), lines in sorted(added.items(), key=lambda item: (item[0][0] or "", item[0][1] or "")):
        if state == "pending" and state not in states and file.document.exists:
            state = None
        title = date or dialect.undated
        section = sections.get((state, date))
        if section:
            extended.add(section)
            if not section.entries:
                lines = ["", *lines]
            change.insert(section.start + section.end, lines)
        elif state and state in states:
            last = states[state]
            level = "#" * (last.context.state_level + 1)
            new_sections.append((last.start + last.end, ["", f"{level} {title}", "", *lines]))
        else:
            level = "###" if state else "##"
            at_end.setdefault(state, []).extend(["", f"{level} {title}", "", *lines])
    for position, lines in new_sections:  # only now, so that they follow whatever extends the last section
        change.insert(position, lines)
    for state, lines in at_end.items():
        if state:
            lines = ["", f"## {dialect.backlog[state]}", *lines]
        ends_blank = file.document.exists and not "".join(change.ended_lines[-1:]).strip()
        change.append(lines[1:] if ends_blank else lines)
    _remove(change, file, removed, extended)


def _opening(dimension: str, dialect: Dialect) -> list[str]:
    """The first lines of a new dimension file."""
    standard = bundled(f"templates/store/{dialect.name}/mdbase/details/{dimension}.md")
    if standard.is_file():
        return standard.read_text(encoding="utf-8").splitlines()
    return [f"# {dimension}"]


def _takes_entries(section: Section) -> bool:
    """Whether a section's heading is a date, or says that its entries have none."""
    heading = section.heading
    return heading.level > 1 and bool(heading.date or heading.title in UNDATED_TITLES)


def _place_of(section: Section, file: DimensionFile) -> Place:
    """A section's backlog state and date. Outside the backlog the state is None."""
    if file.dimension == BACKLOG:
        return (section.context.state, section.context.date)
    return (None, section.context.date)


def _remove(change: FileChange, file: DimensionFile, removed: list[Entry], extended: set[Section]) -> None:
    """Remove entries. A date heading goes with its last entry, unless its section is being extended."""
    leaving = set(removed)
    blocks = {entry.block for entry in removed}
    for index, section in enumerate(file.sections):
        if section not in blocks:
            continue
        has_children = any(
            s.heading.level > section.heading.level for s in file.sections[index + 1 : index + 2]
        )
        emptied = section.bare and leaving.issuperset(section.entries) and section not in extended
        if emptied and _takes_entries(section) and not has_children:
            start = section.start - bool(section.start and not change.ended_lines[section.start - 1].strip())
            change.remove(start, section.start + section.end - start)
            continue
        for entry in section.entries:
            if entry in leaving:
                change.remove(entry.start, entry.length)
