"""Which guards an entry is offered, and whether the person had to say it again."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ustht_tui.features.conversations.draft import key_of
from ustht_tui.features.conversations.usage import SAID_AGAIN, Usage
from ustht_tui.features.guards import patterns
from ustht_tui.messages import Refusal
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.shape import MAX_GUARDS
from ustht_tui.text.guard import Guard
from ustht_tui.text.guarding.suggest import suggest_guards
from ustht_tui.text.judging.compare import Relation, relate


def offered(entry: Entry, folder: Path) -> list[Guard]:
    """The guards that its wording suggests, as they would be stored, but for those that it has."""
    if not entry.is_current:
        return []
    guards = []
    for guard in suggest_guards(entry.text):
        with suppress(Refusal):  # such as a path outside the project
            guards.append(patterns.checked(guard, folder))
    present = {(guard.kind, guard.pattern) for guard in entry.shape.guards}
    new = [guard for guard in guards if (guard.kind, guard.pattern) not in present]
    return new[: MAX_GUARDS - len(entry.shape.guards)]


def is_repeat(rule: str, later: str, relation: Relation | None) -> bool:
    """Whether a later text says a rule again: it is plainly the same, or asks only for guards that the rule does."""
    asked = set(suggest_guards(later))
    if asked and asked.issubset(suggest_guards(rule)):
        return True
    return bool(relation and relation.sure and relation.kind == "duplicate")


def was_said_again(rule: Entry, nearest: Iterable[Entry], usage: Usage) -> bool:
    """Whether the person typed a rule in force once more: word for word, as a hook notes, or as a later thought."""
    if not rule.in_force:
        return False
    noted = (SAID_AGAIN, "", key_of(rule.id))
    later = (
        other for other in nearest if other.status == "pending" or (other.date or "") > (rule.date or "")
    )
    return noted in usage or any(
        is_repeat(rule.text, other.text, relate(rule.text, other.text)) for other in later
    )
