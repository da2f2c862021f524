"""`cards …`: using and looking after published cards."""

from argparse import Namespace

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result, problem_line
from ustht_tui.commands.table import Effect, arg, command, positive
from ustht_tui.features.library.reading import (
    ID,
    IDS,
    INTO,
    MERGED_TEXT,
    ROOT,
    register_reading,
    root_of,
)
from ustht_tui.files.history import UNLISTED
from ustht_tui.files.plan import Plan
from ustht_tui.library.cards import lifecycle
from ustht_tui.library.cards.card import STATUSES, VERIFY_FIELDS
from ustht_tui.library.cards.location import CardLibrary, card_libraries, drafts_folder, read_folder
from ustht_tui.library.cards.lookup import (
    LibraryCard,
    find_card,
    find_cards,
    read_cards,
    retirable,
    verify_detail,
)
from ustht_tui.library.cards.mode import MODES, Modes, chosen_mode, research_profile
from ustht_tui.library.cards.registry import Registry
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.library.waiting import is_waiting
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.text.secrets import mask

register_reading("cards")


def _libraries(session: Session, arguments: Namespace) -> list[CardLibrary]:
    return card_libraries(session.settings, root_of(session, arguments))


def _cards(session: Session, arguments: Namespace) -> list[LibraryCard]:
    """The cards that the argument `id` names."""
    return find_cards(session.settings, root_of(session, arguments), arguments.id)


def _card(session: Session, arguments: Namespace, name: str = "id") -> LibraryCard:
    """The card that the argument called `name` names."""
    return find_card(session.settings, root_of(session, arguments), getattr(arguments, name))


@command(
    "cards consult",
    "cards.help_consult",
    arg("query", help="cards.flag_query", metavar="QUERY", nargs="+"),
    arg("--budget", help="cards.flag_budget", metavar="TOKENS", type=positive, default=2000),
    arg("--limit", help="cards.flag_limit", metavar="N", type=positive, default=5),
    arg("--mode", help="cards.flag_consult_mode", choices=MODES),
    ROOT,
    effects=Effect.FILES,
)
def consult(session: Session, arguments: Namespace) -> Result:
    """Show the cards that best match a query, as many as fit the token budget."""
    from ustht_tui.library.cards.consult import fit, rank

    query = " ".join(arguments.query)
    cards, problems = read_cards(_libraries(session, arguments))
    drafts = []
    if not arguments.root and not session.agent:  # a draft is unreviewed, and may be from another project
        drafts = read_folder(drafts_folder(session.settings))
    if session.agent:
        reviewed = [entry for entry in cards if not is_waiting(entry.card.path, session.project)]
        if len(reviewed) < len(cards):
            session.notices.append(Message("cards.some_wait", count=len(cards) - len(reviewed)))
        cards = reviewed
    mode = arguments.mode or _remembered_modes(session).current.name
    matches = rank(query, cards, drafts, mode)
    chosen = fit(matches, arguments.budget, arguments.limit)
    left_out = len(matches) - len(chosen)
    lines = [line for match in chosen for line in match.lines()]
    result = Result(lines, items=[match.to_json() for match in chosen])
    tokens = sum(match.tokens for match in chosen)
    result.data = {
        "query": query,
        "mode": mode,
        "budget": arguments.budget,
        "tokens": tokens,
        "omitted": left_out,
    }
    if not matches:
        result.data["message"] = Message("cards.no_match", query=query)
        result.lines = [result.data["message"]]
    elif left_out:
        result.notices.append(Message("cards.left_out", count=left_out))
    result.remarks = [problem_line(problem, session.project) for problem in problems]
    return result


def _remembered_modes(session: Session) -> Modes:
    """Read the project's mode, storing it if it is a first guess. A failure to store it is only a notice."""
    modes = Modes(session.project)
    if modes.current.origin != "guess" or session.readonly or session.dry:
        return modes
    try:
        plan = change_files(session, lambda: Modes(session.project).plan_remembering(), stack=UNLISTED)
        if plan.changes:
            session.notices.append(plan.summary)
    except Refusal as refusal:
        session.notices.append(refusal.message)
    return Modes(session.project)


@command(
    "cards status",
    "cards.help_status",
    IDS,
    arg("status", help="cards.flag_status", choices=STATUSES),
    ROOT,
    effects=Effect.FILES,
)
def status(session: Session, arguments: Namespace) -> Result:
    """Give the named cards a status."""
    return Result.of(
        change_files(session, lambda: lifecycle.plan_status(_cards(session, arguments), arguments.status))
    )


@command(
    "cards supersede",
    "cards.help_supersede",
    arg("old", help="cards.flag_old", metavar="OLD"),
    arg("new", help="cards.flag_new", metavar="NEW"),
    ROOT,
    effects=Effect.FILES,
)
def supersede(session: Session, arguments: Namespace) -> Result:
    """Retire the card `old` in favour of `new`."""

    def planner() -> Plan:
        return lifecycle.plan_supersede(_card(session, arguments, "old"), _card(session, arguments, "new"))

    return Result.of(change_files(session, planner))


@command("cards merge", "cards.help_merge", ID, INTO, MERGED_TEXT, ROOT, effects=Effect.FILES)
def merge(session: Session, arguments: Namespace) -> Result:
    """Merge one card into another, with `--text` as the merged text if it is given."""

    def planner() -> Plan:
        return lifecycle.plan_merge(
            _card(session, arguments), _card(session, arguments, "into"), arguments.text
        )

    return Result.of(change_files(session, planner))


@command(
    "cards feedback",
    "cards.help_feedback",
    IDS,
    arg(
        "effect",
        help="cards.flag_effect",
        choices=("helped", "no-effect"),
        type=lambda typed: typed.replace("_", "-"),
    ),
    ROOT,
    effects=Effect.FILES,
)
def feedback(session: Session, arguments: Namespace) -> Result:
    """Record that the named cards helped, or had no effect."""

    def planner() -> Plan:
        return lifecycle.plan_feedback(_cards(session, arguments), helped=arguments.effect == "helped")

    return Result.of(change_files(session, planner, stack=session.caller.captures_onto))


@command("cards retirable", "cards.help_retirable", ROOT)
def list_retirable(session: Session, arguments: Namespace) -> Result:
    """List the cards that are candidates for retiring, each with the reason."""
    cards, problems = read_cards(_libraries(session, arguments))
    found = retirable(cards)
    lines = [Message("cards.candidate", id=entry.id, reason=why) for entry, why in found]
    items = []
    for entry, why in found:
        counts = {**entry.counts._asdict(), "score": entry.counts.score}
        items.append({"id": entry.id, "path": str(entry.card.path), "reason": why, **counts})
    result = Result(lines or [Message("cards.no_candidates")], items=items)
    result.remarks = [problem_line(problem, session.project) for problem in problems]
    return result


@command(
    "cards verify",
    "cards.help_verify",
    ID,
    arg("--run", help="cards.flag_run", action="store_true"),
    arg("--yes", help="cards.flag_yes", action="store_true"),
    arg("--confirm", help="cards.flag_confirm", action="store_true"),
    ROOT,
    effects=Effect.FILES,
)
def verify(session: Session, arguments: Namespace) -> Result:
    """Show a card's verify command, run it (`--run --yes`), or record that it was checked by eye."""
    from ustht_tui.library.cards.shell_command import starts_with_program

    if arguments.confirm and arguments.run:
        raise UsageError("cards.run_or_confirm")
    entry = _card(session, arguments)
    shell_command, expected, next_step = map(entry.card.field, VERIFY_FIELDS)
    runnable = starts_with_program(shell_command)
    shown = list(verify_detail(entry.card).lines)
    if arguments.confirm:
        result = _record_as_verified(session, arguments)
    elif not arguments.run:
        how_to = "cards.how_to_run" if runnable else "cards.how_to_confirm"
        result = Result([*shown, Message(how_to, id=entry.id)])
    elif not runnable:
        result = Result(shown, error=Message("cards.not_runnable", id=entry.id))
    elif session.dry or not arguments.yes:
        seconds = f"{session.settings.number('verify.timeout'):g}"
        result = Result([*shown, Message("cards.will_run", path=session.project, seconds=seconds)])
        if not session.dry:
            result.error = Message("cards.needs_yes")
    else:
        result = _run_verify(session, arguments, entry)
    fields = {"id": entry.id, "command": shell_command, "expected": expected, "failure_next": next_step}
    result.data = {
        **fields,
        "runnable": runnable,
        "ran": False,
        "passed": None,
        "changed": False,
        **result.data,
    }
    return result


def _record_as_verified(session: Session, arguments: Namespace) -> Result:
    return Result.of(change_files(session, lambda: lifecycle.plan_verified(_card(session, arguments))))


def _run_verify(session: Session, arguments: Namespace, entry: LibraryCard) -> Result:
    """Run the card's verify command and show its output. Exit status 0 records the card as verified."""
    from ustht_tui.files import process

    session.require_writable()
    shell_command = entry.card.field("verify_command")
    timeout = session.settings.number("verify.timeout")
    session.progress(Message("cards.running", command=shell_command), 0, 0)
    finished = process.run(shell_command, session.project, timeout)
    command_line, expected_line, next_line = verify_detail(entry.card).lines
    output = finished.tail(200)
    lines = [command_line, expected_line, Message("cards.output" if output else "cards.no_output")]
    lines += [f"  {line}" for line in output]
    if finished.status == 0:
        result = _record_as_verified(session, arguments)
        result.lines = [*lines, Message("cards.exit_zero"), *result.lines]
    else:
        error = Message("cards.verify_failed", status=finished.status)
        if finished.status is None:
            error = Message("cards.verify_stopped", seconds=f"{timeout:g}")
        result = Result([*lines, next_line], data={"passed": False}, error=error)
    result.data.update(ran=True, exit_status=finished.status, output=mask("\n".join(output)))
    return result


@command(
    "cards registry",
    "cards.help_registry",
    arg("--check", help="cards.flag_check", action="store_true"),
    ROOT,
    effects=Effect.FILES,
)
def registry(session: Session, arguments: Namespace) -> Result:
    """Rebuild the first library's registry from its cards, or with `--check` list how they differ."""
    library = _libraries(session, arguments)[0]
    if arguments.check:
        return Result.of_problems(Registry(library).differences(library.cards()), session.project)

    def planner() -> Plan:
        plan = Plan(Message("cards.registry_current"))
        index = Registry(library)
        cards = library.cards()
        index.rebuild(plan, cards)
        plan.result = {"path": str(library.registry), "count": len(index.rows_for(cards))}
        if plan.changes:
            plan.summary = Message("cards.registry_rebuilt", **plan.result)
        return plan

    return Result.of(change_files(session, planner))


@command("cards mine", "cards.help_mine", ROOT, effects=Effect.FILES | Effect.WAITS)
def mine(session: Session, arguments: Namespace) -> Result:
    """Count, in the agents' logs, the conversations that consulted each card."""
    from ustht_tui.library.cards.mine import Miner, log_files

    session.require_writable()
    places = _libraries(session, arguments)
    logs = log_files()
    cards, _ = read_cards(places)
    miner = Miner(cards, session.progress)
    miner.read(logs if cards else {})
    plan = change_files(session, lambda: miner.plan(places))
    items = []
    for entry in cards:
        found = len(miner.conversations.get(entry.card.id, ()))
        if found:
            items.append({"id": entry.id, "found": found, "consulted": max(found, entry.counts.consulted)})
    result = Result.of(plan, items=items)
    result.lines = [
        *(Message("cards.found", id=item["id"], count=item["found"]) for item in items),
        plan.summary,
    ]
    result.data["logs"] = len(logs)
    if not logs:
        result.notices.append(Message("cards.no_logs"))
    return result


@command(
    "cards mode",
    "cards.help_mode",
    arg("mode", help="cards.flag_mode", choices=MODES, nargs="?"),
    effects=Effect.FILES,
)
def mode(session: Session, arguments: Namespace) -> Result:
    """Set the project's mode, or show it with the research profile."""
    if arguments.mode:
        result = Result.of(change_files(session, lambda: Modes(session.project).plan_locking(arguments.mode)))
        now = Modes(session.project).current
        if session.dry and now.origin != "guide":
            now = chosen_mode(arguments.mode)
        result.data.update(now.to_json())
        return result
    modes = _remembered_modes(session)
    facts, problems = research_profile()
    lines: list[str | Message] = [modes.current.sentence()]
    if facts:
        lines += ["", Message("cards.title_profile"), *(f"  {fact}" for fact in facts)]
    result = Result(lines)
    result.data = {**modes.current.to_json(), "profile": facts}
    return result.with_problems([*modes.problems, *problems], session.project)


@command(
    "cards pull",
    "cards.help_pull",
    arg("url", help="cards.flag_url", metavar="URL"),
    arg("--root", help="cards.flag_pull_root", metavar="CARDS_DIR"),
    effects=Effect.FILES | Effect.WAITS,
)
def pull(session: Session, arguments: Namespace) -> Result:
    """Download cards from a URL into the last of the libraries."""
    from ustht_tui.library.cards.pull import download, plan_pull

    session.require_writable()
    library = card_libraries(session.settings, root_of(session, arguments, must_exist=False))[-1]
    Registry(library).table.require_known()
    pulled = download(arguments.url, library, session.progress)
    result = Result.of(change_files(session, lambda: plan_pull(library, pulled)))
    if result.data["skipped"] and not (result.data["added"] or result.data["kept"]):
        result.error = Message("cards.nothing_pulled")
    return result
