"""Splitting, restating, scoping and guarding a thought. Each function plans; none writes."""

import re
from collections.abc import Sequence

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.store import scope
from ustht_tui.store.edit.capture import checked_lines
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.edit.verdicts import reword
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import stamps
from ustht_tui.store.format.shape import MAX_GUARDS, Shape
from ustht_tui.store.store import Store
from ustht_tui.text.guard import Guard
from ustht_tui.text.sentences import CLAUSES, THOUGHT, sentences


def suggested_parts(text: str) -> list[str]:
    """The parts that a split starts from: the sentences, or else the clauses of a lone sentence."""
    for rules in (THOUGHT, CLAUSES):
        trimmed = (part.strip().rstrip(",，;；") for part in sentences(text, rules))
        parts = [part for part in trimmed if part]
        if len(parts) > 1:
            return parts
    return [text]


def require_open(entry: Entry) -> None:
    """Refuse an entry that is neither pending nor active."""
    if entry.status not in ("pending", "active"):
        status = Message(f"thoughts.status_{entry.status}")
        raise Refusal("shaping.closed", what=entry.text, status=status)


def _letters(text: str) -> str:
    """The text without spaces, punctuation and case."""
    return re.sub(r"[\s,.;，。；、]+", "", text).casefold()


def split(store: Store, entry: Entry, texts: Sequence[str], *, keep_original: bool = False) -> Plan:
    """Replace a thought by several, which keep its date, place and scope.

    With `keep_original`, or unless the parts are all of its words, each keeps the original too.
    """
    require_open(entry)
    parts = list(dict.fromkeys(map(checked_lines, texts)))
    if len(parts) < 2:
        raise Refusal("shaping.one_part")
    shape = entry.shape
    if keep_original or entry.marks.source or _letters("".join(parts)) != _letters(entry.text):
        shape = shape._replace(original=entry.original_text)
    edits = StoreEdit(store, Message("shaping.was_split", what=entry.text, count=len(parts)))
    reword(edits, entry, parts, shape)
    edits.plan.result["texts"] = parts
    return edits.finish()


def restate(store: Store, entry: Entry, text: str) -> Plan:
    """Give a thought new words, and keep the first ones beside them."""
    require_open(entry)
    text = checked_lines(text)
    edits = StoreEdit(store, Message("thoughts.already"))
    edits.plan.result["texts"] = [text]
    if text == entry.text:
        return edits.plan
    edits.plan.summary = Message("shaping.restated", what=text)
    write_restated(text, edits, entry)
    return edits.finish()


def write_restated(text: str, edits: StoreEdit, entry: Entry) -> None:
    """Reword an entry, and keep its first words as its original. Restating it as those drops the original."""
    reword(edits, entry, [text], entry.shape._replace(original=entry.original_text))


def rescope(
    store: Store,
    entry: Entry,
    paths: tuple[str, ...] | None,
    until: str | None,
    pinned: bool | None = None,
    keywords: tuple[str, ...] | None = None,
) -> Plan:
    """Set a thought's paths, last day, pin and keywords. None leaves one as it is; an empty value lifts it."""
    require_open(entry)
    old = entry.shape
    new = old
    if paths is not None:
        new = new._replace(paths=paths)
    if until is not None:
        new = new._replace(until=until or None)
    if pinned is not None:
        new = new._replace(pinned=pinned)
    if keywords is not None:
        new = new._replace(keywords=keywords)
    edits = StoreEdit(store, Message("thoughts.already"))
    edits.plan.result["texts"] = [entry.text]
    if new == old:
        return edits.plan
    edits.plan.summary = _rescoped(entry, new)
    if until and until < stamps.today():
        edits.plan.notices.append(Message("shaping.date_is_past", date=until))
    reword(edits, entry, [entry.text], new)
    return edits.finish()


def _rescoped(entry: Entry, new: Shape) -> Message:
    """The summary of giving an entry a new shape."""
    is_only_keywords = new == entry.shape._replace(keywords=new.keywords)
    if is_only_keywords and new.keywords:
        return Message("keywords.set", what=entry.text, words=", ".join(new.keywords))
    if is_only_keywords:
        return Message("keywords.lifted", what=entry.text)
    is_only_the_pin = new == entry.shape._replace(pinned=new.pinned)
    if is_only_the_pin and new.pinned:
        return Message("room.pinned", what=entry.text)
    if is_only_the_pin:
        return Message("room.unpinned", what=entry.text)
    if new.is_scoped:
        return Message("shaping.scoped", what=entry.text, scope=scope.note(new))
    return Message("shaping.unscoped", what=entry.text)


def set_guards(store: Store, entry: Entry, guards: tuple[Guard, ...]) -> Plan:
    """Give a thought these guards, in place of those that it has."""
    require_open(entry)
    if len(guards) > MAX_GUARDS:
        raise Refusal("guards.too_many", limit=MAX_GUARDS)
    edits = StoreEdit(store, Message("thoughts.already"))
    edits.plan.result["texts"] = [entry.text]
    if guards == entry.shape.guards:
        return edits.plan
    edits.plan.summary = Message("guards.set", what=entry.text)
    if len(guards) < len(entry.shape.guards):
        edits.plan.summary = Message("guards.lifted", what=entry.text)
    if guards and entry.status == "pending":
        edits.plan.notices.append(Message("guards.once_approved"))
    reword(edits, entry, [entry.text], entry.shape._replace(guards=guards))
    return edits.finish()
