"""The fixes that `doctor --fix` makes. None of them changes a thought's wording.

The skill's own scripts also read and write the store, and come in two editions. A suffix is the end of an inbox line,
after `|`, that suggests a dimension. To respell a line is to change its format and not its words.
"""

from collections.abc import Iterator

from ustht_tui.features.doctor import skill_limits
from ustht_tui.features.doctor.git_checks import mend_merge
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.edit import index
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import filed, raw, shape
from ustht_tui.store.format.dimension import DimensionFile
from ustht_tui.store.format.layout import INDEX, is_dimension_file
from ustht_tui.store.format.names import GENERAL, valid_name
from ustht_tui.store.merging.conflicts import markers_in
from ustht_tui.store.store import Store

_MERGE_ROUNDS = 4


def with_suffix_left(store: Store, file: DimensionFile) -> Iterator[Entry]:
    """The filed entries whose text still ends in a suffix, since the other edition's script didn't know it as one."""
    wordings: dict[str | None, set[str]] = {}
    lines: list[str] = []
    for entry in file.entries:
        if entry.length > 1 or "|" not in entry.text:
            continue
        text, dimension = raw.split_suffix(entry.text)
        if not text or not dimension:
            continue
        if entry.date not in wordings:
            wordings[entry.date] = {record.text for record in store.records(entry.date)}
        # A person's own words may end like a suffix. The raw line tells, where there is one.
        foreign = store.dialect.suffix not in entry.text[len(text) :]
        if entry.text not in wordings[entry.date] and (foreign or text in wordings[entry.date]):
            lines = lines or file.document.lines()
            if not filed.read_line(lines[entry.start]).verbatim:
                yield entry


def plan_fixes(store: Store) -> Plan:
    """Plan every safe fix as one change.

    What a merge left is mended in rounds, each on the files as the last round would leave them.
    """
    results: dict[str, bytes | None] = {}
    imagined = store
    fixed = 0
    for _ in range(_MERGE_ROUNDS):
        plan, count = mend_merge(imagined)
        if not count:
            break
        fixed += count
        results.update((store.name_of(change.path), change.result()) for change in plan.changes)
        imagined = store.reopened()
        imagined.imagine(results)
    plan = _plan_spelling(imagined)
    if not fixed:
        return plan
    fixed += plan.result["fixed"]
    results.update((store.name_of(change.path), change.result()) for change in plan.changes)
    plan = Plan(Message("health.fixed", count=fixed))
    plan.result["fixed"] = fixed
    for name, data in results.items():
        after = Document(store.root / name, data)
        change = plan.edit(store.document(name))
        change.set_lines(after.lines())
        change.encoding = after.encoding
        change.swept = True  # keep the replaced file, to rescue what an agent adds to it meanwhile
    return plan


def _plan_spelling(store: Store) -> Plan:
    """Plan to respell what the skill's scripts would misread, and to bring the index up to date."""
    edits = StoreEdit(store, Message("health.nothing_to_fix"))
    fixed = sum(_fix_file(edits, name) for name in sorted(store.files) if name != INDEX)
    stale = index.is_stale(store)
    plan = edits.finish()
    if stale and not plan.touches(store.root / INDEX):
        index.update_index(store, plan)
    if INDEX in store.files and any(skill_limits.faults_in(store, INDEX)):
        fixed += 1
        _fix_index_encoding(store, plan)
    if stale:
        fixed += 1
    plan.result["fixed"] = fixed
    if fixed:
        plan.summary = Message("health.fixed", count=fixed)
    return plan


def _fix_file(edits: StoreEdit, name: str) -> int:
    """Add one file's fixes to the edits, and return their number."""
    store = edits.store
    document = store.document(name)
    if markers_in(document):
        return 0
    fixes = [fault.lines for fault in skill_limits.faults_in(store, name) if fault.lines is not None]
    takes_entries = is_dimension_file(name) and not document.stray_line
    suffixed = []
    if takes_entries:
        suffixed = list(with_suffix_left(store, store.dimension_file(name)))
    for entry in suffixed:
        _drop_suffix(edits, entry)
    if fixes:
        # Each line is respelled where it stands, so a stale write can undo the fix but lose nothing.
        # If the file changes again, an undo finds a "list" file's items one by one, and skips a "derived" conflict.
        edits.plan.convert_to_utf8(document, "list" if takes_entries else "derived")
        edits.plan.sweep(document.path)
        change = edits.plan.edit(document)
        mended: dict[int, str] = {}
        for fix in fixes:
            mended.update(fix)
        for position, line in mended.items():
            change.replace(position, 1, line.split(document.newline))
    return len(fixes) + len(suffixed)


def _drop_suffix(edits: StoreEdit, entry: Entry) -> None:
    """Take the suffix out of an entry's text. One that is in general moves to the dimension that the suffix names."""
    store = edits.store
    text, suggested = raw.split_suffix(entry.text)
    text, found = shape.read(text)  # the suffix hid its marks
    lines = filed.with_text(edits.lines_of(entry), text, None if found is shape.PLAIN else found)
    dimension = valid_name(suggested or "")
    edits.keys.add((entry.date, text))
    if entry.dimension == GENERAL and dimension and dimension != GENERAL and _is_open(store, dimension):
        edits.relocate(entry, dimension, lines)
    else:
        edits.rewrite(entry, lines)


def _is_open(store: Store, dimension: str) -> bool:
    """Whether entries can be added to a dimension."""
    return not (store.is_deprecated(dimension) or store.file_for(dimension).document.problems())


def _fix_index_encoding(store: Store, plan: Plan) -> None:
    """Convert the index to UTF-8, and mend those of its lines that the plan doesn't rewrite anyway."""
    document = store.document(INDEX)
    plan.convert_to_utf8(document, "derived")  # an undo skips a conflict, since the index can be made again
    change = plan.edit(document)
    edited = {line for edit in change.edits for line in range(edit.start, edit.start + edit.length)}
    for fault in skill_limits.faults_in(store, INDEX):
        for position, line in (fault.lines or {}).items():
            if position not in edited:
                change.replace(position, 1, [line])
