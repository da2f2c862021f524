"""`list`, `show` and `check`, which are the same for every library kind, and what its other commands share."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ustht_tui.commands.result import Result, problem_line
from ustht_tui.commands.table import arg, command
from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.library.answers import Mutes
from ustht_tui.library.item import Detail, Item, Listing
from ustht_tui.library.kinds import KINDS
from ustht_tui.library.loading import load_listing
from ustht_tui.library.privacy import may_show, withheld_notices
from ustht_tui.library.weight import is_hint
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
    """The folder that `--root` names, or None without that flag."""
    if arguments.root is None:
        return None
    root = Path(os.path.abspath(session.start / os.path.expanduser(arguments.root)))
    if (must_exist or root.exists()) and not root.is_dir():
        raise Refusal("cli.no_directory", path=arguments.root)
    return root


@contextmanager
def readers_settings(session: Session) -> Iterator[Settings]:
    """Yield settings that hide from an agent what it may not read, and then add a notice if anything was hidden.

    If an item isn't found while something is hidden, the refusal says so.
    """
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
    """Drop the diff of a change to a file that the agent may not read, since it quotes the lines around."""
    with readers_settings(session) as settings:
        paths = [change.path for plan in result.plans for change in plan.changes]
        if not all(may_show(settings, source, path) for path in paths):
            result.plans = []
    return result


def require_person(session: Session) -> None:
    """Refuse if an agent runs this command, whose change would take effect unreviewed. A dry run is allowed."""
    if session.agent and not session.dry:
        raise Refusal("library.only_the_user")


def detail_lines(details: list[Detail]) -> Iterator[str]:
    """An item's details as plain text."""
    for detail in details:
        yield from ("", str(detail.title))
        yield from (f"  {line}" for line in detail.lines)
        yield from (f"  {'✓' if passed else '✗'} {what}" for passed, what in detail.checks)
        yield from detail.diff


def _row(item: Item) -> str:
    """An item's line in `list`: id, type, badge, description and the number of its problems."""
    parts = [item.id]
    if item.type:
        parts.append(f"[{item.type}]")
    parts.append(str(item.badge))
    parts.append(" ".join((item.description or item.name).split()))
    count = sum(not is_hint(problem) for problem in item.problems)
    if count:
        parts.append(f"(! {count})")
    return "  ".join(filter(None, parts))


def register_reading(source: str) -> None:
    """Register a kind's `list`, `show` and `check`. Call it first, so that the kind's bare name means `list`."""
    kind = KINDS[source]
    list_flags = [ROOT, arg("--type", help="library.type", metavar="TYPE")]
    if kind.has_items_aside:
        list_flags.append(arg("--all", help="memory.arg_all", action="store_true"))

    def load(session: Session, settings: Settings, arguments: Namespace) -> Listing:
        """Read the kind, without the problems that were dismissed."""
        root = root_of(session, arguments)
        listing = load_listing(source, settings, root)
        mutes = Mutes()
        if mutes.answers:
            listing.mute(mutes.hide)
        return listing

    def add_items_aside(listing: Listing, settings: Settings, root: Path | None, *, everywhere: bool) -> None:
        """Add the items that only the person is shown; with `everywhere`, also those of other projects."""
        listing.aside = kind.items_aside(settings, root, everywhere=everywhere)
        for item in listing.aside:
            item.problems += listing.problems_at(item.path)

    @command(f"{source} list", f"library.list_{source}", *list_flags)
    def list_items(session: Session, arguments: Namespace) -> Result:
        with readers_settings(session) as settings:
            listing = load(session, settings, arguments)
            if kind.has_items_aside and arguments.all:
                add_items_aside(listing, settings, root_of(session, arguments), everywhere=True)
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
            listing = load(session, settings, arguments)
            in_other_project = "@" in arguments.id
            add_items_aside(listing, settings, root_of(session, arguments), everywhere=in_other_project)
            item = listing.find(arguments.id)
        head = [item.name, item.description, f"{short_path(item.path, session.project)}:{item.line}"]
        problems = [problem_line(problem, session.project) for problem in item.other_problems]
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
        if arguments.ids:
            return Result.of_problems(chosen, session.project)
        return Result.of_problems(listing.all_problems(), session.project)
