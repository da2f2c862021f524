"""Starting a store, its two switches, and taking down new thoughts."""

from ustht_tui.config.places import bundled
from ustht_tui.files.document import read_document
from ustht_tui.files.encoding import without_strays
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import MAX_THOUGHT_BYTES, make_id, too_long
from ustht_tui.store.format import raw, stamps
from ustht_tui.store.format.define import INSTANT, SKILL, on_off
from ustht_tui.store.format.dialect import DIALECTS
from ustht_tui.store.format.layout import DEFINE, INDEX, is_dimension_file
from ustht_tui.store.format.names import checked_name
from ustht_tui.store.format.shape import PLAIN, Shape, spell
from ustht_tui.store.merging import sharing
from ustht_tui.store.store import Store

COMMAND_PREFIXES = ("/ustht", "/user-thoughts", "$ustht")
FOLDERS = ("raw", "ignored", "export")


def init(store: Store, dialect: str) -> Plan:
    """Plan the files that a store lacks. It rewrites nothing."""
    from ustht_tui.store.edit.index import entry_counts, with_date, with_table  # not on the path of `add`

    plan = Plan(Message("thoughts.completed" if store.files else "thoughts.initialised", path=store.root))
    has_entries = bool(store.filed())  # then its dimensions are someone's choice
    skeleton = bundled(f"templates/store/{dialect}")
    for source in sorted(path for path in skeleton.rglob("*") if path.is_file()):
        name = source.relative_to(skeleton).as_posix()
        lines = source.read_text(encoding="utf-8").splitlines()
        document = store.document(name) if name in store.files else read_document(store.root / name)
        if document.data or document.refusal or (has_entries and is_dimension_file(name)):
            continue
        if name == DEFINE and store.is_waiting:  # which follows the personal store's capture switch
            lines = [line for line in lines if not line.startswith(INSTANT)]
        if name == INDEX:
            if has_entries:
                lines = with_table(lines, entry_counts(store), DIALECTS[dialect])
            lines = with_date(lines, DIALECTS[dialect])
        plan.edit(document).append(lines)
    if sharing.recorded_level(store):
        sharing.add_attributes(store, plan)
    else:
        sharing.set_level(store, plan, sharing.APPROVED)
    return plan


def is_partial(store: Store) -> bool:
    """Whether a store lacks its settings, its index or all dimensions, as after a full disk or a killed script."""
    lacking = (not (document.data or document.refusal) for document in map(store.document, (DEFINE, INDEX)))
    return any(lacking) or not store.dimension_names()


def switch(store: Store, name: str, on: bool) -> Plan:
    """Turn `skill` or `instant` on or off."""
    plan = Plan(Message(f"thoughts.{name}_{on_off(on)}"))
    store.define.set(plan, SKILL if name == "skill" else INSTANT, on_off(on))
    return plan


def checked_text(text: str) -> str:
    """A thought's text in a form that can be stored. Refuses one that is empty or too long."""
    text = without_strays(text).replace("\0", "␀")
    if not text.strip():
        raise Refusal("thoughts.empty")
    if too_long(text):
        raise Refusal("thoughts.too_long", limit=MAX_THOUGHT_BYTES // 1024)
    return text


def checked_lines(text: str) -> str:
    """Like `checked_text`, keeping line breaks and each line's indent relative to the others'."""
    lines = [line.rstrip() for line in checked_text(text).splitlines()]
    margin = min(len(line) - len(line.lstrip()) for line in lines if line)
    return "\n".join(line[margin:] for line in lines).strip()


def _one_line(text: str) -> str:
    return " ".join(filter(None, (line.strip() for line in checked_text(text).splitlines())))


def split_ignore_suffix(text: str) -> tuple[str, bool]:
    """Take a closing `/ustht ignore` off a text, and say whether it had one."""
    start, last = ["", "", *text.rsplit(maxsplit=1)][-2:]
    prefix = next((prefix for prefix in COMMAND_PREFIXES if start.rstrip().endswith(prefix)), None)
    if prefix and last == "ignore":
        return start.rstrip().removesuffix(prefix), True
    return text, False


def add(
    store: Store, text: str, dimension: str | None = None, *, keep_lines: bool = False, shape: Shape = PLAIN
) -> Plan:
    """Put a new thought in the inbox. Its lines are joined, unless `keep_lines`."""
    lines = sum(bool(line.strip()) for line in text.splitlines())
    text = checked_lines(text) if keep_lines else _one_line(text)
    date = stamps.today()
    edits = StoreEdit(store, Message("thoughts.added", what=text))
    if lines > 1 and not keep_lines:
        edits.plan.notices.append(Message("shaping.joined", count=lines))
    time = stamps.clock()
    if dimension is not None:
        dimension = checked_name(dimension)
    edits.add_pending(text, date, time, dimension, shape)
    if store.checkout and _was_captured_at(store, date, time, text):
        edits.note_said_again(date, text)
    edits.plan.result = {"id": make_id(date, text), "text": text, "date": date}
    return edits.finish()


def unwritten(text: str) -> Plan:
    """A plan without changes, whose result is that of `add`: for a thought that has to wait for its file."""
    text = checked_lines(text)
    date = stamps.today()
    plan = Plan(Message("thoughts.added", what=text))
    plan.result = {"id": make_id(date, text), "text": text, "date": date}
    return plan


def _was_captured_at(store: Store, date: str, time: str, text: str) -> bool:
    """Whether the same words already have a line for that minute."""
    names = store.names_on(date, raw.AGENT, raw.OURS, raw.RECORD, raw.IGNORED)
    mentions = (name for name in names if f"[{time}] {spell(text)}" in store.document(name).text)
    return any((e.time, e.text) == (time, text) for name in mentions for e in store.raw_file(name).entries)


def ignore_text(store: Store, text: str, since: str | None = None) -> Plan:
    """Put a text straight into `ignored/`; `since` is when an open ignore interval began."""
    text = _one_line(text)
    date = stamps.today()
    edits = StoreEdit(store, Message("thoughts.ignored", what=text))
    if since:
        edits.add_ignored(text, date, f"{since}~{stamps.clock()}", None, "interval")
    else:
        edits.add_ignored(text, date, stamps.clock(), None, "suffix")
    edits.plan.result = {"id": make_id(date, text), "text": text, "date": date}
    return edits.finish()
