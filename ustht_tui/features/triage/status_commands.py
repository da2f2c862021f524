"""The `status` command."""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import command
from ustht_tui.features.changes import mdbase as review
from ustht_tui.features.changes.library import waiting_edits
from ustht_tui.features.setup.health import obstacle_problems, setups
from ustht_tui.library.weight import is_hint
from ustht_tui.messages import Message, say
from ustht_tui.session.kept_briefs import drop_lapsed
from ustht_tui.session.session import Session
from ustht_tui.store.census import census
from ustht_tui.store.store import Store


def _of_waiting_store(session: Session) -> list[Message]:
    """Say that the thoughts are outside the project, and whether a deleted `.ustht/` left some in the backup."""
    from ustht_tui.store.backups.deleted_store import thoughts_left

    if session.store.stands_in:
        return []
    notices = [Message("waiting.outside")]
    count = thoughts_left(Store(session.project))
    if count:
        notices.append(Message("git.in_backup", count=count))
    return notices


@command("status", "cli.status")
def status(session: Session, arguments: Namespace) -> Result:
    """Show the store's switches and counts, and what has expired, waits, is unreadable, or stops a hook."""
    store = session.read_store()
    define = store.define
    unusual: list[str] = []  # `census` adds the days whose files may have problems
    counts = census(store, unusual)
    when = define.last_sortin or say("cli.never")
    text = say("cli.status_text", path=store.root, last_sortin=when, **define.switches, **counts)
    data = {"path": store.root, "dialect": store.dialect.name, **define.switches}
    result = Result(text.splitlines(), data={**data, "last_sortin": define.last_sortin, **counts})
    result.data["has_store"] = not store.is_waiting
    if store.is_waiting:
        result.notices += _of_waiting_store(session)
    expired = store.expired()
    if expired:
        result.notices.append(Message("shaping.expired_count", count=len(expired)))
        drop_lapsed(session)
    result.data["expired"] = len(expired)
    waiting = len(review.waiting(session))
    result.data["unreviewed"] = waiting
    if waiting:
        result.notices.append(Message("reviewed.count", count=waiting))
    edits = len(waiting_edits(session, write=False))
    result.data["edits"] = edits
    if edits:
        result.notices.append(Message("health.edits_wait", count=edits))
    installed = setups(session)
    result.data["on_demand"] = 0
    if any(setup.hook_files for setup in installed):
        from ustht_tui.features.why.reach import crowding, hooked_reaches, left_out  # loads the index

        hooked = hooked_reaches(session)
        result.data["on_demand"] = len(left_out(hooked))
        result.notices += crowding(hooked)
    questions = (rivals.problem for rivals in store.questions())
    in_the_way = (problem for problem in obstacle_problems(installed) if not is_hint(problem))
    return result.with_problems([*store.unreadable(unusual), *questions, *in_the_way], session.project)
