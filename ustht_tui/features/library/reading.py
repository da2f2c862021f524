"""`list`, `show` and `check`, which are the same for every source in the library."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ustht_tui.commands.result import Result, problem_line
from ustht_tui.commands.table import arg, command
from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.library.answers import Mutes, is_hint
from ustht_tui.library.item import Detail, Item, Listing
from ustht_tui.library.kinds import KINDS
from ustht_tui.library.loading import load_listing
from ustht_tui.library.privacy import may_show, withheld_notices
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Session

ROOT = arg("--root", help="library.root", metavar="DIR")
ID = arg("id", help="library.id", metavar="ID")
WHOLE_ID = arg("id", help="library.arg_whole_id", metavar="ID")
IDS = arg("id", help="library.arg_ids", metavar="ID", nargs="+")
WHOLE_IDS = arg("id", help="library.arg_whole_ids", metavar="ID", nargs="+")
INTO = arg("into", help="library.arg_into", metavar="INTO")
MERGED_TEXT = arg("--text", help="library.arg_merged_text", metavar="TEXT")


def root_of(session: Session, arguments: Namespace, *, must_exist: bool = True) -> Path | None:
    if arguments.root is None:
        return None
    root = Path(os.path.abspath(session.start / os.path.expanduser(arguments.root)))
    if (must_exist or root.exists()) and not root.is_dir():
        raise Refusal("cli.no_directory", path=arguments.root)
    return root


@contextmanager
def readers_settings(session: Session) -> Iterator[Settings]:
    """Settings with which an agent reads only what it may. Afterwards it is told if something was left out."""
    settings = session.readers_settings()
    try:
        yield settings
    except Refusal as refusal:
        if settings.withheld and refusal.message.code in ("library.not_found", "library.not_found_near"):
            notice = withheld_notices(settings)[0]
            raise Refusal("library.not_found_withheld", missing=refusal.message, withheld=notice) from refusal
        raise
    session.notices += withheld_notices(settings)


def without_private_diff(session: Session, result: Result, source: str) -> Result:
    """Drops the diff of a change to a file that the agent may not read, since it quotes the lines around."""
    with readers_settings(session) as settings:
        paths = [change.path for plan in result.plans for change in plan.changes]
        if not all(may_show(settings, source, path) for path in paths):
            result.plans = []
    return result


def require_person(session: Session) -> None:
    """For a change that can't wait for review. An agent may still preview it."""
    if session.agent and not session.dry:
        raise Refusal("library.only_the_user")


def detail_lines(details: list[Detail]) -> Iterator[str]:
    for detail in details:
        yield from ("", str(detail.title))
        yield from (f"  {line}" for line in detail.lines)
        yield from (f"  {'✓' if passed else '✗'} {what}" for passed, what in detail.checks)
        yield from detail.diff


def _row(item: Item) -> str:
    count = sum(not is_hint(problem) for problem in item.problems)
    problems = f"(! {count})" if count else ""
    about = " ".join((item.description or item.name).split())
    return "  ".join(
        filter(None, (item.id, item.type and f"[{item.type}]", str(item.badge), about, problems))
    )


def register_reading(source: str) -> None:
    """Register a kind's `list`, `show` and `check`. Call it first, so that the kind's bare name means `list`."""
    kind = KINDS[source]
    everything = [arg("--all", help="memory.arg_all", action="store_true")] if kind.has_items_aside else []

    def load(session: Session, settings: Settings, arguments: Namespace) -> Listing:
        root = root_of(session, arguments)
        listing = load_listing(source, settings, root)
        if (mutes := Mutes()).answers:
            listing.mute(mutes.hide)
        if kind.has_items_aside and (getattr(arguments, "all", False) or hasattr(arguments, "id")):
            listing.aside = kind.items_aside(settings, root, everywhere="@" in getattr(arguments, "id", "@"))
            for item in listing.aside:
                item.problems += listing.problems_at(item.path)
        return listing

    @command(
        f"{source} list",
        f"library.list_{source}",
        ROOT,
        arg("--type", help="library.type", metavar="TYPE"),
        *everything,
    )
    def list_items(session: Session, arguments: Namespace) -> Result:
        with readers_settings(session) as settings:
            listing = load(session, settings, arguments)
        items = [item for item in (*listing.items, *listing.aside) if arguments.type in (None, item.type)]
        gauges = [f"{gauge.label}: {gauge.used:,} / {gauge.limit:,}" for gauge in listing.gauges]
        result = Result(
            [*map(_row, items)] or [Message("library.empty")], items=[item.to_json() for item in items]
        )
        result.remarks = gauges
        result.with_problems(listing.problems, session.project).data.update(listing.fields)
        return result

    @command(f"{source} show", "library.show", ID, ROOT)
    def show(session: Session, arguments: Namespace) -> Result:
        with readers_settings(session) as settings:
            item = load(session, settings, arguments).find(arguments.id)
        head = [item.name, item.description, f"{short_path(item.path, session.project)}:{item.line}"]
        problems = [problem_line(problem, session.project) for problem in item.problems]
        fields = {**item.to_json(), "body": item.body}
        lines = [*filter(None, head), *problems, *detail_lines(item.details()), "", item.body.strip("\n")]
        return Result(lines, items=[fields], data=fields)

    @command(
        f"{source} check", "library.check", arg("ids", help="library.ids", metavar="ID", nargs="*"), ROOT
    )
    def check(session: Session, arguments: Namespace) -> Result:
        with readers_settings(session) as settings:
            listing = load(session, settings, arguments)
            chosen = [problem for typed in arguments.ids for problem in listing.find(typed).problems]
        return Result.of_problems(chosen if arguments.ids else listing.all_problems(), session.project)
