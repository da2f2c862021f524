"""The `brief` command: the decisions in force, as an agent is told them."""

import os
from argparse import Namespace
from pathlib import Path

from ustht_tui.commands.entries import entry_item
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command, positive
from ustht_tui.features.triage.listing_commands import problems_in
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.audience import reading_agent
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.kept_briefs import drop_lapsed, written_briefs
from ustht_tui.session.location import Location
from ustht_tui.session.session import Session
from ustht_tui.store import scope
from ustht_tui.store.arrangement import PERSONAL_SHARE
from ustht_tui.store.brief import Brief, make_brief, untold
from ustht_tui.store.brief_block import Keeping, read_block, write_block
from ustht_tui.store.lookup import Ids
from ustht_tui.text.withheld import held_notices


@command(
    "brief",
    "upkeep.brief",
    arg("--write", help="upkeep.write", metavar="FILE"),
    arg("--budget", help="upkeep.budget", metavar="TOKENS", type=positive),
    arg("--path", help="shaping.brief_path", metavar="FILE", action="append"),
    arg("--keep", help="brief.keep", action="store_true"),
    arg("--no-keep", help="brief.no_keep", action="store_true"),
    effects=Effect.FILES,
)
def brief(session: Session, arguments: Namespace) -> Result:
    """Print the brief, or with `--write` put it in a file. Only the printed one has what awaits review."""
    _check_flags(arguments)
    paths = [_in_project(session, typed) for typed in arguments.path or ()]
    with session.store.journal.reading():
        store = session.read_store()
        waiting = session.review().for_brief()
        personal = _personal_brief(session, arguments, paths)
        budget = arguments.budget
        if personal and budget:
            budget -= personal.tokens
        made = make_brief(store, waiting, budget, paths, with_unreviewed=arguments.write is None)
    lines = made.lines
    if personal and personal.lines:
        lines = [*made.lines, "", *personal.lines]
    if arguments.write is None:
        drop_lapsed(session)
        result = Result(lines)
        if not (lines or made.left_out):
            result.lines = [Message("upkeep.brief_empty")]
    else:
        result = _write(session, arguments, made)
    ids = Ids(store.filed())
    held = [ids.of(entry) for entry in made.held]
    result.items = [
        {**entry_item(store, entry, ids, waiting.unreviewed), "original": None} for entry in made.entries
    ]
    result.data.update(text="\n".join(lines), tokens=made.tokens, budget=arguments.budget)
    result.data.update(left_out=[ids.of(entry) for entry in made.left_out], held=held)
    printed = [part for part in (made, personal) if part]
    count = sum(len(part.entries) for part in printed)
    result.remarks.append(say("upkeep.brief_size", count=count, tokens=sum(part.tokens for part in printed)))
    if personal and personal.omission:
        result.notices.append(personal.omission)
    parts = session.each_store()
    if not personal and arguments.write is None and parts[1:] and all(part.rules_hold() for part in parts):
        result.remarks.append(say("personal.told_too"))
    if made.omission:
        result.notices.append(made.omission)
    held_texts = [(ids.of(entry), entry.all_text) for entry in made.held]
    result.notices += held_notices(held_texts, "upkeep.brief_held", "invisible.brief_held")
    result.notices += untold(store)
    if not waiting.unreviewed.isdisjoint(made.entries):
        result.notices.append(Message("reviewed.not_a_rule_yet"))
    return result.with_problems(problems_in(store, "mdbase"), session.project)


def _personal_brief(session: Session, arguments: Namespace, paths: list[str]) -> Brief | None:
    """The personal rules, for an agent that reads the brief. What the person prints may go into a project's file."""
    _, *others = session.each_store()
    if arguments.write is not None or not (others and reading_agent(session) and others[0].rules_hold()):
        return None
    if not session.rules_hold():  # the project is switched off
        return None
    (personal,) = others
    budget = arguments.budget and arguments.budget // PERSONAL_SHARE
    return make_brief(personal.store, personal.review().for_brief(), budget, paths)


def _check_flags(arguments: Namespace) -> None:
    """Refuse flags that don't go together."""
    if arguments.keep and arguments.no_keep:
        raise UsageError("cli.one_of", choices="--keep, --no-keep")
    if (arguments.keep or arguments.no_keep) and arguments.write is None:
        raise UsageError("brief.needs_write")
    if arguments.path and arguments.write is not None:
        raise UsageError("shaping.path_with_write")


def _in_project(location: Location, typed: str) -> str:
    """A typed path, relative to the project. One outside it is refused."""
    path = scope.in_project(typed, location.start, location.folder)
    if path is None:
        raise Refusal("shaping.path_outside", path=typed)
    return path


def _write(session: Session, arguments: Namespace, made: Brief) -> Result:
    """Write the brief into its block in the file that `--write` names, and warn if agents won't read it there."""
    from ustht_tui.agents.loading.settings import repository_of
    from ustht_tui.library.instructions.reach import unread

    path = Path(os.path.abspath(session.start / os.path.expanduser(arguments.write)))
    written_briefs(session).require_fit(path)

    def planner() -> Plan:
        plan = Plan(Message("upkeep.brief_written", path=path))
        document = read_document(path)
        kept = _is_kept_current(document, arguments)
        write_block(plan, document, made, Keeping(arguments.budget) if kept else None)
        if not plan.changes:
            plan.summary = Message("upkeep.brief_current", path=path)
        plan.result.update(path=path, kept=kept)
        return plan

    result = Result.of(change_files(session, planner))
    result.notices += unread(result.plans[0], path, repository_of(session.folder) or session.folder)
    if not session.dry:
        written_briefs(session).note(path)
    return result


def _is_kept_current(document: Document, arguments: Namespace) -> bool:
    """Whether the file's brief is to be rewritten whenever the store changes: as a flag says, or else as it was."""
    if arguments.keep:
        return True
    block = read_block(document)
    return bool(block and block.keeping) and not arguments.no_keep
