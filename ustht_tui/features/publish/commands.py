"""`drafts …`: writing, reviewing and publishing draft cards."""

import os
from argparse import Namespace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result, problem_line
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.library.reading import (
    IDS,
    INTO,
    MERGED_TEXT,
    ROOT,
    WHOLE_ID,
    WHOLE_IDS,
    register_reading,
    require_person,
    root_of,
)
from ustht_tui.files.plan import Plan
from ustht_tui.library.cards import drafts
from ustht_tui.library.cards.card import DOMAINS, TYPES, Card, read_card
from ustht_tui.library.cards.location import card_libraries, drafts_folder
from ustht_tui.library.cards.lookup import find_draft, find_drafts
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session

if TYPE_CHECKING:
    from ustht_tui.features.publish.publisher import LocalPublisher

_TEXT_FLAGS = {
    "title": "cards.flag_title",
    "description": "cards.flag_description",
    "trigger": "cards.flag_trigger",
    "fix": "cards.flag_fix",
    "reuse": "cards.flag_reuse",
    "verify": "cards.flag_verify",
    "expected": "cards.flag_expected",
    "failure_next": "cards.flag_failure_next",
    "tags": "cards.flag_tags",
    "summary_zh": "cards.flag_summary_zh",
    "source": "cards.flag_source",
}

register_reading("drafts")


def _find(session: Session, arguments: Namespace, typed: list[str], *, whole: bool = False) -> list[Card]:
    """The drafts that the typed ids name. With `whole`, a part of an id isn't enough."""
    return find_drafts(drafts_folder(session.settings, root_of(session, arguments)), typed, whole=whole)


@command(
    "drafts new",
    "cards.help_new",
    arg("id", help="cards.flag_new_id", metavar="ID"),
    arg("--type", help="cards.flag_type", choices=TYPES),
    *(arg(f"--{name.replace('_', '-')}", help=code, metavar="TEXT") for name, code in _TEXT_FLAGS.items()),
    arg("--force", help="cards.flag_force", action="store_true"),
    ROOT,
    effects=Effect.FILES,
)
def new(session: Session, arguments: Namespace) -> Result:
    """Write a draft card from the given fields. Outside the app, also print its path."""
    given = {name: getattr(arguments, name) or "" for name in ("type", *_TEXT_FLAGS)}
    root = root_of(session, arguments, must_exist=False)
    plan = change_files(
        session,
        lambda: drafts.plan_new(session.settings, arguments.id, given, root=root, force=arguments.force),
        stack=session.caller.captures_onto,
    )
    result = Result.of(plan)
    if not session.caller.has_panes:
        result.lines = [plan.summary, plan.result["path"]]
    return result


@command(
    "drafts type",
    "cards.help_type",
    IDS,
    arg("type", help="cards.flag_type", choices=tuple(dict.fromkeys((*TYPES, *DOMAINS))), metavar="TYPE"),
    ROOT,
    effects=Effect.FILES,
)
def retype(session: Session, arguments: Namespace) -> Result:
    """Give the named drafts a type."""

    def planner() -> Plan:
        return drafts.plan_type(_find(session, arguments, arguments.id), arguments.type)

    return Result.of(change_files(session, planner))


@command("drafts reject", "cards.help_reject", WHOLE_IDS, ROOT, effects=Effect.FILES)
def reject(session: Session, arguments: Namespace) -> Result:
    require_person(session)

    def planner() -> Plan:
        return drafts.plan_reject(_find(session, arguments, arguments.id, whole=True))

    return Result.of(change_files(session, planner))


@command("drafts merge", "cards.help_merge_drafts", WHOLE_ID, INTO, MERGED_TEXT, ROOT, effects=Effect.FILES)
def merge(session: Session, arguments: Namespace) -> Result:
    """Merge one draft into another, with `--text` as the merged text if it is given."""

    def planner() -> Plan:
        both = _find(session, arguments, [arguments.id, arguments.into], whole=True)
        return drafts.plan_merge(both[0], both[-1], arguments.text)  # the same, if one was named twice

    return Result.of(change_files(session, planner))


def _draft_to_publish(session: Session, arguments: Namespace, typed: str) -> Card:
    """The draft that an id or a file's path names."""
    if not typed.endswith(".md") and os.sep not in typed and "/" not in typed:
        folder = root_of(session, Namespace(root=arguments.drafts))
        return find_draft(drafts_folder(session.settings, folder), typed, whole=arguments.yes)
    draft = read_card(Path(os.path.abspath(session.start / os.path.expanduser(typed))))
    if not draft.document.exists:
        raise Refusal("library.not_found", id=typed)
    return draft


def _drafts_to_publish(session: Session, arguments: Namespace) -> list[Card]:
    """Each named draft, once. Two files with one id are refused."""
    if not (arguments.id or arguments.edits):
        raise UsageError("cli.missing", names="ID", command="drafts publish")
    found: dict[str, Card] = {}
    for typed in arguments.id:
        draft = _draft_to_publish(session, arguments, typed)
        if found.setdefault(draft.id, draft).path != draft.path:
            raise Refusal("publish.same_id", id=draft.id)
    return list(found.values())


def _inside_repository(typed: str) -> str:
    """The argument type of `--include`: a relative path that doesn't leave the repository."""
    path = PurePosixPath(typed)
    if path.is_absolute() or ".." in path.parts or not path.parts:
        raise ValueError(typed)
    return str(path)


@command(
    "drafts publish",
    "publish.help",
    arg("id", help="publish.flag_id", metavar="ID", nargs="*"),
    arg("--edits", help="publish.flag_edits", action="store_true"),
    arg("--checks", help="publish.flag_checks", action="store_true"),
    arg("--include", help="publish.flag_include", metavar="FILE", action="append", type=_inside_repository),
    arg("--root", help="publish.flag_root", metavar="CARDS_DIR"),
    arg("--drafts", help="publish.flag_drafts", metavar="DIR"),
    arg("--yes", help="publish.flag_yes", action="store_true"),
    effects=Effect.FILES | Effect.WAITS,
)
def publish(session: Session, arguments: Namespace) -> Result:
    """Show what publishing would do, or with `--yes` do it."""
    from ustht_tui.features.publish.publisher import PublishRequest, publisher_for
    from ustht_tui.library.cards.publishing.publication import Unfit

    session.require_writable()
    if arguments.yes:
        require_person(session)
    chosen = _drafts_to_publish(session, arguments)
    request = PublishRequest(chosen, arguments.edits, arguments.checks, arguments.include or ())
    library = card_libraries(session.settings, root_of(session, arguments, must_exist=False))[-1]
    try:
        publisher = publisher_for(session, request, library)
    except Unfit as unfit:
        result = Result.of_problems(unfit.problems, session.project)
        result.error = unfit.message
        return result
    warnings = publisher.publication.warnings
    warning_lines = [problem_line(problem, session.project) for problem in warnings]
    result = Result(data={"changed": False, "problems": [problem.to_json() for problem in warnings]})
    if arguments.yes and not session.dry:
        _run(publisher, result, warning_lines)
    else:
        _preview(session, publisher, result, warning_lines)
    result.data.update(publisher.fields)
    result.data["changed"] = publisher.fields["state"] != "planned" or session.dry
    return result


def _preview(session: Session, publisher: "LocalPublisher", result: Result, warning_lines: list[str]) -> None:
    """Fill a result with the steps that publishing would take. Without `--dry`, it fails for want of `--yes`."""
    steps = publisher.steps()
    result.lines = [
        *(f"! {notice}" for notice in publisher.notices),
        *map(str, publisher.offers()),
        Message("publish.will", id=publisher.subject),
        *(f"{number}. {step}" for number, step in enumerate(steps, 1)),
        publisher.caveat(),
        *warning_lines,
    ]
    result.data.update(cautions=publisher.notices, steps=steps)
    result.plans = [publisher.plan]
    if session.dry:
        return
    if not session.caller.has_panes:
        result.lines = [*result.diff(session.project), *result.lines]
    result.plans = []
    result.error = Message("publish.needs_yes")


def _run(publisher: "LocalPublisher", result: Result, warning_lines: list[str]) -> None:
    """Publish, and fill a result with the summary, or with the refusal and a failed gate's output."""
    try:
        summary = publisher.run()
    except Refusal as refusal:
        result.lines = publisher.output
        result.error = refusal.message
        result.data["output"] = "\n".join(publisher.output)
    else:
        result.lines = [summary]
        result.remarks = warning_lines
        result.data["message"] = summary
        if publisher.fields["state"] == "published":
            result.plans = [publisher.plan]
    result.notices = publisher.notices
