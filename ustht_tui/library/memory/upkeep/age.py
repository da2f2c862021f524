"""How long ago a memory was last known to hold."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path

from ustht_tui.files.plan import Plan
from ustht_tui.library.answers import Answer, Mutes, plan_answers, read_answers
from ustht_tui.library.batch import for_all
from ustht_tui.library.item import Item
from ustht_tui.library.memory.history import last_commits
from ustht_tui.library.memory.reading import date_in
from ustht_tui.messages import Message
from ustht_tui.text.judging.keys import key_of

OLD_AFTER_DAYS = 90
DEAD_NAMES = ("memory.missing_file", "context.missing_script", "context.missing_target")


def confirmation_key(item: Item) -> str:
    return key_of(item.path, item.name, item.body.strip())


def last_known(items: Iterable[Item]) -> dict[Item, date]:
    """The day on which the person confirmed it, else its own date, else its last commit, else its file's time."""
    confirmed, found = read_answers("confirmed"), {}
    commits: dict[Path, dict[str, date]] = {}
    for item in items:
        answer, folder = confirmed.get(confirmation_key(item)), item.path.parent
        day = date_in(answer.date if answer else item.fields["date"] or "")
        if not day and folder not in commits:
            commits[folder] = last_commits(folder)
        found[item] = day or commits[folder].get(item.path.name) or _modified(item.path)
    return found


def _modified(path: Path) -> date:
    try:
        return date.fromtimestamp(path.stat().st_mtime)
    except OSError:
        return date.today()


def plan_confirm(items: list[Item]) -> Plan:
    """The memories aren't touched. What they name that is gone is no longer reported."""
    mutes = Mutes()
    given = [Answer.given("confirmed", confirmation_key(item), item.path) for item in items]
    given += (mutes.answer_to(p) for item in items for p in item.problems if p.message.code in DEAD_NAMES)
    plan = plan_answers(Message("memory.confirmed", id=items[0].id), given)
    plan.result = {"id": items[0].id, "path": str(items[0].path)}
    return for_all(plan, [item.id for item in items], Message("memory.confirmed_several", count=len(items)))
