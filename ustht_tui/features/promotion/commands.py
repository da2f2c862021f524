"""`promote`: recommend a lasting home for a thought, or give it one."""

from argparse import Namespace

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command, entry_id
from ustht_tui.features.library.reading import readers_settings, without_private_diff
from ustht_tui.features.promotion import homes
from ustht_tui.files.diff import short_path
from ustht_tui.files.plan import Plan
from ustht_tui.library.item import Promotion
from ustht_tui.library.kinds import HOMES
from ustht_tui.library.loading import load_all_items
from ustht_tui.library.skills.places import TOOLS
from ustht_tui.messages import Message, current_language
from ustht_tui.session.audience import refuse_ignored
from ustht_tui.session.consent import require_consent
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, preview
from ustht_tui.session.undo import joined
from ustht_tui.store import lookup
from ustht_tui.store.brief import told_text
from ustht_tui.store.edit import verdicts
from ustht_tui.store.entry import Entry
from ustht_tui.store.locate import require_outside_projects
from ustht_tui.store.store import Store


@command(
    "promote",
    "promote.help",
    arg("id", help="cli.id", metavar="ID", type=entry_id),
    arg("--to", help="promote.arg_to", choices=tuple(sorted(HOMES))),
    arg("--name", help="promote.arg_name", metavar="NAME"),
    arg("--tool", help="promote.arg_tool", choices=TOOLS),
    arg("--file", help="context.arg_file", metavar="ID"),
    arg("--yes", help="promote.arg_yes", action="store_true"),
    arg("--decide", help="shortcuts.decide", action="store_true"),
    effects=Effect.STORE | Effect.FILES,
)
def promote_thought(session: Session, arguments: Namespace) -> Result:
    """Say where a thought belongs and which items hold it already. With `--to`, copy it there."""
    _check_options(arguments)
    entry = lookup.find(session.read_store(), [arguments.id])[0]
    refuse_ignored(session, [entry])
    if arguments.to:
        require_consent([entry], given=arguments.yes, code="promote.secret_needs_yes")
    home, reason = homes.recommend(entry.text)
    name = homes.suggested_name(entry) if arguments.name is None else arguments.name
    with readers_settings(session) as settings:
        elsewhere = homes.already_elsewhere(entry.text, load_all_items(settings))
    if arguments.to:
        result = _promote(session, arguments, entry, name)
    else:
        lines = [reason]
        if home != "mdbase":
            lines.append(Message("promote.next_step", id=arguments.id, home=home, name=name))
        result = Result(lines, data={"changed": False})
    result.data.update(
        thought=entry.id,
        name=name,
        recommended=home,
        reason=reason,
        elsewhere=[{"source": item.source, "id": item.id, "path": str(item.path)} for item in elsewhere],
    )
    for item in elsewhere:
        where = short_path(item.path, session.project)
        result.notices.append(Message(f"promote.already_in_{item.source}", id=item.id, path=where))
    if entry.is_retired or entry.status == "ignored":
        result.notices.append(Message("promote.set_aside", id=entry.id))
    return result


def _check_options(arguments: Namespace) -> None:
    """Refuse `--tool` and `--file` unless the home that `--to` names uses them."""
    options = HOMES[arguments.to].promotion_options if arguments.to else ()
    if arguments.tool and "tool" not in options:
        raise UsageError("promote.tool_needs_home")
    if arguments.file and "file" not in options:
        raise UsageError("promote.file_needs_home")


def _promote(session: Session, arguments: Namespace, entry: Entry, name: str) -> Result:
    """Copy the thought to its new home. With `--decide`, also take it out of the inbox."""

    def plan_copy() -> Plan:
        text = told_text(entry, current_language())
        promotion = Promotion(
            text, homes.origin_of(entry), name, arguments.tool, arguments.file, entry.shape.paths
        )
        plan = homes.plan_home(session.settings, arguments.to, promotion)
        if session.store.is_personal:
            for change in plan.changes:
                require_outside_projects(change.path, session.folder)
        return plan

    def plan_ignoring(store: Store) -> Plan:
        """It is ignored and not approved, or agents would be told it twice."""
        return joined(verdicts.ignore(store, lookup.current(store, [entry]), "promoted"))

    deciding = arguments.decide and entry.status == "pending"
    if deciding:
        preview(session, plan_ignoring)  # refuse before anything is written
    result = Result.of(change_files(session, plan_copy))
    result = without_private_diff(session, result, HOMES[arguments.to].name)
    if deciding and result.data["changed"]:
        result.plans.append(change_store(session, plan_ignoring))
    return result
