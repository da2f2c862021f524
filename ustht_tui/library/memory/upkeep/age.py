"""When each memory was last known to hold, and confirming that it still does."""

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
# The problems of a memory that names something which is gone.
DEAD_NAMES = ("memory.missing_file", "context.missing_script", "context.missing_target")


def confirmation_key(item: Item) -> str:
    """Make the key under which a confirmation is stored. It changes with the memory's name or text."""
    return key_of(item.path, item.name, item.body.strip())


def last_known(items: Iterable[Item]) -> dict[Item, date]:
    """Find the day on which each memory was last known to hold.

    That is the day on which the person confirmed it; else its own date; else its last commit; else its file's time.
    """
    confirmed = read_answers("confirmed")
    found = {}
    commits: dict[Path, dict[str, date]] = {}
    for item in items:
        answer = confirmed.get(confirmation_key(item))
        stated = answer.date if answer else item.fields["date"]
        day = date_in(stated or "")
        folder = item.path.parent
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
    """Plan to record that these memories still hold, without touching their files.

    This also dismisses their warnings about files, scripts and make targets that no longer exist.
    """
    mutes = Mutes()
    given = [Answer.given("confirmed", confirmation_key(item), item.path) for item in items]
    for item in items:
        given += [mutes.answer_to(problem) for problem in item.problems if problem.message.code in DEAD_NAMES]
    plan = plan_answers(Message("memory.confirmed", id=items[0].id), given)
    plan.result = {"id": items[0].id, "path": str(items[0].path)}
    return for_all(plan, [item.id for item in items], Message("memory.confirmed_several", count=len(items)))
